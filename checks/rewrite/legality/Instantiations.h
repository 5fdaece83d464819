#ifndef CUDALINT_CHECKS_REWRITE_LEGALITY_INSTANTIATIONS_H
#define CUDALINT_CHECKS_REWRITE_LEGALITY_INSTANTIATIONS_H

#include "checks/rewrite/legality/Builds.h"
#include "checks/rewrite/legality/Target.h"

namespace cudalint {

/// The kernels that share the subject's source, itself included.
std::vector<const Kernel *> instantiationsOf(Program &Unit,
                                             const Kernel &Subject);
/// Those of them that the checks read, which is enough to choose what to fix.
std::vector<const Kernel *> samplesOf(Program &Unit, const Kernel &Subject);

/// A trace on which a rewrite may rest. `Program::trace` is only likely.
const KernelTrace &rigorousTrace(Program &Unit, const Kernel &Instance,
                                 Rigour Level);

/// Rewrites each instantiation of the target, given a rigorous trace of it.
/// They share their text, so it is a refusal unless all come to the same edits.
/// A fix that holds only for this build's constants, or for its choice of
/// something of at least the given sway, says so.
RewriteResult rewriteInstantiations(
    const Target &Wanted, Sway Least,
    llvm::function_ref<RewriteResult(const Kernel &, const KernelTrace &)>
        Rewrite);

/// The same for a `__device__` function that the kernel calls. Each of its
/// instantiations is traced as a kernel is, so the fix suits any caller.
RewriteResult rewriteCallee(
    const Target &Wanted, const clang::FunctionDecl *Callee,
    llvm::function_ref<RewriteResult(const Kernel &, const KernelTrace &)>
        Rewrite);

} // namespace cudalint

#endif
