#include "checks/rewrite/legality/Workload.h"
#include "checks/analysis/ast/Index.h"
#include "checks/analysis/ast/Source.h"
#include "checks/analysis/cuda/Intrinsics.h"
#include "clang/AST/Attr.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;

namespace cudalint {

// For values of one word. Wider ones take a multiple.
static constexpr int64_t DivisionOperations = 16;
static constexpr int64_t MathOperations = 32;
static constexpr int64_t MathRegisters = 12;
/// Without optimisation, even a small function takes several times as many.
static constexpr int64_t SmallCalleeRegisters = 16;
/// Code that is larger, or that cannot be seen, is just very large.
static constexpr int64_t VeryLarge = 4096;

namespace {

class Estimator {
public:
  explicit Estimator(Layouts &Types) : Types(Types) {}

  Workload finish() {
    Total.Registers += Scratch;
    return std::move(Total);
  }

  void add(const Stmt *Root) {
    forEachStatement(Root, [&](const Stmt *S) {
      if (Total.Operations < VeryLarge)
        addOwn(S);
    });
  }

private:
  int64_t wordsOf(QualType Type) const {
    return std::max<int64_t>(llvm::divideCeil(Types.sizeOf(Type), 4), 1);
  }

  static bool repeats(const Stmt *S) {
    const auto *Once = dyn_cast<DoStmt>(S);
    if (!Once)
      return isa<ForStmt, WhileStmt, CXXForRangeStmt, LabelStmt>(S);
    const Expr *Test = Once->getCond()->IgnoreParenImpCasts();
    const auto *Number = dyn_cast<IntegerLiteral>(Test);
    const auto *Truth = dyn_cast<CXXBoolLiteralExpr>(Test);
    return !(Number && Number->getValue().isZero()) &&
           !(Truth && !Truth->getValue());
  }

  void addOwn(const Stmt *S) {
    const auto *Unary = dyn_cast<UnaryOperator>(S);
    if (repeats(S)) {
      Total.Loops.push_back(S);
    } else if (const auto *Declarations = dyn_cast<DeclStmt>(S)) {
      for (const Decl *Declared : Declarations->decls())
        if (const auto *Variable = dyn_cast<VarDecl>(Declared);
            Variable && Variable->hasLocalStorage())
          Total.Registers += wordsOf(Variable->getType());
    } else if (isa<ArraySubscriptExpr>(S) ||
               (Unary && Unary->getOpcode() == UO_Deref)) {
      const QualType Type = cast<Expr>(S)->getType();
      Total.Operations += 1;
      Total.Registers += Type->isArrayType() ? 0 : wordsOf(Type);
    } else if (const auto *Binary = dyn_cast<BinaryOperator>(S)) {
      const bool Divides =
          llvm::is_contained({BO_Div, BO_Rem, BO_DivAssign, BO_RemAssign},
                             Binary->getOpcode()) &&
          !isa<IntegerLiteral>(Binary->getRHS()->IgnoreParenImpCasts());
      Total.Operations += Divides
                              ? DivisionOperations * wordsOf(Binary->getType())
                              : Binary->getOpcode() != BO_Assign;
      if (Divides)
        Scratch = std::max(Scratch, MathRegisters);
    } else if (const auto *Call = dyn_cast<CallExpr>(S)) {
      addCall(Call->getDirectCallee(), Call->getType());
    } else if (const auto *Made = dyn_cast<CXXConstructExpr>(S)) {
      addCall(Made->getConstructor(), Made->getType());
    }
  }

  void addCall(const FunctionDecl *Callee, QualType Result) {
    if (Callee && (Callee->isTrivial() || builtinReadBy(Callee)))
      return;
    Total.Operations += 1;
    const Intrinsic Meaning = intrinsicOf(Callee);
    if (Callee && isLibrary(Callee) && Meaning != Intrinsic::Collective) {
      if (Meaning == Intrinsic::None && !isOneInstruction(Callee) &&
          Result->isFloatingType()) {
        Total.Operations += MathOperations * wordsOf(Result);
        Scratch = std::max(Scratch,
                           MathRegisters * wordsOf(Result) * wordsOf(Result));
      }
    } else if (Callee && !isLibrary(Callee) && Callee->getBody() &&
               Active.insert(Callee).second) {
      const int64_t Registers = Total.Registers;
      const size_t Loops = Total.Loops.size();
      add(Callee->getBody());
      Total.HasLargeCallee |=
          !Callee->hasAttr<AlwaysInlineAttr>() &&
          (Callee->hasAttr<NoInlineAttr>() || Total.Loops.size() > Loops ||
           Total.Registers - Registers + Scratch > SmallCalleeRegisters);
      Active.erase(Callee);
    } else {
      Total.Operations = VeryLarge;
    }
    if (Total.Operations >= VeryLarge)
      Total.Registers = VeryLarge;
  }

  Layouts &Types;
  Workload Total;
  /// What the costliest library routine takes while it runs.
  int64_t Scratch = 0;
  llvm::DenseSet<const FunctionDecl *> Active;
};

} // namespace

Workload workloadOf(const Stmt *S, Layouts &Types) {
  Estimator Sum(Types);
  Sum.add(S);
  Workload Found = Sum.finish();
  if (Found.Operations >= VeryLarge)
    Found.Registers = VeryLarge;
  return Found;
}

} // namespace cudalint
