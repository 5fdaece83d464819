#ifndef CUDALINT_RUNTIME_INPUTS_RANGES_H
#define CUDALINT_RUNTIME_INPUTS_RANGES_H

#include "runtime/inputs/Interval.h"
#include <array>

namespace cudalint::verify {

/// What the terms without operands stand for.
struct Environment {
  std::vector<Number> Variables;
  /// For each buffer, the values that a load from it can give.
  std::vector<Interval> Loads;
  std::array<Interval, 3> ThreadIdx, BlockIdx, BlockDim, GridDim;

  /// The value of a term without operands.
  Interval operator()(const Term &T) const;
};

/// The values that some terms can take, over all the threads of a launch.
class Ranges {
public:
  Ranges(std::span<const Term> Terms, const Environment &Env,
         const std::vector<TermId> &Roots);

  /// Narrows all ranges to the threads and iterations in which one of the
  /// roots is not zero. False if there are provably none.
  bool assume(TermId Guard);

  /// The range of a root, or of a term that a root is made of.
  Interval operator[](TermId Id) const { return Values[Id]; }
  const std::vector<TermId> &terms() const { return Order; }

private:
  Operands operandsOf(const Term &T) const;
  bool narrow(TermId Id, Interval To);

  std::span<const Term> Terms;
  std::vector<TermId> Order;
  std::vector<Interval> Values;
  bool Changed = false;
};

} // namespace cudalint::verify

#endif
