#ifndef CUDALINT_CHECKS_REWRITE_CONFIGURABLE_H
#define CUDALINT_CHECKS_REWRITE_CONFIGURABLE_H

#include "checks/analysis/Interpreter.h"

namespace cudalint {

/// Whether another build of the same source may give an expression another
/// value: it comes from a macro that is set on the command line, or that its
/// file tests or defines twice. Variables are followed to what is assigned to
/// them, and parameters along `Path`, which leads to the expression's function.
bool isConfigurable(const clang::Expr *Value, const CallPath *Path);

} // namespace cudalint

#endif
