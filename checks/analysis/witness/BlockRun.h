#ifndef CUDALINT_CHECKS_ANALYSIS_WITNESS_BLOCKRUN_H
#define CUDALINT_CHECKS_ANALYSIS_WITNESS_BLOCKRUN_H

#include "checks/analysis/witness/Evaluator.h"

namespace cudalint {

/// Takes the threads of one block through a trace's accesses and barriers, all
/// in step. A subclass looks for one kind of fault.
class BlockRun {
public:
  virtual ~BlockRun() = default;
  BlockRun(const BlockRun &) = delete;
  void run();

protected:
  BlockRun(const KernelTrace &Trace, Scenario &S, Triple BlockIndex);

  /// The threads that come to an event.
  struct Arrival {
    Threads Sure, Possible;
    Choices RestsOn = 0;
    /// Those that come if the data that they test lets them.
    Threads GivenData = {};
  };

  virtual bool caresFor(const Access &A) const = 0;
  virtual void onAccess(const Access &A, const Arrival &Come) = 0;
  virtual void onBarrier(const Barrier & /*B*/, const Arrival & /*Come*/) {}
  /// Events were left out, barriers perhaps among them.
  virtual void onGap() {}

  /// Such as "thread 5" or "thread (5, 1)".
  std::string nameOfThread(size_t Thread) const;
  /// The number of its warp in the block.
  int64_t warpOf(size_t Thread) const;

  const KernelTrace &Trace;
  Scenario &S;
  const Triple BlockIndex;
  Evaluator Values;
  bool IsOver = false;

private:
  /// One of the two is set.
  struct Event {
    const Access *Made = nullptr;
    const Barrier *Met = nullptr;

    const Loop *inside() const { return Made ? Made->Inside : Met->Inside; }
  };

  void run(llvm::ArrayRef<Event> Events, const Loop *Around,
           const Arrival &Running);
  void runLoop(llvm::ArrayRef<Event> Events, const Loop &Repeated,
               const Arrival &Running);

  /// The threads that may have returned from within a loop.
  Threads Lost;
};

} // namespace cudalint

#endif
