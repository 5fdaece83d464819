#ifndef CUDALINT_CHECKS_ANALYSIS_TRACE_TRACEDUMP_H
#define CUDALINT_CHECKS_ANALYSIS_TRACE_TRACEDUMP_H

#include "checks/analysis/trace/KernelTrace.h"

namespace cudalint {

/// For debugging: a line for each access, after the terms that it uses.
///
///   %7 = mul threadIdx.x, 4
///   %8 = add out, %7
///   line 3: store 4 bytes at %8 if 1
void dump(const KernelTrace &Trace, const clang::ASTContext &Context,
          llvm::raw_ostream &Out);

} // namespace cudalint

#endif
