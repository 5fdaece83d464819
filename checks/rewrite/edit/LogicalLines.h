#ifndef CUDALINT_CHECKS_REWRITE_EDIT_LOGICALLINES_H
#define CUDALINT_CHECKS_REWRITE_EDIT_LOGICALLINES_H

#include "clang/AST/ASTContext.h"
#include "clang/Lex/Token.h"

namespace cudalint {

/// A logical line of a file.
struct LogicalLine {
  /// The directive's name, or "" for code.
  llvm::StringRef Directive;
  llvm::StringRef Text;
  /// How many conditionals are open after it.
  int Depth = 0;
  clang::SourceLocation Start;
  /// The raw tokens after a directive's name.
  std::vector<clang::Token> Operands;
};

/// The lines that hold a token, those of skipped branches too.
std::vector<LogicalLine> linesOf(clang::FileID File,
                                 const clang::ASTContext &Context);

} // namespace cudalint

#endif
