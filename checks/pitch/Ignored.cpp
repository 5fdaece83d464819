#include "checks/analysis/warp/Prediction.h"
#include "checks/pitch/PitchChecks.h"
#include "checks/pitch/PitchRepairs.h"
#include "llvm/Support/FormatVariadic.h"

using llvm::formatv;

namespace cudalint {

static constexpr int64_t UsualAlignment = 512;

static std::string describe(const RowUse &Use, const std::string &Buffer,
                            Program &P) {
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

std::vector<Finding> checkPitchIgnored(Program &P, OptionLookup /*Option*/) {
  PitchRepairs &Repairs = P.memo<PitchRepairs>();
  const std::vector<RowUse> &Uses = Repairs.Uses;
  PitchFindings Findings(P);
  for (const RowUse &Use : Uses) {
    if (Use.Steps == RowUse::Foreign || !isFaulty(Use, Uses))
      continue;
    BufferNames Names(P, Use.Path, Use.Where, Use.Call);
    Finding *New =
        Findings.add(Use.Site, Use.Path, describe(Use, Names(*Use.Buffer), P),
                     /*Alone=*/Use.Call);
    if (!New)
      continue;
    Findings.noteAllocation(*New, *Use.Buffer, Names);
    if (Use.Steps == RowUse::Packed)
      Findings.note(*New, useByPitch(*Use.Buffer, Uses)->Site,
                    "its pitch is used here");
    if (Use.Steps == RowUse::Packed &&
        Use.Buffer->Width.Value->constant().value_or(1) % UsualAlignment == 0)
      Findings.note(*New, Use.Buffer->Site,
                    "that width needs no padding on current GPUs, so the "
                    "mistake shows once it changes");
    Findings.noteWay(*New, Use.Path, Use.Where);
    if (Use.Steps == RowUse::Packed)
      New->offer([&] { return Repairs.of(&Use); });
    // Any launch will do to run the fix: it holds for all of them.
    if (Use.Where.Subject)
      New->Under = &P.predictions(*Use.Where.Subject).front();
  }
  return Findings.take();
}

} // namespace cudalint
