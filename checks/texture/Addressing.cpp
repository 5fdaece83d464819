#include "checks/texture/Addressing.h"
#include "checks/analysis/ast/Source.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using llvm::formatv;

namespace cudalint {

static void checkRead(const TextureRead &Read, TextureFindings &Out) {
  const Texture &From = *Read.From;
  const StringRef Name = calleeName(Read.Made->Site);
  const SourceLocation Where = Read.Made->Site->getBeginLoc();
  if (From.Reference || From.Memory == TextureMemory::Unknown)
    return;
  if (From.Memory == TextureMemory::Linear && Name != "tex1Dfetch") {
    if (Finding *Made = Out.add(
            Where, formatv("'{0}' cannot read a texture over linear memory: "
                           "use 'tex1Dfetch', which does not filter, or an "
                           "array",
                           Name)))
      Out.noteTexture(*Made, From);
  } else if (Name == "tex2Dgather" && From.WithoutGather) {
    if (Finding *Made = Out.add(
            Where, formatv("CUDA supports 'tex2Dgather' only on an array that "
                           "is made with '{0}'",
                           From.IsDriver ? "CUDA_ARRAY3D_TEXTURE_GATHER"
                                         : "cudaArrayTextureGather")))
      Out.noteCall(*Made, *From.WithoutGather, "the array is allocated here");
  }
}

static void checkSize(const Texture &Made, Program &Unit,
                      TextureFindings &Out) {
  if (!Made.Bytes || !Made.Format || sizeFactorOf(Made.Bytes.Value) != 0)
    return;
  const Allocation *Memory = Unit.host().allocationOf(Made.Start.Value);
  const int64_t Texel = Made.Format->channels() * Made.Format->bits() / 8;
  // A number may be a part of the buffer by chance.
  if (Memory && Memory->Address == Made.Start.Value && Texel > 1 &&
      sizeFactorOf(Memory->Bytes) == Texel && !Made.Bytes.Value->is(Op::Div) &&
      Expander()(Made.Bytes.Value) * Polynomial(Texel) ==
          Expander()(Memory->Bytes))
    Out.add(Made, Made.Bytes.Source,
            formatv("'sizeInBytes' counts {0}-byte texels here, so the texture "
                    "ends early, and fetches beyond it give zero",
                    Texel));
}

/// Whether neighbouring threads come to columns that are no texels' starts.
static bool isMisaligned(const SurfaceAccess &Made, int64_t Size, Terms &T) {
  bool Selects = false;
  walk(Made.Guard, [&](const Term *Part) {
    Selects |= Part->has(FromThread) &&
               (Part->is(Op::Rem) || Part->is(Op::And) || Part->is(Op::Equal));
    return !Selects;
  });
  const auto Step = Expander(Expander::CountIterations)(Made.Column)
                        .coefficient(T.builtin(Op::ThreadIdx, 0))
                        .constant();
  return !Selects && Size > 1 && Step && *Step % Size != 0;
}

static void checkSurfaces(Program &Unit, TextureFindings &Out) {
  for (const Kernel &K : Unit.kernels()) {
    if (K.Guessed || !Unit.whyNotAnalysed(K).empty())
      continue;
    for (const SurfaceAccess &Made : Unit.trace(K).Surfaces)
      if (isMisaligned(Made, Unit.arena().Types.sizeOf(Made.Type),
                       Unit.arena().T))
        Out.add(Made.ColumnSite->getBeginLoc(),
                formatv("'{0}' takes its x in bytes: multiply it by "
                        "'sizeof({1})'",
                        calleeName(Made.Site),
                        textOf(Made.Type, Unit.context())));
  }
}

void checkAddressing(Program &Unit, const Textures &Known,
                     TextureFindings &Out) {
  for (const TextureRead &Read : Known.Reads)
    checkRead(Read, Out);
  for (const Texture &Made : Known.All)
    checkSize(Made, Unit, Out);
  checkSurfaces(Unit, Out);
}

} // namespace cudalint
