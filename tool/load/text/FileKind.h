#ifndef CUDALINT_TOOL_LOAD_TEXT_FILEKIND_H
#define CUDALINT_TOOL_LOAD_TEXT_FILEKIND_H

#include "llvm/ADT/StringRef.h"
#include <cstdint>

namespace cudalint {

/// What a file's extension, in any letter case, says of it.
enum class FileKind : uint8_t { Other, Cuda, CudaHeader, C, Cxx, Header };

FileKind kindOf(llvm::StringRef Path);

bool isHostSource(llvm::StringRef Path);

/// Whether a file whose extension says nothing is C++ with kernels or launches,
/// and not a page, a script or a template that quotes some.
bool looksLikeCuda(llvm::StringRef Path);

} // namespace cudalint

#endif
