#ifndef CUDALINT_CHECKS_PITCH_PITCHELEMENTS_H
#define CUDALINT_CHECKS_PITCH_PITCHELEMENTS_H

#include "clang/AST/Expr.h"

namespace cudalint {

/// How a function can write the type of a buffer's elements. If a variable or a
/// cast in `Pointer`, which may be null, has it from a macro, that is its name.
/// Empty if it has none.
std::string spellElement(clang::QualType Type, const clang::Expr *Pointer,
                         const clang::FunctionDecl *Holder);

} // namespace cudalint

#endif
