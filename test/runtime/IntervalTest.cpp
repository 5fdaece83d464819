#include "runtime/inputs/Interval.h"
#include <gtest/gtest.h>
#include <optional>

namespace cudalint::verify {
namespace {

/// What C computes, or nothing where that is undefined.
std::optional<int64_t> inC(const Term &T, int64_t A, int64_t B) {
  using enum Op;
  bool Divides = T.Operation == Div || T.Operation == Rem;
  bool Shifts = T.Operation == Shl || T.Operation == Shr;
  if ((Divides && B == 0) || (Shifts && B < 0))
    return std::nullopt;
  // clang-format off
  switch (T.Operation) {
  case Add: return A + B;
  case Sub: return A - B;
  case Mul: return A * B;
  case Div: return A / B;
  case Rem: return A % B;
  case Shl: return A << B;
  case Shr: return A >> B;
  case And: return A & B;
  case Or:  return A | B;
  case Xor: return A ^ B;
  case Min: return std::min(A, B);
  case Max: return std::max(A, B);
  case Lt:  return A < B;
  case Le:  return A <= B;
  case Eq:  return A == B;
  case Not: return !A;
  case All: return A && B;
  case Any: return A || B;
  case Ltu: return uint64_t(A) < uint64_t(B);
  case Leu: return uint64_t(A) <= uint64_t(B);
  case Select: return A ? B : 2;
  default:  return T.Value > 0 ? A & 3 : ((A + 2) & 3) - 2;
  }
  // clang-format on
}

/// Calls `Check` for each integer operation, with intervals around two points.
template <typename Function> void forEachCase(Function Check) {
  std::vector<Term> Terms{{Op::Wrap, {}, 2}, {Op::Wrap, {}, -2}};
  for (int O = int(Op::Add); O <= int(Op::Select); ++O)
    Terms.push_back({Op(O), {}, 0});
  auto Around = [](Number X) {
    return std::vector<Interval>{
        {X, X}, {X - 2, X}, {X, X + 3}, {X, Infinity}, {-Infinity, X + 1}};
  };
  for (const Term &T : Terms)
    for (int A = -5; A <= 5; ++A)
      for (int B = -4; B <= 4; ++B)
        if (auto Result = inC(T, A, B))
          for (Interval X : Around(A))
            for (Interval Y : Around(B))
              if (!Check(T, Operands{X, Y, {2, 2}}, A, B, *Result)) {
                ADD_FAILURE() << "op " << int(T.Operation) << " of " << A
                              << " in " << X.Lo << ".." << X.Hi << " and " << B
                              << " in " << Y.Lo << ".." << Y.Hi;
                return;
              }
}

TEST(Interval, HoldsEveryResultAndIsExactForPoints) {
  forEachCase([](const Term &T, Operands In, int, int, Number Result) {
    Interval Range = apply(T, In);
    return Range.contains(Result) &&
           (Range.isPoint() || !In.A.isPoint() || !In.B.isPoint());
  });
}

TEST(Interval, InvertingLosesNoOperand) {
  forEachCase([](const Term &T, Operands In, int A, int B, Number Result) {
    for (Interval Wanted : {Interval::point(Result), {Result, Result + 2}}) {
      Operands Out = invert(T, In, Wanted.meet(apply(T, In)));
      if (!Out.A.contains(A) || !Out.B.contains(B) || !Out.C.contains(2))
        return false;
    }
    return true;
  });
}

TEST(Interval, RoundsReals) {
  Interval Half = apply({Op::RDiv}, {{-7, 7}, {2, 2}, {}});
  EXPECT_EQ(apply({Op::Ceil}, {Half}), (Interval{-3, 4}));
  EXPECT_EQ(apply({Op::Floor}, {Half}), (Interval{-4, 3}));
  EXPECT_EQ(apply({Op::ToInt}, {Half}), (Interval{-3, 3}));
}

TEST(Interval, AnIntGivesNoBoundButAByteDoes) {
  EXPECT_FALSE(apply({Op::Wrap, {}, -32}, {}).isBounded());
  EXPECT_EQ(apply({Op::Wrap, {}, 8}, {}), (Interval{0, 255}));
}

} // namespace
} // namespace cudalint::verify
