// Accounts for the code that a parse did not deliver whole, so that it is never
// taken for clean.

#ifndef CUDALINT_TOOL_WORKER_COVERAGE_H
#define CUDALINT_TOOL_WORKER_COVERAGE_H

#include "tool/load/text/SourceScan.h"
#include "tool/parse/Parse.h"
#include "tool/worker/Locator.h"
#include <set>

namespace cudalint {

/// What the branches that the preprocessor skipped hold.
struct SkippedCode {
  /// Unqualified names of the kernels launched in any of them.
  std::set<std::string> Launched;
  /// The same for the branches that the other pass may take.
  std::set<std::string> LaunchedInOtherPass;
  bool OtherPassHasCudaCode = false;
};

SkippedCode skippedCode(const ParsedUnit &Parsed, Locator &Places);

/// Words the first error within a function's text. Empty if there is none.
std::string errorIn(const clang::FunctionDecl &Function,
                    const ParsedUnit &Parsed, Locator &Places);

/// Words why part of a function was left out through a fault. Empty if none
/// was.
std::string lossIn(const clang::FunctionDecl &Function,
                   const ParsedUnit &Parsed);

/// Words the first type with errors that a function uses. Empty if it uses
/// none.
std::string brokenTypeIn(const clang::FunctionDecl &Function);

/// Host functions of whose CUDA code errors or missing headers lost some. Call
/// it once the unit has an `Index`.
std::vector<Gap> damagedHostFunctions(const ParsedUnit &Parsed,
                                      Locator &Places);

/// Adds what the text of the user's files shows and `Result` lacks. `Known` are
/// the macros of the unit's flags.
void addUnseenCode(const ParsedUnit &Parsed, KernelMacros Known,
                   Locator &Places, UnitResult &Result);

/// Whether `Seen` is the definition that the text shows as `Unseen`.
bool isSameKernel(const KernelResult &Seen, const UnseenCode &Unseen);

/// The last component of a qualified name.
std::string unqualified(llvm::StringRef Name);

} // namespace cudalint

#endif
