#include "tool/parse/precompiled/HeaderSurvey.h"
#include "tool/parse/dialect/ClangCommand.h"
#include "tool/parse/dialect/PreprocessorLog.h"
#include "tool/parse/dialect/SourceFileSystem.h"
#include "tool/parse/precompiled/LeadingIncludes.h"
#include "tool/support/Paths.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendActions.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace cudalint {
namespace {

constexpr size_t MaxStarts = 64;

using IsSystemHeader = llvm::function_ref<bool(StringRef)>;

/// Notes each point at which the open files have done nothing but include
/// others and guard themselves.
class StartFinder : public PPCallbacks {
public:
  StartFinder(Preprocessor &PP, IsSystemHeader IsSystem,
              std::vector<HeaderSurvey::Start> &Starts)
      : PP(PP), IsSystem(IsSystem), Starts(Starts) {
    Starts.emplace_back();
    PP.setTokenWatcher([this](const Token &) { spoil(); });
  }

  void LexedFileChanged(FileID File, LexedFileChangeReason Reason,
                        SrcMgr::CharacteristicKind, FileID,
                        SourceLocation) override {
    const SourceManager &Sources = PP.getSourceManager();
    if (Reason == LexedFileChangeReason::EnterFile) {
      Open.push_back({.Id = File, .HeadersBefore = Now.Headers.size()});
      return;
    }
    const OpenFile Left = Open.pop_back_val();
    Now.Headers.resize(Left.HeadersBefore);
    // The predefines, and so the forced includes, are the same for all.
    if (const auto Entry = Sources.getFileEntryRefForID(Left.Id)) {
      Now.Bytes += Sources.getFileIDSize(Left.Id);
      add('"', Entry->getName(), '"');
    }
  }
  void FileSkipped(const FileEntryRef &File, const Token &,
                   SrcMgr::CharacteristicKind) override {
    // Headers that include each other read otherwise from the other end.
    for (OpenFile &Outer : Open)
      if (PP.getSourceManager().getFileEntryForID(Outer.Id) == File)
        Outer.IsSpoilt = true;
    add('"', File.getName(), '"');
  }
  void InclusionDirective(SourceLocation, const Token &, StringRef Name, bool,
                          CharSourceRange, OptionalFileEntryRef File, StringRef,
                          StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind) override {
    if (File || !isAtStart())
      return;
    if (IsSystem(Name))
      add('<', Name, '>');
    else
      spoil();
  }

  void Ifndef(SourceLocation, const Token &Name,
              const MacroDefinition &) override {
    Open.back().Guard = Name.getIdentifierInfo();
  }
  void MacroDefined(const Token &Name, const MacroDirective *) override {
    if (Name.getIdentifierInfo() != Open.back().Guard)
      spoil();
  }
  void MacroUndefined(const Token &, const MacroDefinition &,
                      const MacroDirective *) override {
    spoil();
  }
  void Ifdef(SourceLocation, const Token &, const MacroDefinition &) override {
    spoil();
  }
  void If(SourceLocation, SourceRange, ConditionValueKind) override { spoil(); }
  void PragmaDirective(SourceLocation Where, PragmaIntroducerKind) override {
    if (isAtStart() && !isPragmaOnce(Where, PP))
      spoil();
  }

private:
  struct OpenFile {
    FileID Id;
    size_t HeadersBefore = 0;
    const IdentifierInfo *Guard = nullptr;
    bool IsSpoilt = false;
  };

  void spoil() { Open.back().IsSpoilt = true; }
  bool isAtStart() const {
    return Starts.size() < MaxStarts &&
           llvm::none_of(Open, std::mem_fn(&OpenFile::IsSpoilt));
  }
  void add(char Left, StringRef Name, char Right) {
    if (Name.find_first_of("\"<>\\\r\n") != StringRef::npos)
      spoil();
    if (!isAtStart())
      return;
    Now.Headers.push_back(Left + Name.str() + Right);
    Starts.push_back(Now);
  }

  Preprocessor &PP;
  IsSystemHeader IsSystem;
  std::vector<HeaderSurvey::Start> &Starts;
  HeaderSurvey::Start Now;
  SmallVector<OpenFile> Open;
};

struct SurveyAction : PreprocessOnlyAction {
  explicit SurveyAction(IsSystemHeader IsSystem) : IsSystem(IsSystem) {}

  bool BeginSourceFileAction(CompilerInstance &Compiler) override {
    Preprocessor &PP = Compiler.getPreprocessor();
    Log.attachTo(PP);
    PP.addPPCallbacks(std::make_unique<StartFinder>(PP, IsSystem, Starts));
    PP.SetMacroExpansionOnlyInDirectives();
    return true;
  }

  IsSystemHeader IsSystem;
  PreprocessorLog Log;
  std::vector<HeaderSurvey::Start> Starts;
};

} // namespace

HeaderSurvey surveyHeaders(const Unit &U, const Toolkit &Kit) {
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
  const auto IsSystem = [&](StringRef Name) {
    return llvm::any_of(SystemDirs, [&](const std::string &Dir) {
      const auto Status = Files->status(joinPath(Dir, Name));
      return Status && Status->isRegularFile();
    });
  };
  SurveyAction Action(IsSystem);
  (*Compiler)->ExecuteAction(Action);

  std::erase_if(Action.Log.MissingHeaders, std::not_fn(IsSystem));
  return {std::move(Action.Log.MissingHeaders), std::move(Action.Starts)};
}

} // namespace cudalint
