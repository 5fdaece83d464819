#ifndef CUDALINT_TOOL_PARSE_DIALECT_ERRORLOG_H
#define CUDALINT_TOOL_PARSE_DIALECT_ERRORLOG_H

#include "clang/Basic/Diagnostic.h"
#include <string>
#include <vector>

namespace clang {
class CompilerInstance;
class VarDecl;
} // namespace clang

namespace cudalint {

struct ParseError {
  clang::SourceLocation Where;
  std::string Message;
  /// The name that was not declared, if that is the error.
  std::string UnknownName;
  /// It is an `#error`.
  bool IsDirective = false;
};

/// Collects Clang's errors, except those at code that nvcc accepts and that
/// reaches the AST whole.
class ErrorLog : public clang::DiagnosticConsumer {
public:
  /// Call once the compiler has a preprocessor.
  void attachTo(clang::CompilerInstance &Parser);

  void HandleDiagnostic(clang::DiagnosticsEngine::Level Level,
                        const clang::Diagnostic &Info) override;

  const std::vector<ParseError> &errors() const { return Errors; }

  /// The error after which Clang read no further. Empty if there is none.
  const std::string &cutoff() const { return Cutoff; }

private:
  bool excuse(const clang::Diagnostic &Info);

  std::vector<ParseError> Errors;
  std::string Cutoff;
  clang::CompilerInstance *Compiler = nullptr;
  /// Variables that Clang is about to mark invalid for an excused error.
  std::vector<clang::VarDecl *> Excused;
};

} // namespace cudalint

#endif
