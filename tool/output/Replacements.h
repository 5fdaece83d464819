#ifndef CUDALINT_TOOL_OUTPUT_REPLACEMENTS_H
#define CUDALINT_TOOL_OUTPUT_REPLACEMENTS_H

#include "tool/fix/Fixer.h"

namespace cudalint {

/// The findings as the YAML of clang-tidy's `--export-fixes`, with the
/// replacements `Made`. `Permits` says which fixes those came from.
llvm::Expected<std::string> exportFixes(const Report &R,
                                        const FileReplacements &Made,
                                        Fixer::Filter Permits);

} // namespace cudalint

#endif
