#ifndef CUDALINT_CHECKS_ANALYSIS_WITNESS_EVALUATOR_H
#define CUDALINT_CHECKS_ANALYSIS_WITNESS_EVALUATOR_H

#include "checks/analysis/witness/Scenario.h"
#include <bitset>
#include <unordered_map>

namespace cudalint {

/// A larger block is run in part.
constexpr size_t MostWitnesses = 256;
using Threads = std::bitset<MostWitnesses>;

/// `MostWitnesses` if there is none.
size_t firstOf(const Threads &Some);

/// A term's value in each thread that is run.
struct Column {
  /// Just one if all threads have the same.
  llvm::SmallVector<int64_t, 1> Values = {0};
  Threads Known;
  Choices RestsOn = 0;

  int64_t operator[](size_t Thread) const {
    return Values[Values.size() > 1 ? Thread : 0];
  }
  std::optional<int64_t> at(size_t Thread) const {
    return Known[Thread] ? std::optional((*this)[Thread]) : std::nullopt;
  }
  /// The threads in which it is known to be true, or to be false.
  Threads where(bool Truth) const;
};

/// An address as a buffer and a number of bytes.
struct Pointer {
  /// A region, or a pointer of which no more is known. Null if it is neither.
  const Term *Base = nullptr;
  int64_t Offset = 0;
};

/// What one iteration of a loop is to the threads.
struct Iteration {
  /// Those that surely run it, and those that may.
  Threads Sure, Possible;
  /// Earlier iterations were left out.
  bool FollowsGap = false;
};

/// Evaluates terms for threads of one block. Loaded data has no value, unless
/// all threads load it from one place: that counts as an open value.
class Evaluator {
public:
  Evaluator(Scenario &S, Triple BlockIndex, std::vector<Triple> Members);

  /// It holds until a loop moves on.
  const Column &evaluate(const Term *Root);
  Pointer pointerAt(int64_t Address) const;

  /// Calls `Body` for the first and the last iterations. False if the end was
  /// not reached.
  bool iterate(const Loop &Repeated,
               llvm::function_ref<void(const Iteration &)> Body);

  bool isExhausted() const;
  const std::vector<Triple> Members;
  const Threads All;

private:
  Column compute(const Term &Root);
  Column leaf(const Term &Leaf);
  Column choose(const Term &Open);
  Column combine(const Term &Root);
  Column variable(const Term &Variable);
  bool skipAhead(const Loop &Repeated, Threads Running);
  void advance(const Loop &Repeated, Threads Running, int64_t Times);

  Scenario &S;
  Triple BlockIndex;
  std::unordered_map<const Term *, Column> Fixed, Current;
  /// For each loop that is running: its variables.
  llvm::DenseMap<const Loop *, llvm::MapVector<const Term *, Column>> Loops;
  llvm::DenseMap<const Term *, Column> Exits;
  llvm::DenseMap<int64_t, const Term *> Bases;
  uint64_t Work = 0;
};

} // namespace cudalint

#endif
