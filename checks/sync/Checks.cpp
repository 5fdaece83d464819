// The family's checks, with their help.

#include "checks/sync/Sync.h"

namespace cudalint {

static constexpr Check Checks[] = {
    {"cuda-sync-race",
     "two threads use one shared address with no barrier between",
     "If one of them writes, the result depends on which comes first. Put "
     "__syncthreads() "
     "between the two, or __syncwarp() if they are always in one warp. A "
     "buffer that is "
     "filled again needs a barrier after its last read too.",
     Concern::Correctness, checkRaces},
    {"cuda-sync-barrier",
     "only some of a block's running threads reach a barrier",
     "The others meet them at a later barrier, so the block hangs or goes on "
     "too early. "
     "Move the barrier out of the branch or the loop, and keep the test around "
     "the work.",
     Concern::Correctness, checkBarriers},
    {"cuda-sync-stream",
     "work is not ordered with the stream that it depends on",
     "An asynchronous copy may not have ended when the call returns, and the "
     "default stream "
     "does not wait for a non-blocking one. Wait for the stream before "
     "reading, and give "
     "each launch the stream that its data is on.",
     Concern::Correctness, checkStreams},
};

CheckFamily syncFamily() { return {Checks, {AddBarrier, AddStream}}; }

} // namespace cudalint
