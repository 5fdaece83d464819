#include "tool/support/OutputFile.h"
#include "tool/support/Draft.h"
#include "tool/support/Paths.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace cudalint {

static std::error_code writeDirectly(StringRef File, StringRef Text) {
  std::error_code Code;
  raw_fd_ostream Out(File, Code);
  if (Code)
    return Code;
  (Out << Text).flush();
  Code = Out.error();
  Out.clear_error();
  return Code;
}

static std::error_code replace(StringRef File, StringRef Text) {
  Draft Next(canonicalPath(File));
  if (const std::error_code Code = Next.write(Text))
    return Code;
  if (const std::error_code Code = Next.name())
    return Code;
  return Next.replace();
}

static std::error_code create(StringRef File, StringRef Text) {
  // A draft takes its permissions from the file that it replaces.
  if (const std::error_code Code = writeDirectly(File, ""))
    return Code;
  const std::error_code Code = replace(File, Text);
  if (Code)
    std::ignore = sys::fs::remove(canonicalPath(File));
  return Code;
}

Error writeWhole(StringRef File, StringRef Text) {
  const bool Exists = sys::fs::exists(File);
  const bool IsStream =
      File == "-" || (Exists && !sys::fs::is_regular_file(File));
  if (const std::error_code Code = IsStream ? writeDirectly(File, Text)
                                   : Exists ? replace(File, Text)
                                            : create(File, Text))
    return createStringError("cannot write '" + File + "': " + Code.message());
  return Error::success();
}

} // namespace cudalint
