#include "checks/analysis/warp/Warp.h"
#include "clang/AST/ASTContext.h"
#include "llvm/Support/SaveAndRestore.h"
#include <bit>

namespace cudalint {

static constexpr int64_t UsualMargin = 32;
static constexpr int64_t UsualGridExtent = 64;
/// How far a loop is run to find what it leaves behind.
static constexpr unsigned MaxReplayedIterations = 8;
/// Nested loops multiply the moments at which one term is needed.
static constexpr uint64_t MaxOperations = 30'000;
/// After that was too little so often, further terms get far less.
static constexpr unsigned MaxOverruns = 3;
static constexpr unsigned MaxDepth = 2000;

uint64_t scramble(uint64_t Value) {
  Value = (Value ^ (Value >> 31)) * 0x9E3779B97F4A7C15ULL;
  Value = (Value ^ (Value >> 29)) * 0xD6E8FEB86659FD93ULL;
  return Value ^ (Value >> 32);
}

static Lanes uniform(int64_t Value, Certainty Trust = Certainty::Exact) {
  Lanes Result{.Trust = Trust};
  Result.Values.fill(Value);
  return Result;
}

static bool isUniform(const Lanes &L) { return llvm::all_equal(L.Values); }

static void inherit(Lanes &Result, const Lanes &Operand) {
  Result.Inputs |= Operand.Inputs;
  if (Operand.Trust > Result.Trust) {
    Result.Trust = Operand.Trust;
    Result.Culprit = Operand.Culprit;
  }
}

static Lanes unknown(const Term &Culprit) {
  return {
      .Trust = Certainty::Unknown, .Inputs = FromThread, .Culprit = &Culprit};
}

static Lanes randomLanes() {
  Lanes Result{.Trust = Certainty::Data};
  for (const auto [Lane, Value] : llvm::enumerate(Result.Values))
    Value = static_cast<int64_t>(scramble(Lane + 1) % LargeExtent);
  return Result;
}

/// Whether a loop variable is fed back through XOR, as the state of a hash or
/// of a random number generator is.
static bool stirsBits(const Term &Variable) {
  bool Stirs = false;
  walk(Variable.Next, [&](const Term *Part) {
    Stirs |= Part->is(Op::Xor) && Part->has(FromLoop);
    return !Stirs && Part->has(FromLoop) && !Part->is(Op::Load) &&
           !Part->is(Op::Recurrence) && !Part->isComparison();
  });
  return Stirs;
}

/// Stand-ins are far larger than real values. This keeps a product of several,
/// or a shift by one, from overflowing to zero.
static void tameStandIns(Op Kind, Lanes &Left, Lanes &Right) {
  const auto IsLarge = [](const Lanes &L) {
    return L.Trust == Certainty::Guessed && L.Values[0] >= LargeExtent / 4 &&
           isUniform(L);
  };
  const auto IsHuge = [](const Lanes &L) {
    return L.Trust == Certainty::Guessed &&
           llvm::any_of(L.Values, [](int64_t Value) {
             return llvm::AbsoluteValue(Value) >> 37 != 0;
           });
  };
  if (Kind == Op::Shl && IsLarge(Right))
    Right.Values.fill(llvm::ConstantLog2<LargeExtent>());
  else if (Kind == Op::Mul && IsLarge(Right) && IsHuge(Left))
    Right.Values.fill(2);
  else if (Kind == Op::Mul && IsLarge(Left) && IsHuge(Right))
    Left.Values.fill(2);
}

static bool isReal(const Term &Value) {
  return Value.About && !Value.About->Type.isNull() &&
         Value.About->Type->isFloatingType();
}

static bool isWideInteger(clang::QualType Type) {
  using enum clang::BuiltinType::Kind;
  const auto *Builtin = Type->getAs<clang::BuiltinType>();
  return Builtin && llvm::is_contained({Long, ULong, LongLong, ULongLong},
                                       Builtin->getKind());
}

Warp::Warp(const LaunchConfig &Launched, const ParameterRanges &Sizes,
           Sample Taken)
    : Launched(Launched), Sizes(Sizes), Taken(Taken) {
  Present = llvm::maskTrailingOnes<LaneMask>(
      std::min(WarpSize, Launched.threads() - (Taken.WarpIndex * WarpSize)));
}

const Lanes &Warp::evaluate(const Term *Root) {
  if (Depth == 0)
    Budget = Evaluated +
             (Overruns < MaxOverruns ? MaxOperations : MaxOperations / 100);
  Memory &Values = Root->has(FromLoop) ? Known[Now] : Known[{}];
  if (const Lanes *Found = Values.lookup(Root))
    return *Found;
  const llvm::SaveAndRestore Deeper(Depth, Depth + 1);
  const bool Exhausted = Depth > MaxDepth || Evaluated > Budget;
  Lanes Result = Exhausted ? unknown(*Root) : compute(*Root);
  Result.Inputs |= Root->Inputs & FromIndex;
  Overruns += Depth == 1 && Evaluated > Budget;
  ++Evaluated;
  return *(Values[Root] = new (Results) Lanes(Result));
}

Lanes Warp::evaluateAt(const Term *Root, const Loop *Repeated,
                       unsigned Iteration) {
  Iterations Then = Now;
  llvm::erase_if(Then, [&](const auto &At) { return At.first == Repeated; });
  if (Iteration != sampledIteration(Repeated))
    Then.emplace_back(Repeated, Iteration);
  llvm::sort(Then);
  const llvm::SaveAndRestore Travel(Now, Then);
  return evaluate(Root);
}

Lanes Warp::standIn(const Term &Open, uint64_t Variation) const {
  if (Open.Base)
    return uniform(static_cast<int64_t>((Open.Id + 1ULL) << 40) +
                       static_cast<int64_t>(Variation << 32),
                   Open.is(Op::Region) ? Certainty::Exact : Certainty::Guessed);
  if (isReal(Open))
    return uniform(std::bit_cast<int64_t>(1.0), Certainty::Guessed);
  if (const auto Found = Sizes.Chosen.find(&Open); Found != Sizes.Chosen.end())
    return uniform(Found->second, Certainty::Guessed);
  const bool Small = Taken.SmallValues && !Sizes.Extents.contains(&Open);
  int64_t Value = LargeExtent + static_cast<int64_t>(Variation * 4096);
  if (Sizes.Margins.contains(&Open))
    Value = UsualMargin;

  return uniform(Small ? 1 : Value >> Taken.SmallValues, Certainty::Guessed);
}

Lanes Warp::evaluateLeaf(const Term &Leaf) const {
  const auto &Block = Launched.Block;
  switch (Leaf.Kind) {
  case Op::ThreadIdx: {
    const auto [Fast, Slow, Slowest] = Taken.Order.Axes;
    const unsigned Strip = Taken.Order.Strip ? Taken.Order.Strip : Block[Fast];
    Lanes Result;
    for (unsigned Lane = 0; Lane < WarpSize; ++Lane) {
      // Lanes beyond the block repeat its last thread.
      const unsigned Rank =
          std::min((Taken.WarpIndex * WarpSize) + Lane, Launched.threads() - 1);
      std::array<unsigned, 3> Index = {};
      Index[Fast] =
          (Rank % Strip) + (Rank / Strip / Block[Slow] * Strip % Block[Fast]);
      Index[Slow] = Rank / Strip % Block[Slow];
      Index[Slowest] = Rank / Block[Fast] / Block[Slow];
      Result.Values[Lane] = Index[Leaf.Value];
    }
    return Result;
  }
  case Op::BlockIdx:
    return uniform(Taken.BlockIndex[Leaf.Value]);
  case Op::BlockDim:
    return uniform(Block[Leaf.Value]);
  case Op::GridDim:
    if (const int64_t Extent = Launched.Grid[Leaf.Value])
      return uniform(Extent);
    return uniform(UsualGridExtent, Certainty::Guessed);
  case Op::Symbol:
  case Op::Region:
    return standIn(Leaf, 0);
  case Op::Data:
    return randomLanes();
  case Op::Constant:
  case Op::FloatConstant:
    return uniform(Leaf.Value);
  default:
    return unknown(Leaf);
  }
}

/// The integer at an offset in a constant array of them.
static std::optional<int64_t> entryOf(const Origin &Table, int64_t Offset,
                                      clang::QualType Type) {
  const auto *Variable =
      llvm::dyn_cast_or_null<clang::VarDecl>(Table.Declaration);
  if (!Variable || !Type->isIntegerType() || Offset < 0)
    return std::nullopt;
  const clang::ASTContext &Context = Variable->getASTContext();
  const auto *Array = Context.getAsConstantArrayType(Variable->getType());
  if (!Array || !Variable->getType().isConstant(Context) ||
      !clang::ASTContext::hasSameUnqualifiedType(Array->getElementType(), Type))
    return std::nullopt;
  const clang::Expr *Init = Variable->getAnyInitializer(Variable);
  const clang::APValue *All =
      Init && !Init->isValueDependent() ? Variable->evaluateValue() : nullptr;
  const int64_t Index = Offset / Context.getTypeSizeInChars(Type).getQuantity();
  if (!All || !All->isArray() || Index >= All->getArraySize())
    return std::nullopt;
  const clang::APValue &Entry = Index < All->getArrayInitializedElts()
                                    ? All->getArrayInitializedElt(Index)
                                    : All->getArrayFiller();
  return Entry.isInt() ? Entry.getInt().tryExtValue() : std::nullopt;
}

Lanes Warp::evaluateLoad(const Term &Load) {
  const Lanes &Address = evaluate(Load[0]);
  if (Address.Trust <= Certainty::Guessed && isUniform(Address)) {
    // Later elements get larger values, as in a table of offsets.
    Lanes Result = standIn(Load, Address.Values[0] & 0xFF);
    if (const Term *Table = Load[0]->Base; Table && Table->is(Op::Region))
      if (const auto Entry = entryOf(
              *Table->About, Address.Values[0] - evaluate(Table).Values[0],
              Load.About->Type))
        Result = uniform(*Entry, Address.Trust);
    Result.Inputs = Address.Inputs & ~FromThread;
    return Result;
  }
  Lanes Result{.Trust = Certainty::Data};
  inherit(Result, Address);
  const clang::QualType Type = Load.About->Type;
  const uint64_t Range = Type->isCharType() ? 256 : LargeExtent;
  for (const auto [Value, From] : llvm::zip(Result.Values, Address.Values)) {
    Value = static_cast<int64_t>(scramble(From) % Range);
    if (Load.Base)
      Value <<= 8;
    else if (isWideInteger(Type))
      Value |= Value << 32; // It may pack two indices.
    else if (Type->isSpecificBuiltinType(clang::BuiltinType::UInt) &&
             (Value & 2))
      Value |= Value << 11; // The index may be in its high bits.
    else if (isReal(Load))
      Value = cudalint::compute(Op::ToReal, Value, 0);
  }
  return Result;
}

Lanes Warp::evaluateSelect(const Term &Select) {
  const Lanes &Condition = evaluate(Select[0]);
  Lanes Result;
  if (Condition.Trust <= Certainty::Guessed && isUniform(Condition)) {
    const bool Open = Condition.Trust == Certainty::Guessed &&
                      !(Condition.Inputs & FromIndex);
    const bool First = Open ? !Taken.SmallValues : Condition.Values[0] != 0;
    Result = evaluate(Select[First ? 1 : 2]);
  } else {
    Result = evaluate(Select[1]);
    const Lanes &Other = evaluate(Select[2]);
    for (unsigned Lane = 0; Lane < WarpSize; ++Lane)
      if (Condition.Values[Lane] == 0)
        Result.Values[Lane] = Other.Values[Lane];
    inherit(Result, Other);
  }
  inherit(Result, Condition);
  return Result;
}

Lanes Warp::evaluateAfter(const Term &After) {
  const Term *Variable = After[0];
  const Loop *Repeated = Variable->Owner;
  Lanes Result = evaluate((*Variable)[0]);
  // Only its trust counts: that of the tests that have stopped lanes.
  Lanes Tests;
  constexpr LaneMask All = ~LaneMask{0};
  LaneMask Running = All;
  const auto StopWhere = [&](const Term *Test, bool Stops, unsigned Iteration) {
    const Lanes Outcome = evaluateAt(Test, Repeated, Iteration);
    inherit(Tests, Outcome);
    for (unsigned Lane = 0; Lane < WarpSize; ++Lane)
      if ((Outcome.Values[Lane] != 0) == Stops)
        Running &= ~(LaneMask{1} << Lane);
  };
  for (unsigned Iteration = 0; Iteration < MaxReplayedIterations; ++Iteration) {
    StopWhere(Repeated->Condition, false, Iteration);
    // An element of an array has no value until the iteration that fills it.
    if (!Running || Tests.Trust == Certainty::Unknown ||
        (Result.Trust == Certainty::Unknown &&
         !Result.Culprit->is(Op::Undefined))) {
      inherit(Result, Tests);
      return Result;
    }
    const Lanes Next = evaluateAt(Variable->Next, Repeated, Iteration);
    if (Running == All && Result.Trust == Certainty::Unknown)
      Result = Next;
    inherit(Result, Next);
    for (unsigned Lane = 0; Lane < WarpSize; ++Lane)
      if (Running >> Lane & 1)
        Result.Values[Lane] = Next.Values[Lane];
    StopWhere(Repeated->Breaks, true, Iteration);
  }
  inherit(Result, Tests);
  // Lanes that go round together keep their distances, however long it takes.
  if (Running && Result.Trust < Certainty::Data) {
    if (Tests.Inputs & FromThread)
      return unknown(After);
    Result.Trust = Certainty::Guessed;
  }
  return Result;
}

Lanes Warp::compute(const Term &Root) {
  if (const Term *Constant = Launched.Constants.lookup(&Root))
    return uniform(Constant->Value);
  switch (Root.Kind) {
  case Op::Load:
    return evaluateLoad(Root);
  case Op::Select:
    return evaluateSelect(Root);
  case Op::ExitValue: {
    const Lanes Left = evaluateAfter(Root);
    return Left.Trust == Certainty::Unknown &&
                   Left.Culprit->is(Op::ExitValue) && stirsBits(*Root[0])
               ? randomLanes()
               : Left;
  }
  case Op::Recurrence: {
    unsigned Iteration = sampledIteration(Root.Owner);
    for (const auto &[Repeated, At] : Now)
      if (Repeated == Root.Owner)
        Iteration = At;
    return Iteration == 0 || !Root.Next
               ? evaluate(Root[0])
               : evaluateAt(Root.Next, Root.Owner, Iteration - 1);
  }
  case Op::Opaque: {
    Lanes Result = standIn(Root, 0);
    bool Varies = false;
    for (const Term *Operand : Root.operands()) {
      const Lanes &Input = evaluate(Operand);
      inherit(Result, Input);
      Varies |= !isUniform(Input);
      if (Input.Trust == Certainty::Data)
        for (const auto [Value, From] : llvm::zip(Result.Values, Input.Values))
          Value = static_cast<int64_t>(scramble(From) % LargeExtent);
    }
    return Varies && Result.Trust < Certainty::Data ? unknown(Root) : Result;
  }
  default:
    break;
  }
  if (!Root[0])
    return evaluateLeaf(Root);
  Lanes Result = evaluate(Root[0]);
  Lanes Right = Root[1] ? evaluate(Root[1]) : uniform(Root.Value);
  tameStandIns(Root.Kind, Result, Right);
  inherit(Result, Right);
  // The numbers that stand in for data do not lie where its thresholds do.
  if (Root.is(Op::RealLess) && Result.Trust == Certainty::Data)
    for (const auto [Value, Other] : llvm::zip(Result.Values, Right.Values))
      Value = static_cast<int64_t>(
          scramble(Value + scramble(Other + Evaluated)) & 1);
  else if (isUniform(Result) && isUniform(Right))
    Result.Values.fill(
        cudalint::compute(Root.Kind, Result.Values[0], Right.Values[0]));
  else
    for (const auto [Value, Other] : llvm::zip(Result.Values, Right.Values))
      Value = cudalint::compute(Root.Kind, Value, Other);
  return Result;
}

LaneMask Warp::lanesPassing(const Term *Guard, bool AnyIteration) {
  return Present & lanesWhere(Guard, true, AnyIteration);
}

LaneMask Warp::lanesWhere(const Term *Condition, bool Holds,
                          bool AnyIteration) {
  constexpr LaneMask All = ~LaneMask{0};
  const Term &C = *Condition;
  if (C.is(Op::Not))
    return lanesWhere(C[0], !Holds, AnyIteration);
  if (C.is(Op::LogicalAnd) || C.is(Op::LogicalOr)) {
    const std::pair Key(Condition, (2U * Holds) + AnyIteration);
    if (const auto Found = Masks.find(Key); Found != Masks.end())
      return Found->second;
    const LaneMask A = lanesWhere(C[0], Holds, AnyIteration);
    const LaneMask B = lanesWhere(C[1], Holds, AnyIteration);
    return Masks[Key] = C.is(Op::LogicalAnd) == Holds ? A & B : A | B;
  }

  const Lanes &Result = evaluate(Condition);
  if (Result.Trust >= Certainty::Data) {
    // Equality with a thread's own index, or with something that is not
    // understood, is how a leader is elected.
    const auto IsOwnIndex = [&](const Term *Side) {
      const Lanes &L = evaluate(Side);
      return L.Trust < Certainty::Data && !isUniform(L);
    };
    const bool Elects = C.is(Op::Equal) && Holds &&
                        (Result.Trust == Certainty::Unknown ||
                         llvm::any_of(C.operands(), IsOwnIndex));
    return Elects ? 1 : All;
  }
  if (!(Result.Inputs & FromThread) &&
      (Result.Trust == Certainty::Guessed ||
       (AnyIteration && (Result.Inputs & FromIndex))))
    return All;
  LaneMask Passing = 0;
  for (unsigned Lane = 0; Lane < WarpSize; ++Lane)
    if ((Result.Values[Lane] != 0) == Holds)
      Passing |= LaneMask{1} << Lane;
  return Passing;
}

double Warp::iterationsOf(const Loop &Repeated) {
  constexpr double Usual = 16;
  constexpr double UsualExtent = 1024;
  if (Launched.SingleTrips.contains(&Repeated))
    return 1;
  const Term *Test = Repeated.Condition;
  while (Test->is(Op::LogicalAnd) || Test->is(Op::Not))
    Test = (*Test)[0];
  if (!Test->isComparison())
    return Usual;
  Certainty Trust = Certainty::Exact;
  const auto Gap = [&](unsigned Iteration) {
    const Lanes Left = evaluateAt((*Test)[0], &Repeated, Iteration);
    const Lanes Right = evaluateAt((*Test)[1], &Repeated, Iteration);
    Trust = std::max({Trust, Left.Trust, Right.Trust});
    return static_cast<double>(Right.Values[0]) -
           static_cast<double>(Left.Values[0]);
  };
  const double First = Gap(0);
  const double Step = First - Gap(1);
  if (Step == 0 || Trust >= Certainty::Data)
    return Usual;
  const double Count = std::max(First / Step, 1.0);
  return Trust == Certainty::Exact
             ? Count
             : std::clamp(Count * UsualExtent / LargeExtent, 1.0, UsualExtent);
}

} // namespace cudalint
