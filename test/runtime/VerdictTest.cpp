#include "runtime/report/Report.h"
#include "runtime/trial/Comparison.h"
#include <gmock/gmock.h>
#include <random>

namespace cudalint::verify {
namespace {

using testing::HasSubstr;

Difference difference(unsigned Target, double Error,
                      Scalar Type = Scalar::F32) {
  return {Target, {"odd", "p", 17, "x", "1.5", "2.5", 3}, Type, Error};
}

Outcome decide(double Declared, const std::vector<Difference> &OfOriginal,
               const std::vector<Difference> &OfRewrite,
               const std::vector<Output> &Outputs = {{0, "p", 10, 10}}) {
  Comparison J(Declared);
  J.sawOutputs(Outputs);
  J.sawRewrite(OfRewrite);
  J.sawOriginal(OfOriginal);
  return J.decide();
}

TEST(Comparison, EqualBitsAreIdenticalEvenWithATolerance) {
  EXPECT_EQ(decide(0, {}, {}).Result, Verdict::Identical);
  EXPECT_EQ(decide(1e-3, {}, {}).Result, Verdict::Identical);
}

TEST(Comparison, EvenTheSignOfZeroIsADifference) {
  Outcome O = decide(0, {}, {difference(0, 0)});
  EXPECT_EQ(O.Result, Verdict::Different);
  EXPECT_EQ(O.Reason, "p[17].x is 2.5 where the original gives 1.5; 3 values "
                      "differ in the odd scenario");
}

TEST(Comparison, ADeclaredToleranceIsALimit) {
  Outcome O = decide(1e-4, {}, {difference(0, 1e-5)});
  EXPECT_EQ(O.Result, Verdict::WithinTolerance);
  EXPECT_EQ(O.LargestError, 1e-5);
  EXPECT_EQ(decide(1e-4, {}, {difference(0, 2e-4)}).Result, Verdict::Different);
}

TEST(Comparison, NoiseExcusesOnlyItsOwnBuffer) {
  std::vector Noise{difference(0, 1e-6)};
  EXPECT_EQ(decide(0, Noise, {difference(0, 3e-6)}).Result,
            Verdict::WithinTolerance);
  EXPECT_EQ(decide(0, Noise, {difference(0, 1e-3)}).Result, Verdict::Different);
  EXPECT_EQ(decide(0, Noise, {difference(1, 3e-6)}).Result, Verdict::Different);
}

TEST(Comparison, ARacingOriginalProvesNothing) {
  for (const Difference &Race :
       {difference(0, 0.1), difference(0, INFINITY, Scalar::I32)}) {
    EXPECT_EQ(decide(0, {Race}, {}).Result, Verdict::NotVerified);
    EXPECT_THAT(decide(0, {Race}, {Race}).Reason, HasSubstr("from itself"));
  }
}

TEST(Comparison, NoOutputOrOnlyNanProvesNothing) {
  EXPECT_THAT(decide(0, {}, {}, {{0, "p", 0, 0}}).Reason,
              HasSubstr("no memory"));
  Outcome O = decide(0, {}, {}, {{0, "p", 9, 9}, {1, "q", 9, 0}});
  EXPECT_EQ(O.Result, Verdict::NotVerified);
  EXPECT_THAT(O.Reason, HasSubstr("only NaN or infinity to 'q'"));
  // Another scenario may give numbers.
  EXPECT_TRUE(decide(0, {}, {}, {{1, "q", 9, 0}, {1, "q", 9, 4}}).passed());
}

TEST(Comparison, SpellsValuesByType) {
  EXPECT_EQ(spellValue(Scalar::I16, 0xfffe), "-2");
  EXPECT_EQ(spellValue(Scalar::U16, 0xfffe), "65534");
  EXPECT_EQ(spellValue(Scalar::F32, 0x3f800001), "1.0000001");
  EXPECT_EQ(spellValue(Scalar::F32, 0x7fffffff), "NaN (0x7fffffff)");
}

/// Times with 5% of noise, and a tenfold outlier in every seventh pair.
TimeComparison measure(double Original, double Rewritten, unsigned Seed) {
  std::mt19937 Random(Seed);
  std::lognormal_distribution<double> Noise(0, 0.05);
  PairedTimes Times;
  for (int I = 1; !Times.suffices(I * 0.02); ++I)
    Times.add(Original * Noise(Random) * (I % 14 == 7 ? 10 : 1),
              Rewritten * Noise(Random) * (I % 14 == 0 ? 10 : 1));
  return Times.compare();
}

TEST(Statistics, TheIntervalCoversTheTrueRatio) {
  int Covered = 0;
  for (unsigned Seed = 0; Seed < 200; ++Seed) {
    TimeComparison C = measure(300, 100, Seed);
    Covered += C.Low <= 3 && 3 <= C.High;
    ASSERT_EQ(C.Change, Speed::Faster);
  }
  EXPECT_GE(Covered, 194);
}

TEST(Statistics, NoiseIsNoChange) {
  for (unsigned Seed = 0; Seed < 200; ++Seed)
    ASSERT_EQ(measure(100, 100, Seed).Change, Speed::Unchanged);
  EXPECT_EQ(measure(100, 120, 0).Change, Speed::Slower);
  EXPECT_EQ(measure(2.4, 2, 0).Change, Speed::Unchanged);
}

TEST(Statistics, TheIntervalHasTheBinomialRanks) {
  PairedTimes Times;
  for (int I = 1; I <= 20; ++I) {
    Times.add(100 + I, 1);
    EXPECT_EQ(Times.compare().Change, I < 8 ? Speed::Unchanged : Speed::Faster);
  }
  // P(X <= 3) = 0.0013 and P(X <= 4) = 0.0059 in 20 tosses.
  EXPECT_EQ(Times.compare().Low, 104);
  EXPECT_EQ(Times.compare().High, 117);
  EXPECT_EQ(Times.compare().Ratio, 110.5);
}

TEST(Report, AnOutcomeSurvivesTheTripBetweenProcesses) {
  Outcome O = decide(1e-4, {}, {difference(0, 1e-5)});
  O.Time = {{30, 10, 3, 2.5, 3.5, 12, Speed::Faster}, 4096, 1024, 7.5};
  O.Where = difference(0, 1).Worst;
  Outcome Copy = decodeOutcome(encodeOutcome(O));
  EXPECT_EQ(encodeOutcome(Copy), encodeOutcome(O));
  EXPECT_EQ(Copy.Time->Conversion, 7.5);
  EXPECT_EQ(Copy.Where->Actual, "2.5");
}

TEST(Report, ARejectionOutranksAGap) {
  Report R;
  for (auto [Added, Status] : {std::pair{Verdict::WithinTolerance, 0},
                               {Verdict::NotVerified, 2},
                               {Verdict::Failed, 1}}) {
    R.Entries.push_back({nullptr, nullptr, {}, Outcome::of(Added, "")});
    EXPECT_EQ(R.exitStatus(), Status);
  }
}

TEST(Report, TheTableGivesTimesGainAndBandwidth) {
  Kernel K{.Name = "k", .File = "a\033[2J.cu", .Line = 3};
  Candidate C{.Id = "1", .Rewrite = "soa"};
  Outcome O = Outcome::of(Verdict::Identical, "");
  O.Time = {{2000, 100, 20, 19.5, 20.5, 12, Speed::Faster}, 1e8, 5e7, 7.5};
  Report R{nullptr, Device{"Card", "sm_90", 0, 0, 1e12}, {{&K, &C, {{}}, O}}};
  EXPECT_EQ(renderTable(R), R"(Card (sm_90), copies at 1000 GB/s

kernel  rewrite  result     before   after     gain (99% interval)
k       soa      identical  2.00 ms  100.0 µs  20.00× (19.50–20.50) faster
  a [2J.cu:3, candidate 1
  timed at grid 1, block 1, 0 bytes
  50.0 → 500.0 GB/s, 5% → 50% of the copy rate
  converting the layout on the GPU takes 7.5 µs more

1 candidate: 1 identical
)");
}

} // namespace
} // namespace cudalint::verify
