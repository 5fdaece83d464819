#ifndef CUDALINT_CHECKS_REWRITE_LEGALITY_KERNELTRAITS_H
#define CUDALINT_CHECKS_REWRITE_LEGALITY_KERNELTRAITS_H

#include "checks/analysis/Program.h"
#include "checks/analysis/cuda/Intrinsics.h"
#include "checks/rewrite/edit/Fix.h"
#include <map>

namespace cudalint {

/// What a kernel's source does that limits how it may be rewritten. It covers
/// every branch and every instantiation, whether or not a trace took it.
struct KernelTraits {
  /// Something whose result depends on which threads share a warp, or that
  /// cannot be seen into. It completes "the kernel ...". Empty if there is
  /// none.
  std::string WhyRefused;
  bool HasBarriers = false;
  bool HasAtomics = false;
  bool Prints = false;
  bool UsesSharedMemory = false;
  /// A function other than the kernel that reads each built-in variable.
  std::map<Op, const clang::FunctionDecl *> IndexReaders;
};

KernelTraits traitsOf(Program &Unit, const Kernel &Subject);

/// Records what comes in another order once threads trade their work.
void assumeAnyOrder(const KernelTraits &Traits, Fix &Draft);

} // namespace cudalint

#endif
