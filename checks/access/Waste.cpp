#include "checks/access/Waste.h"
#include "checks/access/Impact.h"
#include "checks/access/Rewrites.h"
#include "checks/analysis/Program.h"
#include "checks/analysis/ast/Source.h"
#include "checks/analysis/warp/Reach.h"
#include "llvm/Support/FormatVariadic.h"
#include <cmath>

using namespace clang;
using llvm::formatv;

namespace cudalint {

namespace {

/// The wasteful accesses of one function that share a cause.
struct Group {
  const Kernel *Subject = nullptr;
  const KernelPrediction *Under = nullptr;
  std::string Cause;
  std::map<SourceLocation, const Prediction *> Sites;
};

} // namespace

/// "reads 32 sectors of 'a' where 4 would do"
static std::string describeCost(const Prediction &P,
                                const ASTContext &Context) {
  const Access &A = *P.Subject;
  static constexpr llvm::StringLiteral Verbs[] = {"reads", "writes", "updates"};
  std::string Buffer = A.Address->Base->About->Name;
  if (Buffer.empty())
    Buffer = textOf(A.Site, Context);
  return formatv("{0} {1}{2} sectors of '{3}' where {4} would do",
                 Verbs[static_cast<unsigned>(A.Kind)],
                 P.State == Prediction::Indirect ? "up to " : "",
                 std::lround(P.Sectors), Buffer, std::lround(P.Ideal));
}

static Note describeSetting(const Kernel &K, const LaunchConfig &Launched,
                            const Program &P) {
  const ASTContext &Context = P.context();
  if (!K.Feeds.empty())
    return {placeOf(Launched.From ? Launched.From->Site->getBeginLoc()
                                  : K.Written->getLocation(),
                    Context),
            K.Feeds.front() >= Feed::Index
                ? formatv("a library runs '{0}' with neighbouring items in "
                          "neighbouring threads",
                          K.Name)
                      .str()
                : formatv("a library runs '{0}', in blocks of {1} threads{2}",
                          K.Name, Launched.shape(),
                          Launched.Assumed ? " (assumed)" : "")
                      .str()};
  if (!Launched.From)
    return {
        placeOf(K.Written->getLocation(), Context),
        formatv(
            P.isUnlaunched(K)
                ? "nothing in the project launches '{0}': blocks of {1} "
                  "threads are assumed"
                : "no launch of '{0}' is in view: blocks of {1} threads are "
                  "assumed",
            K.Name, Launched.shape())};
  return {placeOf(Launched.From->Site->getBeginLoc(), Context),
          formatv(Launched.Assumed
                      ? "'{0}' is launched here with a block shape chosen at "
                        "run time: {1} is assumed"
                      : "'{0}' is launched here with blocks of {1} threads",
                  K.Name, Launched.shape())};
}

static Finding report(Program &P, const Group &Found, const CostModel &Time,
                      const llvm::DenseMap<SourceLocation, double> &Wasted) {
  const ASTContext &Context = P.context();
  Finding Result{.Subject = Found.Subject, .Under = Found.Under};
  std::vector<const Prediction *> Accesses;
  for (const auto &[Where, Wasteful] : Found.Sites) {
    const std::string Cost = describeCost(*Wasteful, Context);
    if (Result.Sites.empty()) {
      Result.Where = Where;
      Result.Message = "each warp " + Cost + ": " + Found.Cause;
    } else {
      Result.Notes.push_back({Where, "for the same reason, it " + Cost});
    }
    Result.Sites.push_back(Where);
    Result.Cost += Wasted.lookup(Where);
    Accesses.push_back(Wasteful);
  }
  Result.Matters =
      P.isUnlaunched(*Found.Subject) ? Impact::Low : impactOf(Accesses, Time);
  for (const CallPath *Path = Accesses.front()->Subject->Path; Path->Caller;
       Path = Path->Caller)
    if (!isLibrary(Path->Caller->Function))
      Result.Notes.push_back(
          {placeOf(Path->Site->getBeginLoc(), Context),
           "'" + Path->Function->getNameAsString() + "' is called here"});
  Result.Notes.push_back(
      describeSetting(*Found.Subject, Found.Under->Launched, P));
  if (const Access &First = *Accesses.front()->Subject;
      P.trace(*Found.Subject).Contiguous.contains(First.Address->Base))
    Result.Notes.push_back({Result.Where, "'" +
                                              First.Address->Base->About->Name +
                                              "' is taken to be contiguous"});
  // The rewrites take for granted that what they are to mend is wasteful.
  llvm::erase_if(Accesses, [](const Prediction *Mild) {
    return !Mild->wastes(WastefulRatio);
  });
  if (!Accesses.empty())
    Result.Rewrite = [&P, Subject = Found.Subject, Under = Found.Under,
                      Accesses](FixesWanted Which) {
      return offerRewrites(
          {P, *Subject, *Under, Accesses, Which == FixesWanted::Variants},
          Which);
    };
  return Result;
}

/// Below the usual ratio, the model has not made sure that waste is there
/// whatever the run-time values.
static bool isWorthAWarning(const Prediction &P, double Threshold) {
  return P.wastes(Threshold) && (P.wastes(WastefulRatio) || !P.Pattern.Varies);
}

std::vector<Finding> findWaste(Program &P, WasteKind Kind, double Threshold) {
  // A place is reported once, under the first instantiation and the costliest
  // launch that make it wasteful.
  llvm::DenseSet<SourceLocation> Reported;
  std::vector<Finding> Findings;
  for (const Kernel &K : P.kernels())
    for (const KernelPrediction &Under : P.predictions(K)) {
      using Key = std::pair<const FunctionDecl *, std::string>;
      llvm::MapVector<Key, Group, std::map<Key, unsigned>> Groups;
      llvm::DenseMap<SourceLocation, double> Wasted;
      Reach Warps(Under.Launched, P.ranges(K));
      for (const Prediction &Predicted : Under.Accesses) {
        if (!isWorthAWarning(Predicted, Threshold))
          continue;
        const Access &A = *Predicted.Subject;
        const SourceLocation Where =
            placeOf(A.Site->getBeginLoc(), P.context());
        if (Reported.contains(Where) && !Wasted.contains(Where))
          continue;
        const Waste Found = diagnose(Predicted, Under.Launched, P.arena());
        if (Found.Kind != Kind)
          continue;
        // One place may both load and store, or be reached by several calls.
        Wasted[Where] += (Predicted.Sectors - Predicted.Ideal) *
                         Predicted.Moves.Count * Predicted.Repeats *
                         Warps.sharePassing(A.Guard);
        if (!Reported.insert(Where).second)
          continue;
        Groups
            .try_emplace({writtenForm(A.Path->Function), Found.Cause},
                         Group{&K, &Under, Found.Cause})
            .first->second.Sites.try_emplace(Where, &Predicted);
      }
      if (Groups.empty())
        continue;
      const CostModel Time(P.trace(K), P.ranges(K), Under);
      for (const Group &Found : llvm::make_second_range(Groups))
        Findings.push_back(report(P, Found, Time, Wasted));
    }
  return Findings;
}

} // namespace cudalint
