#ifndef CUDALINT_RUNTIME_COMPILE_BUILDS_H
#define CUDALINT_RUNTIME_COMPILE_BUILDS_H

#include "runtime/compile/Nvcc.h"
#include <functional>

namespace cudalint::verify {

/// A compiled kernel.
struct Binary {
  std::string_view Image;
  std::string Entry;
  /// For each buffer, the variable in the image that holds it, or nothing.
  std::vector<std::string> Variables;

  /// Sets `Variables` for these buffers.
  void locate(const std::vector<Buffer> &Buffers);
};

/// Compiles each distinct variant of a bundle's units once.
class Builds {
public:
  explicit Builds(const Bundle &B) : B(B) {}

  /// Asks for a kernel in its original form and in each candidate's.
  void request(const Kernel &K);
  /// Asks for the runtime's own kernels.
  void requestSupport();

  size_t size() const { return Variants.size(); }
  /// Calls `Progress`, from one thread at a time, with the number finished.
  void run(const Nvcc &Compiler, unsigned Jobs,
           const std::function<void(size_t)> &Progress);

  /// These throw an Error if nvcc failed or the kernel is not in its output.
  Binary original(const Kernel &K) const;
  Binary rewritten(const Kernel &K, const Candidate &C) const;
  std::string_view support() const;
  /// Throws an Error if the candidate takes shared memory that other launches
  /// or other units may need.
  void checkSharedMemory(const Kernel &K, const Candidate &C) const;

private:
  size_t add(const Kernel &K, FileSet Overlay);
  std::vector<size_t> variantsToTranslate() const;
  Binary find(const Kernel &K, size_t Index, const std::string &Symbol,
              const std::vector<std::string> &Others) const;

  const Bundle &B;
  std::vector<SourceVariant> Variants;
  std::vector<Cubin> Cubins;
  /// For each variant; empty unless shared memory has to be compared.
  std::vector<std::string> Ptx;
  std::map<const Kernel *, size_t> Originals;
  std::map<const Candidate *, size_t> Rewrites;
  /// The kernels of candidates that have a name of their own.
  std::map<const Candidate *, Kernel> Renamed;
  size_t Support = 0;
};

} // namespace cudalint::verify

#endif
