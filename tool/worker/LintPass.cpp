#include "tool/worker/LintPass.h"
#include "checks/Explanation.h"
#include "checks/UnitSummary.h"
#include "checks/analysis/Program.h"
#include "checks/analysis/ast/Source.h"
#include "checks/analysis/trace/HostTrace.h"
#include "checks/analysis/trace/TraceDump.h"
#include "checks/analysis/warp/CostModel.h"
#include "tool/load/text/FileKind.h"
#include "tool/parse/dialect/EmbeddedHeaders.h"
#include "tool/parse/dialect/TemplateGuess.h"
#include "tool/parse/dialect/UserFunctions.h"
#include "tool/support/Paths.h"
#include "tool/worker/Callables.h"
#include "tool/worker/LanePatterns.h"
#include "tool/worker/RunChecks.h"
#include "clang/AST/Attr.h"
#include "clang/Sema/Sema.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace cudalint {
namespace {

void dumpImports(const Imports &Facts, raw_ostream &Out) {
  for (const FunctionSummary &Function : Facts.Functions) {
    Out << (llvm::is_contained(Facts.Roots, Function.Id.Usr) ? "root "
                                                             : "import ")
        << Function.Id.Name << ':';
    for (const SummaryStep &Step : Function.Steps)
      Out << ' ' << Step.Callee.Name;
    Out << '\n';
  }
  for (const Imports::Effect &Effect : Facts.Effects)
    Out << "effect " << Effect.Usr << '\n';
}

void dumpTraces(Program &P, raw_ostream &Out) {
  dumpImports(P.imports(), Out);
  for (const Kernel &K : P.kernels()) {
    if (K.Function->isDependentContext() || P.index().isDamaged(K.Function))
      continue;
    Out << "kernel " << K.Name << '\n';
    dump(P.trace(K), P.context(), Out);
    for (const KernelPrediction &Under : P.predictions(K)) {
      const CostModel Time(P.trace(K), P.ranges(K), Under);
      for (const bool Mended : {false, true}) {
        const Load Busy = Time.with([&](const Prediction &Each) {
          return Mended && Each.State == Prediction::Predicted &&
                 Each.wastes(WastefulRatio);
        });
        Out << llvm::formatv(
            "cycles {0} {1}: issue {2}, L1 {3}, L2 {4}, DRAM {5}\n",
            Under.Launched.shape(), Mended ? "mended" : "as written",
            Busy.Issue, Busy.L1, Busy.L2, Busy.Dram);
      }
    }
  }
}

class PassLinter {
public:
  PassLinter(const ParsedUnit &Parsed, const Unit &U)
      : Parsed(Parsed), U(U), Context(Parsed.Sema.getASTContext()),
        Places(Context) {}

  PassResult run(const UnitChecks &Checks, const Extras &Wanted,
                 std::optional<UnitSummary> &Summary, Importer Import,
                 raw_ostream *Traces) {
    recordReading();
    if (isNoSource())
      return {
          {.Failure = "it is not CUDA source: " + Result.FirstError.Message}};
    ParseRecord Record;
    Record.Macros = &Parsed.Sema.getPreprocessor();
    Record.ChecksAllInstantiations = !Parsed.Shortcuts;
    for (const ParseError &E : Parsed.Errors)
      if (E.Where.isValid())
        Record.Errors.push_back(E.Where);
    for (const SkippedBranch &Branch : Parsed.Log.Skipped)
      Record.Skipped.push_back(Branch.Range);
    instantiateConstructors(Parsed.Sema);
    if (Parsed.Wanted != Purpose::Summary)
      guessTemplates(Record);

    Program P(Context, std::move(Record));
    if (!Summary)
      Summary = summarise(P);
    Result.Summary = *Summary;
    UnitResult Told{.Files = Result.Files, .Summary = Result.Summary};
    std::optional<Imports> Imported = Import(Told);
    if (!Imported)
      return {std::move(Told)};
    P.import(Result.Imported = std::move(*Imported));
    for (const Kernel &K : P.kernels())
      if (!Accounted.contains(K.Function))
        recordKernel(P, K, Wanted);
    if (Traces) {
      for (const ParseError &E : Parsed.Errors)
        *Traces << "error " << E.Where.printToString(Context.getSourceManager())
                << ": " << E.Message << '\n';
      dumpTraces(P, *Traces);
    }
    if (!runChecks(P, Parsed, Checks, Wanted, Places, Result))
      return {.NeedsWholeParse = true};
    for (const FunctionDecl *External : P.externalKernels())
      Result.ExternalKernels.push_back(Places.kernelId(*External).Name);
    addUnseenCode(Parsed, kernelMacrosIn(U.Flags.Macros), Places, Result);
    Result.Callables = deviceCallables(P, Places);
    Result.DamagedFunctions = damagedHostFunctions(Parsed, Places);
    for (const auto &[Function, Why] : P.host().Unfinished)
      Result.DamagedFunctions.push_back({Places.place(Function->getLocation()),
                                         Function->getQualifiedNameAsString(),
                                         Why});
    return {std::move(Result), skippedCode(Parsed, Places)};
  }

private:
  void recordReading() {
    llvm::StringSet<> Seen;
    for (FileID File : Parsed.Log.UserFiles)
      if (std::string Path = Places.path(File);
          !isUnder(Path, EmbeddedIncludeDir) && Seen.insert(Path).second)
        Result.Files.push_back({Path, Parsed.Files.hashOf(Path)});
    Result.MissingHeaders = Parsed.Log.MissingHeaders;
    Result.RedefinedMacros = Parsed.Log.RedefinedMacros;
    Result.Errors = Parsed.Errors.size();
    if (!Parsed.Errors.empty()) {
      const ParseError &First = Parsed.Errors.front();
      Result.FirstError = {Places.place(First.Where), First.Message};
      Result.UnknownName = First.UnknownName;
    }
  }

  static UnitSummary summarise(Program &P) {
    llvm::StringMap<std::string> Paths;
    UnitSummary Summary = summariseUnit(P);
    Summary.forEachPath([&](std::string &Path) {
      const auto [Known, IsNew] = Paths.try_emplace(Path);
      if (IsNew && !Path.empty())
        Known->second = canonicalPath(Path);
      Path = Known->second;
    });
    return Summary;
  }

  /// Such as an error page that was saved, or a link that was checked out as
  /// text.
  bool isNoSource() const {
    return kindOf(U.File) == FileKind::Cuda && Result.Errors != 0 &&
           Result.FirstError.Where.File == U.File &&
           Result.FirstError.Where.Offset == 0 &&
           userFunctions(Context).empty();
  }

  /// Why the findings of an analysed kernel may be incomplete, if they may.
  std::string shortfallOf(Program &P, const Kernel &K) {
    std::string Why = P.cutoffIn(K);
    std::vector<const FunctionDecl *> Functions = {K.Function};
    llvm::append_range(Functions, P.trace(K).Functions);
    for (const FunctionDecl *Function : Functions) {
      if (Why.empty() && !isOthersCode(Function))
        Why = lossIn(*writtenForm(Function), Parsed);
      if (Why.empty() && !Parsed.Errors.empty())
        Why = brokenTypeIn(*Function);
    }
    return Why;
  }

  KernelResult &addKernel(const FunctionDecl &Written, Provenance From) {
    CharSourceRange Range =
        Context.getSourceManager().getExpansionRange(Written.getSourceRange());
    KernelId Id = Places.kernelId(Written);
    return Result.Kernels.emplace_back(
        KernelResult{.Id = Id,
                     .Name = Id.Name,
                     .Begin = Places.place(Range.getBegin()).Offset,
                     .End = Places.place(Range.getEnd()).Offset,
                     .From = From});
  }

  void guessTemplates(ParseRecord &Record) {
    for (FunctionDecl *Written : userFunctions(Context)) {
      FunctionTemplateDecl *Template = Written->getDescribedFunctionTemplate();
      if (!Template || !Written->hasAttr<CUDAGlobalAttr>() ||
          isInstantiated(*Template))
        continue;
      Accounted.insert(Written);
      std::string File = Places.kernelId(*Written).Where.File;
      std::string Problem = errorIn(*Written, Parsed, Places);
      bool Defer = U.NoGuessesIn.contains(File) || !U.covers(File);
      if (Problem.empty() && !Defer && !Written->isInvalidDecl()) {
        TemplateGuess Guess = guessInstantiation(Parsed.Sema, *Template);
        Accounted.insert_range(Guess.Rejected);
        if (Guess.Instantiation) {
          Record.GuessedInstantiations.push_back(Guess.Instantiation);
          continue;
        }
      }
      addKernel(*Written, Defer ? Provenance::Deferred : Provenance::Template)
          .Problem = Problem.empty()
                         ? "nothing instantiates this template, and no "
                           "guessed arguments compile"
                         : Problem;
    }
  }

  void recordKernel(Program &P, const Kernel &K, const Extras &Wanted) {
    KernelResult &New =
        addKernel(*K.Written, K.Function->isTemplated() ? Provenance::Template
                              : K.Guessed               ? Provenance::Guess
                                                        : Provenance::Source);
    New.Name = K.Name;
    if (const auto *Given = K.Function->getTemplateSpecializationArgs())
      for (const TemplateArgument &Argument : Given->asArray())
        if (Argument.getKind() == TemplateArgument::Type)
          if (const auto *Class = Argument.getAsType()->getAsCXXRecordDecl();
              Class && Class->isLambda())
            New.Lambdas.push_back(Places.place(Class->getLocation()));
    New.Problem = P.whyNotAnalysed(K);
    if (!New.Problem.empty()) {
      if (std::string Error = errorIn(*K.Written, Parsed, Places);
          !Error.empty())
        New.Problem = Error;
      return;
    }
    if (std::string Why = shortfallOf(P, K); !Why.empty())
      New.Problem = "in part, as " + Why;
    std::tie(New.Accesses, New.Unpredicted) = countAccesses(P, K);
    if (Wanted.Harnesses)
      New.Patterns = patternsOf(P, K);
    if (!Wanted.AccessTables)
      return;
    for (const Explanation &E : explain(P, K)) {
      AccessTable Table{E.Shape, Places.place(E.Launch), {}};
      for (const ExplainedAccess &A : E.Accesses)
        Table.Rows.push_back({Places.place(A.Where), A.Text, A.Kind, A.Verdict,
                              A.Sectors, A.Ideal});
      New.Tables.push_back(std::move(Table));
    }
  }

  const ParsedUnit &Parsed;
  const Unit &U;
  ASTContext &Context;
  Locator Places;
  UnitResult Result;
  /// Templates and failed guesses that need no entry from the analysis.
  llvm::DenseSet<const FunctionDecl *> Accounted;
};

} // namespace

PassResult lintPass(const ParsedUnit &Parsed, const Unit &U,
                    const UnitChecks &Checks, const Extras &Wanted,
                    std::optional<UnitSummary> &Summary, Importer Import,
                    raw_ostream *Traces) {
  return PassLinter(Parsed, U).run(Checks, Wanted, Summary, Import, Traces);
}

} // namespace cudalint
