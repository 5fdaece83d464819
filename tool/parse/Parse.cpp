#include "tool/parse/Parse.h"
#include "tool/parse/dialect/NvccMacros.h"
#include "tool/parse/precompiled/KernelInstances.h"
#include "tool/parse/precompiled/LeanLibraries.h"
#include "tool/parse/precompiled/LibraryGuard.h"
#include "tool/parse/precompiled/LibraryShortcuts.h"
#include "tool/parse/precompiled/PreludeCache.h"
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

/// One parse. It gives up, and calls nothing, if a shortcut may have mattered.
class Attempt : ASTFrontendAction {
public:
  Attempt(const Request &Asked, const PrecompiledPrelude *Prelude,
          bool SkipsBodies, bool IsLean = false)
      : Asked(Asked), Prelude(Prelude), SkipsBodies(SkipsBodies),
        IsLean(IsLean), Files(llvm::makeIntrusiveRefCnt<SourceFileSystem>(
                            Asked.Texts, Asked.U.Respelled)) {}

  /// Whether a parse with fewer shortcuts could end otherwise.
  bool isWorthRepeating() const { return !Finished && refusal().empty(); }

  bool needsWholeLibraries() const { return Lean.Differs; }

  llvm::Error run() {
    std::vector<std::string> Arguments = Asked.Command.Shared;
    if (Prelude)
      Prelude->addTo(Arguments, *Files, Asked.Probes);
    else
      llvm::append_values(Arguments, "-include", preludePath());
    llvm::append_range(Arguments, Asked.Command.Own);
    if (IsLean)
      llvm::append_range(Arguments, leanFlags());
    Arguments.push_back(Asked.U.File);

    auto Compiler = makeCompiler(Arguments, Files, Diagnostics);
    if (!Compiler)
      return Compiler.takeError();
    (*Compiler)->setVirtualFileSystem(Asked.Probes.watch(Files));
    (*Compiler)->ExecuteAction(*this);
    if (!refusal().empty())
      return llvm::createStringError(refusal());
    if (Finished)
      return llvm::Error::success();
    return llvm::createStringError(Diagnostics.errors().empty()
                                       ? "Clang gave up on it"
                                       : Diagnostics.errors().front().Message);
  }

private:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    Preprocessor &PP = Compiler.getPreprocessor();
    Log.attachTo(PP);
    Diagnostics.attachTo(Compiler);
    hideNvccMacrosFromSystemHeaders(PP);
    // No flag puts a folder last and still has its headers count as the user's.
    for (const std::string &Dir : Asked.U.GuessedIncludeDirs)
      if (auto Entry = Compiler.getFileManager().getOptionalDirectoryRef(Dir))
        PP.getHeaderSearchInfo().AddSystemSearchPath(
            DirectoryLookup(*Entry, SrcMgr::C_User, /*isFramework=*/false));

    std::vector<std::unique_ptr<ASTConsumer>> Consumers;
    if (Asked.Wanted != Purpose::Fixes)
      Consumers.push_back(
          chooseKernelInstances(Compiler, Asked.Wanted, LacksInstances));
    if (IsLean)
      Consumers.push_back(guardLeanLibraries(Compiler, Diagnostics, Lean));
    if (Prelude && Prelude->libraries())
      Consumers.push_back(
          guardLibraries(Compiler, Asked.U, Prelude->libraryHeaders(),
                         *Prelude->libraries(), Diagnostics, OrderMatters));
    if (SkipsBodies)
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
    if (OrderMatters || Lean.Differs || !refusal().empty() ||
        (SkipsBodies && llvm::any_of(Diagnostics.errors(), IsInLibrary)))
      return;
    Finished = true;
    Asked.Use({S, Log, Diagnostics.errors(), *Files, Asked.Shortcuts,
               Asked.Wanted, LacksInstances, Lean.IsUsed});
  }

  const Request &Asked;
  const PrecompiledPrelude *Prelude;
  bool SkipsBodies, IsLean;
  IntrusiveRefCntPtr<SourceFileSystem> Files;
  ErrorLog Diagnostics;
  PreprocessorLog Log;
  LeanParse Lean;
  bool OrderMatters = false, LacksInstances = false, Finished = false;
};

} // namespace

llvm::Error parse(const Unit &U, Pass Side, Purpose Wanted,
                  const ParseSettings &Settings, const Overlay &Texts,
                  llvm::function_ref<void(const ParsedUnit &)> Use,
                  FileProbes *Probes) {
  if (!U.Problem.empty())
    return llvm::createStringError(U.Problem);
  if (llvm::Error Failure = readSource(U.File).takeError())
    return Failure;
  FileProbes Unwanted;
  Request Asked{U,
                clangCommand(U, Settings.Kit, Side),
                Texts,
                Probes ? *Probes : Unwanted,
                Use,
                Settings.Shortcuts,
                Settings.Shortcuts ? Wanted : Purpose::Fixes};

  if (!Settings.Shortcuts)
    return Attempt(Asked, nullptr, /*SkipsBodies=*/false).run();

  PrecompiledPrelude Prelude(Asked.Command.Shared, Settings.CacheDir,
                             Settings.SpareDir);
  bool IsLean = Wanted != Purpose::Fixes && U.Lang == Language::Cuda &&
                llvm::none_of(U.Libraries, rulesOutLeanForms);
  const auto AddLibraries = [&] {
    std::vector<std::string> Headers = U.Libraries;
    if (IsLean)
      std::erase_if(Headers, hasLeanForm);
    if (Side == Pass::Device)
      Prelude.addLibraries(Headers);
  };
  AddLibraries();
  // Each attempt takes one shortcut fewer than the one before.
  for (bool SkipsBodies = true, IsPrecompiled = Prelude.isUsable();;) {
    Attempt Next(Asked, IsPrecompiled ? &Prelude : nullptr, SkipsBodies,
                 IsLean);
    llvm::Error Failure = Next.run();
    if (!Next.isWorthRepeating() ||
        (!SkipsBodies && !IsPrecompiled && !Next.needsWholeLibraries()))
      return Failure;
    llvm::consumeError(std::move(Failure));
    if (Next.needsWholeLibraries()) {
      IsLean = false;
      AddLibraries();
    } else if (Prelude.libraries()) {
      Prelude.dropLibraries();
    } else if (!std::exchange(SkipsBodies, false)) {
      IsPrecompiled = false;
    }
  }
}

} // namespace cudalint
