#ifndef CUDALINT_TOOL_VERIFY_BUNDLE_H
#define CUDALINT_TOOL_VERIFY_BUNDLE_H

#include "tool/merge/Report.h"

namespace cudalint {

/// In hexadecimal, as a bundle lists its sources.
std::string sha256(llvm::StringRef Bytes);

/// Names a fix of a kernel in a bundle. It is the same in any checkout of the
/// same sources.
std::string candidateId(const FindingResult &Finding, const FixResult &Fix);

/// Writes the fixes of a report, with all that it takes to run them, as
/// docs/bundle-format.md describes. An earlier bundle in `Directory` is
/// replaced; a folder with anything else in it is refused. Gives the number of
/// candidates.
llvm::Expected<size_t> writeBundle(llvm::StringRef Directory, const Report &R,
                                   llvm::ArrayRef<LintedUnit> Units);

/// A path as a bundle spells it: with `%XX` for the bytes that neither JSON nor
/// an `#include` line can hold.
std::string bundledPath(llvm::StringRef Path);

} // namespace cudalint

#endif
