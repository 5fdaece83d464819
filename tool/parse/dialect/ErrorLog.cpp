#include "tool/parse/dialect/ErrorLog.h"
#include "tool/parse/dialect/BracedLaunches.h"
#include "tool/support/Paths.h"
#include "clang/Basic/DiagnosticAST.h"
#include "clang/Basic/DiagnosticLex.h"
#include "clang/Basic/DiagnosticParse.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/Template.h"
#include "clang/Sema/TemplateInstCallback.h"

using namespace clang;

namespace cudalint {

/// After one of these, Clang drops code without a trace.
constexpr unsigned CutoffErrors[] = {
    diag::err_bracket_depth_exceeded,  diag::err_pp_include_too_deep,
    diag::err_sloc_space_too_large,    diag::err_unterminated_block_comment,
    diag::err_unterminated_raw_string, diag::err_unterm_macro_invoc,
    diag::err_conflict_marker};

namespace {

VarDecl *variableAt(SourceLocation Where, const DeclContext *Scope) {
  if (Scope)
    for (Decl *D : Scope->noload_decls())
      if (isa<VarDecl>(D) && D->getLocation() == Where)
        return cast<VarDecl>(D);
  return nullptr;
}

std::string placeOf(const Diagnostic &Info) {
  if (Info.getLocation().isInvalid())
    return "";
  const PresumedLoc Where =
      Info.getSourceManager().getPresumedLoc(Info.getLocation());
  return Where.isInvalid() ? ""
                           : " (" + displayPath(Where.getFilename()) + ":" +
                                 std::to_string(Where.getLine()) + ")";
}

struct Revalidation : TemplateInstantiationCallback {
  explicit Revalidation(VarDecl &Variable) : Variable(Variable) {}
  void initialize(const Sema &) override {}
  void finalize(const Sema &) override {}
  void atTemplateBegin(const Sema &,
                       const Sema::CodeSynthesisContext &) override {}
  void atTemplateEnd(const Sema &,
                     const Sema::CodeSynthesisContext &) override {
    Variable.setInvalidDecl(false);
  }

  VarDecl &Variable;
};

/// Clang is about to mark the variable invalid and to drop its uses, and calls
/// nothing in between. So the uses get a twin without an initializer.
bool keepInstantiated(Sema &S, VarDecl &Variable) {
  const auto *Function = dyn_cast<FunctionDecl>(S.CurContext);
  const VarDecl *Written = variableAt(
      Variable.getLocation(),
      Function ? Function->getTemplateInstantiationPattern() : nullptr);
  auto *Meaning =
      Written && S.CurrentInstantiationScope
          ? S.CurrentInstantiationScope->getInstantiationOfIfExists(Written)
          : nullptr;
  if (!Meaning)
    return false;
  VarDecl *Twin = VarDecl::Create(
      S.Context, S.CurContext, Variable.getBeginLoc(), Variable.getLocation(),
      Variable.getIdentifier(), Variable.getType(),
      Variable.getTypeSourceInfo(), Variable.getStorageClass());
  Twin->setAttrs(AttrVec(Variable.getAttrs()));
  *Meaning = Twin;
  S.TemplateInstCallbacks.push_back(std::make_unique<Revalidation>(Variable));
  return true;
}

} // namespace

void ErrorLog::attachTo(CompilerInstance &Parser) {
  Compiler = &Parser;
  Preprocessor &PP = Parser.getPreprocessor();
  PP.setTokenWatcher(
      [this, &PP, Braces = BracedLaunches()](const Token &Next) mutable {
        // The token is the parser's own, and a preprocessor has one watcher
        // only.
        Braces.watch(PP, const_cast<Token &>(Next));
        // A token comes after Clang has marked the variable, and before any
        // use.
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
  // nvcc reads a static member through any reference, as C++23 does.
  if (Info.getID() == diag::err_constexpr_var_requires_const_init)
    return true;
  // nvcc lets device code use `std::array::at`, though it may throw.
  if (Info.getID() == diag::err_ref_bad_target &&
      Info.getSourceManager().isInSystemHeader(Info.getLocation()))
    return true;
  // A stand-in header declares its templates and defines none.
  if (Info.getID() == diag::err_undefined_internal_type)
    return true;
  // nvcc skips the constructor of a `__shared__ cuda::barrier`.
  if (Info.getID() != diag::err_shared_var_init || !Compiler)
    return false;
  Sema &S = Compiler->getSema();
  VarDecl *Variable = variableAt(Info.getLocation(), S.CurContext);
  if (!Variable)
    return false;
  if (S.inTemplateInstantiation())
    return keepInstantiated(S, *Variable);
  Excused.push_back(Variable);
  return true;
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
  New.IsDirective = Info.getID() == diag::err_pp_hash_error;
  if (Cutoff.empty() && llvm::is_contained(CutoffErrors, Info.getID()))
    Cutoff = New.Message + placeOf(Info);
  if (Info.getID() == diag::err_undeclared_var_use ||
      Info.getID() == diag::err_unknown_typename)
    New.UnknownName = Message.str().split('\'').second.split('\'').first;
}

} // namespace cudalint
