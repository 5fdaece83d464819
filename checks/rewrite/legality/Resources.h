// Keeps a rewritten kernel within the hardware's limits for every launch that
// the original allowed, or says what a fix assumes instead.

#ifndef CUDALINT_CHECKS_REWRITE_LEGALITY_RESOURCES_H
#define CUDALINT_CHECKS_REWRITE_LEGALITY_RESOURCES_H

#include "checks/analysis/Program.h"
#include "checks/analysis/warp/LaunchConfig.h"
#include "checks/rewrite/edit/Editor.h"

namespace cudalint {

/// Whether a kernel with `Extra` more registers surely suits the largest block.
bool hasRegistersToSpare(Program &Unit, const Kernel &Subject, int64_t Extra);

/// For a fix that takes about `Extra` more registers. The compiler does not
/// know how large blocks are, so a kernel that it might unroll beyond the limit
/// gets
/// `__launch_bounds__(1024)`. A large kernel would spill, and gets an
/// assumption.
void takeRegisters(Program &Unit, const Kernel &Subject, int64_t Extra,
                   Fix &Draft, Editor &Edits);

/// The bytes of static shared memory that the kernel and the launches in view
/// leave. Zero if it has dynamic shared memory.
int64_t sharedRoom(Program &Unit, const Kernel &Subject);

/// For a fix that adds static shared memory. That is safe only if the kernel
/// has none of its own, and no launch can ask for dynamic shared memory.
void takeSharedMemory(Program &Unit, const Kernel &Subject, int64_t Bytes,
                      Fix &Draft, Editor &Edits);

/// Adds that fix's assumption, unless the kernel's own share is the same in
/// every build and no launch asks for more.
void assumeSharedRoom(Program &Unit, const Kernel &Subject,
                      bool IsOwnShareFixed, Fix &Draft);

/// The threads of the kernel's largest block in view, in whole warps.
unsigned largestBlock(Program &Unit, const Kernel &Subject);

} // namespace cudalint

#endif
