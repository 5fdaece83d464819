#ifndef CUDALINT_TOOL_WORKER_CONFIGURATION_H
#define CUDALINT_TOOL_WORKER_CONFIGURATION_H

#include "tool/load/ProjectFile.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

namespace clang::tidy {
class ClangTidyOptionsProvider;
} // namespace clang::tidy

namespace cudalint {

struct CheckSettings {
  std::set<std::string> Enabled;
  /// By `check-name.Option`.
  std::map<std::string, std::string> Options;

  bool operator==(const CheckSettings &) const = default;
  /// These are part of a result's key, so a new member must not be forgotten.
  void fields(auto &Visit) {
    auto &[A, B] = *this;
    Visit(A, B);
  }
};

/// The settings of a unit's main file, and of the headers that have others.
struct UnitChecks : CheckSettings {
  std::map<std::string, CheckSettings> OfHeaders;

  const CheckSettings &of(const std::string &File) const {
    const auto Own = OfHeaders.find(File);
    return Own == OfHeaders.end() ? *this : Own->second;
  }
  void fields(auto &Visit) {
    CheckSettings::fields(Visit);
    Visit(OfHeaders);
  }
};

/// Names the first glob of a list that matches no check, and what may have been
/// meant. Empty if all match.
std::string refusalOfGlobs(llvm::StringRef List);

/// What is wrong with a project file, with its name. Empty if nothing is.
std::string mistakeIn(const ProjectFile &Project);

/// The default checks, as changed by the project file, then by those globs of a
/// `.clang-tidy` that name `cuda-` checks, then by `Overrides`.
std::set<std::string> enabledChecks(const ProjectFile &Project,
                                    llvm::StringRef TidyGlobs,
                                    llvm::StringRef Overrides = "");

/// Which checks run on a file, and with which options.
class Configuration {
public:
  /// A `Threshold` overrides that option of every check that has it.
  explicit Configuration(std::string CommandLineGlobs,
                         std::string Threshold = "");
  Configuration(const Configuration &) = delete;
  ~Configuration();

  /// Fails if the project file or a `.clang-tidy` has a mistake in what it says
  /// to this tool.
  llvm::Expected<CheckSettings> forFile(llvm::StringRef File);

  /// Whether `WarningsAsErrors` of its `.clang-tidy` names the check.
  bool isError(llvm::StringRef File, llvm::StringRef Check);

  /// `ExtraArgsBefore` and `ExtraArgs`.
  std::pair<std::vector<std::string>, std::vector<std::string>>
  extraArguments(llvm::StringRef File);

private:
  std::string CommandLineGlobs, Threshold;
  /// What is wrong with a `.clang-tidy` that was meant for this tool.
  std::string Problem;
  llvm::StringMap<CheckSettings> OfFolder;
  ProjectFiles Projects;
  std::unique_ptr<clang::tidy::ClangTidyOptionsProvider> Provider;
};

} // namespace cudalint

#endif
