#include "checks/analysis/symbolic/Polynomial.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include <algorithm>

namespace cudalint {

/// A term whose expansion would be larger stays whole.
static constexpr size_t MaxProducts = 64;
static constexpr size_t MaxFactors = 8;

static bool createdBefore(const Term *A, const Term *B) {
  return A->Id < B->Id;
}

bool Polynomial::ProductOrder::operator()(const Product &A,
                                          const Product &B) const {
  return std::ranges::lexicographical_compare(A, B, createdBefore);
}

Polynomial::Polynomial(int64_t Constant) { add({}, Constant); }

Polynomial::Polynomial(const Term *Factor) { add({Factor}, 1); }

void Polynomial::add(const Product &Factors, int64_t Coefficient) {
  int64_t &Total = Products[Factors];
  Total = compute(Op::Add, Total, Coefficient);
  if (Total == 0)
    Products.erase(Factors);
}

Polynomial Polynomial::operator+(const Polynomial &Other) const {
  Polynomial Result = *this;
  for (const auto &[Factors, Coefficient] : Other.Products)
    Result.add(Factors, Coefficient);
  return Result;
}

Polynomial Polynomial::operator-(const Polynomial &Other) const {
  return *this + Other * Polynomial(-1);
}

Polynomial Polynomial::operator*(const Polynomial &Other) const {
  Polynomial Result;
  for (const auto &[Left, LeftCoefficient] : Products)
    for (const auto &[Right, RightCoefficient] : Other.Products) {
      Product Factors;
      std::ranges::merge(Left, Right, std::back_inserter(Factors),
                         createdBefore);
      Result.add(Factors, compute(Op::Mul, LeftCoefficient, RightCoefficient));
    }
  return Result;
}

std::optional<int64_t> Polynomial::constant() const {
  if (Products.empty())
    return 0;
  if (Products.size() == 1 && Products.begin()->first.empty())
    return Products.begin()->second;
  return std::nullopt;
}

bool Polynomial::mentions(const Term *Factor) const {
  return llvm::any_of(Products, [&](const auto &Entry) {
    return llvm::is_contained(Entry.first, Factor);
  });
}

unsigned Polynomial::inputs() const {
  unsigned Inputs = 0;
  for (const Product &Factors : llvm::make_first_range(Products))
    for (const Term *Factor : Factors)
      Inputs |= allInputs(Factor);
  return Inputs;
}

Polynomial Polynomial::coefficient(const Term *Factor) const {
  Polynomial Result;
  for (const auto &[Factors, Coefficient] : Products) {
    Product Others = Factors;
    const auto *Found = llvm::find(Others, Factor);
    if (Found == Others.end())
      continue;
    Others.erase(Found);
    Result.add(Others, Coefficient);
  }
  return Result;
}

std::pair<Polynomial::Sum, int64_t> Polynomial::splitConstant() const {
  Sum Varying = Products;
  const auto Constant = Varying.extract(Product());
  return {std::move(Varying), Constant ? Constant.mapped() : 0};
}

Polynomial Polynomial::without(const Term *Factor) const {
  Polynomial Result = *this;
  std::erase_if(Result.Products, [&](const auto &Entry) {
    return llvm::is_contained(Entry.first, Factor);
  });
  return Result;
}

std::optional<Polynomial> Polynomial::dividedBy(int64_t Divisor) const {
  if (Divisor == 0)
    return std::nullopt;
  Polynomial Result;
  for (const auto &[Factors, Coefficient] : Products) {
    if (compute(Op::Rem, Coefficient, Divisor) != 0)
      return std::nullopt;
    Result.add(Factors, compute(Op::Div, Coefficient, Divisor));
  }
  return Result;
}

std::optional<Polynomial>
Polynomial::dividedBy(const Polynomial &Divisor) const {
  if (Divisor.Products.empty())
    return std::nullopt;
  const auto &[Factors, Coefficient] = *Divisor.Products.rbegin();
  Polynomial Quotient;
  Polynomial Rest = *this;
  // Long division: each step takes the products that the leading one divides.
  for (size_t Step = 0; Step <= Products.size(); ++Step) {
    if (Rest.Products.empty())
      return Quotient;
    Polynomial Part = Rest;
    for (const Term *Factor : Factors)
      Part = Part.coefficient(Factor);
    const std::optional<Polynomial> Times = Part.dividedBy(Coefficient);
    if (!Times)
      break;
    Quotient = Quotient + *Times;
    Rest = Rest - *Times * Divisor;
  }
  return std::nullopt;
}

const Term *Polynomial::toTerm(Terms &T) const {
  const Term *Total = T.constant(0);
  for (const auto &[Factors, Coefficient] : Products) {
    const Term *Part = T.constant(Coefficient);
    for (const Term *Factor : Factors)
      Part = T.mul(Part, Factor);
    Total = T.add(Total, Part);
  }
  return Total;
}

static std::string nameOf(const Term *Factor) {
  if (Factor->is(Op::BlockDim) || Factor->is(Op::GridDim))
    return (Factor->is(Op::BlockDim) ? "blockDim." : "gridDim.") +
           std::string(1, "xyz"[Factor->Value]);
  return Factor->is(Op::Symbol) || Factor->is(Op::Load) ? Factor->About->Name
                                                        : "";
}

std::optional<std::string> Polynomial::spelling() const {
  std::string Text;
  std::vector<std::pair<Product, int64_t>> Ordered(Products.rbegin(),
                                                   Products.rend());
  std::ranges::stable_partition(
      Ordered, [](const auto &Entry) { return Entry.second > 0; });
  for (const auto &[Factors, Coefficient] : Ordered) {
    const uint64_t Magnitude = llvm::AbsoluteValue(Coefficient);
    llvm::SmallVector<std::string> Parts;
    if (Magnitude != 1 || Factors.empty())
      Parts.push_back(std::to_string(Magnitude));
    for (const Term *Factor : Factors)
      if (Parts.emplace_back(nameOf(Factor)).empty())
        return std::nullopt;
    if (!Text.empty())
      Text += Coefficient < 0 ? " - " : " + ";
    else if (Coefficient < 0)
      Text += "-";
    Text += llvm::join(Parts, " * ");
  }
  return Text.empty() ? "0" : Text;
}

Polynomial Expander::operator()(const Term *Root) {
  if (const auto Found = Known.find(Root); Found != Known.end())
    return Found->second;
  Polynomial Result = expand(Root);
  if (Result.products().size() > MaxProducts ||
      llvm::any_of(Result.products(), [](const auto &Entry) {
        return Entry.first.size() > MaxFactors;
      }))
    Result = Polynomial(Root);
  return Known[Root] = Result;
}

Polynomial Expander::expand(const Term *Root) {
  Expander &Expand = *this;
  const Term &T = *Root;
  if (const Term *Bound = Values.lookup(Root))
    return Expand(Bound);
  switch (T.Kind) {
  case Op::Constant:
    return Polynomial(T.Value);
  case Op::Add:
    return Expand(T[0]) + Expand(T[1]);
  case Op::Sub:
    return Expand(T[0]) - Expand(T[1]);
  case Op::Mul:
    return Expand(T[0]) * Expand(T[1]);
  case Op::Div:
    if (const auto Divisor = Expand(T[1]).constant())
      return Expand(T[0]).dividedBy(*Divisor).value_or(Polynomial(Root));
    break;
  case Op::Shr:
    if (const auto Bits = Expand(T[1]).constant();
        Bits && *Bits >= 0 && *Bits < 62)
      return Expand(T[0])
          .dividedBy(int64_t{1} << *Bits)
          .value_or(Polynomial(Root));
    break;
  case Op::Wrap:
    if (std::abs(T.Value) >= 32)
      return Expand(T[0]);
    break;
  case Op::Recurrence:
    if (const auto Step =
            Mode == CountIterations ? stepOf(Root) : std::nullopt) {
      Polynomial Result = Expand(T[0]);
      // The step may hold bound symbols and the variables of outer loops.
      for (const auto &[Factors, Coefficient] : Step->products()) {
        Polynomial Part = Polynomial(Coefficient) * Polynomial(Root);
        for (const Term *Factor : Factors)
          Part = Part * Expand(Factor);
        Result = Result + Part;
      }
      return Result;
    }
    break;
  default:
    break;
  }
  return Polynomial(Root);
}

bool changesIn(const Term *Root, const Loop &Repeated) {
  bool Changes = false;
  walk(Root, [&](const Term *Part) {
    Changes |= Part->Owner == &Repeated;
    // An enclosing loop's variable is fixed while this loop runs.
    for (const Loop *Outer = Repeated.Parent; Outer; Outer = Outer->Parent)
      if (Part->Owner == Outer)
        return false;
    return !Changes && Part->has(FromLoop);
  });
  return Changes;
}

std::optional<Polynomial> stepOf(const Term *Recurrent) {
  if (!Recurrent->Next)
    return std::nullopt;
  Polynomial Step = Expander()(Recurrent->Next) - Polynomial(Recurrent);
  for (const auto &Factors : llvm::make_first_range(Step.products()))
    for (const Term *Factor : Factors)
      if (changesIn(Factor, *Recurrent->Owner))
        return std::nullopt;
  return Step;
}

/// The iterations until `Room`, which starts above zero, has shrunk to zero.
static const Term *iterationsToFill(Polynomial Room, const Loop &Repeated,
                                    Terms &T) {
  Polynomial Shrinks;
  for (const Term *Variable : Repeated.Variables) {
    if (!Room.mentions(Variable))
      continue;
    const Polynomial Weight = Room.coefficient(Variable);
    const std::optional<Polynomial> Step = stepOf(Variable);
    if (!Step || !Weight.constant())
      return nullptr;
    Shrinks = Shrinks - Weight * *Step;
    Room = Room.without(Variable) + Weight * Expander()((*Variable)[0]);
  }
  if (Shrinks.constant().value_or(1) <= 0 ||
      changesIn(Room.toTerm(T), Repeated))
    return nullptr;
  const Term *RoundedUp = (Room + Shrinks - Polynomial(1)).toTerm(T);
  return T.binary(Op::Max, T.binary(Op::Div, RoundedUp, Shrinks.toTerm(T)),
                  T.constant(0));
}

const Term *tripCount(const Loop &Repeated, Terms &T) {
  const Term *Fewest = nullptr;
  for (const Term *Test : conjuncts(Repeated.Condition)) {
    const bool Differs = Test->is(Op::Not) && (*Test)[0]->is(Op::Equal);
    if (Differs)
      Test = (*Test)[0];
    else if (!Test->isComparison() || Test->is(Op::Equal))
      continue;
    Expander Expand;
    Polynomial Room = Expand((*Test)[1]) - Expand((*Test)[0]);
    if (Test->is(Op::LessEqual) || Test->is(Op::LessEqualUnsigned))
      Room = Room + Polynomial(1);
    if (const Term *Count = iterationsToFill(Room, Repeated, T))
      Fewest = Fewest ? T.binary(Op::Min, Fewest, Count) : Count;
  }
  return Fewest;
}

} // namespace cudalint
