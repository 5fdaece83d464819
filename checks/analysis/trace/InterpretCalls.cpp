#include "checks/analysis/ast/Source.h"
#include "checks/analysis/trace/Interpreter.h"
#include "clang/AST/ASTLambda.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cudalint {

static constexpr unsigned MaxCallDepth = 48;

/// Standard functions that only change how their argument is referred to.
static bool isIdentity(const FunctionDecl *Function) {
  return Function->getNumParams() == 1 && namespaceOf(Function) == "std" &&
         llvm::is_contained({"move", "forward", "addressof", "as_const"},
                            nameOf(Function));
}

const Term *Interpreter::evaluateCall(const CallExpr *E, const Term *Into) {
  Call C{.Site = E,
         .Callee = E->getDirectCallee(),
         .ArgumentSites = {E->getArgs(), E->getNumArgs()}};
  if (C.Callee && C.Callee->isConstexpr() && E->isPRValue()) {
    // Host code's sizes must show their `sizeof`, and guesses stay symbols.
    const bool OnlyValueCounts = Running == Side::Device && !GuessedArguments &&
                                 E->getType()->isIntegralOrEnumerationType();
    if (OnlyValueCounts || (isLibrary(C.Callee) && E->getNumArgs() == 0)) {
      const auto [Known, IsNew] = Shared.Folded.try_emplace(E);
      if (IsNew)
        Known->second = fold(E);
      if (Known->second)
        return Known->second;
    }
  }

  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(C.Callee);
  if (const auto *Member =
          dyn_cast<MemberExpr>(E->getCallee()->IgnoreParenImpCasts());
      Method && Member)
    C.ObjectSite = Member->getBase();
  else if (Method && isa<CXXOperatorCallExpr>(E))
    C.ObjectSite = C.ArgumentSites.consume_front();
  if (C.ObjectSite)
    C.Object = evaluate(C.ObjectSite);
  if (!C.Callee)
    if (C.Pointer = evaluate(E->getCallee()); C.Pointer->is(Op::Region))
      C.Callee = dyn_cast_or_null<FunctionDecl>(C.Pointer->About->Declaration);
  for (const Expr *Argument : C.ArgumentSites)
    C.Arguments.push_back(evaluate(Argument));

  if (Method && Method->isTrivial() && C.Object && C.Arguments.size() == 1) {
    copy(C.ObjectSite, C.Object, C.ArgumentSites[0], C.Arguments[0],
         C.ArgumentSites[0]->getType());
    return C.Object;
  }
  if (C.Callee && isIdentity(C.Callee))
    return C.Arguments[0];
  if (E->isPRValue() && isAggregate(E->getType()))
    C.Result = Into ? Into : temporary(E->getType());
  const Term *Value = invoke(C);
  return C.Result ? C.Result : Value;
}

const Term *Interpreter::construct(const CXXConstructExpr *E,
                                   const Term *Into) {
  const QualType Type = E->getType();
  Call C{.Site = E,
         .Callee = E->getConstructor(),
         .Object = Into ? Into : temporary(Type),
         .ArgumentSites = {E->getArgs(), E->getNumArgs()}};
  for (const Expr *Argument : C.ArgumentSites)
    C.Arguments.push_back(evaluate(Argument));
  if (E->requiresZeroInitialization())
    zero(C.Object, Type);
  if (!C.Callee->isTrivial() && !Type->isArrayType())
    invoke(C);
  else if (C.Arguments.size() == 1)
    copy(E, C.Object, C.ArgumentSites[0], C.Arguments[0], Type);
  return C.Object;
}

const Term *Interpreter::invoke(Call &C) {
  if (isDead())
    return T.undefined();
  if (C.Callee && C.Callee->isNoReturn()) {
    Guard = T.constant(0);
    return T.undefined();
  }
  if (const Term *Value = modelCall(C))
    return Value;
  if (const auto *Method = dyn_cast_or_null<CXXMethodDecl>(C.Callee);
      Method && Method->isVirtual() && !Method->hasAttr<FinalAttr>()) {
    const FunctionDecl *Overrider = overriderFor(C);
    C.IsDispatched = !Overrider;
    if (!Overrider)
      return skipCall(C);
    C.Callee = Overrider;
  }

  const FunctionDecl *Definition = nullptr;
  if (!C.Callee || !C.Callee->hasBody(Definition) || !Definition->getBody() ||
      !shouldFollow(Definition))
    return skipCall(C);
  if (Top->Depth >= MaxCallDepth) {
    if (!isOthersCode(Definition))
      Cutoff =
          "its calls nest more than " + std::to_string(MaxCallDepth) + " deep";
    return skipCall(C);
  }
  for (const Frame *Active = Top; Active; Active = Active->Caller)
    if (Active->Path->Function == Definition)
      return skipCall(C);
  C.Callee = Definition;
  return enter(C);
}

void Interpreter::bindCaptures(const CXXMethodDecl *Operator) {
  llvm::DenseMap<const ValueDecl *, FieldDecl *> Captures;
  FieldDecl *CapturedThis = nullptr;
  Operator->getParent()->getCaptureFields(Captures, CapturedThis);
  const Term *Closure = This;
  const auto AddressOf = [&](const FieldDecl *Field, bool IsPointer) {
    const Term *Address = T.add(Closure, Types.offsetOf(Field));
    return IsPointer
               ? peek(Address, Field->getType(), [] { return std::string(); })
               : Address;
  };
  for (const FieldDecl *Field : Operator->getParent()->fields()) {
    if (Field == CapturedThis)
      This = AddressOf(Field, Field->getType()->isPointerType());
    for (const auto &[Variable, Holder] : Captures)
      if (Holder == Field)
        Top->Variables[Variable] =
            AddressOf(Field, Field->getType()->isReferenceType());
  }
}

void Interpreter::runInitializers(const CXXConstructorDecl *Constructor) {
  const QualType Class = Constructor->getFunctionObjectParameterType();
  for (const CXXCtorInitializer *Init : Constructor->inits()) {
    int64_t Offset = 0;
    QualType Type = Class;
    if (Init->isBaseInitializer()) {
      Type = QualType(Init->getBaseClass(), 0);
      Offset = Types.offsetOfBase(Class, Type);
    } else if (const FieldDecl *Field = Init->getAnyMember()) {
      Type = Field->getType();
      if (const IndirectFieldDecl *Nested = Init->getIndirectMember())
        for (const NamedDecl *Link : Nested->chain().drop_back())
          Offset += Types.offsetOf(cast<FieldDecl>(Link));
      Offset += Types.offsetOf(Field);
    }
    initialize(T.add(This, Offset), Type, Init->getInit());
  }
}

Interpreter::Frame Interpreter::frameFor(const Call &C) {
  return {.Invocation = C,
          .Path = &Shared.Paths.emplace_back(
              CallPath{C.Site, C.Callee, Top ? Top->Path : nullptr}),
          .Caller = Top,
          .Depth = Top ? Top->Depth + 1 : 0,
          .Returns = openJoin()};
}

const Term *Interpreter::enter(const Call &C) {
  const FunctionDecl *Function = C.Callee;
  assert(Function->getBody() && "only a definition can be entered");
  Entered.insert(Function);
  Frame Callee = frameFor(C);
  const llvm::SaveAndRestore Inside(Top, &Callee);
  const llvm::SaveAndRestore Object(This, C.Object);

  for (const auto [Parameter, Argument] :
       llvm::zip(Function->parameters(), C.Arguments)) {
    const QualType Type = Parameter->getType();
    const Term *Address = Argument;
    if (!Type->isReferenceType() && !isAggregate(Type)) {
      Address = temporary(Type, Parameter);
      Objects.write(Address, Type, Argument);
    }
    Callee.Variables[Parameter] = Address;
  }
  if (isLambdaCallOperator(Function) && This)
    bindCaptures(cast<CXXMethodDecl>(Function));
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Function))
    runInitializers(Constructor);

  run(Function->getBody());
  const Term *Value = join(Callee.Returns);
  // Whichever way the callee went, the caller goes on.
  if (!isDead())
    Guard = Callee.Returns.Guard;
  return Value ? Value : T.undefined();
}

void Interpreter::forEachOutput(
    const Call &C, llvm::function_ref<void(const Term *, QualType)> Visit) {
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(C.Callee);
  if (Method && C.Object && Method->isInstance() && !Method->isConst())
    Visit(C.Object, Method->getFunctionObjectParameterType());
  for (const auto [Site, Value] : llvm::zip(C.ArgumentSites, C.Arguments)) {
    QualType Type = Site->getType();
    if (!Site->isGLValue())
      Type = Type->isPointerType() ? Type->getPointeeType() : QualType();
    if (Type.isNull() || Type.isConstQualified())
      continue;
    // A cast, or the decay of an array, hides how much can be reached.
    if (Value->is(Op::Region))
      Type = Value->About->Type;
    Visit(Value, Type);
  }
}

} // namespace cudalint
