#ifndef CUDALINT_CHECKS_REWRITE_INSTANTIATIONS_H
#define CUDALINT_CHECKS_REWRITE_INSTANTIATIONS_H

#include "checks/rewrite/Rewrites.h"

namespace cudalint {

/// The kernels that share the subject's source, itself included.
std::vector<const Kernel *> instantiationsOf(Program &Unit,
                                             const Kernel &Subject);

/// Rewrites each instantiation of the target. They share their text, so it is a
/// refusal unless all come to the same edits.
RewriteResult rewriteInstantiations(
    const Target &Wanted,
    llvm::function_ref<RewriteResult(const Kernel &)> Rewrite);

} // namespace cudalint

#endif
