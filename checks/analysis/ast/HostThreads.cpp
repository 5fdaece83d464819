#include "checks/analysis/ast/HostThreads.h"
#include "checks/analysis/ast/Source.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace cudalint {

bool isOpenMP(const LogicalLine &Line) {
  return Line.Directive == "pragma" && !Line.operands().empty() &&
         wordOf(Line.operands().front()) == "omp";
}

SmallVector<const LogicalLine *, 1>
openMPDirectivesOf(const Stmt *S, const ASTContext &Context) {
  const SourceLocation Start =
      Context.getSourceManager().getExpansionLoc(S->getBeginLoc());
  const WrittenFile &File = WrittenFile::at(Start, Context);
  SmallVector<const LogicalLine *, 1> Found;
  for (const LogicalLine *Line = &File.lineAt(Start);
       Line > File.lines().begin() && !(--Line)->Directive.empty();)
    if (isOpenMP(*Line))
      Found.push_back(Line);
  return Found;
}

const Stmt *parallelRegionOf(const Stmt *S, const Flow &In) {
  const ASTContext &Context = In.function()->getASTContext();
  const Stmt *Region = nullptr;
  const LogicalLine *Opening = nullptr;
  for (; S; S = In.parent(S))
    for (const LogicalLine *Line : openMPDirectivesOf(S, Context)) {
      const StringRef Construct =
          Line->operands().size() > 1 ? wordOf(Line->operands()[1]) : "";
      if (!Region && (Construct == "master" || Construct == "masked"))
        return nullptr;
      // Several statements may start on the line after it.
      if (Construct == "parallel" && (!Opening || Opening == Line)) {
        Opening = Line;
        Region = S;
      }
    }
  return Region;
}

static bool isThread(const CXXRecordDecl *Class) {
  return Class && Class->isInStdNamespace() &&
         llvm::is_contained({"thread", "jthread"}, Class->getName());
}

const FunctionDecl *threadBodyOf(const FlowStep &S) {
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(S.Callee);
  const Expr *First = nullptr;
  if (const auto *Made = dyn_cast<CXXConstructExpr>(S.Statement);
      Made && Made->getNumArgs() > 0 && isThread(Method->getParent()))
    First = Made->getArg(0);
  else if (const auto *Call = dyn_cast<CXXMemberCallExpr>(S.Statement);
           Call && Call->getNumArgs() > 0 && nameOf(Method) == "emplace_back")
    if (const auto *List =
            dyn_cast<ClassTemplateSpecializationDecl>(Method->getParent());
        List && isLibrary(List) &&
        isThread(List->getTemplateArgs()[0].getAsType()->getAsCXXRecordDecl()))
      First = Call->getArg(0);
  if (!First)
    return nullptr;
  if (const CXXRecordDecl *Class = First->getType()->getAsCXXRecordDecl())
    return Class->isLambda() ? Class->getLambdaCallOperator() : nullptr;
  const auto *Named =
      dyn_cast_or_null<FunctionDecl>(First->getReferencedDeclOfCallee());
  return Named ? Named->getDefinition() : nullptr;
}

} // namespace cudalint
