// swap-axes: lets neighbouring lanes walk along the axis that is fast in
// memory. Each block keeps its work and each index its meaning; only which
// thread does what changes. So a kernel without races computes the same bits.

#include "checks/analysis/Source.h"
#include "checks/rewrite/Editor.h"
#include "checks/rewrite/IndexUses.h"
#include "checks/rewrite/Instantiations.h"
#include "checks/rewrite/KernelTraits.h"
#include "checks/rewrite/LaunchSites.h"
#include "checks/rewrite/Rewrites.h"
#include "clang/Lex/Lexer.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using llvm::formatv;

namespace cudalint {

static constexpr LaneOrder YFirst = {1, 0, 2};
static constexpr LaneOrder ZFirst = {2, 1, 0};
/// The share of its sectors that the kernel may keep and still count as better.
static constexpr double Improvement = 0.8;
static constexpr int64_t MaxGridHeight = 65535;

/// Why the order is no gain for the kernel as a whole. Empty if it is one.
static std::string objectionTo(LaneOrder Order, const Target &Wanted) {
  Program &Unit = Wanted.Unit;
  for (const Kernel *Instance : instantiationsOf(Unit, Wanted.Subject))
    for (const Forecast &Before : Unit.forecasts(*Instance)) {
      const Forecast After =
          predict(Unit.trace(*Instance), Unit.roles(*Instance),
                  Unit.arena().Types, Before.Launched, Order);
      double OldCost = 0;
      double NewCost = 0;
      for (const auto [Old, New] : llvm::zip(Before.Accesses, After.Accesses)) {
        const auto Text = [&] {
          return "'" + textOf(Old.Subject->Site, Unit.context()) + "'";
        };
        if (Old.State == Prediction::Unknown && Old.Sectors == 0)
          return "the effect on " + Text() + " cannot be predicted";
        if (New.wastes(WastefulRatio) &&
            llvm::is_contained(Wanted.Wasteful, &Old))
          return Text() + " would stay wasteful";
        if (New.wastes(WastefulRatio) && !Old.wastes(WastefulRatio))
          return Text() + " would become wasteful";
        if (Old.State != Prediction::Unreached &&
            New.State != Prediction::Unreached) {
          OldCost += Old.cost();
          NewCost += New.cost();
        }
      }
      if (NewCost > OldCost * (&Before == &Wanted.Under ? Improvement : 1))
        return "the kernel as a whole would not improve with blocks of " +
               Before.Launched.shape();
    }
  return "";
}

static RewriteResult permuteInBlock(const FunctionDecl *Kernel, LaneOrder Order,
                                    Fix Draft) {
  Editor Edits(Kernel->getASTContext());
  const std::vector<IndexUse> Uses = findIndexUses(Kernel, Edits);
  const std::string Rank = Edits.freshName("rank", Kernel);
  const bool Flat = Order == YFirst;
  std::vector<std::string> Lines = {
      formatv("// Neighbouring threads walk along {0}, the fast dimension in "
              "memory.",
              Flat ? "y" : "z"),
      formatv("const unsigned {0} = {1} * blockDim.x + threadIdx.x;", Rank,
              Flat ? "threadIdx.y"
                   : "(threadIdx.z * blockDim.y + threadIdx.y)")};
  const std::array<StringRef, 3> Formulas =
      Flat ? std::array<StringRef, 3>{"/ blockDim.y", "% blockDim.y", ""}
           : std::array<StringRef, 3>{"/ blockDim.z / blockDim.y",
                                      "/ blockDim.z % blockDim.y",
                                      "% blockDim.z"};
  for (unsigned Axis = 0; Axis < (Flat ? 2 : 3); ++Axis) {
    std::string Name;
    for (const IndexUse &Use : Uses) {
      if (Use.Read.Variable != Op::ThreadIdx || Use.Read.Axis != Axis)
        continue;
      if (Use.InLambda)
        Edits.refuse("a lambda that captures nothing reads 'threadIdx'");
      if (Name.empty()) {
        Name = Edits.freshName(std::string("thread") + "XYZ"[Axis], Kernel);
        Lines.push_back(formatv("const unsigned {0} = {1} {2};", Name, Rank,
                                Formulas[Axis]));
      }
      Edits.replace(Use.Range, Name);
    }
  }
  Edits.prepend(cast<CompoundStmt>(Kernel->getBody()), Lines);
  Draft.Title = formatv("let neighbouring threads of a block walk along {0}",
                        Flat ? "y" : "z");
  return Edits.finish(std::move(Draft));
}

/// Whether x and y are equal in every run, and every build.
static bool isSquare(const Expr *Extent, const FunctionDecl *Holder) {
  const ASTContext &Context = Holder->getASTContext();
  const auto Axes = axesOf(Extent, Holder);
  return Axes.size() >= 2 && !Axes[0]->HasSideEffects(Context) &&
         textOf(Axes[0], Context) == textOf(Axes[1], Context);
}

/// A grid may be far wider than it may be high.
static bool canSwapGrid(const LaunchSite &Site) {
  const auto Axes = axesOf(Site.grid(), Site.Holder);
  const auto *Width = Axes.size() >= 2
                          ? dyn_cast<IntegerLiteral>(Axes[0]->IgnoreImpCasts())
                          : nullptr;
  return isSquare(Site.grid(), Site.Holder) ||
         (Width && Width->getValue().ule(MaxGridHeight));
}

static void swapExtent(const Expr *Extent, const FunctionDecl *Holder,
                       Editor &Edits) {
  if (isSquare(Extent, Holder))
    return;
  const auto Axes = axesOf(Extent, Holder);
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

static RewriteResult swapWithLaunches(const Target &Wanted,
                                      const KernelTraits &Traits, Fix Draft) {
  const FunctionDecl *Kernel = Wanted.Subject.Written;
  Editor Edits(Kernel->getASTContext());
  const LaunchSites Launches = findLaunchSites(Wanted.Unit, Wanted.Subject);
  if (!Launches.Incomplete.empty())
    Edits.refuse(Launches.Incomplete);
  if (Traits.IndexReaders.contains(Op::BlockDim))
    Edits.refuse("a function that it calls reads 'blockDim'");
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
                              Use.Read.Variable == Op::BlockDim))
      Edits.replace(Use.AxisName, Use.Read.Axis == 0 ? "y" : "x");
  Draft.Title = "swap x and y in the kernel and its launches";
  Draft.ChangedInterfaces = {Kernel};
  Draft.Launch =
      WithGrid ? LaunchChange::SwapBlockAndGrid : LaunchChange::SwapBlock;
  return Edits.finish(std::move(Draft));
}

std::vector<RewriteResult> swapAxes(const Target &Wanted) {
  Fix Draft{.Rewrite = "swap-axes"};
  const auto Refuse = [&](std::string Reason) {
    return std::vector<RewriteResult>{
        Refusal{Draft.Rewrite, std::move(Reason)}};
  };
  const auto &Block = Wanted.Under.Launched.Block;
  if (Block[1] == 1 && Block[2] == 1)
    return Refuse("the block has only one dimension");
  const KernelTraits Traits = traitsOf(Wanted.Unit, Wanted.Subject);
  if (!Traits.Obstacle.empty())
    return Refuse("the kernel " + Traits.Obstacle);
  if (Traits.UsesSharedMemory && !Traits.HasBarriers)
    return Refuse("the kernel uses shared memory without a barrier");
  if (const auto Reader = Traits.IndexReaders.find(Op::ThreadIdx);
      Reader != Traits.IndexReaders.end())
    return Refuse("'" + Reader->second->getNameAsString() +
                  "' reads 'threadIdx' itself");
  if (Traits.HasAtomics)
    Draft.Assumes.add(Assumption::Order,
                      "changes the order of the kernel's atomic operations");

  LaneOrder Order = YFirst;
  if (const std::string Objection = objectionTo(YFirst, Wanted);
      !Objection.empty()) {
    if (Block[2] == 1 || !objectionTo(ZFirst, Wanted).empty())
      return Refuse(Objection);
    Order = ZFirst;
  }

  // The permutation comes second, for when another file turns out to launch
  // the kernel. A block may be only 64 threads deep, so z is never swapped.
  std::vector<RewriteResult> Offers;
  if (Order == YFirst)
    if (RewriteResult Swapped = swapWithLaunches(Wanted, Traits, Draft);
        std::holds_alternative<Fix>(Swapped))
      Offers.push_back(std::move(Swapped));
  Offers.push_back(permuteInBlock(Wanted.Subject.Written, Order, Draft));
  return Offers;
}

} // namespace cudalint
