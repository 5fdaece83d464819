// The steps that rewrites of wasteful accesses share. `Positions` gives a
// thread another place in the grid, `LaunchEdits` changes launches, `ValueText`
// writes a traced value as source, and `Profit` asks the cost model.

#ifndef CUDALINT_CHECKS_REWRITE_STEPS_POSITIONS_H
#define CUDALINT_CHECKS_REWRITE_STEPS_POSITIONS_H

#include "checks/analysis/Program.h"
#include "checks/analysis/symbolic/Polynomial.h"
#include "checks/analysis/trace/KernelTrace.h"
#include "checks/rewrite/edit/Editor.h"
#include <map>

namespace cudalint {

/// What is to stand for `threadIdx.x` and its kin, by variable and axis. Each
/// text is an operand.
using Positions = std::map<std::pair<Op, unsigned>, std::string>;

/// Makes a kernel read other positions. Where it reads them in its own text,
/// that changes, and a function that only returns a formula of them gives way
/// to the formula. Where a macro reads one, a local variable has to hide the
/// built-in one: the result is the declarations of these, for the caller to put
/// after those of its own names. `Last` is the last statement that matters.
std::vector<std::string> redirectPositions(Program &Unit, const Kernel &Subject,
                                           const Positions &New, Editor &Edits,
                                           const clang::Stmt *Last = nullptr);

/// The same for a whole kernel, with `Lines` at its top to declare the names.
void declarePositions(Program &Unit, const Kernel &Subject,
                      const Positions &New, std::vector<std::string> Lines,
                      Editor &Edits);

/// Whether the kernel, or a function that it calls, reads a position.
bool readsPosition(Program &Unit, const Kernel &Subject,
                   std::pair<Op, unsigned> Read);

/// x for y and y for x, in all four variables.
Positions withAxesSwapped();

/// `blockIdx.x * blockDim.x + threadIdx.x`, along any axis.
Polynomial indexInGrid(Terms &T, unsigned Axis);
/// `gridDim.x * blockDim.x`.
Polynomial threadsInGrid(Terms &T, unsigned Axis);

/// Whether the kernel knows of x and y only through those two, so that it does
/// not matter to it where one block ends and the next begins.
bool usesOnlyGridIndices(Program &Unit, const Kernel &Subject,
                         const KernelTrace &Trace);

} // namespace cudalint

#endif
