// What the command line prints about itself.

#ifndef CUDALINT_TOOL_LINT_HELP_H
#define CUDALINT_TOOL_LINT_HELP_H

#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace cudalint {

/// What follows the options in `--help`.
std::string helpFooter();

/// The manual's page on a check or a rewrite, as Markdown.
llvm::Expected<llvm::StringRef> pageOn(llvm::StringRef Name);

/// An option, as a shell needs to know it.
struct OptionHelp {
  std::string Name, Description;
  /// Such as `FILE` or `low|high`. Empty for a flag.
  std::string Form;
};

enum class Shell : uint8_t { Bash, Zsh, Fish };

std::string completionScript(Shell For, llvm::ArrayRef<OptionHelp> Options);

} // namespace cudalint

#endif
