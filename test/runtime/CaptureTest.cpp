#include "runtime/capture/AddressMap.h"
#include "runtime/capture/Pointees.h"
#include "runtime/capture/Request.h"
#include "runtime/trial/Arena.h"
#include "runtime/trial/Replay.h"
#include "test/runtime/Sketch.h"

namespace cudalint::verify {
namespace {

constexpr uint64_t Old = 0x7f00'0000'0000, New = 0x7000'0000'0000;

std::string bytesOf(const std::vector<uint64_t> &Words) {
  return {reinterpret_cast<const char *>(Words.data()), 8 * Words.size()};
}

TEST(AddressMap, PrefersTheAllocationThatHoldsAnAddress) {
  AddressMap Map;
  Map.add(100, 50), Map.add(150, 50);
  EXPECT_EQ(Map.baseOf(99), std::nullopt);
  EXPECT_EQ(Map.baseOf(149), 100u);
  EXPECT_EQ(Map.baseOf(150), 150u);
  EXPECT_EQ(Map.baseOf(200), 150u);
  EXPECT_EQ(Map.baseOf(201), std::nullopt);
  Map.add(140, 20);
  EXPECT_EQ(Map.baseOf(100), std::nullopt);
  EXPECT_EQ(Map.baseOf(170), std::nullopt);
}

TEST(Pointees, ComeFromTheMangledName) {
  // k(float const*, pair<int, int>, uint3*, float**)
  auto Types = pointeesOf("_Z1kPKf4pairIiiEP5uint3PPf");
  ASSERT_EQ(Types.size(), 4u);
  EXPECT_EQ(Types[0].value().Fields[0].Type, Scalar::F32);
  EXPECT_EQ(Types[2].value().Size, 12u);
  EXPECT_FALSE(Types[1] || Types[3]);
}

TEST(CaptureRequest, CrossesTheEnvironmentAndChoosesKernels) {
  CaptureRequest{"/a \"b\"", {"blur", "row *"}, {2, 5}, 9, ""}
      .putInEnvironment();
  CaptureRequest R = CaptureRequest::fromEnvironment();
  EXPECT_EQ(R.Staging, "/a \"b\"");
  EXPECT_THAT(R.Kernels, testing::ElementsAre("blur", "row *"));
  EXPECT_THAT(R.Ordinals, testing::ElementsAre(2, 5));
  EXPECT_TRUE(R.wants("_ZN7filters4blurIdEEvPT_"));
  EXPECT_FALSE(R.wants("_Z7blurredPf"));
}

TEST(Replay, ARejectionDecidesAndThenTheWeakestPass) {
  auto Decide = [](std::initializer_list<Verdict> Verdicts) {
    std::vector<Outcome> Outcomes;
    for (Verdict V : Verdicts)
      Outcomes.push_back(Outcome::of(V, ""));
    return decisiveAmong(Outcomes);
  };
  using enum Verdict;
  EXPECT_EQ(Decide({Identical, Different, NotVerified}), 1u);
  EXPECT_EQ(Decide({NotVerified, Identical, WithinTolerance}), 2u);
}

struct Replays : Sketch {
  void SetUp() override {
    read(In = pointer("in"), thread());
    write(Out = pointer("out"), thread());
    L.Symbol = "k\"\\";
    L.Arguments = {bytesOf({Old + 8}), bytesOf({Old + 512})};
    allocate(Old, {7, Old + 1028, Old + 16}, {0, 2});
    allocate(Old + 512, {1, 2}, {});
    allocate(Old + 1024, {3}, {});
  }
  void allocate(uint64_t Address, const std::vector<uint64_t> &Words,
                std::vector<unsigned> PointsTo) {
    fs::path File = std::to_string(Address);
    writeFile(Directory.path() / File, bytesOf(Words));
    L.Allocations.push_back(
        {Address, 8 * Words.size(), "", File, std::move(PointsTo)});
  }
  /// Through the format, as a real capture goes.
  Replay replay(const Candidate &C = {}) {
    writeFile(Directory.path() / "capture.json",
              encodeCapture({encodeLaunch(L)}));
    Loaded = loadCapture(Directory.path());
    return {K, C, Loaded.Launches.at(0), 1};
  }

  ScratchDirectory Directory;
  CapturedLaunch L;
  Capture Loaded;
  unsigned In = 0, Out = 0;
};

TEST_F(Replays, PointersMoveAndDataStays) {
  Replay R = replay();
  EXPECT_EQ(Loaded.Launches[0].Symbol, L.Symbol);
  Arena A(R.kernel(), R.Scenarios.back(), {});
  uint64_t First = New + A.Buffers[0].Base, Third = New + A.Buffers[2].Base;
  EXPECT_EQ(A.recorded(0, New), bytesOf({7, Third + 4, First + 16}));
  std::vector<char> Value = A.arguments(New, {0, 0, 0}, false).at(0);
  EXPECT_EQ(std::string(Value.begin(), Value.end()), bytesOf({First + 8}));
}

TEST_F(Replays, ScalarsKeepEveryBit) {
  K.Unsupported = "";
  L.Arguments.push_back(bytesOf({0xffff'ffff'ffff'fffd}) + "\x80\x01");
  Replay R = replay();
  std::vector<char> Value = Arena(R.kernel(), R.Scenarios.back(), {})
                                .arguments(New, {0, 0, 0}, false)
                                .at(2);
  EXPECT_EQ(std::string(Value.begin(), Value.end()), L.Arguments[2]);
}

TEST_F(Replays, OnlyOutputsThatAliasNoInputArePoisoned) {
  Replay R = replay();
  ASSERT_EQ(R.Scenarios.size(), 2u);
  Arena A(R.kernel(), R.Scenarios[0], {});
  EXPECT_EQ(A.recorded(1, New), "");
  EXPECT_EQ(A.recorded(2, New), bytesOf({3}));
  L.Arguments[0] = bytesOf({Old + 516});
  EXPECT_EQ(replay().Scenarios.size(), 1u);
}

TEST_F(Replays, ALayoutNeedsAnAllocationToItself) {
  Candidate C;
  C.Layouts = {{Out, {{0, 4}}}};
  std::swap(L.Allocations[1].Address, L.Allocations[2].Address);
  L.Allocations[0].PointsTo.clear();
  EXPECT_EQ(replay(C).Rewrite.Layouts.at(0).Target, 2u);
  L.Arguments[0] = L.Arguments[1];
  EXPECT_THROW(replay(C), std::runtime_error);
}

TEST_F(Replays, ATransposedBufferHasTheRowsOfTheLaunch) {
  Value Length = variable("length");
  K.Parameters.push_back({"length", {4, {{"", 0, Scalar::I32, Length.Id}}}});
  L.Arguments.push_back(bytesOf({2}).substr(0, 4));
  L.Allocations[0].PointsTo.clear();
  L.Shape.Block = {3, 1, 1};
  Candidate C;
  C.Transposed = {{Out, term(Op::BlockDim, {}).Id, (Length * 5).Id}};
  Replay R = replay(C);
  const Transposition &Rows = R.Rewrite.Transposed.at(0);
  EXPECT_EQ(Rows.Target, 1u);
  EXPECT_EQ(R.kernel().Terms[Rows.Rows].Value, 3);
  EXPECT_EQ(R.kernel().Terms[Rows.Columns].Value, 10);
  L.Arguments[1] = bytesOf({Old + 516});
  EXPECT_THAT([&] { replay(C); }, failsWith("does not start its allocation"));
}

} // namespace
} // namespace cudalint::verify
