#include "runtime/inputs/Plan.h"
#include "runtime/base/Text.h"
#include "runtime/inputs/Launch.h"

namespace cudalint::verify {
namespace {

/// An offset beyond this comes from a loose bound, not from a real buffer.
constexpr Number FarthestOffset = 0x1p36L;
/// Room is left for accesses that may pass the host's size by this factor.
constexpr Number LooseBoundFactor = 16;
constexpr Number AssumedTrips = 16;
/// For a buffer whose offsets have no known bound.
constexpr Number AssumedBytes = 0x1p26L;
/// Loop bounds in memory are kept low enough for this many accesses.
constexpr double MostLoadedWork = 0x1p35;

uint64_t roundUp(Number Bytes, uint64_t Multiple) {
  return (uint64_t(Bytes) + Multiple - 1) / Multiple * Multiple;
}

/// Marks the buffers on whose content an address or a loop depends.
std::vector<BufferPlan> findIndexBuffers(const Kernel &K, int64_t Limit) {
  std::vector<TermId> All, Bounds;
  for (const Access &A : K.Accesses) {
    std::ranges::copy(A.roots(), std::back_inserter(All));
    std::ranges::copy(A.Trips, std::back_inserter(Bounds));
  }
  for (TermId Id : closure(K.Terms, All))
    if (K.Terms[Id].Operation == Op::Between)
      Bounds.push_back(Id);

  std::vector<BufferPlan> Buffers(K.Buffers.size());
  auto Mark = [&](const std::vector<TermId> &Roots, Indices Content) {
    for (TermId Id : closure(K.Terms, Roots))
      if (const Term &T = K.Terms[Id]; T.Operation == Op::Load) {
        Buffers[T.index()].Content = Content;
        Buffers[T.index()].IndexLimit = Limit;
      }
  };
  Mark(All, Indices::Shuffled);
  Mark(Bounds, Indices::Ascending);
  return Buffers;
}

/// The values that the runtime puts in a buffer's integer fields.
Interval loadRange(const Kernel &K, const Environment &Env, const Buffer &B,
                   BufferPlan &Out) {
  Interval Fixed = Interval::none();
  bool Open = false;
  for (const Field &F : B.Element.Fields) {
    if (isReal(F.Type) || F.Type == Scalar::Pointer)
      continue;
    if (F.Value) {
      Fixed = Fixed.hull(Ranges(K.Terms, Env, {*F.Value})[*F.Value]);
    } else if (F.Type == Scalar::Bool) {
      Fixed = Fixed.hull({0, 1});
    } else {
      Open = true;
      Out.IndexLimit = std::min(Out.IndexLimit - 1, largestOf(F.Type)) + 1;
    }
  }
  if (Open)
    return Fixed.hull({0, Number(std::max<int64_t>(Out.IndexLimit, 1) - 1)});
  return Fixed.isEmpty() ? Interval() : Fixed;
}

/// What the accesses to one buffer add up to.
struct Usage {
  Interval Bytes = Interval::none();
  double Read = 0, Written = 0;
};

std::vector<Usage> measureAccesses(const Kernel &K, Plan &P) {
  std::vector<Usage> Result(K.Buffers.size());
  for (const Access &A : K.Accesses) {
    std::vector<TermId> Roots = A.roots();
    std::ranges::copy(A.Trips, std::back_inserter(Roots));
    Ranges R(K.Terms, P.Env, Roots);
    if (A.Guard && !R.assume(*A.Guard))
      continue;
    Number Trips = 1;
    for (TermId Trip : A.Trips)
      Trips *= R[Trip].Hi == Infinity ? AssumedTrips
                                      : std::max<Number>(R[Trip].Hi, 0);
    Interval Bytes{R[A.Offset].Lo, R[A.Offset].Hi + A.Size};
    Usage &U = Result[A.Target];
    U.Bytes = U.Bytes.hull(Bytes);
    // Even a loop without trips leaves its bytes in the buffer's extent.
    if (Trips == 0)
      continue;
    double Count = Trips * P.Launch.threads();
    (A.Reads ? U.Read : U.Written) += Count * A.Size;
    if (A.Reads && A.Writes)
      U.Written += Count * A.Size;
    ++P.LiveAccesses;
    P.Reach += std::min(Bytes.Hi - Bytes.Lo, FarthestOffset);
    P.SerialWork = std::max<double>(P.SerialWork, Trips);
    P.Work = std::max(P.Work, Count);
  }
  return Result;
}

void sizeBuffer(const Kernel &K, const Environment &Env, const Buffer &B,
                Interval Used, BufferPlan &Out) {
  if (Used.isEmpty())
    Used = {0, 0};
  Number Host = 0;
  Interval Given =
      B.Bytes ? Ranges(K.Terms, Env, {*B.Bytes})[*B.Bytes] : Interval();
  if (Given.isPoint() && Given.Lo > 0) {
    Host = Given.Lo;
    Out.ExceedsHost = Used.isBounded() && Used.Hi > Host;
    // A variable of the module has no room beyond its size.
    Number Slack = B.Symbol.empty() ? LooseBoundFactor * Host + 0x1p20L : 0;
    Used = {Used.Lo < -Slack ? 0 : Used.Lo,
            Used.Hi > Host + Slack ? Host : Used.Hi};
  }
  const bool IsGuessed = !Used.isBounded();
  // The original shows whether that is enough: it must stay within the guards.
  if (!Used.isBounded())
    Used = {Used.Lo == -Infinity ? 0 : Used.Lo,
            Used.Hi == Infinity ? std::max(Used.Lo, Number(0)) + AssumedBytes
                                : Used.Hi};
  if (std::max({-Used.Lo, Used.Hi, Host}) > FarthestOffset)
    throw Error("'{}' would need more than {:.0f} GiB", B.Name,
                double(FarthestOffset / 0x1p30));
  Out.Front = B.Symbol.empty()
                  ? roundUp(std::max<Number>(-Used.Lo, 0), B.Element.Size)
                  : 0;
  Out.Bytes = roundUp(std::max({Used.Hi, Host, Number(1)}), B.Element.Size);
  Out.Span = IsGuessed ? 2 * B.Element.Size
                       : uint64_t(std::max<Number>(Used.Hi - Used.Lo, 0));
}

/// Refuses a value that its parameter would cut short.
void checkParameters(const Kernel &K, const Environment &Env) {
  for (const Parameter &P : K.Parameters)
    for (const Field &F : P.Shape.Fields) {
      if (!F.Value)
        continue;
      Number Value = valueOf(K, Env, *F.Value, text("'{}'", P.Name));
      if (K.Terms[*F.Value].Operation != Op::Variable || isReal(F.Type))
        continue;
      Number Most = F.Type == Scalar::Bool ? 1 : largestOf(F.Type);
      if (Value > Most || Value < (isSigned(F.Type) ? -Most - 1 : 0))
        throw Error("{:.0f} does not fit the parameter '{}'", double(Value),
                    P.Name);
    }
}

Plan planWith(const Kernel &K, const std::vector<Number> &Values, int64_t Scale,
              std::vector<BufferPlan> Buffers) {
  Plan P;
  P.Buffers = std::move(Buffers);
  P.Env.Variables = Values;
  P.Env.Loads.resize(K.Buffers.size());
  for (size_t I = 0; I < K.Buffers.size(); ++I)
    if (P.Buffers[I].Content != Indices::None)
      P.Env.Loads[I] = loadRange(K, P.Env, K.Buffers[I], P.Buffers[I]);
  P.Launch = deriveLaunch(K, P.Env, Scale);
  checkParameters(K, P.Env);

  std::vector<Usage> Used = measureAccesses(K, P);
  for (size_t I = 0; I < K.Buffers.size(); ++I) {
    BufferPlan &B = P.Buffers[I];
    sizeBuffer(K, P.Env, K.Buffers[I], Used[I].Bytes, B);
    B.ReadBytes = std::min<double>(Used[I].Read, B.Span);
    B.WrittenBytes = std::min<double>(Used[I].Written, B.Span);
  }
  for (const Access &A : K.Accesses) {
    P.Buffers[A.Target].Read |= A.Reads;
    P.Buffers[A.Target].Written |= A.Writes;
  }
  return P;
}

size_t countOversized(const Plan &P) {
  return std::ranges::count(P.Buffers, true, &BufferPlan::ExceedsHost);
}

/// Indices are zero, unless lengths and counts in memory must be more for any
/// thread to store.
Plan leastPlan(const Kernel &K, const std::vector<Number> &Values,
               int64_t Scale) {
  Plan Zeros = planWith(K, Values, Scale, findIndexBuffers(K, 1));
  if (!Zeros.stores())
    for (int64_t Limit : {2, 8})
      if (Plan P = planWith(K, Values, Scale, findIndexBuffers(K, Limit));
          P.stores() && countOversized(P) <= countOversized(Zeros))
        return P;
  return Zeros;
}

} // namespace

bool Plan::stores() const {
  return std::ranges::any_of(Buffers, &BufferPlan::WrittenBytes);
}

uint64_t Plan::footprint() const {
  uint64_t Sum = 0;
  for (const BufferPlan &B : Buffers)
    Sum += B.Span;
  return Sum;
}

uint64_t Plan::memory() const {
  uint64_t Sum = 0;
  for (const BufferPlan &B : Buffers)
    Sum += B.Front + B.Bytes;
  return Sum;
}

double trafficOf(const Kernel &K, const Plan &P,
                 const std::vector<Layout> &Layouts) {
  double Sum = 0;
  for (unsigned I = 0; I < P.Buffers.size(); ++I) {
    const BufferPlan &B = P.Buffers[I];
    double Held = B.Span;
    if (auto L = std::ranges::find(Layouts, I, &Layout::Target);
        L != Layouts.end() && !L->Pitch) {
      Held = 0;
      for (ByteRange Field : L->Fields)
        Held += double(B.Span) * Field.Size / K.Buffers[I].Element.Size;
    }
    Sum += std::min(B.ReadBytes, Held) + std::min(B.WrittenBytes, Held);
  }
  return Sum;
}

Number valueOf(const Kernel &K, const Environment &Env, TermId Id,
               std::string_view What) {
  Interval Value = Ranges(K.Terms, Env, {Id})[Id];
  if (!Value.isPoint() || std::abs(Value.Lo) == Infinity)
    throw Error("the value of {} is not known", What);
  return Value.Lo;
}

Plan makePlan(const Kernel &K, const std::vector<Number> &Values,
              int64_t Scale) {
  // With all indices at their least, the plan shows how many of them there are.
  Plan Best = leastPlan(K, Values, Scale);
  const Plan Least = Best;
  for (size_t I = 0; I < K.Buffers.size(); ++I) {
    if (Least.Buffers[I].Content == Indices::None)
      continue;
    // As many values as elements make a permutation, so a scatter does not
    // race. Take fewer until the indexed buffers fit their sizes.
    int64_t Count = Least.Buffers[I].Bytes / K.Buffers[I].Element.Size;
    auto Try = [&](int64_t Limit) {
      std::vector<BufferPlan> Buffers = Best.Buffers;
      Buffers[I].IndexLimit = Limit;
      try {
        Plan P = planWith(K, Values, Scale, Buffers);
        if (countOversized(P) > countOversized(Least) ||
            P.Work > std::max(Least.Work, MostLoadedWork) ||
            P.memory() > LooseBoundFactor * Least.memory() + 0x1p24L)
          return false;
        Best = P;
        return true;
      } catch (const Error &) {
        return false;
      }
    };
    // Indices that are themselves found through indices have no count yet.
    int64_t Good = Least.Buffers[I].IndexLimit, Bad = Count > 1 ? Count : Scale;
    if (Bad <= Good || Try(Bad))
      continue;
    while (Good + 1 < Bad) {
      int64_t Middle = Good + (Bad - Good) / 2;
      (Try(Middle) ? Good : Bad) = Middle;
    }
  }
  return Best;
}

} // namespace cudalint::verify
