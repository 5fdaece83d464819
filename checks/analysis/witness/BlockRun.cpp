#include "checks/analysis/witness/BlockRun.h"
#include "checks/analysis/warp/Warp.h"

namespace cudalint {

/// All of a small block. Of a large one: its first warps, those at its middle
/// and its last.
static std::vector<Triple> witnessesIn(const Triple &Block) {
  const int64_t Count = Block[0] * Block[1] * Block[2];
  const int64_t Warps = llvm::divideCeil(Count, WarpSize);
  std::vector<Triple> Members;
  for (int64_t Rank = 0; Rank < Count; ++Rank)
    if (const int64_t Warp = Rank / WarpSize;
        std::cmp_less_equal(Count, MostWitnesses) || Warp < 3 ||
        Warp == Warps / 2 || Warp == Warps - 1)
      Members.push_back({Rank % Block[0], Rank / Block[0] % Block[1],
                         Rank / Block[0] / Block[1]});
  return Members;
}

BlockRun::BlockRun(const KernelTrace &Trace, Scenario &S, Triple BlockIndex)
    : Trace(Trace), S(S), BlockIndex(BlockIndex),
      Values(S, BlockIndex, witnessesIn(S.Block)) {}

std::string BlockRun::nameOfThread(size_t Thread) const {
  return "thread " + spellIndex(Values.Members[Thread], S.Block);
}

int64_t BlockRun::warpOf(size_t Thread) const {
  const auto [X, Y, Z] = Values.Members[Thread];
  return ((((Z * S.Block[1]) + Y) * S.Block[0]) + X) / WarpSize;
}

void BlockRun::run() {
  std::vector<Event> Events;
  const Barrier *Next = Trace.Barriers.data();
  const Barrier *End = Next + Trace.Barriers.size();
  for (size_t Position = 0; Position <= Trace.Accesses.size(); ++Position) {
    for (; Next != End && Next->Position == Position; ++Next)
      Events.push_back({.Met = Next});
    if (Position < Trace.Accesses.size() && caresFor(Trace.Accesses[Position]))
      Events.push_back({.Made = &Trace.Accesses[Position]});
  }
  run(Events, nullptr, {Values.All, Values.All});
}

/// The loop directly in `Around` that holds `Inner`.
static const Loop *childOf(const Loop *Around, const Loop *Inner) {
  while (Inner != Around && Inner->Parent != Around)
    Inner = Inner->Parent;
  return Inner;
}

/// Whether plain loads are all that can keep a guard from having a value.
static bool testsOnlyData(const Term *Guard) {
  bool OnlyData = true;
  walk(Guard, [&](const Term *Part) {
    if (Part->is(Op::Load))
      OnlyData &= Part->About && !Part->About->Type.isVolatileQualified();
    else if (Part->is(Op::Recurrence))
      OnlyData &= stepOf(Part).has_value();
    else if (Part->is(Op::Symbol))
      OnlyData &= !Part->About->Name.empty();
    else
      OnlyData &= Part->Kind < Op::Data || Part->Kind > Op::ExitValue;
    return OnlyData && !Part->is(Op::Load);
  });
  return OnlyData;
}

void BlockRun::run(llvm::ArrayRef<Event> Events, const Loop *Around,
                   const Arrival &Running) {
  while (!Events.empty() && !IsOver && !Values.isExhausted()) {
    if (const Loop *Inner = childOf(Around, Events.front().inside());
        Inner != Around) {
      const auto Within = Events.take_while([&](const Event &Each) {
        return childOf(Around, Each.inside()) == Inner;
      });
      runLoop(Within, *Inner, Running);
      Events = Events.drop_front(Within.size());
      continue;
    }
    const auto [Made, Met] = Events.consume_front();
    const Term *Guard = Made ? Made->Guard : Met->Guard;
    const Column &Passes = Values.evaluate(Guard);
    Arrival Come{Running.Sure & Passes.where(true) & ~Lost,
                 Running.Possible & ~Passes.where(false),
                 Running.RestsOn | Passes.RestsOn};
    if (Values.isExhausted() || Come.Possible.none())
      continue;
    if (Come.Sure != Come.Possible && testsOnlyData(Guard))
      Come.GivenData = Running.Sure & ~Passes.Known & ~Lost;
    if (Made)
      onAccess(*Made, Come);
    else
      onBarrier(*Met, Come);
  }
}

static bool mayBeFlag(const Access &A) {
  return A.Kind == AccessKind::Atomic || A.Type.isVolatileQualified();
}

void BlockRun::runLoop(llvm::ArrayRef<Event> Events, const Loop &Repeated,
                       const Arrival &Running) {
  // Threads that wait for each other in a loop have barriers of their own
  // making.
  const bool MaySynchronize = llvm::any_of(Events, [](const Event &Each) {
    return Each.Met || mayBeFlag(*Each.Made);
  });
  const Threads Entering =
      Running.Possible & ~Values.evaluate(Repeated.Reached).where(false);
  if (Entering.none())
    return;
  Choices RestsOn = Running.RestsOn;
  const bool Ended = Values.iterate(Repeated, [&](const Iteration &Now) {
    if (Now.FollowsGap && MaySynchronize)
      onGap();
    run(Events, &Repeated,
        {Running.Sure & Now.Sure, Running.Possible & Now.Possible, RestsOn});
    Lost |= Now.Possible & ~Values.evaluate(Repeated.Returns).where(false);
    RestsOn |= Values.evaluate(Repeated.Breaks).RestsOn |
               Values.evaluate(Repeated.Returns).RestsOn;
  });
  if (Ended)
    return;
  if (!Repeated.Returns->isConstant(0))
    Lost |= Entering;
  if (llvm::any_of(Events, [](const Event &Each) {
        return Each.Met && Each.Met->Joins != Barrier::Fence;
      }))
    onGap();
  else if (llvm::any_of(Events, [](const Event &Each) {
             return Each.Made && mayBeFlag(*Each.Made);
           }))
    Lost |= Entering;
}

} // namespace cudalint
