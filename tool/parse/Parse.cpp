#include "tool/parse/Parse.h"
#include "tool/load/Paths.h"
#include "tool/parse/EmbeddedHeaders.h"
#include "tool/parse/NvccMacros.h"
#include "tool/parse/PreludeCache.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/ConvertUTF.h"

using namespace clang;

namespace cudalint {
namespace {

class EndOfUnit : public ASTConsumer {
public:
  explicit EndOfUnit(llvm::function_ref<void()> Callback)
      : Callback(Callback) {}
  void HandleTranslationUnit(ASTContext &) override { Callback(); }

private:
  llvm::function_ref<void()> Callback;
};

class ParseAction : public ASTFrontendAction {
public:
  ParseAction(const Unit &U, PreprocessorLog &Log, ErrorLog &Errors,
              llvm::function_ref<void()> AtEnd)
      : U(U), Log(Log), Errors(Errors), AtEnd(AtEnd) {}

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    Preprocessor &PP = Compiler.getPreprocessor();
    Log.attachTo(PP);
    Errors.attachTo(Compiler);
    hideNvccMacrosFromSystemHeaders(PP);
    // No flag puts a folder last and still has its headers count as the user's.
    for (const std::string &Dir : U.GuessedIncludeDirs)
      if (auto Entry = Compiler.getFileManager().getOptionalDirectoryRef(Dir))
        PP.getHeaderSearchInfo().AddSystemSearchPath(
            DirectoryLookup(*Entry, SrcMgr::C_User, /*isFramework=*/false));
    return std::make_unique<EndOfUnit>(AtEnd);
  }

private:
  const Unit &U;
  PreprocessorLog &Log;
  ErrorLog &Errors;
  llvm::function_ref<void()> AtEnd;
};

llvm::Error checkIsSourceText(StringRef File) {
  auto Text = llvm::MemoryBuffer::getFile(File);
  if (!Text)
    return llvm::errorCodeToError(Text.getError());
  StringRef Bytes = (*Text)->getBuffer();
  if (llvm::hasUTF16ByteOrderMark({Bytes.data(), Bytes.size()}))
    return llvm::createStringError("it is UTF-16; convert it to UTF-8");
  if (Bytes.take_front(4096).contains('\0'))
    return llvm::createStringError("it is a binary file");
  return llvm::Error::success();
}

llvm::Error parseWith(const Unit &U, const ClangCommand &Command,
                      const PrecompiledPrelude *Prelude, const Overlay &Texts,
                      llvm::function_ref<void(const ParsedUnit &)> Use) {
  auto Files = llvm::makeIntrusiveRefCnt<SourceFileSystem>(Texts);
  std::vector<std::string> Arguments = Command.Shared;
  if (Prelude) {
    std::string Path = joinPath(EmbeddedIncludeDir, "prelude.pch");
    Files->addVirtualFile(Path, Prelude->Bytes);
    llvm::append_values(Arguments, "-Xclang", "-include-pch", "-Xclang", Path);
  } else {
    llvm::append_values(Arguments, "-include", preludePath());
  }
  llvm::append_range(Arguments, Command.Own);
  Arguments.push_back(U.File);

  ErrorLog Diagnostics;
  PreprocessorLog Log;
  auto Compiler = makeCompiler(Arguments, Files, Diagnostics);
  if (!Compiler)
    return Compiler.takeError();
  bool Finished = false;
  auto AtEnd = [&] {
    Finished = true;
    Use({(*Compiler)->getSema(), Log, Diagnostics.errors(), *Files});
  };
  ParseAction Action(U, Log, Diagnostics, AtEnd);
  (*Compiler)->ExecuteAction(Action);
  if (Finished)
    return llvm::Error::success();
  return llvm::createStringError(Diagnostics.errors().empty()
                                     ? "Clang gave up on it"
                                     : Diagnostics.errors().front().Message);
}

} // namespace

llvm::Error parse(const Unit &U, Pass Side, const ParseSettings &Settings,
                  const Overlay &Texts,
                  llvm::function_ref<void(const ParsedUnit &)> Use) {
  if (!U.Problem.empty())
    return llvm::createStringError(U.Problem);
  if (llvm::Error Failure = checkIsSourceText(U.File))
    return Failure;
  ClangCommand Command = clangCommand(U, Settings.Kit, Side);
  // If Clang refuses the precompiled prelude, the plain one still serves.
  if (!Settings.CacheDir.empty())
    if (auto Prelude = precompiledPrelude(Command.Shared, Settings.CacheDir))
      if (!llvm::errorToBool(parseWith(U, Command, &*Prelude, Texts, Use)))
        return llvm::Error::success();
  return parseWith(U, Command, nullptr, Texts, Use);
}

} // namespace cudalint
