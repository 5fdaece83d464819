#include "checks/analysis/ast/Jumps.h"
#include "checks/analysis/ast/Memo.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;

namespace cudalint {

const ParentMap &parentsIn(const FunctionDecl *Function) {
  auto &Known = memoOf<std::map<const FunctionDecl *, ParentMap>>(
      Function->getASTContext());
  const auto [Entry, IsNew] = Known.try_emplace(Function, Function->getBody());
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Function);
      Constructor && IsNew)
    for (const CXXCtorInitializer *Init : Constructor->inits())
      Entry->second.addStmt(Init->getInit());
  return Entry->second;
}

bool holds(const Stmt *Outer, const Stmt *Inner, const ParentMap &Parents) {
  while (Inner && Inner != Outer)
    Inner = Parents.getParent(Inner);
  return Inner != nullptr;
}

bool isLoop(const Stmt *S) {
  return isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(S);
}

static bool stopsAt(const Stmt *Jump, const Stmt *Around) {
  return isa<LambdaExpr>(Around) ||
         (isa<BreakStmt>(Jump) && isa<SwitchStmt>(Around)) ||
         (isa<BreakStmt, ContinueStmt>(Jump) && isLoop(Around));
}

const Stmt *targetOf(const Stmt *Jump, const ParentMap &Parents) {
  const Stmt *Around = Parents.getParent(Jump);
  while (Around && !stopsAt(Jump, Around))
    Around = Parents.getParent(Around);
  return Around;
}

std::vector<const Stmt *> exitsFrom(const Stmt *S) {
  if (!S)
    return {};
  std::vector<const Stmt *> Exits;
  if (isa<ReturnStmt, BreakStmt, ContinueStmt, GotoStmt, IndirectGotoStmt>(S))
    Exits.push_back(S);
  for (const Stmt *Child : S->children())
    for (const Stmt *Exit : exitsFrom(Child))
      if (!stopsAt(Exit, S))
        Exits.push_back(Exit);
  return Exits;
}

} // namespace cudalint
