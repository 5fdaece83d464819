#ifndef CUDALINT_CHECKS_ACCESS_TILE_BACKWARDSLICE_H
#define CUDALINT_CHECKS_ACCESS_TILE_BACKWARDSLICE_H

#include "checks/rewrite/edit/Editor.h"
#include "checks/rewrite/edit/Style.h"
#include "checks/rewrite/legality/TracedBody.h"

namespace cudalint {

/// The part of a kernel that decides whether and where a thread makes an
/// access. With it, another thread can make the access in its place.
struct BackwardSlice {
  struct Condition {
    const clang::Expr *Test = nullptr;
    bool Holds = true;

    bool operator==(const Condition &) const = default;
  };

  /// Outermost first.
  std::vector<Condition> Conditions;
  /// The variables that have to be worked out again.
  llvm::SetVector<const clang::VarDecl *> Variables;
  /// Why the access has no slice. Empty if it can.
  std::string Failure;
};

/// For code that is put before `Range` or after it. `Range` is the end of a
/// block, and holds `Site` outside any loop of its own.
BackwardSlice sliceOf(const clang::Expr *Site,
                      llvm::ArrayRef<const clang::Stmt *> Range,
                      const TracedBody &Code);

/// The lines of code that run `Statements` under a slice, in a scope of their
/// own.
std::vector<std::string> spellSlice(const BackwardSlice &Steps,
                                    llvm::ArrayRef<std::string> Statements,
                                    const TracedBody &Code, Editor &Text);

/// Removes those of the variables that only the moved expressions used.
void removeUnused(llvm::ArrayRef<const clang::VarDecl *> Variables,
                  llvm::ArrayRef<const clang::Expr *> Moved,
                  const TracedBody &Code, Editor &Text);

} // namespace cudalint

#endif
