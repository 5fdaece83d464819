#ifndef CUDALINT_CHECKS_REWRITE_LEGALITY_LAUNCHSITES_H
#define CUDALINT_CHECKS_REWRITE_LEGALITY_LAUNCHSITES_H

#include "checks/analysis/Program.h"
#include "checks/analysis/ast/Source.h"
#include "clang/AST/ExprCXX.h"

namespace cudalint {

/// A `<<<...>>>` expression and the function that holds it.
struct LaunchSite {
  const clang::CUDAKernelCallExpr *Call = nullptr;
  const clang::FunctionDecl *Holder = nullptr;

  const clang::Expr *grid() const { return configurationOf(Call)[0]; }
  const clang::Expr *block() const { return configurationOf(Call)[1]; }
};

struct LaunchSites {
  /// A launch in a template appears once for each instantiation.
  std::vector<LaunchSite> Sites;
  /// Why the unit may have others. Empty if these are all.
  std::string Incomplete;
  /// Other files that include a header may launch it too.
  bool IsInHeader = false;
  /// They are complete, and the kernel has internal linkage.
  bool IsClosed = false;
};

/// The launches of a kernel, in all of its instantiations.
LaunchSites findLaunchSites(Program &Unit, const Kernel &Subject);

/// Whether an identifier stands anywhere in the unit's own files, be it in a
/// macro or in a skipped branch.
bool mentionsWord(Program &Unit, llvm::StringRef Word);
/// Whether it follows a `#define` there.
bool definesMacro(Program &Unit, llvm::StringRef Name);

/// The arguments written for a `dim3`: in the expression itself, or in the
/// declaration of a local variable that never changes. Empty if there are none.
llvm::SmallVector<const clang::Expr *, 3>
axesOf(const clang::Expr *Extent, const clang::FunctionDecl *Holder);

} // namespace cudalint

#endif
