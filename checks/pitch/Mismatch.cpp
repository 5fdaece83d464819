#include "checks/analysis/ast/Source.h"
#include "checks/pitch/PitchChecks.h"
#include "checks/pitch/PitchRepairs.h"
#include "checks/pitch/faults/Extents.h"
#include "checks/pitch/faults/UnreadStrides.h"
#include "llvm/Support/FormatVariadic.h"

using llvm::formatv;

namespace cudalint {

static llvm::StringRef differenceIn(const RowUse &Use, Pitches &Host) {
  if (!Use.Buffer->Pitch)
    return "but its own rows are packed";
  const Polynomial Own = Host.exact(Use.Buffer->Width.Value);
  const Polynomial Other = Host.exact(Use.Other->Width.Value);
  // Widths that are given separately may be equal in every run.
  return (Own - Other).constant() || ratio(Own, Other) || ratio(Other, Own)
             ? "whose rows have another width"
             : "whose rows may have another width";
}

static void reportForeignPitches(Program &P, PitchFindings &Findings) {
  Pitches Host(P);
  PitchRepairs &Repairs = P.memo<PitchRepairs>();
  for (const RowUse &Use : Repairs.Uses) {
    if (Use.Steps != RowUse::Foreign)
      continue;
    BufferNames Names(P, Use.Path, Use.Where, Use.Call);
    const std::string Buffer = Names(*Use.Buffer);
    Finding *New = Findings.add(
        Use.Site, Use.Path,
        formatv("{0} is addressed with the pitch of {1}, {2}", Buffer,
                Names(*Use.Other), differenceIn(Use, Host)),
        /*Alone=*/Use.Call);
    if (!New)
      continue;
    Findings.noteAllocation(*New, *Use.Buffer, Names);
    Findings.noteAllocation(*New, *Use.Other, Names);
    Findings.noteWay(*New, Use.Path, Use.Where);
    if (Use.Pitch)
      New->offer([&] { return Repairs.of(&Use); });
  }
}

static void reportOverruns(Program &P, PitchFindings &Findings) {
  for (const auto &[Call, Packed, Buffer, Padded] : findOverruns(P)) {
    BufferNames Names(P, Call->Path, {}, Call);
    const std::string Name =
        Buffer ? Names(*Buffer) : "'" + Packed.Value->About->Name + "'";
    Finding *New = Findings.add(
        Call->Site, Call->Path,
        formatv("'{0}' runs past the end of {1}, whose rows are packed: its "
                "size counts the pitch of {2}",
                Call->Name, Name, Names(*Padded)));
    if (!New)
      continue;
    if (Buffer)
      Findings.noteAllocation(*New, *Buffer, Names);
    Findings.noteAllocation(*New, *Padded, Names);
    Findings.noteWay(*New, Call->Path, {});
  }
}

static void reportExchangedExtents(Program &P, PitchFindings &Findings) {
  for (const ExchangedExtents &Use : findExchangedExtents(P)) {
    BufferNames Names(P, Use.Path, Use.Where, Use.Call);
    Finding *New = Findings.add(
        Use.Site, Use.Path,
        formatv("width and height are exchanged between the allocation of {0} "
                "and this {1}",
                Use.Buffer ? Names(*Use.Buffer) : "the array",
                Use.Call ? "call" : "access"),
        /*Alone=*/false);
    if (!New)
      continue;
    if (Use.Buffer)
      Findings.noteAllocation(*New, *Use.Buffer, Names);
    else
      Findings.note(*New, Use.Array->Site, "the array is allocated here");
    Findings.noteWay(*New, Use.Path, Use.Where);
  }
}

static void reportUnreadStrides(Program &P, PitchFindings &Findings) {
  for (const UnreadStride &Fault : findUnreadStrides(P)) {
    const std::string &Buffer = Fault.Pointer->About->Name;
    const llvm::StringRef Unread = Fault.Unread->getName();
    for (const Access *Made : Fault.Accesses) {
      Finding *New = Findings.add(
          Made->Site, Made->Path,
          formatv("'{0}' is indexed with '{1}', the stride of '{2}', and '{3}' "
                  "is never read",
                  Buffer, Fault.Stride->About->Name, Fault.Owner->About->Name,
                  Unread),
          /*Alone=*/false);
      if (!New)
        continue;
      New->Notes.push_back({placeOf(Fault.Unread->getLocation(), P.context()),
                            formatv("'{0}' is declared here", Unread)});
      if (Fault.Witness)
        Findings.note(
            *New, Fault.Witness,
            formatv("'{0}' is the stride of '{1}' here", Unread, Buffer));
      Findings.noteWay(*New, Made->Path, {Fault.Subject});
    }
  }
}

std::vector<Finding> checkPitchMismatch(Program &P, OptionLookup /*Option*/) {
  PitchFindings Findings(P);
  reportForeignPitches(P, Findings);
  reportOverruns(P, Findings);
  reportExchangedExtents(P, Findings);
  reportUnreadStrides(P, Findings);
  return Findings.take();
}

} // namespace cudalint
