#include "tool/support/BuildIdentity.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/BuildID.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include <link.h>

using namespace llvm;

namespace cudalint {

/// The hash that the linker left in an object, or else its file's status.
static std::string identityOf(const dl_phdr_info &Object) {
  const StringRef Path =
      *Object.dlpi_name ? Object.dlpi_name : "/proc/self/exe";
  if (const auto File =
          expectedToOptional(object::ObjectFile::createObjectFile(Path)))
    if (const object::BuildIDRef Id = object::getBuildID(File->getBinary());
        !Id.empty())
      return toHex(Id);
  sys::fs::file_status Status;
  std::ignore = sys::fs::status(Path, Status);
  return formatv("{0} {1} {2};", Status.getUniqueID().getFile(),
                 Status.getSize(),
                 Status.getLastModificationTime().time_since_epoch().count());
}

const std::string &buildIdentity() {
  static const std::string Identity = [] {
    std::string All;
    dl_iterate_phdr(
        [](dl_phdr_info *Object, size_t, void *Into) {
          *static_cast<std::string *>(Into) += identityOf(*Object);
          return 0;
        },
        &All);
    return All;
  }();
  return Identity;
}

} // namespace cudalint
