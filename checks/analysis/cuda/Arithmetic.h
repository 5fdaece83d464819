#ifndef CUDALINT_CHECKS_ANALYSIS_CUDA_ARITHMETIC_H
#define CUDALINT_CHECKS_ANALYSIS_CUDA_ARITHMETIC_H

#include "checks/analysis/cuda/Intrinsics.h"
#include "checks/analysis/symbolic/Terms.h"

namespace cudalint {

/// The result of `min`, `__mul24`, `ceil` and their kin, which mean the same on
/// host and device. Null for any other function.
const Term *callArithmetic(Terms &T, const clang::FunctionDecl *Function,
                           llvm::ArrayRef<const Term *> Arguments);

} // namespace cudalint

#endif
