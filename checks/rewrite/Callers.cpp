#include "checks/rewrite/Callers.h"
#include "checks/analysis/Pitches.h"
#include "checks/analysis/Setting.h"
#include "checks/rewrite/Configurable.h"
#include "checks/rewrite/Instantiations.h"
#include "checks/rewrite/KernelTraits.h"
#include "checks/rewrite/LaunchSites.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace cudalint {

static constexpr int64_t StaticSharedLimit = 48 * 1024;

/// Whether another unit could enter the path halfway, with other values. A unit
/// with `main` is taken to be the one that does the calling.
static bool isClosed(const CallPath *Path) {
  bool Exported = false;
  for (; Path->Caller; Path = Path->Caller)
    Exported |= Path->Function->isExternallyVisible();
  return !Exported || Path->Function->isMain();
}

Callers::Callers(Program &Unit, const Kernel &Subject)
    : Unit(Unit), Subject(Subject) {
  const LaunchSites Written = findLaunchSites(Unit, Subject);
  for (const Kernel *Instance : instantiationsOf(Unit, Subject))
    llvm::append_range(Launches, Unit.launches(*Instance));
  const auto IsTraced = [&](const LaunchSite &Site) {
    return llvm::any_of(
        Launches, [&](const Launch *From) { return From->Site == Site.Call; });
  };
  if (!Written.Incomplete.empty() || !llvm::all_of(Written.Sites, IsTraced) ||
      !llvm::all_of(Launches, [&](const Launch *From) {
        return isClosed(From->Path) && isSound(From->Path, Unit.index());
      }))
    Launches.clear();
}

static std::optional<std::array<unsigned, 3>> shapeOf(const Launch &From) {
  if (const auto *Call = dyn_cast<CUDAKernelCallExpr>(From.Site);
      Call && isConfigurable(LaunchSite{Call}.block(), From.Path))
    return std::nullopt;
  std::array<unsigned, 3> Shape = {};
  for (const auto [Extent, Value] : llvm::zip(Shape, From.Block)) {
    const int64_t Constant = Value->constant().value_or(0);
    if (Constant < 1 || Constant > Callers::MostThreads)
      return std::nullopt;
    Extent = Constant;
  }
  return Shape;
}

std::optional<std::array<unsigned, 3>> Callers::block() const {
  const auto Shapes = llvm::map_range(
      Launches, [](const Launch *From) { return shapeOf(*From); });
  return !Launches.empty() && llvm::all_equal(llvm::to_vector(Shapes))
             ? *Shapes.begin()
             : std::nullopt;
}

unsigned Callers::maxThreads() const {
  unsigned Most = Launches.empty() ? MostThreads : 1;
  for (const Launch *From : Launches) {
    const auto Shape = shapeOf(*From);
    Most = std::max(Most, Shape ? (*Shape)[0] * (*Shape)[1] * (*Shape)[2]
                                : MostThreads);
  }
  // A template's bound may be another in an instantiation elsewhere.
  const unsigned Bound = launchBound(Subject.Written);
  const CallPath Alone{.Function = Subject.Written};
  if (!Bound ||
      isConfigurable(
          Subject.Written->getAttr<CUDALaunchBoundsAttr>()->getMaxThreads(),
          &Alone))
    return Most;
  return std::min(Most, Bound);
}

static bool isRestricted(const Term *Base) {
  const auto *Parameter =
      dyn_cast_or_null<ParmVarDecl>(Base->About->Declaration);
  return Parameter && Parameter->getType().isRestrictQualified();
}

bool Callers::mayAlias(const Term *A, const Term *B) const {
  if (!A || !B || A == B)
    return true;
  if (A->space() != B->space())
    return A->space() == Space::Unknown || B->space() == Space::Unknown;
  if ((A->is(Op::Region) && B->is(Op::Region)) || isRestricted(A) ||
      isRestricted(B))
    return false;
  if (Launches.empty())
    return true;
  // Other instantiations have symbols of their own, in the same positions.
  const auto &Parameters = Unit.trace(Subject).Parameters;
  const auto Passed = [&](const Launch *From,
                          const Term *Base) -> const Term * {
    if (Base->is(Op::Region))
      return Base;
    for (const auto [Symbols, Values] : llvm::zip(Parameters, From->Arguments))
      for (const auto [Symbol, Value] : llvm::zip(Symbols, Values))
        if (Symbol == Base)
          return Value->is(Op::Select) || Value->has(FromLoop) ? nullptr
                                                               : Value->Base;
    return nullptr;
  };
  return llvm::any_of(Launches, [&](const Launch *From) {
    const Term *First = Passed(From, A);
    const Term *Second = Passed(From, B);
    return !First || !Second || First == Second || !First->is(Op::Region) ||
           !Second->is(Op::Region);
  });
}

int64_t Callers::sharedRoom() const {
  int64_t Used = 0;
  for (const Kernel *Instance : instantiationsOf(Unit, Subject)) {
    llvm::DenseSet<const VarDecl *> Variables;
    for (const FunctionDecl *Function :
         Unit.index().reachableFrom(Instance->Function))
      forEach<DeclRefExpr>(
          Function->getBody(), [&](const DeclRefExpr *Reference) {
            if (Reference->getDecl()->hasAttr<CUDASharedAttr>())
              Variables.insert(cast<VarDecl>(Reference->getDecl()));
          });
    int64_t Own = 0;
    bool Dynamic = false;
    for (const VarDecl *Variable : Variables) {
      Own += llvm::alignTo(Unit.arena().Types.sizeOf(Variable->getType()), 16);
      Dynamic |= Variable->hasExternalStorage();
    }
    int64_t Requested = Dynamic && Launches.empty() ? StaticSharedLimit : 0;
    for (const Launch *From : Unit.launches(*Instance))
      Requested = std::max(
          Requested, From->SharedBytes->constant().value_or(StaticSharedLimit));
    Used = std::max(Used, Own + Requested);
  }
  return std::max<int64_t>(StaticSharedLimit - Used, 0);
}

} // namespace cudalint
