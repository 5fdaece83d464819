#ifndef CUDALINT_RUNTIME_COMPILE_SOURCECOPIES_H
#define CUDALINT_RUNTIME_COMPILE_SOURCECOPIES_H

#include "runtime/base/Files.h"
#include "runtime/bundle/Bundle.h"
#include <memory>
#include <mutex>

namespace cudalint::verify {

/// Whether a file declares a texture reference, as in `texture<float, 2>
/// image;`.
bool declaresTextures(const std::string &Source);

/// Folders with a bundle's sources under `sources/`. Writing them all for each
/// compilation would take longer than nvcc does, so the folders are used again.
class SourceCopies {
  struct Folder {
    ScratchDirectory Scratch;
    /// The files that do not hold the bundle's own text.
    std::vector<std::string> Replaced;
  };

public:
  /// It goes back when it is destroyed.
  using Loan = std::shared_ptr<const ScratchDirectory>;

  /// Safe to call from several threads.
  Loan borrow(const FileSet &Sources, const FileSet &Overlay);

private:
  std::mutex Lock;
  std::multimap<const FileSet *, std::shared_ptr<Folder>> Idle;
};

} // namespace cudalint::verify

#endif
