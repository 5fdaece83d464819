#include "tool/clangd/ErrorFilter.h"
#include "checks/analysis/ast/WrittenFile.h"
#include "tool/clangd/IncluderCut.h"
#include "clang/Basic/DiagnosticLex.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace cudalint {

static bool conditionalsMatch(ArrayRef<LogicalLine> Lines) {
  const auto IsStray = [](const LogicalLine &L) {
    return L.Depth < 0 || (L.Depth == 0 && L.continuesConditional());
  };
  return Lines.empty() ||
         (Lines.back().Depth == 0 && llvm::none_of(Lines, IsStray));
}

/// After an edit, clangd first parses with the old preamble. If an `#if` has
/// entered or left it, as the guard of a fix's helper does, Clang sees only one
/// end of the conditional.
static bool comesFromOldPreamble(const Diagnostic &Info,
                                 const CompilerInstance &Compiler) {
  if (!llvm::is_contained<unsigned>(
          {diag::err_pp_endif_without_if, diag::pp_err_else_without_if,
           diag::pp_err_elif_without_if, diag::err_pp_unterminated_conditional},
          Info.getID()))
    return false;
  const SourceManager &Sources = Info.getSourceManager();
  const FileID Main = Sources.getMainFileID();
  // The preamble's copy of the file has another ID.
  return Sources.getFileEntryForID(Sources.getFileID(Info.getLocation())) ==
             Sources.getFileEntryForID(Main) &&
         conditionalsMatch(WrittenFile(Main, Compiler.getASTContext()).lines());
}

ErrorFilter::ErrorFilter(CompilerInstance &Compiler)
    : Compiler(Compiler), Engine(&Compiler.getDiagnostics()),
      Next(Engine->getClient()), OwnedNext(Engine->takeClient()),
      Cut(IncluderCut::attachTo(Compiler)) {
  Engine->setClient(this, /*ShouldOwnClient=*/false);
  // After a fatal error Clang silently stops instantiating templates.
  Engine->setFatalsAsError(true);
  Log.attachTo(Compiler);
}

ErrorFilter::~ErrorFilter() {
  if (Engine->getClient() == this)
    Engine->setClient(Next, /*ShouldOwnClient=*/OwnedNext.release() != nullptr);
}

FunctionDecl *ErrorFilter::skippableFunctionAround(SourceLocation Where) {
  if (!Compiler.hasSema() || Where.isInvalid())
    return nullptr;
  Sema &S = Compiler.getSema();
  FunctionDecl *Outermost = nullptr;
  for (DeclContext *Scope = S.CurContext; Scope;
       Scope = Scope->getLexicalParent())
    if (auto *Function = dyn_cast<FunctionDecl>(Scope))
      Outermost = Function;
  if (!Outermost || Outermost->isConstexpr() ||
      Outermost->getDeclaredReturnType()->getContainedDeducedType())
    return nullptr;
  const FunctionDecl *Pattern = Outermost->getTemplateInstantiationPattern();
  return Compiler.getPreprocessorOpts().GeneratePreamble ||
                 (Pattern && Pattern->isFromASTFile())
             ? Outermost
             : nullptr;
}

void ErrorFilter::HandleDiagnostic(DiagnosticsEngine::Level Level,
                                   const Diagnostic &Info) {
  if (Level != DiagnosticsEngine::Note) {
    const DiagnosticIDs &Kinds = *Engine->getDiagnosticIDs();
    bool IsError = Level >= DiagnosticsEngine::Error;
    // Clang makes errors of some warnings, such as narrowing. nvcc does not,
    // and the code reaches the AST whole.
    if (IsError && Kinds.isWarningOrExtension(Info.getID())) {
      IsError = false;
      if (Compiler.getLangOpts().CUDA &&
          Kinds.isDefaultMappingAsError(Info.getID()))
        Level = DiagnosticsEngine::Warning;
    }
    size_t Logged = Log.errors().size();
    if (IsError && Compiler.hasSema())
      Log.HandleDiagnostic(Level, Info);
    bool IsExcused =
        IsError && Compiler.hasSema() && Log.errors().size() == Logged;
    // The lexer runs ahead of the function, and reads skipped bodies too.
    bool IsLexers = Info.getID() >= diag::DIAG_START_LEX &&
                    Info.getID() < diag::DIAG_START_PARSE;
    FunctionDecl *Skippable =
        IsLexers ? nullptr : skippableFunctionAround(Info.getLocation());
    if (Skippable && IsError && !IsExcused)
      DamagedInHeaders.insert(Skippable);
    Hiding = (Cut && !Cut->concernsHeader(Info)) || Skippable ||
             Info.getID() == diag::err_shared_var_init ||
             comesFromOldPreamble(Info, Compiler) ||
             (IsExcused && Compiler.getLangOpts().CUDA);
  }
  if (Hiding)
    return;
  DiagnosticConsumer::HandleDiagnostic(Level, Info);
  Next->HandleDiagnostic(Level, Info);
}

} // namespace cudalint
