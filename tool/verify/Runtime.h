#ifndef CUDALINT_TOOL_VERIFY_RUNTIME_H
#define CUDALINT_TOOL_VERIFY_RUNTIME_H

#include "tool/verify/Verdicts.h"

namespace cudalint {

/// The path of cuda-access-verify.
llvm::Expected<std::string> findRuntime();

/// Bundles the fixes of a report, in `BundleDir` or if that is empty in a
/// temporary folder, and runs cuda-access-verify on them. Its table goes to
/// standard error. Fails if it gave no verdicts, as without a GPU.
llvm::Expected<Verdicts> verifyHere(const Report &R,
                                    llvm::ArrayRef<LintedUnit> Units,
                                    llvm::StringRef BundleDir,
                                    llvm::ArrayRef<std::string> Arguments);

} // namespace cudalint

#endif
