#include "tool/clangd/Selection.h"
#include "clang-tidy/ClangTidyOptions.h"
#include "tool/worker/Configuration.h"

using namespace llvm;
using clang::tidy::ClangTidyOptions;

namespace cudalint {

/// Set before the server starts its threads, and alive until they have ended.
static std::weak_ptr<TidyProvider> Current;

TidyProvider selectChecksAfter(TidyProvider Configured) {
  auto Shared = std::make_shared<TidyProvider>(std::move(Configured));
  Current = Shared;
  return [Shared](ClangTidyOptions &Options, StringRef File) {
    (*Shared)(Options, File);
    std::string Globs = Options.Checks.value_or("");
    Options.Checks = Globs + ",-cuda-*," + join(enabledChecks(Globs), ",");
  };
}

bool anyCheckRunsOn(StringRef File) {
  std::shared_ptr<TidyProvider> Configured = Current.lock();
  if (!Configured)
    return false;
  ClangTidyOptions Options;
  (*Configured)(Options, File);
  return !enabledChecks(Options.Checks.value_or("")).empty();
}

} // namespace cudalint
