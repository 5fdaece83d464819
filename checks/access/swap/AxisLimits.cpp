#include "checks/access/swap/AxisLimits.h"
#include "checks/rewrite/legality/Instantiations.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace cudalint {
namespace {

/// The upper limits that a trace's guards set for positions along one axis.
class LimitFinder {
public:
  LimitFinder(const KernelTrace &Trace, const Term *Position)
      : Position(Position) {
    for (const Access &A : Trace.Accesses)
      collect(A.Guard, true);
  }

  std::vector<Polynomial> Limits;

private:
  void collect(const Term *Test, bool Holds) {
    if (!Seen.insert({Test, Holds}).second)
      return;
    if (Test->is(Op::Not))
      return collect((*Test)[0], !Holds);
    if (Test->is(Op::LogicalAnd) || Test->is(Op::LogicalOr)) {
      collect((*Test)[0], Holds);
      return collect((*Test)[1], Holds);
    }
    if (!Test->isComparison() || Test->is(Op::Equal))
      return;
    const Polynomial Room = Expand((*Test)[Holds]) - Expand((*Test)[!Holds]);
    if (Room.coefficient(Position).constant().value_or(0) >= 0)
      return;
    Polynomial Limit = Room;
    for (const auto &Factors : llvm::make_first_range(Room.products()))
      for (const Term *Factor : Factors)
        if (!Factor->is(Op::Load) && Factor->has(FromIndex | FromShape))
          Limit = Limit.without(Factor);
    if (!Limit.constant() && !llvm::is_contained(Limits, Limit))
      Limits.push_back(std::move(Limit));
  }

  const Term *Position;
  Expander Expand{Expander::CountIterations};
  llvm::DenseSet<std::pair<const Term *, unsigned>> Seen;
};

} // namespace

/// Whether a value has a name at the top of the kernel.
static bool isNamedAtTop(const Term *Factor, const KernelTrace &Trace) {
  if (Factor->is(Op::Load))
    return (*Factor)[0]->is(Op::Region) &&
           (*Factor)[0]->space() == Space::Constant &&
           (*Factor)[0]->About->Declaration &&
           (*Factor)[0]->About->Declaration->getName() == Factor->About->Name &&
           (*Factor)[0]
               ->About->Declaration->getDeclContext()
               ->isTranslationUnit();
  return Factor->is(Op::Symbol) &&
         (isa_and_nonnull<ParmVarDecl>(Factor->About->Declaration) ||
          llvm::is_contained(Trace.Constants, Factor));
}

/// Whether a launch in view, or this build, makes the data narrow.
static bool isKnownNarrow(const Target &Wanted, const Term *Position) {
  Program &Unit = Wanted.Unit;
  for (const Kernel *Instance : instantiationsOf(Unit, Wanted.Subject))
    for (const KernelPrediction &Under : Unit.predictions(*Instance))
      for (const Polynomial &Limit :
           LimitFinder(Unit.trace(*Instance), Position).Limits)
        if (Warp(Under.Launched, Unit.ranges(*Instance), {})
                .evaluate(Limit.toTerm(Unit.arena().T))
                .Values[0] < WarpSize)
          return true;
  return false;
}

std::optional<std::vector<std::string>> spellWidthTests(const Target &Wanted,
                                                        unsigned Axis) {
  Terms &T = Wanted.Unit.arena().T;
  const Term *Position = T.builtin(Op::ThreadIdx, Axis);
  const KernelTrace &Trace =
      rigorousTrace(Wanted.Unit, Wanted.Subject, Rigour::AnyBuild);
  const std::vector<Polynomial> AlongX =
      LimitFinder(Trace, T.builtin(Op::ThreadIdx, 0)).Limits;
  std::vector<std::string> Tests;
  for (const Polynomial &Limit : LimitFinder(Trace, Position).Limits) {
    if (llvm::is_contained(AlongX, Limit))
      continue;
    const std::optional<std::string> Spelled = Limit.spelling();
    if (!Spelled)
      return std::nullopt;
    for (const auto &Factors : llvm::make_first_range(Limit.products()))
      if (!llvm::all_of(Factors, [&](const Term *Factor) {
            return isNamedAtTop(Factor, Trace);
          }))
        return std::nullopt;
    Tests.push_back(llvm::formatv("{0} >= {1}", *Spelled, WarpSize));
  }
  if (!Tests.empty() && isKnownNarrow(Wanted, Position))
    return std::nullopt;
  return Tests;
}

} // namespace cudalint
