// Phrases that several outputs share.

#ifndef CUDALINT_TOOL_REPORT_WORDING_H
#define CUDALINT_TOOL_REPORT_WORDING_H

#include "tool/run/UnitResult.h"
#include "llvm/ADT/StringRef.h"

namespace cudalint {

/// "1 kernel", "2 kernels".
std::string counted(size_t Count, llvm::StringRef Noun);

/// `file:line:column`.
std::string describe(const Place &Where);

/// What kept a unit from parsing cleanly and which flag would help, on one
/// line. Empty if nothing did.
std::string describeTrouble(const UnitResult &Result);

} // namespace cudalint

#endif
