#include "runtime/inputs/Launch.h"
#include "runtime/base/Text.h"

namespace cudalint::verify {
namespace {

// The same on every architecture.
constexpr Dim3 LargestBlock{1024, 1024, 64};
constexpr Dim3 LargestGrid{INT32_MAX, 65535, 65535};
constexpr unsigned MostThreads = 1024;
// On the architecture that has the most.
constexpr unsigned MostSharedBytes = 227 << 10;

/// For a launch that is not in view: enough for a reduction over the block, and
/// too little to lower the occupancy.
constexpr unsigned AssumedSharedBytesPerThread = 16;

unsigned checked(Number Value, unsigned Least, unsigned Most,
                 std::string_view What) {
  if (Value < Least || Value > Most)
    throw Error("{} would be {:.0f}, and must be from {} to {}", What,
                double(Value), Least, Most);
  return unsigned(Value);
}

void setAxis(Interval &Size, Interval &Index, unsigned Value) {
  Size = Interval::point(Value);
  Index = {0, Number(Value) - 1};
}

std::array<Number, 3> coveringGrid(const Kernel &K, Environment Env,
                                   const Dim3 &Block, int64_t Scale) {
  Env.GridDim.fill({1, Infinity});
  Env.BlockIdx.fill({0, Infinity});
  std::array<Number, 3> Guarded{}, Fallback{1, 1, 1};
  for (const Access &A : K.Accesses) {
    Ranges R(K.Terms, Env, A.roots());
    if (A.Guard && !R.assume(*A.Guard))
      continue;
    for (TermId Id : R.terms()) {
      if (K.Terms[Id].Operation != Op::BlockIdx)
        continue;
      unsigned Axis = K.Terms[Id].index();
      if (R[Id].isBounded())
        Guarded[Axis] = std::max(Guarded[Axis], R[Id].Hi + 1);
      Fallback[Axis] = std::ceil(Number(Scale) / Block[Axis]);
    }
  }
  for (unsigned Axis = 0; Axis < 3; ++Axis)
    if (Guarded[Axis] == 0)
      Guarded[Axis] = Fallback[Axis];
  return Guarded;
}

} // namespace

std::string spellExtent(const Dim3 &Extent) {
  auto [X, Y, Z] = Extent;
  return Z > 1   ? text("{}×{}×{}", X, Y, Z)
         : Y > 1 ? text("{}×{}", X, Y)
                 : text("{}", X);
}

double Geometry::threads() const {
  return double(Grid[0]) * Grid[1] * Grid[2] * Block[0] * Block[1] * Block[2];
}

Geometry Geometry::after(const LaunchChange &Change) const {
  Geometry Result = *this;
  if (Change.SwapsBlock)
    std::swap(Result.Block[0], Result.Block[1]);
  if (Change.SwapsGrid)
    std::swap(Result.Grid[0], Result.Grid[1]);
  for (unsigned Axis = 0; Axis < 2 && Change.Tile[0]; ++Axis) {
    Result.Grid[Axis] =
        checked(std::ceil(Number(Result.Grid[Axis]) * Result.Block[Axis] /
                          Change.Tile[Axis]),
                1, LargestGrid[Axis], text("gridDim.{}", "xy"[Axis]));
    Result.Block[Axis] = Change.Block[Axis];
  }
  Result.Grid[0] = checked(Number(Result.Grid[0]) * Change.Lanes, 1,
                           LargestGrid[0], "gridDim.x");
  return Result;
}

Geometry deriveLaunch(const Kernel &K, Environment &Env, int64_t Scale) {
  Geometry G;
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    std::string What = text("blockDim.{}", "xyz"[Axis]);
    G.Block[Axis] = checked(valueOf(K, Env, K.Block[Axis], What), 1,
                            LargestBlock[Axis], What);
    setAxis(Env.BlockDim[Axis], Env.ThreadIdx[Axis], G.Block[Axis]);
  }
  unsigned Threads = checked(G.threads(), 1, MostThreads, "the block's size");

  std::array<Number, 3> Covering{};
  if (!K.Grid)
    Covering = coveringGrid(K, Env, G.Block, Scale);
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    std::string What = text("gridDim.{}", "xyz"[Axis]);
    G.Grid[Axis] = checked(K.Grid ? valueOf(K, Env, (*K.Grid)[Axis], What)
                                  : Covering[Axis],
                           1, LargestGrid[Axis], What);
    setAxis(Env.GridDim[Axis], Env.BlockIdx[Axis], G.Grid[Axis]);
  }

  const char *What = "the size of the dynamic shared memory";
  G.SharedBytes = K.SharedBytes ? checked(valueOf(K, Env, *K.SharedBytes, What),
                                          0, MostSharedBytes, What)
                                : Threads * AssumedSharedBytesPerThread;
  return G;
}

} // namespace cudalint::verify
