#ifndef CUDALINT_TOOL_OUTPUT_REPLACEMENTS_H
#define CUDALINT_TOOL_OUTPUT_REPLACEMENTS_H

#include "tool/merge/Report.h"
#include "tool/support/ReplaceFiles.h"

namespace cudalint {

/// The edits in order of file and position, with those that touch made one, so
/// that the order in which they are applied does not matter.
std::vector<FileEdit> joinTouching(llvm::ArrayRef<FileEdit> Edits);

/// The findings as the YAML of clang-tidy's `--export-fixes`, with replacements
/// that make exactly `Changes`. `Permits` says which fixes those came from.
llvm::Expected<std::string>
exportFixes(const Report &R, llvm::ArrayRef<FileChange> Changes,
            llvm::function_ref<bool(const ReportedFinding &, const FixResult &)>
                Permits);

} // namespace cudalint

#endif
