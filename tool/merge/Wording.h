// Phrases that several outputs share.

#ifndef CUDALINT_TOOL_MERGE_WORDING_H
#define CUDALINT_TOOL_MERGE_WORDING_H

#include "tool/worker/UnitResult.h"
#include "llvm/ADT/StringRef.h"

namespace cudalint {

/// "1 kernel", "2 kernels".
std::string counted(size_t Count, llvm::StringRef Noun);

/// `file:line:column`, or the file alone if there is no line.
std::string describe(const Place &Where);

/// What a fix does, what it assumes, and how to get it if `--fix` leaves it.
std::string describe(const FixResult &Fix);

/// Bytes that are not UTF-8 become U+FFFD.
std::string asUtf8(llvm::StringRef Bytes);

/// Writes `%XX` for each byte that is special.
std::string percentEncoded(llvm::StringRef Bytes,
                           llvm::function_ref<bool(char)> IsSpecial);

/// One line for a log, with its end. Nothing in `Text` can start another, steer
/// a terminal, or be taken for a command by a CI system.
std::string logLine(llvm::StringRef Text);

/// What kept a unit from parsing cleanly and which flag would help, on one
/// line. Empty if nothing did.
std::string describeTrouble(const UnitResult &Result);

} // namespace cudalint

#endif
