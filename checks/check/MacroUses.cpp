#include "checks/check/MacroUses.h"
#include "checks/analysis/ast/WrittenFile.h"

using namespace clang;

namespace cudalint {

bool dropSuppressedUses(Finding &F, const ASTContext &Context,
                        llvm::function_ref<bool(SourceLocation)> IsSuppressed) {
  if (F.Sites.size() < 2 ||
      WrittenFile::at(F.Where, Context).lineAt(F.Where).definedName().empty())
    return false;
  llvm::erase_if(F.Sites, [&](SourceLocation Site) {
    return Site != F.Where && IsSuppressed(Site);
  });
  return F.Sites.size() < 2;
}

} // namespace cudalint
