#include "tool/parse/precompiled/LibrarySurvey.h"
#include "tool/parse/dialect/ClangCommand.h"
#include "tool/parse/dialect/PreprocessorLog.h"
#include "tool/parse/dialect/SourceFileSystem.h"
#include "tool/support/Paths.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendActions.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace cudalint {
namespace {

struct SurveyAction : PreprocessOnlyAction {
  bool BeginSourceFileAction(CompilerInstance &Compiler) override {
    Log.attachTo(Compiler.getPreprocessor());
    Compiler.getPreprocessor().SetMacroExpansionOnlyInDirectives();
    return true;
  }

  PreprocessorLog Log;
};

} // namespace

std::vector<std::string> surveyLibraries(const Unit &U, const Toolkit &Kit) {
  ClangCommand Command = clangCommand(U, Kit, Pass::Device);
  std::vector<std::string> Arguments = Command.Shared;
  // The prelude's macros that most often decide on an include.
  for (const char *Macro : {"-DCUDART_VERSION=", "-DCUDA_VERSION="})
    Arguments.push_back(Macro + std::to_string(Kit.CudaVersion));
  if (U.Lang == Language::Cuda)
    llvm::append_values(Arguments, "-D__CUDACC__", "-D__NVCC__");
  llvm::append_range(Arguments, Command.Own);
  for (const std::string &Dir : U.GuessedIncludeDirs)
    llvm::append_values(Arguments, "-I", Dir);
  Arguments.push_back(U.File);

  Overlay None;
  IgnoringDiagConsumer Ignore;
  const auto Files = llvm::makeIntrusiveRefCnt<SourceFileSystem>(None);
  auto Compiler =
      llvm::expectedToOptional(makeCompiler(Arguments, Files, Ignore));
  if (!Compiler)
    return {};
  // Without their folders, the system's headers are the ones that go missing.
  std::vector<std::string> SystemDirs;
  std::erase_if((*Compiler)->getHeaderSearchOpts().UserEntries, [&](auto &Dir) {
    if (Dir.Group == frontend::Quoted || Dir.Group == frontend::Angled)
      return false;
    SystemDirs.push_back(Dir.Path);
    return true;
  });
  SurveyAction Action;
  (*Compiler)->ExecuteAction(Action);

  std::vector<std::string> Headers = std::move(Action.Log.MissingHeaders);
  std::erase_if(Headers, [&](const std::string &Name) {
    return llvm::none_of(SystemDirs, [&](const std::string &Dir) {
      const auto Status = Files->status(joinPath(Dir, Name));
      return Status && Status->isRegularFile();
    });
  });
  return Headers;
}

} // namespace cudalint
