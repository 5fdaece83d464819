// Runs a function on unknown arguments, and notes each call that leaves the
// unit with the memory that it can reach.

#include "checks/analysis/host/Summarise.h"
#include "checks/analysis/ast/Source.h"
#include "checks/analysis/host/HostTracer.h"
#include "checks/analysis/host/SummaryWriter.h"
#include "checks/analysis/summary/Linkage.h"

using namespace clang;

namespace cudalint {

static constexpr uint64_t LargeFunctionSteps = 20'000;
/// Later calls are taken to do what is not known, and later launches are left
/// out.
static constexpr size_t MaxSteps = 256;
static constexpr size_t MaxCellsPerStep = 512;

class Summariser::Recorder : HostTracer {
public:
  Recorder(Summariser &Owner, const FunctionDecl *Function)
      : HostTracer(Owner.Shared, Owner.Calls, Owner), Owner(Owner),
        Function(Function) {
    SparesLargeCallees = Owner.SparesLargeCallees;
  }

  /// Empty if the function is too large.
  std::optional<Entry> run() {
    Call Start = openCall(Function);
    if (const QualType Type = Function->getReturnType(); isAggregate(Type))
      Start.Result = fresh(Context.getPointerType(Type));
    Run.Arguments = argumentsOf(Start);
    const Term *Value = enter(Start);
    if (!Failure.empty())
      return std::nullopt;
    Owner.Inlined.insert_range(drop_begin(Entered));
    Entry Made{.Summary = {symbolOf(Function)},
               .Steps = llvm::SaturatingAdd(Steps, SparedSteps)};
    if (any_of(Entered, [&](const FunctionDecl *Followed) {
          return Calls.Functions.isUnreadable(Followed);
        }))
      return Made;
    std::vector<const Term *> Escaping = Run.Arguments;
    Escaping.push_back(Value);
    add(SummaryStep::Return, Function->getLocation(), Escaping).Arguments = {
        Value};
    writeSummary(Run, Objects, Shared, Made.Summary);
    return Made;
  }

private:
  static std::vector<const Term *> argumentsOf(const Call &C) {
    std::vector<const Term *> All = {C.Object, C.Result};
    llvm::append_range(All, C.Arguments);
    return All;
  }

  /// The cells that have changed, and that lie in a global or can be reached
  /// from one or from `Roots`.
  Store::Changes reachableFrom(ArrayRef<const Term *> Roots) {
    llvm::SetVector<const Term *> Bases;
    const auto Reach = [&](const Term *Value) {
      if (Value && Value->Base)
        for (const Term *Either : alternativesOf(splitAddress(Value).first))
          if (Either->Base)
            Bases.insert(Either->Base);
    };
    llvm::for_each(Roots, Reach);
    // What was found in memory is still there, unless it is overwritten.
    for (const Term *Base : Objects.bases())
      if (Base && (isGlobal(Base) || Objects.originOf(Base)))
        Bases.insert(Base);
    Store::Changes Reached;
    for (size_t Next = 0; Next < Bases.size(); ++Next)
      for (const auto &[Where, Value] : Objects.changesAt(Bases[Next]))
        if (Reached.size() < MaxCellsPerStep)
          Reach(Reached[Where] = Value);
    return Reached;
  }

  RecordedStep &add(SummaryStep::Action Does, SourceLocation Where,
                    std::vector<const Term *> Arguments) {
    RecordedStep &New = Run.Steps.emplace_back();
    New.Step = {.Does = Does, .Site = siteOf(Where, Context)};
    if (Does != SummaryStep::Launch)
      New.Memory = reachableFrom(Arguments);
    New.Arguments = std::move(Arguments);
    New.FirstLaterTerm = T.count();
    return New;
  }

  const Term *record(const Call &C, SummaryStep::Action Does, Symbol Callee) {
    if (Run.Steps.size() >= MaxSteps)
      return forgetOutputs(C);
    RecordedStep &New = add(Does, C.Site->getBeginLoc(), argumentsOf(C));
    New.Step.Callee = std::move(Callee);
    const Store::Mark Before = Objects.mark();
    New.Result = forgetOutputs(C);
    New.Outputs = Objects.changesSince(Before, UINT_MAX);
    if (Does == SummaryStep::Api)
      for (const Expr *Argument : C.ArgumentSites) {
        Argument = Argument->IgnoreParenCasts();
        const auto *Address = dyn_cast<UnaryOperator>(Argument);
        New.Step.Texts.push_back(textOf(
            Address && Address->getOpcode() == UO_AddrOf ? Address->getSubExpr()
                                                         : Argument,
            Context));
      }
    return New.Result;
  }

  const Term *callCuda(const Call &C) override {
    using enum ApiKind;
    const StringRef Name = apiNameOf(C.Callee);
    const ApiFunction *Model = apiFunction(Name);
    // References and symbols belong to one unit, and launches have their steps.
    if (!Model || llvm::is_contained({Release, BindReference, Upload, Launch,
                                      LaunchEx, LaunchNode},
                                     Model->Kind))
      return HostTracer::callCuda(C);
    // What its outputs held before is still there on a path that skips it.
    if (Model->setsUp())
      forEachOutput(C, [&](const Term *Address, QualType Type) {
        leavesAt(Address, Type);
      });
    return record(C, SummaryStep::Api, {nameOf(C.Callee).str(), Name.str()});
  }

  const Term *callExternal(const Call &C) override {
    return record(C, SummaryStep::Call, symbolOf(C.Callee));
  }

  void onLaunch(const cudalint::Launch &Made) override {
    if (Run.Steps.size() >= MaxSteps)
      return;
    std::vector<const Term *> Values(Made.Grid.begin(), Made.Grid.end());
    llvm::append_range(Values, Made.Block);
    Values.push_back(Made.SharedBytes);
    for (const std::vector<const Term *> &Leaves : Made.Arguments)
      llvm::append_range(Values, Leaves);
    SummaryStep &New =
        add(SummaryStep::Launch, Made.Site->getBeginLoc(), std::move(Values))
            .Step;
    New.Callee = symbolOf(Made.Kernel);
    for (const std::vector<const Term *> &Leaves : Made.Arguments)
      New.Scalars.push_back(Leaves.size());
  }

  std::function<void()> checkpoint() override {
    return [this, Forget = HostTracer::checkpoint(), Count = Run.Steps.size()] {
      Forget();
      Run.Steps.resize(Count);
    };
  }

  Summariser &Owner;
  const FunctionDecl *Function;
  RecordedRun Run;
};

const Summariser::Entry &Summariser::entryOf(const FunctionDecl *Definition) {
  // A function that calls itself finds an empty summary.
  const auto [Found, IsNew] = Known.try_emplace(Definition);
  if (!IsNew || !Definition->getBody() || Definition->isInvalidDecl())
    return Found->second;
  std::optional<Entry> Made = Recorder(*this, Definition).run();
  if (!Made && !std::exchange(SparesLargeCallees, true))
    Made = Recorder(*this, Definition).run();
  return Found->second = Made ? std::move(*Made)
                              : Entry{{symbolOf(Definition)}, UINT64_MAX};
}

const FunctionSummary &Summariser::of(const FunctionDecl *Definition) {
  return entryOf(Definition).Summary;
}

uint64_t Summariser::stepsOf(const FunctionDecl *Definition) {
  return entryOf(Definition).Steps;
}

bool Summariser::isLarge(const FunctionDecl *Definition) {
  SparesLargeCallees = true;
  return !isLibrary(Definition) && stepsOf(Definition) > LargeFunctionSteps;
}

} // namespace cudalint
