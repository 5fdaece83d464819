// Files are identified by their absolute path with symbolic links resolved.

#ifndef CUDALINT_TOOL_SUPPORT_PATHS_H
#define CUDALINT_TOOL_SUPPORT_PATHS_H

#include "llvm/ADT/StringRef.h"
#include <string>

namespace cudalint {

/// Resolves `Path` against `Base`, or against the working directory. A path
/// that does not exist is only made absolute.
std::string canonicalPath(llvm::StringRef Path, llvm::StringRef Base = "");

std::string joinPath(llvm::StringRef Directory, llvm::StringRef Name);

/// Whether `Path` is `Directory` or lies below it.
bool isUnder(llvm::StringRef Path, llvm::StringRef Directory);

/// `Path` relative to `Directory` if it lies below it, else unchanged.
llvm::StringRef relativeTo(llvm::StringRef Path, llvm::StringRef Directory);

/// The path that reports show: relative to the working directory if under it.
std::string displayPath(llvm::StringRef Path);

/// Whether `A` is nearer to the file `Origin` than `B` is. A total order.
bool isNearer(llvm::StringRef A, llvm::StringRef B, llvm::StringRef Origin);

/// What was installed with this program, wherever that has been moved to.
std::string ownDataDir();

} // namespace cudalint

#endif
