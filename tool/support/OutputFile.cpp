#include "tool/support/OutputFile.h"
#include "tool/support/Draft.h"
#include "tool/support/Paths.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace cudalint {

static std::error_code create(StringRef File, StringRef Text) {
  Draft New(File.str());
  const std::error_code Code = New.writeNew(Text);
  return Code ? Code : New.replace();
}

static std::error_code writeTo(StringRef File, StringRef Text) {
  if (sys::fs::is_regular_file(File) && File != "-") {
    Draft Next(canonicalPath(File));
    const std::error_code Code = Next.write(Text);
    return Code ? Code : Next.replace();
  }
  if (File == "-" || sys::fs::exists(File) || sys::fs::is_symlink_file(File)) {
    std::error_code Code;
    raw_fd_ostream Out(File, Code);
    return Code ? Code : writeAll(Out, Text);
  }
  return create(File, Text);
}

Error writeWhole(StringRef File, StringRef Text) {
  if (const std::error_code Code = writeTo(File, Text))
    return createStringError("cannot write '" + File + "': " + Code.message());
  return Error::success();
}

std::error_code writeAnew(StringRef File, StringRef Text) {
  const std::error_code Code =
      sys::fs::create_directories(sys::path::parent_path(File));
  return Code ? Code : create(File, Text);
}

} // namespace cudalint
