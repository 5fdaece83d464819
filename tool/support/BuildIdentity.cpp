#include "tool/support/BuildIdentity.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"
#include <link.h>

using namespace llvm;

namespace cudalint {

/// The hash that the linker left in a loaded object. Empty if it left none.
static StringRef buildIdOf(const dl_phdr_info &Object) {
  for (const auto &Segment : ArrayRef(Object.dlpi_phdr, Object.dlpi_phnum)) {
    if (Segment.p_type != PT_NOTE)
      continue;
    const uint64_t Alignment = std::max<uint64_t>(Segment.p_align, 4);
    StringRef Notes(
        reinterpret_cast<const char *>(Object.dlpi_addr + Segment.p_vaddr),
        Segment.p_memsz);
    while (Notes.size() >= sizeof(ElfW(Nhdr))) {
      const auto *Note = reinterpret_cast<const ElfW(Nhdr) *>(Notes.data());
      Notes = Notes.substr(alignTo(sizeof(*Note) + Note->n_namesz, Alignment));
      if (Note->n_type == NT_GNU_BUILD_ID)
        return Notes.take_front(Note->n_descsz);
      Notes = Notes.substr(alignTo(Note->n_descsz, Alignment));
    }
  }
  return "";
}

static std::string identityOf(const dl_phdr_info &Object) {
  // The kernel's own object changes with the machine, and no result with it.
  StringRef Name = Object.dlpi_name;
  if (Name.starts_with("linux-vdso"))
    return "";
  if (StringRef Id = buildIdOf(Object); !Id.empty())
    return Id.str();
  sys::fs::file_status Status;
  std::ignore = sys::fs::status(Name.empty() ? "/proc/self/exe" : Name, Status);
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
