#ifndef CUDALINT_CHECKS_ANALYSIS_AST_USEDFIELDS_H
#define CUDALINT_CHECKS_ANALYSIS_AST_USEDFIELDS_H

#include "checks/analysis/ast/Layout.h"

namespace cudalint {

/// The first and the last byte of the fields of a local struct that its
/// function names. Empty if it names none, or uses the struct as a whole.
std::optional<std::pair<int64_t, int64_t>>
usedBytesOf(const clang::VarDecl *Variable, const Layouts &Types);

} // namespace cudalint

#endif
