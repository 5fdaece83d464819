#include "tool/parse/dialect/TemplateGuess.h"
#include "checks/analysis/cuda/Api.h"
#include "checks/analysis/host/CallGraph.h"
#include "tool/parse/dialect/UserFunctions.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/TemplateDeduction.h"
#include "llvm/Support/SaveAndRestore.h"
#include <limits>

using namespace clang;

namespace cudalint {
namespace {

constexpr unsigned MaxAttempts = 40;
constexpr unsigned MaxEnumerators = 4;
constexpr int Integers[] = {32, 256, 4, 1};
/// The score of arguments that do not even fit the template's signature.
constexpr unsigned Unusable = std::numeric_limits<unsigned>::max();

using Choices = SmallVector<TemplateArgument, 4>;

/// Takes the place of the diagnostic consumer while it lives.
class ErrorTrap : public DiagnosticConsumer {
public:
  explicit ErrorTrap(Sema &S) : S(S), Previous(S.getDiagnostics().getClient()) {
    S.getDiagnostics().setClient(this, /*ShouldOwnClient=*/false);
  }
  ~ErrorTrap() override {
    S.getDiagnostics().setClient(Previous, /*ShouldOwnClient=*/false);
  }

  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const Diagnostic &Info) override {
    DiagnosticConsumer::HandleDiagnostic(Level, Info);
    // Clang instantiates a function once, so a later attempt that calls it
    // would hear nothing of this error.
    if (Level >= DiagnosticsEngine::Error && !S.CodeSynthesisContexts.empty())
      if (auto *Function = dyn_cast_if_present<FunctionDecl>(
              S.CodeSynthesisContexts.back().Entity);
          Function && Function->isTemplateInstantiation())
        Function->setInvalidDecl();
  }

private:
  Sema &S;
  DiagnosticConsumer *Previous;
};

/// Looks for errors in a function and in all that it calls.
class DamageFinder : public ConstDynamicRecursiveASTVisitor {
public:
  bool isSound(const FunctionDecl &Function) {
    return !Seen.insert(&Function).second ||
           (!Function.isInvalidDecl() && TraverseStmt(Function.getBody()));
  }
  bool VisitExpr(const Expr *E) override { return !E->containsErrors(); }
  bool VisitVarDecl(const VarDecl *D) override { return !D->isInvalidDecl(); }
  bool VisitCallExpr(const CallExpr *Call) override {
    const FunctionDecl *Callee = Call->getDirectCallee();
    return !Callee || !Callee->isTemplateInstantiation() || isSound(*Callee);
  }

private:
  llvm::DenseSet<const FunctionDecl *> Seen;
};

Choices typeChoices(ASTContext &Context) {
  Choices Types = {QualType(Context.FloatTy), QualType(Context.IntTy)};
  for (StringRef Name : {"__cudalint_functor", "float4"})
    for (NamedDecl *D :
         Context.getTranslationUnitDecl()->lookup(&Context.Idents.get(Name)))
      if (auto *Record = dyn_cast<CXXRecordDecl>(D))
        Types.emplace_back(QualType(Context.getCanonicalTagType(Record)));
  Types.emplace_back(Context.getPointerType(Context.FloatTy));
  return Types;
}

Choices valueChoices(ASTContext &Context, QualType Type) {
  if (Type->isDependentType() || Type->isUndeducedType())
    Type = Context.IntTy;
  Choices Values;
  auto Add = [&](int64_t Value) {
    Values.emplace_back(Context, Context.MakeIntValue(Value, Type), Type);
  };
  if (const EnumDecl *Enum = Type->getAsEnumDecl()) {
    for (const EnumConstantDecl *Enumerator : Enum->enumerators())
      if (Values.size() < MaxEnumerators)
        Add(Enumerator->getInitVal().getExtValue());
  } else if (Type->isBooleanType()) {
    Add(1);
    Add(0);
  } else if (Type->isIntegerType()) {
    for (int Value : Integers)
      if (Value < 128 || Context.getIntWidth(Type) > 8)
        Add(Value);
  }
  return Values;
}

bool isOptional(const NamedDecl *Parameter) {
  if (const auto *Type = dyn_cast<TemplateTypeParmDecl>(Parameter))
    return Type->hasDefaultArgument() || Type->isParameterPack();
  if (const auto *Value = dyn_cast<NonTypeTemplateParmDecl>(Parameter))
    return Value->hasDefaultArgument() || Value->isParameterPack();
  return cast<TemplateTemplateParmDecl>(Parameter)->hasDefaultArgument();
}

/// What to try for each parameter, up to the last one that needs an argument.
std::vector<Choices> choicesFor(FunctionTemplateDecl &Template) {
  ASTContext &Context = Template.getASTContext();
  ArrayRef<NamedDecl *> Parameters =
      Template.getTemplateParameters()->asArray();
  while (!Parameters.empty() && isOptional(Parameters.back()))
    Parameters = Parameters.drop_back();
  std::vector<Choices> All;
  for (const NamedDecl *Parameter : Parameters) {
    if (const auto *Value = dyn_cast<NonTypeTemplateParmDecl>(Parameter))
      All.push_back(valueChoices(Context, Value->getType()));
    else if (isa<TemplateTypeParmDecl>(Parameter))
      All.push_back(typeChoices(Context));
    else
      All.emplace_back();
  }
  return All;
}

class Search {
public:
  Search(Sema &S, FunctionTemplateDecl &Template)
      : S(S), Template(Template), Trap(S), Options(choicesFor(Template)) {}

  /// Starts from each parameter's first choice, then changes one parameter at
  /// a time and keeps what has fewer errors.
  TemplateGuess run() {
    if (llvm::any_of(Options, [](const Choices &C) { return C.empty(); }))
      return Guess;
    std::vector<unsigned> Best(Options.size());
    unsigned Fewest = attempt(Best), Attempts = 1;
    for (size_t Parameter = 0; Parameter < Options.size(); ++Parameter) {
      for (unsigned Choice = 1; Choice < Options[Parameter].size(); ++Choice) {
        if (Fewest == 0 || Attempts++ == MaxAttempts)
          return Guess;
        std::vector<unsigned> Next = Best;
        Next[Parameter] = Choice;
        if (unsigned Errors = attempt(Next); Errors < Fewest) {
          Fewest = Errors;
          Best = Next;
        }
      }
    }
    return Guess;
  }

private:
  /// Returns the number of errors.
  unsigned attempt(ArrayRef<unsigned> Chosen) {
    SourceLocation Where = Template.getLocation();
    TemplateArgumentListInfo Arguments(Where, Where);
    for (auto [Choice, Option] : llvm::zip_equal(Chosen, Options))
      Arguments.addArgument(
          S.getTrivialTemplateArgumentLoc(Option[Choice], QualType(), Where));

    Trap.clear();
    FunctionDecl *Function = nullptr;
    sema::TemplateDeductionInfo Info(Where);
    if (S.DeduceTemplateArguments(&Template, &Arguments, Function, Info) !=
            TemplateDeductionResult::Success ||
        Function->getTemplateSpecializationKind() == TSK_ExplicitSpecialization)
      return Unusable;
    // An `extern template` would keep Clang from instantiating the body.
    Function->setTemplateSpecializationKind(TSK_ImplicitInstantiation, Where);
    S.InstantiateFunctionDefinition(Where, Function, /*Recursive=*/true);
    if (Trap.getNumErrors() == 0 && Function->hasBody() &&
        DamageFinder().isSound(*Function)) {
      Guess.Instantiation = Function;
      return 0;
    }
    Function->setInvalidDecl();
    Function->setBody(nullptr);
    Guess.Rejected.push_back(Function);
    return std::max(Trap.getNumErrors(), 1U);
  }

  Sema &S;
  FunctionTemplateDecl &Template;
  ErrorTrap Trap;
  std::vector<Choices> Options;
  TemplateGuess Guess;
};

} // namespace

bool isInstantiated(const FunctionTemplateDecl &Template) {
  return llvm::any_of(Template.specializations(), [](const FunctionDecl *F) {
    return F->isTemplateInstantiation() && (F->hasBody() || F->isInvalidDecl());
  });
}

TemplateGuess guessInstantiation(Sema &S, FunctionTemplateDecl &Template) {
  // The parser has left the file's scope, which builtins are declared in.
  llvm::SaveAndRestore Scope(S.TUScope, S.getCurScope());
  return Search(S, Template).run();
}

static bool namesSetUp(const FunctionDecl *Function) {
  bool Found = false;
  forEachStatement(Function->getBody(), [&](const Stmt *S) {
    const NamedDecl *Named = nullptr;
    if (const auto *Resolved = dyn_cast<DeclRefExpr>(S))
      Named = Resolved->getDecl();
    else if (const auto *Open = dyn_cast<OverloadExpr>(S);
             Open && Open->getNumDecls() > 0)
      Named = *Open->decls_begin();
    const FunctionDecl *Callee = Named ? Named->getAsFunction() : nullptr;
    const ApiFunction *Model =
        Callee && isCudaApi(Callee) ? apiFunction(apiNameOf(Callee)) : nullptr;
    Found |= Model && Model->setsUp();
  });
  return Found;
}

void instantiateConstructors(Sema &S) {
  const std::vector<FunctionDecl *> Written = userFunctions(S.Context);
  llvm::SetVector<ClassTemplateDecl *> Templates;
  for (FunctionDecl *Function : Written)
    if (auto *Constructor = dyn_cast<CXXConstructorDecl>(Function))
      if (ClassTemplateDecl *Template =
              Constructor->getParent()->getDescribedClassTemplate())
        Templates.insert(Template);
  if (Templates.empty() || llvm::none_of(Written, namesSetUp))
    return;
  std::vector<CXXConstructorDecl *> Wanted;
  for (ClassTemplateDecl *Template : Templates)
    for (ClassTemplateSpecializationDecl *Class : Template->specializations())
      if (Class->hasDefinition() && !Class->isInvalidDecl())
        for (CXXConstructorDecl *Constructor : Class->getDefinition()->ctors())
          if (Constructor->isImplicitlyInstantiable() &&
              !Constructor->isDefined() &&
              !Constructor->hasAttr<CUDADeviceAttr>() &&
              standsAlone(Constructor))
            Wanted.push_back(Constructor);
  llvm::SaveAndRestore Scope(S.TUScope, S.getCurScope());
  const ErrorTrap Trap(S);
  for (CXXConstructorDecl *Constructor : Wanted)
    S.InstantiateFunctionDefinition(Constructor->getLocation(), Constructor,
                                    /*Recursive=*/true,
                                    /*DefinitionRequired=*/false,
                                    /*AtEndOfTU=*/true);
}

} // namespace cudalint
