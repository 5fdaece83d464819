// The plugin for `clang-tidy --load`.

#include "checks/CatalogModule.h"
#include "checks/analysis/Program.h"
#include "clang/Frontend/ChainedDiagnosticConsumer.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;
using namespace clang::tidy;

namespace cudalint {
namespace {

/// What the checks share while they run on one translation unit.
class SharedUnit {
public:
  /// The checks of a unit are set up one after another, on one thread.
  static std::shared_ptr<SharedUnit> of(Preprocessor &PP);

  Program &program(ASTContext &Context) {
    if (!Analysis)
      Analysis.emplace(Context, Record);
    return *Analysis;
  }

  /// Findings may carry the same fix, and clang-tidy would apply it twice.
  bool isFirstUse(const Fix &F) {
    std::string Key;
    for (const Edit &E : F.Edits)
      Key += std::to_string(E.Range.getBegin().getRawEncoding()) + E.Text;
    return UsedFixes.insert(Key).second;
  }

  ParseRecord Record;

private:
  const Preprocessor *Owner = nullptr;
  std::optional<Program> Analysis;
  llvm::StringSet<> UsedFixes;
};

class ErrorRecorder : public DiagnosticConsumer {
public:
  explicit ErrorRecorder(std::weak_ptr<SharedUnit> Unit)
      : Unit(std::move(Unit)) {}

  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const Diagnostic &Info) override {
    if (Level >= DiagnosticsEngine::Error && Info.getLocation().isValid())
      if (std::shared_ptr<SharedUnit> Live = Unit.lock())
        Live->Record.Errors.push_back(Info.getLocation());
  }

private:
  std::weak_ptr<SharedUnit> Unit;
};

std::shared_ptr<SharedUnit> SharedUnit::of(Preprocessor &PP) {
  thread_local std::weak_ptr<SharedUnit> Latest;
  std::shared_ptr<SharedUnit> Unit = Latest.lock();
  if (Unit && Unit->Owner == &PP)
    return Unit;
  Latest = Unit = std::make_shared<SharedUnit>();
  Unit->Owner = Unit->Record.Macros = &PP;

  DiagnosticsEngine &Engine = PP.getDiagnostics();
  auto Recorder = std::make_unique<ErrorRecorder>(Unit);
  Engine.setClient(Engine.ownsClient()
                       ? new ChainedDiagnosticConsumer(Engine.takeClient(),
                                                       std::move(Recorder))
                       : new ChainedDiagnosticConsumer(Engine.getClient(),
                                                       std::move(Recorder)));
  return Unit;
}

/// clang-tidy sees one unit, so it cannot know who else launches a kernel.
bool staysWithinUnit(const Fix &F, const SourceManager &Sources) {
  return llvm::all_of(F.ChangedInterfaces, [&](const FunctionDecl *Kernel) {
    return !Kernel->isExternallyVisible() &&
           Sources.isInMainFile(Kernel->getLocation());
  });
}

void attach(const Fix &F, const DiagnosticBuilder &To) {
  for (const Edit &E : F.Edits)
    To << FixItHint::CreateReplacement(E.Range, E.Text);
}

class PluginCheck : public CatalogCheck {
public:
  PluginCheck(const Check &Entry, ClangTidyContext *Context)
      : CatalogCheck(Entry, Context) {
    for (const std::string &Why : OptionProblems)
      configurationDiag("%0") << Why;
  }

  void registerPPCallbacks(const SourceManager &, Preprocessor *PP,
                           Preprocessor *) override {
    Unit = SharedUnit::of(*PP);
  }

  void registerMatchers(ast_matchers::MatchFinder *Finder) override {
    Finder->addMatcher(ast_matchers::translationUnitDecl(), this);
  }

  void check(const ast_matchers::MatchFinder::MatchResult &Result) override {
    for (const Finding &F : findIn(Unit->program(*Result.Context)))
      report(F, *Result.SourceManager);
  }

private:
  static std::string describe(const Fix &Offer, const SourceManager &Sources) {
    if (Offer.isSafe() && staysWithinUnit(Offer, Sources))
      return "fix: " + Offer.Title + " (not known to gain)";
    return "unsafe fix: " + Offer.Title + " (" +
           (Offer.isSafe() ? "assumes that no other file launches it"
                           : Offer.Assumes.text()) +
           ")";
  }

  /// `--fix` applies the fix on the warning; `--fix-notes` those on notes.
  void report(const Finding &F, const SourceManager &Sources) {
    const std::vector<Fix> Fixes = F.offers().Fixes;
    auto Automatic = llvm::find_if(Fixes, [&](const Fix &Offer) {
      return Offer.isSafe() && Offer.When == Applies::Always &&
             staysWithinUnit(Offer, Sources);
    });
    {
      DiagnosticBuilder Warning = diag(F.Where, "%0") << F.Message;
      if (Automatic != Fixes.end() && Unit->isFirstUse(*Automatic))
        attach(*Automatic, Warning);
    }
    for (const Note &N : F.Notes)
      diag(N.Where, "%0", DiagnosticIDs::Note) << N.Message;
    if (Automatic != Fixes.end())
      return;
    for (const Fix &Offer : Fixes)
      if (Offer.When != Applies::Never && Unit->isFirstUse(Offer))
        attach(Offer, diag(F.Where, "%0", DiagnosticIDs::Note)
                          << describe(Offer, Sources));
  }

  std::shared_ptr<SharedUnit> Unit;
};

const ClangTidyModuleRegistry::Add<CatalogModule<PluginCheck>>
    Registration("cuda-module", "Checks of CUDA memory accesses.");

} // namespace
} // namespace cudalint
