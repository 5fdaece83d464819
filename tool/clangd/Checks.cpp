// The catalog as clangd's clang-tidy module. clangd makes a quick fix of each
// note that has fix-its, and takes the note's text for its title.

#include "checks/CatalogModule.h"
#include "checks/analysis/Program.h"
#include "checks/analysis/ast/Source.h"
#include "checks/analysis/summary/Linkage.h"
#include "tool/clangd/Accepted.h"
#include "tool/clangd/Hints.h"
#include "tool/clangd/OtherFiles.h"
#include "tool/clangd/Reading.h"
#include "tool/load/text/SourceScan.h"
#include "tool/run/StoredImports.h"
#include "tool/support/CacheFolder.h"
#include "tool/support/Paths.h"
#include "clang/Basic/Stack.h"
#include "clang/Lex/Lexer.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/Path.h"

using namespace clang;
using namespace clang::tidy;

namespace cudalint {
namespace {

/// As on the command line. clangd's own threads have 8 MB.
constexpr unsigned StackBytes = 512U << 20;

/// What the checks share while they run on one version of a file.
class Session {
public:
  /// The checks of a file are set up one after another, on one thread.
  static std::shared_ptr<Session> of(std::shared_ptr<Reading> Read) {
    thread_local std::weak_ptr<Session> Latest;
    std::shared_ptr<Session> Shared = Latest.lock();
    if (!Shared || Shared->Read != Read) {
      Latest = Shared = std::make_shared<Session>();
      Shared->Read = std::move(Read);
      Shared->Read->IsWanted = true;
    }
    return Shared;
  }

  /// clangd shows a template that has one instantiation as that instantiation,
  /// and passes over explicit specializations.
  ~Session() {
    for (const FunctionDecl *Guess : Read->Record.GuessedInstantiations)
      Guess->getTemplateSpecializationInfo()->setTemplateSpecializationKind(
          TSK_ExplicitSpecialization);
  }

  /// A fault in a check costs this version's findings, and not the server.
  /// False after one.
  bool run(StringRef Name, StringRef File, ASTContext &Context,
           llvm::function_ref<void(Program &)> Check) {
    if (HasCrashed)
      return false;
    llvm::CrashRecoveryContext::Enable();
    HasCrashed = !llvm::CrashRecoveryContext().RunSafelyOnThread(
        [&] {
          noteBottomOfStack();
          if (!Analysis) {
            Analysis = std::make_unique<Program>(Context, Read->Record);
            Analysis->import(
                storedImports(defaultCacheDir(), canonicalPath(File)));
          }
          Check(*Analysis);
        },
        StackBytes);
    if (HasCrashed) {
      llvm::BuryPointer(std::move(Analysis));
      llvm::errs() << "cuda-access-clangd: " << Name << " crashed\n";
    }
    return !HasCrashed;
  }

  Accepted &accepted(StringRef File) {
    return Hidden ? *Hidden : Hidden.emplace(canonicalPath(File));
  }

  bool isLaunchedInInactiveBranch(StringRef Kernel, const ASTContext &Context) {
    for (SourceRange Range : std::exchange(Read->Skipped, {}))
      InactiveLaunches.merge(
          scanSource(Lexer::getSourceText(CharSourceRange::getCharRange(Range),
                                          Context.getSourceManager(),
                                          Context.getLangOpts()))
              .Launched);
    return InactiveLaunches.contains(Kernel.str());
  }

private:
  std::shared_ptr<Reading> Read;
  std::unique_ptr<Program> Analysis;
  std::set<std::string> InactiveLaunches;
  std::optional<Accepted> Hidden;
  bool HasCrashed = false;
};

class EditorCheck : public CatalogCheck {
public:
  EditorCheck(const Check &Entry, ClangTidyContext *Context)
      : CatalogCheck(Entry, Context), Tidy(*Context) {}

  void registerPPCallbacks(const SourceManager &, Preprocessor *PP,
                           Preprocessor *) override {
    if (std::shared_ptr<Reading> Read = Reading::of(*PP))
      Shared = Session::of(std::move(Read));
  }

  void registerMatchers(ast_matchers::MatchFinder *Finder) override {
    if (Shared)
      Finder->addMatcher(ast_matchers::translationUnitDecl(), this);
  }

  void check(const ast_matchers::MatchFinder::MatchResult &Result) override {
    // clangd drops a warning that has no place.
    const SourceManager &Sources = *Result.SourceManager;
    Accepted &Hidden = Shared->accepted(getCurrentMainFile());
    const SourceLocation Top =
        Sources.getLocForStartOfFile(Sources.getMainFileID());
    if (!Hidden.Problem.empty())
      Tidy.diag("cuda-access-lint-config", Top, "%0")
          << std::exchange(Hidden.Problem, "");
    for (const std::string &Why : OptionProblems)
      diag(Top, "%0") << Why;
    // The rewrites need the large stack and the crash guard too.
    std::vector<std::pair<Finding, Offers>> Shown;
    const bool Ran = Shared->run(
        Entry.Name, getCurrentMainFile(), *Result.Context, [&](Program &Unit) {
          std::vector<Finding> All = findIn(Unit);
          Hidden.takeOut(All, Entry.Name, *Result.Context);
          for (const Finding &F : All)
            if (isEdited(F.Where, Sources) ||
                linkTo(F, *Result.Context).isValid())
              Shown.emplace_back(F, F.offers());
        });
    if (Ran)
      for (const auto &[F, Made] : Shown)
        report(F, Made.Fixes, *Result.Context);
  }

private:
  static bool isEdited(SourceLocation Where, const SourceManager &Sources) {
    return Where.isValid() && Where.isFileID() &&
           Sources.getFileID(Where) == Sources.getMainFileID();
  }

  /// Nothing if the fix cannot be offered.
  std::optional<std::string> titleOf(const Fix &Offer,
                                     const ASTContext &Context) {
    const SourceManager &Sources = Context.getSourceManager();
    // clangd's quick fixes edit one file.
    if (Offer.When == Applies::Never || Offer.Edits.empty() ||
        !llvm::all_of(Offer.Edits, [&](const Edit &E) {
          return isEdited(E.Range.getBegin(), Sources);
        }))
      return std::nullopt;
    Assumptions Assumes = Offer.Assumes;
    for (const FunctionDecl *Kernel : Offer.ChangedInterfaces) {
      if (Shared->isLaunchedInInactiveBranch(nameOf(Kernel), Context))
        return std::nullopt;
      OtherUse Use =
          otherUseOf(nameOf(Kernel), canonicalPath(getCurrentMainFile()));
      if (Use.IsCertain)
        return std::nullopt;
      if (!Use.Assumption.empty() && Kernel->isExternallyVisible())
        Assumes.add(Assumption::Callers, "assumes that " + Use.Assumption);
    }
    if (!Assumes.empty())
      return "unsafe: " + Offer.Title + " (" + Assumes.text() + ")";
    return Offer.Title +
           (Offer.When == Applies::OnRequest ? " (not known to gain)" : "");
  }

  /// Where the edited file has to do with a finding in a header, if anywhere.
  static SourceLocation linkTo(const Finding &F, const ASTContext &Context) {
    std::vector<SourceLocation> Places = F.Sites;
    llvm::append_range(Places, F.Uses);
    for (const Note &N : F.Notes)
      Places.push_back(N.Where);
    if (F.Subject)
      Places.push_back(placeOf(F.Subject->Written->getLocation(), Context));
    for (SourceLocation Place : Places)
      if (isEdited(Place, Context.getSourceManager()))
        return Place;
    return {};
  }

  void report(const Finding &F, ArrayRef<Fix> Fixes,
              const ASTContext &Context) {
    const SourceManager &Sources = Context.getSourceManager();
    if (isEdited(F.Where, Sources)) {
      diag(F.Where, "%0") << F.Message;
    } else {
      // clangd reads NOLINT comments in the edited file only.
      if (isSuppressed(F.Where, Context))
        return;
      diag(linkTo(F, Context), "in %0:%1: %2")
          << llvm::sys::path::filename(Sources.getFilename(F.Where))
          << Sources.getSpellingLineNumber(F.Where) << F.Message;
      diag(F.Where, "the finding is here", DiagnosticIDs::Note);
    }
    for (const Note &N : F.Notes)
      if (const SourceSite *Site = importedSiteOf(N.Where, Context))
        diag(F.Where, "in %0:%1: %2", DiagnosticIDs::Note)
            << llvm::sys::path::filename(Site->File) << Site->Line << N.Message;
      else
        diag(N.Where, "%0", DiagnosticIDs::Note) << N.Message;
    if (F.Matters == Impact::Low)
      diag(F.Where, LowImpactNote, DiagnosticIDs::Note);
    for (const Fix &Offer : Fixes)
      if (std::optional<std::string> Title = titleOf(Offer, Context)) {
        DiagnosticBuilder QuickFix = diag(Offer.Edits.front().Range.getBegin(),
                                          "%0", DiagnosticIDs::Note)
                                     << *Title;
        for (const Edit &E : Offer.Edits)
          QuickFix << FixItHint::CreateReplacement(E.Range, E.Text);
      }
  }

  ClangTidyContext &Tidy;
  std::shared_ptr<Session> Shared;
};

const ClangTidyModuleRegistry::Add<CatalogModule<EditorCheck>>
    Registration("cuda-module", "Checks of CUDA memory accesses.");

} // namespace
} // namespace cudalint
