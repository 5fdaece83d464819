#ifndef CUDALINT_CHECKS_ANALYSIS_AST_NAMEDCONSTANTS_H
#define CUDALINT_CHECKS_ANALYSIS_AST_NAMEDCONSTANTS_H

#include "clang/AST/Expr.h"
#include <optional>
#include <string>

namespace cudalint {

/// Where a constant's value is written, and the macro through which it is used.
using ConstantIdentity = std::pair<clang::SourceLocation, std::string>;

/// A number that another build, or a later edit, may set otherwise without
/// touching the function that uses it.
struct NamedConstant {
  ConstantIdentity Identity;
  /// How to name it. Empty for a number that is only part of a macro.
  std::string Spelling;
};

/// Recognises a number from one of the project's macros without arguments, an
/// enumerator, or the value of a constant that is declared outside functions.
std::optional<NamedConstant> namedConstantOf(const clang::Expr *E,
                                             const clang::ASTContext &Context);

} // namespace cudalint

#endif
