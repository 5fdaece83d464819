#include "checks/Explanation.h"
#include "checks/access/Waste.h"
#include "checks/analysis/Program.h"
#include "checks/analysis/ast/Source.h"
#include <set>

namespace cudalint {

static std::string verdictOn(const Prediction &P, const LaunchConfig &Launched,
                             Arena &Shared) {
  if (P.State >= Prediction::Unknown)
    return "unknown: " + P.Reason;
  if (P.State == Prediction::Indirect)
    return "indirect: " + P.Reason;
  if (P.wastes(WastefulRatio))
    return diagnose(P, Launched, Shared).Cause;
  if (P.Pattern.ActiveLanes == 1)
    return "one lane";
  if (P.Pattern.Runs == 1 && P.Pattern.Stride == 0 && P.Sectors == 1)
    return "broadcast";
  if (P.Sectors == P.Ideal)
    return "coalesced";
  if (P.Transient && P.WhenAligned > P.Ideal)
    return "coalesced after the first iterations";
  return P.WhenAligned == P.Ideal ? "coalesced, but not aligned to a sector"
                                  : "little waste";
}

std::vector<Explanation> explain(Program &P, const Kernel &K) {
  static constexpr llvm::StringLiteral Kinds[] = {"load", "store", "atomic"};
  std::vector<Explanation> Tables;
  for (const KernelPrediction &Under : P.predictions(K)) {
    const LaunchConfig &Launched = Under.Launched;
    Explanation &Table = Tables.emplace_back();
    Table.Shape =
        Launched.shape() + (Launched.Assumed ? " blocks (assumed)" : " blocks");
    if (Launched.From)
      Table.Launch = placeOf(Launched.From->Site->getBeginLoc(), P.context());
    std::set<std::tuple<const clang::Expr *, AccessKind, std::string>> Listed;
    for (const Prediction &Predicted : Under.Accesses) {
      const Access &A = *Predicted.Subject;
      if (A.space() == Space::Shared)
        continue;
      const std::string Verdict = verdictOn(Predicted, Launched, P.arena());
      const bool Known = Predicted.State == Prediction::Predicted;
      if (Listed.emplace(A.Site, A.Kind, Verdict).second)
        Table.Accesses.push_back(
            {.Where = placeOf(A.Site->getBeginLoc(), P.context()),
             .Text = textOf(A.Site, P.context()),
             .Kind = Kinds[static_cast<unsigned>(A.Kind)].str(),
             .Sectors = Known ? Predicted.Sectors : 0,
             .Ideal = Known ? Predicted.Ideal : 0,
             .Verdict = Verdict});
    }
  }
  return Tables;
}

std::pair<unsigned, unsigned> countAccesses(Program &P, const Kernel &K) {
  llvm::DenseSet<std::pair<const clang::Expr *, AccessKind>> All, Known;
  for (const KernelPrediction &Under : P.predictions(K))
    for (const Prediction &Predicted : Under.Accesses)
      if (const Access &A = *Predicted.Subject; A.space() != Space::Shared) {
        All.insert({A.Site, A.Kind});
        if (Predicted.State < Prediction::Unknown)
          Known.insert({A.Site, A.Kind});
      }
  return {All.size(), All.size() - Known.size()};
}

} // namespace cudalint
