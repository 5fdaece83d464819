#include "runtime/trial/Replay.h"
#include "runtime/base/Text.h"
#include "runtime/capture/AddressMap.h"
#include "runtime/capture/Pointees.h"
#include "runtime/compile/Symbols.h"
#include <set>

namespace cudalint::verify {
namespace {

/// One way in which the kernel reaches an allocation.
struct Route {
  std::string Name;
  /// The bundle's buffer, if it describes this route.
  std::optional<unsigned> Described;
  std::optional<Record> Element;
  uint64_t Offset = 0;
};

bool haveOneShape(const Record &A, const Record &B) {
  return A.Size == B.Size &&
         std::ranges::equal(A.Fields, B.Fields, [](auto &X, auto &Y) {
           return X.Offset == Y.Offset && X.Type == Y.Type;
         });
}

/// Describes a launch as a kernel with one buffer for each allocation.
class Translator {
public:
  Translator(const Kernel &K, const CapturedLaunch &L)
      : K(K), L(L), Pointees(pointeesOf(L.Symbol)),
        Routes(L.Allocations.size()) {
    for (unsigned I = 0; I < L.Allocations.size(); ++I) {
      Map.add(L.Allocations[I].Address, L.Allocations[I].Bytes);
      IndexOf[L.Allocations[I].Address] = I;
    }
    checkParameters();
    Result.Name = K.Name;
    for (size_t I = 0; I < L.Arguments.size(); ++I)
      Result.Parameters.push_back(parameter(I));
    for (unsigned I = 0; I < L.Allocations.size(); ++I)
      routeFromModule(I);
    for (unsigned I = 0; I < L.Allocations.size(); ++I)
      routeFromMemory(I);
    Inputs.Launch = L.Shape;
    for (unsigned I = 0; I < L.Allocations.size(); ++I)
      addBuffer(I);
  }

  Layout translate(const Layout &Original) const {
    return {allocationOf(Original.Target), Original.Fields};
  }

  Transposition translate(const Transposition &Original) {
    unsigned Target = allocationOf(Original.Target);
    if (std::ranges::any_of(Routes[Target], &Route::Offset))
      throw Error("'{}' is transposed, but does not start its allocation",
                  K.Buffers[Original.Target].Name);
    return {Target, Result.addConstant(capturedValue(Original.Rows)),
            Result.addConstant(capturedValue(Original.Columns))};
  }

  Kernel Result;
  Plan Inputs;

private:
  /// For a buffer whose layout changes.
  unsigned allocationOf(unsigned Described) const {
    for (unsigned I = 0; I < Routes.size(); ++I) {
      size_t Own = std::ranges::count(Routes[I], Described, &Route::Described);
      if (Own > 0 && Own == Routes[I].size() &&
          Own == countRoutesTo(Described) && elementOf(I))
        return I;
    }
    throw Error("the layout of '{}' changes, but it does not have one "
                "allocation to itself",
                K.Buffers[Described].Name);
  }

  /// What a product of parameters and of the launch's extents came to.
  Number capturedValue(TermId Id) const {
    std::set<uint64_t> Passed;
    for (size_t I = 0; I < K.Parameters.size(); ++I)
      if (const Record &Shape = K.Parameters[I].Shape;
          Shape.Fields.size() == 1 && Shape.Fields[0].Value == Id &&
          isInteger(Shape.Fields[0].Type) && Shape.Size <= sizeof(uint64_t))
        Passed.insert(wordAt(L.Arguments[I] + std::string(8, 0), 0));
    const Term &T = K.Terms[Id];
    if (Passed.size() == 1)
      return *Passed.begin();
    if (Passed.empty() && T.Operation == Op::Const)
      return T.Value;
    if (Passed.empty() && T.Operation == Op::Mul)
      return capturedValue(T.Args[0]) * capturedValue(T.Args[1]);
    if (T.Operation == Op::GridDim)
      return L.Shape.Grid[T.index()];
    if (T.Operation == Op::BlockDim)
      return L.Shape.Block[T.index()];
    throw Error("the launch does not tell where the rows of a buffer end");
  }

  void checkParameters() const {
    if (K.Unsupported)
      return;
    std::vector<std::string> Captured, Bundled;
    for (const std::string &Bytes : L.Arguments)
      Captured.push_back(std::to_string(Bytes.size()));
    for (const Parameter &P : K.Parameters)
      Bundled.push_back(std::to_string(P.Shape.Size));
    if (Captured != Bundled)
      throw Error("the captured arguments have ({}) bytes, and the bundle's "
                  "have ({}); was the program built from these sources?",
                  join(Captured, ", "), join(Bundled, ", "));
  }

  size_t countRoutesTo(unsigned Described) const {
    size_t Count = 0;
    for (const std::vector<Route> &Each : Routes)
      Count += std::ranges::count(Each, Described, &Route::Described);
    return Count;
  }

  Route routeTo(unsigned Described, uint64_t Offset) const {
    const Buffer &B = K.Buffers[Described];
    return {B.Name, Described, B.Element, Offset};
  }

  Route routeFromArgument(size_t Index, const FoundPointer &P) const {
    if (!K.Unsupported)
      for (const Field &F : K.Parameters[Index].Shape.Fields)
        if (F.Offset == P.At && F.Target)
          return routeTo(*F.Target, P.Offset);
    if (L.Arguments[Index].size() > sizeOf(Scalar::Pointer))
      return {text("argument {} (byte {})", Index + 1, P.At)};
    return {text("argument {}", Index + 1), std::nullopt,
            Index < Pointees.size() ? Pointees[Index] : std::nullopt, P.Offset};
  }

  Parameter parameter(size_t Index) {
    const std::string &Bytes = L.Arguments[Index];
    Parameter P{text("argument {}", Index + 1), {Bytes.size(), {}}};
    std::set<uint64_t> Pointers;
    for (const FoundPointer &Found : Map.pointersIn(Bytes)) {
      unsigned Target = IndexOf.at(Found.Base);
      Routes[Target].push_back(routeFromArgument(Index, Found));
      P.Shape.Fields.push_back({"", Found.At, Scalar::Pointer, std::nullopt,
                                Target, Result.addConstant(Found.Offset)});
      Pointers.insert(Found.At);
    }
    for (uint64_t At = 0; At < Bytes.size();) {
      bool Whole = At + 8 <= Bytes.size();
      if (!Pointers.contains(At))
        P.Shape.Fields.push_back(
            {"", At, Whole ? Scalar::U64 : Scalar::U8,
             Result.addConstant(Whole ? wordAt(Bytes, At)
                                      : uint8_t(Bytes[At]))});
      At += Whole ? 8 : 1;
    }
    return P;
  }

  void routeFromModule(unsigned Index) {
    const std::string &Symbol = L.Allocations[Index].Symbol;
    if (Symbol.empty())
      return;
    Route R{Signature(Symbol).Name};
    for (unsigned I = 0; I < K.Buffers.size(); ++I)
      if (Signature(K.Buffers[I].Symbol) == Signature(Symbol))
        R = routeTo(I, 0);
    Routes[Index].push_back(R);
  }

  std::string nameOf(unsigned Index) const {
    return Routes[Index].empty() ? text("allocation {}", Index)
                                 : Routes[Index][0].Name;
  }

  /// Nothing is known of how the kernel uses a pointer that it loads.
  void routeFromMemory(unsigned Index) {
    for (unsigned Target : L.Allocations[Index].PointsTo) {
      if (!L.Allocations[Target].Symbol.empty())
        throw Error("'{}' holds a pointer to the variable '{}' of the module",
                    nameOf(Index), nameOf(Target));
      Routes[Target].push_back(
          {text("allocation {} (through {})", Target, nameOf(Index))});
    }
  }

  /// The type on which all routes that know one agree.
  std::optional<Record> elementOf(unsigned Index) const {
    std::optional<Record> Agreed;
    for (const Route &R : Routes[Index]) {
      if (!R.Element)
        continue;
      if (R.Offset % R.Element->Size != 0 ||
          (Agreed && !haveOneShape(*Agreed, *R.Element)))
        return std::nullopt;
      Agreed = R.Element;
    }
    // The capture, and not the bundle, says what the fields hold.
    if (Agreed)
      for (Field &F : Agreed->Fields)
        F = {F.Name, F.Offset, F.Type};
    return Agreed;
  }

  void addBuffer(unsigned Index) {
    const Allocation &A = L.Allocations[Index];
    Record Element = elementOf(Index).value_or(
        Record::of(A.Bytes % 4 == 0 ? Scalar::U32 : Scalar::U8));
    Result.Buffers.push_back({nameOf(Index), Element, std::nullopt, A.Symbol});

    BufferPlan &P = Inputs.Buffers.emplace_back();
    P.Span = A.Bytes;
    P.Bytes = (A.Bytes + Element.Size - 1) / Element.Size * Element.Size;
    for (const Route &R : Routes[Index]) {
      P.Read |= !R.Described;
      for (const Access &Each : K.Accesses) {
        P.Read |= R.Described == Each.Target && Each.Reads;
        P.Written |= R.Described == Each.Target && Each.Writes;
      }
    }
    P.ReadBytes = P.Read ? A.Bytes : 0;
    P.WrittenBytes = P.Written ? A.Bytes : 0;
  }

  const Kernel &K;
  const CapturedLaunch &L;
  std::vector<std::optional<Record>> Pointees;
  AddressMap Map;
  std::map<uint64_t, unsigned> IndexOf;
  /// For each allocation.
  std::vector<std::vector<Route>> Routes;
};

} // namespace

Replay::Replay(const Kernel &K, const Candidate &C, const CapturedLaunch &L,
               uint64_t Seed)
    : Rewrite(C) {
  if (L.Allocations.empty())
    throw Error("the launch reaches no device memory");
  Translator Launch(K, L);
  if (!Rewrite.Layouts.empty() && Rewrite.Layouts.front().Pitch)
    throw Error("a pitch fix needs packed rows to compare with, which a "
                "capture does not hold");
  for (Transposition &Each : Rewrite.Transposed)
    Each = Launch.translate(Each);
  for (Layout &Each : Rewrite.Layouts)
    Each = Launch.translate(Each);

  Scenario S{text("launch {}", L.Ordinal),
             Launch.Inputs,
             16 * Seed,
             false,
             &L,
             std::make_shared<Kernel>(std::move(Launch.Result))};
  // A program that repeats a launch has the results in place already.
  if (std::ranges::any_of(S.Inputs.Buffers, [](const BufferPlan &P) {
        return P.Written && !P.Read;
      })) {
    Scenario &Poisoned = Scenarios.emplace_back(S);
    Poisoned.Name = "poisoned " + S.Name;
    Poisoned.Poisoned = true;
  }
  Scenarios.push_back(S);
}

std::vector<const CapturedLaunch *> launchesOf(const Capture &All,
                                               const Kernel &K) {
  std::vector<const CapturedLaunch *> Own;
  std::set<std::string> Names;
  for (const CapturedLaunch &L : All.Launches) {
    Names.insert(Signature(L.Symbol).plainName());
    if (isKernel(L.Symbol, K.Symbol.empty() ? K.Name : K.Symbol))
      Own.push_back(&L);
  }
  if (Own.empty())
    throw Error("the capture has no launch of this kernel; it has {}",
                Names.empty() ? "none at all"
                              : join({Names.begin(), Names.end()}, ", "));
  return Own;
}

size_t decisiveAmong(const std::vector<Outcome> &Outcomes) {
  auto Weight = [](const Outcome &O) {
    if (O.Result == Verdict::Different || O.Result == Verdict::Failed)
      return std::pair(3, 0.0);
    // A launch that needed the tolerance must not be reported as identical.
    int Rank = O.Result == Verdict::WithinTolerance ? 2 : O.passed();
    return std::pair(Rank, O.Time ? O.Time->Times.Original : 0.0);
  };
  return std::ranges::max_element(Outcomes, {}, Weight) - Outcomes.begin();
}

} // namespace cudalint::verify
