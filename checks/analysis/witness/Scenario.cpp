#include "checks/analysis/witness/Scenario.h"
#include "checks/analysis/witness/Evaluator.h"
#include "llvm/Support/FormatVariadic.h"

namespace cudalint {

static constexpr int64_t RoundSize = 4096, OddSize = 1031, OddBlock = 96;

std::string Scenario::describe(Choices Used) const {
  llvm::SetVector<llvm::StringRef> Names;
  for (const auto [Bit, Value] : llvm::enumerate(Open)) {
    if (!(Used >> std::min<size_t>(Bit, 63) & 1) || Value->Base)
      continue;
    // The kernel's name for it is the nearer one.
    const Term *Named = Value;
    for (const auto &[Own, Given] : Arguments)
      if (Given == Value && (Named == Value || Own->Id < Named->Id))
        Named = Own;
    if (Named->About && !Named->About->Name.empty() &&
        Named->About->Name != "argc")
      Names.insert(Named->About->Name);
  }
  return Names.empty()
             ? ""
             : llvm::formatv(
                   ", with {0} = {1}",
                   llvm::join(Names.getArrayRef().take_front(3), " = "), Size)
                   .str();
}

/// Meets tests such as `total == rows * cols`, by giving the open value on one
/// side that of the other.
static void meetEqualities(llvm::ArrayRef<const Term *> Tests, Scenario &S) {
  llvm::DenseSet<const Term *> Used;
  const auto Use = [&](const Term *Value, const auto &Again) -> void {
    walk(Value, [&](const Term *Part) {
      const bool IsNew = Used.insert(Part).second;
      if (const Term *Given = S.Arguments.lookup(Part); Given && IsNew)
        Again(Given, Again);
      return IsNew;
    });
  };
  for (const Term *Test : llvm::reverse(Tests))
    for (unsigned Side = 0; Side < 2 && Test->is(Op::Equal); ++Side) {
      const Term *Open = (*Test)[Side], *Value = (*Test)[1 - Side];
      while (const Term *Given = S.Arguments.lookup(Open))
        Open = Given;
      if (!Open->is(Op::Symbol) || Open->Base || Open->About->Name.empty() ||
          (allInputs(Value) & (FromThread | FromBlock)))
        continue;
      Use(Value, Use);
      if (!Used.contains(Open))
        S.Arguments[Open] = Value;
    }
}

static std::vector<const Term *> preconditionsOf(const KernelTrace &Trace) {
  std::vector<const Term *> Tests;
  for (const Term *Claim : Trace.Asserted)
    llvm::append_range(Tests, conjuncts(Claim));
  return Tests;
}

std::optional<Scenario> scenarioOf(const KernelTrace &Trace,
                                   const LaunchConfig &Launched, Sizes Kind) {
  Scenario S(Launched, Kind == Sizes::Round ? RoundSize : OddSize);
  llvm::copy(Launched.Block, S.Block.begin());
  const Launch *From = Launched.From;
  if (!From) {
    meetEqualities(preconditionsOf(Trace), S);
    return Kind == Sizes::Round ? std::optional(S) : std::nullopt;
  }
  // A summary leaves out what its file tests.
  if (Kind != Sizes::Round && isImported(From->Path))
    return std::nullopt;
  S.Arguments = bind(Trace, *From);
  if (From->Guard)
    meetEqualities(conjuncts(From->Guard), S);
  meetEqualities(preconditionsOf(Trace), S);
  if (Kind == Sizes::OddBlocks) {
    if (From->Block[0]->is(Op::Constant) || Launched.threads() != S.Block[0])
      return std::nullopt;
    S.Block[0] = OddBlock;
  }
  for (const auto [Extent, Threads] : llvm::zip(From->Block, S.Block))
    if (Extent->About || Extent->is(Op::Data))
      S.Fixed[Extent] = Threads;

  Evaluator Host(S, {}, {Triple{}});
  S.HasOwnBlock = true;
  S.GridRestsOn = 0;
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    S.HasOwnBlock &= Host.evaluate(From->Block[Axis]).at(0) == S.Block[Axis];
    const Column &Blocks = Host.evaluate(From->Grid[Axis]);
    if (Blocks.at(0).value_or(0) < 1)
      S.GridRestsOn.reset();
    else
      S.Grid[Axis] = *Blocks.at(0);
    if (S.GridRestsOn)
      *S.GridRestsOn |= Blocks.RestsOn;
  }
  if (!S.HasOwnBlock)
    S.GridRestsOn.reset();
  if (S.Block[0] * S.Block[1] * S.Block[2] > MostThreads ||
      (From->Guard &&
       (S.HasOwnBlock && (Kind != Sizes::Round || !S.Open.empty())) &&
       llvm::any_of(conjuncts(From->Guard), [&](const Term *Test) {
         // A test of other values, such as of `argc`, may go either way.
         Choices Sized = S.GridRestsOn.value_or(0);
         for (const Term *Given : llvm::make_second_range(S.Arguments))
           Sized |= Host.evaluate(Given).RestsOn;
         const Column &Holds = Host.evaluate(Test);
         return Holds.at(0) == 0 &&
                (Holds.RestsOn == 0 || (Holds.RestsOn & Sized));
       })))
    return std::nullopt;
  return S;
}

std::string spellIndex(const Triple &Index, const Triple &Extent) {
  if (Extent[2] > 1)
    return llvm::formatv("({0}, {1}, {2})", Index[0], Index[1], Index[2]);
  return Extent[1] > 1 ? llvm::formatv("({0}, {1})", Index[0], Index[1]).str()
                       : std::to_string(Index[0]);
}

} // namespace cudalint
