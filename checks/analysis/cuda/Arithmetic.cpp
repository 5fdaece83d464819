#include "checks/analysis/cuda/Arithmetic.h"
#include "clang/AST/ASTContext.h"

using namespace clang;

namespace cudalint {

namespace {

/// The operations on the bits of one word, from shifts and masks.
struct Word {
  Terms &T;
  int64_t Bits;

  const Term *masked(const Term *Value, uint64_t Mask) const {
    return T.binary(Op::And, Value,
                    T.constant(static_cast<int64_t>(Mask >> (64 - Bits))));
  }

  const Term *shifted(Op Way, const Term *Value, int64_t By) const {
    return T.binary(Way, Value, T.constant(By));
  }

  /// Joins the halves of each pair of bits, then of each four, and so on.
  const Term *fold(const Term *Value, bool Exchanges) const {
    for (int64_t Half = 1; Half < Bits; Half *= 2) {
      const uint64_t Mask = UINT64_MAX / ((uint64_t{1} << Half) + 1);
      const Term *Low = masked(Value, Mask);
      Value = T.add(Exchanges ? shifted(Op::Shl, Low, Half) : Low,
                    masked(shifted(Op::Shr, Value, Half), Mask));
    }
    return Value;
  }

  const Term *count(const Term *Value) const { return fold(Value, false); }
  const Term *reverse(const Term *Value) const { return fold(Value, true); }

  const Term *first(const Term *Value) const {
    return T.select(T.truth(Value),
                    count(T.binary(Op::Xor, Value, T.add(Value, -1))),
                    T.constant(0));
  }

  const Term *leadingZeros(const Term *Value) const {
    for (int64_t By = 1; By < Bits; By *= 2)
      Value = T.binary(Op::Or, Value, shifted(Op::Shr, Value, By));
    return T.binary(Op::Sub, T.constant(Bits), count(Value));
  }
};

} // namespace

const Term *callArithmetic(Terms &T, const FunctionDecl *Function,
                           ArrayRef<const Term *> Arguments) {
  const Intrinsic Meaning = intrinsicOf(Function);
  if (Meaning == Intrinsic::None || Arguments.empty() ||
      Function->getNumParams() == 0)
    return nullptr;
  const Term *First = Arguments[0];
  if (Meaning == Intrinsic::Identity)
    return First;

  const QualType Operand = Function->getParamDecl(0)->getType();
  if (Meaning == Intrinsic::Floor || Meaning == Intrinsic::Ceil) {
    if (!Operand->isFloatingType())
      return Operand->isIntegerType() ? T.unary(Op::ToReal, First) : nullptr;
    return T.unary(Meaning == Intrinsic::Floor ? Op::Floor : Op::Ceil, First);
  }
  if (!Operand->isIntegerType() || !Function->getReturnType()->isIntegerType())
    return nullptr;
  const Word Bits{
      T, static_cast<int64_t>(Function->getASTContext().getTypeSize(Operand))};
  switch (Meaning) {
  case Intrinsic::CountBits:
    return Bits.count(First);
  case Intrinsic::FirstBit:
    return Bits.first(First);
  case Intrinsic::LeadingZeros:
    return Bits.leadingZeros(First);
  case Intrinsic::ReverseBits:
    return Bits.reverse(First);
  case Intrinsic::Minimum:
    return T.binary(Op::Min, First, Arguments.back());
  case Intrinsic::Maximum:
    return T.binary(Op::Max, First, Arguments.back());
  case Intrinsic::Absolute:
    return T.binary(Op::Max, First, T.mul(First, -1));
  case Intrinsic::Multiply:
    return T.mul(First, Arguments.back());
  default:
    return nullptr;
  }
}

} // namespace cudalint
