#include "runtime/inputs/Overlap.h"
#include "test/runtime/Sketch.h"

namespace cudalint::verify {
namespace {

using Extents = Sketch;

TEST_F(Extents, AGuardBoundsThePartialBlock) {
  Value N = variable("n");
  block(256), grid((N + 255) / 256);
  write(pointer("a"), thread(), thread() < N);
  write(pointer("b"), thread());
  Plan P = plan({1000});
  EXPECT_EQ(P.Launch.Grid, (Dim3{4, 1, 1}));
  EXPECT_EQ(P.Buffers[0].Bytes, 4000u);
  EXPECT_EQ(P.Buffers[1].Bytes, 4096u);
}

TEST_F(Extents, GuardsNarrowBackwardsThroughArithmetic) {
  Value N = variable("n");
  block(256), grid(100);
  read(pointer("a"), thread(), thread() * 3 + 2 < N);
  read(pointer("b"), thread(), thread() / 4 < N);
  read(pointer("c"), thread(), term(Op::Not, {N - thread() < 1}));
  read(pointer("d"), thread() - 1, term(Op::Ltu, {thread() - 1, N}));
  Plan P = plan({30});
  EXPECT_EQ(P.Buffers[0].Bytes, 4u * 10);
  EXPECT_EQ(P.Buffers[1].Bytes, 4u * 120);
  EXPECT_EQ(P.Buffers[2].Bytes, 4u * 30);
  EXPECT_EQ(P.Buffers[3].Front + P.Buffers[3].Bytes, 4u * 30);
}

TEST_F(Extents, LengthsInMemoryLetSomeThreadStore) {
  Value Pitch = variable("pitch");
  block(32), grid(1);
  unsigned Lengths = pointer("lengths", Scalar::I32);
  read(Lengths, 0);
  write(pointer("a"), thread() * Pitch + Pitch,
        thread() < term(Op::Load, {}, Lengths));
  EXPECT_TRUE(plan({1 << 24}).stores());
}

TEST_F(Extents, NegativeOffsetsGetRoomInFront) {
  block(32), grid(1);
  read(pointer("a"), thread() - 3);
  read(pointer("b"), thread() - 3, 2 < thread());
  Plan P = plan({});
  EXPECT_EQ(P.Buffers[0].Front, 12u);
  EXPECT_EQ(P.Buffers[1].Front, 0u);
}

TEST_F(Extents, AGridStrideLoopEndsAtItsGuard) {
  Value N = variable("n");
  block(128), grid(2);
  Value I = term(Op::Wrap, {thread() + term(Op::AtLeast, {0}) * 256}, -32);
  write(pointer("a"), I, I < N);
  EXPECT_EQ(plan({5000}).Buffers[0].Bytes, 20000u);
}

TEST_F(Extents, AnUnknownIndexTakesTheHostsSizeOrAGuess) {
  block(32), grid(1);
  read(pointer("table"), term(Op::Unknown, {}));
  EXPECT_EQ(plan({}).Buffers[0].Bytes, 64u << 20);
  K.Buffers[0].Bytes = id(400);
  EXPECT_EQ(plan({}).Buffers[0].Bytes, 400u);
}

TEST_F(Extents, IndicesFitTheBufferThatTheyIndex) {
  block(100), grid(10);
  unsigned Index = pointer("index", Scalar::I32), Table = pointer("table");
  read(Index, thread());
  read(Table, term(Op::Load, {}, Index) * 3 + 2);
  EXPECT_EQ(plan({}).Buffers[Index].IndexLimit, 1000);
  EXPECT_EQ(plan({}).Buffers[Table].Bytes, 12000u);
  K.Buffers[Table].Bytes = id(77 * 12);
  EXPECT_EQ(plan({}).Buffers[Index].IndexLimit, 77);
  EXPECT_EQ(plan({}).Buffers[Index].Content, Indices::Shuffled);
}

TEST_F(Extents, IndicesFitTheirOwnType) {
  block(100), grid(10);
  unsigned Index = pointer("index", Scalar::I8);
  read(Index, thread());
  read(pointer("table"), term(Op::Load, {}, Index));
  EXPECT_EQ(plan({}).Buffers[Index].IndexLimit, 128);
}

TEST_F(Extents, LoadedLoopBoundsAscendAndLimitTheWork) {
  block(1024), grid(1024);
  unsigned Counts = pointer("counts", Scalar::I32);
  Value Count = term(Op::Load, {}, Counts);
  read(Counts, thread());
  read(pointer("values"), counter(Count), 1, {Count});
  Plan P = plan({});
  EXPECT_EQ(P.Buffers[Counts].Content, Indices::Ascending);
  EXPECT_EQ(P.Work, 0x1p35);
}

TEST_F(Extents, ALayoutMovesOnlyItsFields) {
  block(100), grid(1);
  unsigned A = pointer("a");
  K.Buffers[A].Element.Size = 32;
  read(A, thread());
  write(A, thread());
  EXPECT_EQ(trafficOf(K, plan({}), {}), 6400);
  EXPECT_EQ(trafficOf(K, plan({}), {{A, {{0, 4}, {8, 4}}}}), 1600);
}

using Launches = Sketch;

TEST_F(Launches, AMissingGridCoversTheGuards) {
  Value W = variable("w"), H = variable("h");
  block(32, 8);
  write(pointer("a"), thread(1) * W + thread(0),
        thread(0) < W && thread(1) < H);
  EXPECT_EQ(plan({65, 16}).Launch.Grid, (Dim3{3, 2, 1}));
}

TEST_F(Launches, AnInvalidOneIsRefused) {
  block(64, 32), grid(1);
  read(pointer("a"), thread());
  EXPECT_THAT([&] { plan({}); }, failsWith("the block's size would be 2048"));
  block(32), grid(term(Op::Unknown, {}));
  EXPECT_THAT([&] { plan({}); }, failsWith("gridDim.x is not known"));
}

TEST_F(Launches, RewritesChangeThem) {
  Geometry G{{2, 3, 4}, {8, 16, 1}, 64};
  EXPECT_EQ(G.after({}), G);
  EXPECT_EQ(G.after({.SwapsBlock = true}),
            (Geometry{{2, 3, 4}, {16, 8, 1}, 64}));
  EXPECT_EQ(G.after({.SwapsBlock = true, .SwapsGrid = true}),
            (Geometry{{3, 2, 4}, {16, 8, 1}, 64}));
  EXPECT_EQ(G.after({.Tile = {32, 32}, .Block = {32, 8}}),
            (Geometry{{1, 2, 4}, {32, 8, 1}, 64}));
  EXPECT_EQ(G.after({.Lanes = 32}), (Geometry{{64, 3, 4}, {8, 16, 1}, 64}));
}

struct Scenarios : Sketch {
  /// A guarded store to each element of an n by m matrix.
  void matrix(Value N, Value M, Value Stride) {
    block(16, 16), grid((M + 15) / 16, (N + 15) / 16);
    write(pointer("a"), thread(1) * Stride + thread(0),
          thread(0) < M && thread(1) < N);
  }
  std::vector<std::vector<Number>> values(const ScenarioOptions &Options = {}) {
    std::vector<std::vector<Number>> Result;
    for (const Scenario &S : chooseScenarios(K, Options))
      Result.push_back(S.Inputs.Env.Variables);
    EXPECT_GE(Result.size(), 3u);
    return Result;
  }
};

TEST_F(Scenarios, GoFromTinyThroughOddToBeyondTheCache) {
  Value N = variable("n"), M = variable("m");
  matrix(N, M, M);
  ScenarioOptions Options;
  std::vector<Scenario> All = chooseScenarios(K, Options);
  ASSERT_EQ(All.size(), 4u);
  EXPECT_EQ(All[0].Inputs.Launch.Grid, (Dim3{1, 1, 1}));
  const auto &Wide = All[2].Inputs.Env.Variables,
             &Tall = All[1].Inputs.Env.Variables;
  EXPECT_LT(Wide[0] + 16, Wide[1]);
  EXPECT_GT(Tall[0], Tall[1] + 16);
  EXPECT_EQ(int(Wide[0]) % 2, 1);
  EXPECT_GT(All[3].Inputs.footprint(), 2 * Options.CacheBytes);
  EXPECT_NE(All[1].Seed, All[2].Seed);
}

TEST_F(Scenarios, StayWithinMemory) {
  Value N = variable("n");
  matrix(N, N, N);
  EXPECT_EQ(values({.MemoryBytes = 5 << 20}).back()[0], 1024);
  EXPECT_THAT([&] { values({.Given = {{"n", 4096}}, .MemoryBytes = 5 << 20}); },
              failsWith("the buffers would take 64 MiB"));
}

TEST_F(Scenarios, StayWithinTheWorkOfAProduct) {
  Value N = variable("n");
  matrix(N, N, N);
  read(pointer("b"), counter(N) * N + thread(0), thread(0) < N, {N});
  EXPECT_EQ(values().back()[0], 2048);
}

TEST_F(Scenarios, KeepWhatTheUserSet) {
  Value N = variable("n"), M = variable("m");
  matrix(N, M, M);
  for (const auto &V : values({.Given = {{"m", 100}}}))
    EXPECT_EQ(V[1], 100);
}

TEST_F(Scenarios, AStrideHoldsARow) {
  Value Stride = variable("ld"), N = variable("n"), M = variable("m");
  matrix(N, M, Stride);
  for (const auto &V : values())
    EXPECT_TRUE(V[2] <= V[0] && V[0] < V[2] + 8) << V[0] << " " << V[2];
}

TEST_F(Scenarios, AvoidSizesWithWhichRowsOverlap) {
  Value N = variable("n");
  block(16, 16), grid((N + 15) / 16, (N + 15) / 16);
  write(pointer("a"), thread(1) * N + thread(0));
  EXPECT_EQ(countOverlappingStores(K, plan({131})), 1u);
  for (const auto &V : values())
    EXPECT_EQ(int(V[0]) % 16, 0);
}

TEST_F(Scenarios, AreSquareWhereTheKernelAssumesIt) {
  Value N = variable("n"), M = variable("m");
  matrix(N, M, N);
  for (const auto &V : values())
    EXPECT_EQ(V[0], V[1]);
}

TEST_F(Scenarios, SeeRowsOverlapInsideALoop) {
  Value N = variable("n"), M = variable("m");
  block(64), grid((N + 63) / 64);
  write(pointer("a"), thread() * N + counter(M), thread() < N, {M});
  EXPECT_EQ(countOverlappingStores(K, plan({100, 100})), 0u);
  EXPECT_EQ(countOverlappingStores(K, plan({100, 150})), 1u);
}

TEST_F(Scenarios, KeepLowerBoundsPassesAndBlocksSmall) {
  Value First = variable("a"), Passes = variable("b"), Threads = variable("c");
  Value N = variable("d");
  block(Threads), grid((N + Threads - 1) / Threads);
  write(pointer("out"), thread(), First < thread() && thread() < N, {Passes});
  std::vector<Number> Large = values().back();
  EXPECT_LT(Large[0], 8);
  EXPECT_LT(Large[1], 8);
  EXPECT_EQ(Large[2], 128);
  EXPECT_GT(Large[3], 1e7);
}

TEST_F(Scenarios, ReachTheBranchOfAMode) {
  Value Mode = variable("mode"), N = variable("n");
  block(128), grid((N + 127) / 128);
  write(pointer("out"), thread(), term(Op::Eq, {Mode, 42}) && thread() < N);
  std::vector<Scenario> All = chooseScenarios(K, {});
  ASSERT_EQ(All.size(), 4u);
  for (const Scenario &S : All)
    EXPECT_EQ(S.Inputs.Env.Variables[0], 42);
}

TEST_F(Scenarios, FitConstantMemoryWhileTheRestGrows) {
  Value Taps = variable("taps"), N = variable("n");
  block(128), grid((N + 127) / 128);
  unsigned Filter = pointer("filter");
  K.Buffers[Filter].Symbol = "filter";
  K.Buffers[Filter].Bytes = id(4 * 20);
  read(Filter, counter(Taps), thread() < N, {Taps});
  write(pointer("out"), thread(), thread() < N);
  for (const auto &V : values())
    EXPECT_LE(V[0], 20);
  EXPECT_GT(values().back()[1], 1e7);
}

TEST_F(Scenarios, AFixedProblemGetsSeveralSeeds) {
  matrix(term(Op::Const, {}, 100), term(Op::Const, {}, 50), 50);
  std::vector<Scenario> All = chooseScenarios(K, {});
  ASSERT_EQ(All.size(), 3u);
  EXPECT_EQ(All[2].Name, "fixed");
  EXPECT_NE(All[0].Seed, All[2].Seed);
}

} // namespace
} // namespace cudalint::verify
