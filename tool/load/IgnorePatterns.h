#ifndef CUDALINT_TOOL_LOAD_IGNOREPATTERNS_H
#define CUDALINT_TOOL_LOAD_IGNOREPATTERNS_H

#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>
#include <vector>

namespace cudalint {

/// A list of patterns in the syntax of `.gitignore`.
class IgnorePatterns {
public:
  /// Adds one pattern for each line of `Text`.
  void add(llvm::StringRef Text);

  /// What the last pattern that matches says of a path relative to the list's
  /// folder: true to ignore it, false to keep it. Parents are not consulted.
  std::optional<bool> match(llvm::StringRef Path, bool IsDirectory) const;

private:
  struct Pattern {
    std::vector<std::string> Components;
    bool Negated = false;
    bool DirectoriesOnly = false;
  };
  std::vector<Pattern> Patterns;
};

} // namespace cudalint

#endif
