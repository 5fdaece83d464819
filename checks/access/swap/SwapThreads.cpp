// swap-axes inside the block: each thread takes the position of another.

#include "checks/access/swap/SwapAxes.h"
#include "checks/analysis/ast/Index.h"
#include "checks/rewrite/edit/Statements.h"
#include "checks/rewrite/edit/Style.h"
#include "checks/rewrite/legality/Resources.h"
#include "checks/rewrite/steps/Positions.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using llvm::formatv;

namespace cudalint {

static constexpr int64_t PositionRegisters = 4;

namespace {
struct Formulas {
  std::string Purpose, Rank;
  /// For each axis that changes, with `{0}` for the rank.
  std::vector<std::string> Axes;
};
} // namespace

static Formulas formulasFor(LaneOrder Order) {
  if (const unsigned Strip = Order.Strip)
    return {formatv("let each warp take a patch of {0}x{1} threads",
                    WarpSize / Strip, Strip),
            formatv("threadIdx.y % {0} * blockDim.x + threadIdx.x", Strip),
            {formatv("{{0} / {0}", Strip),
             formatv("threadIdx.y / {0} * {0} + {{0} % {0}", Strip)}};
  if (Order.Axes[0] == 1)
    return {"let neighbouring threads of a block walk along y",
            "threadIdx.y * blockDim.x + threadIdx.x",
            {"{0} / blockDim.y", "{0} % blockDim.y"}};
  return {"let neighbouring threads of a block walk along z",
          "(threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x",
          {"{0} / blockDim.z / blockDim.y", "{0} / blockDim.z % blockDim.y",
           "{0} % blockDim.z"}};
}

/// Keeps a load that the cache serves well from being reported again.
static void excuse(const Expr *Load, const FunctionDecl *Kernel,
                   Editor &Edits) {
  const SourceManager &Sources = Kernel->getASTContext().getSourceManager();
  const SourceLocation Start = Sources.getFileLoc(Load->getBeginLoc());
  const StringRef Rest = Edits.restOfLine(Start);
  const SourceLocation End =
      Start.getLocWithOffset(static_cast<int>(Rest.size()));
  if (Sources.isPointWithin(Start, Kernel->getBeginLoc(),
                            Kernel->getEndLoc()) &&
      !Rest.contains("/*") && !Rest.contains("R\"") &&
      !Rest.rtrim().ends_with("\\"))
    Edits.overwrite({End, End},
                    " // NOLINT(cuda-access-strided): the next warp reads the "
                    "other half of each sector");
}

RewriteResult renumberThreads(const Target &Wanted, Renumbering New,
                              Fix Draft) {
  const FunctionDecl *Kernel = Wanted.Subject.Written;
  Editor Edits(Kernel->getASTContext());
  Positions Names;
  const Formulas By = formulasFor(New.Order);
  if (New.Order.Strip)
    New.Tests.push_back(formatv("blockDim.y % {0} == 0", New.Order.Strip));
  const bool Always = New.Tests.empty();
  const std::string Rank = Edits.freshName("rank", Kernel);
  std::vector<std::string> Kept;
  std::vector<std::string> Changes = {
      formatv("const unsigned {0} = {1};", Rank, By.Rank)};
  for (const auto [Axis, Position] : llvm::enumerate(By.Axes)) {
    const std::pair Read(Op::ThreadIdx, static_cast<unsigned>(Axis));
    if (!readsPosition(Wanted.Unit, Wanted.Subject, Read))
      continue;
    const std::string &Name = Names[Read] =
        Edits.freshName(std::string("thread") + "XYZ"[Axis], Kernel);
    Kept.push_back(Name + " = threadIdx." + "xyz"[Axis]);
    Changes.push_back(formatv("{0}{1} = {2};", Always ? "const unsigned " : "",
                              Name, formatv(Position.c_str(), Rank).str()));
  }

  std::vector<std::string> Lines = {
      New.Order.Strip
          ? formatv("// Each warp takes a patch of {0}x{1} threads, so that "
                    "its stores fill whole sectors.",
                    WarpSize / New.Order.Strip, New.Order.Strip)
                .str()
          : formatv("// Neighbouring threads walk along {0}, the fast "
                    "dimension in memory.",
                    "xyz"[New.Order.Axes[0]])
                .str()};
  if (!Always)
    Lines.insert(Lines.end(), {"unsigned " + llvm::join(Kept, ", ") + ";",
                               "if (" + llvm::join(New.Tests, " && ") + ") {"});
  for (const std::string &Change : Changes)
    Lines.push_back((Always ? "" : Style::of(Kernel).Step) + Change);
  if (!Always)
    Lines.emplace_back("}");
  declarePositions(Wanted.Unit, Wanted.Subject, Names, Lines, Edits);
  if (Names.empty())
    Edits.refuse("the kernel does not read 'threadIdx' itself");
  for (const Expr *Load : New.HalfLoads)
    excuse(Load, Kernel, Edits);
  if (!hasRegistersToSpare(Wanted.Unit, Wanted.Subject, PositionRegisters))
    Draft.When = Applies::OnRequest;
  takeRegisters(Wanted.Unit, Wanted.Subject, PositionRegisters, Draft, Edits);
  Draft.Title = By.Purpose;
  return Edits.finish(std::move(Draft));
}

} // namespace cudalint
