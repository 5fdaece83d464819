#include "tool/parse/Parse.h"
#include "tool/parse/dialect/NvccMacros.h"
#include "tool/parse/precompiled/KernelInstances.h"
#include "tool/parse/precompiled/LeanLibraries.h"
#include "tool/parse/precompiled/LibraryGuard.h"
#include "tool/parse/precompiled/LibraryShortcuts.h"
#include "tool/parse/precompiled/PausedParser.h"
#include "tool/parse/precompiled/Shortcuts.h"
#include "tool/support/InputFile.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace cudalint {
namespace {

class EndOfUnit : public ASTConsumer {
public:
  explicit EndOfUnit(std::function<void()> Callback)
      : Callback(std::move(Callback)) {}
  void HandleTranslationUnit(ASTContext &) override { Callback(); }

private:
  std::function<void()> Callback;
};

struct Request {
  const Unit &U;
  ClangCommand Command;
  const Overlay &Texts;
  FileProbes &Probes;
  llvm::function_ref<void(const ParsedUnit &)> Use;
  bool Shortcuts;
  Purpose Wanted;
};

Shortcuts shortcutsFor(const Request &Asked, Pass Side,
                       const ParseSettings &Settings, Readers For) {
  if (!Settings.Shortcuts)
    return {};
  return {Asked.U,
          Asked.Wanted,
          {Asked.Command.Shared, Settings.CacheDir, Settings.SpareDir, For},
          Side == Pass::Device ? Asked.U.Libraries
                               : std::vector<std::string>()};
}

/// One parse. It gives up, and calls nothing, if a shortcut may have mattered.
class Attempt : ASTFrontendAction {
public:
  Attempt(const Request &Asked, const Shortcuts &Taken)
      : Asked(&Asked), Taken(Taken), Wanted(Asked.Wanted),
        Files(llvm::makeIntrusiveRefCnt<SourceFileSystem>(Asked.Texts,
                                                          Asked.U.Respelled)) {}

  void run() { start(Asked->U.File); }

  /// Reads `Headers` alone, and calls `Use` if a unit can go on from there.
  void pauseAfter(ArrayRef<std::string> Headers,
                  llvm::function_ref<void()> Use) {
    InPlaceOfParse = [&] {
      Paused.emplace(getCompilerInstance(), Taken.libraries());
      if (Paused->readHeaders(Headers) && !isMisled())
        Use();
      Paused.reset();
    };
    start(PausedParser::addPlaceholder(*Files));
  }

  /// False if the unit does not begin with those headers.
  bool resume(const Request &Whole) {
    const FileProbes &Probes = Asked->Probes;
    Asked = &Whole;
    Wanted = Whole.Wanted;
    if (!Paused || !Paused->enter(Whole.U.File))
      return false;
    Paused->readRest();
    Whole.Probes.merge(Probes.serialise());
    return true;
  }

  /// Frees the AST of a parse that was paused.
  void discard() {
    if (Paused) {
      Paused.reset();
      EndSourceFile();
    }
  }

  /// Whether a parse with fewer shortcuts could end otherwise.
  bool isWorthRepeating() const { return !Finished && refusal().empty(); }
  bool needsWholeLibraries() const { return Lean.Differs; }
  /// Whether a guard has found that a shortcut matters.
  bool isMisled() const { return OrderMatters || Lean.Differs; }

  llvm::Error outcome() const {
    if (!refusal().empty())
      return llvm::createStringError(refusal());
    if (Finished)
      return llvm::Error::success();
    if (!Rejection.empty())
      return llvm::createStringError(Rejection);
    return llvm::createStringError(Diagnostics.errors().empty()
                                       ? "Clang gave up on it"
                                       : Diagnostics.errors().front().Message);
  }

private:
  void start(const std::string &File) {
    std::vector<std::string> Arguments = Asked->Command.Shared;
    if (Taken.prelude())
      Taken.prelude()->addTo(Arguments, *Files, Asked->Probes);
    else
      llvm::append_values(Arguments, "-include", preludePath());
    llvm::append_range(Arguments, Asked->Command.Own);
    if (Taken.isLean())
      llvm::append_range(Arguments, leanFlags());
    Arguments.push_back(File);

    auto Compiler = makeCompiler(Arguments, Files, Diagnostics);
    if (!Compiler) {
      Rejection = toString(Compiler.takeError());
      return;
    }
    (*Compiler)->setVirtualFileSystem(Asked->Probes.watch(Files));
    (*Compiler)->ExecuteAction(*this);
  }

  void ExecuteAction() override {
    if (InPlaceOfParse)
      InPlaceOfParse();
    else
      ASTFrontendAction::ExecuteAction();
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    Preprocessor &PP = Compiler.getPreprocessor();
    Log.attachTo(PP);
    Diagnostics.attachTo(Compiler);
    hideNvccMacrosFromSystemHeaders(PP);
    // No flag puts a folder last and still has its headers count as the user's.
    for (const std::string &Dir : Asked->U.GuessedIncludeDirs)
      if (auto Entry = Compiler.getFileManager().getOptionalDirectoryRef(Dir))
        PP.getHeaderSearchInfo().AddSystemSearchPath(
            DirectoryLookup(*Entry, SrcMgr::C_User, /*isFramework=*/false));

    std::vector<std::unique_ptr<ASTConsumer>> Consumers;
    if (Wanted != Purpose::Fixes)
      Consumers.push_back(
          chooseKernelInstances(Compiler, Wanted, LacksInstances));
    if (Taken.isLean())
      Consumers.push_back(guardLeanLibraries(Compiler, Diagnostics, Lean));
    if (Taken.libraries())
      Consumers.push_back(
          guardLibraries(Compiler, Asked->U, Taken.prelude()->libraryHeaders(),
                         *Taken.libraries(), Diagnostics, OrderMatters));
    if (Taken.skipsBodies())
      Consumers.push_back(takeLibraryShortcuts(Compiler));
    Consumers.push_back(std::make_unique<EndOfUnit>([this] { finish(); }));
    return std::make_unique<MultiplexConsumer>(std::move(Consumers));
  }

  /// What makes the AST unfit for use, whichever way it is parsed.
  std::string refusal() const {
    if (!Files->refusal().empty() || Diagnostics.cutoff().empty())
      return Files->refusal();
    return "Clang gave up on it: " + Diagnostics.cutoff();
  }

  void finish() {
    Sema &S = getCompilerInstance().getSema();
    auto IsInLibrary = [&](const ParseError &E) {
      return S.getSourceManager().isInSystemHeader(E.Where);
    };
    // A body that is parsed late sees the user's names, which may clash.
    if (isMisled() || !refusal().empty() ||
        (Taken.skipsBodies() &&
         llvm::any_of(Diagnostics.errors(), IsInLibrary)))
      return;
    Finished = true;
    Asked->Use({S, Log, Diagnostics.errors(), *Files, Asked->Shortcuts, Wanted,
                LacksInstances, Lean.IsUsed});
  }

  const Request *Asked;
  const Shortcuts &Taken;
  Purpose Wanted;
  IntrusiveRefCntPtr<SourceFileSystem> Files;
  ErrorLog Diagnostics;
  PreprocessorLog Log;
  LeanParse Lean;
  std::function<void()> InPlaceOfParse;
  std::optional<PausedParser> Paused;
  /// Why Clang does not take the flags.
  std::string Rejection;
  bool OrderMatters = false, LacksInstances = false, Finished = false;
};

} // namespace

struct PausedParse {
  Attempt &Begun;
  Shortcuts &Taken;
  bool IsSpent = false;
};

void parseHeaders(const Unit &Like, ArrayRef<std::string> Headers,
                  const ParseSettings &Settings,
                  llvm::function_ref<void(PausedParse &)> Use) {
  const Overlay None;
  FileProbes Probes;
  const Request Asked{Like,
                      clangCommand(Like, Settings.Kit, Pass::Device),
                      None,
                      Probes,
                      /*Use=*/nullptr,
                      /*Shortcuts=*/true,
                      Purpose::Findings};
  for (Shortcuts Taken =
           shortcutsFor(Asked, Pass::Device, Settings, Readers::Many);
       ;) {
    Attempt Next(Asked, Taken);
    Next.pauseAfter(Headers, [&] {
      PausedParse Paused{Next, Taken};
      Use(Paused);
    });
    if (!Next.isMisled() || !Taken.dropOne(Next.needsWholeLibraries()))
      return;
  }
}

llvm::Error parse(const Unit &U, Pass Side, Purpose Wanted,
                  const ParseSettings &Settings, const Overlay &Texts,
                  llvm::function_ref<void(const ParsedUnit &)> Use,
                  FileProbes &Probes, PausedParse *Paused) {
  if (!U.Problem.empty())
    return llvm::createStringError(U.Problem);
  if (llvm::Error Failure = readSource(U.File).takeError())
    return Failure;
  const Request Asked{U,
                      clangCommand(U, Settings.Kit, Side),
                      Texts,
                      Probes,
                      Use,
                      Settings.Shortcuts,
                      Settings.Shortcuts ? Wanted : Purpose::Fixes};
  const bool HasResumed = Paused && !std::exchange(Paused->IsSpent, true) &&
                          Side == Pass::Device && Wanted != Purpose::Fixes &&
                          Paused->Begun.resume(Asked);
  if (HasResumed && !Paused->Begun.isWorthRepeating())
    return Paused->Begun.outcome();
  if (Paused)
    Paused->Begun.discard();

  Shortcuts Taken = HasResumed
                        ? std::move(Paused->Taken)
                        : shortcutsFor(Asked, Side, Settings, Readers::One);
  if (HasResumed)
    Taken.dropOne(Paused->Begun.needsWholeLibraries());
  for (;;) {
    Attempt Next(Asked, Taken);
    Next.run();
    if (!Next.isWorthRepeating() || !Taken.dropOne(Next.needsWholeLibraries()))
      return Next.outcome();
  }
}

} // namespace cudalint
