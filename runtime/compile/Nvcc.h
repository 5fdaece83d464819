#ifndef CUDALINT_RUNTIME_COMPILE_NVCC_H
#define CUDALINT_RUNTIME_COMPILE_NVCC_H

#include "runtime/base/Files.h"
#include "runtime/compile/SourceCopies.h"

namespace cudalint::verify {

/// A translation unit with some of its files replaced.
struct SourceVariant {
  const FileSet *Sources = nullptr;
  const BundledUnit *Of = nullptr;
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

  /// These are safe to call from several threads.
  Cubin compile(const SourceVariant &V) const;
  /// The image is PTX that keeps the functions that other units can call.
  Cubin translate(const SourceVariant &V) const {
    return build(V, Product::Ptx);
  }

private:
  enum class Product : uint8_t { Whole, Linked, Ptx };
  Cubin build(const SourceVariant &V, Product Wanted) const;

  fs::path Program;
  std::string Architecture;
  mutable SourceCopies Copies;
};

/// The GPU's architecture, with the suffix of the one that a unit is built for
/// if the GPU has the features that it stands for.
std::string architectureFor(const std::string &Gpu, std::string_view Wanted);

} // namespace cudalint::verify

#endif
