// Finds the macros and functions with which a project checks statuses.

#ifndef CUDALINT_CHECKS_REWRITE_CHECKERS_H
#define CUDALINT_CHECKS_REWRITE_CHECKERS_H

#include "checks/analysis/Flow.h"
#include "checks/analysis/Statuses.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringSet.h"

namespace cudalint {

/// A macro or a function that takes one status and acts on a failure.
struct Checker {
  std::string Name;
  /// Where it and all that it calls have been declared.
  clang::SourceLocation Complete;
  const clang::MacroInfo *Macro = nullptr;
  /// The function that it is, or those that it calls.
  llvm::SmallVector<const clang::FunctionDecl *, 1> Functions;
  llvm::SmallVector<const StatusKind *, 1> Kinds;
  /// The variables that a macro declares, which would capture its argument's.
  llvm::StringSet<> Locals;
  /// With a semicolon it is one statement, so it may stand before an `else`.
  bool IsOneStatement = true;
  /// It returns, jumps or uses its caller's variables.
  bool NeedsContext = false;
  bool Throws = false;
};

class Checkers {
public:
  Checkers(clang::Preprocessor &PP, clang::ASTContext &Context, Flows &Unit);

  /// The checker that suits a place, or null. The one that the place's file
  /// uses most wins.
  const Checker *choose(const StatusKind &Kind, clang::SourceLocation Place,
                        const clang::FunctionDecl *In);

  /// The checker of that name, whatever it does, if the place can see it.
  std::optional<Checker> named(llvm::StringRef Name,
                               clang::SourceLocation Place);

  /// Whether a name is neither a macro nor a global anywhere in the unit.
  bool isFree(llvm::StringRef Name) const;

private:
  struct Body;

  llvm::SmallVector<const clang::NamedDecl *>
  lookUp(llvm::StringRef Name) const;
  void expand(const clang::MacroInfo &Macro, unsigned Parameter, unsigned Depth,
              Body &Into) const;
  bool storesOrCompares(const Body &B) const;
  void addFunction(const clang::FunctionDecl *Function, Checker &To);
  /// `Kinds` is empty unless the macro tests its argument, and only once.
  Checker describe(llvm::StringRef Name, const clang::MacroInfo &Macro);
  bool isVisible(const Checker &C, clang::SourceLocation Place) const;
  /// Where a file names something.
  llvm::ArrayRef<clang::SourceLocation> usesOf(llvm::StringRef Name,
                                               clang::FileID File);

  clang::Preprocessor &PP;
  clang::ASTContext &Context;
  Flows &Unit;
  std::vector<Checker> Known;
  std::map<clang::FileID, llvm::StringMap<std::vector<clang::SourceLocation>>>
      Names;
};

} // namespace cudalint

#endif
