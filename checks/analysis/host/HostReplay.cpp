// Runs a function's summary in place of its body.

#include "checks/analysis/ast/Source.h"
#include "checks/analysis/host/HostTracer.h"
#include "checks/analysis/summary/Linkage.h"
#include "llvm/Support/SaveAndRestore.h"
#include <bit>

using namespace clang;

namespace cudalint {

/// As for calls that are followed.
static constexpr unsigned MaxReplayDepth = 48;

class HostTracer::Replay {
public:
  Replay(HostTracer &Host, const FunctionSummary &Summary, const Call &Given)
      : Host(Host), T(Host.T), Context(Host.Context), Summary(Summary),
        Values(Summary.Terms.size()), Returned(Summary.Steps.size()) {
    Arguments = {Given.Object, Given.Result};
    llvm::append_range(Arguments, Given.Arguments);
  }

  const Term *run() {
    const Term *Entry = Host.Guard;
    for (const auto [Index, Step] : llvm::enumerate(Summary.Steps)) {
      // A summary does not say on which branch a call that never returns is.
      Host.Guard = Entry;
      if (!Host.spendStep())
        break;
      Host.Steps += Step.Reads.size() + Step.Stores.size();
      for (const TermIndex Read : Step.Reads)
        valueOf(Read);
      for (const SummaryStore &Made : Step.Stores)
        Host.store(nullptr, valueOf(Made.Address), typeOf(Made.Type),
                   valueOf(Made.Value));
      if (Step.Does == SummaryStep::Return)
        return valueOf(Step.Arguments.front());
      if (Step.Does == SummaryStep::Launch)
        launch(Step);
      else
        Returned[Index] = call(Step);
    }
    return T.undefined();
  }

private:
  QualType typeOf(ScalarType Type) const {
    if (Type.Kind == ScalarType::Pointer)
      return Context.VoidPtrTy;
    if (Type.Kind == ScalarType::Real)
      return Type.Size > 4 ? Context.DoubleTy : Context.FloatTy;
    return Context.getIntTypeForBitwidth(8 * Type.Size,
                                         Type.Kind == ScalarType::Signed);
  }

  const Term *operate(const SummaryTerm &Made) {
    const auto Operand = [&](unsigned I) { return valueOf(Made.Operands[I]); };
    if (Made.Kind == Op::Constant)
      return T.bytes(Made.Value, Made.SizeFactor);
    if (Made.Kind == Op::FloatConstant)
      return T.real(std::bit_cast<double>(Made.Value));
    if (Made.Kind == Op::Wrap)
      return T.wrap(Operand(0), std::abs(Made.Value), Made.Value < 0);
    if (Made.Operands.empty())
      return T.undefined();
    if (Made.Operands.size() == 1)
      return T.unary(Made.Kind, Operand(0));
    // The order of evaluation decides which term is made first.
    const Term *A = Operand(0), *B = Operand(1);
    return Made.Kind == Op::Select ? T.select(A, B, Operand(2))
                                   : T.binary(Made.Kind, A, B);
  }

  const Term *addressOf(const Symbol &Global) {
    if (const ValueDecl *Own = Host.Calls.find(Global))
      return Host.staticAddress(Own);
    const Term *&Address = Host.ForeignGlobals[Global.Usr];
    if (!Address)
      Address = Host.fresh(Context.VoidPtrTy, Global.Name);
    return Address;
  }

  const Term *valueOf(TermIndex Index) {
    if (Values[Index])
      return Values[Index];
    const SummaryTerm &Made = Summary.Terms[Index];
    const QualType Type = typeOf(Made.Type);
    const Term *Value = nullptr;
    if (Made.From == SummaryTerm::Operation)
      Value = operate(Made);
    else if (Made.From == SummaryTerm::Global)
      Value = addressOf(Made.About);
    else if (Made.From == SummaryTerm::Read)
      Value = Host.peek(valueOf(Made.Operands.front()), Type,
                        [&] { return Made.About.Name; });
    else if (Made.From == SummaryTerm::Result)
      Value = Returned[Made.Value];
    else if (Made.From == SummaryTerm::Argument &&
             Made.Value < std::ssize(Arguments))
      Value = Arguments[Made.Value];
    if (!Value || (Value->is(Op::Undefined) && Index != 0))
      Value = Host.fresh(Type, Made.About.Name);
    return Values[Index] = Value;
  }

  const FunctionDecl *standInFor(const SummaryStep &Step) {
    const FunctionDecl *&Function = Host.ForeignFunctions[Step.Callee.Usr];
    if (!Function)
      Function = standInFunction(Step.Callee, Step.Site, Context);
    return Function;
  }

  const CallExpr *siteOf(const SummaryStep &Step, const FunctionDecl *Callee) {
    // Many summaries may hold one launch, and none has its arguments' texts.
    const CallExpr *&Site =
        Step.Does == SummaryStep::Launch
            ? Host.StandInLaunches[{Callee, Step.Site.File, Step.Site.Offset}]
            : Host.StandInCalls[&Step];
    if (!Site)
      Site = standInCall(Step, Callee);
    return Site;
  }

  /// The C function behind an API call, if this unit has CUDA's headers.
  const FunctionDecl *apiFunctionFor(const SummaryStep &Step) const {
    for (const NamedDecl *Found : Context.getTranslationUnitDecl()->lookup(
             &Context.Idents.get(Step.Callee.Usr)))
      if (const auto *Function = dyn_cast<FunctionDecl>(Found);
          Function && Function->isExternC() && isLibrary(Function))
        return Function;
    return nullptr;
  }

  /// Null if nothing is known of the callee.
  const Term *follow(const SummaryStep &Step, Call &C) {
    C.Callee =
        Step.Does == SummaryStep::Api
            ? apiFunctionFor(Step)
            : dyn_cast_or_null<FunctionDecl>(Host.Calls.find(Step.Callee));
    if (C.Callee && C.Callee->getNumParams() == C.Arguments.size()) {
      const CallExpr *Site = siteOf(Step, C.Callee);
      C.Site = Site;
      C.ArgumentSites = {Site->getArgs(), Site->getNumArgs()};
      return Host.invoke(C);
    }
    const FunctionSummary *Other =
        Host.Calls.Imported.function(Step.Callee.Usr);
    if (!Other)
      return nullptr;
    C.Callee = standInFor(Step);
    C.Site = siteOf(Step, C.Callee);
    return Host.replay(*Other, C);
  }

  const Term *call(const SummaryStep &Step) {
    const auto Given = [&](unsigned Position) {
      const TermIndex Index = Step.Arguments[Position];
      return Index ? valueOf(Index) : nullptr;
    };
    Call C{.Object = Given(0), .Result = Given(1)};
    for (const TermIndex Index :
         llvm::drop_begin(Step.Arguments, SummaryStep::FirstParameter))
      C.Arguments.push_back(valueOf(Index));
    if (const Term *Value = follow(Step, C))
      return Value;
    for (const TermIndex Index : Step.Outputs) {
      const SummaryTerm &Output = Summary.Terms[Index];
      const QualType Type = typeOf(Output.Type);
      Host.store(nullptr, valueOf(Output.Operands.front()), Type,
                 Host.fresh(Type, Output.About.Name));
    }
    return nullptr;
  }

  void launch(const SummaryStep &Step) {
    const auto *Own =
        dyn_cast_or_null<FunctionDecl>(Host.Calls.find(Step.Callee));
    Launch Made{.Kernel = Own ? Own : standInFor(Step)};
    Made.Site = siteOf(Step, Made.Kernel);
    const TermIndex *Next = Step.Arguments.data();
    for (const Term *&Extent :
         llvm::concat<const Term *>(Made.Grid, Made.Block))
      Extent = valueOf(*Next++);
    Made.SharedBytes = valueOf(*Next++);
    for (const unsigned Count : Step.Scalars) {
      std::vector<const Term *> &Leaves = Made.Arguments.emplace_back();
      while (Leaves.size() < Count)
        Leaves.push_back(valueOf(*Next++));
    }
    Host.addLaunch(std::move(Made));
  }

  HostTracer &Host;
  Terms &T;
  ASTContext &Context;
  const FunctionSummary &Summary;
  /// Null where the caller gives none.
  SmallVector<const Term *> Arguments;
  std::vector<const Term *> Values, Returned;
};

const Term *HostTracer::replay(const FunctionSummary &Summary, const Call &C) {
  if (Summary.Steps.empty() || (Top && Top->Depth >= MaxReplayDepth) ||
      !Replaying.insert(&Summary).second)
    return nullptr;
  Call Framed = C;
  // A summary has no variables in scope, and a root has no declaration here.
  if (!C.Callee || C.Callee->hasBody()) {
    const FunctionDecl *&StandIn = ForeignFunctions[Summary.Id.Usr];
    if (!StandIn)
      StandIn = standInFunction(Summary.Id, Summary.Steps.back().Site, Context);
    Framed.Callee = StandIn;
  }
  Frame Inner = frameFor(Framed);
  const llvm::SaveAndRestore Inside(Top, &Inner);
  const Term *Value = Replay(*this, Summary, C).run();
  Replaying.erase(&Summary);
  return Value;
}

} // namespace cudalint
