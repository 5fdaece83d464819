#ifndef CUDALINT_CHECKS_REWRITE_EDIT_SPELLING_H
#define CUDALINT_CHECKS_REWRITE_EDIT_SPELLING_H

#include "checks/rewrite/edit/Editor.h"
#include "clang/AST/Expr.h"

namespace cudalint {

/// How a type can be written in a function: in a template, by its parameter's
/// name. Empty if that is not known.
std::string spellType(clang::QualType Type, const clang::FunctionDecl *Holder);

/// `spellType` for the element that an access names, or the macro with which
/// its buffer is declared.
std::string spellElementType(const clang::Expr *Site,
                             const clang::FunctionDecl *Holder);

/// `Text`, which spells `Value` as an operand, with the conversion that putting
/// the value in the variable makes.
std::string asValueOf(const clang::VarDecl *Variable, const clang::Expr *Value,
                      std::string Text, Editor &Edits);

/// An expression's source, in parentheses unless it can be a factor as it is.
std::string asFactor(const clang::Expr *E, Editor &Edits);

/// An expression's source, in parentheses unless a cast or a subscript can be
/// put to it as it is.
std::string asOperand(const clang::Expr *E, Editor &Edits);

} // namespace cudalint

#endif
