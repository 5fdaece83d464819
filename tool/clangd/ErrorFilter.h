#ifndef CUDALINT_TOOL_CLANGD_ERRORFILTER_H
#define CUDALINT_TOOL_CLANGD_ERRORFILTER_H

#include "tool/parse/dialect/ErrorLog.h"
#include "llvm/ADT/DenseSet.h"

namespace clang {
class FunctionDecl;
} // namespace clang

namespace cudalint {

class IncluderCut;

/// Stands in front of clangd's diagnostic consumer while it lives. It logs
/// errors, and keeps from the user those that nvcc would not give, those in
/// function bodies that stock clangd would have skipped, and those that come
/// from a conditional of which an old preamble has one end.
class ErrorFilter : public clang::DiagnosticConsumer {
public:
  explicit ErrorFilter(clang::CompilerInstance &Compiler);
  ~ErrorFilter() override;

  void HandleDiagnostic(clang::DiagnosticsEngine::Level Level,
                        const clang::Diagnostic &Info) override;
  void EndSourceFile() override { Next->EndSourceFile(); }
  void finish() override { Next->finish(); }

  const std::vector<ParseError> &errors() const { return Log.errors(); }

  /// The functions in headers whose errors were kept from the user.
  llvm::DenseSet<clang::FunctionDecl *> DamagedInHeaders;

private:
  clang::FunctionDecl *skippableFunctionAround(clang::SourceLocation Where);

  clang::CompilerInstance &Compiler;
  llvm::IntrusiveRefCntPtr<clang::DiagnosticsEngine> Engine;
  DiagnosticConsumer *Next;
  std::unique_ptr<DiagnosticConsumer> OwnedNext;
  ErrorLog Log;
  IncluderCut *Cut;
  /// The last diagnostic was hidden, and so are its notes.
  bool Hiding = false;
};

} // namespace cudalint

#endif
