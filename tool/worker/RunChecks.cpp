#include "tool/worker/RunChecks.h"
#include "checks/Catalog.h"
#include "checks/access/structs/StructRewrites.h"
#include "checks/analysis/Program.h"
#include "checks/analysis/ast/Source.h"
#include "checks/check/MacroLines.h"
#include "clang-tidy/NoLintDirectiveHandler.h"
#include "tool/worker/Harness.h"
#include "tool/worker/LanePatterns.h"
#include "tool/worker/SiteNamer.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Tooling/Core/Diagnostic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/TimeProfiler.h"
#include <cmath>

using namespace clang;

namespace cudalint {
namespace {

class NoLintComments {
public:
  NoLintComments(const ASTContext &Context, Locator &Places,
                 std::vector<Remark> &Warnings)
      : Context(Context), Places(Places), Warnings(Warnings) {}

  bool suppress(StringRef Check, SourceLocation Where) {
    DiagnosticStorage NoArguments;
    Diagnostic Query(&Context.getDiagnostics(), Where, 0, NoArguments, "");
    SmallVector<tooling::Diagnostic, 0> Complaints;
    bool Suppressed = Handler.shouldSuppress(
        DiagnosticsEngine::Warning, Query, Check, Complaints, /*AllowIO=*/true,
        /*EnableNoLintBlocks=*/true);
    const SourceManager &Sources = Context.getSourceManager();
    for (const tooling::Diagnostic &Complaint : Complaints)
      Warnings.push_back(
          {Places.place(Sources.getComposedLoc(Sources.getFileID(Where),
                                               Complaint.Message.FileOffset)),
           Complaint.Message.Message});
    return Suppressed;
  }

private:
  const ASTContext &Context;
  Locator &Places;
  std::vector<Remark> &Warnings;
  tidy::NoLintDirectiveHandler Handler;
};

std::optional<FixResult> detach(const Fix &F, Locator &Places) {
  FixResult Result{.Rewrite = F.Rewrite,
                   .Title = F.Title,
                   .Assumes = F.Assumes,
                   .NeedsEveryUnit = F.NeedsEveryUnit,
                   .PrivateNames = F.PrivateNames,
                   .Launch = F.Launch,
                   .When = F.When,
                   .Tolerance = F.Tolerance,
                   .Splits = F.Splits,
                   .Padded = F.Padded,
                   .Transposed = F.Transposed,
                   .Shared = F.Shared};
  for (const Edit &E : F.Edits) {
    std::optional<FileEdit> Detached = Places.edit(E);
    if (!Detached)
      return std::nullopt;
    Result.Edits.push_back(std::move(*Detached));
  }
  for (const FunctionDecl *Kernel : F.ChangedInterfaces)
    Result.ChangedInterfaces.push_back(
        {Places.kernelId(*Kernel), Kernel->isExternallyVisible()});
  return Result;
}

void addOffers(const Offers &Made, Locator &Places, FindingResult &Result) {
  for (const Refusal &R : Made.Refusals)
    Result.Refusals.push_back({R.Rewrite, R.Reason});
  for (const Fix &Offer :
       llvm::concat<const Fix>(Made.Fixes, Made.Unfinished)) {
    if (std::optional<FixResult> Detached = detach(Offer, Places))
      (Offer.Shared.Type.empty() ? Result.Fixes : Result.Unfinished)
          .push_back(std::move(*Detached));
    else
      Result.Refusals.push_back(
          {Offer.Rewrite, "it would edit a macro or a system header"});
  }
}

FindingResult detach(const Finding &F, const Offers &Made, StringRef Check,
                     Locator &Places, SiteNamer &Sites) {
  // Nested loops can multiply a cost beyond what readers of JSON can hold.
  constexpr double MaxCost = 1e15;
  FindingResult Result{.Check = Check.str(),
                       .Where = Places.place(F.Where),
                       .Message = F.Message,
                       .Cost = uint64_t(std::ceil(std::fmin(F.Cost, MaxCost))),
                       .Matters = F.Matters};
  Result.Sites.push_back(Sites.name(F.Where));
  std::set<Place> Listed = {Result.Where};
  for (SourceLocation Where : F.Sites)
    if (Listed.insert(Places.place(Where)).second)
      Result.Sites.push_back(Sites.name(Where));
  for (SourceLocation Where : F.Uses)
    Result.Uses.push_back(Sites.name(Where));
  for (const Note &N : F.Notes)
    Result.Notes.push_back({Places.place(N.Where), N.Message});
  addOffers(Made, Places, Result);
  if (F.Subject) {
    Result.Kernel = Places.kernelId(*F.Subject->Written);
    Result.Instantiation = F.Subject->Name;
    Result.IsUnlaunched = F.IsUnlaunched;
  }
  return Result;
}

void addLanes(Program &P, const Finding &F, FindingResult &Into) {
  const auto Wasteful =
      llvm::find_if(F.Under->Accesses, [&](const Prediction &Each) {
        return Each.wastes(1) && placeOf(Each.Subject->Site->getBeginLoc(),
                                         P.context()) == F.Where;
      });
  if (Wasteful != F.Under->Accesses.end())
    Into.Lanes = patternOf(P, *F.Subject, *F.Under, *Wasteful);
}

using CheckOptions = std::map<std::string, std::string>;

/// The distinct options under which some file of the unit wants a check.
std::set<CheckOptions> optionsFor(const Check &C, const UnitChecks &Checks) {
  std::set<CheckOptions> All;
  if (Checks.Enabled.contains(C.Name.str()))
    All.insert(Checks.Options);
  for (const CheckSettings &Own : llvm::make_second_range(Checks.OfHeaders))
    if (Own.Enabled.contains(C.Name.str()))
      All.insert(Own.Options);
  return All;
}

/// The findings of a check, each under the options of the file that it is in.
std::vector<Finding> findingsOf(const Check &C, Program &P,
                                const UnitChecks &Checks, Locator &Places) {
  const llvm::TimeTraceScope Timed("Check", C.Name);
  std::vector<Finding> Wanted;
  for (const CheckOptions &Options : optionsFor(C, Checks)) {
    auto Option = [&](StringRef Name) -> std::optional<std::string> {
      auto Found = Options.find((C.Name + "." + Name).str());
      if (Found == Options.end())
        return std::nullopt;
      return Found->second;
    };
    for (Finding &F : C.find(P, Option))
      if (const CheckSettings &Own = Checks.of(Places.place(F.Where).File);
          Own.Enabled.contains(C.Name.str()) && Own.Options == Options)
        Wanted.push_back(std::move(F));
  }
  return Wanted;
}

void refuseEditsWhereOff(FindingResult &F, const UnitChecks &Checks) {
  llvm::erase_if(F.Fixes, [&](const FixResult &Fix) {
    const auto Unwanted = llvm::find_if(Fix.Edits, [&](const FileEdit &E) {
      return !Checks.of(E.File).Enabled.contains(F.Check);
    });
    if (Unwanted != Fix.Edits.end())
      F.Refusals.push_back(
          {Fix.Rewrite, "it would edit '" +
                            llvm::sys::path::filename(Unwanted->File).str() +
                            "', whose settings turn this check off"});
    return Unwanted != Fix.Edits.end();
  });
}

bool mayRestOnOmissions(const Offers &Made, const Check &From, Program &P,
                        const ParsedUnit &Parsed, const Extras &Wanted) {
  // The model's storage is smaller than CUB's, so it may seem to overflow.
  if (Parsed.LacksLibraries && (From.Name.starts_with("cuda-bounds-") ||
                                From.Name.starts_with("cuda-sync-")))
    return true;
  const auto IsCub = [](const FunctionDecl *F) {
    return namespaceOf(F) == "cub";
  };
  return llvm::any_of(
      llvm::concat<const Fix>(Made.Fixes, Made.Unfinished),
      [&](const Fix &Offer) {
        // An error check is the same for all instantiations. Of CUB, only the
        // size of its storage is missing.
        return From.About != Concern::ErrorHandling &&
               (Parsed.LacksInstances ||
                (Parsed.LacksLibraries &&
                 (Offer.TakesSharedMemory || Wanted.Harnesses) &&
                 !P.index().leadingTo(IsCub).empty()));
      });
}

} // namespace

bool runChecks(Program &P, const ParsedUnit &Parsed, const UnitChecks &Checks,
               const Extras &Wanted, Locator &Places, UnitResult &Result) {
  if (!Wanted.Continued.Type.empty()) {
    if (auto Part = continueSplit(P, Wanted.Continued); !Part.empty())
      addOffers(sortOut(std::move(Part)), Places,
                Result.Findings.emplace_back());
    return true;
  }
  NoLintComments NoLint(P.context(), Places, Result.Warnings);
  SiteNamer Sites(P.context(), Places);
  for (const Check &C : allChecks()) {
    const auto IsSuppressed = [&](SourceLocation Where) {
      return NoLint.suppress(C.Name, Where);
    };
    for (const Finding &F : findingsOf(C, P, Checks, Places)) {
      if (llvm::any_of(linesBehind(F.Where, P.preprocessor()), IsSuppressed) ||
          F.isSuppressedAtEveryUse(IsSuppressed))
        continue;
      const Offers Made = F.offers(Wanted.Fixes);
      if (mayRestOnOmissions(Made, C, P, Parsed, Wanted))
        return false;
      FindingResult &New =
          Result.Findings.emplace_back(detach(F, Made, C.Name, Places, Sites));
      refuseEditsWhereOff(New, Checks);
      // A correction can be run only if it says which rows are padded.
      if (!Wanted.Harnesses || !F.Under ||
          (C.About == Concern::Correctness && !Made.Fixes.empty() &&
           Made.Fixes.front().Padded.empty()))
        continue;
      addLanes(P, F, New);
      if (!New.Fixes.empty())
        New.Harness =
            llvm::formatv("{0}", llvm::json::Value(describeHarness(
                                     P, *F.Subject, F.Under->Launched,
                                     !New.Fixes.front().Padded.empty())));
    }
  }
  return true;
}

} // namespace cudalint
