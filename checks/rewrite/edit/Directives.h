#ifndef CUDALINT_CHECKS_REWRITE_EDIT_DIRECTIVES_H
#define CUDALINT_CHECKS_REWRITE_EDIT_DIRECTIVES_H

#include "checks/analysis/Program.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Token.h"
#include "llvm/ADT/StringMap.h"

namespace cudalint {

/// The conditionals and macro definitions of a unit's files, those in skipped
/// branches too. Each file is scanned once: get this from `Program::memo`.
class Directives {
public:
  struct Definition {
    clang::SourceLocation Where;
    /// Raw tokens, without the parameters' list.
    std::vector<clang::Token> Body;
  };

  explicit Directives(Program &Unit);

  std::vector<const Definition *> definitionsOf(llvm::StringRef Macro,
                                                clang::FileID File);
  /// Whether a conditional or an `#include` lies within a range.
  bool hasConditional(clang::SourceRange Range);
  /// Whether a build that compiles `Use` may skip `Where`. Include guards do
  /// not count, nor do tests for the language.
  bool isOptional(clang::SourceLocation Where, clang::SourceLocation Use);

private:
  struct Scan {
    llvm::StringMap<std::vector<Definition>> Definitions;
    std::vector<clang::SourceRange> OptionalBranches;
    /// In the order of the file.
    std::vector<clang::SourceLocation> Conditionals;
  };

  const Scan &scanOf(clang::FileID File);
  std::vector<clang::SourceLocation>
  branchesAround(clang::SourceLocation Where);

  const clang::ASTContext &Context;
  const clang::SourceManager &Sources;
  std::map<clang::FileID, Scan> Scans;
};

} // namespace cudalint

#endif
