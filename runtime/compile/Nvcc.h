#ifndef CUDALINT_RUNTIME_COMPILE_NVCC_H
#define CUDALINT_RUNTIME_COMPILE_NVCC_H

#include "runtime/base/Files.h"
#include "runtime/bundle/Bundle.h"

namespace cudalint::verify {

/// A translation unit with some of its files replaced.
struct Variant {
  const FileSet *Sources = nullptr;
  const Unit *Of = nullptr;
  FileSet Overlay;
  /// The kernels that the cubin must hold.
  std::vector<const Kernel *> Kernels;
};

struct Cubin {
  std::string Image;
  /// If there is no image, nvcc's first errors.
  std::string Failure;
  /// For each kernel that could not be named in the unit, nvcc's complaint.
  std::map<const Kernel *, std::string> Unnamed;
};

class Nvcc {
public:
  /// Finds `Program`, or if that is empty nvcc in PATH or where toolkits lie.
  /// Throws an Error if there is none.
  Nvcc(const std::string &Program, std::string Architecture);

  /// Safe to call from several threads.
  Cubin compile(const Variant &V) const;

private:
  fs::path Program;
  std::string Architecture;
};

} // namespace cudalint::verify

#endif
