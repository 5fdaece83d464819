// What a check is: a function from a `Program` to `Finding`s, with the name,
// help and options that every front end shows.

#ifndef CUDALINT_CHECKS_CHECK_CHECK_H
#define CUDALINT_CHECKS_CHECK_CHECK_H

#include "checks/check/Finding.h"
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

/// A setting of one check, made as `check-name.Name` under `CheckOptions`.
struct CheckOption {
  llvm::StringLiteral Name;
  /// Empty if the option is unset by default.
  llvm::StringLiteral Default;
  llvm::StringLiteral Summary;
  /// Completes "expected ..." for a value that is wrong, and is empty for one
  /// that is right. A check takes a wrong value for the default.
  llvm::StringRef (*Expects)(llvm::StringRef Value);
};

/// What is at stake in a check's findings, the gravest first.
enum class Concern : uint8_t { Correctness, ErrorHandling, Performance };

struct Check {
  llvm::StringLiteral Name;
  llvm::StringLiteral Summary;
  /// Why it matters and what to write, in a few sentences.
  llvm::StringLiteral Help;
  Concern About;
  std::vector<Finding> (*Run)(Program &, OptionLookup);
  llvm::ArrayRef<CheckOption> Options = {};
  bool OnByDefault = true;

  /// Runs it. Each finding is in the unit's own files, whatever it rests on.
  std::vector<Finding> find(Program &P, OptionLookup Option) const;
};

/// What one folder of checks brings to the catalog.
struct CheckFamily {
  llvm::ArrayRef<Check> Checks;
  /// The names that its fixes go by.
  std::vector<llvm::StringRef> Rewrites;
};

} // namespace cudalint

#endif
