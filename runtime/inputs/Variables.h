#ifndef CUDALINT_RUNTIME_INPUTS_VARIABLES_H
#define CUDALINT_RUNTIME_INPUTS_VARIABLES_H

#include "runtime/inputs/Plan.h"

namespace cudalint::verify {

/// Values that the user gave, by variable name.
using Overrides = std::map<std::string, Number>;

/// Which of the many possible problems to make.
struct Shape {
  /// A power of two near the value of each size.
  int64_t Scale = 64;
  /// Sizes are multiples of the scale, and not odd.
  bool Round = false;
  /// All sizes have one value.
  bool Equal = false;
  /// Picks other proportions and settings. Variant 0 does the most work.
  unsigned Variant = 0;
};

/// Gives a kernel's open variables values that suit how it uses them. Names
/// play no part.
class VariableChooser {
public:
  VariableChooser(const Kernel &K, const Overrides &Given);

  /// Throws an Error if the shape gives no valid launch.
  Plan plan(Shape S) const;

private:
  enum class Role : uint8_t {
    Size,    ///< Grows with the scale.
    Stride,  ///< Only spaces rows out, so it must hold a row.
    Setting, ///< A flag, a count of passes, a block size: takes `Choices`.
  };
  struct Use {
    Role Kind = Role::Size;
    std::vector<Number> Choices;
    /// The largest size with which the launch is valid.
    Number Cap = Infinity;
    /// The bytes by which one unit of a stride moves an address.
    Number Scale = 0;
  };

  void findFlags();
  void findBlockSizes();
  void findStrides();
  void findCaps();
  void findSmallValues();
  Number strideFor(unsigned Index, const Plan &Packed, bool Round) const;
  std::optional<Plan> probe(unsigned Index, Number Value, int64_t Scale) const;
  void set(unsigned Index, std::vector<Number> Choices);

  const Kernel &K;
  std::vector<Use> Uses;
};

} // namespace cudalint::verify

#endif
