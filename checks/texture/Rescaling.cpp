#include "checks/texture/Rescaling.h"
#include "checks/analysis/ast/Source.h"
#include "checks/texture/TextureSettings.h"
#include "llvm/Support/FormatVariadic.h"
#include <bit>
#include <cmath>

using namespace clang;
using llvm::formatv;

namespace cudalint {

/// Weights that add up to 1 within this make a blend, as for luminance.
static constexpr double BlendTolerance = 0.02;

static std::optional<double> realOf(const Term *Value) {
  return Value->is(Op::FloatConstant)
             ? std::optional(std::bit_cast<double>(Value->Value))
             : std::nullopt;
}

/// The other operand of an operation with one constant, and that constant.
static std::pair<const Term *, double> splitConstant(const Term *Value,
                                                     Op Kind) {
  if (Value->is(Kind))
    for (const unsigned Side : {1U, 0U})
      if (const auto Constant = realOf((*Value)[Side]))
        return {(*Value)[1 - Side], *Constant};
  return {nullptr, 0};
}

/// What a term multiplies or divides by a constant, and the resulting factor.
static std::pair<const Term *, double> splitFactor(const Term *Value) {
  if (const auto Divisor =
          Value->is(Op::RealDiv) ? realOf((*Value)[1]) : std::nullopt)
    return {(*Value)[0], 1 / *Divisor};
  return splitConstant(Value, Op::RealMul);
}

static bool dependsOn(ArrayRef<const Term *> Roots, const Term *Wanted) {
  bool Found = false;
  walk(Roots, [&](const Term *Part) {
    Found |= Part == Wanted;
    return !Found;
  });
  return Found;
}

namespace {

/// Follows fetched values that one kernel takes to be normalized.
class NormalizedValues {
public:
  NormalizedValues(const KernelTrace &Trace, const ASTContext &Context)
      : Trace(Trace), Context(Context) {}

  void add(const Fetch &Made) {
    for (const Term *Component : Made.Components)
      Gains[Component] = 1;
  }

  /// What a value is where every texel reads as 1, if it is a weighted sum of
  /// texels with constant weights.
  std::optional<double> gain(const Term *Value) {
    if (const auto Known = Gains.find(Value); Known != Gains.end())
      return Known->second;
    std::optional<double> Gain;
    if (const auto [Scaled, Factor] = splitFactor(Value); Scaled) {
      if (const auto Inner = gain(Scaled))
        Gain = *Inner * Factor;
    } else if (Value->is(Op::ToReal)) {
      Gain = gain((*Value)[0]);
    } else if (Value->is(Op::RealAdd)) {
      const auto A = gain((*Value)[0]);
      const auto B = gain((*Value)[1]);
      if (A && B)
        Gain = std::abs(*A + *B - 1) < BlendTolerance ? 1 : *A + *B;
    }
    return Gains[Value] = Gain;
  }

  /// Whether a conversion leaves only 0 and 1 of the texels' range.
  bool isTruncated(const Expr *Site, const Term *Value,
                   const std::optional<TexelFormat> &Format) {
    if (!Value->is(Op::ToInteger) || !isa<CastExpr>(Site))
      return false;
    // Rounding to an `int` may be meant as a threshold.
    const auto [Rounded, Half] = splitConstant((*Value)[0], Op::RealAdd);
    return gain(Half == 0.5 && Format && hasWidth(Site, *Format)
                    ? Rounded
                    : (*Value)[0]) == 1;
  }

  /// Whether a product is evidently meant to give back the texels' integers,
  /// and does not.
  bool isNearMiss(const Term *Value, const TexelFormat &Format) {
    const auto Gain = splitFactor(Value).first ? gain(Value) : std::nullopt;
    if (!Gain)
      return false;
    const double Error = *Gain - static_cast<double>(Format.peak());
    TexelFormat Twin = Format;
    Twin.Kind = Format.Kind == TexelFormat::Signed ? TexelFormat::Unsigned
                                                   : TexelFormat::Signed;
    const bool OtherSignedness = *Gain == static_cast<double>(Twin.peak());
    if (!OtherSignedness && (std::abs(Error) < 0.25 || std::abs(Error) > 1))
      return false;
    if (isIndex(Value))
      return false;
    bool BackToTexel = false;
    for (const auto &[Site, User] : Trace.DataValues) {
      const auto [Shifted, Offset] = splitConstant(User, Op::RealAdd);
      // Part of a longer product, or `v * 127.5 + 127.5` into another range.
      if (splitFactor(User).first == Value ||
          (Shifted == Value && std::abs(std::abs(Offset) - *Gain) <= 1))
        return false;
      // `v * 254 + 1` ends at the peak on purpose.
      if (Shifted == Value && Offset >= 1 && Error + Offset == 0)
        return false;
      const bool Truncates = User->is(Op::ToInteger) && (*User)[0] == Value;
      // `(int)(v * 255.99f)` and `min(v * 256, 255)` give every texel back.
      if (Truncates && Format.Kind == TexelFormat::Unsigned && Error > 0 &&
          Error < 1)
        return false;
      if (Error == 1 && Format.Kind == TexelFormat::Unsigned &&
          limits(Site, User) && dependsOn(User, Value))
        return false;
      BackToTexel |= hasWidth(Site, Format) &&
                     Site->getType()->isSignedIntegerType() ==
                         (Format.Kind == TexelFormat::Signed) &&
                     dependsOn(User, Value);
    }
    return !OtherSignedness || BackToTexel;
  }

  /// Whether a product would give back the texels' integers if they had been
  /// normalized. `255.f * v / largest` stretches them instead.
  bool scalesByPeak(const Term *Value, const TexelFormat &Format) {
    const auto [Scaled, Factor] = splitConstant(Value, Op::RealMul);
    if (!Scaled || Factor != static_cast<double>(Format.peak()) ||
        gain(Scaled) != 1)
      return false;
    bool BackToTexel = false, ScaledAgain = false;
    for (const auto &[Site, User] : Trace.DataValues) {
      const Term *Converted = User->is(Op::ToInteger) ? (*User)[0] : nullptr;
      BackToTexel |= Converted && hasWidth(Site, Format) &&
                     (Converted == Value ||
                      splitConstant(Converted, Op::RealAdd).first == Value);
      ScaledAgain |= (User->is(Op::RealMul) || User->is(Op::RealDiv)) &&
                     User != Value && dependsOn(User, Value);
    }
    return BackToTexel || !ScaledAgain;
  }

private:
  bool hasWidth(const Expr *Site, const TexelFormat &Format) const {
    return Site->getType()->isIntegerType() &&
           std::cmp_equal(Context.getIntWidth(Site->getType()), Format.bits());
  }

  static bool limits(const Expr *Site, const Term *Value) {
    const auto *Call = dyn_cast<CallExpr>(Site);
    return Value->is(Op::Min) || Value->is(Op::Select) ||
           (Call && calleeName(Call).contains("min"));
  }

  /// A table or a histogram has its own size.
  bool isIndex(const Term *Value) const {
    std::vector<const Term *> Indices;
    for (const Access &Made : Trace.Accesses)
      Indices.push_back(Made.Address);
    for (const Fetch &Made : Trace.Fetches)
      llvm::append_range(Indices, Made.Coordinates);
    return dependsOn(Indices, Value);
  }

  const KernelTrace &Trace;
  const ASTContext &Context;
  llvm::DenseMap<const Term *, std::optional<double>> Gains;
};

} // namespace

/// Whether every fetch of the kernel's that feeds an expression needs the same
/// factor, in all launches and in all kernels that share the code.
static bool servesOneScale(const Expr *Product, int64_t Peak, Program &Unit,
                           const Textures &Known) {
  for (const Kernel &Reader : Unit.kernels()) {
    if (!Unit.whyNotAnalysed(Reader).empty())
      continue;
    const KernelTrace &Trace = Unit.trace(Reader);
    for (const auto &[Site, Value] : Trace.DataValues) {
      if (Site->getSourceRange() != Product->getSourceRange())
        continue;
      bool Fed = false;
      for (const TextureRead &Read : Known.Reads) {
        if (Read.Reader != &Reader ||
            llvm::none_of(Read.Made->Components, [&](const Term *Component) {
              return dependsOn(Value, Component);
            }))
          continue;
        if (Known.Unidentified.contains(Read.Made) || !Read.From->Format ||
            !Read.From->NormalizedRead.isOn() ||
            Read.From->Format->peak() != Peak)
          return false;
        Fed = true;
      }
      if (!Fed)
        return false;
    }
  }
  return true;
}

static void checkValues(NormalizedValues &Values, const Kernel &Reader,
                        const Texture &From, Program &Unit,
                        const Textures &Known, TextureFindings &Out) {
  const std::optional<TexelFormat> &Format = From.Format;
  llvm::DenseSet<const Term *> Judged;
  for (const auto &[Site, Value] : Unit.trace(Reader).DataValues) {
    if (!Judged.insert(Value).second)
      continue;
    Finding *Found = nullptr;
    if (Values.isTruncated(Site, Value, Format)) {
      Found = Out.add(
          From, Site,
          formatv("a normalized read, which is at most 1, is converted to "
                  "'{0}' unscaled: multiply it by {1} first",
                  textOf(Site->getType(), Unit.context()),
                  Format ? std::to_string(Format->peak())
                         : "the largest texel value"));
    } else if (Format && Values.isNearMiss(Value, *Format)) {
      const double Gain = Values.gain(Value).value_or(0);
      Found = Out.add(From, Site,
                      formatv("a normalized read of '{0}' is scaled back by "
                              "{1}, but it was divided by {2}",
                              Format->name(), llvm::format("%.7g", Gain),
                              Format->peak()));
      if (Found)
        Found->offer(
            [&Unit, Site, Gain, Peak = Format->peak(),
             Alone = servesOneScale(Site, Format->peak(), Unit, Known)] {
              return Alone ? correctScale(Site, Gain, Peak, Unit.context())
                           : Refusal{CorrectScale.str(),
                                     "the code scales other values too"};
            });
    }
    if (Found) {
      Found->Subject = &Reader;
      Out.noteFormat(*Found, From);
    }
  }
}

/// A fetch of integers is never normalized, so its texture need not be in view.
static void checkIntegerReads(const Kernel &Reader, Program &Unit,
                              const Textures &Known, TextureFindings &Out) {
  const KernelTrace &Trace = Unit.trace(Reader);
  std::map<std::string, std::pair<TexelFormat, NormalizedValues>> ByType;
  for (const Fetch &Made : Trace.Fetches) {
    const auto Fetched = formatOfType(Made.Type, Unit.arena().Types);
    // There the fetch has the wrong type, and the factor is right.
    const auto IsNormalized = [&](const TextureRead &Read) {
      return Read.Made == &Made && Read.From->NormalizedRead.isOn();
    };
    if (Fetched && Fetched->isSupported() && Fetched->isInteger() &&
        Fetched->bits() < 32 && llvm::none_of(Known.Reads, IsNormalized))
      ByType
          .try_emplace(Fetched->name(), *Fetched,
                       NormalizedValues(Trace, Unit.context()))
          .first->second.second.add(Made);
  }
  for (auto &[Name, Followed] : ByType) {
    auto &[Format, Values] = Followed;
    llvm::DenseSet<const Term *> Judged;
    Finding *Found = nullptr;
    for (const auto &[Site, Value] : Trace.DataValues) {
      if (!Judged.insert(Value).second || !Values.scalesByPeak(Value, Format))
        continue;
      if (Found) {
        Out.addSite(*Found, Site->getBeginLoc());
        Out.note(*Found, Site->getBeginLoc(), "the same happens here");
        continue;
      }
      Found = Out.add(Site->getBeginLoc(),
                      formatv("'{0}' texels are fetched as integers, up to "
                              "{1}, but are multiplied by {1} as if they were "
                              "normalized",
                              Name, Format.peak()));
      if (Found)
        Found->Subject = &Reader;
    }
  }
}

void checkRescaling(Program &Unit, const Textures &Known,
                    TextureFindings &Out) {
  llvm::MapVector<std::pair<const Kernel *, const Texture *>, NormalizedValues>
      Followed;
  for (const auto &[From, Reader, Made] : Known.Reads) {
    const auto Fetched = formatOfType(Made->Type, Unit.arena().Types);
    if (From->NormalizedRead.isOn() && Fetched && !Fetched->isInteger() &&
        (!From->Format ||
         (From->Format->isInteger() && From->Format->bits() < 32)))
      Followed.try_emplace({Reader, From}, Unit.trace(*Reader), Unit.context())
          .first->second.add(*Made);
  }
  for (auto &[Key, Values] : Followed)
    checkValues(Values, *Key.first, *Key.second, Unit, Known, Out);
  for (const Kernel &Reader : Unit.kernels())
    if (!Reader.Guessed && Unit.whyNotAnalysed(Reader).empty())
      checkIntegerReads(Reader, Unit, Known, Out);
}

} // namespace cudalint
