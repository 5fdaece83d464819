#include "checks/access/tile/Division.h"
#include "checks/analysis/ast/Source.h"
#include "checks/rewrite/edit/Spelling.h"
#include "checks/rewrite/steps/Profit.h"
#include "clang/Basic/CharInfo.h"

using namespace clang;

namespace cudalint {

std::vector<const Access *> Division::in(const KernelTrace &Trace) const {
  std::vector<const Access *> Own;
  for (const Access &A : Trace.Accesses)
    if (llvm::any_of(Tiled, [&](const Access *Same) {
          return Same->Site->getSourceRange() == A.Site->getSourceRange();
        }))
      Own.push_back(&A);
  return Own;
}

static Division divide(const Target &Wanted, const KernelPrediction &AlongY,
                       bool Turned) {
  Division Result{.Turned = Turned};
  for (const auto [X, Y] : llvm::zip(Wanted.Under.Accesses, AlongY.Accesses)) {
    const Prediction &Own = Turned ? Y : X;
    const Prediction &Other = Turned ? X : Y;
    if (Turned && X.State == Prediction::Unknown && X.Sectors == 0)
      Result.WhyRefused = "the effect on '" +
                          textOf(X.Subject->Site, Wanted.Unit.context()) +
                          "' cannot be predicted";
    if (Own.wastes(WastefulRatio) && !Other.wastes(WastefulRatio) &&
        Other.State != Prediction::Unreached)
      Result.Tiled.push_back(X.Subject);
  }
  return Result;
}

namespace {
/// All findings of a kernel ask for the same one.
struct PredictionsAlongY {
  explicit PredictionsAlongY(Program & /*Unit*/) {}

  std::map<const KernelPrediction *, KernelPrediction> Predictions;
};
} // namespace

std::vector<Division> divisionsOf(const Target &Wanted) {
  if (Wanted.Under.Launched.Block[1] == 1)
    return {};
  const auto [Known, IsNew] =
      Wanted.Unit.memo<PredictionsAlongY>().Predictions.try_emplace(
          &Wanted.Under);
  if (IsNew)
    Known->second = predictAnew(Wanted, Wanted.Unit.trace(Wanted.Subject),
                                Wanted.Under.Launched, YFirst);
  const KernelPrediction &AlongY = Known->second;
  std::vector<Division> Ways = {divide(Wanted, AlongY, false),
                                divide(Wanted, AlongY, true)};
  // Either the order along y is no help, or it suits everything.
  if (Ways[1].Tiled.empty() ||
      !llvm::all_of(Wanted.Wasteful, [&](const Prediction *P) {
        return llvm::is_contained(Ways[0].Tiled, P->Subject);
      }))
    return {};
  // Loads are better moved than stores, which early returns get in the way of.
  const auto Rank = [](const Division &Way) {
    return std::pair(Way.Tiled.size(),
                     llvm::count_if(Way.Tiled, std::mem_fn(&Access::writes)));
  };
  if (Rank(Ways[1]) < Rank(Ways[0]))
    std::swap(Ways[0], Ways[1]);
  return Ways;
}

std::string tileNameFor(const Access &A) {
  const std::string &Buffer = A.Address->Base->About->Name;
  return isValidAsciiIdentifier(Buffer) ? Buffer + "Tile" : "tile";
}

std::string spellCellType(const Access &A, const FunctionDecl *Kernel,
                          Editor &Edits) {
  const QualType Type = A.Site->getType();
  const std::string Spelled = spellElementType(A.Site, Kernel);
  if (Spelled.empty() || !Type.isTrivialType(Edits.context()))
    Edits.refuse("a tile of '" + textOf(Type, Edits.context()) +
                 "' cannot be declared");
  return Spelled;
}

} // namespace cudalint
