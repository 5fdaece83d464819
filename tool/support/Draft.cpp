#include "tool/support/Draft.h"
#include "tool/support/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"
#include <fcntl.h>
#include <linux/limits.h>
#include <sys/xattr.h>
#include <unistd.h>

using namespace llvm;

namespace cudalint {

/// The only way for an ordinary user to link a file that has no name.
constexpr StringLiteral OpenFiles = "/proc/self/fd/";

static std::string folderOf(StringRef File) {
  return sys::path::has_parent_path(File) ? sys::path::parent_path(File).str()
                                          : ".";
}

static std::string freshNameBeside(StringRef File) {
  SmallString<64> Name;
  sys::fs::createUniquePath(".cuda-access-lint-%%%%%%%%%%%%", Name,
                            /*MakeAbsolute=*/false);
  return joinPath(folderOf(File), Name);
}

/// Access control lists are among these. What may not be set is left out.
static void copyAttributes(const std::string &From, int To) {
  // The folder's default list may grant what the file did not.
  fremovexattr(To, "system.posix_acl_access");
  std::string Names(XATTR_LIST_MAX, '\0'), Value(XATTR_SIZE_MAX, '\0');
  ssize_t Size = listxattr(From.c_str(), Names.data(), Names.size());
  if (Size <= 0)
    return;
  for (StringRef Name : split(StringRef(Names.data(), Size - 1), '\0')) {
    std::string Key = Name.str();
    Size = getxattr(From.c_str(), Key.c_str(), Value.data(), Value.size());
    if (Size >= 0)
      fsetxattr(To, Key.c_str(), Value.data(), Size, 0);
  }
}

std::error_code writeAll(raw_fd_ostream &Out, StringRef Bytes) {
  (Out << Bytes).flush();
  const std::error_code Code = Out.error();
  Out.clear_error();
  return Code;
}

Draft::~Draft() {
  if (Descriptor >= 0)
    close(Descriptor);
  if (!Name.empty())
    unlink(Name.c_str());
}

std::error_code Draft::create(unsigned Mode) {
  constexpr int Flags = O_WRONLY | O_CLOEXEC;
  if (sys::fs::exists(OpenFiles))
    Descriptor = open(folderOf(File).c_str(), Flags | O_TMPFILE, Mode);
  if (Descriptor >= 0)
    return {};
  std::string Fresh = freshNameBeside(File);
  Descriptor = open(Fresh.c_str(), Flags | O_CREAT | O_EXCL, Mode);
  if (Descriptor < 0)
    return errnoAsErrorCode();
  Name = std::move(Fresh);
  return {};
}

std::error_code Draft::writeNew(StringRef Bytes, unsigned Mode) {
  if (std::error_code Code = create(Mode))
    return Code;
  raw_fd_ostream Out(Descriptor, /*shouldClose=*/false);
  return writeAll(Out, Bytes);
}

std::error_code Draft::write(StringRef Bytes) {
  sys::fs::file_status Status;
  if (std::error_code Code = sys::fs::status(File, Status))
    return Code;
  if (!(Status.permissions() & sys::fs::all_write))
    return std::make_error_code(std::errc::permission_denied);
  if (std::error_code Code = sys::fs::access(File, sys::fs::AccessMode::Write))
    return Code;
  if (std::error_code Code = writeNew(Bytes, 0600))
    return Code;
  // Only root may give a file away; others become its owner, as in an editor.
  if (sys::fs::changeFileOwnership(Descriptor, Status.getUser(),
                                   Status.getGroup()))
    std::ignore =
        sys::fs::changeFileOwnership(Descriptor, getuid(), Status.getGroup());
  copyAttributes(File, Descriptor);
  if (std::error_code Code =
          sys::fs::setPermissions(Descriptor, Status.permissions()))
    return Code;
  return fsync(Descriptor) == 0 ? std::error_code() : errnoAsErrorCode();
}

std::error_code Draft::name() {
  if (Name.empty()) {
    std::string Fresh = freshNameBeside(File);
    if (linkat(AT_FDCWD, (OpenFiles + Twine(Descriptor)).str().c_str(),
               AT_FDCWD, Fresh.c_str(), AT_SYMLINK_FOLLOW) != 0)
      return errnoAsErrorCode();
    Name = std::move(Fresh);
  }
  if (Descriptor >= 0 && close(std::exchange(Descriptor, -1)) != 0)
    return errnoAsErrorCode();
  return {};
}

std::error_code Draft::replace() {
  if (std::error_code Code = name())
    return Code;
  std::error_code Code = sys::fs::rename(Name, File);
  if (!Code)
    Name.clear();
  return Code;
}

} // namespace cudalint
