#include "tool/clangd/Reading.h"
#include "checks/analysis/ast/Source.h"
#include "checks/analysis/cuda/Statuses.h"
#include "tool/clangd/ErrorFilter.h"
#include "tool/clangd/FileSystems.h"
#include "tool/clangd/Selection.h"
#include "tool/parse/dialect/Chevrons.h"
#include "tool/parse/dialect/EmbeddedHeaders.h"
#include "tool/parse/dialect/NvccMacros.h"
#include "tool/parse/dialect/TemplateGuess.h"
#include "tool/parse/dialect/UserFunctions.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/AST/Attr.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendPluginRegistry.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Sema/Sema.h"
#include <mutex>

using namespace clang;

namespace cudalint {
namespace {

/// The names of what may be a project's status checker, by edited file. A fix
/// should call it even if the file does not yet, and a preamble gives up only
/// what is asked for by name.
class CheckerNames {
public:
  static void set(StringRef File, std::vector<std::string> Names) {
    std::lock_guard Guard(Lock);
    byFile()[File] = std::move(Names);
  }
  static std::vector<std::string> get(StringRef File) {
    std::lock_guard Guard(Lock);
    return byFile().lookup(File);
  }

private:
  static llvm::StringMap<std::vector<std::string>> &byFile() {
    static auto *const Names = new llvm::StringMap<std::vector<std::string>>;
    return *Names;
  }
  static inline std::mutex Lock;
};

/// Takes the errors of a parse, and lets it read nvcc's dialect.
class Reader : public ASTConsumer {
public:
  Reader(CompilerInstance &Compiler, StringRef File)
      : Compiler(Compiler), File(File), Errors(Compiler) {
    treatGuessedHeadersAsTheUsers();
    if (!Compiler.getLangOpts().CUDA)
      return;
    hideNvccMacrosFromSystemHeaders(Compiler.getPreprocessor());
    FileManager &Files = Compiler.getFileManager();
    Files.setVirtualFileSystem(
        withClosedChevrons(Files.getVirtualFileSystemPtr()));
    SourceManager &Sources = Compiler.getSourceManager();
    FileID Main = Sources.getMainFileID();
    if (auto Entry = Sources.getFileEntryRefForID(Main))
      if (auto Repaired = repairChevrons(Sources.getBufferData(Main)))
        Sources.overrideFileContents(
            *Entry, llvm::MemoryBuffer::getMemBufferCopy(*Repaired, File));
  }

protected:
  CompilerInstance &Compiler;
  std::string File;
  ErrorFilter Errors;

private:
  /// No flag puts a folder last and still has its headers count as the user's.
  void treatGuessedHeadersAsTheUsers() {
    for (const auto &Entry : Compiler.getHeaderSearchOpts().UserEntries) {
      if (Entry.Path == EmbeddedIncludeDir)
        return;
      if (Entry.Group == frontend::After)
        for (DirectoryLookup &Dir : Compiler.getPreprocessor()
                                        .getHeaderSearchInfo()
                                        .search_dir_range())
          if (Dir.isNormalDir() && Dir.getName() == Entry.Path)
            Dir = DirectoryLookup(*Dir.getDirRef(), SrcMgr::C_User, false);
    }
  }
};

/// Reads the headers at the top of a file. clangd would skip all function
/// bodies there; this keeps those that the analysis follows.
class PreambleReader : public Reader {
public:
  PreambleReader(CompilerInstance &Compiler, StringRef File)
      : Reader(Compiler, File) {
    Compiler.getPreprocessor().addPPCallbacks(std::make_unique<Watcher>(*this));
  }

  bool shouldSkipFunctionBody(Decl *D) override {
    const FunctionDecl *Function = D->getAsFunction();
    if (!Function)
      return true;
    // To instantiate a header's kernels at every edit can take many seconds.
    if (!isLibrary(Function))
      return Function->hasAttr<CUDAGlobalAttr>() && Function->isTemplated();
    StringRef Namespace = namespaceOf(Function);
    if (!Namespace.empty())
      return !llvm::is_contained({"cooperative_groups", "at", "c10", "Kokkos"},
                                 Namespace);
    // Such as the thousands of x86 intrinsics.
    return nameOf(Function).starts_with("_") &&
           !Function->hasAttr<CUDADeviceAttr>();
  }

  /// The preamble is written after this.
  void HandleTranslationUnit(ASTContext &Context) override {
    // Its errors would be forgotten, so it becomes as stock clangd has it.
    for (FunctionDecl *Damaged : Errors.DamagedInHeaders) {
      Damaged->setBody(nullptr);
      Damaged->setHasSkippedBody();
    }
    for (const FunctionDecl *Function : userFunctions(Context))
      if (!nameOf(Function).empty() &&
          Function->getMinRequiredArguments() == 1 &&
          statusKindOf(
              Function->getParamDecl(0)->getType().getNonReferenceType()))
        Names.push_back(nameOf(Function).str());
    CheckerNames::set(File, std::move(Names));
    // Every edit would load all that these lists name, in search of warnings
    // about headers, which clangd does not show.
    Sema &Parsed = Compiler.getSema();
    Parsed.DeclsToCheckForDeferredDiags.clear();
    auto &Unused = Parsed.UnusedFileScopedDecls;
    Unused.erase(Unused.begin(nullptr, /*LocalOnly=*/true), Unused.end());
  }

private:
  struct Watcher : PPCallbacks {
    explicit Watcher(PreambleReader &Owner)
        : Owner(Owner), Sources(Owner.Compiler.getSourceManager()) {}

    void MacroDefined(const Token &Name, const MacroDirective *D) override {
      if (D->getMacroInfo()->getNumParams() == 1 &&
          !Sources.isInSystemHeader(Name.getLocation()))
        Owner.Names.push_back(Name.getIdentifierInfo()->getName().str());
    }

    /// A preamble is used for a while after a header has changed on disk, and
    /// the checks read source text. So it carries its own copy.
    void LexedFileChanged(FileID File, LexedFileChangeReason Reason,
                          SrcMgr::CharacteristicKind Kind, FileID,
                          SourceLocation) override {
      if (Reason == LexedFileChangeReason::EnterFile &&
          Kind == SrcMgr::C_User && File != Sources.getMainFileID())
        if (OptionalFileEntryRef Entry = Sources.getFileEntryRefForID(File))
          Sources.setFileIsTransient(*Entry);
    }

    PreambleReader &Owner;
    SourceManager &Sources;
  };

  std::vector<std::string> Names;
};

thread_local std::weak_ptr<Reading> Latest;

/// Reads the rest of the file.
class MainReader : public Reader {
public:
  MainReader(CompilerInstance &Compiler, StringRef File)
      : Reader(Compiler, File), Result(std::make_shared<Reading>()) {
    Latest = Result;
    Result->Record.Macros = &Compiler.getPreprocessor();
    Compiler.getPreprocessor().addPPCallbacks(
        std::make_unique<Watcher>(Result));
  }

  void HandleTranslationUnit(ASTContext &Context) override {
    if (!Result->IsWanted)
      return;
    ParseRecord &Record = Result->Record;
    for (const ParseError &E : Errors.errors())
      if (E.Where.isValid())
        Record.Errors.push_back(E.Where);
    for (const std::string &Name : CheckerNames::get(File)) {
      IdentifierInfo &Loaded = Context.Idents.get(Name);
      Record.Macros->getMacroDefinition(&Loaded);
      if (!Loaded.hadMacroDefinition())
        for (const Decl *D : Context.getTranslationUnitDecl()->lookup(&Loaded))
          if (const auto *Function = dyn_cast<FunctionDecl>(D))
            Record.Precompiled.push_back(Function->getDefinition());
    }
    instantiateConstructors(Compiler.getSema());
    for (FunctionDecl *Written : userFunctions(Context))
      if (auto *Template = Written->getDescribedFunctionTemplate();
          Template && Written->hasAttr<CUDAGlobalAttr>() &&
          !Written->isFromASTFile() && !isInstantiated(*Template) &&
          !isDamaged(*Written))
        if (const FunctionDecl *Guess =
                guessInstantiation(Compiler.getSema(), *Template).Instantiation)
          Record.GuessedInstantiations.push_back(Guess);
  }

private:
  struct Watcher : PPCallbacks {
    explicit Watcher(std::shared_ptr<Reading> Into) : Into(std::move(Into)) {}
    void SourceRangeSkipped(SourceRange Range, SourceLocation) override {
      Into->Skipped.push_back(Range);
    }
    std::shared_ptr<Reading> Into;
  };

  bool isDamaged(const FunctionDecl &Function) const {
    const SourceManager &Sources = Compiler.getSourceManager();
    SourceRange Text =
        Sources.getExpansionRange(Function.getSourceRange()).getAsRange();
    return Function.isInvalidDecl() || !Function.getBody() ||
           llvm::any_of(Result->Record.Errors, [&](SourceLocation Error) {
             return Text.fullyContains(Sources.getExpansionLoc(Error));
           });
  }

  std::shared_ptr<Reading> Result;
};

class ReadingAction : public PluginASTAction {
public:
  ActionType getActionType() override { return AddBeforeMainAction; }

  bool ParseArgs(const CompilerInstance &Compiler,
                 const std::vector<std::string> &) override {
    return llvm::any_of(
        Compiler.getHeaderSearchOpts().UserEntries,
        [](const auto &Entry) { return Entry.Path == EmbeddedIncludeDir; });
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef File) override {
    if (!Compiler.getPreprocessorOpts().GeneratePreamble)
      return std::make_unique<MainReader>(Compiler, File);
    if (anyCheckRunsOn(File))
      return std::make_unique<PreambleReader>(Compiler, File);
    return std::make_unique<Reader>(Compiler, File);
  }
};

const FrontendPluginRegistry::Add<ReadingAction>
    Registration("cuda-access", "Reads code written for nvcc.");

} // namespace

std::shared_ptr<Reading> Reading::of(const Preprocessor &PP) {
  std::shared_ptr<Reading> Begun = Latest.lock();
  return Begun && Begun->Record.Macros == &PP ? Begun : nullptr;
}

} // namespace cudalint
