#ifndef CUDALINT_CHECKS_REWRITE_FIX_H
#define CUDALINT_CHECKS_REWRITE_FIX_H

#include "clang/Basic/SourceLocation.h"
#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace clang {
class FunctionDecl;
} // namespace clang

namespace cudalint {

/// Replaces a range of characters in one file. An empty range inserts.
struct Edit {
  clang::CharSourceRange Range;
  std::string Text;
};

/// How the launch of a rewritten kernel differs from the original's.
enum class LaunchChange : uint8_t {
  None,
  SwapBlock,        ///< The block's x and y change places.
  SwapBlockAndGrid, ///< So do the grid's.
};

/// Edits that apply together or not at all.
struct Fix {
  /// The name that reports and the command line use, such as "swap-axes".
  std::string Rewrite;
  /// One line in the imperative, for a note or an editor's menu.
  std::string Title;
  /// What the fix assumes or changes. Empty for a safe fix.
  std::string Caveat;
  std::vector<Edit> Edits;
  /// Kernels whose launches the fix rewrites. It is right only if no other
  /// translation unit launches them.
  std::vector<const clang::FunctionDecl *> ChangedInterfaces;
  LaunchChange Launch = LaunchChange::None;

  bool isSafe() const { return Caveat.empty(); }
};

/// The precondition that kept a rewrite from being offered.
struct Refusal {
  std::string Rewrite;
  std::string Reason;
};

using RewriteResult = std::variant<Fix, Refusal>;

} // namespace cudalint

#endif
