// Follows a buffer through the functions that return it and through casts.
//
//   Particle *data() { return static_cast<Particle *>(memory); }
//
//   ParticleArrays data() { return memory; }

#include "checks/access/structs/SoaConversion.h"
#include "checks/analysis/ast/Source.h"

using namespace clang;

namespace cudalint {

QualType SoaConversion::typeOf(const ValueDecl *Variable) {
  const auto *Function = dyn_cast<FunctionDecl>(Variable);
  return Function ? Function->getReturnType() : Variable->getType();
}

bool SoaConversion::mayCarry(QualType Type) const {
  // Nothing would give a `void *` its template arguments.
  return isPointerToElement(Type) ||
         (Type->isVoidPointerType() && !Arrays.isTemplate() &&
          Extent != DeviceCode);
}

static bool isInLambda(const Stmt *S, const Mentions &Code) {
  while (S && !isa<LambdaExpr>(S))
    S = Code.parent(S);
  return S != nullptr;
}

void SoaConversion::followResult(const FunctionDecl *Function) {
  const std::string Name = "'" + Function->getNameAsString() + "'";
  const auto *Method = dyn_cast<CXXMethodDecl>(Function);
  const bool IsShared = Function->isExternallyVisible() &&
                        !Function->isExternC() &&
                        share(Function, Function->hasBody());
  if ((!Function->hasBody() && !IsShared) || !Function->getIdentifier() ||
      (Method && Method->isVirtual()) ||
      Function->getDescribedFunctionTemplate() ||
      Function->isFunctionTemplateSpecialization() ||
      !typeOf(Function)->isPointerType())
    return Edits.refuse("the buffer is the result of " + Name +
                        ", which cannot be changed");
  if (!IsShared && !isPrivateToUnit(Function))
    return Edits.refuse("other files may call " + Name);

  // Only an instantiation shows what a template's names stand for.
  bool IsCompiled = !Function->hasBody();
  for (const auto &[Instance, Known] : Unit.index().functions()) {
    if (writtenForm(Instance) != Function)
      continue;
    IsCompiled = true;
    if (Known.Damaged || hasConditional(Function->getSourceRange(), Context))
      return Edits.refuse("not all that " + Name + " may return is in view");
    forEach<ReturnStmt>(Instance->getBody(), [&](const ReturnStmt *Return) {
      if (!isInLambda(Return, Code))
        joinSource(Return->getRetValue());
    });
  }
  if (!IsCompiled)
    return Edits.refuse("not all that " + Name + " may return is in view");

  for (const Expr *Mention : Code.of(Function)) {
    const Expr *Callee = Code.outermost(Mention);
    const auto *Call = dyn_cast_or_null<CallExpr>(Code.parent(Callee));
    if (!Call || Call->getCallee() != Callee)
      return Edits.refuse("the address of " + Name + " is taken");
    followVariable(Call);
  }
}

bool SoaConversion::followReturn(const Stmt *Around) {
  if (!isa<ReturnStmt>(Around) || isInLambda(Around, Code))
    return false;
  join(Code.holder(Around));
  return true;
}

bool SoaConversion::dropCast(const Stmt *S) {
  const auto *Cast = dyn_cast<CastExpr>(S);
  const auto IsCarrier = [&](const Expr *E) {
    return E->getType()->isPointerType() && mayCarry(E->getType());
  };
  if (!Cast || !IsCarrier(Cast) || !IsCarrier(Cast->getSubExprAsWritten()))
    return false;
  if (const auto *Plain = dyn_cast<CStyleCastExpr>(Cast)) {
    Edits.overwrite({Edits.spanOf(Plain->getLParenLoc()).Begin,
                     Edits.spanOf(Plain->getSubExpr()).Begin},
                    "");
  } else if (const auto *Named = dyn_cast<CXXNamedCastExpr>(Cast)) {
    const Span Whole = Edits.spanOf(Named);
    const Span Operand = Edits.spanOf(Named->getSubExpr());
    const bool IsTight = isa<DeclRefExpr, MemberExpr, CallExpr, ParenExpr>(
        Named->getSubExprAsWritten());
    Edits.overwrite({Whole.Begin, Operand.Begin}, IsTight ? "" : "(");
    if (IsTight)
      Edits.overwrite({Operand.End, Whole.End}, "");
  }
  return !isa<CXXFunctionalCastExpr, BuiltinBitCastExpr>(Cast);
}

} // namespace cudalint
