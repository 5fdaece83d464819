#include "checks/rewrite/Checkers.h"
#include "checks/analysis/Source.h"
#include "checks/analysis/StatusUse.h"
#include "checks/rewrite/Editor.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace cudalint {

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

/// Adds the kinds of status that a function takes first and looks at.
void Checkers::addFunction(const FunctionDecl *Function, Checker &To) {
  if (!Function || Function->getNumParams() == 0 || isLibrary(Function) ||
      Function->isNoReturn())
    return;
  const auto AddKind = [&](const FunctionDecl *Taker) {
    if (Taker && Taker->getNumParams() > 0)
      if (const StatusKind *Kind = statusKindOf(
              Taker->getParamDecl(0)->getType().getNonReferenceType()))
        To.Kinds.push_back(Kind);
  };
  const QualType Result = Function->getReturnType();
  if (!Result->isVoidType() && !statusKindOf(Result))
    return;
  if (Function->getParamDecl(0)->getType()->isDependentType())
    // A template takes the statuses that its helpers are overloaded for.
    forEach<OverloadExpr>(Function->getBody(), [&](const OverloadExpr *Set) {
      for (const NamedDecl *Overload : Set->decls())
        AddKind(Overload->getAsFunction());
    });
  else if (readsParameter(Function, 0, Unit))
    AddKind(Function);
  To.Functions.push_back(Function);
  forEach<CXXThrowExpr>(Function->getBody(),
                        [&](const CXXThrowExpr *) { To.Throws = true; });
  const SourceManager &Sources = Context.getSourceManager();
  const SourceLocation Declared =
      Sources.getExpansionLoc(Function->getFirstDecl()->getLocation());
  if (To.Complete.isInvalid() ||
      Sources.isBeforeInTranslationUnit(To.Complete, Declared))
    To.Complete = Declared;
}

Checkers::Checkers(Preprocessor &PP, ASTContext &Context, Flows &Unit)
    : PP(PP), Context(Context), Unit(Unit) {
  // Describing a macro may load others from a precompiled header.
  std::vector<const IdentifierInfo *> Macros;
  for (const auto &Entry : PP.macros(/*IncludeExternalMacros=*/false))
    Macros.push_back(Entry.first);
  for (const IdentifierInfo *Name : Macros)
    for (const MacroDirective *D = PP.getLocalMacroDirectiveHistory(Name); D;
         D = D->getPrevious())
      if (const auto *Definition = dyn_cast<DefMacroDirective>(D))
        if (Definition->getInfo()->getNumParams() == 1 &&
            !Context.getSourceManager().isInSystemHeader(D->getLocation()))
          Known.push_back(describe(Name->getName(), *Definition->getInfo()));
  for (const FunctionDecl *F : llvm::make_first_range(Unit.index().functions()))
    if (!isa<CXXMethodDecl>(F) && !nameOf(F).empty() && runsOnHost(F) &&
        !F->isTemplateInstantiation() && F->getMinRequiredArguments() == 1) {
      bool Branches = false;
      forEach<IfStmt>(F->getBody(), [&](const IfStmt *) { Branches = true; });
      if (Branches)
        addFunction(F, Known.emplace_back(Checker{.Name = nameOf(F).str()}));
    }
  llvm::erase_if(Known, [](const Checker &C) { return C.Kinds.empty(); });
  llvm::stable_sort(Known, [](const Checker &A, const Checker &B) {
    return std::pair(!A.Macro, StringRef(A.Name)) <
           std::pair(!B.Macro, StringRef(B.Name));
  });
}

bool Checkers::isVisible(const Checker &C, SourceLocation Place) const {
  const SourceManager &Sources = Context.getSourceManager();
  // A header must not lean on what one of its includers defines.
  if (!Sources.isBeforeInTranslationUnit(C.Complete, Place) ||
      (Sources.isInMainFile(C.Complete) && !Sources.isInMainFile(Place)))
    return false;
  return PP.getMacroDefinitionAtLoc(&Context.Idents.get(C.Name), Place)
             .getMacroInfo() == C.Macro;
}

ArrayRef<SourceLocation> Checkers::usesOf(StringRef Name, FileID File) {
  const SourceManager &Sources = Context.getSourceManager();
  const auto [InFile, IsNew] = Names.try_emplace(File);
  if (IsNew)
    for (const Token &T : rawTokens({Sources.getLocForStartOfFile(File),
                                     Sources.getLocForEndOfFile(File)},
                                    Context))
      if (T.is(tok::raw_identifier))
        InFile->second[T.getRawIdentifier()].push_back(T.getLocation());
  return InFile->second[Name];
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

const Checker *Checkers::choose(const StatusKind &Kind, SourceLocation Place,
                                const FunctionDecl *In) {
  const SourceManager &Sources = Context.getSourceManager();
  const auto *Prototype = In->getType()->getAs<FunctionProtoType>();
  const bool MayThrow =
      !isa<CXXDestructorDecl>(In) &&
      !(Prototype &&
        (isNoexceptExceptionSpec(Prototype->getExceptionSpecType()) ||
         Prototype->getExceptionSpecType() == EST_DynamicNone));
  const Checker *Best = nullptr;
  size_t MostUses = 0;
  for (const Checker &C : Known) {
    if (!llvm::is_contained(C.Kinds, &Kind) || !isVisible(C, Place) ||
        (C.Throws && !MayThrow) ||
        any_of(C.Functions,
               [&](const FunctionDecl *F) {
                 return !F->getDeclContext()
                             ->getRedeclContext()
                             ->isTranslationUnit() &&
                        !F->isInAnonymousNamespace() &&
                        !F->getDeclContext()->Encloses(In);
               }) ||
        any_of(C.Functions, [&](const FunctionDecl *F) {
          return F->isDefined() &&
                 Unit.index().reachableFrom(F->getDefinition()).contains(In);
        }))
      continue;
    const auto Uses = usesOf(C.Name, Sources.getFileID(Place));
    if ((!C.NeedsContext || isUsedEarlier(Uses, Place, In)) &&
        (!Best || Uses.size() > MostUses)) {
      Best = &C;
      MostUses = Uses.size();
    }
  }
  return Best;
}

std::optional<Checker> Checkers::named(StringRef Name, SourceLocation Place) {
  const MacroInfo *Macro =
      PP.getMacroDefinitionAtLoc(&Context.Idents.get(Name), Place)
          .getMacroInfo();
  if (Macro && Macro->getNumParams() > 0)
    return describe(Name, *Macro);
  if (Macro || any_of(lookUp(Name), [&](const NamedDecl *Found) {
        return Found->getAsFunction() &&
               Context.getSourceManager().isBeforeInTranslationUnit(
                   Found->getCanonicalDecl()->getLocation(), Place);
      }))
    return Checker{.Name = Name.str()};
  return std::nullopt;
}

bool Checkers::isFree(StringRef Name) const {
  return !Context.Idents.get(Name).hadMacroDefinition() && lookUp(Name).empty();
}

} // namespace cudalint
