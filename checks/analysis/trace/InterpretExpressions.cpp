#include "checks/analysis/trace/Interpreter.h"

using namespace clang;

namespace cudalint {

const Term *Interpreter::condition(const Expr *E) {
  return T.truth(evaluate(E));
}

const Term *Interpreter::evaluate(const Expr *E, const Term *Into) {
  if (!spendStep())
    return T.undefined();
  // After an error, a list of arguments may stand for an initializer.
  if (E->getType().isNull())
    return unknownValue(Context.IntTy, "code with errors");
  const Term *Value = nullptr;
  if (const Term *Other = standInFor(E))
    Value = Other;
  else if (const auto *Cast = dyn_cast<CastExpr>(E))
    Value = evaluateCast(Cast, Into);
  else if (const auto *Reference = dyn_cast<DeclRefExpr>(E))
    Value = isa<EnumConstantDecl>(Reference->getDecl())
                ? fold(E)
                : addressOf(Reference->getDecl());
  else if (const auto *Binary = dyn_cast<BinaryOperator>(E))
    Value = evaluateBinary(Binary, Into);
  else if (const auto *Unary = dyn_cast<UnaryOperator>(E))
    Value = evaluateUnary(Unary);
  else if (const auto *Member = dyn_cast<MemberExpr>(E))
    Value = addressOfMember(Member);
  else if (const auto *Invocation = dyn_cast<CallExpr>(E))
    Value = evaluateCall(Invocation, Into);
  else if (const auto *Construction = dyn_cast<CXXConstructExpr>(E))
    Value = construct(Construction, Into);
  else
    Value = evaluateOther(E, Into);
  if (Value && !Probing && E->isPRValue() && E->getType()->isScalarType())
    onValue(E, Value);
  if (Value)
    return Value;
  if (E->isPRValue() && isAggregate(E->getType()))
    return temporary(E->getType());
  return unknownValue(E->getType(), "an expression that is not modelled");
}

const Term *Interpreter::evaluateOther(const Expr *E, const Term *Into) {
  const QualType Type = E->getType();
  switch (E->getStmtClass()) {
  case Stmt::ParenExprClass:
  case Stmt::ExprWithCleanupsClass:
  case Stmt::CXXBindTemporaryExprClass:
    return evaluate(cast<Expr>(*E->child_begin()), Into);
  case Stmt::ConstantExprClass:
    return evaluate(cast<ConstantExpr>(E)->getSubExpr(), Into);
  case Stmt::CXXDefaultArgExprClass:
    return evaluate(cast<CXXDefaultArgExpr>(E)->getExpr(), Into);
  case Stmt::CXXDefaultInitExprClass:
    return evaluate(cast<CXXDefaultInitExpr>(E)->getExpr(), Into);
  case Stmt::CXXRewrittenBinaryOperatorClass:
    return evaluate(cast<CXXRewrittenBinaryOperator>(E)->getSemanticForm());
  case Stmt::SubstNonTypeTemplateParmExprClass: {
    const auto *Argument = cast<SubstNonTypeTemplateParmExpr>(E);
    if (!GuessedArguments || !Type->isIntegralOrEnumerationType())
      return evaluate(Argument->getReplacement(), Into);
    const NamedDecl *Parameter = Argument->getParameter();
    const Term *&Symbol = TemplateArguments[Parameter];
    if (!Symbol)
      Symbol = T.symbol({.Name = Parameter->getNameAsString(), .Type = Type});
    return Symbol;
  }
  case Stmt::ArraySubscriptExprClass: {
    const auto *Subscript = cast<ArraySubscriptExpr>(E);
    const Term *Array = evaluate(Subscript->getBase());
    const Term *Index = evaluate(Subscript->getIdx());
    onStep({E, Top->Path, Array, Index, Type});
    return advance(Array, Subscript->getBase()->getType(), Index);
  }
  case Stmt::BinaryConditionalOperatorClass:
  case Stmt::ConditionalOperatorClass: {
    const auto *Choice = cast<AbstractConditionalOperator>(E);
    if (const auto *Elvis = dyn_cast<BinaryConditionalOperator>(E)) {
      const Term *Common = evaluate(Elvis->getCommon());
      OpaqueValues[Elvis->getOpaqueValue()] = Common;
    }
    return branch(
        condition(Choice->getCond()),
        [&] { return evaluate(Choice->getTrueExpr(), Into); },
        [&] { return evaluate(Choice->getFalseExpr(), Into); });
  }
  case Stmt::OpaqueValueExprClass:
    if (const Term *Value = OpaqueValues.lookup(E))
      return Value;
    if (const Expr *Source = cast<OpaqueValueExpr>(E)->getSourceExpr())
      return evaluate(Source, Into);
    return nullptr;
  case Stmt::PseudoObjectExprClass: {
    const Expr *Result = cast<PseudoObjectExpr>(E)->getResultExpr();
    return Result ? evaluate(Result) : nullptr;
  }
  case Stmt::CXXThisExprClass:
    return This;
  case Stmt::MaterializeTemporaryExprClass:
  case Stmt::CompoundLiteralExprClass: {
    const Term *Address = temporary(Type);
    initialize(Address, Type, cast<Expr>(*E->child_begin()));
    return E->isGLValue() || isAggregate(Type) ? Address
                                               : load(E, Address, Type);
  }
  case Stmt::InitListExprClass: {
    const auto *List = cast<InitListExpr>(E);
    if (List->isSemanticForm() && List->isTransparent())
      return evaluate(List->getInit(0), Into);
    if (!isAggregate(Type))
      return List->getNumInits() ? evaluate(List->getInit(0)) : T.constant(0);
    const Term *Address = Into ? Into : temporary(Type);
    initializeList(Address, Type, List->inits(),
                   List->getInitializedFieldInUnion());
    return Address;
  }
  case Stmt::LambdaExprClass: {
    const auto *Lambda = cast<LambdaExpr>(E);
    const Term *Closure = Into ? Into : temporary(Type);
    initializeList(Closure, Type,
                   {Lambda->capture_init_begin(), Lambda->capture_init_end()},
                   nullptr);
    return Closure;
  }
  case Stmt::ImplicitValueInitExprClass:
  case Stmt::CXXScalarValueInitExprClass:
  case Stmt::CXXNullPtrLiteralExprClass:
  case Stmt::GNUNullExprClass:
    if (!isAggregate(Type))
      return Type->isFloatingType() ? T.real(0) : T.constant(0);
    Into = Into ? Into : temporary(Type);
    zero(Into, Type);
    return Into;
  case Stmt::CXXNewExprClass: {
    const auto *New = cast<CXXNewExpr>(E);
    const Term *Object = unknownValue(Type, "memory from 'new'");
    if (!New->isArray() && New->hasInitializer() && Objects.follows(Object))
      initialize(Object, New->getAllocatedType(), New->getInitializer());
    return Object;
  }
  case Stmt::RecoveryExprClass: {
    if (Running == Side::Device)
      return nullptr;
    // Lost code does to its operands what any unknown function may.
    SmallVector<const Expr *> Operands;
    for (const Expr *Operand : cast<RecoveryExpr>(E)->subExpressions())
      if (!Operand->getType().isNull() && !Operand->isTypeDependent() &&
          !Operand->hasPlaceholderType() &&
          !Operand->getType()->isFunctionType())
        Operands.push_back(Operand);
    Call Lost{.Site = E, .ArgumentSites = Operands};
    for (const Expr *Operand : Operands)
      Lost.Arguments.push_back(evaluate(Operand));
    const Term *Value = isDead() ? T.undefined() : skipCall(Lost);
    return E->isPRValue() && isAggregate(Type) ? nullptr : Value;
  }
  case Stmt::CXXThrowExprClass:
    Guard = T.constant(0);
    return T.undefined();
  case Stmt::StmtExprClass: {
    const CompoundStmt *Body = cast<StmtExpr>(E)->getSubStmt();
    const auto *Last = dyn_cast_or_null<Expr>(Body->body_back());
    for (const Stmt *Child : Body->body())
      if (Child != Last)
        run(Child);
    return Last && !isDead() ? evaluate(Last, Into) : nullptr;
  }
  case Stmt::UnaryExprOrTypeTraitExprClass: {
    const Term *Size = fold(E);
    const bool Marks =
        Running == Side::Host && Size &&
        cast<UnaryExprOrTypeTraitExpr>(E)->getKind() == UETT_SizeOf;
    return Marks ? T.bytes(Size->Value, Size->Value) : Size;
  }
  case Stmt::StringLiteralClass:
  case Stmt::PredefinedExprClass:
    return T.region({.Type = Type, .Memory = Space::Constant});
  default:
    return E->isPRValue() ? fold(E) : nullptr;
  }
}

/// In `c ? a[i] : b`, each arm is an access of its own, perhaps to another kind
/// of memory.
const Term *Interpreter::loadChosen(const Expr *Object, QualType Type) {
  const auto *Choice =
      dyn_cast<ConditionalOperator>(Object->IgnoreParenNoopCasts(Context));
  if (!Choice || !Choice->isGLValue() || isAggregate(Type) ||
      !ASTContext::hasSameUnqualifiedType(Choice->getType(), Type))
    return load(Object, evaluate(Object), Type);
  return branch(
      condition(Choice->getCond()),
      [&] { return loadChosen(Choice->getTrueExpr(), Type); },
      [&] { return loadChosen(Choice->getFalseExpr(), Type); });
}

const Term *Interpreter::evaluateCast(const CastExpr *Cast, const Term *Into) {
  const Expr *Operand = Cast->getSubExpr();
  const QualType From = Operand->getType();
  const QualType To = Cast->getType();
  switch (Cast->getCastKind()) {
  case CK_LValueToRValue:
  case CK_LValueToRValueBitCast:
    return loadChosen(Operand, To);
  case CK_IntegralCast:
  case CK_IntegralToBoolean:
  case CK_IntegralToFloating:
  case CK_FloatingToIntegral:
  case CK_FloatingToBoolean:
  case CK_PointerToBoolean:
    return convert(evaluate(Operand), From, To);
  case CK_DerivedToBase:
  case CK_UncheckedDerivedToBase: {
    const Term *Address = evaluate(Operand);
    QualType Derived = From->isPointerType() ? From->getPointeeType() : From;
    for (const CXXBaseSpecifier *Base : Cast->path()) {
      Address = T.add(Address, Types.offsetOfBase(Derived, Base->getType()));
      Derived = Base->getType();
    }
    return Address;
  }
  case CK_NoOp:
  case CK_ConstructorConversion:
  case CK_UserDefinedConversion:
    return evaluate(Operand, Into);
  default:
    return evaluate(Operand);
  }
}

const Term *Interpreter::evaluateUnary(const UnaryOperator *Unary) {
  const Expr *Operand = Unary->getSubExpr();
  const QualType Type = Operand->getType();
  const bool IsReal = Type->isFloatingType();
  const Term *Value = evaluate(Operand);
  if (Unary->isIncrementDecrementOp()) {
    const Term *Old = load(Operand, Value, Type);
    const Term *New =
        arithmetic(Unary->isIncrementOp() ? BO_Add : BO_Sub, Old, Type,
                   IsReal ? T.real(1) : T.constant(1), Context.IntTy);
    store(Operand, Value, Type, New);
    if (Unary->isPostfix())
      return Old;
    return Unary->isGLValue() ? Value : New;
  }
  switch (Unary->getOpcode()) {
  case UO_Minus:
    return IsReal ? T.binary(Op::RealMul, Value, T.real(-1)) : T.mul(Value, -1);
  case UO_Not:
    return T.binary(Op::Xor, Value, T.constant(-1));
  case UO_LNot:
    return T.negate(T.truth(Value));
  default:
    return Value;
  }
}

const Term *Interpreter::evaluateAssignment(const BinaryOperator *Assignment) {
  const Expr *Target = Assignment->getLHS();
  const Expr *Source = Assignment->getRHS();
  const QualType Type = Target->getType();
  const Term *Value = evaluate(Source);
  const Term *Address = evaluate(Target);
  if (const auto *Compound = dyn_cast<CompoundAssignOperator>(Assignment)) {
    const QualType Wide = Compound->getComputationLHSType();
    Value = convert(
        operate(
            Compound,
            BinaryOperator::getOpForCompoundAssignment(Compound->getOpcode()),
            convert(load(Target, Address, Type), Type, Wide), Wide, Value),
        Compound->getComputationResultType(), Type);
  }
  if (isAggregate(Type))
    copy(Target, Address, Source, Value, Type);
  else
    store(Target, Address, Type, Value,
          isa<CompoundAssignOperator>(Assignment) ? Assignment : Source);
  return Assignment->isGLValue() ? Address : Value;
}

const Term *Interpreter::evaluateBinary(const BinaryOperator *Binary,
                                        const Term *Into) {
  if (Binary->isAssignmentOp())
    return evaluateAssignment(Binary);
  const Expr *Right = Binary->getRHS();
  const Term *Left = evaluate(Binary->getLHS());
  if (Binary->isCommaOp())
    return evaluate(Right, Into);
  if (!Binary->isLogicalOp())
    return operate(Binary, Binary->getOpcode(), Left,
                   Binary->getLHS()->getType(), evaluate(Right));

  const bool IsAnd = Binary->getOpcode() == BO_LAnd;
  Left = T.truth(Left);
  const Term *Second = T.constant(IsAnd);
  branch(
      IsAnd ? Left : T.negate(Left), [&] { return Second = condition(Right); },
      [] { return nullptr; });
  return T.binary(IsAnd ? Op::LogicalAnd : Op::LogicalOr, Left, Second);
}

} // namespace cudalint
