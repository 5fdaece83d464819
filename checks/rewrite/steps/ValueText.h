#ifndef CUDALINT_CHECKS_REWRITE_STEPS_VALUETEXT_H
#define CUDALINT_CHECKS_REWRITE_STEPS_VALUETEXT_H

#include "checks/analysis/symbolic/Polynomial.h"
#include "checks/analysis/trace/KernelTrace.h"

namespace cudalint {

/// A place in a kernel at which values are to be written.
struct Whereabouts {
  const clang::FunctionDecl *Kernel = nullptr;
  const KernelTrace &Trace;
  /// The text goes before the first, and holds for all.
  llvm::ArrayRef<const clang::Stmt *> Statements;
  /// Parameters whose values are taken for granted.
  Bindings Assumed = Bindings();
};

/// A value in the names that are in scope there, computed in 64 bits if `Wide`.
/// Empty if it cannot be written.
std::string spellValue(const Polynomial &Value, const Whereabouts &At,
                       bool Wide = false);

/// The same, in parentheses unless it is one name or number.
std::string spellOperand(const Polynomial &Value, const Whereabouts &At);

} // namespace cudalint

#endif
