#include "tool/merge/Rank.h"
#include "checks/Catalog.h"
#include "tool/merge/Report.h"
#include <cmath>

using namespace llvm;

namespace cudalint {

static Concern concernOf(const FindingResult &F) {
  return findCheck(F.Check)->About;
}

/// Waste goes by its kernel's measured time, where there is one.
static auto keyOf(const ReportedFinding &F) {
  const bool IsWaste = concernOf(F) == Concern::Performance;
  const double Time = IsWaste ? F.KernelMicroseconds : 0;
  return std::tuple(F.Matters == Impact::Low && Time == 0, F.IsUnlaunched,
                    concernOf(F), -Time, F.Matters == Impact::Low, ~F.Cost);
}

void rankFindings(Report &R, Order Listed) {
  std::vector<ReportedFinding *> Ranked;
  append_range(Ranked, make_pointer_range(R.Findings));
  stable_sort(Ranked, [](const ReportedFinding *A, const ReportedFinding *B) {
    return keyOf(*A) < keyOf(*B);
  });
  for (const auto [Index, F] : enumerate(Ranked))
    F->Rank = Index + 1;
  if (Listed == Order::Cost)
    sort(R.Findings, [](const ReportedFinding &A, const ReportedFinding &B) {
      return A.Rank < B.Rank;
    });
}

double priorityOf(const FindingResult &F) {
  if (F.IsUnlaunched)
    return 0;
  switch (concernOf(F)) {
  case Concern::Correctness:
    return 100;
  case Concern::ErrorHandling:
    return 90;
  case Concern::Performance:
    // Ten points for each power of ten, in steps of a half.
    return std::min(80.0, std::round(20 * std::log10(F.Cost + 1)) / 2);
  }
  llvm_unreachable("not a Concern");
}

} // namespace cudalint
