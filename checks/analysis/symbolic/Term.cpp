#include "checks/analysis/symbolic/Term.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"
#include <algorithm>
#include <bit>
#include <cmath>

namespace cudalint {

llvm::ArrayRef<const Term *> Term::operands() const {
  return llvm::ArrayRef(Operands).take_while(
      [](const Term *Operand) { return Operand != nullptr; });
}

static int64_t computeReal(Op Kind, double X, double Y) {
  const auto Bits = [](double Value) { return std::bit_cast<int64_t>(Value); };
  switch (Kind) {
  case Op::RealAdd:
    return Bits(X + Y);
  case Op::RealSub:
    return Bits(X - Y);
  case Op::RealMul:
    return Bits(X * Y);
  case Op::RealDiv:
    return Bits(Y == 0 ? 0 : X / Y);
  case Op::RealLess:
    return X < Y;
  case Op::Floor:
    return Bits(std::floor(X));
  case Op::Ceil:
    return Bits(std::ceil(X));
  case Op::ToInteger:
    return std::fabs(X) < 0x1p62 ? static_cast<int64_t>(X) : 0;
  default:
    llvm_unreachable("not an operation on values");
  }
}

int64_t compute(Op Kind, int64_t A, int64_t B) {
  const auto UA = static_cast<uint64_t>(A);
  const auto UB = static_cast<uint64_t>(B);
  switch (Kind) {
  case Op::Add:
    return static_cast<int64_t>(UA + UB);
  case Op::Sub:
    return static_cast<int64_t>(UA - UB);
  case Op::Mul:
    return static_cast<int64_t>(UA * UB);
  case Op::Div:
    if (B == -1)
      return static_cast<int64_t>(-UA);
    return B == 0 ? 0 : A / B;
  case Op::Rem:
    return B == 0 || B == -1 ? 0 : A % B;
  case Op::Shl:
    return UB < 64 ? static_cast<int64_t>(UA << UB) : 0;
  case Op::Shr:
    return UB < 64 ? A >> UB : 0;
  case Op::And:
    return A & B;
  case Op::Or:
    return A | B;
  case Op::Xor:
    return A ^ B;
  case Op::Min:
    return std::min(A, B);
  case Op::Max:
    return std::max(A, B);
  case Op::Wrap:
    return B < 0 ? llvm::SignExtend64(UA, -B)
                 : A & llvm::maskTrailingOnes<uint64_t>(B);
  case Op::Less:
    return A < B;
  case Op::LessEqual:
    return A <= B;
  case Op::LessUnsigned:
    return UA < UB;
  case Op::LessEqualUnsigned:
    return UA <= UB;
  case Op::Equal:
    return A == B;
  case Op::Not:
    return A == 0;
  case Op::LogicalAnd:
    return A != 0 && B != 0;
  case Op::LogicalOr:
    return A != 0 || B != 0;
  case Op::ToReal:
    return std::bit_cast<int64_t>(static_cast<double>(A));
  default:
    return computeReal(Kind, std::bit_cast<double>(A),
                       std::bit_cast<double>(B));
  }
}

void walk(llvm::ArrayRef<const Term *> Roots,
          llvm::function_ref<bool(const Term *)> Visit) {
  llvm::DenseSet<const Term *> Seen;
  llvm::SmallVector<const Term *, 32> Pending(llvm::reverse(Roots));
  while (!Pending.empty()) {
    const Term *Current = Pending.pop_back_val();
    if (!Current || !Seen.insert(Current).second || !Visit(Current))
      continue;
    Pending.push_back(Current->Next);
    if (Current->is(Op::ExitValue))
      Pending.append(
          {(*Current)[0]->Owner->Condition, (*Current)[0]->Owner->Breaks});
    llvm::append_range(Pending, llvm::reverse(Current->operands()));
  }
}

std::vector<const Term *> alternativesOf(const Term *Value) {
  std::vector<const Term *> Found;
  walk(Value, [&](const Term *Part) {
    if (Part->is(Op::Select) || Part->is(Op::Recurrence) ||
        Part->is(Op::ExitValue))
      return true;
    Found.push_back(Part);
    return false;
  });
  return Found;
}

unsigned allInputs(const Term *Root) {
  unsigned Inputs = 0;
  walk(Root, [&](const Term *Part) {
    Inputs |= Part->Inputs;
    return Part->has(FromLoop);
  });
  return Inputs;
}

bool isExact(const Term *Root) {
  bool Exact = true;
  walk(Root, [&](const Term *Part) {
    Exact &= !Part->is(Op::Data) && !Part->has(FromUnknown);
    return Exact;
  });
  return Exact;
}

std::vector<const Term *> conjuncts(const Term *Guard) {
  std::vector<const Term *> Conditions;
  walk(Guard, [&](const Term *Part) {
    if (!Part->is(Op::LogicalAnd) && !Part->isConstant(1))
      Conditions.push_back(Part);
    return Part->is(Op::LogicalAnd);
  });
  return Conditions;
}

int64_t sizeFactorOf(const Term *Root) {
  int64_t Size = 0;
  walk(Root, [&](const Term *Part) {
    Size = std::max(Size, Part->SizeFactor);
    return llvm::is_contained({Op::Add, Op::Sub, Op::Mul, Op::Min, Op::Max},
                              Part->Kind);
  });
  return Size;
}

std::pair<const Term *, int64_t> splitAddress(const Term *Address) {
  if (Address->is(Op::Add) && (*Address)[1]->is(Op::Constant))
    return {(*Address)[0], (*Address)[1]->Value};
  return {Address, 0};
}

} // namespace cudalint
