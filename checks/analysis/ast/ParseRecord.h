#ifndef CUDALINT_CHECKS_ANALYSIS_AST_PARSERECORD_H
#define CUDALINT_CHECKS_ANALYSIS_AST_PARSERECORD_H

#include "clang/Basic/SourceLocation.h"
#include <vector>

namespace clang {
class Decl;
class FunctionDecl;
class Preprocessor;
} // namespace clang

namespace cudalint {

/// What a front end saw while parsing that the AST does not show.
struct ParseRecord {
  /// Holds the macros. Every front end sets it.
  clang::Preprocessor *Macros = nullptr;

  /// Where Clang reported errors. An error can drop a statement without a
  /// trace, so a function that holds one is damaged.
  std::vector<clang::SourceLocation> Errors;

  /// The branches that the preprocessor skipped. In a damaged function, one
  /// that is not listed counts as code that an error dropped.
  std::vector<clang::SourceRange> Skipped;

  /// Kernel templates that the source never instantiates, instantiated by the
  /// front end with arguments of its own. Their integer arguments are treated
  /// as unknown values.
  std::vector<const clang::FunctionDecl *> GuessedInstantiations;

  /// An editor precompiles the user's headers. Of those, the analysis takes
  /// what the rest of the unit uses, and these.
  std::vector<const clang::Decl *> Precompiled;

  /// Else the checks read a sample of each kernel template's instantiations.
  bool ChecksAllInstantiations = false;
};

} // namespace cudalint

#endif
