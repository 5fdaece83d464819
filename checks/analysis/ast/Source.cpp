#include "checks/analysis/ast/Source.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace cudalint {

bool isLibrary(const Decl *Declaration) {
  const SourceManager &Sources =
      Declaration->getASTContext().getSourceManager();
  const SourceLocation Location =
      Sources.getExpansionLoc(Declaration->getLocation());
  if (const auto *Function = dyn_cast<FunctionDecl>(Declaration))
    if (Function->isImplicit() && Function->getBuiltinID() != 0)
      return true;
  return Location.isInvalid() || Sources.isInSystemHeader(Location);
}

bool isOthersCode(const Decl *Declaration) {
  return isLibrary(Declaration) ||
         llvm::is_contained({"glm", "Eigen"}, namespaceOf(Declaration));
}

StringRef nameOf(const FunctionDecl *Function) {
  return Function && Function->getIdentifier() ? Function->getName() : "";
}

StringRef namespaceOf(const Decl *Declaration) {
  StringRef Outermost;
  for (const DeclContext *Scope = Declaration->getDeclContext(); Scope;
       Scope = Scope->getParent())
    if (const auto *Namespace = dyn_cast<NamespaceDecl>(Scope))
      if (!Namespace->isAnonymousNamespace())
        Outermost = Namespace->getName();
  return Outermost;
}

const FunctionDecl *writtenForm(const FunctionDecl *Function) {
  if (const FunctionDecl *Pattern = Function->getTemplateInstantiationPattern())
    Function = Pattern;
  const FunctionDecl *Definition = Function->getDefinition();
  return Definition ? Definition : Function;
}

const Expr *withoutCopies(const Expr *E) {
  for (;;) {
    E = E->IgnoreImplicit()->IgnoreParens();
    const auto *Copy = dyn_cast<CXXConstructExpr>(E);
    if (const auto *Cast = dyn_cast<CXXFunctionalCastExpr>(E);
        Cast && Cast->getType()->isRecordType())
      E = Cast->getSubExpr();
    else if (Copy && Copy->getConstructor()->isCopyOrMoveConstructor())
      E = Copy->getArg(0);
    else
      return E;
  }
}

const DeclRefExpr *nameCopiedBy(const Expr *E) {
  return dyn_cast<DeclRefExpr>(withoutCopies(E));
}

const VarDecl *variableNamedBy(const Expr *E) {
  const DeclRefExpr *Reference = nameCopiedBy(E);
  return Reference ? dyn_cast<VarDecl>(Reference->getDecl()) : nullptr;
}

ArrayRef<const Expr *> configurationOf(const CUDAKernelCallExpr *Launch) {
  // Where the device could be the launcher, as in any lambda, Clang calls
  // `cudaLaunchDevice`, which takes two more arguments first.
  const CallExpr *Call = Launch->getConfig();
  return ArrayRef(Call->getArgs(), Call->getNumArgs()).take_back(4);
}

SourceLocation placeOf(SourceLocation Location, const ASTContext &Context) {
  return Context.getSourceManager().getFileLoc(Location);
}

static PrintingPolicy plainPolicy(const ASTContext &Context) {
  PrintingPolicy Policy = Context.getPrintingPolicy();
  Policy.SuppressTagKeyword = true;
  Policy.SuppressUnwrittenScope = true;
  Policy.SuppressImplicitBase = true;
  Policy.AnonymousTagLocations = false;
  return Policy;
}

std::string textOf(const Expr *Expression, const ASTContext &Context) {
  std::string Text =
      Lexer::getSourceText(
          CharSourceRange::getTokenRange(Expression->getSourceRange()),
          Context.getSourceManager(), Context.getLangOpts())
          .str();
  if (Text.empty()) {
    llvm::raw_string_ostream Stream(Text);
    Expression->printPretty(Stream, nullptr, plainPolicy(Context));
  }
  SmallVector<StringRef> Words;
  llvm::SplitString(Text, Words);
  return llvm::join(Words, " ");
}

std::string textOf(QualType Type, const ASTContext &Context) {
  // `typename Traits<T>::Vector` says less than what it stands for.
  if (StringRef(Type.getAsString()).contains("typename "))
    Type = Type.getCanonicalType();
  return Type.getUnqualifiedType().getAsString(plainPolicy(Context));
}

} // namespace cudalint
