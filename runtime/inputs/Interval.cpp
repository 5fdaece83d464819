#include "runtime/inputs/Interval.h"
#include <cmath>

namespace cudalint::verify {
namespace {

constexpr Interval Natural{0, Infinity};

Interval operator+(Interval A, Interval B) {
  return {A.Lo + B.Lo, A.Hi + B.Hi};
}
Interval operator-(Interval A) { return {-A.Hi, -A.Lo}; }
Interval operator-(Interval A, Interval B) { return A + -B; }

/// The range of a function that is monotonic in each operand.
template <typename Function>
Interval corners(Interval A, Interval B, Function F) {
  Interval Result = Interval::none();
  for (Number X : {A.Lo, A.Hi})
    for (Number Y : {B.Lo, B.Hi}) {
      Number Value = F(X, Y);
      // Zero times infinity, or infinity over infinity: other corners bound it.
      Result = Result.hull(Interval::point(std::isnan(Value) ? 0 : Value));
    }
  return Result;
}

Interval operator*(Interval A, Interval B) {
  return corners(A, B, [](Number X, Number Y) { return X * Y; });
}

Interval operator/(Interval A, Interval B) {
  if (B.contains(0))
    return {};
  return corners(A, B, [](Number X, Number Y) { return X / Y; });
}

Interval truncated(Interval A) { return {std::trunc(A.Lo), std::trunc(A.Hi)}; }
Interval floored(Interval A) { return {std::floor(A.Lo), std::floor(A.Hi)}; }
Interval integersIn(Interval A) { return {std::ceil(A.Lo), std::floor(A.Hi)}; }

Interval powersOfTwo(Interval Shift) {
  auto Power = [](Number Bits) {
    return std::ldexp(1.0L, int(std::clamp<Number>(Bits, 0, 64)));
  };
  return {Power(Shift.Lo), Power(Shift.Hi)};
}

Interval quotient(Interval A, Interval B) {
  Interval Result = Interval::none();
  for (Interval Side : {B.meet({1, Infinity}), B.meet({-Infinity, -1})})
    if (!Side.isEmpty())
      Result = Result.hull(truncated(A / Side));
  return Result.isEmpty() ? Interval() : Result;
}

Interval modulo(Interval A, Interval B) {
  if (B.isFalse())
    return {};
  Interval Times = quotient(A, B);
  if (B.isPoint() && Times.isPoint())
    return A - Times * B;
  Number Most = std::max(-B.Lo, B.Hi) - 1;
  return A.hull(Interval::point(0)).meet({-Most, Most});
}

Interval bitwise(Op Operation, Interval A, Interval B) {
  if (A.isPoint() && B.isPoint() && std::abs(A.Lo) <= 0x1p64L &&
      std::abs(B.Lo) <= 0x1p64L) {
    auto X = __int128_t(A.Lo), Y = __int128_t(B.Lo);
    return Interval::point(Number(Operation == Op::And  ? X & Y
                                  : Operation == Op::Or ? X | Y
                                                        : X ^ Y));
  }
  if (Operation == Op::And && (A.Lo >= 0 || B.Lo >= 0))
    return {0,
            std::min(A.Lo >= 0 ? A.Hi : Infinity, B.Lo >= 0 ? B.Hi : Infinity)};
  Number Size = std::max({-A.Lo, A.Hi, -B.Lo, B.Hi, Number(1)});
  if (Size == Infinity)
    return A.Lo >= 0 && B.Lo >= 0 ? Natural : Interval();
  Number Bound = std::ldexp(Number(2), std::ilogb(Size));
  if (A.Lo >= 0 && B.Lo >= 0)
    return {0, std::min(Bound - 1, A.Hi + B.Hi)};
  return {-Bound, Bound - 1};
}

Interval truth(bool Always, bool Never) {
  return {Number(Always), Number(!Never || Always)};
}

Interval less(Interval A, Interval B, bool OrEqual) {
  return OrEqual ? truth(A.Hi <= B.Lo, A.Lo > B.Hi)
                 : truth(A.Hi < B.Lo, A.Lo >= B.Hi);
}

Interval lessUnsigned(Interval A, Interval B, bool OrEqual) {
  if ((A.Lo >= 0 && B.Lo >= 0) || (A.Hi < 0 && B.Hi < 0))
    return less(A, B, OrEqual);
  return truth(A.Lo >= 0 && B.Hi < 0, A.Hi < 0 && B.Lo >= 0);
}

Interval typeRange(Number Bits) {
  Number Count = std::ldexp(1.0L, int(std::abs(Bits)));
  return Bits < 0 ? Interval{-Count / 2, Count / 2 - 1}
                  : Interval{0, Count - 1};
}

/// A counter without an upper bound is taken to stop before it overflows, and
/// a 32- or 64-bit value that has no bound gains none from its type.
bool survivesWrap(Interval A, Number Bits) {
  Interval Type = typeRange(Bits);
  return A.Lo >= Type.Lo &&
         (A.Hi <= Type.Hi || (A.Hi == Infinity && std::abs(Bits) >= 32));
}

Interval wrapped(Interval A, Number Bits) {
  Interval Type = typeRange(Bits);
  if (survivesWrap(A, Bits))
    return A;
  if (!A.isBounded() && std::abs(Bits) >= 32)
    return Bits < 0 ? Interval() : Natural;
  Interval Count = Interval::point(Type.Hi - Type.Lo + 1);
  Interval Turns = floored((A - Interval::point(Type.Lo)) / Count);
  return Turns.isPoint() ? A - Turns * Count : Type;
}

Interval without(Interval A, Number Value) {
  return {A.Lo + (A.Lo == Value), A.Hi - (A.Hi == Value)};
}

/// Narrows the operands of `Low + Gap <= High`.
void order(Interval &Low, Interval &High, Number Gap) {
  Low.Hi = std::min(Low.Hi, High.Hi - Gap);
  High.Lo = std::max(High.Lo, Low.Lo + Gap);
}

void invertOrder(Op Operation, Interval &A, Interval &B, bool Holds) {
  bool Strict = Operation == Op::Lt || Operation == Op::Ltu;
  Interval &Low = Holds ? A : B, &High = Holds ? B : A;
  if (Operation == Op::Ltu || Operation == Op::Leu) {
    if (High.Lo < 0)
      return;
    Low = Low.meet(Natural);
  }
  order(Low, High, Strict == Holds);
}

} // namespace

Interval apply(const Term &T, Operands In) {
  auto [A, B, C] = In;
  using enum Op;
  switch (T.Operation) {
    // clang-format off
  case Add: case RAdd: return A + B;
  case Sub: case RSub: return A - B;
  case Mul: case RMul: return A * B;
  case Div:     return quotient(A, B);
  case RDiv:    return A / B;
  case Rem:     return modulo(A, B);
  case Shl:     return A * powersOfTwo(B);
  case Shr:     return floored(A / powersOfTwo(B));
  case And: case Or: case Xor: return bitwise(T.Operation, A, B);
  case Min:     return {std::min(A.Lo, B.Lo), std::min(A.Hi, B.Hi)};
  case Max:     return {std::max(A.Lo, B.Lo), std::max(A.Hi, B.Hi)};
  case Lt: case RLt: case Le: return less(A, B, T.Operation == Le);
  case Ltu: case Leu: return lessUnsigned(A, B, T.Operation == Leu);
  case Eq:      return truth(A.isPoint() && A == B, A.meet(B).isEmpty());
  case Not:     return truth(A.isFalse(), A.isTrue());
  case All:     return truth(A.isTrue() && B.isTrue(), A.isFalse() || B.isFalse());
  case Any:     return truth(A.isTrue() || B.isTrue(), A.isFalse() && B.isFalse());
  case Select:  return A.isTrue() ? B : A.isFalse() ? C : B.hull(C);
  case Wrap:    return wrapped(A, T.Value);
  case Floor:   return floored(A);
  case Ceil:    return -floored(-A);
  case ToReal:  return A;
  case ToInt:   return truncated(A);
  case Between: return {A.Lo, std::max(A.Lo, B.Hi)};
  case AtLeast: return {A.Lo, Infinity};
  default:      return {};
    // clang-format on
  }
}

Operands invert(const Term &T, Operands In, Interval Result) {
  auto &[A, B, C] = In;
  bool Decided = Result.isPoint(), Holds = Result.isTrue();
  using enum Op;
  switch (T.Operation) {
  case Add:
    return {A.meet(Result - B), B.meet(Result - A), C};
  case Sub:
    return {A.meet(Result + B), B.meet(A - Result), C};
  case Mul:
    return {A.meet(integersIn(Result / B)), B.meet(integersIn(Result / A)), C};
  case Shl:
    A = A.meet(integersIn(Result / powersOfTwo(B)));
    break;
  case Div:
  case Shr:
    if (Interval By = T.Operation == Div ? B : powersOfTwo(B);
        By.Lo > 0 && A.Lo >= 0)
      A = A.meet(Result * By + Interval{0, By.Hi - 1});
    break;
  case Min:
    return {A.meet({Result.Lo, Infinity}), B.meet({Result.Lo, Infinity}), C};
  case Max:
    return {A.meet({-Infinity, Result.Hi}), B.meet({-Infinity, Result.Hi}), C};
  case Lt:
  case Le:
  case Ltu:
  case Leu:
    if (Decided)
      invertOrder(T.Operation, A, B, Holds);
    break;
  case Eq:
    if (Holds)
      A = B = A.meet(B);
    else if (Decided && B.isPoint())
      A = without(A, B.Lo);
    else if (Decided && A.isPoint())
      B = without(B, A.Lo);
    break;
  case Not:
    if (Decided)
      A = Holds ? A.meet(Interval::point(0)) : without(A, 0);
    break;
  case All:
    if (Holds)
      return {without(A, 0), without(B, 0), C};
    if (Decided && (A.isTrue() || B.isTrue()))
      (A.isTrue() ? B : A) = (A.isTrue() ? B : A).meet(Interval::point(0));
    break;
  case Any:
    if (Result.isFalse())
      return {A.meet(Result), B.meet(Result), C};
    if (Holds && (A.isFalse() || B.isFalse()))
      (A.isFalse() ? B : A) = without(A.isFalse() ? B : A, 0);
    break;
  case Select:
    if (A.isTrue() || A.isFalse())
      (A.isTrue() ? B : C) = (A.isTrue() ? B : C).meet(Result);
    break;
  case Wrap:
    if (survivesWrap(A, T.Value))
      A = A.meet(Result);
    break;
  default:
    break;
  }
  return In;
}

} // namespace cudalint::verify
