#ifndef CUDALINT_CHECKS_PITCH_FAULTS_ROWUSES_H
#define CUDALINT_CHECKS_PITCH_FAULTS_ROWUSES_H

#include "checks/analysis/trace/KernelTrace.h"
#include "checks/pitch/faults/Pitches.h"
#include "checks/pitch/faults/Transfers.h"

namespace cudalint {

/// A kernel under a launch, or host code if both are null. A kernel that the
/// unit only declares has no `Subject`.
struct LaunchContext {
  const Kernel *Subject = nullptr;
  const Launch *From = nullptr;
};

/// Calls `Visit` for each sound launch of each analysed kernel.
void forEachLaunch(Program &Unit, const Pitches &Host,
                   llvm::function_ref<void(LaunchContext, Pitches &)> Visit);

/// How one access or call goes from row to row of a buffer.
struct RowUse {
  enum Kind : uint8_t {
    /// By the buffer's pitch.
    Pitched,
    /// As if there were no padding.
    Packed,
    /// By the pitch within a slice, but not by pitch times height between them.
    WrongSlice,
    /// By the pitch of `Other`.
    Foreign,
  };

  Kind Steps = Pitched;
  const Allocation *Buffer = nullptr;
  const Allocation *Other = nullptr;
  const clang::Expr *Site = nullptr;
  const CallPath *Path = nullptr;
  LaunchContext Where;
  /// For a use by host code.
  const ApiCall *Call = nullptr;
  /// The pitch that a 2D or 3D call was given.
  Operand Pitch;
  /// For `WrongSlice`: the rows that it takes a slice to have.
  Polynomial SliceRows;
};

/// The uses of pitched buffers, and of their pitches, whose kind is evident.
std::vector<RowUse> findRowUses(Program &Unit);

/// The first of the uses that goes by a buffer's pitch, or null.
const RowUse *useByPitch(const Allocation &Buffer, llvm::ArrayRef<RowUse> Uses);

/// Whether one of a unit's uses is at odds with the buffer or with the others.
bool isFaulty(const RowUse &Use, llvm::ArrayRef<RowUse> Uses);

/// Whether a stride in bytes steps over whole rows that have no padding.
bool isPackedStride(const Polynomial &Stride, const Allocation &Buffer,
                    Pitches &View);

} // namespace cudalint

#endif
