#include "checks/analysis/ast/Source.h"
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
