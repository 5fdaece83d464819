#include "checks/analysis/witness/Evaluator.h"

namespace cudalint {

/// The values that one block may work out.
static constexpr uint64_t MostWork = 400'000;
/// Buffers lie this many bits apart.
static constexpr int BufferBits = 44;
/// A loop that cannot be skipped through is given up after so many iterations.
static constexpr unsigned MostIterations = 12;
static constexpr unsigned FirstIterations = 3;

size_t firstOf(const Threads &Some) {
  size_t Thread = 0;
  while (Thread < MostWitnesses && !Some[Thread])
    ++Thread;
  return Thread;
}

Threads Column::where(bool Truth) const {
  if (Values.size() == 1)
    return (Values[0] != 0) == Truth ? Known : Threads();
  Threads Found;
  for (const auto [Thread, Value] : llvm::enumerate(Values))
    Found[Thread] = (Value != 0) == Truth;
  return Found & Known;
}

Evaluator::Evaluator(Scenario &S, Triple BlockIndex,
                     std::vector<Triple> Members)
    : Members(std::move(Members)),
      All(~Threads() >> (MostWitnesses - this->Members.size())), S(S),
      BlockIndex(BlockIndex) {}

bool Evaluator::isExhausted() const { return Work > MostWork; }

const Column &Evaluator::evaluate(const Term *Root) {
  auto &Cache = Root->has(FromLoop) ? Current : Fixed;
  if (const auto Found = Cache.find(Root); Found != Cache.end())
    return Found->second;
  Column Result = isExhausted() ? Column() : compute(*Root);
  Work += 8 + Result.Values.size();
  return Cache[Root] = std::move(Result);
}

Pointer Evaluator::pointerAt(int64_t Address) const {
  const int64_t Buffer =
      (Address + (int64_t{1} << (BufferBits - 1))) >> BufferBits;
  return {Bases.lookup(Buffer), Address - (Buffer << BufferBits)};
}

Column Evaluator::choose(const Term &Open) {
  if (Open.Base) {
    const auto Known = llvm::find_if(
        Bases, [&](const auto &Entry) { return Entry.second == &Open; });
    const int64_t Buffer =
        Known == Bases.end() ? Bases.size() + 1 : Known->first;
    Bases[Buffer] = &Open;
    return {{Buffer << BufferBits}, All};
  }
  // An unnamed symbol is the answer of a vote or a shuffle.
  if (Open.About->Name.empty() || Open.About->Type.isNull() ||
      !Open.About->Type->isIntegralOrEnumerationType())
    return {};
  const size_t Bit = llvm::find(S.Open, &Open) - S.Open.begin();
  if (Bit == S.Open.size())
    S.Open.push_back(&Open);
  const bool IsSmall = Open.About->Type->isBooleanType() ||
                       Open.About->Type->isCharType() ||
                       Open.About->Type->isEnumeralType();
  return {{IsSmall ? 1 : S.Size}, All, Choices{1} << std::min<size_t>(Bit, 63)};
}

Column Evaluator::leaf(const Term &Leaf) {
  switch (Leaf.Kind) {
  case Op::Constant:
  case Op::FloatConstant:
    return {{Leaf.Value}, All};
  case Op::ThreadIdx: {
    Column Result{{}, All};
    for (const Triple &Thread : Members)
      Result.Values.push_back(Thread[Leaf.Value]);
    if (llvm::all_equal(Result.Values))
      Result.Values.resize(1);
    return Result;
  }
  case Op::BlockIdx:
    return {{BlockIndex[Leaf.Value]},
            All,
            BlockIndex[Leaf.Value] > 0 ? S.GridRestsOn.value_or(0) : 0};
  case Op::BlockDim:
    return {{S.Block[Leaf.Value]}, All};
  case Op::GridDim:
    // Without a grid in view, one block is as good a launch as any.
    return {
        {S.Grid[Leaf.Value]}, All, S.GridRestsOn.value_or(Choices{1} << 63)};
  case Op::Symbol:
  case Op::Region:
    return choose(Leaf);
  default:
    return {};
  }
}

Column Evaluator::combine(const Term &Root) {
  const Column A = evaluate(Root[0]);
  const Column B = Root[1] ? evaluate(Root[1]) : Column{{Root.Value}, All};
  const Column C = Root[2] ? evaluate(Root[2]) : Column{{0}, All};
  Column Result{.Known = A.Known & B.Known,
                .RestsOn = A.RestsOn | B.RestsOn | C.RestsOn};
  if (Root.is(Op::Select))
    Result.Known = (A.where(true) & B.Known) | (A.where(false) & C.Known);
  const bool Decisive = Root.is(Op::LogicalOr);
  const Threads Decided = Decisive || Root.is(Op::LogicalAnd)
                              ? A.where(Decisive) | B.where(Decisive)
                              : Threads();
  Result.Known |= Decided;
  if (Result.Known.none())
    return Result;
  const bool ShowsHighBits =
      Root.is(Op::Div) || Root.is(Op::Rem) || Root.is(Op::Shr);
  Result.Values.resize(
      Result.Known != All ||
              A.Values.size() + B.Values.size() + C.Values.size() > 3
          ? Members.size()
          : 1);
  for (const auto [Thread, Value] : llvm::enumerate(Result.Values)) {
    if (Root.is(Op::Select))
      Value = A[Thread] ? B[Thread] : C[Thread];
    else
      Value = Decided[Thread]
                  ? Decisive
                  : cudalint::compute(Root.Kind, A[Thread], B[Thread]);
    // Terms do not overflow where the source's types may.
    if (ShowsHighBits && ((B[Thread] == 0 && !Root.is(Op::Shr)) ||
                          (Root[0]->has(FromIndex) &&
                           llvm::AbsoluteValue(A[Thread]) > INT32_MAX)))
      Result.Known &=
          Result.Values.size() > 1 ? ~Threads().set(Thread) : Threads();
  }
  return Result;
}

Column Evaluator::variable(const Term &Variable) {
  const auto Running = Loops.find(Variable.Owner);
  if (Running == Loops.end())
    // Only the host's loops are not run. Their first iteration will do.
    return Variable.Owner->IsOnHost ? evaluate(Variable[0]) : Column();
  return Running->second.lookup(&Variable);
}

Column Evaluator::compute(const Term &Root) {
  if (const auto Found = S.Fixed.find(&Root); Found != S.Fixed.end())
    return {{Found->second}, All};
  if (const Term *Given = S.Arguments.lookup(&Root))
    if (const Column &Value = evaluate(Given); Value.Known.any() || !Root.About)
      return Value;
  switch (Root.Kind) {
  case Op::Load:
    return !Root[0]->has(FromThread) && !Root[0]->has(FromLoop) &&
                   Root[0]->space() != Space::Shared &&
                   Root[0]->space() != Space::Local
               ? choose(Root)
               : Column();
  case Op::Recurrence:
    return variable(Root);
  case Op::ExitValue: {
    if (Root[0]->Owner->IsOnHost || Loops.contains(Root[0]->Owner))
      return {};
    auto Outer = std::move(Current);
    Current.clear();
    const bool Ended = iterate(*Root[0]->Owner, [](const Iteration &) {});
    Current = std::move(Outer);
    return Ended ? Exits.lookup(Root[0]) : Column();
  }
  case Op::Opaque:
    return {};
  default:
    return Root[0] ? combine(Root) : leaf(Root);
  }
}

/// Moves the running threads on. More than once is for fixed steps only.
void Evaluator::advance(const Loop &Repeated, Threads Running, int64_t Times) {
  llvm::MapVector<const Term *, Column> Next = Loops[&Repeated];
  for (auto &[Variable, Value] : Next) {
    const Column New = Variable->Next && (Times == 1 || stepOf(Variable))
                           ? evaluate(Variable->Next)
                           : Column();
    const Column Old = Value;
    Value.Values.resize(Running == All &&
                                Old.Values.size() + New.Values.size() == 2
                            ? 1
                            : Members.size());
    for (const auto [Thread, Own] : llvm::enumerate(Value.Values))
      Own = !Running[Thread] ? Old[Thread]
            : Times == 1
                ? New[Thread]
                : cudalint::compute(
                      Op::Add, Old[Thread],
                      cudalint::compute(
                          Op::Mul,
                          cudalint::compute(Op::Sub, New[Thread], Old[Thread]),
                          Times));
    Value.Known = (Running & New.Known) | (~Running & Old.Known);
    Value.RestsOn |= New.RestsOn;
  }
  Loops[&Repeated] = std::move(Next);
  Current.clear();
}

/// Goes to shortly before the first thread leaves a loop that only counts.
bool Evaluator::skipAhead(const Loop &Repeated, Threads Running) {
  const Term *Test = Repeated.Condition;
  if (!Test->isComparison() || !Repeated.Breaks->isConstant(0) ||
      !Repeated.Returns->isConstant(0))
    return false;
  const Polynomial Room = Expander()((*Test)[1]) - Expander()((*Test)[0]);
  for (const auto &Factors : llvm::make_first_range(Room.products()))
    for (const Term *Factor : Factors)
      if (changesIn(Factor, Repeated) &&
          (Factors.size() > 1 || Factor->Owner != &Repeated || !stepOf(Factor)))
        return false;
  const auto Before = Loops[&Repeated];
  const auto Gaps = [&] {
    return std::pair(evaluate((*Test)[0]), evaluate((*Test)[1]));
  };
  const auto [Low, High] = Gaps();
  advance(Repeated, Running, 1);
  const auto [NextLow, NextHigh] = Gaps();
  Loops[&Repeated] = Before;
  Current.clear();
  int64_t Trips = INT64_MAX;
  for (size_t Thread = 0; Thread < Members.size(); ++Thread) {
    const int64_t Gap = cudalint::compute(Op::Sub, High[Thread], Low[Thread]);
    const int64_t Step = cudalint::compute(
        Op::Sub, Gap,
        cudalint::compute(Op::Sub, NextHigh[Thread], NextLow[Thread]));
    if (Running[Thread])
      Trips = std::min(Trips, Step > 0 && NextLow.Known[Thread] &&
                                      NextHigh.Known[Thread]
                                  ? Gap / Step
                                  : 0);
  }
  if (Trips - FirstIterations < MostIterations / 2)
    return false;
  advance(Repeated, Running, Trips - FirstIterations);
  for (Column &Value : llvm::make_second_range(Loops[&Repeated]))
    Value.RestsOn |= Low.RestsOn | High.RestsOn;
  return true;
}

bool Evaluator::iterate(const Loop &Repeated,
                        llvm::function_ref<void(const Iteration &)> Body) {
  llvm::MapVector<const Term *, Column> Start;
  for (const Term *Variable : Repeated.Variables)
    Start[Variable] = evaluate((*Variable)[0]);
  const Column Reached = evaluate(Repeated.Reached);
  Loops[&Repeated] = std::move(Start);
  Current.clear();
  Iteration Now{Reached.where(true), All & ~Reached.where(false)};
  Threads Unsure = Now.Possible & ~Now.Sure;
  Choices EndRestsOn = 0;
  const auto KeepWhere = [&](const Term *Test, bool Truth) {
    const Column &Value = evaluate(Test);
    Now.Sure &= Value.where(Truth);
    Now.Possible &= ~Value.where(!Truth);
    Unsure |= Now.Possible & ~Now.Sure;
    EndRestsOn |= Value.RestsOn;
  };
  for (unsigned Count = 0; Count < MostIterations && !isExhausted(); ++Count) {
    KeepWhere(Repeated.Condition, true);
    Now.FollowsGap = Count == FirstIterations && Now.Sure.any() &&
                     skipAhead(Repeated, Now.Sure);
    if (Now.Sure.none())
      break;
    Body(Now);
    KeepWhere(Repeated.Breaks, false);
    KeepWhere(Repeated.Returns, false);
    advance(Repeated, Now.Sure, 1);
    if (S.Launched.SingleTrips.contains(&Repeated))
      Now = {};
  }
  for (auto &[Variable, Value] : Loops[&Repeated]) {
    Value.Known &= ~Unsure & ~Now.Possible;
    Value.RestsOn |= EndRestsOn;
    if (!Repeated.Breaks->isConstant(0))
      Value.Known.reset();
    Exits[Variable] = std::move(Value);
  }
  Loops.erase(&Repeated);
  Current.clear();
  return Unsure.none() && Now.Possible.none();
}

} // namespace cudalint
