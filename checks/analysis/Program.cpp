#include "checks/analysis/Program.h"
#include "checks/analysis/ast/Flow.h"
#include "checks/analysis/ast/Instances.h"
#include "checks/analysis/ast/Source.h"
#include "checks/analysis/host/HostTracer.h"
#include "checks/analysis/summary/Linkage.h"
#include "checks/analysis/warp/Prediction.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/TimeProfiler.h"

using namespace clang;

namespace cudalint {

/// About a gigabyte. Beyond it, a fix that must read them all is refused.
static constexpr unsigned MaxTermsForAllInstantiations = 5'000'000;

struct Program::Stages {
  struct PerKernel {
    std::optional<KernelTrace> Trace;
    std::optional<ParameterRanges> Sizes;
    std::optional<std::vector<KernelPrediction>> Predictions;
  };

  Stages(ASTContext &Context, const ParseRecord &Record)
      : Shared(Context), Functions(Context, Record), Macros(Record.Macros) {}

  Arena Shared;
  Index Functions;
  Flows Graphs{Functions};
  Preprocessor *Macros;
  Imports Imported;
  std::vector<Kernel> Kernels;
  std::map<const Kernel *, PerKernel> Results;
  std::optional<HostTrace> Host;
  llvm::DenseMap<const FunctionDecl *, std::vector<const Launch *>> Launches;
};

/// A callable that is handed over more than once is run as the call that tells
/// most about its threads runs it.
static void addCallables(const Index &Functions, std::vector<Kernel> &Kernels) {
  llvm::MapVector<const FunctionDecl *, Kernel> Found;
  const auto Add = [&](const HandOver &Given, const FunctionDecl *Operator) {
    Kernel Made{.Function = Given.Kernel ? Given.Kernel : Operator,
                .Written = writtenForm(Operator),
                .Name = nameOfCallable(Given.Class)};
    // Instantiations need names of their own.
    if (const CXXRecordDecl *Class = Given.Class; !Class->isLambda())
      Made.Name = textOf(Class->getASTContext().getCanonicalTagType(Class),
                         Class->getASTContext());
    if (!Given.Kernel)
      Made.Feeds = Given.Feeds;
    Kernel &Kept = Found.try_emplace(Made.Function, Made).first->second;
    if (Made.Feeds > Kept.Feeds)
      Kept = Made;
  };
  for (const auto &[Function, Entry] : Functions.functions())
    if (runsOnHost(Function) && !isDeviceCallable(Function))
      for (const Expr *Call : Entry.FunctorCalls)
        for (const HandOver &Given : handOversIn(Call))
          for (const FunctionDecl *Operator : deviceOperatorsOf(Given))
            Add(Given, Operator);
  llvm::append_range(Kernels, llvm::make_second_range(Found));
}

Program::Program(ASTContext &Context, ParseRecord Record)
    : Computed(std::make_unique<Stages>(Context, Record)) {
  std::vector<Kernel> &Kernels = Computed->Kernels;
  llvm::DenseSet<const FunctionDecl *> Instantiated;
  const auto Add = [&](const FunctionDecl *Function) {
    Kernels.push_back({.Function = Function,
                       .Written = writtenForm(Function),
                       .Name = instanceName(Function),
                       .Guessed = llvm::any_of(Record.GuessedInstantiations,
                                               [&](const FunctionDecl *Guess) {
                                                 return declaresSameEntity(
                                                     Guess, Function);
                                               })});
    Instantiated.insert(Kernels.back().Written);
  };
  for (const FunctionDecl *Function :
       llvm::make_first_range(index().functions()))
    if (isKernel(Function))
      Add(Function);
  for (const FunctionDecl *Template : index().templates())
    if (isKernel(Template) && !Instantiated.contains(writtenForm(Template)))
      Add(Template);
  addCallables(index(), Kernels);
  llvm::stable_sort(Kernels, [&](const Kernel &A, const Kernel &B) {
    if (A.Written == B.Written)
      return isEarlierInstance(A.Name, B.Name);
    return Context.getSourceManager().isBeforeInTranslationUnit(
        A.Written->getLocation(), B.Written->getLocation());
  });
  std::map<const FunctionDecl *, InstanceSampler> Samplers;
  for (Kernel &K : Kernels)
    K.IsSampled = Record.ChecksAllInstantiations ||
                  Samplers.try_emplace(K.Written, K.Written, index())
                      .first->second.takes(K.Function);
}

Program::~Program() = default;

ASTContext &Program::context() const { return Computed->Shared.Context; }

Preprocessor &Program::preprocessor() const { return *Computed->Macros; }

ArrayRef<Kernel> Program::allKernels() const { return Computed->Kernels; }

Arena &Program::arena() { return Computed->Shared; }

const Index &Program::index() const { return Computed->Functions; }

void Program::import(Imports Facts) {
  assert(!Computed->Host && "the host trace rests on the imports");
  Computed->Imported = std::move(Facts);
}

const Imports &Program::imports() const { return Computed->Imported; }

Flows &Program::flows() { return Computed->Graphs; }

std::string Program::whyNotAnalysed(const Kernel &K) {
  if (K.Function->isDependentContext())
    return "it is a template that could not be instantiated";
  if (index().isDamaged(K.Function))
    return "it has errors";
  if (!K.IsSampled && !Computed->Results[&K].Trace &&
      arena().T.count() > MaxTermsForAllInstantiations)
    return "the file has too many large instantiations";
  for (const FunctionDecl *Callee : trace(K).Functions)
    if (index().isDamaged(Callee))
      return "it calls '" + Callee->getNameAsString() + "', which has errors";
  return trace(K).Failure;
}

std::string Program::cutoffIn(const Kernel &K) {
  for (const KernelPrediction &Made : predictions(K))
    for (const Prediction &P : Made.Accesses)
      if (P.Cutoff && P.Subject->space() == Space::Global)
        return "on line " +
               std::to_string(
                   context().getSourceManager().getExpansionLineNumber(
                       P.Subject->Site->getBeginLoc())) +
               " " + P.Reason;
  return trace(K).Cutoff;
}

std::vector<const FunctionDecl *> Program::externalKernels() const {
  llvm::SetVector<const FunctionDecl *> External;
  for (const Index::Entry &User : llvm::make_second_range(index().functions()))
    for (const FunctionDecl *Used : User.Uses)
      if (isKernel(Used) && !writtenForm(Used)->hasBody())
        External.insert(Used);
  return {External.begin(), External.end()};
}

const HostTrace &Program::host() {
  if (!Computed->Host) {
    const llvm::TimeTraceScope Timed("TraceHost");
    Computed->Host = traceHost(arena(), index(), imports());
    for (const Launch &Made : Computed->Host->Launches)
      Computed->Launches[Made.Kernel].push_back(&Made);
  }
  return *Computed->Host;
}

const KernelTrace &Program::trace(const Kernel &K) {
  assert(&K >= allKernels().begin() && &K < allKernels().end() &&
         "results are kept by the address of the unit's own entry");
  std::optional<KernelTrace> &Trace = Computed->Results[&K].Trace;
  if (!Trace) {
    const llvm::TimeTraceScope Timed("TraceKernel", K.Name);
    Trace = K.Feeds.empty() ? traceKernel(arena(), K.Function, K.Guessed)
                            : traceCallable(arena(), K.Function, K.Feeds);
  }
  return *Trace;
}

/// Whether a host value is one of the extents, or has one as a factor.
static bool isMultipleOf(const llvm::DenseSet<const Term *> &Extents,
                         const Term *Value) {
  bool Found = false;
  walk(Value, [&](const Term *Part) {
    Found |= Extents.contains(Part) && !Part->is(Op::Constant);
    return !Found && Part->is(Op::Mul);
  });
  return Found;
}

const ParameterRanges &Program::ranges(const Kernel &K) {
  std::optional<ParameterRanges> &Sizes = Computed->Results[&K].Sizes;
  if (Sizes)
    return *Sizes;
  if (!K.IsSampled)
    return Sizes.emplace(parameterRangesOf(trace(K)));
  // What one kernel uses as an extent is one in any other that is passed it,
  // and so are its multiples.
  llvm::DenseSet<const Term *> HostExtents;
  SmallVector<std::tuple<ParameterRanges *, const Term *, const Term *>> Passed;
  for (const Kernel &Each : kernels()) {
    ParameterRanges &Own = Computed->Results[&Each].Sizes.emplace();
    if (!whyNotAnalysed(Each).empty())
      continue;
    Own = parameterRangesOf(trace(Each));
    for (const Launch *From : launches(Each))
      for (const auto &[Symbol, Value] : bind(trace(Each), *From)) {
        Passed.emplace_back(&Own, Symbol, Value);
        if (Own.Extents.contains(Symbol) && !Own.Presumed.contains(Symbol))
          HostExtents.insert(Value);
      }
  }
  for (const auto &[Own, Symbol, Value] : Passed)
    if (isMultipleOf(HostExtents, Value))
      Own->Extents.insert(Symbol);
  return *Sizes;
}

bool Program::isUnlaunched(const Kernel &K) const {
  return llvm::is_contained(imports().Unlaunched, symbolOf(K.Written).Usr);
}

ArrayRef<const Launch *> Program::launches(const Kernel &K) {
  host();
  return Computed->Launches[K.Function];
}

ArrayRef<KernelPrediction> Program::predictions(const Kernel &K) {
  auto &Predictions = Computed->Results[&K].Predictions;
  if (Predictions)
    return *Predictions;
  Predictions.emplace();
  const llvm::TimeTraceScope Timed("Predict", K.Name);
  if (!whyNotAnalysed(K).empty())
    return *Predictions;
  for (const LaunchConfig &Launched :
       launchConfigsOf(K.Function, trace(K), launches(K))) {
    KernelPrediction Made =
        predict(trace(K), ranges(K), arena().Types, Launched);
    const auto Lesser =
        llvm::find_if(*Predictions, [&](const KernelPrediction &Other) {
          return Other.excess() < Made.excess();
        });
    Predictions->insert(Lesser, std::move(Made));
  }
  return *Predictions;
}

} // namespace cudalint
