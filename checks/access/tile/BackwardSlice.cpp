#include "checks/access/tile/BackwardSlice.h"
#include "checks/analysis/ast/Source.h"
#include "checks/rewrite/legality/Mutation.h"

using namespace clang;

namespace cudalint {

/// Whether a variable's type is all in the words before the first name of its
/// declaration, so that it can be declared without the others.
static bool isSeparable(const DeclStmt *Declaration) {
  return llvm::all_of(Declaration->decls(), [](const Decl *Declared) {
    const auto *Variable = dyn_cast<VarDecl>(Declared);
    return Variable && Variable->getType()->isArithmeticType();
  });
}

namespace {

class Slicer {
public:
  Slicer(const Expr *Site, ArrayRef<const Stmt *> Range, const TracedBody &Code)
      : Site(Site), Range(Range), Code(Code) {}

  BackwardSlice find() {
    const Stmt *Inner = Site;
    for (; !llvm::is_contained(Range, Inner); Inner = Code.parent(Inner))
      enter(Code.parent(Inner), Inner);
    passOver(Range, Inner);
    std::ranges::reverse(Result.Conditions);

    for (const BackwardSlice::Condition &Step : Result.Conditions)
      repeat(Step.Test, Range.front());
    for (const Stmt *Operand : Site->children())
      repeat(cast<Expr>(Operand), Range.front());
    if (isa<DeclRefExpr>(Site))
      fail("it is made through a reference");
    checkNames();
    return std::move(Result);
  }

private:
  void fail(std::string Reason) {
    if (Result.Failure.empty())
      Result.Failure = std::move(Reason);
  }

  /// Notes the early exits among the statements before `Next`.
  void passOver(ArrayRef<const Stmt *> Statements, const Stmt *Next) {
    for (const Stmt *S : llvm::reverse(
             Statements.take_until([&](const Stmt *S) { return S == Next; }))) {
      const std::vector<const Stmt *> Exits = exitsFrom(S);
      if (Exits.empty())
        continue;
      const auto *If = dyn_cast<IfStmt>(S);
      if (If && isPlain(If) && Exits.size() == 1 &&
          llvm::is_contained(statementsIn(If->getThen()), Exits.front()))
        Result.Conditions.push_back({If->getCond(), false});
      else
        fail("a jump before it is not of the form 'if (...) return;'");
    }
  }

  static bool isPlain(const IfStmt *If) {
    return If->getCond() && !If->getInit() && !If->getConditionVariable();
  }

  /// Notes what it takes to get from a statement into a part of it.
  void enter(const Stmt *Outer, const Stmt *Inner) {
    const auto *If = dyn_cast<IfStmt>(Outer);
    const auto *Choice = dyn_cast<ConditionalOperator>(Outer);
    const auto *Logical = dyn_cast<BinaryOperator>(Outer);
    if (isa<CompoundStmt>(Outer)) {
      passOver(statementsIn(Outer), Inner);
    } else if (If && isPlain(If) && !If->isConstexpr()) {
      if (Inner != If->getCond())
        Result.Conditions.push_back({If->getCond(), Inner == If->getThen()});
    } else if (Choice) {
      if (Inner != Choice->getCond())
        Result.Conditions.push_back(
            {Choice->getCond(), Inner == Choice->getTrueExpr()});
    } else if (Logical && Logical->isLogicalOp()) {
      if (Inner == Logical->getRHS())
        Result.Conditions.push_back(
            {Logical->getLHS(), Logical->getOpcode() == BO_LAnd});
    } else if (!isa<Expr, DeclStmt, AttributedStmt>(Outer) ||
               isa<BinaryConditionalOperator, StmtExpr>(Outer)) {
      fail("it is under a 'switch' or a condition that cannot be repeated");
    }
  }

  /// Whether a variable may change from `Start` to the end of its block.
  bool changesFrom(const Stmt *Start, const VarDecl *Variable) const {
    const Stmt *Block = Code.parent(Start);
    if (!isa<CompoundStmt>(Block))
      return mayChange(Start == Range.front() ? Start : Block, Variable);
    return llvm::any_of(Block->children(), [&](const Stmt *S) {
      return !Code.precedes(S, Start) && mayChange(S, Variable);
    });
  }

  /// `Since` is the earliest statement from which the variables that are not
  /// worked out again must keep their values.
  void repeat(const Expr *E, const Stmt *Since) {
    if (!Code.isRepeatable(E))
      fail("'" + textOf(E, Code.function()->getASTContext()) +
           "' reads memory or has an effect");
    for (const DeclRefExpr *Reference : referencesIn(E)) {
      const auto *Variable = cast<VarDecl>(Reference->getDecl());
      const DeclStmt *Declaration = Code.declarationOf(Variable);
      if (!Used.insert({Variable, Since}) ||
          (!Declaration && !Variable->hasLocalStorage()))
        continue;
      const bool Fixed = !mayChange(Code.body(), Variable);
      const bool Earlier =
          !Declaration || Code.precedes(Declaration, Range.front());
      if (Earlier && !Variable->getType()->isReferenceType() &&
          ((Fixed && !Declaration) ||
           (Code.isUniform(Reference) && !changesFrom(Since, Variable))))
        continue;
      const std::string Name = "'" + Variable->getNameAsString() + "'";
      if (!Fixed || !Variable->getInit() ||
          Variable->getType()->isReferenceType()) {
        fail(Name + " changes on the way to it");
      } else if (!Declaration->isSingleDecl() && !isSeparable(Declaration)) {
        fail(Name + " cannot be declared on its own");
      } else if (Result.Variables.insert(Variable)) {
        repeat(Variable->getInit(), Earlier ? Declaration : Range.front());
      }
    }
  }

  /// Each name must mean the same where the slice goes.
  void checkNames() {
    llvm::StringMap<const VarDecl *> Meanings;
    for (const auto &[Variable, Since] : Used)
      Meanings.try_emplace(Variable->getName(), Variable);
    const auto Check = [&](const VarDecl *Variable) {
      if (const VarDecl *Meant = Meanings.lookup(Variable->getName());
          Meant && Meant != Variable)
        fail("two variables are named '" + Variable->getNameAsString() + "'");
    };
    for (const auto &[Variable, Since] : Used)
      Check(Variable);
    for (const Stmt *Around = Site; Around; Around = Code.parent(Around))
      for (const Stmt *Child : Around->children())
        if (const auto *Declaration = dyn_cast_or_null<DeclStmt>(Child))
          for (const Decl *Declared : Declaration->decls())
            if (const auto *Variable = dyn_cast<VarDecl>(Declared))
              Check(Variable);
  }

  const Expr *Site;
  ArrayRef<const Stmt *> Range;
  const TracedBody &Code;
  llvm::SetVector<std::pair<const VarDecl *, const Stmt *>> Used;
  BackwardSlice Result;
};

} // namespace

BackwardSlice sliceOf(const Expr *Site, ArrayRef<const Stmt *> Range,
                      const TracedBody &Code) {
  return Slicer(Site, Range, Code).find();
}

/// A condition, or its opposite, in a form that can be an operand of `&&`.
static std::string spellCondition(const Expr *Test, bool Holds, Editor &Text) {
  const Expr *Bare = Test->IgnoreImpCasts();
  const auto *Binary = dyn_cast<BinaryOperator>(Bare);
  if (Holds)
    return (Binary && Binary->getOpcode() > BO_LAnd) ||
                   isa<AbstractConditionalOperator>(Bare)
               ? "(" + Text.revised(Test) + ")"
               : Text.revised(Test);
  if (Binary && Binary->getOperatorLoc().isFileID()) {
    if (Binary->getOpcode() == BO_LOr)
      return spellCondition(Binary->getLHS(), false, Text) + " && " +
             spellCondition(Binary->getRHS(), false, Text);
    if ((Binary->isRelationalOp() || Binary->isEqualityOp()) &&
        Binary->getLHS()->getType()->isIntegerType())
      return Text.revised(Binary->getLHS()) + " " +
             BinaryOperator::getOpcodeStr(
                 BinaryOperator::negateComparisonOp(Binary->getOpcode()))
                 .str() +
             " " + Text.revised(Binary->getRHS());
  }
  return "!(" + Text.revised(Test) + ")";
}

/// From a variable's name to the end of its initializer.
static Span declaratorOf(const Decl *Variable, Editor &Text) {
  return Text.spanOf({Variable->getLocation(), Variable->getEndLoc()});
}

/// A declaration of some of the variables that a statement declares.
static std::string spellDeclaration(const DeclStmt *Declaration,
                                    ArrayRef<const Decl *> Variables,
                                    Editor &Text) {
  if (Declaration->isSingleDecl())
    return Text.revised(Declaration);
  std::string Line =
      Text.revised({Text.spanOf(Declaration).Begin,
                    declaratorOf(*Declaration->decl_begin(), Text).Begin});
  for (const Decl *Variable : Variables)
    Line += Text.revised(declaratorOf(Variable, Text)) +
            (Variable == Variables.back() ? ";" : ", ");
  return Line;
}

std::vector<std::string> spellSlice(const BackwardSlice &Steps,
                                    ArrayRef<std::string> Statements,
                                    const TracedBody &Code, Editor &Text) {
  std::vector<std::string> Lines;
  std::vector<std::string> Closings;
  std::string Indentation;
  const auto Open = [&](const std::string &Header) {
    Lines.push_back(Indentation + Header + "{");
    Closings.push_back(Indentation + "}");
    Indentation += Style::of(Code.function()).Step;
  };
  ArrayRef<BackwardSlice::Condition> Conditions = Steps.Conditions;
  const auto TestAllBefore = [&](const Stmt *Next) {
    std::string Joined;
    while (!Conditions.empty() &&
           (!Next || Code.precedes(Conditions.front().Test, Next))) {
      const auto [Test, Holds] = Conditions.consume_front();
      Joined +=
          (Joined.empty() ? "" : " && ") + spellCondition(Test, Holds, Text);
    }
    if (!Joined.empty())
      Open("if (" + Joined + ") ");
  };
  forEach<DeclStmt>(Code.body(), [&](const DeclStmt *Declaration) {
    SmallVector<const Decl *> Needed;
    for (const Decl *Declared : Declaration->decls())
      if (Steps.Variables.contains(dyn_cast<VarDecl>(Declared)))
        Needed.push_back(Declared);
    if (Needed.empty())
      return;
    TestAllBefore(Declaration);
    if (Lines.empty())
      Open("");
    Lines.push_back(Indentation + spellDeclaration(Declaration, Needed, Text));
  });
  TestAllBefore(nullptr);
  for (const std::string &Statement : Statements)
    Lines.push_back(Indentation + Statement);
  llvm::append_range(Lines, llvm::reverse(Closings));
  return Lines;
}

void removeUnused(ArrayRef<const VarDecl *> Variables,
                  ArrayRef<const Expr *> Moved, const TracedBody &Code,
                  Editor &Text) {
  const std::vector<const DeclRefExpr *> References = referencesIn(Code.body());
  SmallVector<const Expr *> Gone(Moved);
  llvm::DenseSet<const Decl *> Unused;
  const auto IsUsed = [&](const VarDecl *Variable) {
    return llvm::any_of(References, [&](const DeclRefExpr *Reference) {
      return Reference->getDecl() == Variable &&
             llvm::none_of(
                 Gone, [&](const Expr *E) { return Code.holds(E, Reference); });
    });
  };
  for (size_t Known = 0; Known != Gone.size();) {
    Known = Gone.size();
    for (const VarDecl *Variable : Variables)
      if (isa<CompoundStmt>(Code.parent(Code.declarationOf(Variable))) &&
          !IsUsed(Variable) && Unused.insert(Variable).second)
        Gone.push_back(Variable->getInit());
  }
  forEach<DeclStmt>(Code.body(), [&](const DeclStmt *Declaration) {
    SmallVector<const Decl *> Kept(Declaration->decls());
    const size_t Declared = Kept.size();
    llvm::erase_if(Kept, [&](const Decl *D) { return Unused.contains(D); });
    if (Kept.empty())
      Text.remove(Text.spanOf(Declaration));
    else if (Kept.size() < Declared)
      Text.overwrite(Text.spanOf(Declaration),
                     spellDeclaration(Declaration, Kept, Text));
  });
}

} // namespace cudalint
