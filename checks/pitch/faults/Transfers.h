#ifndef CUDALINT_CHECKS_PITCH_FAULTS_TRANSFERS_H
#define CUDALINT_CHECKS_PITCH_FAULTS_TRANSFERS_H

#include "checks/analysis/trace/HostTrace.h"

namespace cudalint {

/// A CUDA array. Its width counts elements.
struct DeviceArray {
  const ApiCall *Call = nullptr;
  const Term *Handle = nullptr;
  Operand Width, Height;
  /// Zero if the format is not in view.
  int64_t ElementSize = 0;
};

/// A call that treats linear memory as rows: a 2D or 3D copy or memset, or a
/// texture over pitched memory. The runtime and the driver give the same form.
struct Transfer {
  struct Side {
    Operand Pointer;
    /// Always bytes.
    Operand Pitch;
  };

  const ApiCall *Call = nullptr;
  llvm::SmallVector<Side, 2> Sides;
  /// The array on the other side, if there is one and it is in view.
  std::optional<DeviceArray> Array;
  /// Where it starts in each array's rows. Always bytes.
  llvm::SmallVector<Operand, 2> Columns;
  Operand Width, Height;
  bool WidthInElements = false;
  /// The size of those elements. Zero if it is not known.
  int64_t ElementSize = 0;
};

/// A one-dimensional copy or memset.
struct FlatTransfer {
  const ApiCall *Call = nullptr;
  /// Those to linear memory.
  llvm::SmallVector<Operand, 2> Pointers;
};

/// A matrix or an image that is given to cuBLAS, cuSOLVER or NPP.
struct LibraryRows {
  const ApiCall *Call = nullptr;
  Operand Pointer, Stride;
  clang::QualType Element;
  /// Whether `Stride` counts elements or bytes.
  bool InElements = false;
  /// The call's `m`, `n` or `k` is 1, so it may never take the stride.
  bool MayBeOneRow = false;
};

std::vector<LibraryRows> findLibraryRows(const HostTrace &Host);
std::vector<DeviceArray> findArrays(const HostTrace &Host);
std::vector<Transfer> findTransfers(const HostTrace &Host);
std::vector<FlatTransfer> findFlatTransfers(const HostTrace &Host);

} // namespace cudalint

#endif
