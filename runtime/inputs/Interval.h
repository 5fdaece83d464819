#ifndef CUDALINT_RUNTIME_INPUTS_INTERVAL_H
#define CUDALINT_RUNTIME_INPUTS_INTERVAL_H

#include "runtime/bundle/Term.h"
#include <algorithm>
#include <limits>

namespace cudalint::verify {

constexpr Number Infinity = std::numeric_limits<Number>::infinity();

/// The numbers from `Lo` to `Hi`, inclusive. By default, all.
struct Interval {
  Number Lo = -Infinity;
  Number Hi = Infinity;

  static Interval point(Number Value) { return {Value, Value}; }
  static Interval none() { return {Infinity, -Infinity}; }

  bool isEmpty() const { return !(Lo <= Hi); }
  bool isPoint() const { return Lo == Hi; }
  bool isBounded() const { return Lo > -Infinity && Hi < Infinity; }
  bool contains(Number Value) const { return Lo <= Value && Value <= Hi; }
  bool isTrue() const { return !contains(0); }
  bool isFalse() const { return Lo == 0 && Hi == 0; }

  Interval meet(Interval Other) const {
    return {std::max(Lo, Other.Lo), std::min(Hi, Other.Hi)};
  }
  Interval hull(Interval Other) const {
    return {std::min(Lo, Other.Lo), std::max(Hi, Other.Hi)};
  }
  bool operator==(const Interval &) const = default;
};

/// A term's operands. Those that it does not have are ignored.
struct Operands {
  Interval A, B, C;
};

/// Holds every value that a term with operands can take. Exact for points,
/// except where the term itself stands for several values.
Interval apply(const Term &T, Operands In);

/// Holds every operand with which the term's value can lie in `Result`.
Operands invert(const Term &T, Operands In, Interval Result);

} // namespace cudalint::verify

#endif
