#ifndef CUDALINT_TOOL_FIX_EDITSET_H
#define CUDALINT_TOOL_FIX_EDITSET_H

#include "tool/worker/UnitResult.h"
#include "clang/Tooling/Core/Replacement.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <map>

namespace cudalint {

/// For each file, by its canonical path.
using FileReplacements = std::map<std::string, clang::tooling::Replacements>;

/// The edits of several fixes, none of which disturbs another.
class EditSet {
public:
  enum class Outcome : uint8_t { Added, AlreadyThere, Conflict };

  EditSet() = default;
  explicit EditSet(llvm::ArrayRef<FileEdit> Fix) { add(Fix); }

  /// Adds all the edits of one fix, or none. An edit that is already there is
  /// shared. Two insertions at one place conflict, as no order is the right
  /// one.
  Outcome add(llvm::ArrayRef<FileEdit> Fix);

  std::vector<std::string> files() const;

  /// `Text` is the file's contents, which the edits must lie within.
  std::string apply(const std::string &File, llvm::StringRef Text) const;

  /// Edits that touch are made one, so that they can be applied in any order.
  FileReplacements replacements() const;

private:
  /// By offset, then length. One fix's insertions at one place keep their
  /// order.
  using Sorted = std::multimap<std::pair<unsigned, unsigned>, FileEdit>;

  /// The edits that overlap `E` or touch it.
  static llvm::SmallVector<const FileEdit *> around(const Sorted &Edits,
                                                    const FileEdit &E);

  std::map<std::string, Sorted> ByFile;
};

} // namespace cudalint

#endif
