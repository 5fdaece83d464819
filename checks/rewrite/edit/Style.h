#ifndef CUDALINT_CHECKS_REWRITE_EDIT_STYLE_H
#define CUDALINT_CHECKS_REWRITE_EDIT_STYLE_H

#include "clang/AST/Decl.h"

namespace cudalint {

/// How a file lays out its lines, for new lines to follow.
struct Style {
  /// As in a function's body.
  static Style of(const clang::FunctionDecl *Function);
  /// With tabs if most of its indented lines have them.
  static Style ofFile(llvm::StringRef Text);

  llvm::StringRef Newline = "\n";
  /// One level of indentation.
  std::string Step = "  ";

  /// Each of the lines, after a line break and the indentation.
  std::string lines(llvm::ArrayRef<std::string> Lines,
                    llvm::StringRef Indentation) const;
  /// A passage of the file with all but its first line one level deeper.
  std::string indented(llvm::StringRef Passage) const;

  using Renamer = llvm::function_ref<std::string(llvm::StringRef Word)>;
  /// Code of our own, which is indented by two spaces a level, in this style.
  /// `Rename` gives each word outside comments and strings its name there.
  std::string adapt(llvm::StringRef Code, Renamer Rename = nullptr) const;
};

} // namespace cudalint

#endif
