#ifndef CUDALINT_TOOL_SCOPE_BASELINE_H
#define CUDALINT_TOOL_SCOPE_BASELINE_H

#include "llvm/Support/Error.h"
#include <compare>
#include <map>
#include <set>
#include <string>

namespace cudalint {

/// What the sites of findings are known by. All members are UTF-8.
struct SiteKey {
  /// Relative to the top of the project.
  std::string File;
  std::string Function, Check, Code;

  auto operator<=>(const SiteKey &) const = default;
};

/// The accepted sites: for each key, the `Site::Near` of every site that has
/// it.
using Baseline = std::map<SiteKey, std::multiset<std::string>>;

/// Reads the format of docs/ci.md. An error gives the cause, and no file name.
llvm::Expected<Baseline> parseBaseline(llvm::StringRef Text);
llvm::Expected<Baseline> readBaseline(llvm::StringRef File);

/// One line for each site, in an order that does not depend on line numbers.
std::string formatBaseline(const Baseline &Entries);

size_t countEntries(const Baseline &Entries);

/// Of the sites with one key, by offset and `Site::Near`: those that its
/// entries do not account for.
std::set<unsigned> newAmong(const std::map<unsigned, std::string> &Alike,
                            std::multiset<std::string> Known);

} // namespace cudalint

#endif
