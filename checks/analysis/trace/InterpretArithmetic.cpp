#include "checks/analysis/trace/Interpreter.h"

using namespace clang;

namespace cudalint {

namespace {
struct Operation {
  BinaryOperatorKind Operator;
  Op Integer;
  Op Real;
};
} // namespace

static constexpr Operation Operations[] = {
    {BO_Add, Op::Add, Op::RealAdd}, {BO_Sub, Op::Sub, Op::RealSub},
    {BO_Mul, Op::Mul, Op::RealMul}, {BO_Div, Op::Div, Op::RealDiv},
    {BO_Rem, Op::Rem, Op::Opaque},  {BO_Shl, Op::Shl, Op::Opaque},
    {BO_Shr, Op::Shr, Op::Opaque},  {BO_And, Op::And, Op::Opaque},
    {BO_Or, Op::Or, Op::Opaque},    {BO_Xor, Op::Xor, Op::Opaque},
    {BO_EQ, Op::Equal, Op::Equal},  {BO_LT, Op::Less, Op::RealLess},
};

const Term *Interpreter::advance(const Term *Pointer, QualType PointerType,
                                 const Term *Elements) {
  const QualType Element = PointerType->getPointeeType();
  if (Element.isNull() || Element->isVoidType())
    return T.add(Pointer, Elements);
  const int64_t Size = Types.sizeOf(Element);
  return T.add(Pointer,
               Size ? T.mul(Elements, Size)
                    : unknownValue(Context.IntTy, "a type of unknown size"));
}

const Term *Interpreter::arithmetic(BinaryOperatorKind Operator,
                                    const Term *Left, QualType LeftType,
                                    const Term *Right, QualType RightType) {
  const bool IsReal = LeftType->isFloatingType();
  const bool IsUnsigned = LeftType->isUnsignedIntegerType();
  switch (Operator) {
  case BO_GT:
    return arithmetic(BO_LT, Right, RightType, Left, LeftType);
  case BO_GE:
    return arithmetic(BO_LE, Right, RightType, Left, LeftType);
  case BO_NE:
    return T.negate(arithmetic(BO_EQ, Left, LeftType, Right, RightType));
  case BO_LE:
    if (IsReal)
      return T.negate(T.binary(Op::RealLess, Right, Left));
    return T.binary(IsUnsigned ? Op::LessEqualUnsigned : Op::LessEqual, Left,
                    Right);
  case BO_LT:
    if (IsUnsigned)
      return T.binary(Op::LessUnsigned, Left, Right);
    break;
  case BO_Add:
    if (LeftType->isPointerType())
      return advance(Left, LeftType, Right);
    if (RightType->isPointerType())
      return advance(Right, RightType, Left);
    break;
  case BO_Sub:
    if (RightType->isPointerType())
      return T.binary(Op::Div, T.binary(Op::Sub, Left, Right),
                      advance(T.constant(0), RightType, T.constant(1)));
    if (LeftType->isPointerType())
      return advance(Left, LeftType, T.mul(Right, -1));
    break;
  case BO_Div:
  case BO_Rem:
  case BO_Shr:
    // These are the operations that bring lost high bits into view.
    if (IsUnsigned && Left->MayWrap && Types.sizeOf(LeftType) == 4)
      Left = T.wrap(Left, 32, false);
    break;
  default:
    break;
  }
  for (const Operation &Known : Operations)
    if (const Op Kind = IsReal ? Known.Real : Known.Integer;
        Known.Operator == Operator && Kind != Op::Opaque)
      return T.binary(Kind, Left, Right);
  return T.opaque(Operator, {Left, Right});
}

const Term *Interpreter::operate(const BinaryOperator *Site,
                                 BinaryOperatorKind Operator, const Term *Left,
                                 QualType LeftType, const Term *Right) {
  const QualType RightType = Site->getRHS()->getType();
  const Term *Result = arithmetic(Operator, Left, LeftType, Right, RightType);
  if (BinaryOperator::isAdditiveOp(Operator) && LeftType->isFloatingType())
    onRealSum(Left, Right);
  if (Result->is(Op::Div))
    Shared.Divisions.try_emplace(Result, Site);
  if (BinaryOperator::isAdditiveOp(Operator) &&
      Site->getType()->isPointerType()) {
    if (RightType->isPointerType())
      std::swap(Left, Right);
    onStep({Site, Top->Path, Left, Right, Site->getType()->getPointeeType()});
  }
  return Result;
}

const Term *Interpreter::convert(const Term *Value, QualType From,
                                 QualType To) {
  if (To->isBooleanType())
    return T.truth(Value);
  if (To->isFloatingType())
    return From->isFloatingType() ? Value : T.unary(Op::ToReal, Value);
  if (From->isFloatingType())
    return T.unary(Op::ToInteger, Value);
  const int64_t Size = Types.sizeOf(To);
  if (!To->isIntegralOrEnumerationType() || Size == 0 || Size > 4)
    return Value;
  if (Value->is(Op::Constant) || (Size < 4 && Size < Types.sizeOf(From)))
    return T.wrap(Value, 8 * Size, To->isSignedIntegerOrEnumerationType());
  return Value;
}

/// The value of a constant expression, else null.
const Term *Interpreter::fold(const Expr *E) {
  Expr::EvalResult Result;
  if (E->isValueDependent() || E->isTypeDependent() ||
      !E->EvaluateAsRValue(Result, Context) || Result.HasSideEffects)
    return nullptr;
  if (Result.Val.isInt())
    return T.constant(Result.Val.getInt().extOrTrunc(64).getSExtValue());
  if (!Result.Val.isFloat())
    return nullptr;
  llvm::APFloat Value = Result.Val.getFloat();
  bool Inexact = false;
  Value.convert(llvm::APFloat::IEEEdouble(), llvm::APFloat::rmNearestTiesToEven,
                &Inexact);
  return T.real(Value.convertToDouble());
}

} // namespace cudalint
