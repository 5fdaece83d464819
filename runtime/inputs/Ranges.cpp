#include "runtime/inputs/Ranges.h"

namespace cudalint::verify {

Interval Environment::operator()(const Term &T) const {
  switch (T.Operation) {
  case Op::Const:
  case Op::Real:
    return Interval::point(T.Value);
  case Op::Variable:
    return Interval::point(Variables[T.index()]);
  case Op::ThreadIdx:
    return ThreadIdx[T.index()];
  case Op::BlockIdx:
    return BlockIdx[T.index()];
  case Op::BlockDim:
    return BlockDim[T.index()];
  case Op::GridDim:
    return GridDim[T.index()];
  case Op::Load:
    return Loads[T.index()];
  default:
    return {};
  }
}

Ranges::Ranges(std::span<const Term> Terms, const Environment &Env,
               const std::vector<TermId> &Roots)
    : Terms(Terms), Order(closure(Terms, Roots)), Values(Terms.size()) {
  for (TermId Id : Order) {
    const Term &T = Terms[Id];
    Values[Id] = T.Args.empty() ? Env(T) : apply(T, operandsOf(T));
  }
}

Operands Ranges::operandsOf(const Term &T) const {
  auto At = [&](size_t I) {
    return I < T.Args.size() ? Values[T.Args[I]] : Interval();
  };
  return {At(0), At(1), At(2)};
}

bool Ranges::narrow(TermId Id, Interval To) {
  Interval Narrowed = Values[Id].meet(To);
  Changed |= Narrowed != Values[Id];
  Values[Id] = Narrowed;
  return !Narrowed.isEmpty();
}

bool Ranges::assume(TermId Guard) {
  Operands True = invert({Op::Not, {}, 0}, {Values[Guard], {}, {}}, {0, 0});
  if (!narrow(Guard, True.A))
    return false;
  // Every sweep leaves sound ranges, so stopping early only costs precision.
  constexpr int MostSweeps = 6;
  for (int Sweep = 0; Sweep < MostSweeps && Changed; ++Sweep) {
    Changed = false;
    for (auto Id = Order.rbegin(); Id != Order.rend(); ++Id) {
      const Term &T = Terms[*Id];
      if (T.Args.empty())
        continue;
      auto [A, B, C] = invert(T, operandsOf(T), Values[*Id]);
      Interval Narrowed[] = {A, B, C};
      for (size_t I = 0; I < T.Args.size(); ++I)
        if (!narrow(T.Args[I], Narrowed[I]))
          return false;
    }
    for (TermId Id : Order)
      if (const Term &T = Terms[Id];
          !T.Args.empty() && !narrow(Id, apply(T, operandsOf(T))))
        return false;
  }
  return true;
}

} // namespace cudalint::verify
