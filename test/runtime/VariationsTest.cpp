#include "runtime/inputs/Variations.h"
#include "runtime/trial/Arena.h"
#include "test/runtime/Sketch.h"

namespace cudalint::verify {
namespace {

using testing::HasSubstr;

class Variations : public Sketch {
public:
  Variations() { K.Limits.emplace(); }

  /// Launches a thread for each of `N`, and gives its guard.
  Value launch(int64_t Threads = 128) {
    block(Threads);
    grid((N + (Threads - 1)) / Threads);
    return thread() < N;
  }
  Value lane() { return term(Op::ThreadIdx, {}); }

  /// Moves the last accesses from a buffer to a shared array of floats.
  void share(size_t Count, std::optional<uint64_t> Bytes) {
    K.Limits->Arrays.push_back(
        {true, Bytes, {K.Accesses.end() - Count, K.Accesses.end()}});
    K.Accesses.resize(K.Accesses.size() - Count);
  }

  /// For each variation's name, why it is skipped.
  std::map<std::string, std::string> choose(const Candidate &C = {}) {
    All = claimedBy(C, chooseVariations(K, {}, chooseScenarios(K, {}), Own));
    std::map<std::string, std::string> Skipped;
    for (const Variation &V : All)
      Skipped[V.Launch.Name] = V.Skipped;
    return Skipped;
  }
  const Scenario &named(std::string_view Name) const {
    return std::ranges::find_if(
               All, [&](const Variation &V) { return V.Launch.Name == Name; })
        ->Launch;
  }

  Value N = variable("n");
  unsigned In = pointer("in"), Out = pointer("out");
  BundledUnit Own;
  std::vector<Variation> All;
};

TEST_F(Variations, FillTheLargestBlockAndPartsOfAWarp) {
  Value Inside = launch();
  read(In, thread(), Inside);
  write(Out, thread(), Inside);
  auto Skipped = choose();
  for (const char *Name : {"block 1024", "block 33", "block 7", "out = in"})
    EXPECT_EQ(Skipped.at(Name), "") << Name;
  const Plan &Largest = named("block 1024").Inputs;
  EXPECT_GT(Largest.Env.Variables[0], 2048);
  EXPECT_GE(Largest.Launch.threads(), Largest.Env.Variables[0]);
  EXPECT_THAT(Skipped.at("out = in + 1"), HasSubstr("may race"));
  EXPECT_THAT(Skipped.at("in = out + 1"), HasSubstr("may race"));
}

TEST_F(Variations, KeepToTheKernelsRestrictions) {
  Value Inside = launch();
  read(In, thread(), Inside);
  write(Out, thread(), Inside);
  K.Limits = {.MostThreads = 384, .WholeWarps = true, .Exclusive = {In}};
  auto Skipped = choose();
  EXPECT_EQ(Skipped.at("block 384"), "");
  EXPECT_FALSE(Skipped.contains("block 512") || Skipped.contains("out = in"));
  EXPECT_THAT(Skipped.at("block 33"), HasSubstr("shares a warp"));
  K.Limits.emplace();
  Own.Flags.Options = {"--restrict"};
  EXPECT_FALSE(choose().contains("out = in"));
  K.Limits.reset();
  EXPECT_THAT(choose(), testing::IsEmpty());
}

TEST_F(Variations, SkipBlocksThatOutgrowAFixedTile) {
  launch();
  Value Index = term(Op::BlockIdx, {}) * 128 + lane();
  write(Out, Index, Index < N);
  auto Skipped = choose();
  EXPECT_EQ(Skipped.at("block 96"), "");
  EXPECT_THAT(Skipped.at("block 256"), HasSubstr("may race"));
}

TEST_F(Variations, SeeARaceInTheLastIterationOfARow) {
  Value Inside = launch(), M = variable("m"), Column = counter(M - 1);
  read(In, thread() * M + Column, Inside, {M});
  write(Out, thread() * M + Column + 1, Inside, {M});
  auto Skipped = choose();
  EXPECT_EQ(Skipped.at("out = in"), "");
  EXPECT_EQ(Skipped.at("in = out + 1"), "");
  EXPECT_THAT(Skipped.at("out = in + 1"), HasSubstr("may race"));

  const Scenario &S = named("in = out + 1");
  Arguments Passed = Arena(*S.Described, S, {}).arguments(0, {0, 0}, false);
  uint64_t Pointers[2];
  for (int I : {0, 1})
    std::memcpy(&Pointers[I], Passed[I].data(), sizeof Pointers[I]);
  EXPECT_EQ(Pointers[In], Pointers[Out] + sizeof(float));
}

TEST_F(Variations, UseEachAxisThatTheKernelReads) {
  Value M = variable("m"), Inside = thread(0) < N && thread(1) < M;
  block(32, 8);
  grid((N + 31) / 32, (M + 7) / 8);
  read(In, thread(1) * N + thread(0), Inside);
  write(Out, thread(0) * M + thread(1), Inside);
  auto Skipped = choose();
  EXPECT_EQ(Skipped.at("block 32×32") + Skipped.at("block 33×7"), "");
  EXPECT_THAT(Skipped.at("out = in"), HasSubstr("may race"));
}

TEST_F(Variations, KeepWithinSharedArrays) {
  write(Out, thread(), launch());
  write(In, lane());
  read(In, 127 - lane());
  share(2, 128 * sizeof(float));
  auto Skipped = choose();
  EXPECT_THAT(Skipped.at("block 256"), HasSubstr("overrun a shared array"));
  EXPECT_THAT(Skipped.at("block 96"), HasSubstr("has not set"));
}

TEST_F(Variations, ScaleDynamicSharedMemory) {
  write(Out, thread(), launch());
  write(In, lane());
  read(In, term(Op::BlockDim, {}) - 1 - lane());
  share(2, std::nullopt);
  K.SharedBytes = id(128 * sizeof(float));
  EXPECT_EQ(choose().at("block 1024"), "");
  EXPECT_EQ(named("block 1024").Inputs.Launch.SharedBytes, 4096u);
}

TEST_F(Variations, TellAtomicsFromRaces) {
  write(Out, thread() / 4, launch());
  EXPECT_THAT(choose().at("block 33"), HasSubstr("may race"));
  K.Accesses[0].Atomic = true;
  EXPECT_EQ(choose().at("block 33"), "");
}

TEST_F(Variations, AreExcusedOnlyByTheirOwnAssumption) {
  // A grid this small is not cut down for the overlaps.
  block(128), grid(2);
  Value Inside = thread() < N;
  read(In, thread(), Inside);
  write(Out, thread(), Inside);
  auto Skipped = choose({.Assumptions = {{"launch"}, {"rounding"}}});
  EXPECT_THAT(Skipped.at("block 33"), HasSubstr("assumes"));
  EXPECT_EQ(Skipped.at("out = in"), "");
  Skipped = choose({.Assumptions = {{"order"}, {"no-overlap"}}});
  EXPECT_EQ(Skipped.at("block 33"), "");
  EXPECT_THAT(Skipped.at("out = in"), HasSubstr("assumes"));
}

} // namespace
} // namespace cudalint::verify
