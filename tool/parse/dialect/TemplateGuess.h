#ifndef CUDALINT_TOOL_PARSE_DIALECT_TEMPLATEGUESS_H
#define CUDALINT_TOOL_PARSE_DIALECT_TEMPLATEGUESS_H

#include <vector>

namespace clang {
class FunctionDecl;
class FunctionTemplateDecl;
class Sema;
} // namespace clang

namespace cudalint {

struct TemplateGuess {
  /// Null if no arguments were found with which the template compiles.
  const clang::FunctionDecl *Instantiation = nullptr;
  /// Attempts that had errors. They stay in the AST, invalid and with no body.
  std::vector<const clang::FunctionDecl *> Rejected;
};

/// Whether the source instantiates the template's body.
bool isInstantiated(const clang::FunctionTemplateDecl &Template);

/// Instantiates a kernel template with its default arguments and plausible
/// others. Errors on the way reach no diagnostic consumer.
TemplateGuess guessInstantiation(clang::Sema &S,
                                 clang::FunctionTemplateDecl &Template);

/// Instantiates a constructor of each class template's specialization that the
/// unit uses and never constructs, as it tells what the members hold. Does
/// nothing unless the unit makes a pitched buffer, an array or a texture.
void instantiateConstructors(clang::Sema &S);

} // namespace cudalint

#endif
