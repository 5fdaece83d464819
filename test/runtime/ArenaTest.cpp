#include "runtime/trial/Arena.h"
#include "test/runtime/Sketch.h"
#include <set>

namespace cudalint::verify {
namespace {

constexpr uint64_t Address = 0x7000'0000'0000;

struct Arenas : Sketch {
  void SetUp() override {
    block(100), grid(1);
    In = pointer("in");
    K.Buffers[In].Element = {16,
                             {{"x", 0, Scalar::F32}, {"k", 8, Scalar::I16}}};
    read(In, thread() - 1);
    write(Out = pointer("out"), thread());
  }
  Arena place(const std::vector<Layout> &Layouts = {}) {
    S = {"tiny", plan({}), 1, false};
    return {K, S, Layouts};
  }
  static uint64_t wordOf(const std::vector<char> &Bytes, size_t Index = 0) {
    uint64_t Word = 0;
    std::memcpy(&Word, &Bytes.at(8 * Index), std::min<size_t>(Bytes.size(), 8));
    return Word;
  }

  unsigned In = 0, Out = 0;
  Scenario S;
};

TEST_F(Arenas, EveryByteIsInAColumnOrAGuardZone) {
  Arena A = place();
  std::vector<int> Uses(A.Bytes);
  for (const GuardZone &Zone : A.Guards)
    for (uint64_t I = 0; I < Zone.Bytes.Size; ++I)
      ++Uses[Zone.Bytes.Offset + I];
  for (unsigned Index : {In, Out}) {
    EXPECT_EQ(A.Buffers[Index].Base % 256, 0u);
    for (const auto &[L, Of] : A.columnsOf(Index))
      for (uint64_t I = 0; I < L.Count * L.Run; ++I)
        for (unsigned Byte = 0; Byte < sizeOf(L.Type); ++Byte)
          ++Uses[offsetOf(L, I) + Byte];
  }
  EXPECT_EQ(uint64_t(std::ranges::count(Uses, 1)), A.Bytes);
}

TEST_F(Arenas, OnlyOutputsStartFromPoison) {
  std::vector<Fill> Fills = place().fills(Address);
  EXPECT_EQ(Fills[1].With, Pattern::Positive);
  EXPECT_GT(std::abs(decodeReal(Scalar::F32, fillBits(Fills.back(), 7))), 1e30);
}

TEST_F(Arenas, ArgumentsHoldValuesAndInteriorPointers) {
  K.Parameters[In].Shape.Fields[0].ByteOffset = id(32);
  K.Parameters.push_back({"n", {4, {{"", 0, Scalar::I32, id(-2)}}}});
  K.Parameters.push_back({"by", {4, {{"", 0, Scalar::F32, id(2)}}}});
  Arena A = place();
  Arguments Values = A.arguments(Address, {0, 0x5000}, false);
  EXPECT_EQ(wordOf(Values[0]), Address + A.Buffers[In].Base + 32);
  EXPECT_EQ(wordOf(Values[1]), 0x5000u);
  EXPECT_EQ(wordOf(Values[2]), 0xfffffffeu);
  EXPECT_EQ(wordOf(Values[3]), 0x40000000u);
}

TEST_F(Arenas, ALayoutPassesOnePointerPerField) {
  K.Parameters[In].Shape.Fields[0].ByteOffset = id(32);
  Arena A = place({{In, {{8, 2}, {0, 4}}}});
  EXPECT_EQ(A.arguments(Address, {0, 0}, false)[0].size(), 8u);
  std::vector<char> Struct = A.arguments(Address, {0, 0}, true)[0];
  ASSERT_EQ(Struct.size(), 16u);
  // One element lies in front, and the pointer skips two.
  EXPECT_EQ(wordOf(Struct, 0), Address + A.Buffers[In].Planes[0].Start + 3 * 2);
  EXPECT_EQ(wordOf(Struct, 1), Address + A.Buffers[In].Planes[1].Start + 3 * 4);

  K.Parameters[In].Shape.Size = 16;
  EXPECT_THAT([&] { place({{In, {{0, 4}}}}); },
              failsWith("other than through a pointer parameter"));
}

TEST_F(Arenas, IndicesAreAPermutation) {
  unsigned Index = pointer("index", Scalar::I32);
  read(Index, thread());
  write(Out, term(Op::Load, {}, Index));
  Fill F = place().fills(Address).back();
  std::set<uint64_t> Values;
  for (uint64_t I = 0; I < 100; ++I)
    Values.insert(fillBits(F, I));
  EXPECT_EQ(Values.size(), 100u);
  EXPECT_EQ(*Values.rbegin(), 99u);
}

TEST(Elements, BoundsAscendBelowTheirLimit) {
  Fill F{{0, 4, 1001, 1, Scalar::I32}, Pattern::Ascending, 5, 700, 0};
  for (uint64_t I = 0; I < 1000; ++I)
    ASSERT_LE(fillBits(F, I), fillBits(F, I + 1));
  EXPECT_EQ(fillBits(F, 1000), 699u);
}

TEST(Elements, EveryHalfSurvivesDecodingAndEncoding) {
  EXPECT_EQ(decodeReal(Scalar::F16, 0x3c00), 1);
  EXPECT_EQ(decodeReal(Scalar::F16, 0xfbff), -65504);
  EXPECT_EQ(decodeReal(Scalar::BF16, 0x4040), 3);
  for (Scalar Type : {Scalar::F16, Scalar::BF16})
    for (uint64_t Bits = 0; Bits < 0x10000; ++Bits)
      if (double Value = decodeReal(Type, Bits);
          Value != 0 && !std::isnan(Value)) {
        ASSERT_EQ(encodeReal(Type, Value), Bits);
      }
}

TEST(Elements, ErrorsAreRelativeToTheTypicalSize) {
  auto ErrorOf = [](double Expected, double Actual, double Typical) {
    return errorOf(Scalar::F64, encodeReal(Scalar::F64, Expected),
                   encodeReal(Scalar::F64, Actual), Typical);
  };
  EXPECT_EQ(ErrorOf(8, 9, 1), 0.125);
  EXPECT_EQ(ErrorOf(0, 1, 4), 0.25);
  EXPECT_EQ(ErrorOf(1, NAN, 1), INFINITY);
  EXPECT_EQ(ErrorOf(INFINITY, 1, 1), INFINITY);
  EXPECT_EQ(errorOf(Scalar::I32, 1000000, 1000001, 1), INFINITY);
}

TEST(Elements, TheWorstDifferenceRanksFirstThenTheEarliest) {
  EXPECT_GT(rankOf(0.5, 900), rankOf(0.25, 3));
  EXPECT_GT(rankOf(INFINITY, 3), rankOf(INFINITY, 4));
  EXPECT_EQ(indexOfRank(rankOf(1e-7, 5'000'000'000)), 5'000'000'000u);
}

} // namespace
} // namespace cudalint::verify
