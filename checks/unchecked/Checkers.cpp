#include "checks/unchecked/Checkers.h"
#include "checks/analysis/Program.h"
#include "checks/analysis/ast/Jumps.h"
#include "checks/analysis/ast/Source.h"
#include "checks/unchecked/StatusUse.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace cudalint {

/// The checkers of the libraries that extensions are written for, and the
/// status that each takes. All of them throw.
static constexpr std::pair<StringRef, StringRef> LibraryCheckers[] = {
    {"C10_CUDA_CHECK", "cudaError_t"},
    {"AT_CUDA_CHECK", "cudaError_t"},
    {"TORCH_CUDABLAS_CHECK", "cublasStatus_t"},
    {"AT_CUDNN_CHECK", "cudnnStatus_t"},
    {"RAFT_CUDA_TRY", "cudaError_t"},
    {"CUDF_CUDA_TRY", "cudaError_t"},
};

SmallVector<const NamedDecl *> Checkers::lookUp(StringRef Name) const {
  const DeclarationName Key(&Context.Idents.get(Name));
  SmallVector<const NamedDecl *> Found;
  llvm::append_range(Found, Context.getTranslationUnitDecl()->lookup(Key));
  if (Found.empty())
    for (const UsingDirectiveDecl *Using :
         Context.getTranslationUnitDecl()->using_directives())
      llvm::append_range(Found, Using->getNominatedNamespace()->lookup(Key));
  return Found;
}

ArrayRef<CheckerUse> Checkers::usesOf(StringRef Name) const {
  const auto Found = Uses.find(Name);
  return Found == Uses.end() ? ArrayRef<CheckerUse>() : ArrayRef(Found->second);
}

/// Whether a comparison of a status leads somewhere for every failure, and not
/// just for one error or for success.
static bool coversAnyFailure(const BinaryOperator *Test,
                             const ParentMap &Parents,
                             const ASTContext &Context) {
  if (!Test->isEqualityOp())
    return true;
  if (llvm::none_of(Test->children(), [&](const Stmt *Side) {
        const auto Value = cast<Expr>(Side)->getIntegerConstantExpr(Context);
        return Value && Value->isZero();
      }))
    return false;
  const auto *If =
      dyn_cast_or_null<IfStmt>(Parents.getParentIgnoreParenCasts(Test));
  if (Test->getOpcode() == BO_NE || !If || If->getElse())
    return true;
  const auto *Block = dyn_cast<CompoundStmt>(If->getThen());
  return isa_and_nonnull<ReturnStmt>(Block ? Block->body_back()
                                           : If->getThen());
}

/// False if a function only picks out success, or certain errors.
static bool minds(const FunctionDecl *Function, unsigned Position,
                  unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 4;
  const FunctionDecl *Definition = Function->getDefinition();
  if (!Definition || !Definition->getBody() ||
      Position >= Definition->getNumParams() || Depth > MaxDepth)
    return !isLibrary(Function) || !Function->isExternC();
  const ParentMap &Parents = parentsIn(Definition);
  bool Minds = false;
  forEach<DeclRefExpr>(Definition->getBody(), [&](const DeclRefExpr *Use) {
    if (Use->getDecl() != Definition->getParamDecl(Position))
      return;
    const Stmt *User = Parents.getParentIgnoreParenCasts(Use);
    const auto *Test = dyn_cast_or_null<BinaryOperator>(User);
    const auto *Call = dyn_cast_or_null<CallExpr>(User);
    if (Test && !Test->isInstantiationDependent())
      Minds |= coversAnyFailure(Test, Parents, Function->getASTContext());
    else if (!Call || !Call->getDirectCallee())
      Minds = true;
    else if (!isa<CXXOperatorCallExpr>(Call))
      for (const auto [Index, Argument] : llvm::enumerate(Call->arguments()))
        Minds |= Argument->IgnoreParenCasts() == Use &&
                 minds(Call->getDirectCallee(), Index, Depth + 1);
  });
  return Minds;
}

/// Adds the kinds of status that a function takes at a position and looks at.
void Checkers::addFunction(const FunctionDecl *Function, unsigned Parameter,
                           Checker &To) {
  if (!Function || Function->getNumParams() <= Parameter ||
      (isLibrary(Function) && To.Uses.empty()) || Function->isNoReturn())
    return;
  const auto AddKind = [&](const FunctionDecl *Taker, unsigned Position) {
    if (Taker && Taker->getNumParams() > Position)
      if (const StatusKind *Kind = statusKindOf(
              Taker->getParamDecl(Position)->getType().getNonReferenceType()))
        To.Kinds.push_back(Kind);
  };
  const QualType Result = Function->getReturnType();
  if (!Result->isVoidType() && !statusKindOf(Result))
    return;
  if (Function->getParamDecl(Parameter)->getType()->isDependentType())
    // A template takes the statuses that its helpers are overloaded for.
    forEach<OverloadExpr>(Function->getBody(), [&](const OverloadExpr *Set) {
      for (const NamedDecl *Overload : Set->decls())
        AddKind(Overload->getAsFunction(), 0);
    });
  else if (readsParameter(Function, Parameter, Unit) &&
           minds(Function, Parameter))
    AddKind(Function, Parameter);
  else
    return;
  To.Functions.push_back(Function);
  if (const DeclContext *Scope = Function->getDeclContext()->getRedeclContext();
      !Scope->isTranslationUnit() && !Function->isInAnonymousNamespace() &&
      !StringRef(To.Name).contains("::"))
    To.Scope = Scope;
  const SourceLocation Declared =
      Sources.getExpansionLoc(Function->getFirstDecl()->getLocation());
  if (To.Complete.isInvalid() ||
      Sources.isBeforeInTranslationUnit(To.Complete, Declared))
    To.Complete = Declared;
}

void Checkers::addMacros() {
  for (const auto &[Name, Type] : LibraryCheckers)
    if (const MacroInfo *Macro = PP.getMacroInfo(&Context.Idents.get(Name)))
      Known.push_back({.Name = Name.str(),
                       .Complete = Macro->getDefinitionLoc(),
                       .Macro = Macro,
                       .Kinds = {kindNamedBy(Type)},
                       .Throws = true});
  // Describing a macro may load others from a precompiled header.
  for (const IdentifierInfo *Name : llvm::to_vector(
           llvm::make_first_range(PP.macros(/*IncludeExternalMacros=*/false))))
    for (const MacroDirective *D = PP.getLocalMacroDirectiveHistory(Name); D;
         D = D->getPrevious())
      if (const auto *Definition = dyn_cast<DefMacroDirective>(D);
          Definition && Definition->getInfo()->getNumParams() > 0 &&
          !llvm::is_contained(llvm::make_first_range(LibraryCheckers),
                              Name->getName()) &&
          (Uses.contains(Name->getName()) ||
           !Sources.isInSystemHeader(D->getLocation())))
        Known.push_back(describe(Name->getName(), *Definition->getInfo()));
}

static bool branches(const FunctionDecl *Function) {
  bool Found = false;
  forEachStatement(Function->getBody(), [&](const Stmt *S) {
    Found |= isa<IfStmt, SwitchStmt, ConditionalOperator>(S);
  });
  return Found;
}

void Checkers::addFunctions() {
  for (const auto &[Name, All] : Uses) {
    const CheckerUse &Use = All.front();
    const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Use.Callee);
    if (!Use.Callee || (Method && Method->isInstance()) ||
        (isLibrary(Use.Callee) && Use.Callee->isExternC()) ||
        (Use.Callee->isDefined() &&
         none_of(Unit.index().reachableFrom(Use.Callee->getDefinition()),
                 branches)))
      continue;
    Checker &C = Known.emplace_back(
        Checker{.Name = Name,
                .Uses = All,
                .NeedsArguments = Use.Callee->getMinRequiredArguments() > 1});
    for (const CheckerUse &Each : All) {
      addFunction(Each.Callee, Use.Status, C);
      if (!C.Functions.empty())
        C.Kinds.push_back(Each.Kind);
    }
  }
  for (const FunctionDecl *F : llvm::make_first_range(Unit.index().functions()))
    if (!isa<CXXMethodDecl>(F) && !nameOf(F).empty() && runsOnHost(F) &&
        !F->isTemplateInstantiation() && F->getMinRequiredArguments() == 1 &&
        branches(F))
      addFunction(F, 0, Known.emplace_back(Checker{.Name = nameOf(F).str()}));
}

Checkers::Checkers(Program &P)
    : PP(P.preprocessor()), Context(P.context()),
      Sources(Context.getSourceManager()), Unit(P.flows()) {
  for (const FunctionDecl *F : llvm::make_first_range(Unit.index().functions()))
    if (!isa<CXXMethodDecl>(F) && !F->isTemplateInstantiation())
      Defined[nameOf(F)].push_back(F);
  for (const FunctionDecl *F : Unit.index().templates())
    if (!isa<CXXMethodDecl>(F))
      Defined[nameOf(F)].push_back(F);
  findUses();
  addMacros();
  addFunctions();
  llvm::erase_if(Known, [](const Checker &C) { return C.Kinds.empty(); });
  for (Checker &C : Known)
    addEffects(C);
  llvm::erase_if(Known, std::mem_fn(&Checker::Synchronizes));
  llvm::stable_sort(Known, [](const Checker &A, const Checker &B) {
    return std::tuple(!A.Throws, !A.Macro, StringRef(A.Name)) <
           std::tuple(!B.Throws, !B.Macro, StringRef(B.Name));
  });
}

bool CheckSite::allows(const Checker &C) const {
  return !(CleansUp && (C.Exits || C.IsOpaque)) && (MayThrow || !C.Throws) &&
         !(IsParallel && C.NeedsContext) &&
         !(ListsVariables && C.NamesGlobal) &&
         !(HasStaleError && C.FetchesLastError);
}

/// Whether a file includes another by itself, directly or not.
static bool includes(SourceLocation Includer, SourceLocation Included,
                     const WrittenFile &Text, const SourceManager &Sources) {
  for (; Included.isValid();
       Included = Sources.getIncludeLoc(Sources.getFileID(Included)))
    if (const StringRef Name =
            llvm::sys::path::filename(Sources.getFilename(Included));
        Sources.isWrittenInSameFile(Included, Includer) ||
        (!Name.empty() && any_of(Text.lines(), [&](const LogicalLine &Line) {
          return Line.Directive == "include" && Line.Text.contains(Name);
        })))
      return true;
  return false;
}

bool Checkers::isVisible(const Checker &C, const CheckSite &Site) const {
  if (!Sources.isBeforeInTranslationUnit(C.Complete, Site.Place) ||
      (C.Scope && !C.Scope->Encloses(Site.In)) ||
      PP.getMacroDefinitionAtLoc(&Context.Idents.get(C.Name), Site.Place)
              .getMacroInfo() != C.Macro)
    return false;
  // A header must not start to lean on what one of its includers defines.
  const WrittenFile &File = WrittenFile::at(Site.Place, Context);
  return (Sources.isInMainFile(Site.Place) ||
          !File.mentionsOf(C.Name).empty() ||
          includes(Site.Place, C.Complete, File, Sources)) &&
         existsWherever(C, Site.Place);
}

/// Whether one of `Uses` stands before a place, in its function's own scope.
static bool isUsedEarlier(ArrayRef<SourceLocation> Uses, SourceLocation Place,
                          const FunctionDecl *In) {
  SmallVector<SourceRange> Lambdas;
  forEach<LambdaExpr>(In->getBody(), [&](const LambdaExpr *Lambda) {
    Lambdas.push_back(Lambda->getSourceRange());
  });
  const SourceLocation Start =
      In->getASTContext().getSourceManager().getExpansionLoc(
          In->getBody()->getBeginLoc());
  return any_of(Uses, [&](SourceLocation Use) {
    return Start < Use && Use < Place &&
           llvm::none_of(
               Lambdas,
               [&](SourceRange Lambda) { return Lambda.fullyContains(Use); });
  });
}

const Checker *Checkers::choose(const StatusKind &Kind, const CheckSite &Site) {
  const CharSourceRange Function =
      Sources.getExpansionRange(Site.In->getSourceRange());
  const Checker *Best = nullptr;
  std::pair<size_t, size_t> Most;
  for (const Checker &C : Known) {
    if (!llvm::is_contained(C.Kinds, &Kind) || !Site.allows(C) ||
        !isVisible(C, Site) || (C.NeedsArguments && !modelFor(C, Site)) ||
        any_of(C.Functions, [&](const FunctionDecl *F) {
          return F->isDefined() && Unit.index()
                                       .reachableFrom(F->getDefinition())
                                       .contains(Site.In);
        }))
      continue;
    const ArrayRef<SourceLocation> Mentions =
        WrittenFile::at(Site.Place, Context)
            .mentionsOf(StringRef(C.Name).substr(C.Name.rfind(':') + 1));
    const std::pair<size_t, size_t> Count(
        count_if(Mentions,
                 [&](SourceLocation Mention) {
                   return Function.getAsRange().fullyContains(Mention);
                 }),
        Mentions.size());
    // C callers cannot catch.
    if ((C.NeedsContext && !isUsedEarlier(Mentions, Site.Place, Site.In)) ||
        (C.Throws && Site.In->isExternC() && Count.first == 0))
      continue;
    if (!Best || Count > Most) {
      Best = &C;
      Most = Count;
    }
  }
  return Best;
}

std::optional<Checker> Checkers::named(StringRef Name, SourceLocation Place) {
  const MacroInfo *Macro =
      PP.getMacroDefinitionAtLoc(&Context.Idents.get(Name), Place)
          .getMacroInfo();
  Checker C{.Name = Name.str(), .Uses = usesOf(Name)};
  if (Macro && Macro->getNumParams() > 0)
    C = describe(Name, *Macro);
  for (const NamedDecl *Found : lookUp(Name))
    if (const FunctionDecl *Function = Found->getAsFunction();
        Function && Sources.isBeforeInTranslationUnit(
                        Found->getCanonicalDecl()->getLocation(), Place))
      C.Functions.push_back(Function);
  if (!Macro && C.Functions.empty())
    return std::nullopt;
  addEffects(C);
  return C;
}

bool Checkers::isFree(StringRef Name, SourceLocation Place) const {
  return !Context.Idents.get(Name).hadMacroDefinition() &&
         lookUp(Name).empty() &&
         WrittenFile::at(Place, Context).mentionsOf(Name).empty();
}

} // namespace cudalint
