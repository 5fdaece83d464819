#ifndef CUDALINT_TOOL_RUN_CONFIGURATION_H
#define CUDALINT_TOOL_RUN_CONFIGURATION_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <map>
#include <memory>
#include <set>
#include <string>

namespace clang::tidy {
class ClangTidyOptionsProvider;
} // namespace clang::tidy

namespace cudalint {

struct CheckSettings {
  std::set<std::string> Enabled;
  /// By `check-name.Option`.
  std::map<std::string, std::string> Options;
};

/// Which checks run on a file: the default ones, as changed by the `cuda-`
/// globs of its `.clang-tidy`, then by `--checks`.
class Configuration {
public:
  explicit Configuration(std::string CommandLineGlobs);
  Configuration(const Configuration &) = delete;
  ~Configuration();

  llvm::Expected<CheckSettings> forFile(llvm::StringRef File);

private:
  std::string CommandLineGlobs;
  /// What is wrong with a `.clang-tidy` that was meant for this tool.
  std::string Problem;
  std::unique_ptr<clang::tidy::ClangTidyOptionsProvider> Provider;
};

} // namespace cudalint

#endif
