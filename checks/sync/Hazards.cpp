#include "checks/sync/Hazards.h"
#include "checks/analysis/warp/Prediction.h"
#include "checks/analysis/witness/BlockRun.h"
#include "llvm/Support/FormatVariadic.h"

using llvm::ArrayRef;
using llvm::formatv;

namespace cudalint {

namespace {

/// One thread's use of one word since the last barrier.
struct Use {
  const Access *By = nullptr;
  unsigned Thread = 0;
  /// Counts the events of the run, and the warp's own barriers.
  unsigned Moment = 0, WarpPhase = 0;
  uint8_t Bytes = 0;
  std::optional<int64_t> Stored;
  Choices RestsOn = 0;
  /// A read that is made only for some data.
  bool IsConditional = false;
  /// For a store to one word by all threads: what tells their values apart.
  std::optional<int64_t> Mark;
};

/// A term that differs between two threads only if what they store does, or may
/// for some data: the value itself, or the address that it is loaded from. Null
/// if there is none.
const Term *markOf(const Term *Stored) {
  if (!(allInputs(Stored) & FromMemory))
    return Stored;
  if (Stored->is(Op::Load))
    return (*Stored)[0];
  if (Stored->is(Op::Add) || Stored->is(Op::RealAdd))
    for (const unsigned Side : {0U, 1U})
      if (const Term *Shared = (*Stored)[Side];
          Shared->is(Op::Load) && !(allInputs((*Shared)[0]) & FromThread))
        return markOf((*Stored)[1 - Side]);
  return nullptr;
}

struct Word {
  /// All threads of the last store, and a few readers from different warps.
  llvm::SmallVector<Use, 1> Writes, Reads;
};

class HazardRun : public BlockRun {
public:
  HazardRun(const Kernel &Subject, const KernelTrace &Trace, Scenario &S,
            Triple BlockIndex, Hazards &Found)
      : BlockRun(Trace, S, BlockIndex), Subject(Subject), Found(Found),
        IsGuessed(S.Launched.Assumed), Missed(Values.Members.size()) {}

private:
  bool caresFor(const Access &A) const override {
    return A.space() == Space::Shared || A.Kind == AccessKind::Atomic;
  }

  void onGap() override {
    Words.clear();
    std::ranges::fill(Missed, Miss());
  }

  void onBarrier(const Barrier &B, const Arrival &Come) override {
    if (B.Joins == Barrier::Warp) {
      int64_t Last = -1;
      for (size_t Thread = 0; Thread < Missed.size(); ++Thread)
        if (Come.Possible[Thread] &&
            std::exchange(Last, warpOf(Thread)) != warpOf(Thread))
          ++WarpPhases[Last];
      return;
    }
    if (B.Joins == Barrier::Fence)
      return Words.clear();
    if (B.Joins == Barrier::Unknown || Come.Sure != Come.Possible)
      return onGap();
    noteLatecomers(Come);
    Words.clear();
    const size_t Present = firstOf(Come.Sure);
    for (size_t Thread = 0; Thread < Missed.size(); ++Thread)
      if (!Come.Possible[Thread] && !Missed[Thread].At)
        Missed[Thread] = {&B, Present, Come.RestsOn};
  }

  /// A thread that passes a barrier by and then only ends holds nobody up.
  void noteLatecomers(const Arrival &Come) {
    for (size_t Thread = 0; Thread < Missed.size() && !IsGuessed && !IsOver;
         ++Thread)
      if (const auto &[At, Present, RestsOn] = Missed[Thread];
          At && Come.Sure[Thread]) {
        Found.Divergences.push_back(
            {&Subject, At,
             formatv("{0} waits here, and {1} goes on without it{2}",
                     nameOfThread(Present), nameOfThread(Thread),
                     S.describe(RestsOn))});
        IsOver = true;
      }
  }

  void onAccess(const Access &A, const Arrival &Come) override {
    if (A.space() != Space::Shared || A.Size == 0)
      return;
    ++Moment;
    const Column Address = Values.evaluate(A.Address);
    const Column Stored = A.Stored ? Values.evaluate(A.Stored) : Column();
    const Term *Mark = A.Stored && !(allInputs(A.Address) & FromThread)
                           ? markOf(A.Stored)
                           : nullptr;
    const Column Marks = Mark ? Values.evaluate(Mark) : Column();
    const Threads Acting =
        A.writes() || IsGuessed ? Come.Sure : Come.Sure | Come.GivenData;
    // Sizes that the host would never pass could bring any two addresses
    // together.
    if (Address.RestsOn || A.By == Mover::Striped)
      return;
    for (unsigned Thread = 0; Thread < Missed.size() && !IsOver; ++Thread) {
      if (!Acting[Thread] || !Address.Known[Thread])
        continue;
      const auto [Base, Offset] = Values.pointerAt(Address[Thread]);
      if (!Base || Offset < 0)
        continue;
      const clang::QualType Type = Base->About->Type;
      const bool IsDynamic = Type->isIncompleteArrayType();
      if (!IsDynamic && Offset + A.Size > Subject.Function->getASTContext()
                                              .getTypeSizeInChars(Type)
                                              .getQuantity()) {
        // It is not the block that the kernel was written for.
        if (IsGuessed)
          giveUp();
        continue;
      }
      for (int64_t At = Offset; At < Offset + std::min<int64_t>(A.Size, 64);
           At = (At | 3) + 1) {
        const auto Bytes = static_cast<uint8_t>(
            ((1U << std::min<int64_t>(Offset + A.Size - At, 4)) - 1)
                << (At % 4) &
            15);
        touch(Words[{IsDynamic ? nullptr : Base, At / 4}],
              {&A, Thread, Moment, WarpPhases[warpOf(Thread)], Bytes,
               Stored.at(Thread), Come.RestsOn, !Come.Sure[Thread],
               Marks.RestsOn ? std::nullopt : Marks.at(Thread)},
              Base, Offset);
      }
    }
  }

  void giveUp() {
    IsOver = true;
    std::erase_if(Found.Races,
                  [&](const Race &Each) { return Each.Subject == &Subject; });
  }

  bool conflicts(const Use &Old, const Use &New, const Word &History) const {
    if (Old.Thread == New.Thread || !(Old.Bytes & New.Bytes) ||
        (Old.By->Kind == AccessKind::Atomic &&
         New.By->Kind == AccessKind::Atomic))
      return false;
    if (Old.Moment == New.Moment)
      return !IsGuessed && Old.Mark && New.Mark && Old.Mark != New.Mark;
    // A thread that has made the same store reads what it would have anyway.
    if (!New.By->writes() && llvm::any_of(History.Writes, [&](const Use &Own) {
          return Own.Thread == New.Thread && Own.Moment == Old.Moment &&
                 Own.By->Kind == AccessKind::Store;
        }))
      return false;
    if (Old.By->Kind == AccessKind::Store &&
        New.By->Kind == AccessKind::Store &&
        (IsGuessed || Old.By->Site == New.By->Site ||
         (Old.Stored && Old.Stored == New.Stored) ||
         (Old.By->Stored && Old.By->Stored == New.By->Stored)))
      return false;
    if (warpOf(Old.Thread) != warpOf(New.Thread))
      return true;
    // Code for one warp commonly overwrites what no lane will need again.
    return Old.WarpPhase == New.WarpPhase && Old.By->writes() &&
           !New.By->writes() && !New.IsConditional && !IsGuessed;
  }

  void touch(Word &History, const Use &New, const Term *Base, int64_t Offset) {
    const ArrayRef<Use> Reads =
        New.By->writes() ? ArrayRef<Use>(History.Reads) : ArrayRef<Use>();
    for (const Use &Old : llvm::concat<const Use>(
             ArrayRef<Use>(History.Writes).take_back(2),
             ArrayRef<Use>(History.Writes).take_front(), Reads))
      // Data may well keep the odd thread at a warp's edge from its read.
      if (conflicts(Old, New, History) &&
          ++Conflicts[{Old.By, New.By,
                       warpOf(Old.Thread) == warpOf(New.Thread)}] ==
              (Old.IsConditional || New.IsConditional ? WarpSize : 1))
        report(Old, New, Base, Offset);
    if (New.By->writes()) {
      if (!History.Writes.empty() && History.Writes.back().Moment != New.Moment)
        History.Writes.clear();
      History.Writes.push_back(New);
    } else if (History.Reads.size() < 4 &&
               llvm::none_of(History.Reads, [&](const Use &Old) {
                 return warpOf(Old.Thread) == warpOf(New.Thread);
               })) {
      History.Reads.push_back(New);
    }
  }

  void report(const Use &Old, const Use &New, const Term *Base,
              int64_t Offset) {
    static constexpr const char *Does[] = {"reads", "writes", "updates"};
    Found.Races.push_back(
        {&Subject, Old.By, New.By, warpOf(Old.Thread) == warpOf(New.Thread),
         Old.Moment == New.Moment,
         formatv("{0} {1} byte {2} of '{3}', which {4} {5}{6}{7}",
                 nameOfThread(New.Thread), Does[static_cast<int>(New.By->Kind)],
                 Offset, Base->About->Name, nameOfThread(Old.Thread),
                 Does[static_cast<int>(Old.By->Kind)],
                 S.describe(Old.RestsOn | New.RestsOn),
                 Old.IsConditional || New.IsConditional
                     ? ", if the data passes the read's test"
                     : "")});
  }

  struct Miss {
    const Barrier *At = nullptr;
    /// A thread that came.
    size_t Present = 0;
    Choices RestsOn = 0;
  };

  const Kernel &Subject;
  Hazards &Found;
  /// The block's shape is.
  bool IsGuessed;
  std::vector<Miss> Missed;
  unsigned Moment = 0;
  std::array<unsigned, WarpSize> WarpPhases = {};
  /// All dynamic shared arrays are one, without a base.
  llvm::DenseMap<std::pair<const Term *, int64_t>, Word> Words;
  /// By the two accesses, and whether they are in one warp.
  llvm::DenseMap<std::tuple<const Access *, const Access *, unsigned>, unsigned>
      Conflicts;
};

} // namespace

Hazards::Hazards(Program &P) {
  for (const Kernel &K : P.kernels()) {
    if (P.predictions(K).empty() || K.Guessed)
      continue;
    const KernelTrace &Trace = P.trace(K);
    const bool HasBarrier = llvm::any_of(Trace.Barriers, [](const Barrier &B) {
      return B.Joins == Barrier::Block;
    });
    if (!Trace.Cutoff.empty() ||
        (!HasBarrier && llvm::none_of(Trace.Accesses, [](const Access &A) {
          return A.space() == Space::Shared;
        })))
      continue;
    for (const KernelPrediction &Under : P.predictions(K).take_front(2))
      // Only a barrier shows that a kernel is meant for more than one warp.
      if (auto S = scenarioOf(Trace, Under.Launched, Sizes::Round);
          S && (HasBarrier || !Under.Launched.Assumed))
        HazardRun(K, Trace, *S, {}, *this).run();
  }
  // The first race of an array is reported, and __syncwarp() must not be
  // advised where it would not do.
  std::ranges::stable_partition(Races, [](const Race &Each) {
    return !Each.IsWithinWarp || Each.IsAtOnce;
  });
}

} // namespace cudalint
