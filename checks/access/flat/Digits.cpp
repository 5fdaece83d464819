#include "checks/access/flat/Digits.h"
#include "checks/rewrite/steps/Guards.h"

namespace cudalint {

/// `x % n` for `x - x / n * n`.
static std::pair<const Term *, const Term *> asRemainder(const Term *Value) {
  const Term *Product = withoutWidening((*Value)[1]);
  if (Product->is(Op::Mul))
    for (const unsigned Side : {0U, 1U})
      if (const Term *Quotient = withoutWidening((*Product)[Side]);
          Quotient->is(Op::Div) &&
          Expander()(Value) ==
              Expander()((*Quotient)[0]) -
                  Polynomial(Quotient) * Expander()((*Quotient)[1]))
        return {(*Quotient)[0], (*Quotient)[1]};
  return {};
}

std::optional<Digit> digitOf(const Term *Value, const Term *Index) {
  Value = withoutWidening(Value);
  if (Value == withoutWidening(Index))
    return Digit();
  if (!llvm::is_contained({Op::Div, Op::Rem, Op::Shr, Op::And, Op::Sub},
                          Value->Kind))
    return std::nullopt;
  const auto [Whole, By] = Value->is(Op::Sub)
                               ? asRemainder(Value)
                               : std::pair((*Value)[0], (*Value)[1]);
  std::optional<Digit> Found = Whole ? digitOf(Whole, Index) : std::nullopt;
  if (!Found || By->has(FromIndex | FromUnknown))
    return std::nullopt;

  Polynomial Size = Expander()(By);
  const int64_t Number = Size.constant().value_or(0);
  if (Value->is(Op::Shr) || Value->is(Op::And)) {
    if (Number <= 0 ||
        (Value->is(Op::Shr) ? Number > 31 : !llvm::isMask_64(Number)))
      return std::nullopt;
    Size = Polynomial(Value->is(Op::Shr) ? int64_t{1} << Number : Number + 1);
  }
  const auto Rest =
      Found->Extent ? Found->Extent->dividedBy(Size) : std::nullopt;
  if (Found->Extent && !Rest)
    return std::nullopt;
  if (Value->is(Op::Div) || Value->is(Op::Shr))
    return Digit{Found->Divisor * Size, Rest};
  return Digit{Found->Divisor, Size};
}

std::vector<Digit> digitsIn(const Term *Root, const Term *Index) {
  std::vector<Digit> Digits;
  walk(Root, [&](const Term *Part) {
    const std::optional<Digit> Found = digitOf(Part, Index);
    if (Found && !llvm::is_contained(Digits, *Found))
      Digits.push_back(*Found);
    return !Found;
  });
  return Digits;
}

bool isDense(const Term *Address, int64_t Size, const Term *Index,
             const Polynomial &Total) {
  Polynomial Rest = Expander()(Address);
  Polynomial Stride(Size);
  for (bool Advances = true; Advances;) {
    Advances = false;
    const Polynomial::Sum Left = Rest.products();
    for (const auto &Factors : llvm::make_first_range(Left))
      for (const Term *Factor : Factors)
        if (const auto Own = digitOf(Factor, Index);
            Own && Rest.coefficient(Factor) == Stride)
          if (const auto Extent =
                  Own->Extent ? Own->Extent : Total.dividedBy(Own->Divisor)) {
            Rest = Rest.without(Factor);
            Stride = Stride * *Extent;
            Advances = true;
          }
  }
  return Stride == Total * Polynomial(Size);
}

bool identify(llvm::ArrayRef<Digit> Digits, const Polynomial &Total) {
  Polynomial Told(1);
  for (size_t Step = 0; Step < Digits.size(); ++Step)
    for (const Digit &Next : Digits) {
      if (Next.Divisor != Told)
        continue;
      if (!Next.Extent || (Told = Told * *Next.Extent) == Total)
        return true;
    }
  return false;
}

} // namespace cudalint
