#include "checks/rewrite/Configurable.h"
#include "checks/analysis/Index.h"
#include "checks/analysis/Source.h"
#include "checks/rewrite/Editor.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace cudalint {
namespace {

/// The left side of an assignment, or null.
const Expr *assignedBy(const Stmt *S) {
  if (const auto *Plain = dyn_cast<BinaryOperator>(S))
    return Plain->isAssignmentOp() ? Plain->getLHS() : nullptr;
  const auto *Call = dyn_cast<CXXOperatorCallExpr>(S);
  return Call && Call->isAssignmentOp() ? Call->getArg(0) : nullptr;
}

class Search {
public:
  explicit Search(const ASTContext &Context)
      : Context(Context), Sources(Context.getSourceManager()) {}

  bool reaches(const Stmt *Root, const CallPath *Path) {
    if (!Root || !Seen.insert({Root, Path}).second)
      return false;
    bool Found = false;
    forEachStatement(Root, [&](const Stmt *S) {
      Found = Found || isInSetting(S->getBeginLoc());
      if (const auto *Reference = dyn_cast<DeclRefExpr>(S))
        Found = Found || reaches(Reference->getDecl(), Path);
      else if (isa<SubstNonTypeTemplateParmExpr>(S))
        Found = Found || isPassedDown(Path);
    });
    return Found;
  }

private:
  bool reaches(const ValueDecl *Named, const CallPath *Path) {
    if (isLibrary(Named))
      return false;
    if (const auto *Enumerator = dyn_cast<EnumConstantDecl>(Named))
      return reaches(Enumerator->getInitExpr(), Path);
    if (const auto *Function = dyn_cast<FunctionDecl>(Named))
      return reaches(Function->getBody(), Path);
    const auto *Variable = dyn_cast<VarDecl>(Named);
    if (!Variable)
      return false;
    bool Found = reaches(Variable->getAnyInitializer(), Path) ||
                 (isa<ParmVarDecl>(Variable) && isPassedDown(Path));
    forEachStatement(Path->Function->getBody(), [&](const Stmt *S) {
      if (const Expr *Assigned = assignedBy(S))
        forEach<DeclRefExpr>(Assigned, [&](const DeclRefExpr *Target) {
          Found = Found || (Target->getDecl() == Variable && reaches(S, Path));
        });
    });
    return Found;
  }

  /// Whether any argument of the call that ends `Path` is configurable.
  bool isPassedDown(const CallPath *Path) {
    const auto *Call = dyn_cast_or_null<CallExpr>(Path->Site);
    if (!Call)
      return false;
    const auto IsSet = [&](const Expr *E) { return reaches(E, Path->Caller); };
    const auto *Callee =
        dyn_cast<DeclRefExpr>(Call->getCallee()->IgnoreParenImpCasts());
    return llvm::any_of(Call->arguments(), IsSet) ||
           (Callee &&
            llvm::any_of(Callee->template_arguments(),
                         [&](const TemplateArgumentLoc &Written) {
                           return Written.getArgument().getKind() ==
                                      TemplateArgument::Expression &&
                                  IsSet(Written.getSourceExpression());
                         }));
  }

  /// Looks at each macro through which a token came.
  bool isInSetting(SourceLocation Where) {
    for (; Where.isMacroID(); Where = Sources.getImmediateMacroCallerLoc(Where))
      if (Sources.isMacroBodyExpansion(Where) &&
          isSetting(Lexer::getImmediateMacroName(Where, Sources,
                                                 Context.getLangOpts()),
                    Sources.getSpellingLoc(Where)))
        return true;
    return false;
  }

  bool isSetting(StringRef Macro, SourceLocation Definition) {
    if (Sources.isWrittenInCommandLineFile(Definition))
      return true;
    if (Sources.isInSystemHeader(Definition) || !Tried.insert(Macro).second)
      return false;
    const FileID File = Sources.getFileID(Definition);
    unsigned Directives = 0;
    StringRef Previous;
    for (const Token &Word : rawTokens({Sources.getLocForStartOfFile(File),
                                        Sources.getLocForEndOfFile(File)},
                                       Context))
      if (Word.is(tok::raw_identifier)) {
        Directives += Word.getRawIdentifier() == Macro &&
                      llvm::is_contained(
                          {"define", "defined", "ifdef", "ifndef"}, Previous);
        Previous = Word.getRawIdentifier();
      }
    return Directives > 1;
  }

  const ASTContext &Context;
  const SourceManager &Sources;
  llvm::DenseSet<std::pair<const Stmt *, const CallPath *>> Seen;
  llvm::StringSet<> Tried;
};

} // namespace

bool isConfigurable(const Expr *Value, const CallPath *Path) {
  return Search(Path->Function->getASTContext()).reaches(Value, Path);
}

} // namespace cudalint
