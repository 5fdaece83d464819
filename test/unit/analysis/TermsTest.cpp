#include "checks/analysis/symbolic/Polynomial.h"
#include <gtest/gtest.h>

namespace cudalint {
namespace {

TEST(Terms, EqualExpressionsAreOneTerm) {
  Terms T;
  const Term *N = T.symbol({.Name = "n"});
  EXPECT_EQ(T.add(T.mul(N, 4), 1), T.add(T.constant(1), T.mul(N, 4)));
  EXPECT_NE(N, T.symbol({.Name = "n"}));
}

TEST(Terms, AnAddressKeepsItsConstantOutermost) {
  Terms T;
  const Term *Base = T.region({});
  const Term *Index = T.builtin(Op::ThreadIdx, 0);
  const Term *Address = T.add(T.add(T.add(Base, 8), Index), 4);
  EXPECT_EQ(splitAddress(Address), std::pair(T.add(Base, Index), int64_t{12}));
  EXPECT_EQ(Address->Base, Base);
}

TEST(Terms, ArithmeticNeverTraps) {
  EXPECT_EQ(compute(Op::Div, INT64_MIN, -1), INT64_MIN);
  EXPECT_EQ(compute(Op::Rem, 7, 0), 0);
  EXPECT_EQ(compute(Op::Shl, 1, 200), 0);
  Terms T;
  EXPECT_TRUE(T.binary(Op::Div, T.constant(1), T.constant(0))->is(Op::Unknown));
}

TEST(Terms, DepthIsBounded) {
  Terms T;
  const Term *N = T.symbol({});
  const Term *Sum = N;
  for (int Count = 0; Count < 10000; ++Count)
    Sum = T.add(Sum, N);
  EXPECT_LT(Sum->Depth, 1000);
  EXPECT_TRUE(Sum->has(FromUnknown));
}

TEST(Polynomial, GivesAStrideInTheSourcesNames) {
  Terms T;
  const Term *N = T.symbol({.Name = "n"});
  const Term *Lane = T.builtin(Op::ThreadIdx, 0);
  const Term *Offset = T.mul(T.mul(T.add(Lane, 3), T.add(T.mul(N, 2), -1)), 4);
  const auto Stride = Expander()(Offset).coefficient(Lane).dividedBy(4);
  ASSERT_TRUE(Stride);
  EXPECT_EQ(Stride->spelling(), "2 * n - 1");
}

TEST(Polynomial, CountsTheTripsOfALoop) {
  Terms T;
  Loop &Repeated = T.loop(nullptr, nullptr);
  Term *Counter = T.recurrence(Repeated, T.constant(2));
  Counter->Next = T.add(Counter, 3);
  Repeated.Variables = {Counter};
  Repeated.Condition = T.binary(Op::Less, Counter, T.constant(11));
  EXPECT_EQ(tripCount(Repeated, T), T.constant(3));
  Repeated.Condition = T.binary(Op::LessEqual, Counter, T.constant(11));
  EXPECT_EQ(tripCount(Repeated, T), T.constant(4));
  Counter->Next = T.mul(Counter, 2);
  EXPECT_EQ(tripCount(Repeated, T), nullptr);
}

} // namespace
} // namespace cudalint
