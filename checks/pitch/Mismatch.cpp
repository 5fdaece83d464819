#include "checks/pitch/PitchChecks.h"
#include "checks/pitch/PitchRepairs.h"
#include "llvm/Support/FormatVariadic.h"

namespace cudalint {

std::vector<Finding> checkPitchMismatch(Program &P, OptionLookup /*Option*/) {
  PitchRepairs &Repairs = P.memo<PitchRepairs>();
  PitchFindings Findings(P);
  for (const RowUse &Use : Repairs.Uses) {
    if (Use.Steps != RowUse::Foreign)
      continue;
    Finding *New = Findings.add(
        Use.Site, Use.Path,
        llvm::formatv("{0} is addressed with the pitch of {1}, {2}",
                      quoted(*Use.Buffer), quoted(*Use.Other),
                      Use.Buffer->Pitch ? "whose rows have another width"
                                        : "but its own rows are packed"),
        /*Alone=*/Use.Call);
    if (!New)
      continue;
    Findings.noteAllocation(*New, *Use.Buffer);
    Findings.noteAllocation(*New, *Use.Other);
    Findings.noteWay(*New, Use.Path, Use.Where);
    if (Use.Pitch)
      New->offer([&] { return Repairs.of(&Use); });
  }
  return Findings.take();
}

} // namespace cudalint
