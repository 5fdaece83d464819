#ifndef CUDALINT_RUNTIME_TRIAL_WORKSPACE_H
#define CUDALINT_RUNTIME_TRIAL_WORKSPACE_H

#include "runtime/gpu/HelperKernels.h"
#include "runtime/trial/Arena.h"
#include "runtime/trial/Comparison.h"

namespace cudalint::verify {

/// A scenario's memory on the GPU, three times over: as it starts, as the
/// original leaves it, and the copy on which kernels run. Both kernels see the
/// same addresses, so pointers in the results compare equal.
class Workspace {
public:
  Workspace(const HelperKernels &Helpers, const Kernel &K, const Scenario &S,
            const std::vector<Layout> &Layouts);

  const Arena &arena() const { return Places; }
  CUdeviceptr address() const { return Live.address(); }

  void restore() const { Live.copyFrom(Initial); }

  /// Copies from the rewrite's layouts to the original's structs and rows.
  void mergePlanes() const;
  /// Turns the rows of some buffers into columns, or back.
  void transpose(const std::vector<Transposition> &Buffers, bool Back) const;
  /// The conversions that a program would need around the rewritten kernel:
  /// to planes for what it reads, and back for what it writes.
  void convertAsNeeded() const;

  /// Throws an Error if the last run wrote beside a buffer.
  void checkGuards() const;
  /// Takes the last run's results as the expected ones.
  std::vector<Output> keepAsExpected();
  /// Padding counts, except in buffers that were just merged from planes.
  std::vector<Difference> compareWithExpected(bool Merged) const;

private:
  struct Expectation {
    unsigned Target;
    Column Values;
    /// Whether the original writes such values, and their mean size.
    bool Written;
    double Typical;
  };

  void findRepeatedResults();
  void convert(const DeviceMemory &In, unsigned Target, bool ToPlanes) const;
  void copyRows(const DeviceMemory &In, bool ToPadded) const;
  Difference describe(const Expectation &E, uint64_t Index) const;

  const HelperKernels &Helpers;
  Arena Places;
  DeviceMemory Initial, Live, Expected;
  std::map<unsigned, DeviceMemory> PlaneTables;
  std::vector<Expectation> Expectations;
};

} // namespace cudalint::verify

#endif
