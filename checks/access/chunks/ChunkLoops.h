#ifndef CUDALINT_CHECKS_ACCESS_CHUNKS_CHUNKLOOPS_H
#define CUDALINT_CHECKS_ACCESS_CHUNKS_CHUNKLOOPS_H

#include "checks/analysis/symbolic/Polynomial.h"
#include "checks/analysis/trace/CountedLoop.h"
#include "checks/rewrite/edit/Editor.h"
#include "checks/rewrite/legality/TracedBody.h"

namespace cudalint {

/// A loop in which a thread counts its way through a chunk of its own.
struct ChunkLoop : CountedLoop {
  /// The counter's term.
  const Term *Count = nullptr;
  /// It is known to run no more often than a chunk has elements.
  bool Bounded = false;
};

/// Where an access walks through a chunk: the loop, and the number of elements
/// from one thread's chunk to the next one's.
struct ChunkWalk {
  const Loop *Along = nullptr;
  Polynomial Length;
};

std::optional<ChunkWalk> chunkWalkOf(const Access &A, Terms &T);

/// The loops that walk through chunks of a length. Each has iterations that can
/// run in any order, or is refused through `Edits`. What that assumes goes into
/// `Draft`.
std::vector<ChunkLoop> findChunkLoops(Program &Unit, const TracedBody &Code,
                                      const Polynomial &Length, Fix &Draft,
                                      Editor &Edits);

} // namespace cudalint

#endif
