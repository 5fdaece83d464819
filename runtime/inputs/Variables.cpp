#include "runtime/inputs/Variables.h"
#include "runtime/base/Text.h"
#include <set>

namespace cudalint::verify {
namespace {

/// Large enough for a block of any size, small enough for many dimensions.
constexpr int64_t ProbeScales[] = {1024, 64, 8};

std::set<unsigned> variablesIn(const Kernel &K,
                               const std::vector<TermId> &Roots) {
  std::set<unsigned> Result;
  for (TermId Id : closure(K.Terms, Roots))
    if (K.Terms[Id].Operation == Op::Variable)
      Result.insert(K.Terms[Id].index());
  return Result;
}

/// The variables that multiply or divide something that differs between threads
/// or iterations: the extents of an array.
std::set<unsigned> findExtents(const Kernel &K) {
  std::vector<char> Varies;
  std::vector<TermId> Factors;
  for (const Term &T : K.Terms) {
    Op O = T.Operation;
    Varies.push_back(
        O == Op::ThreadIdx || O == Op::BlockIdx || O >= Op::Load ||
        std::ranges::any_of(T.Args, [&](TermId Arg) { return Varies[Arg]; }));
    if ((O == Op::Mul || O == Op::Div || O == Op::Rem) &&
        Varies[T.Args[0]] != Varies[T.Args[1]])
      Factors.push_back(T.Args[Varies[T.Args[0]]]);
  }
  return variablesIn(K, Factors);
}

/// The variables that decide how many threads run, and for how long.
std::set<unsigned> findBounds(const Kernel &K) {
  std::vector<TermId> Roots;
  for (const Access &A : K.Accesses) {
    Roots.insert(Roots.end(), A.Trips.begin(), A.Trips.end());
    if (A.Guard)
      Roots.push_back(*A.Guard);
  }
  if (K.Grid)
    Roots.insert(Roots.end(), K.Grid->begin(), K.Grid->end());
  for (const Term &T : K.Terms)
    if (T.Operation == Op::Between || T.Operation == Op::Div ||
        T.Operation == Op::Rem)
      Roots.push_back(T.Args[1]);
  return variablesIn(K, Roots);
}

/// The least constant by which any offset multiplies each variable.
std::vector<Number> findScales(const Kernel &K) {
  std::vector<Number> Factor(K.Terms.size(), Infinity);
  std::vector<Number> Scales(K.Variables.size(), Infinity);
  for (const Access &A : K.Accesses)
    Factor[A.Offset] = 1;
  for (TermId Id = K.Terms.size(); Id-- > 0;) {
    const Term &T = K.Terms[Id];
    if (T.Operation == Op::Variable)
      Scales[T.index()] = std::min(Scales[T.index()], Factor[Id]);
    for (size_t I = 0; I < T.Args.size(); ++I) {
      Number By = 1;
      if (T.Operation == Op::Mul)
        if (const Term &Other = K.Terms[T.Args[1 - I]];
            Other.Operation == Op::Const && Other.Value != 0)
          By = std::abs(Other.Value);
      Factor[T.Args[I]] = std::min(Factor[T.Args[I]], Factor[Id] * By);
    }
  }
  return Scales;
}

/// A few small numbers, and those that the kernel compares the variable with.
std::vector<Number> smallValuesFor(const Kernel &K, unsigned Index) {
  auto IsThis = [&](TermId Id) {
    return K.Terms[Id].Operation == Op::Variable &&
           K.Terms[Id].index() == Index;
  };
  std::vector<Number> Values{4, 1, 3};
  for (const Term &T : K.Terms) {
    if (T.Operation == Op::Not && IsThis(T.Args[0]))
      Values.insert(Values.begin() + 1, 0);
    if (T.Operation == Op::Eq && std::ranges::any_of(T.Args, IsThis))
      for (TermId Arg : T.Args)
        if (K.Terms[Arg].Operation == Op::Const)
          Values.insert(Values.begin() + 1, K.Terms[Arg].Value);
  }
  return Values;
}

Number sizeFor(Shape S, unsigned Rank, unsigned Count) {
  if (S.Equal)
    Rank = S.Variant;
  else if (S.Variant % 2)
    Rank = Count > 1 ? Count - 1 - Rank : 1;
  if (S.Round)
    return S.Scale * (1 + Rank % 3);
  return (S.Scale + S.Scale * 3 * (Rank % 3) / 8 + 2 * Rank + 2) | 1;
}

bool overflowsSymbol(const Kernel &K, const Plan &P) {
  for (size_t I = 0; I < K.Buffers.size(); ++I)
    if (!K.Buffers[I].Symbol.empty() && P.Buffers[I].ExceedsHost)
      return true;
  return false;
}

} // namespace

VariableChooser::VariableChooser(const Kernel &K, const Overrides &Given)
    : K(K), Uses(K.Variables.size()) {
  for (unsigned I = 0; I < Uses.size(); ++I) {
    const Variable &V = K.Variables[I];
    if (auto Found = Given.find(V.Name); Found != Given.end())
      set(I, {Found->second});
    else if (V.Real)
      set(I, {0.75, 1.375, 0.3125});
  }
  findFlags();
  findBlockSizes();
  findStrides();
  findSmallValues();
  findCaps();
}

void VariableChooser::set(unsigned Index, std::vector<Number> Choices) {
  if (Uses[Index].Kind != Role::Setting)
    Uses[Index] = {Role::Setting, std::move(Choices)};
}

void VariableChooser::findFlags() {
  for (const Parameter &P : K.Parameters)
    for (const Field &F : P.Shape.Fields)
      if (F.Type == Scalar::Bool && F.Value &&
          K.Terms[*F.Value].Operation == Op::Variable)
        set(K.Terms[*F.Value].index(), {1, 0});
  for (const Term &T : K.Terms)
    if (T.Operation == Op::Shl || T.Operation == Op::Shr)
      if (const Term &By = K.Terms[T.Args[1]]; By.Operation == Op::Variable)
        set(By.index(), {4, 2, 3});
}

void VariableChooser::findBlockSizes() {
  std::set<unsigned> Open = variablesIn(K, {K.Block.begin(), K.Block.end()});
  std::erase_if(Open, [&](unsigned I) { return Uses[I].Kind != Role::Size; });
  // In a block of min(n, 256) threads, n is a size all the same.
  Environment Env;
  Env.Loads.resize(K.Buffers.size());
  for (const Use &U : Uses)
    Env.Variables.push_back(U.Choices.empty() ? 0x1p20L : U.Choices[0]);
  Ranges R(K.Terms, Env, {K.Block.begin(), K.Block.end()});
  int Axes = std::ranges::count_if(K.Block,
                                   [&](TermId Id) { return R[Id].Hi > 1024; });
  if (Axes > 0)
    for (unsigned I : Open)
      set(I, {Number(Axes == 1 ? 128 : Axes == 2 ? 16 : 8)});
}

void VariableChooser::findStrides() {
  std::set<unsigned> Bounds = findBounds(K);
  std::vector<Number> Scales = findScales(K);
  for (unsigned I : findExtents(K))
    if (Uses[I].Kind == Role::Size && !Bounds.contains(I) &&
        Scales[I] < Infinity)
      Uses[I] = {Role::Stride, {}, Infinity, Scales[I]};
}

/// The plan in which one variable has `Value` and the other sizes `Scale`.
std::optional<Plan> VariableChooser::probe(unsigned Index, Number Value,
                                           int64_t Scale) const {
  VariableChooser Changed = *this;
  Changed.Uses[Index] = {Role::Setting, {Value}};
  try {
    return Changed.plan({Scale, true, true, 0});
  } catch (const Error &) {
    return std::nullopt;
  }
}

/// A variable that can be small at no loss of accesses is no size: it may be a
/// lower bound, a count of passes or a mode.
void VariableChooser::findSmallValues() {
  std::set<unsigned> Extents = findExtents(K);
  for (unsigned I = 0; I < Uses.size(); ++I) {
    if (Uses[I].Kind != Role::Size || Extents.contains(I))
      continue;
    std::optional<Plan> Large, Best;
    int64_t Scale = 0;
    for (int64_t Each : ProbeScales)
      if (!Large)
        Large = probe(I, Each, Scale = Each);

    std::vector<Number> Choices;
    for (Number Choice : smallValuesFor(K, I)) {
      std::optional<Plan> P = probe(I, Choice, Scale);
      if (!P || P->LiveAccesses == 0)
        continue;
      Choices.push_back(Choice);
      if (!Best || P->LiveAccesses > Best->LiveAccesses) {
        Best = P;
        std::swap(Choices.front(), Choices.back());
      }
    }
    if (Best && (!Large || std::pair(Best->LiveAccesses, Best->Reach) >=
                               std::pair(Large->LiveAccesses, Large->Reach)))
      set(I, Choices);
  }
}

/// Keeps a size within what constant memory, shared memory or its type holds,
/// so that the other sizes can still grow.
void VariableChooser::findCaps() {
  constexpr int64_t OtherSizes = 4, LargestCap = 1 << 16;
  for (unsigned I = 0; I < Uses.size(); ++I) {
    if (Uses[I].Kind != Role::Size)
      continue;
    bool Fitted = false;
    for (int64_t Value = 2; Value <= LargestCap; Value *= 2) {
      std::optional<Plan> P = probe(I, Value, OtherSizes);
      bool Fits = P && !overflowsSymbol(K, *P);
      if (Fitted && !Fits) {
        Uses[I].Cap = Number(Value) / 2;
        break;
      }
      Fitted = Fits;
    }
  }
}

/// `Packed` has the stride at zero, so its accesses span one row.
Number VariableChooser::strideFor(unsigned Index, const Plan &Packed,
                                  bool Round) const {
  constexpr Number Alignment = 16;
  Number Row = 1;
  for (const Access &A : K.Accesses) {
    if (!variablesIn(K, {A.Offset}).contains(Index))
      continue;
    Ranges R(K.Terms, Packed.Env, A.roots());
    if ((!A.Guard || R.assume(*A.Guard)) && R[A.Offset].isBounded())
      Row = std::max(Row, R[A.Offset].Hi - R[A.Offset].Lo + A.Size);
  }
  Row = (std::ceil(Row / Alignment) + (Round ? 0 : 1)) * Alignment;
  return std::ceil(Row / Uses[Index].Scale);
}

Plan VariableChooser::plan(Shape S) const {
  unsigned Sizes = std::ranges::count(Uses, Role::Size, &Use::Kind), Rank = 0;
  std::vector<Number> Values;
  for (const Use &U : Uses)
    Values.push_back(
        U.Kind == Role::Size      ? std::min(U.Cap, sizeFor(S, Rank++, Sizes))
        : U.Kind == Role::Setting ? U.Choices[S.Variant % U.Choices.size()]
                                  : 0);
  Plan P = makePlan(K, Values, S.Scale);
  for (unsigned I = 0; I < Uses.size(); ++I)
    if (Uses[I].Kind == Role::Stride) {
      Values[I] = strideFor(I, P, S.Round);
      P = makePlan(K, Values, S.Scale);
    }
  return P;
}

} // namespace cudalint::verify
