#include "checks/pitch/faults/Units.h"
#include <bit>

namespace cudalint {

/// If a factor is a pitch or a quotient of it: divided by what. Else zero.
static int64_t divisorOf(const Term *Factor, const Term *Pitch, Pitches &View) {
  if (Factor == Pitch)
    return 1;
  if (!Factor->is(Op::Div) && !Factor->is(Op::Shr))
    return 0;
  const int64_t Operand = View.written((*Factor)[1]).constant().value_or(0);
  const Polynomial Dividend = View.written((*Factor)[0]);
  if (Operand <= 0 || Dividend.products().size() != 1 ||
      Dividend.products().begin()->second != 1 || !Dividend.mentions(Pitch))
    return 0;
  return Factor->is(Op::Div) ? Operand : compute(Op::Shl, 1, Operand);
}

std::optional<WrongStep> judgeStep(const Step &Taken, const Term *Pitch,
                                   Pitches &View, Program &Unit) {
  const int64_t Size =
      std::max<int64_t>(Unit.arena().Types.sizeOf(Taken.Element), 1);
  const Polynomial Elements = View.written(Taken.Elements);
  for (const auto &[Factors, Coefficient] : Elements.products())
    for (const Term *Factor : Factors) {
      const int64_t Divisor = divisorOf(Factor, Pitch, View);
      // `2 * pitch / sizeof(short)` multiplies out to the pitch itself.
      if (Divisor <= 0 ||
          (Factor == Pitch && !View.holdsUndivided(Taken.Elements, Pitch)))
        continue;
      const Allocation *Owner = View.ownerOf(Pitch);
      WrongStep Fault{.Taken = &Taken, .Buffer = Owner, .Divisor = Divisor};
      if (!std::has_single_bit(static_cast<uint64_t>(Divisor))) {
        // Packed rows have a pitch too, which their elements do divide.
        if (!Owner || Owner->PitchIsTested)
          continue;
        Fault.Inexact = Unit.arena().Divisions.lookup(Factor);
        return Fault;
      }
      // A multiple of the stride may be meant to skip rows, or to make up for
      // a divisor that is larger than the element.
      const bool Scaled =
          Size > Divisor &&
          (Divisor == 1 || llvm::AbsoluteValue(Coefficient) == 1);
      if (Scaled || compute(Op::Mul, Coefficient, Size) % Divisor != 0)
        return Fault;
    }
  return std::nullopt;
}

/// The allocations whose pitch is a factor in a value, divided or not.
static llvm::SmallSetVector<const Allocation *, 2> ownersIn(const Term *Value,
                                                            Pitches &View) {
  llvm::SmallSetVector<const Allocation *, 2> Owners;
  const Polynomial Sum = View.written(Value);
  for (const auto &Factors : llvm::make_first_range(Sum.products()))
    for (const Term *Factor : Factors)
      if (const Allocation *Owner = View.ownerOf(Factor))
        Owners.insert(Owner);
      else if (Factor->is(Op::Div) || Factor->is(Op::Shr))
        Owners.insert_range(ownersIn((*Factor)[0], View));
  return Owners;
}

static std::optional<WrongStep> judge(const Step &Taken, LaunchContext Where,
                                      Pitches &View, Program &Unit) {
  for (const Allocation *Owner : ownersIn(Taken.Elements, View))
    if (isSound(Owner->Path, Unit.index()))
      if (auto Fault = judgeStep(Taken, Owner->Pitch, View, Unit)) {
        Fault->Where = Where;
        return Fault;
      }
  return std::nullopt;
}

std::vector<WrongStep> findWrongSteps(Program &Unit) {
  std::vector<WrongStep> Found;
  const auto Read = [&](llvm::ArrayRef<Step> Steps, LaunchContext Where,
                        Pitches &View) {
    for (const Step &Taken : Steps)
      if (const Allocation *Buffer = View.bufferOf(Taken.Pointer);
          Buffer && Buffer->Pitch && isSound(Taken.Path, Unit.index()))
        if (const auto Fault = judge(Taken, Where, View, Unit))
          Found.push_back(*Fault);
  };
  Pitches Host(Unit);
  Read(Unit.host().Steps, {}, Host);
  forEachLaunch(Unit, Host, [&](LaunchContext Where, Pitches &View) {
    Read(Unit.trace(*Where.Subject).Steps, Where, View);
  });
  return Found;
}

} // namespace cudalint
