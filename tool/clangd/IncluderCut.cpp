#include "tool/clangd/IncluderCut.h"
#include "tool/load/SourceTree.h"
#include "clang/Basic/DiagnosticLex.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"

using namespace clang;

namespace cudalint {

IncluderCut *IncluderCut::attachTo(CompilerInstance &Compiler) {
  const PreprocessorOptions &Options = Compiler.getPreprocessorOpts();
  if (!Options.GeneratePreamble ||
      llvm::none_of(Options.Includes, [](StringRef Forced) {
        return kindOf(Forced) == FileKind::Cuda;
      }))
    return nullptr;
  auto Cut = std::make_unique<IncluderCut>(Compiler.getPreprocessor());
  IncluderCut *Result = Cut.get();
  Compiler.getPreprocessor().addPPCallbacks(std::move(Cut));
  return Result;
}

void IncluderCut::skipRestOfFile() {
  auto *Current = static_cast<Lexer *>(PP.getCurrentFileLexer());
  Current->seek(Current->getBuffer().size(), /*IsAtStartOfLine=*/true);
}

bool IncluderCut::concernsHeader(const Diagnostic &Info) {
  // No callback comes for that line, as Clang refuses to enter the file.
  if (Info.getID() == diag::err_pp_including_mainfile_in_preamble) {
    IsCutting = !IsInHeader;
    if (IsCutting)
      skipRestOfFile();
    return false;
  }
  // A preamble holds only directives, so a brace that is left open at its end
  // is the includer's.
  return IsInHeader &&
         (Info.getID() < diag::DIAG_START_PARSE ||
          Info.getID() >= diag::DIAG_START_AST) &&
         Info.getID() != diag::err_expected;
}

void IncluderCut::LexedFileChanged(FileID File, LexedFileChangeReason Reason,
                                   SrcMgr::CharacteristicKind, FileID,
                                   SourceLocation) {
  if (Reason != LexedFileChangeReason::ExitFile)
    return;
  IsInHeader |= File == PP.getSourceManager().getMainFileID();
  IsCutting &= !IsInHeader && File != PP.getPredefinesFileID();
  if (IsCutting)
    skipRestOfFile();
}

} // namespace cudalint
