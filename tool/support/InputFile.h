// Reads whatever a path leads to in bounded time and memory. An error gives the
// cause alone, as in "it is a device", and the caller names the file.

#ifndef CUDALINT_TOOL_SUPPORT_INPUTFILE_H
#define CUDALINT_TOOL_SUPPORT_INPUTFILE_H

#include "llvm/Support/Error.h"
#include "llvm/Support/JSON.h"
#include <string>

namespace cudalint {

/// The bytes of a file, or of a pipe that has a writer.
llvm::Expected<std::string> readBytes(llvm::StringRef Path);

/// The bytes of a source. Refuses UTF-16, UTF-32, binary files, and the
/// pointers of Git LFS.
llvm::Expected<std::string> readSource(llvm::StringRef Path);

/// Drops a byte-order mark, and converts to UTF-8 what it marks as UTF-16.
std::string decodeText(llvm::StringRef Bytes);

/// Text that is never written back, after `decodeText`. Refuses binary files.
llvm::Expected<std::string> readText(llvm::StringRef Path);

/// Bytes that are not UTF-8 become U+FFFD.
llvm::Expected<llvm::json::Value> parseJson(llvm::StringRef Text);
llvm::Expected<llvm::json::Value> readJson(llvm::StringRef Path);

/// Whether JSON or YAML could overflow the stack of LLVM's readers.
bool nestsTooDeeply(llvm::StringRef Text);

} // namespace cudalint

#endif
