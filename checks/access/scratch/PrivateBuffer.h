#ifndef CUDALINT_CHECKS_ACCESS_SCRATCH_PRIVATEBUFFER_H
#define CUDALINT_CHECKS_ACCESS_SCRATCH_PRIVATEBUFFER_H

#include "checks/analysis/Program.h"
#include "checks/rewrite/edit/Editor.h"

namespace cudalint {

/// A device buffer that the host only allocates, clears, releases and hands to
/// kernels, so that its layout is theirs to choose.
struct PrivateBuffer {
  /// Of the kernels as they are written.
  llvm::SetVector<const clang::ParmVarDecl *> Parameters;
  /// The names of the members among the variables that hold it, which other
  /// files could use.
  std::vector<std::string> Members;
};

/// Follows a kernel's parameter to the host, and from there to other kernels.
/// Refuses through `Edits` if anything else may see the buffer's content.
PrivateBuffer followBuffer(Program &Unit, const clang::ParmVarDecl *Start,
                           Editor &Edits);

} // namespace cudalint

#endif
