#ifndef CUDALINT_CHECKS_UNCHECKED_DEFINECHECKER_H
#define CUDALINT_CHECKS_UNCHECKED_DEFINECHECKER_H

#include "checks/rewrite/edit/Editor.h"

namespace cudalint {

/// The names in a new checker, as the project spells them.
struct NewChecker {
  std::string Name, Type, Success;
  /// The function that returns a status's text, or "".
  std::string Describe;
  /// False where OpenMP would want `stderr` listed.
  bool MayNameGlobals = true;
};

/// Defines a macro that prints a failure and exits, after the includes that
/// open a file. The edit is the same for every place in the file, so that fixes
/// can share it.
void defineChecker(const NewChecker &New, clang::FileID File, Editor &Edits);

} // namespace cudalint

#endif
