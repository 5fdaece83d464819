#include "runtime/trial/Comparison.h"
#include "runtime/base/Text.h"
#include <algorithm>

namespace cudalint::verify {
namespace {

/// A few runs do not show the whole spread of the original's results.
constexpr double NoiseMargin = 8;

/// Beyond half of a type's digits, a difference is a race and not rounding.
double largestNoise(Scalar Type) {
  return isReal(Type) ? std::pow(2, -fractionBits(Type) / 2.0) : 0;
}

std::string placeOf(const Mismatch &M) {
  return text("{}[{}]{}{}", M.Buffer, M.Index, M.Field.empty() ? "" : ".",
              M.Field);
}

Outcome rejection(const Difference &D, double Tolerance) {
  const Mismatch &M = D.Worst;
  Outcome O = Outcome::of(
      Verdict::Different,
      text("{} is {} where the original gives {}; {} {} in the {} scenario{}",
           placeOf(M), M.Actual, M.Expected, M.Count,
           M.Count == 1 ? "value differs" : "values differ", M.Scenario,
           Tolerance > 0 ? text("; the tolerance is {:.2g}", Tolerance) : ""));
  O.Where = M;
  return O;
}

} // namespace

std::string spellValue(Scalar Type, uint64_t Bits) {
  if (isReal(Type)) {
    double Value = decodeReal(Type, Bits);
    if (std::isnan(Value))
      return text("NaN ({:#x})", Bits);
    return Type == Scalar::F64 ? text("{}", Value) : text("{}", float(Value));
  }
  unsigned Unused = 64 - 8 * sizeOf(Type);
  if (isSigned(Type))
    return text("{}", int64_t(Bits << Unused) >> Unused);
  return Type == Scalar::Pointer ? text("{:#x}", Bits) : text("{}", Bits);
}

void Comparison::sawOutputs(const std::vector<Output> &Outputs) {
  for (const Output &O : Outputs) {
    if (O.Changed == 0)
      continue;
    Output &Sum = Written.try_emplace(O.Target, O).first->second;
    Sum.Finite = std::max(Sum.Finite, O.Finite);
  }
}

void Comparison::sawOriginal(const std::vector<Difference> &Differences) {
  for (const Difference &D : Differences)
    if (Difference &Worst = Noise.try_emplace(D.Target, D).first->second;
        D.Error > Worst.Error)
      Worst = D;
}

void Comparison::sawRewrite(const std::vector<Difference> &Differences) {
  Seen.insert(Seen.end(), Differences.begin(), Differences.end());
}

std::optional<double> Comparison::toleranceFor(unsigned Target) const {
  auto Found = Noise.find(Target);
  if (Found == Noise.end())
    return Declared;
  const Difference &D = Found->second;
  if (D.Error > largestNoise(D.Type))
    return std::nullopt;
  double LastDigit = std::pow(2, -fractionBits(D.Type));
  return std::max(Declared, NoiseMargin * std::max(D.Error, LastDigit));
}

bool Comparison::isRacedFlag(unsigned Target) const {
  return Written.contains(Target) && Written.at(Target).IsFlag &&
         !toleranceFor(Target) &&
         std::ranges::any_of(
             Written, [](const auto &Other) { return !Other.second.IsFlag; });
}

std::string Comparison::refusal() const {
  for (const auto &[Target, D] : Noise)
    if (!toleranceFor(Target) && !isRacedFlag(Target))
      return text(
          "the original differs from itself: {} was {}, then {} (in the "
          "{} scenario); it may have a race on these inputs",
          placeOf(D.Worst), D.Worst.Expected, D.Worst.Actual, D.Worst.Scenario);
  if (Written.empty())
    return "the original changes no memory on these inputs";
  for (const auto &[Target, O] : Written)
    if (O.Finite == 0)
      return text("the original writes only NaN or infinity to '{}' on these "
                  "inputs",
                  O.Name);
  return "";
}

Outcome Comparison::decide() const {
  Outcome Pass = Outcome::of(Verdict::Identical, "");
  for (const Difference &D : Seen) {
    std::optional<double> Tolerance = toleranceFor(D.Target);
    if (!Tolerance)
      continue;
    if (*Tolerance == 0 || D.Error > *Tolerance)
      return rejection(D, *Tolerance);
    Pass.Result = Verdict::WithinTolerance;
    Pass.Tolerance = std::max(Pass.Tolerance, *Tolerance);
    Pass.LargestError = std::max(Pass.LargestError, D.Error);
  }
  if (std::string Reason = refusal(); !Reason.empty())
    return Outcome::of(Verdict::NotVerified, Reason);
  if (Pass.Result == Verdict::WithinTolerance)
    Pass.Reason =
        text("relative error at most {:.2g}; {:.2g} is allowed, as {}",
             Pass.LargestError, Pass.Tolerance,
             Pass.Tolerance > Declared ? "the original differs from itself"
                                       : "the rewrite reorders arithmetic");
  for (const auto &[Target, O] : Written)
    if (isRacedFlag(Target))
      Pass.Reason += text(
          "{}'{}' was not compared, as the original's threads race to set it",
          Pass.Reason.empty() ? "" : "; ", O.Name);
  return Pass;
}

} // namespace cudalint::verify
