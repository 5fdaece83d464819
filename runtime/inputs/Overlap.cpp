#include "runtime/inputs/Overlap.h"
#include <set>
#include <unordered_map>

namespace cudalint::verify {
namespace {

constexpr unsigned MostBlocksInLine = 32, MostTrips = 4096;
constexpr size_t MostThreads = 1 << 16;

/// Along each axis, the first line of blocks and the lines beside it: a row
/// that is too long runs into the next one there.
std::set<Dim3> sampleBlocks(const Dim3 &Grid) {
  std::set<Dim3> Blocks;
  for (unsigned Axis = 0; Axis < 3; ++Axis)
    for (unsigned Beside = 0; Beside < 3; ++Beside)
      for (unsigned I = 0; I <= MostBlocksInLine; ++I) {
        Dim3 Block{};
        Block[Beside] = Grid[Beside] > 1;
        Block[Axis] =
            std::min(I < MostBlocksInLine ? I : Grid[Axis], Grid[Axis] - 1);
        Blocks.insert(Block);
      }
  return Blocks;
}

/// Follows one store through single threads.
class Tracer {
public:
  Tracer(const Kernel &K, const Access &A, const Plan &P)
      : K(K), A(A), Launch(P.Launch), Env(P.Env),
        Order(closure(K.Terms, A.roots())), Values(K.Terms.size()) {}

  bool overlaps() {
    bool HasLoop = std::ranges::any_of(
        Order, [&](TermId Id) { return isCounter(K.Terms[Id]); });
    auto [Width, Height, Depth] = Launch.Block;
    size_t Thread = 0;
    for (const Dim3 &Block : sampleBlocks(Launch.Grid))
      for (unsigned I = 0; I < Width * Height * Depth && Thread < MostThreads;
           ++I, ++Thread) {
        Dim3 Index{I % Width, I / Width % Height, I / Width / Height};
        for (unsigned Axis = 0; Axis < 3; ++Axis) {
          Env.BlockIdx[Axis] = Interval::point(Block[Axis]);
          Env.ThreadIdx[Axis] = Interval::point(Index[Axis]);
        }
        // The first thread runs its loops; the others only start them.
        unsigned Trips = HasLoop && Thread == 0 ? MostTrips : 1;
        for (unsigned Trip = 0; Trip < Trips; ++Trip)
          if (auto Offset = offset(Trip))
            if (Writers.try_emplace(*Offset, Thread).first->second != Thread)
              return true;
      }
    return false;
  }

private:
  static bool isCounter(const Term &T) {
    return T.Operation == Op::Between || T.Operation == Op::AtLeast;
  }

  /// The offset in one trip, if it is known and the guard may hold.
  std::optional<int64_t> offset(unsigned Trip) {
    for (TermId Id : Order) {
      const Term &T = K.Terms[Id];
      Interval &Value = Values[Id];
      Value =
          T.Args.empty()
              ? Env(T)
              : apply(T, {Values[T.Args[0]], Values[T.Args[T.Args.size() > 1]],
                          Values[T.Args.back()]});
      if (isCounter(T) && Values[T.Args[0]].isPoint())
        Value = Interval::point(std::min(Value.Lo + Trip, Value.Hi));
    }
    Interval Offset = Values[A.Offset];
    if (!Offset.isPoint() || std::abs(Offset.Lo) > 0x1p62L ||
        (A.Guard && Values[*A.Guard].isFalse()))
      return std::nullopt;
    return int64_t(Offset.Lo);
  }

  const Kernel &K;
  const Access &A;
  Geometry Launch;
  Environment Env;
  std::vector<TermId> Order;
  std::vector<Interval> Values;
  std::unordered_map<int64_t, size_t> Writers;
};

} // namespace

unsigned countOverlappingStores(const Kernel &K, const Plan &P) {
  return std::ranges::count_if(K.Accesses, [&](const Access &A) {
    return A.Writes && Tracer(K, A, P).overlaps();
  });
}

} // namespace cudalint::verify
