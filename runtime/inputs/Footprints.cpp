#include "runtime/inputs/Footprints.h"
#include "runtime/base/Text.h"
#include <cmath>

namespace cudalint::verify {
namespace {

/// Some tenths of a second.
constexpr uint64_t MostSteps = 1 << 20;
constexpr Number FarthestOffset = 0x1p38L;

bool isCounter(const Term &T) {
  return T.Operation == Op::Between || T.Operation == Op::AtLeast;
}

/// Follows one access. The range of a loop's counter is halved until the access
/// is certainly not made, or covers its bytes without a gap.
class Walker {
public:
  Walker(const Kernel &K, const Access &A, const Plan &P, uint64_t &Steps)
      : K(K), A(A), Env(P.Env), Steps(Steps), Values(K.Terms.size()),
        Limits(K.Terms.size()) {
    std::vector<Level> Levels(K.Terms.size());
    for (TermId Id : closure(K.Terms, A.roots())) {
      const Term &T = K.Terms[Id];
      bool IsIndex =
          T.Operation == Op::ThreadIdx || T.Operation == Op::BlockIdx;
      Levels[Id] = isCounter(T) ? PerTrip : IsIndex ? PerThread : Once;
      for (TermId Arg : T.Args)
        Levels[Id] = std::max(Levels[Id], Levels[Arg]);
      Order[Levels[Id]].push_back(Id);
    }
    for (TermId Id : closure(K.Terms, {A.Offset}))
      if (isCounter(K.Terms[Id]))
        Counters.push_back(Id);
    evaluate(Once);
  }

  Footprint walk(const Geometry &Launch, bool ForEachBlock) {
    uint32_t Size = Launch.threadsInBlock();
    for (Thread = 0; Thread < Launch.threads(); ++Thread) {
      place(Env.ThreadIdx, Thread % Size, Launch.Block);
      place(Env.BlockIdx, Thread / Size, Launch.Grid);
      Origin = ForEachBlock ? Thread / Size * BlockSpacing : 0;
      evaluate(PerThread);
      explore();
    }
    std::ranges::sort(Result, {}, &Stretch::Begin);
    return std::move(Result);
  }

private:
  enum Level : uint8_t { Once, PerThread, PerTrip };

  static void place(std::array<Interval, 3> &Index, unsigned Rank,
                    const Dim3 &Extent) {
    for (unsigned Axis = 0; Axis < 3; Rank /= Extent[Axis++])
      Index[Axis] = Interval::point(Rank % Extent[Axis]);
  }

  /// False if a counter has no value within its limits.
  bool evaluate(Level Which) {
    for (TermId Id : Order[Which]) {
      const Term &T = K.Terms[Id];
      Values[Id] =
          T.Args.empty()
              ? Env(T)
              : apply(T, {Values[T.Args[0]], Values[T.Args[T.Args.size() > 1]],
                          Values[T.Args.back()]});
      if (isCounter(T) && (Values[Id] = Values[Id].meet(Limits[Id])).isEmpty())
        return false;
    }
    return true;
  }

  void explore() {
    if (++Steps > MostSteps)
      throw Error("the launch is too large to search for races");
    if (!evaluate(PerTrip) || (A.Guard && Values[*A.Guard].isFalse()))
      return;
    auto IsOpen = [&](TermId Id) { return !Values[Id].isPoint(); };
    auto Outer = std::ranges::find_if(Counters, IsOpen);
    Interval Offset = Values[A.Offset];
    if (Outer == Counters.end() || Offset.isPoint())
      return add(Offset);

    Interval Range = Values[*Outer], Saved = Limits[*Outer];
    if (std::none_of(Outer + 1, Counters.end(), IsOpen) && Offset.isBounded() &&
        (!A.Guard || Values[*A.Guard].isTrue()) &&
        Offset.Hi - Offset.Lo <= (Range.Hi - Range.Lo) * A.Size)
      return add(Offset);
    requireNear(Range.Lo);
    Number Middle = Range.Hi > FarthestOffset
                        ? Range.Lo + std::abs(Range.Lo) + 1
                        : std::floor((Range.Lo + Range.Hi) / 2);
    for (Interval Half : {Interval{Range.Lo, Middle}, {Middle + 1, Range.Hi}}) {
      Limits[*Outer] = Half;
      explore();
    }
    Limits[*Outer] = Saved;
  }

  static void requireNear(Number Value) {
    if (!(std::abs(Value) < FarthestOffset))
      throw Error("an address is not known, so a race cannot be ruled out");
  }

  void add(Interval Offset) {
    requireNear(Offset.Lo);
    requireNear(Offset.Hi);
    Stretch New{Origin + int64_t(Offset.Lo),
                Origin + int64_t(Offset.Hi + A.Size), Thread};
    if (!Result.empty() && Result.back().Thread == Thread &&
        Result.back().End == New.Begin)
      Result.back().End = New.End;
    else
      Result.push_back(New);
  }

  const Kernel &K;
  const Access &A;
  Environment Env;
  uint64_t &Steps;
  std::array<std::vector<TermId>, PerTrip + 1> Order;
  /// Those on which the offset depends, each after those in its bounds.
  std::vector<TermId> Counters;
  std::vector<Interval> Values, Limits;
  uint32_t Thread = 0;
  int64_t Origin = 0;
  Footprint Result;
};

/// Of the stretches seen so far, the two with different threads that end last.
class Frontier {
public:
  void add(const Stretch &S) {
    if (S.End > Last.End) {
      if (S.Thread != Last.Thread)
        Other = Last;
      Last = S;
    } else if (S.Thread != Last.Thread && S.End > Other.End) {
      Other = S;
    }
  }
  bool reaches(const Stretch &S) const {
    return (S.Thread != Last.Thread ? Last : Other).End > S.Begin;
  }

private:
  Stretch Last{0, INT64_MIN, UINT32_MAX}, Other = Last;
};

} // namespace

const Footprint &Footprints::of(const Access &A, bool ForEachBlock) {
  std::tuple Key{A.roots(), A.Size, ForEachBlock};
  if (!Known.contains(Key))
    Known.emplace(Key, Walker(K, A, P, Steps).walk(P.Launch, ForEachBlock));
  return Known.at(Key);
}

bool collide(const Footprint &First, const Footprint &Second, int64_t Shift) {
  Frontier Seen[2];
  for (size_t I = 0, J = 0; I < First.size() || J < Second.size();) {
    bool Side = I == First.size() ||
                (J < Second.size() && Second[J].Begin + Shift < First[I].Begin);
    Stretch S = Side ? Second[J++] : First[I++];
    if (Side)
      S = {S.Begin + Shift, S.End + Shift, S.Thread};
    if (Seen[!Side].reaches(S))
      return true;
    Seen[Side].add(S);
  }
  return false;
}

} // namespace cudalint::verify
