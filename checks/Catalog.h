// The list of checks. The clang-tidy module and the command line both run from
// it, so a new check needs one entry here and no other registration.

#ifndef CUDALINT_CHECKS_CATALOG_H
#define CUDALINT_CHECKS_CATALOG_H

#include "checks/Finding.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>
#include <vector>

namespace cudalint {

class Program;

/// Gives the configured value of one of the running check's options.
using OptionLookup =
    llvm::function_ref<std::optional<std::string>(llvm::StringRef Name)>;

struct Check {
  llvm::StringLiteral Name;
  llvm::StringLiteral Summary;
  bool OnByDefault;
  std::vector<Finding> (*Run)(Program &, OptionLookup);
};

llvm::ArrayRef<Check> allChecks();

/// The names that fixes go by.
llvm::ArrayRef<llvm::StringLiteral> allRewrites();

} // namespace cudalint

#endif
