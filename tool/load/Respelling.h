// Code written on Windows has backslashes and any letter case in the names of
// its headers. The right name is as long as the written one, so it can take its
// place in memory without moving anything.

#ifndef CUDALINT_TOOL_LOAD_RESPELLING_H
#define CUDALINT_TOOL_LOAD_RESPELLING_H

#include "llvm/ADT/StringMap.h"
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace cudalint {

/// For each file, the right name of each header that it names wrongly.
using Respellings = std::map<std::string, std::map<std::string, std::string>>;

std::string withForwardSlashes(llvm::StringRef Path);

/// Finds paths as Windows would. It lists each folder once.
class Respeller {
public:
  /// How the disk spells `Name` in `Directory`, if there is such a path.
  std::optional<std::string> find(llvm::StringRef Directory,
                                  llvm::StringRef Name);

private:
  /// The names in each folder, by their lower case.
  llvm::StringMap<llvm::StringMap<std::string>> Listings;
};

/// Puts the right names in the directives of `Text`.
void respellIncludes(std::string &Text,
                     const std::map<std::string, std::string> &Names);

} // namespace cudalint

#endif
