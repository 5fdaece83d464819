#include "tool/fix/ReplaceFiles.h"
#include "tool/load/Paths.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/raw_ostream.h"
#include <unistd.h>

using namespace llvm;

namespace cudalint {

static Error cannotWrite(StringRef File, const Twine &Why) {
  return createStringError("cannot write '" + displayPath(File) + "': " + Why);
}

/// Writes the new contents beside the file, and adds their path to `Staged`.
static std::error_code stage(const FileChange &Change,
                             std::vector<std::string> &Staged) {
  sys::fs::file_status Status;
  if (std::error_code Code = sys::fs::status(Change.File, Status))
    return Code;
  if (!(Status.permissions() & sys::fs::all_write) ||
      !sys::fs::can_write(Change.File))
    return std::make_error_code(std::errc::permission_denied);

  std::string Path =
      joinPath(sys::path::parent_path(Change.File), ".cuda-access-lint-XXXXXX");
  int Descriptor = mkstemp(Path.data());
  if (Descriptor < 0)
    return errnoAsErrorCode();
  Staged.push_back(Path);
  sys::RemoveFileOnSignal(Path);
  raw_fd_ostream Out(Descriptor, /*shouldClose=*/true, /*unbuffered=*/true);
  Out << Change.After;
  std::error_code Code = Out.error();
  Out.clear_error();
  if (!Code && fsync(Descriptor) != 0)
    Code = errnoAsErrorCode();
  // Only root may give a file away; others become its owner, as in an editor.
  std::ignore = sys::fs::changeFileOwnership(Descriptor, Status.getUser(),
                                             Status.getGroup());
  return Code ? Code
              : sys::fs::setPermissions(Descriptor, Status.permissions());
}

Error changedSinceRead(StringRef File) {
  return createStringError("'" + displayPath(File) +
                           "' changed while it was being linted");
}

Error replaceFiles(ArrayRef<FileChange> Changes) {
  std::vector<std::string> Staged;
  scope_exit CleanUp([&] {
    for (const std::string &Path : Staged) {
      std::ignore = sys::fs::remove(Path);
      sys::DontRemoveFileOnSignal(Path);
    }
  });
  for (const FileChange &Change : Changes)
    if (std::error_code Code = stage(Change, Staged))
      return cannotWrite(Change.File, Code.message());
  for (const FileChange &Change : Changes)
    if (auto Now = MemoryBuffer::getFile(Change.File);
        !Now || (*Now)->getBuffer() != Change.Before)
      return changedSinceRead(Change.File);
  for (auto [Change, Path] : zip_equal(Changes, Staged))
    if (std::error_code Code = sys::fs::rename(Path, Change.File))
      return cannotWrite(Change.File, Code.message());
  return Error::success();
}

} // namespace cudalint
