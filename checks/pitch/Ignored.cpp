#include "checks/analysis/Prediction.h"
#include "checks/pitch/PitchChecks.h"
#include "checks/rewrite/PitchFixes.h"
#include "llvm/Support/FormatVariadic.h"

using llvm::formatv;

namespace cudalint {

static constexpr int64_t UsualAlignment = 512;

static std::string describe(const RowUse &Use, Program &P) {
  const std::string Buffer = quoted(*Use.Buffer);
  if (Use.Steps == RowUse::WrongSlice)
    return formatv(
        "slices of {0} are taken to have '{1}' rows, but were "
        "allocated with '{2}'",
        Buffer, Use.SliceRows.spelling().value_or(""),
        Pitches(P).exact(Use.Buffer->Height.Value).spelling().value_or(""));
  if (Use.Call && !Use.Pitch)
    return formatv("'{0}' treats the rows of {1} as packed, but they are a "
                   "pitch apart",
                   Use.Call->Name, Buffer);
  return "rows of " + Buffer +
         " are stepped through by their width, but they "
         "are a pitch apart";
}

static size_t orderOf(const RowUse &Use) {
  return Use.Call ? Use.Call->Order : Use.Where.From->Order;
}

static const CallPath *rootOf(const RowUse &Use) {
  const CallPath *Path = Use.Call ? Use.Path : Use.Where.From->Path;
  while (Path->Caller)
    Path = Path->Caller;
  return Path;
}

/// Whether the buffer has by then been given new, flat contents that are later
/// read back flat, with no more use of its pitch.
static bool isReusedFlat(const RowUse &Use, llvm::ArrayRef<RowUse> Uses) {
  const auto IsCopy = [&](const RowUse &Other, unsigned Side) {
    return Other.Buffer == Use.Buffer && Other.Call && !Other.Pitch &&
           Other.Steps == RowUse::Packed &&
           Other.Call->Name.contains("Memcpy") &&
           Other.Call->Arguments[Side].Value == Use.Buffer->Address;
  };
  return llvm::any_of(Uses, [&](const RowUse &Upload) {
    return IsCopy(Upload, 0) && orderOf(Upload) <= orderOf(Use) &&
           llvm::any_of(Uses,
                        [&](const RowUse &Download) {
                          return IsCopy(Download, 1) &&
                                 orderOf(Download) >= orderOf(Use);
                        }) &&
           llvm::all_of(Uses, [&](const RowUse &Other) {
             return Other.Buffer != Use.Buffer ||
                    (rootOf(Other) == rootOf(Upload) &&
                     (Other.Steps != RowUse::Pitched ||
                      orderOf(Other) < orderOf(Upload)));
           });
  });
}

std::vector<Finding> checkPitchIgnored(Program &P, OptionLookup /*Option*/) {
  const std::vector<RowUse> Uses = findRowUses(P);
  PitchFindings Findings(P);
  for (const RowUse &Use : Uses) {
    // A buffer that every user treats as flat is consistent, and large enough.
    const auto Padded = llvm::find_if(Uses, [&](const RowUse &Other) {
      return Other.Buffer == Use.Buffer && Other.Steps == RowUse::Pitched;
    });
    if (Use.Steps != RowUse::WrongSlice &&
        (Use.Steps != RowUse::Packed || Padded == Uses.end() ||
         isReusedFlat(Use, Uses)))
      continue;
    Finding *New =
        Findings.add(Use.Site, Use.Path, describe(Use, P), /*Alone=*/Use.Call);
    if (!New)
      continue;
    Findings.noteAllocation(*New, *Use.Buffer);
    if (Use.Steps == RowUse::Packed)
      Findings.note(*New, Padded->Site, "its pitch is used here");
    if (Use.Steps == RowUse::Packed &&
        Use.Buffer->Width.Value->constant().value_or(1) % UsualAlignment == 0)
      Findings.note(*New, Use.Buffer->Site,
                    "that width needs no padding on current GPUs, so the "
                    "mistake shows once it changes");
    Findings.noteWay(*New, Use.Path, Use.Where);
    // Any launch will do to run the fix: it holds for all of them.
    if (Use.Where.Subject)
      New->Under = &P.forecasts(*Use.Where.Subject).front();
    if (Use.Steps == RowUse::Packed)
      New->offer(Use.Call ? transferWithPitch(P, Use, Uses)
                          : indexThroughPitch(P, Use));
  }
  return Findings.take();
}

} // namespace cudalint
