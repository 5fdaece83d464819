#include "checks/access/chunks/CyclicDistribution.h"
#include "checks/analysis/ast/Source.h"

using namespace clang;

namespace cudalint {

bool runsOnce(const ChunkLoop &L, const TracedBody &Code) {
  const ForStmt *For = L.header();
  const Stmt *Last = Code.body()->body_back();
  if (!L.Bounded || !For || For->getForLoc().isMacroID() ||
      !isa<CompoundStmt>(Code.parent(For)) || !L.Start ||
      llvm::any_of(exitsFrom(L.Body), [&](const Stmt *Exit) {
        return For != Last || isa<BreakStmt>(Exit);
      }))
    return false;
  // The counter comes into the enclosing scope.
  unsigned Namesakes = llvm::count_if(
      Code.function()->parameters(), [&](const ParmVarDecl *Parameter) {
        return Parameter->getName() == L.Counter->getName();
      });
  for (const Token &Word : rawTokens(Code.parent(For)->getSourceRange(),
                                     Code.function()->getASTContext()))
    Namesakes += Word.is(tok::raw_identifier) &&
                 Word.getRawIdentifier() == L.Counter->getName() &&
                 (Word.getLocation() < For->getBeginLoc() ||
                  For->getEndLoc() < Word.getLocation());
  return Namesakes == 0 || !isa<DeclStmt>(For->getInit());
}

void distributeCyclically(const ChunkLoop &L, const std::string &Item,
                          const std::string &Size, const TracedBody &Code,
                          Editor &Edits) {
  const ASTContext &Context = Code.function()->getASTContext();
  const Style Look = Style::of(Code.function());
  const std::string Counter = L.Counter->getNameAsString();
  const std::string Offset = Item + " % " + Size;
  const std::string Indentation =
      Edits.indentation(L.Traced->Statement->getBeginLoc());
  const ForStmt *For = L.header();
  if (const Expr *Start = L.Start) {
    const Expr *Bare = Start->IgnoreImpCasts();
    const auto *Zero = dyn_cast<IntegerLiteral>(Bare);
    const auto *Binary = dyn_cast<BinaryOperator>(Bare);
    const bool Loose = (Binary && Binary->getOpcode() > BO_Sub) ||
                       isa<AbstractConditionalOperator>(Bare);
    if (!Bare->getType()->isIntegerType() || isa<InitListExpr>(Bare))
      Edits.refuse("the loop's first value is not a plain integer");
    const Span Where = Edits.spanOf(Start);
    // Unsigned arithmetic would change the type that 'auto' deduces, and how
    // a negative start widens.
    const bool KeepsType = L.Counter->getType()->getContainedAutoType() ||
                           Context.getTypeSize(L.Counter->getType()) >
                               Context.getTypeSize(Bare->getType());
    const std::string Added = KeepsType ? "int(" + Offset + ")" : Offset;
    if (Zero && Zero->getValue().isZero() && Zero->getLocation().isFileID()) {
      Edits.overwrite(Where, Added);
    } else {
      Edits.insertAt(Where.Begin, Loose ? "(" : "");
      Edits.insertAt(Where.End, (Loose ? ") + " : " + ") + Added);
    }
  } else if (!(For && For->getInit()) &&
             isa<CompoundStmt>(Code.parent(L.Traced->Statement))) {
    Edits.insertAt(Edits.spanOf(L.Traced->Statement).Begin,
                   Counter + " += " + Offset + ";" +
                       Look.lines({""}, Indentation));
  } else {
    Edits.refuse(
        "the loop's header does not simply give the counter its start");
  }

  if (!runsOnce(L, Code))
    return Edits.overwrite(Edits.spanOf(L.Increment), Counter + " += " + Size);
  const Span Init = Edits.statement(For->getInit());
  const Span Test = Edits.spanOf(L.Condition);
  Edits.overwrite({Edits.spanOf(For).Begin, Init.Begin}, "");
  Edits.overwrite({Init.End, Test.Begin}, Look.lines({"if ("}, Indentation));
  Edits.overwrite({Test.End, Edits.spanOf(For->getRParenLoc()).Begin}, "");
}

} // namespace cudalint
