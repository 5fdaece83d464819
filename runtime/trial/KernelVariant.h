#ifndef CUDALINT_RUNTIME_TRIAL_KERNELVARIANT_H
#define CUDALINT_RUNTIME_TRIAL_KERNELVARIANT_H

#include "runtime/compile/Builds.h"
#include "runtime/trial/Workspace.h"

namespace cudalint::verify {

/// The original kernel or a rewritten one, loaded on the GPU.
class KernelVariant {
public:
  /// `Rewrite` is null for the original.
  KernelVariant(const Binary &Compiled, const Candidate *Rewrite);

  /// Makes the arguments and the launch for a workspace, which must outlive the
  /// calls below. Throws an Error if the kernel takes other parameters.
  void bind(const Workspace &To);

  /// The largest block that its registers and its launch bounds allow.
  unsigned mostThreads() const;
  unsigned staticSharedBytes() const;

  /// A run is these three in order. None waits for the GPU.
  void prepare() const;
  void launch();
  /// Brings the results into the workspace, in the original's layout.
  void collect() const;

private:
  unsigned attribute(CUfunction_attribute Which) const;
  void checkParameters() const;
  void copyVariables(bool IntoModule) const;

  Module Code;
  CUfunction Function;
  const Candidate *Rewrite;
  /// For each buffer, where the module holds it; empty if it does not.
  std::vector<DeviceRange> Variables;
  const Workspace *Space = nullptr;
  Geometry Shape;
  Arguments Values;
};

} // namespace cudalint::verify

#endif
