// swap-axes for a kernel whose launches are all in view: x and y change places
// in the kernel and in the launches.

#include "checks/access/swap/SwapAxes.h"
#include "checks/analysis/ast/Source.h"
#include "checks/analysis/warp/LaunchConfig.h"
#include "checks/rewrite/legality/IndexUses.h"
#include "checks/rewrite/legality/LaunchSites.h"
#include "clang/AST/Attr.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using llvm::formatv;

namespace cudalint {

/// `axesOf`, unless a macro or a variable outside the function gives the shape,
/// which another build may choose differently.
static SmallVector<const Expr *, 3> ownAxesOf(const Expr *Extent,
                                              const FunctionDecl *Holder) {
  const VarDecl *Variable = variableNamedBy(Extent);
  if (Variable
          ? !Variable->isLocalVarDecl() || Variable->getEndLoc().isMacroID() ||
                Extent->getBeginLoc().isMacroID()
          : Extent->getBeginLoc().isMacroID())
    return {};
  return axesOf(Extent, Holder);
}

/// Whether x and y are equal in every run, and every build.
static bool isSquare(const Expr *Extent, const FunctionDecl *Holder) {
  const auto Axes = ownAxesOf(Extent, Holder);
  Editor Trial(Holder->getASTContext());
  return Axes.size() >= 2 &&
         !Axes[0]->HasSideEffects(Holder->getASTContext()) &&
         Trial.text(Axes[0]) == Trial.text(Axes[1]) && !Trial.refused();
}

/// A grid may be far wider than it may be high.
static bool canSwapGrid(const LaunchSite &Site) {
  const auto Axes = ownAxesOf(Site.grid(), Site.Holder);
  const auto *Width = Axes.size() >= 2
                          ? dyn_cast<IntegerLiteral>(Axes[0]->IgnoreImpCasts())
                          : nullptr;
  return isSquare(Site.grid(), Site.Holder) ||
         (Width && Width->getLocation().isFileID() &&
          Width->getValue().ule(HighestGrid));
}

static void swapExtent(const Expr *Extent, const FunctionDecl *Holder,
                       Editor &Edits) {
  if (isSquare(Extent, Holder))
    return;
  const auto Axes = ownAxesOf(Extent, Holder);
  if (variableNamedBy(Extent)) {
    const bool Flat = !Axes.empty() && Axes.size() < 3;
    Edits.replace(
        Extent->getSourceRange(),
        formatv(Flat ? "dim3({0}.y, {0}.x)" : "dim3({0}.y, {0}.x, {0}.z)",
                Edits.text(nameCopiedBy(Extent))));
  } else if (Axes.size() >= 2 &&
             !Extent->HasSideEffects(Holder->getASTContext(), false)) {
    Edits.replace(Axes[0]->getSourceRange(), Edits.text(Axes[1]));
    Edits.replace(Axes[1]->getSourceRange(), Edits.text(Axes[0]));
  } else {
    Edits.refuse("a launch's shape is not a plain dim3");
  }
}

RewriteResult swapWithLaunches(const Target &Wanted, const KernelTraits &Traits,
                               Fix Draft) {
  const FunctionDecl *Kernel = Wanted.Subject.Written;
  Editor Edits(Kernel->getASTContext());
  const LaunchSites Launches = findLaunchSites(Wanted.Unit, Wanted.Subject);
  if (!Launches.IsClosed ||
      llvm::any_of(Launches.Sites, [&](const LaunchSite &Site) {
        return hasConditional(Site.Holder->getSourceRange(),
                              Wanted.Unit.context());
      }))
    Edits.refuse("other files or builds may launch it");
  if (Traits.IndexReaders.contains(Op::BlockDim) ||
      Traits.IndexReaders.contains(Op::ThreadIdx))
    Edits.refuse("a function that it calls reads the thread's position");
  const bool WithGrid = llvm::all_of(Launches.Sites, canSwapGrid) &&
                        !Kernel->hasAttr<CUDAClusterDimsAttr>() &&
                        !Traits.IndexReaders.contains(Op::BlockIdx) &&
                        !Traits.IndexReaders.contains(Op::GridDim);
  for (const LaunchSite &Site : Launches.Sites) {
    swapExtent(Site.block(), Site.Holder, Edits);
    if (WithGrid)
      swapExtent(Site.grid(), Site.Holder, Edits);
  }
  for (const IndexUse &Use : findIndexUses(Kernel, Edits))
    if (Use.Read.Axis < 2 && (WithGrid || Use.Read.Variable == Op::ThreadIdx ||
                              Use.Read.Variable == Op::BlockDim)) {
      // A macro that is given only the axis may put it to other variables too.
      Edits.text(Use.Range);
      Edits.replace(Use.AxisName, Use.Read.Axis == 0 ? "y" : "x");
    }
  Draft.Title = "swap x and y in the kernel and its launches";
  Draft.ChangedInterfaces = {Kernel};
  Draft.Launch = {.SwapsBlock = true, .SwapsGrid = WithGrid};
  return Edits.finish(std::move(Draft));
}

} // namespace cudalint
