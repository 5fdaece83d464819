#ifndef CUDALINT_CHECKS_CHECK_MACROLINES_H
#define CUDALINT_CHECKS_CHECK_MACROLINES_H

#include "clang/Lex/Preprocessor.h"

namespace cudalint {

/// Where a NOLINT comment counts for a finding: its own place and, if that is
/// the use of a macro, each line of the user's macros that it expands.
std::vector<clang::SourceLocation> linesBehind(clang::SourceLocation Where,
                                               clang::Preprocessor &Macros);

} // namespace cudalint

#endif
