#include "checks/bounds/Overruns.h"
#include "checks/analysis/ast/Source.h"
#include "checks/analysis/trace/Interpreter.h"
#include "checks/analysis/warp/Prediction.h"
#include "checks/analysis/witness/BlockRun.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using llvm::formatv;

namespace cudalint {

namespace {

class BoundsRun : public BlockRun {
public:
  BoundsRun(Program &P, const Kernel &Subject, Scenario &S, Triple BlockIndex,
            bool OnlyUnguarded, Overruns &Found)
      : BlockRun(P.trace(Subject), S, BlockIndex), P(P), Subject(Subject),
        Found(Found), OnlyUnguarded(OnlyUnguarded) {}

private:
  bool caresFor(const Access &A) const override {
    if (A.Size == 0 || !A.Address->Base || A.By > Mover::Library)
      return false;
    // Sizes that no block divides are sure to be meant only where no test at
    // all holds back the threads that rounding adds.
    if (OnlyUnguarded && (A.Inside || (allInputs(A.Guard) & FromThread) ||
                          A.space() != Space::Global))
      return false;
    const Term *Given = S.Arguments.lookup(A.Address->Base);
    return A.Address->Base->is(Op::Region) || (Given && Given->Base);
  }

  /// The bytes of a buffer, and the choices that they rest on.
  std::optional<std::pair<int64_t, Choices>> sizeOf(const Term *Base) {
    const Term *Bytes = nullptr;
    if (const Allocation *Made = P.host().allocationOf(Base))
      Bytes = Made->Pitch || Made->IsPresumed ? nullptr : Made->Bytes;
    else if (!Base->is(Op::Region) || !Base->About->Declaration)
      return std::nullopt;
    else if (Base->About->Type->isConstantArrayType())
      return std::pair(P.arena().Types.sizeOf(Base->About->Type), Choices{0});
    else if (Base->space() == Space::Shared &&
             Base->About->Type->isIncompleteArrayType())
      Bytes = S.Launched.From->SharedBytes;
    const Column *Size = Bytes ? &Values.evaluate(Bytes) : nullptr;
    return Size && Size->Known[0]
               ? std::optional(std::pair((*Size)[0], Size->RestsOn))
               : std::nullopt;
  }

  std::string nameOfWitness(size_t Thread) const {
    return nameOfThread(Thread) +
           (BlockIndex == Triple{}
                ? ""
                : " of block " + spellIndex(BlockIndex, S.Grid));
  }

  void onAccess(const Access &A, const Arrival &Come) override {
    if (Done.contains(&A))
      return;
    const Column Address = Values.evaluate(A.Address);
    const Choices RestsOn = Address.RestsOn | Come.RestsOn;
    const Threads Sure = Come.Sure & Address.Known;
    const Term *LastBase = nullptr;
    std::optional<std::pair<int64_t, Choices>> Size;
    for (size_t Thread = 0;
         Thread < Values.Members.size() && !Done.contains(&A); ++Thread) {
      if (!Sure[Thread])
        continue;
      const auto [Base, Offset] = Values.pointerAt(Address[Thread]);
      if (!Base)
        continue;
      if (Offset > INT32_MAX && !RestsOn)
        findOverflow(A, Thread);
      if (std::exchange(LastBase, Base) != Base)
        Size = sizeOf(Base);
      // A value that the size does not rest on may be tied to it out of view.
      if (!Size || (RestsOn & ~Size->second) ||
          (Size->second && !RestsOn && Size->first >= 0 && Offset >= 0) ||
          (Offset >= 0 && Offset + A.Size <= Size->first))
        continue;
      Done.insert(&A);
      const bool InElements = Offset % A.Size == 0 && Size->first % A.Size == 0;
      const int64_t Unit = InElements ? A.Size : 1;
      Found.Accesses.push_back(
          {&Subject, S.Launched.From, &A, P.host().allocationOf(Base),
           !Base->About->Type.isNull() && Base->space() == Space::Shared &&
               Base->About->Type->isIncompleteArrayType(),
           formatv("{0} {1} {2} {3} of '{4}', which has {5}{6}",
                   nameOfWitness(Thread), A.writes() ? "writes" : "reads",
                   InElements ? "element" : "from byte", Offset / Unit,
                   A.Address->Base->About->Name, Size->first / Unit,
                   S.describe(RestsOn))});
    }
  }

  /// Terms do not overflow, so this compares them with their expressions'
  /// types.
  void findOverflow(const Access &A, size_t Thread) {
    if (!Searched.insert(&A).second)
      return;
    llvm::DenseSet<const Term *> Parts;
    walk(A.Address, [&](const Term *Part) {
      Parts.insert(Part);
      return !Part->is(Op::Wrap) && !Part->is(Op::And) &&
             !Part->isComparison() && !Part->is(Op::Load) &&
             !Part->is(Op::Recurrence);
    });
    const BinaryOperator *Innermost = nullptr;
    for (const auto &[E, Value] : Trace.Values) {
      const auto *Narrow = dyn_cast<BinaryOperator>(E);
      if (!Narrow || !Parts.contains(Value) || Narrow->isAssignmentOp() ||
          !Narrow->getType()->isIntegerType() ||
          P.arena().Types.sizeOf(Narrow->getType()) != 4 ||
          Values.evaluate(Value).at(Thread).value_or(0) <=
              (Narrow->getType()->isSignedIntegerType() ? INT32_MAX
                                                        : int64_t{UINT32_MAX}))
        continue;
      if (!Innermost || std::pair(Value->Id, Narrow->getBeginLoc()) <
                            std::pair(Trace.Values.lookup(Innermost)->Id,
                                      Innermost->getBeginLoc()))
        Innermost = Narrow;
    }
    if (Innermost)
      Found.Overflows.push_back(
          {&Subject, S.Launched.From, Innermost,
           formatv("it comes to {0} in {1}",
                   Values.evaluate(Trace.Values.lookup(Innermost))[Thread],
                   nameOfWitness(Thread))});
  }

  Program &P;
  const Kernel &Subject;
  Overruns &Found;
  bool OnlyUnguarded;
  llvm::DenseSet<const Access *> Done, Searched;
};

} // namespace

Overruns::Overruns(Program &P) {
  for (const Kernel &K : P.kernels())
    for (const KernelPrediction &Under : P.predictions(K).take_front(2)) {
      const Launch *From = Under.Launched.From;
      if (!From || K.Guessed || !K.Feeds.empty() ||
          !isSound(From->Path, P.index()) || fixedBlock(K.Function))
        continue;
      for (const Sizes Kind : {Sizes::Round, Sizes::Odd}) {
        std::optional<Scenario> S =
            scenarioOf(P.trace(K), Under.Launched, Kind);
        if (!S || !S->HasOwnBlock || Under.Launched.Assumed ||
            (Kind == Sizes::Odd && !S->GridRestsOn.value_or(0)))
          continue;
        const Triple Last = {S->Grid[0] - 1, S->Grid[1] - 1, S->Grid[2] - 1};
        if (Kind == Sizes::Round)
          BoundsRun(P, K, *S, {}, false, *this).run();
        if (S->GridRestsOn && Last != Triple{})
          BoundsRun(P, K, *S, Last, Kind == Sizes::Odd, *this).run();
      }
    }
}

} // namespace cudalint
