// cuda-texture-sampling: settings that the hardware rejects or ignores.

#include "checks/analysis/ast/Source.h"
#include "checks/texture/Addressing.h"
#include "checks/texture/Checks.h"
#include "checks/texture/Rescaling.h"
#include "checks/texture/TextureSettings.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using llvm::formatv;

namespace cudalint {

/// `cudaDeviceProp::texturePitchAlignment`, in bytes.
static constexpr int64_t PitchAlignment = 32;
/// `cudaDeviceProp::textureAlignment`.
static constexpr int64_t StartAlignment = 512;

static constexpr llvm::StringLiteral ModeNames[] = {"wrap", "clamp", "mirror",
                                                    "border"};

/// The axes that a texture has: by its memory, or else by how it is read.
static unsigned axesOf(const Texture &Made, const Textures &Known) {
  if (Made.Axes != 0)
    return Made.Axes;
  for (const TextureRead &Read : Known.Reads)
    if (const StringRef Name = calleeName(Read.Made->Site);
        Read.From == &Made && !Name.starts_with("texCube"))
      return Name[3] - '0';
  return 0;
}

static void checkRepeating(const Texture &Made, const Textures &Known,
                           const ASTContext &Context, TextureFindings &Out) {
  if (!Made.NormalizedCoordinates.isOff())
    return;
  SmallVector<const Expr *> Requests;
  int64_t First = WrapMode;
  for (const Choice &Mode : Made.Address) {
    // Code that also serves normalized textures has its mode for those.
    const auto Honours = [&](const Texture &Other) {
      return !Other.NormalizedCoordinates.isOff() &&
             llvm::any_of(Other.Address, [&](const Choice &Shared) {
               return Shared.Source == Mode.Source;
             });
    };
    if (!Mode.Source || !(Mode.is(WrapMode) || Mode.is(MirrorMode)) ||
        llvm::any_of(Known.All, Honours))
      continue;
    if (Requests.empty() && Mode.is(MirrorMode))
      First = MirrorMode;
    Requests.push_back(Mode.Source);
  }
  if (Requests.empty())
    return;
  Finding *Found = Out.add(
      Made, Requests.front(),
      formatv("{0} addressing has no effect with unnormalized coordinates: "
              "any read outside the texture clamps",
              ModeNames[First]));
  if (!Found)
    return;
  for (const Expr *Request : Requests)
    Out.addSite(*Found, Request->getBeginLoc());
  Found->offer(
      [Requests, &Context] { return spellOutClamp(Requests, Context); });
}

/// One mode on the leading axes and none on the rest is an oversight where the
/// default behaves differently.
static void checkForgottenAxes(const Texture &Made, const Textures &Known,
                               TextureFindings &Out) {
  const Choice &First = Made.Address.front();
  const unsigned Axes = axesOf(Made, Known);
  const auto Modes = ArrayRef(Made.Address).take_front(Axes);
  const auto Rest = Modes.drop_while([&](const Choice &Mode) {
    return Mode.Source && Mode.Value == First.Value;
  });
  if (!First.Source || !First.Value || Rest.empty() ||
      llvm::any_of(
          Rest, [](const Choice &Mode) { return Mode.Source || !Mode.Value; }))
    return;
  const bool Wraps =
      Rest.front().is(WrapMode) && Made.NormalizedCoordinates.isOn();
  if (!First.is(BorderMode) &&
      !(Wraps && (First.is(ClampMode) || First.is(MirrorMode))))
    return;
  const bool Clamps =
      Rest.front().is(ClampMode) || Made.NormalizedCoordinates.isOff();
  StringRef Outcome = Clamps ? "clamps" : "clamps or wraps";
  if (Wraps)
    Outcome = "wraps";
  Out.add(Made, First.Source,
          formatv("{0} addressing is set on {1} of the texture's {2} axes: any "
                  "read outside it along {3} {4}",
                  ModeNames[*First.Value], Axes - Rest.size(), Axes,
                  Rest.size() == 2 ? "y or z"
                                   : StringRef("xyz").substr(Axes - 1, 1),
                  Outcome));
}

static void checkReadMode(const Texture &Made, TextureFindings &Out) {
  if (!Made.Format)
    return;
  const TexelFormat &Format = *Made.Format;
  Finding *Found = nullptr;
  if (Made.NormalizedRead.isOn() &&
      (!Format.isInteger() || Format.bits() == 32))
    Found = Out.add(Made, Made.NormalizedRead.Source,
                    formatv("'{0}' texels cannot be read as normalized floats: "
                            "only 8- and 16-bit integers can",
                            Format.name()));
  else if (Made.LinearFilter.isOn() && Made.NormalizedRead.isOff() &&
           Format.isInteger() &&
           (Made.Memory != TextureMemory::Linear ||
            (!Made.IsDriver && !Made.Reference)))
    Found =
        Out.add(Made, Made.LinearFilter.Source,
                formatv("linear filtering needs floats, but '{0}' texels "
                        "are read as integers: {1}, or filter by point",
                        Format.name(),
                        Format.bits() < 32 ? "read them as normalized floats"
                                           : "store floats"));
  if (Found)
    Out.noteFormat(*Found, Made);
}

/// Whether the code around a call could be making sure of an alignment.
static bool testsAlignment(const ApiCall &Call) {
  bool Tests = false;
  for (const CallPath *Path = Call.Path; Path; Path = Path->Caller) {
    Tests |= !Path->Function->hasBody();
    forEach<BinaryOperator>(Path->Function->getBody(),
                            [&](const BinaryOperator *Binary) {
                              Tests |= Binary->getOpcode() == BO_Rem ||
                                       Binary->getOpcode() == BO_And;
                            });
  }
  return Tests;
}

static void checkPitch(const Texture &Made, Program &Unit,
                       TextureFindings &Out) {
  if (!Made.Pitch)
    return;
  const auto Report = [&](StringRef Fault) {
    Out.add(Made, Made.Pitch.Source,
            formatv("a texture's rows must be a multiple of {0} bytes apart, "
                    "but {1}: allocate them with '{2}'",
                    PitchAlignment, Fault,
                    Made.IsDriver ? "cuMemAllocPitch" : "cudaMallocPitch"));
  };
  if (const auto Bytes = constantOf(Made.Pitch)) {
    if (*Bytes % PitchAlignment != 0)
      Report("these are " + std::to_string(*Bytes));
    return;
  }
  // Packed rows of any width that the program is given.
  if (!Made.Format || !Made.Width || !Made.Width.Value->is(Op::Symbol) ||
      !Made.Width.Source || testsAlignment(*Made.Call))
    return;
  const Allocation *Memory = Unit.host().allocationOf(Made.Start.Value);
  const int64_t Texel = Made.Format->channels() * Made.Format->bits() / 8;
  if (Memory && !Memory->Pitch &&
      Expander()(Made.Pitch.Value) ==
          Polynomial(Made.Width.Value) * Polynomial(Texel))
    Report(
        formatv("these packed rows are so only if '{0}' is a multiple of {1}",
                textOf(Made.Width.Source, Unit.context()),
                PitchAlignment / Texel)
            .str());
}

/// A reference may start anywhere: binding it gives an offset back.
static void checkStart(const Texture &Made, Program &Unit,
                       TextureFindings &Out) {
  if (!Made.Start || Made.Reference)
    return;
  const auto [Base, Offset] = splitAddress(Made.Start.Value);
  const Allocation *Memory = Unit.host().allocationOf(Base);
  if (Memory && Memory->Address == Base && Offset % StartAlignment != 0)
    Out.add(Made, Made.Start.Source,
            formatv("a texture must start at a multiple of {0} bytes, but this "
                    "one starts {1} bytes into its allocation",
                    StartAlignment, Offset));
}

std::vector<Finding> checkTextureSampling(Program &Unit,
                                          OptionLookup /*Option*/) {
  const Textures Known = findTextures(Unit);
  TextureFindings Out(Unit.context());
  for (const Texture &Made : Known.All) {
    // Linear memory is fetched by index, with no addressing at all.
    if (Made.Memory != TextureMemory::Linear) {
      checkRepeating(Made, Known, Unit.context(), Out);
      checkForgottenAxes(Made, Known, Out);
    }
    checkReadMode(Made, Out);
    checkPitch(Made, Unit, Out);
    checkStart(Made, Unit, Out);
  }
  checkAddressing(Unit, Known, Out);
  checkRescaling(Unit, Known, Out);
  return Out.take();
}

} // namespace cudalint
