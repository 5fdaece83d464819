#ifndef CUDALINT_CHECKS_ACCESS_ELEMENTS_ELEMENTMOVES_H
#define CUDALINT_CHECKS_ACCESS_ELEMENTS_ELEMENTMOVES_H

#include "checks/rewrite/edit/Placement.h"
#include "checks/rewrite/legality/Target.h"

namespace cudalint {

extern const Helper StagedMoves;

/// Adds `loadStaged` and `storeStaged` to the file that holds `User`.
void defineStagedMoves(const clang::FunctionDecl *User, Editor &Edits);

/// The shared memory that moving `Count` elements a thread takes.
int64_t stagingBytes(clang::QualType Element, int64_t Count, unsigned Threads,
                     const Layouts &Types);

/// Why elements of a type cannot be moved word by word. Empty if they can.
std::string whyNotMovable(clang::QualType Element,
                          const clang::ASTContext &Context);

/// `Count` elements of `Size` bytes for each thread. They lie `Step` elements
/// apart, with those of the neighbouring threads in between.
struct RunShape {
  int64_t Size = 0;
  int64_t Count = 1;
  int64_t Step = 1;
};

/// Whether the runs that start at `First` fill one range for each warp, which
/// is when the moves let its lanes cooperate.
bool fillsRange(const Term *First, RunShape Shape, const LaunchConfig &Launched,
                const ParameterRanges &Sizes);

/// Whether each of those runs is a few aligned pieces of 16 bytes.
bool fillsVectors(const Term *First, RunShape Shape,
                  const LaunchConfig &Launched, const ParameterRanges &Sizes);

} // namespace cudalint

#endif
