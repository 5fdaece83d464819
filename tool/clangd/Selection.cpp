#include "tool/clangd/Selection.h"
#include "clang-tidy/ClangTidyOptions.h"
#include "tool/support/Paths.h"
#include "tool/worker/Configuration.h"

using namespace llvm;
using clang::tidy::ClangTidyOptions;

namespace cudalint {

/// Set before the server starts its threads, and alive until they have ended.
static std::weak_ptr<TidyProvider> Current;

static std::set<std::string> checksFor(StringRef File,
                                       const ClangTidyOptions &Options) {
  const std::string Path = canonicalPath(File);
  const ProjectFile Project = ProjectFiles().of(Path);
  if (Project.excludes(Path))
    return {};
  return enabledChecks(Project, Options.Checks.value_or(""));
}

TidyProvider selectChecksAfter(TidyProvider Configured) {
  auto Shared = std::make_shared<TidyProvider>(std::move(Configured));
  Current = Shared;
  return [Shared](ClangTidyOptions &Options, StringRef File) {
    (*Shared)(Options, File);
    Options.Checks = Options.Checks.value_or("") + ",-cuda-*," +
                     join(checksFor(File, Options), ",");
  };
}

bool anyCheckRunsOn(StringRef File) {
  std::shared_ptr<TidyProvider> Configured = Current.lock();
  if (!Configured)
    return false;
  ClangTidyOptions Options;
  (*Configured)(Options, File);
  return !checksFor(File, Options).empty();
}

} // namespace cudalint
