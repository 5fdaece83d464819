// What the checks for wrong results share.

#ifndef CUDALINT_CHECKS_CHECK_FAULTS_H
#define CUDALINT_CHECKS_CHECK_FAULTS_H

#include "checks/check/Finding.h"
#include "clang/AST/Stmt.h"

namespace cudalint {

/// Gathers a check's findings, one for each place.
class Faults {
public:
  explicit Faults(const clang::ASTContext &Context) : Context(Context) {}

  /// Null if the place has one already.
  Finding *add(const clang::Stmt *At, std::string Message,
               const Kernel *Subject = nullptr);
  Note noteAt(const clang::Stmt *At, std::string Message) const;
  std::vector<Finding> take() { return std::move(Findings); }

private:
  const clang::ASTContext &Context;
  std::vector<Finding> Findings;
};

/// A fix that is meant to change what the program does.
Fix correction(llvm::StringRef Rewrite, std::string Title, std::string Change);

} // namespace cudalint

#endif
