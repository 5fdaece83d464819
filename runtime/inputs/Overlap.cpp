#include "runtime/inputs/Overlap.h"
#include <unordered_map>

namespace cudalint::verify {
namespace {

constexpr size_t MostThreads = 4096;

/// The first, second and last of `Count` places: where neighbours meet.
std::vector<unsigned> edgesOf(unsigned Count) {
  std::vector<unsigned> Edges{0};
  if (Count > 1)
    Edges.push_back(Count - 1);
  if (Count > 2)
    Edges.push_back(1);
  return Edges;
}

std::vector<Dim3> sampleBlocks(const Dim3 &Grid) {
  std::vector<Dim3> Blocks;
  for (unsigned Z : edgesOf(Grid[2]))
    for (unsigned Y : edgesOf(Grid[1]))
      for (unsigned X : edgesOf(Grid[0]))
        Blocks.push_back({X, Y, Z});
  return Blocks;
}

/// Evaluates one access in one thread.
class Tracer {
public:
  Tracer(const Kernel &K, const Access &A)
      : K(K), A(A), Order(closure(K.Terms, A.roots())), Values(K.Terms.size()) {
  }

  bool hasLoop() const {
    return std::ranges::any_of(
        Order, [&](TermId Id) { return K.Terms[Id].Operation == Op::Between; });
  }

  /// The offset, if it is known and the guard may hold.
  std::optional<int64_t> offset(const Environment &Env, bool LastTrip) {
    for (TermId Id : Order) {
      const Term &T = K.Terms[Id];
      Interval &Value = Values[Id];
      if (T.Args.empty()) {
        Value = Env(T);
        continue;
      }
      Value = apply(T, {Values[T.Args[0]], Values[T.Args[T.Args.size() > 1]],
                        Values[T.Args.back()]});
      if (T.Operation == Op::Between || T.Operation == Op::AtLeast)
        if (Number End = LastTrip && Value.isBounded() ? Value.Hi : Value.Lo;
            End > -Infinity)
          Value = Interval::point(End);
    }
    Interval Offset = Values[A.Offset];
    if (!Offset.isPoint() || std::abs(Offset.Lo) > 0x1p62L ||
        (A.Guard && Values[*A.Guard].isFalse()))
      return std::nullopt;
    return int64_t(Offset.Lo);
  }

private:
  const Kernel &K;
  const Access &A;
  std::vector<TermId> Order;
  std::vector<Interval> Values;
};

bool overlaps(const Kernel &K, const Access &A, const Plan &P) {
  Tracer Trace(K, A);
  int Passes = Trace.hasLoop() ? 2 : 1;
  Environment Env = P.Env;
  auto [Width, Height, Depth] = P.Launch.Block;
  std::unordered_map<int64_t, size_t> Writers;
  size_t Thread = 0;
  for (const Dim3 &Block : sampleBlocks(P.Launch.Grid)) {
    for (unsigned I = 0; I < Width * Height * Depth; ++I, ++Thread) {
      Dim3 Index{I % Width, I / Width % Height, I / Width / Height};
      for (unsigned Axis = 0; Axis < 3; ++Axis) {
        Env.BlockIdx[Axis] = Interval::point(Block[Axis]);
        Env.ThreadIdx[Axis] = Interval::point(Index[Axis]);
      }
      for (int Pass = 0; Pass < Passes; ++Pass)
        if (auto Offset = Trace.offset(Env, Pass == 1))
          if (Writers.try_emplace(*Offset, Thread).first->second != Thread)
            return true;
    }
    if (Thread >= MostThreads)
      break;
  }
  return false;
}

} // namespace

unsigned countOverlappingStores(const Kernel &K, const Plan &P) {
  return std::ranges::count_if(K.Accesses, [&](const Access &A) {
    return A.Writes && overlaps(K, A, P);
  });
}

} // namespace cudalint::verify
