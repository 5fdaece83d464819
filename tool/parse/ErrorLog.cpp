#include "tool/parse/ErrorLog.h"
#include "clang/Basic/DiagnosticAST.h"
#include "clang/Basic/DiagnosticLex.h"
#include "clang/Basic/DiagnosticParse.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace cudalint {

/// After one of these, Clang drops code without a trace.
constexpr unsigned CutoffErrors[] = {diag::err_bracket_depth_exceeded,
                                     diag::err_pp_include_too_deep,
                                     diag::err_sloc_space_too_large};

void ErrorLog::attachTo(CompilerInstance &Parser) {
  Compiler = &Parser;
  // The next token comes after Clang has marked the variable, and before any
  // use of it.
  Parser.getPreprocessor().setTokenWatcher([this](const Token &) {
    for (VarDecl *Variable : Excused)
      Variable->setInvalidDecl(false);
    Excused.clear();
  });
}

bool ErrorLog::excuse(const Diagnostic &Info) {
  // nvcc takes `%laneid` for `%%laneid`.
  if (Info.getID() == diag::err_asm_invalid_escape)
    return true;
  // nvcc lets a deduction guide be `__host__` alone, as CUDA 13.2's headers do.
  if (Info.getID() == diag::err_deduction_guide_target_attr)
    return true;
  // nvcc skips the constructor of a `__shared__ cuda::barrier`. While a
  // template is instantiated no token comes, so there the error stands.
  if (Info.getID() != diag::err_shared_var_init || !Compiler ||
      Compiler->getSema().inTemplateInstantiation())
    return false;
  for (Decl *D : Compiler->getSema().CurContext->noload_decls())
    if (auto *Variable = dyn_cast<VarDecl>(D);
        Variable && Variable->getLocation() == Info.getLocation())
      Excused.push_back(Variable);
  return !Excused.empty();
}

void ErrorLog::HandleDiagnostic(DiagnosticsEngine::Level Level,
                                const Diagnostic &Info) {
  if (Level < DiagnosticsEngine::Error || excuse(Info))
    return;
  SmallString<128> Message;
  Info.FormatDiagnostic(Message);
  ParseError &New = Errors.emplace_back();
  New.Where = Info.getLocation();
  New.Message = Message.str();
  if (Cutoff.empty() && llvm::is_contained(CutoffErrors, Info.getID()))
    Cutoff = New.Message;
  if (Info.getID() == diag::err_undeclared_var_use ||
      Info.getID() == diag::err_unknown_typename)
    New.UnknownName = Message.str().split('\'').second.split('\'').first;
}

} // namespace cudalint
