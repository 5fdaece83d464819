#ifndef CUDALINT_CHECKS_UNCHECKED_REPORTER_H
#define CUDALINT_CHECKS_UNCHECKED_REPORTER_H

#include "checks/check/Check.h"
#include "checks/unchecked/AddCheck.h"

namespace cudalint {

/// Reads a check's options and collects its findings.
class StatusReporter {
public:
  StatusReporter(const clang::ASTContext &Context, OptionLookup Option)
      : Context(Context), Option(Option) {}

  /// False if not set.
  bool flag(llvm::StringRef Name);
  /// The items between commas or semicolons.
  std::vector<std::string> list(llvm::StringRef Name);
  /// The option `CheckMacro`.
  CheckerNames checkerNames();

  /// Null if the code has a finding already, from another instantiation or
  /// another use of a macro's argument. Valid until the next call.
  Finding *add(const clang::Stmt *At, std::string Message);
  /// The same for a fault that lies in `Whole`. If a macro's body holds all of
  /// that, the one finding for all uses of the macro is there.
  Finding *addInMacro(const clang::Stmt *At, const clang::Stmt *Whole,
                      std::string Message);
  /// The same for a fault at `Where` in a macro's body, whose use holds `At`.
  Finding *addAtMacro(const clang::Stmt *At, clang::SourceLocation Where,
                      std::string Message);
  /// The project's macro in whose body a token is written. Empty if none.
  llvm::StringRef macroAround(clang::SourceLocation Token) const;
  void note(Finding &F, clang::SourceLocation Where, std::string Message) const;
  static void refuse(Finding &F, std::string Reason);

  std::vector<Finding> take() { return std::move(Findings); }

private:
  const clang::ASTContext &Context;
  OptionLookup Option;
  std::vector<Finding> Findings;
  llvm::DenseSet<clang::SourceLocation> Reported;
  /// Where in `Findings` those in macros are.
  llvm::DenseMap<clang::SourceLocation, size_t> InMacros;
};

} // namespace cudalint

#endif
