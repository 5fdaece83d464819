#ifndef CUDALINT_TOOL_SUPPORT_DRAFT_H
#define CUDALINT_TOOL_SUPPORT_DRAFT_H

#include "llvm/ADT/StringRef.h"
#include <string>
#include <system_error>

namespace cudalint {

/// The next contents of a file, on the disk beside it. Call the three steps in
/// order; a draft that has not replaced its file is removed with this object.
class Draft {
public:
  explicit Draft(std::string File) : File(std::move(File)) {}
  Draft(const Draft &) = delete;
  Draft &operator=(const Draft &) = delete;
  ~Draft();

  /// Takes on the file's owner, permissions and extended attributes. Where the
  /// file system allows, the draft has no name yet, so no kill can strand it.
  std::error_code write(llvm::StringRef Bytes);

  /// Gives it a hidden name and closes it. A second call does nothing.
  std::error_code name();

  std::error_code replace();

private:
  std::error_code create();

  std::string File;
  std::string Name;
  int Descriptor = -1;
};

} // namespace cudalint

#endif
