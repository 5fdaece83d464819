#ifndef CUDALINT_CHECKS_REWRITE_EDIT_FIX_H
#define CUDALINT_CHECKS_REWRITE_EDIT_FIX_H

#include "checks/rewrite/edit/Assumptions.h"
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
  WarpPerRow,       ///< The grid is 32 times as wide.
};

/// When a fix is applied, given that its safety is accepted.
enum class Applies : uint8_t {
  Always,
  /// It is not known to gain, so it has to be named or measured faster.
  OnRequest,
  /// It is only part of the work. It can be shown and timed.
  Never,
};

/// An array of structs that the rewritten kernel takes as one array per field.
struct SplitArray {
  unsigned Parameter = 0;
  /// Of each field, in the order of the pointers that replace the parameter.
  std::vector<int64_t> Offsets, Sizes;

  void fields(auto &Visit) { Visit(Parameter, Offsets, Sizes); }
};

/// A buffer whose rows the rewritten kernel takes to be padded. Positions are a
/// parameter's index and an offset into that parameter.
struct PaddedRows {
  unsigned Pointer = 0, PointerOffset = 0;
  unsigned Pitch = 0, PitchOffset = 0;
  /// The fix adds the pitch as a new parameter, at that index.
  bool AddsPitch = false;

  void fields(auto &Visit) {
    Visit(Pointer, PointerOffset, Pitch, PitchOffset, AddsPitch);
  }
};

/// Edits that apply together or not at all.
struct Fix {
  /// The name that reports and the command line use, such as "swap-axes".
  std::string Rewrite;
  /// One line in the imperative, for a note or an editor's menu.
  std::string Title;
  /// Empty for a safe fix.
  Assumptions Assumes;
  std::vector<Edit> Edits;
  /// Kernels whose launches the fix rewrites. It is right only if no other
  /// translation unit launches them.
  std::vector<const clang::FunctionDecl *> ChangedInterfaces;
  /// It is right only if each other file that compiles the edited code offers
  /// it too.
  bool NeedsEveryUnit = false;
  LaunchChange Launch = LaunchChange::None;
  Applies When = Applies::Always;
  /// The relative error that reordered arithmetic may cause. Zero if none is.
  double Tolerance = 0;
  std::vector<SplitArray> Splits;
  std::vector<PaddedRows> Padded;

  bool isSafe() const { return Assumes.empty(); }
};

/// The precondition that kept a rewrite from being offered.
struct Refusal {
  std::string Rewrite;
  std::string Reason;
};

using RewriteResult = std::variant<Fix, Refusal>;

} // namespace cudalint

#endif
