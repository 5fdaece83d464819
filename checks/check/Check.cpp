#include "checks/check/Check.h"
#include "checks/analysis/Program.h"
#include "checks/analysis/ast/Source.h"
#include "checks/analysis/summary/Linkage.h"

using namespace clang;

namespace cudalint {

/// Moves a finding in another unit's code to the kernel that shows the fault.
/// False if there is none: that unit then reports it by itself.
static bool bringHome(Finding &F, const ASTContext &Context) {
  const auto IsForeign = [&](SourceLocation Where) {
    return importedSiteOf(Where, Context) != nullptr;
  };
  llvm::erase_if(F.Sites, IsForeign);
  if (!IsForeign(F.Where))
    return true;
  if (F.Sites.empty() && F.Subject)
    F.Sites = {placeOf(F.Subject->Written->getLocation(), Context)};
  if (!F.Subject)
    return false;
  F.Notes.insert(F.Notes.begin(), {F.Where, "the cause is here"});
  F.Where = F.Sites.front();
  return true;
}

std::vector<Finding> Check::find(Program &P, OptionLookup Option) const {
  std::vector<Finding> Found = Run(P, Option);
  llvm::erase_if(Found, [&](Finding &F) { return !bringHome(F, P.context()); });
  for (Finding &F : Found)
    if (F.Subject && P.isUnlaunched(*F.Subject))
      F.IsUnlaunched = true;
  return Found;
}

} // namespace cudalint
