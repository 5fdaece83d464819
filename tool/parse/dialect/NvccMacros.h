#ifndef CUDALINT_TOOL_PARSE_DIALECT_NVCCMACROS_H
#define CUDALINT_TOOL_PARSE_DIALECT_NVCCMACROS_H

namespace clang {
class Preprocessor;
} // namespace clang

namespace cudalint {

/// Keeps `__NVCC__` and nvcc's version macros defined in the user's files and
/// undefined in system headers. User code tests them to enable its kernels,
/// while Thrust and CUB would take them as leave to use nvcc's extensions.
void hideNvccMacrosFromSystemHeaders(clang::Preprocessor &PP);

} // namespace cudalint

#endif
