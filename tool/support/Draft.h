#ifndef CUDALINT_TOOL_SUPPORT_DRAFT_H
#define CUDALINT_TOOL_SUPPORT_DRAFT_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/raw_ostream.h"
#include <string>
#include <system_error>

namespace cudalint {

/// Writes and flushes. An error that stayed in the stream would end the
/// program.
std::error_code writeAll(llvm::raw_fd_ostream &Out, llvm::StringRef Bytes);

/// The next contents of a file, on the disk beside it. Write it, then call
/// `replace`; a draft that has not replaced its file is removed with this
/// object.
class Draft {
public:
  explicit Draft(std::string File) : File(std::move(File)) {}
  Draft(const Draft &) = delete;
  Draft &operator=(const Draft &) = delete;
  ~Draft();

  /// Where the file system allows, the draft has no name yet, so no kill can
  /// strand it.
  std::error_code writeNew(llvm::StringRef Bytes, unsigned Mode = 0666);

  /// The same for a file that exists: takes on its owner, permissions and
  /// extended attributes, and waits for the disk.
  std::error_code write(llvm::StringRef Bytes);

  /// Gives it a hidden name and closes it. A second call does nothing.
  std::error_code name();

  /// Names it first, if need be.
  std::error_code replace();

private:
  std::error_code create(unsigned Mode);

  std::string File;
  std::string Name;
  int Descriptor = -1;
};

} // namespace cudalint

#endif
