#ifndef CUDALINT_CHECKS_PITCH_FAULTS_PITCHES_H
#define CUDALINT_CHECKS_PITCH_FAULTS_PITCHES_H

#include "checks/analysis/Program.h"
#include "checks/analysis/trace/HostTrace.h"

namespace cudalint {

/// `Value < Limit`, as a guard states it.
struct UpperBound {
  Polynomial Value;
  Polynomial Limit;
};

/// Algebra on addresses and pitches, in host code or under one launch.
class Pitches {
public:
  /// For host code.
  explicit Pitches(Program &Unit);
  /// For a kernel, with its symbols bound to the launch's arguments.
  Pitches(const Pitches &Host, const Bindings &Arguments);

  /// A pitch is a multiple of a power of two here, so `pitch / 4 * 4` is the
  /// pitch again. Loop variables count iterations.
  Polynomial exact(const Term *Value) { return Exact(Value); }
  /// A pitch is one factor here, and `pitch / 4` another.
  Polynomial written(const Term *Value) { return Written(Value); }

  /// The bytes that a call of the kind `Copy` or `Fill` covers.
  Polynomial bytesOf(const ApiCall &Flat) {
    return exact(Flat.Arguments[Flat.Model->Width].Value) *
           Polynomial(Flat.Model->Unit);
  }

  /// The allocation that a pointer points into, pitched or not.
  const Allocation *bufferOf(const Term *Pointer);
  /// Whether it points into that allocation only, rather than into one of
  /// several.
  bool isCertain(const Term *Pointer);
  /// The allocations whose pitch a result of `exact` holds.
  llvm::SmallVector<const Allocation *, 2>
  pitchesIn(const Polynomial &Value) const;
  /// Also where a branch or a loop chooses among pitches.
  bool mayHoldPitch(const Term *Value);
  /// The allocation whose pitch a term is, if any.
  const Allocation *ownerOf(const Term *Pitch) const;
  /// The upper bounds that hold wherever a guard does.
  std::vector<UpperBound> boundsIn(const Term *Guard);

  /// Whether host code tests two values for equality, and so may know that they
  /// are the same.
  bool areCompared(const Polynomial &A, const Polynomial &B);

  /// Whether a value holds a term other than inside a division.
  bool holdsUndivided(const Term *Value, const Term *Wanted) const;
  /// Whether `Part` is `Whole`, but for the rounding of a division by a
  /// constant: `(n + 3) / 4 * 4` is `n` here.
  bool isNearly(const Polynomial &Part, const Polynomial &Whole);

  /// How many bytes an address moves for each index, or product of indices.
  static std::map<Polynomial::Product, Polynomial, Polynomial::ProductOrder>
  stridesIn(const Polynomial &Address);

private:
  const HostTrace &Host;
  Bindings Values;
  /// For each pitch, the multiple that stands for it in `exact`.
  Bindings Multiples;
  Expander Exact;
  Expander Written;
};

/// The bounds that a launch's shape puts on the usual indices of each axis.
std::vector<UpperBound> boundsOfShape(const Launch &From, Pitches &View,
                                      Terms &T);

/// A polynomial less its constant.
Polynomial variablePart(const Polynomial &Value);

/// The `K` for which `Value` is `K * Unit`, if there is one and it is not zero.
std::optional<int64_t> ratio(const Polynomial &Value, const Polynomial &Unit);

} // namespace cudalint

#endif
