// cuda-texture-channels: formats that do not exist, and fetches and copies that
// contradict a format.

#include "checks/analysis/ast/Source.h"
#include "checks/texture/ArrayHandles.h"
#include "checks/texture/Checks.h"
#include "checks/texture/TextureFindings.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using llvm::formatv;

namespace cudalint {

/// What to write instead of an unsupported format. Empty if nothing is evident.
static std::string remedy(const TexelFormat &Format) {
  TexelFormat Padded = Format;
  Padded.Widths[3] = Format.bits();
  if (Format.channels() == 3 && Padded.isSupported())
    return formatv("textures have 1, 2 or 4 channels; use '{0}'",
                   Padded.name());
  if (Format.bits() == 64 && Format.channels() <= 2)
    return formatv("channels have at most 32 bits; use 'int{0}' and join the "
                   "halves after the fetch",
                   2 * Format.channels());
  return "";
}

static std::string complaint(QualType Texel, Program &Unit) {
  const auto Format = formatOfType(Texel, Unit.arena().Types);
  const std::string Name = textOf(Texel, Unit.context());
  std::string Advice = Format ? remedy(*Format) : "";
  if (StringRef(Name).starts_with("__half"))
    Advice = "use 'cudaCreateChannelDescHalf' or one of its kin";
  if (Advice.empty())
    Advice = "use an 8-, 16- or 32-bit scalar, or CUDA's vector of 2 or 4";
  return formatv("there is no channel format for '{0}': {1}", Name, Advice);
}

static std::string complaint(const TexelFormat &Format, Program &Unit) {
  if (const QualType Texel = describedType(Format.Source); !Texel.isNull())
    return complaint(Texel, Unit);
  if (Format.channels() == 0)
    return "the channel format has no channels";
  std::string Advice = remedy(Format);
  if (Format.Kind == TexelFormat::None)
    Advice = "its kind is 'cudaChannelFormatKindNone'";
  if (Advice.empty())
    Advice =
        formatv("a texel has 1, 2 or 4 equal channels of {0} bits",
                Format.Kind == TexelFormat::Float ? "16 or 32" : "8, 16 or 32");
  return formatv("there is no channel format of {0:$[, ]} bits: {1}",
                 llvm::make_range(Format.Widths.begin(), Format.Widths.end()),
                 Advice);
}

static void checkFormats(Program &Unit, const Textures &Known,
                         TextureFindings &Out) {
  for (const auto &[Call, Format] : Known.Formats)
    if (!Format.isSupported())
      if (Finding *Made = Out.add(
              (Format.Source ? Format.Source : Call->Site)->getBeginLoc(),
              complaint(Format, Unit)))
        Out.noteCall(*Made, *Call, "'" + Call->Name.str() + "' fails here");

  // Generic code may ask whether a type has a format, but nobody asks that of
  // a three-component vector, wherever the answer goes.
  Layouts &Types = Unit.arena().Types;
  for (const ApiCall &Call : Unit.host().Calls) {
    const QualType Texel = describedType(Call.Site);
    if (!Texel.isNull() && Types.of(Texel).Leaves.size() == 3 &&
        isLibrary(Call.Site->getDirectCallee()) && isSound(Call, Unit.index()))
      if (Finding *Made =
              Out.add(Call.Site->getBeginLoc(), complaint(Texel, Unit)))
        Out.noteCallers(*Made, Call);
  }

  for (const TextureReference &Reference : findTextureReferences(Unit.index()))
    if (const auto Format = formatOfType(Reference.Texel, Types);
        Format && !Format->isSupported())
      Out.add(Reference.Variable->getLocation(),
              complaint(Reference.Texel, Unit));
}

/// Whether the kernel takes the fetched bits for another type on purpose.
static bool isReinterpreted(const Fetch &Made, const KernelTrace &Trace) {
  bool Found = false;
  for (const auto &[Site, Value] : Trace.DataValues) {
    const auto *Call = dyn_cast<CallExpr>(Site);
    const StringRef Name = Call ? calleeName(Call) : "";
    if (Name.contains("_as_") || Name == "__hiloint2double")
      walk(Value, [&](const Term *Part) {
        Found |= llvm::is_contained(Made.Components, Part);
        return !Found;
      });
  }
  return Found;
}

/// How a fetch contradicts its texture. Empty if it does not. Taking fewer
/// channels, a wider integer or the other signedness loses no bits.
static std::string contradiction(const TextureRead &Read, Program &Unit) {
  const Texture &From = *Read.From;
  const auto Fetched = formatOfType(Read.Made->Type, Unit.arena().Types);
  if (!Fetched || !From.Format)
    return "";
  const TexelFormat &Held = *From.Format;
  const bool Floats = !Held.isInteger() || From.NormalizedRead.isOn();
  const bool Integers = Held.isInteger() && From.NormalizedRead.isOff();
  if (((Floats && Fetched->isInteger()) ||
       (Integers && !Fetched->isInteger())) &&
      !isReinterpreted(*Read.Made, Unit.trace(*Read.Reader))) {
    if (Integers)
      return "it gives integers, whose bits are taken for floats";
    return Held.isInteger() ? "a normalized read gives floats, whose bits are "
                              "taken for integers"
                            : "it gives floats, whose bits are taken for "
                              "integers";
  }
  if (Integers && Fetched->isInteger() && Fetched->bits() < Held.bits())
    return formatv("only {0} of a channel's {1} bits are kept", Fetched->bits(),
                   Held.bits());
  if (Fetched->channels() > Held.channels() &&
      !calleeName(Read.Made->Site).contains("gather"))
    return formatv("only {0} of the {1} components can hold data",
                   Held.channels(), Fetched->channels());
  return "";
}

static void checkFetches(Program &Unit, const Textures &Known,
                         TextureFindings &Out) {
  // A kernel that also fetches the right type chooses between them as it runs.
  llvm::DenseSet<std::pair<const Texture *, const FunctionDecl *>> Agreeing;
  std::vector<std::pair<const TextureRead *, std::string>> Faults;
  for (const TextureRead &Read : Known.Reads)
    if (std::string Why = contradiction(Read, Unit); Why.empty())
      Agreeing.insert({Read.From, Read.Reader->Written});
    else
      Faults.emplace_back(&Read, std::move(Why));

  for (const auto &[Read, Why] : Faults) {
    const Texture &From = *Read->From;
    if (Agreeing.contains({&From, Read->Reader->Written}) || !From.Format)
      continue;
    if (Finding *Made = Out.add(
            From, Read->Made->Site,
            formatv("a texture of '{0}' is fetched as '{1}': {2}",
                    From.Format->name(),
                    textOf(Read->Made->Type.getCanonicalType(), Unit.context()),
                    Why))) {
      Made->Subject = Read->Reader;
      Out.noteFormat(*Made, From);
    }
  }
}

std::vector<Finding> checkTextureChannels(Program &Unit,
                                          OptionLookup /*Option*/) {
  const Textures Known = findTextures(Unit);
  TextureFindings Out(Unit.context());
  checkFormats(Unit, Known, Out);
  checkFetches(Unit, Known, Out);
  checkArrayHandles(Unit, Out);
  return Out.take();
}

} // namespace cudalint
