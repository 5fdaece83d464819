#ifndef CUDALINT_CHECKS_ACCESS_FLAT_DIGITS_H
#define CUDALINT_CHECKS_ACCESS_FLAT_DIGITS_H

#include "checks/analysis/symbolic/Polynomial.h"

namespace cudalint {

/// One coordinate of a flat index `i`: `i / Divisor % Extent`.
struct Digit {
  Polynomial Divisor = Polynomial(1);
  /// Absent for the slowest coordinate.
  std::optional<Polynomial> Extent;

  bool operator==(const Digit &) const = default;
  /// It is the index itself.
  bool isWhole() const { return !Extent && Divisor.constant() == 1; }
};

/// Reads `/`, `%`, shifts, masks and `i - i / n * n`, nested in any way.
std::optional<Digit> digitOf(const Term *Value, const Term *Index);

/// The largest parts of a term that are digits, each once.
std::vector<Digit> digitsIn(const Term *Root, const Term *Index);

/// Whether the digits tell all values of an index below `Total` apart.
bool identify(llvm::ArrayRef<Digit> Digits, const Polynomial &Total);

/// Whether an address is a dense array's, whose axes are such digits. It then
/// differs for any two values of the index.
bool isDense(const Term *Address, int64_t Size, const Term *Index,
             const Polynomial &Total);

} // namespace cudalint

#endif
