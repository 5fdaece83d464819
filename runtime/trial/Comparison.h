#ifndef CUDALINT_RUNTIME_TRIAL_COMPARISON_H
#define CUDALINT_RUNTIME_TRIAL_COMPARISON_H

#include "runtime/bundle/Scalar.h"
#include "runtime/trial/Outcome.h"
#include <map>

namespace cudalint::verify {

/// How one buffer differs from what the original's first run left in it.
struct Difference {
  unsigned Target = 0;
  Mismatch Worst;
  Scalar Type = Scalar::U8;
  /// Relative; infinite where no tolerance could excuse it.
  double Error = 0;
};

/// What the original's first run changed in one buffer.
struct Output {
  unsigned Target = 0;
  std::string Name;
  uint64_t Changed = 0, Finite = 0;
  /// The kernel can write only one value of it.
  bool IsFlag = false;
};

/// A value in enough digits to tell it from its neighbours.
std::string spellValue(Scalar Type, uint64_t Bits);

/// Gathers the evidence of all scenarios and gives the verdict. It waits for
/// all of them because an original that sums in no fixed order may repeat
/// itself on a small problem by chance.
class Comparison {
public:
  /// `Declared` is the tolerance that the candidate asks for.
  explicit Comparison(double Declared) : Declared(Declared) {}

  void sawOutputs(const std::vector<Output> &Outputs);
  void sawOriginal(const std::vector<Difference> &Differences);
  void sawRewrite(const std::vector<Difference> &Differences);

  /// Why agreement with the original would prove nothing, if it would not.
  std::string refusal() const;
  Outcome decide() const;

private:
  /// Whether threads race only for a flag, such as the number of some bad
  /// element, beside results that can be compared.
  bool isRacedFlag(unsigned Target) const;
  /// The tolerance for a buffer, or nothing if the original is not repeatable.
  std::optional<double> toleranceFor(unsigned Target) const;

  double Declared;
  std::map<unsigned, Output> Written;
  std::map<unsigned, Difference> Noise;
  std::vector<Difference> Seen;
};

} // namespace cudalint::verify

#endif
