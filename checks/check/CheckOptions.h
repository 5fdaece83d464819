// The values of check options: how checks read them, and how front ends tell
// that one is wrong.

#ifndef CUDALINT_CHECKS_CHECK_CHECKOPTIONS_H
#define CUDALINT_CHECKS_CHECK_CHECKOPTIONS_H

#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>
#include <vector>

namespace cudalint {

struct StatusKind;

constexpr llvm::StringLiteral ThresholdOption = "Threshold";

std::optional<bool> parseFlag(llvm::StringRef Value);
std::optional<double> parseThreshold(llvm::StringRef Value);
/// The items between commas, semicolons or spaces.
std::vector<std::string> parseList(llvm::StringRef Value);

struct NamedChecker {
  const StatusKind *Kind;
  std::string Name;
};

/// `TYPE=NAME`, or `NAME` for the runtime's status type.
std::optional<NamedChecker> parseChecker(llvm::StringRef Item);

// For `CheckOption::Expects`.
llvm::StringRef expectsFlag(llvm::StringRef Value);
llvm::StringRef expectsThreshold(llvm::StringRef Value);
llvm::StringRef expectsGlobs(llvm::StringRef Value);
llvm::StringRef expectsCheckers(llvm::StringRef Value);

} // namespace cudalint

#endif
