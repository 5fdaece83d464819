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

/// Threads along x and y.
struct Shape {
  unsigned Width = 0, Height = 0;

  void fields(auto &Visit) { Visit(Width, Height); }
};

/// How the launch of a rewritten kernel differs from the original's.
struct LaunchChange {
  /// First, x and y change places.
  bool SwapsBlock = false, SwapsGrid = false;
  /// The grid is so many times as wide.
  unsigned Lanes = 1;
  /// Unless zero: the old grid's threads are covered with tiles of this shape,
  /// and each tile goes to a block of that one.
  Shape Tile = {}, Block = {};

  void fields(auto &Visit) { Visit(SwapsBlock, SwapsGrid, Lanes, Tile, Block); }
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

/// A product of a number and some of a kernel's parameters.
struct Extent {
  int64_t Scale = 1;
  std::vector<unsigned> Parameters;
  /// `gridDim.x * blockDim.x` is a factor too.
  bool CountsThreads = false;

  void fields(auto &Visit) { Visit(Scale, Parameters, CountsThreads); }
};

/// A buffer whose rows the rewritten kernel takes as columns.
struct TransposedBuffer {
  unsigned Parameter = 0;
  Extent Rows, Columns;

  void fields(auto &Visit) { Visit(Parameter, Rows, Columns); }
};

/// What the units tell each other of a fix that reaches over several of them.
struct SharedChange {
  /// The struct whose arrays change: its USR, its name, and the header that
  /// defines it. Empty for any other fix.
  std::string Type, TypeName, Header;
  /// The parameters, members and globals that change, and those of them whose
  /// definitions were seen.
  std::vector<std::string> Declarations, Defined;
  /// The words by which other files would use them.
  std::vector<std::string> Names;
  /// The signature and body of each function that the new struct needs.
  std::vector<std::pair<std::string, std::string>> Members;
  /// Some kernel may become slower.
  bool MayLose = false;

  void fields(auto &Visit) {
    Visit(Type, TypeName, Header, Declarations, Defined, Names, Members,
          MayLose);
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
  /// It is right only if no file but those that the unit reads has these words.
  std::vector<std::string> PrivateNames;
  /// It rests on how much shared memory the kernel has left.
  bool TakesSharedMemory = false;
  LaunchChange Launch = {};
  Applies When = Applies::Always;
  /// The relative error that reordered arithmetic may cause. Zero if none is.
  double Tolerance = 0;
  std::vector<SplitArray> Splits;
  std::vector<PaddedRows> Padded;
  std::vector<TransposedBuffer> Transposed;
  /// If it has a type, the edits are only this unit's part of the fix.
  SharedChange Shared;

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
