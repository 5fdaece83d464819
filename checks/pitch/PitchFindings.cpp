#include "checks/analysis/ast/Source.h"
#include "checks/pitch/PitchChecks.h"

using namespace clang;

namespace cudalint {

Finding *PitchFindings::add(const Expr *Site, const CallPath *Path,
                            std::string Message, bool Alone) {
  const SourceLocation Where = placeOf(Site->getBeginLoc(), P.context());
  if (!Reported.insert(Where).second)
    return nullptr;
  Finding *&Group = Groups[{writtenForm(Path->Function), Message}];
  if (Group && !Alone) {
    Group->Sites.push_back(Where);
    Group->Notes.push_back({Where, "the same happens here"});
    return nullptr;
  }
  return Group = &Findings.emplace_back(Finding{
             .Where = Where, .Message = std::move(Message), .Sites = {Where}});
}

void PitchFindings::note(Finding &To, const Expr *Site, std::string Message) {
  To.Notes.push_back(
      {placeOf(Site->getBeginLoc(), P.context()), std::move(Message)});
}

void PitchFindings::noteAllocation(Finding &To, const Allocation &Buffer,
                                   BufferNames &Names) {
  const std::string Name = Names(Buffer);
  std::string Message = Name + " is allocated here";
  if (!Buffer.Pitch)
    Message += ", with no padding";
  else if (Buffer.Width.Source && !isa<OpaqueValueExpr>(Buffer.Width.Source))
    Message += ", with padded rows of '" +
               textOf(Buffer.Width.Source, P.context()) + "' bytes";
  note(To, Buffer.Site, std::move(Message));
  // In a class or a helper, only the call tells one buffer from another.
  if (const CallPath *Maker = Buffer.Path;
      Name != "'" + Buffer.Address->About->Name + "'" && Maker->Site &&
      Maker->Caller && !isLibrary(Maker->Caller->Function))
    note(To, Maker->Site, Name + " comes from this call");
}

void PitchFindings::noteCalls(Finding &To, const CallPath *Path) {
  if (!Path->Caller)
    return;
  noteCalls(To, Path->Caller);
  if (!isLibrary(Path->Caller->Function))
    note(To, Path->Site,
         "'" + Path->Function->getNameAsString() + "' is called here");
}

void PitchFindings::noteWay(Finding &To, const CallPath *Path,
                            LaunchContext Where) {
  To.Subject = Where.Subject;
  if (Where.From) {
    noteCalls(To, Where.From->Path);
    note(To, Where.From->Site,
         "'" + Where.Subject->Name + "' is launched on it here");
  }
  noteCalls(To, Path);
}

} // namespace cudalint
