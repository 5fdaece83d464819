#ifndef CUDALINT_CHECKS_PITCH_PITCHCHECKS_H
#define CUDALINT_CHECKS_PITCH_PITCHCHECKS_H

#include "checks/check/Check.h"
#include "checks/pitch/BufferNames.h"
#include <set>

namespace cudalint {

CheckFamily pitchFamily();

std::vector<Finding> checkPitchIgnored(Program &P, OptionLookup Option);
std::vector<Finding> checkPitchMismatch(Program &P, OptionLookup Option);
std::vector<Finding> checkPitchUnits(Program &P, OptionLookup Option);

/// Gathers the findings of a pitch check. A place is reported once, and places
/// of one function with the same message make one finding.
class PitchFindings {
public:
  explicit PitchFindings(Program &P) : P(P) {}

  /// Gives the finding if it is a new one, for notes and a fix to be added.
  /// `Alone` keeps it out of any group, as it needs a fix of its own.
  Finding *add(const clang::Expr *Site, const CallPath *Path,
               std::string Message, bool Alone = true);
  /// Notes where a buffer is allocated.
  void noteAllocation(Finding &To, const Allocation &Buffer,
                      BufferNames &Names);
  /// Notes the way to the fault: host calls, the launch, and device calls.
  void noteWay(Finding &To, const CallPath *Path, LaunchContext Where);
  void note(Finding &To, const clang::Expr *Site, std::string Message);

  std::vector<Finding> take() { return {Findings.begin(), Findings.end()}; }

private:
  void noteCalls(Finding &To, const CallPath *Path);

  Program &P;
  std::deque<Finding> Findings;
  std::map<std::pair<const clang::FunctionDecl *, std::string>, Finding *>
      Groups;
  std::set<clang::SourceLocation> Reported;
};

} // namespace cudalint

#endif
