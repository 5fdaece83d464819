#ifndef CUDALINT_CHECKS_ANALYSIS_SYMBOLIC_POLYNOMIAL_H
#define CUDALINT_CHECKS_ANALYSIS_SYMBOLIC_POLYNOMIAL_H

#include "checks/analysis/symbolic/Terms.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"
#include <map>

namespace cudalint {

/// Values for symbols, such as a launch's arguments for a kernel's parameters.
using Bindings = llvm::DenseMap<const Term *, const Term *>;

/// A term multiplied out into a sum of products. Whatever is not a sum or a
/// product stays whole, as a factor.
class Polynomial {
public:
  /// Factors, in the order of their `Id`.
  using Product = llvm::SmallVector<const Term *, 3>;
  struct ProductOrder {
    bool operator()(const Product &A, const Product &B) const;
  };
  using Sum = std::map<Product, int64_t, ProductOrder>;

  Polynomial() = default;
  explicit Polynomial(int64_t Constant);
  explicit Polynomial(const Term *Factor);

  Polynomial operator+(const Polynomial &Other) const;
  Polynomial operator-(const Polynomial &Other) const;
  Polynomial operator*(const Polynomial &Other) const;
  bool operator==(const Polynomial &Other) const = default;

  const Sum &products() const { return Products; }
  std::optional<int64_t> constant() const;
  /// The products that have factors, and the constant beside them.
  std::pair<Sum, int64_t> splitConstant() const;
  bool mentions(const Term *Factor) const;
  /// The `Term::Inputs` of all factors.
  unsigned inputs() const;
  /// What `Factor` is multiplied by.
  Polynomial coefficient(const Term *Factor) const;
  /// The products that do not hold `Factor`.
  Polynomial without(const Term *Factor) const;
  /// The quotient, if `Divisor` divides every coefficient.
  std::optional<Polynomial> dividedBy(int64_t Divisor) const;
  /// The quotient, if nothing is left over.
  std::optional<Polynomial> dividedBy(const Polynomial &Divisor) const;
  const Term *toTerm(Terms &T) const;
  /// As C++, if every factor has a name.
  std::optional<std::string> spelling() const;

private:
  void add(const Product &Factors, int64_t Coefficient);

  Sum Products;
};

/// Multiplies terms out, and remembers the results.
class Expander {
public:
  enum LoopMode : uint8_t {
    /// A loop variable is a factor.
    KeepLoopVariables,
    /// A loop variable that grows by a fixed step becomes `start + step * v`,
    /// where the factor `v`, the variable's own term, counts the iterations.
    CountIterations,
  };

  explicit Expander(LoopMode Mode = KeepLoopVariables,
                    Bindings Values = Bindings())
      : Mode(Mode), Values(std::move(Values)) {}

  Polynomial operator()(const Term *Root);

private:
  Polynomial expand(const Term *Root);

  LoopMode Mode;
  Bindings Values;
  llvm::DenseMap<const Term *, Polynomial> Known;
};

/// What each iteration adds to a `Recurrence` term, if that is always the same.
std::optional<Polynomial> stepOf(const Term *Recurrent);

/// How often a loop runs at most, if it counts up or down to a bound. Else
/// null.
const Term *tripCount(const Loop &Repeated, Terms &T);

/// Whether a term differs between the iterations of a loop.
bool changesIn(const Term *Root, const Loop &Repeated);

} // namespace cudalint

#endif
