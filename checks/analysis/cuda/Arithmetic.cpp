#include "checks/analysis/cuda/Arithmetic.h"

using namespace clang;

namespace cudalint {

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
  switch (Meaning) {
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
