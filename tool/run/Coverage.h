// Accounts for the code that a parse did not deliver whole, so that it is never
// taken for clean.

#ifndef CUDALINT_TOOL_RUN_COVERAGE_H
#define CUDALINT_TOOL_RUN_COVERAGE_H

#include "tool/parse/Parse.h"
#include "tool/run/Locator.h"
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

/// Host functions that use CUDA and have errors.
std::vector<Gap> damagedHostFunctions(const ParsedUnit &Parsed,
                                      Locator &Places);

/// Kernels in the text of the user's files that are not among `Seen`.
std::vector<UnseenKernel> unseenKernels(const ParsedUnit &Parsed,
                                        llvm::ArrayRef<KernelResult> Seen,
                                        Locator &Places);

/// Whether `Seen` is the definition that the text shows as `Unseen`.
bool isSameKernel(const KernelResult &Seen, const UnseenKernel &Unseen);

/// The last component of a qualified name.
std::string unqualified(llvm::StringRef Name);

} // namespace cudalint

#endif
