// Writes a new use of a checker after the ones that the project has.

#ifndef CUDALINT_CHECKS_UNCHECKED_CHECKERCALL_H
#define CUDALINT_CHECKS_UNCHECKED_CHECKERCALL_H

#include "checks/rewrite/edit/Editor.h"
#include "checks/unchecked/Checkers.h"

namespace cudalint {

/// The text before the status and after it. The other arguments are those of
/// `Model`, which may be null, with `Subject` as the message.
std::pair<std::string, std::string> spellCall(const Checker &C,
                                              const CheckerUse *Model,
                                              llvm::StringRef Subject,
                                              Editor &Edits);

/// A variable that the function hands to the checker already, and that can take
/// another status at a call. Null if there is none.
const clang::VarDecl *spareVariable(const Checker &C, const StatusKind &Kind,
                                    const clang::CallExpr *At, const Flow &In);

/// What changes when a status goes to the checker.
Assumptions effectsOf(const Checker &C);

} // namespace cudalint

#endif
