#include "runtime/report/Report.h"

namespace cudalint::verify {

int Report::exitStatus() const {
  int Status = 0;
  for (const Entry &E : Entries) {
    Verdict V = E.Result.Result;
    if (V == Verdict::Different || V == Verdict::Failed)
      return 1;
    if (V == Verdict::NotVerified)
      Status = 2;
  }
  return Status;
}

const char *nameOf(Verdict V) {
  constexpr const char *Names[] = {"identical", "within tolerance", "different",
                                   "failed",    "not verified",     "ready"};
  return Names[int(V)];
}

const char *nameOf(Speed S) {
  constexpr const char *Names[] = {"faster", "slower", "no measurable change"};
  return Names[int(S)];
}

} // namespace cudalint::verify
