#include "checks/access/columns/ColumnLoop.h"
#include "checks/analysis/ast/Source.h"
#include "checks/rewrite/legality/KernelTraits.h"
#include "checks/rewrite/legality/Mutation.h"

using namespace clang;

namespace cudalint {

bool walksColumn(const Access &A, Terms &T) {
  return A.Inside && !A.writes() && A.Size > 0 &&
         Expander(Expander::CountIterations)(A.Address)
                 .coefficient(T.builtin(Op::BlockIdx, 0))
                 .constant() == A.Size;
}

static bool mentions(const Stmt *User, const Stmt *Declaration) {
  const auto *Declared = dyn_cast<DeclStmt>(Declaration);
  return Declared &&
         llvm::any_of(referencesIn(User), [&](const DeclRefExpr *Name) {
           return llvm::is_contained(Declared->decls(), Name->getDecl());
         });
}

std::vector<const Stmt *>
ColumnLoop::neededBy(ArrayRef<const Stmt *> Users) const {
  std::vector<const Stmt *> Needed;
  for (const Stmt *S : llvm::reverse(Setup))
    if (isa<IfStmt>(S) ||
        llvm::any_of(llvm::concat<const Stmt *const>(Users, Needed),
                     [&](const Stmt *User) { return mentions(User, S); }))
      Needed.insert(Needed.begin(), S);
  return Needed;
}

/// Whether a statement does nothing, and reads no position but in its own text.
static bool isFormula(const Stmt *S, const ASTContext &Context) {
  return llvm::all_of(S->children(), [&](const Stmt *Part) {
    return isa<ReturnStmt, CompoundStmt>(Part) ||
           isPure(cast<Expr>(Part), Context) ||
           (isa<CXXConstructExpr>(Part) &&
            cast<CXXConstructExpr>(Part)->getConstructor()->isTrivial());
  });
}

static bool endsWholeBlock(const Stmt *S, const TracedBody &Code) {
  const auto *If = dyn_cast<IfStmt>(S);
  return If && !If->getElse() && !If->hasInitStorage() &&
         !If->hasVarStorage() && statementsIn(If->getThen()).size() == 1 &&
         isa<ReturnStmt>(statementsIn(If->getThen()).front()) &&
         Code.isUniform(If->getCond());
}

static void sortOut(const Stmt *S, const TracedBody &Code, ColumnLoop &Found,
                    Editor &Edits) {
  const auto *Declaration = dyn_cast<DeclStmt>(S);
  const auto IsStatic = [](const Decl *Declared) {
    const auto *Variable = dyn_cast<VarDecl>(Declared);
    return !Variable || !Variable->hasLocalStorage();
  };
  if (Declaration && llvm::all_of(Declaration->decls(), IsStatic)) {
    Found.Common.push_back(S);
    return;
  }
  if ((!Declaration && !endsWholeBlock(S, Code)) ||
      !isFormula(S, Edits.context()))
    return Edits.refuse("the kernel does other work before its loop");
  bool IsCommon =
      Declaration && llvm::none_of(Found.Setup, [&](const Stmt *Own) {
        return mentions(S, Own);
      });
  forEach<CallExpr>(S, [&](const CallExpr *Call) {
    const Term *Value = Code.valueOf(Call);
    IsCommon &= Value && !Value->has(FromIndex);
  });
  if (Declaration)
    for (const Decl *Declared : Declaration->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(Declared))
        IsCommon &= !mayChange(Code.body(), Variable);
  (IsCommon ? Found.Common : Found.Setup).push_back(S);
}

/// No trace shows where a library reads the block's index.
static bool asksForItsBlock(Program &Unit, const Kernel &Subject) {
  bool Asks = false;
  for (const FunctionDecl *Reached :
       Unit.index().reachableFrom(Subject.Function)) {
    Asks |= llvm::is_contained({"this_grid", "this_cluster", "group_index"},
                               nameOf(Reached));
    if (isLibrary(Reached))
      continue;
    Asks |= !Reached->getBody() && !Reached->isTrivial();
    forEach<AsmStmt>(Reached->getBody(), [&](const AsmStmt *) { Asks = true; });
  }
  return Asks;
}

ColumnLoop findColumnLoop(Program &Unit, const Kernel &Subject,
                          const TracedBody &Code, const Access &Inner,
                          Editor &Edits) {
  ColumnLoop Found;
  for (const Stmt *S : Code.body()->body()) {
    if (Found.Statement)
      Found.After.push_back(S);
    else if (Code.holds(S, TracedBody::siteOf(Inner)))
      Found.Statement = S;
    else
      sortOut(S, Code, Found, Edits);
  }
  if (!Found.Statement || Found.After.empty()) {
    Edits.refuse("nothing follows the loop");
    return Found;
  }
  if (asksForItsBlock(Unit, Subject) ||
      hasPreprocessing(Code.body()->getSourceRange(), Unit.context()))
    Edits.refuse("the kernel has code that cannot be seen into");
  if (const std::string Why = traitsOf(Unit, Subject).Discarded; !Why.empty())
    Edits.refuse("the kernel " + Why);
  if (synchronizes(Found.Statement, Unit.index()))
    Edits.refuse("the loop synchronizes with other threads");
  if (!exitsFrom(Found.Statement).empty() ||
      llvm::any_of(Found.After,
                   [](const Stmt *S) { return !exitsFrom(S).empty(); }))
    Edits.refuse("some threads may return early");
  for (const Access &A : Code.trace().Accesses)
    if (const Expr *Site = TracedBody::siteOf(A);
        (Code.holds(Found.Statement, Site) ||
         Code.precedes(Site, Found.Statement)) &&
        (A.writes() || A.Size == 0 || A.space() == Space::Shared))
      Edits.refuse("the loop does more than read global memory");

  for (const VarDecl *Variable :
       variablesUsedBy(Code.body(), Subject.Function)) {
    const Stmt *Declaration = Code.declarationOf(Variable);
    if (!Declaration && mayChange(Code.body(), Variable))
      Edits.refuse("the kernel changes '" + Variable->getNameAsString() + "'");
    if (!llvm::is_contained(Found.Setup, Declaration) ||
        !mayChange(Found.Statement, Variable) ||
        llvm::none_of(Found.After, [&](const Stmt *S) {
          return variablesUsedBy(S, Subject.Function).contains(Variable);
        }))
      continue;
    if (!Variable->getType()->isArithmeticType())
      Edits.refuse("the loop changes '" + Variable->getNameAsString() +
                   "', which is not a number");
    Found.Results.push_back(Variable);
  }
  if (Found.Results.empty())
    Edits.refuse("the loop leaves nothing for the code after it");
  return Found;
}

} // namespace cudalint
