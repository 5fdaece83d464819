#include "checks/rewrite/steps/LaunchEdits.h"
#include "checks/analysis/ast/Jumps.h"
#include "checks/analysis/ast/Source.h"
#include "checks/rewrite/edit/Spelling.h"
#include "checks/rewrite/edit/Statements.h"
#include "checks/rewrite/legality/LaunchSites.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using llvm::formatv;

namespace cudalint {

using Axes = SmallVector<std::string, 3>;

/// Puts a value into a variable in front of a launch, and gives its name.
static std::string hoist(const Expr *Extent, StringRef Wanted,
                         const LaunchSite &Site, Editor &Edits) {
  const std::string Name = Edits.freshName(Wanted, writtenForm(Site.Holder));
  const std::string Declaration =
      formatv("const dim3 {0} = {1};", Name, Edits.text(Extent));
  const ParentMap &Parents = parentsIn(Site.Holder);
  const Stmt *Launch = Site.Call;
  while (isa<ExprWithCleanups>(Parents.getParent(Launch)))
    Launch = Parents.getParent(Launch);
  const Stmt *Around = Parents.getParent(Launch);
  const SourceLocation Start = Edits.spanOf(Launch).Begin;
  if (Edits.refused())
    return Name;
  if (isa<CompoundStmt>(Around))
    Edits.insertAt(Start, Declaration + Edits.newline(Start).str() +
                              Edits.indentation(Start));
  else if (isBodyOf(Launch, Around) && Launch->getBeginLoc().isFileID())
    surround({statementRange(Launch, Edits.context()), Around}, Declaration, {},
             Edits);
  else
    Edits.refuse("a launch is not a statement of its own");
  return Name;
}

/// A grid or a block as three factors.
static Axes spellAxes(const Expr *Extent, StringRef Name,
                      const LaunchSite &Site, Editor &Edits) {
  const VarDecl *Variable = variableNamedBy(Extent);
  const auto Written = axesOf(Extent, Site.Holder);
  Axes Found;
  if (Variable && Variable->getType().getNonReferenceType()->isRecordType()) {
    for (const char Axis : StringRef("xyz"))
      Found.push_back(!Written.empty() && Found.size() >= Written.size()
                          ? "1"
                          : Edits.text(nameCopiedBy(Extent)) + "." + Axis);
  } else if (Variable) {
    Found.push_back(Edits.text(Extent));
  } else if (!Written.empty() && llvm::all_of(Written, [](const Expr *Axis) {
               return Axis->IgnoreImpCasts()->getType()->isIntegerType();
             })) {
    for (const Expr *Axis : Written)
      Found.push_back(asFactor(Axis, Edits));
  } else {
    const std::string Held = hoist(Extent, Name, Site, Edits);
    Found = {Held + ".x", Held + ".y", Held + ".z"};
  }
  Found.resize(3, "1");
  return Found;
}

static std::string spellExtent(Axes Extent) {
  while (Extent.size() > 1 && Extent.back() == "1")
    Extent.pop_back();
  return Extent.size() == 1 ? Extent[0]
                            : "dim3(" + llvm::join(Extent, ", ") + ")";
}

static void change(const LaunchSite &Site, const LaunchChange &How,
                   Editor &Edits) {
  Axes Grid = spellAxes(Site.grid(), "grid", Site, Edits);
  if (How.Lanes > 1)
    Grid[0] += formatv(" * {0}", How.Lanes);
  if (How.Tile.Width) {
    Axes Block = spellAxes(Site.block(), "block", Site, Edits);
    if (How.SwapsGrid) {
      std::swap(Grid[0], Grid[1]);
      std::swap(Block[0], Block[1]);
    }
    for (const auto [Blocks, Threads, Side] :
         llvm::zip(Grid, Block, std::array{How.Tile.Width, How.Tile.Height})) {
      if (Threads == std::to_string(Side))
        continue;
      if (Threads != "1")
        Blocks = Blocks == "1" ? Threads : Blocks + " * " + Threads;
      if (Side > 1)
        Blocks = formatv("({0} + {1}) / {2}", Blocks, Side - 1, Side);
    }
    Edits.replace(Site.block()->getSourceRange(),
                  spellExtent({std::to_string(How.Block.Width),
                               std::to_string(How.Block.Height), Block[2]}));
  }
  Edits.replace(Site.grid()->getSourceRange(), spellExtent(Grid));
}

void changeLaunches(Program &Unit, const Kernel &Subject, Fix &Draft,
                    Editor &Edits) {
  const LaunchSites Launches = findLaunchSites(Unit, Subject);
  if (!Launches.Incomplete.empty())
    return Edits.refuse("the launches must change, but " + Launches.Incomplete);
  Draft.ChangedInterfaces.push_back(Subject.Written);
  Draft.NeedsEveryUnit |= !Unit.context().getSourceManager().isInMainFile(
      Subject.Written->getLocation());
  // A template or a macro's argument holds one launch many times over.
  llvm::DenseSet<SourceLocation> Done;
  for (const LaunchSite &Site : Launches.Sites)
    if (Done.insert(Edits.spanOf(Site.Call).Begin).second)
      change(Site, Draft.Launch, Edits);
}

} // namespace cudalint
