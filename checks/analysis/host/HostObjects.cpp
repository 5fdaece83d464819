// What the host trace takes for granted of objects: which function a virtual
// call comes to, what an object holds that was made out of view, and that a
// lambda which is handed away gets called.

#include "checks/analysis/ast/Source.h"
#include "checks/analysis/host/HostTracer.h"
#include "checks/analysis/summary/Linkage.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace cudalint {

const FunctionDecl *HostTracer::overriderFor(const Call &C) {
  const auto *Method = cast<CXXMethodDecl>(C.Callee);
  const auto *Written = dyn_cast<CallExpr>(C.Site);
  const auto *Member =
      Written ? dyn_cast<MemberExpr>(Written->getCallee()->IgnoreParens())
              : nullptr;
  if (Member && Member->hasQualifier())
    return Method;
  if (const CXXRecordDecl *Class = DynamicTypes.lookup(C.Object);
      Class && Class->isDerivedFrom(Method->getParent()))
    return Method->getCorrespondingMethodInClass(Class);
  return Method->isPureVirtual() || Calls.isOverridden(Method) ? nullptr
                                                               : Method;
}

void HostTracer::presumeConstructed(const Term *Object, QualType Type) {
  const CXXRecordDecl *Class = classBehind(Type);
  if (!Class || Class->isInvalidDecl())
    return;
  if (isLibrary(Class)) {
    if (const auto *Owner = dyn_cast<ClassTemplateSpecializationDecl>(Class);
        Owner &&
        llvm::is_contained({"unique_ptr", "shared_ptr"}, Owner->getName()))
      presumeConstructed(pointerAt(Object),
                         Owner->getTemplateArgs()[0].getAsType());
    return;
  }
  if (const CXXConstructorDecl *Constructor = Calls.tellingConstructor(Class))
    presumeCall(Constructor, Calls.summaryOf(Constructor), Object);
}

void HostTracer::presumeCall(const FunctionDecl *Own,
                             const FunctionSummary *Foreign,
                             const Term *Object) {
  Call Made = Own ? openCall(Foreign ? Own : Own->getDefinition()) : Call();
  Made.Object = Object;
  const Store::Mark Before = Objects.mark();
  const size_t Earlier = Result.Allocations.size();
  if (Foreign)
    replay(*Foreign, Made);
  else
    enter(Made);
  for (Allocation &Buffer : llvm::drop_begin(Result.Allocations, Earlier))
    Buffer.IsPresumed = true;
  Guard = T.constant(1);
  // Methods may since have changed a flag or a count, but hardly without
  // allocating anew what rests on the constructor's arguments.
  for (const auto &[Where, Value] : Objects.changesSince(Before, 0))
    if (Value->is(Op::Constant) || Value->is(Op::FloatConstant))
      Objects.set(Where, fresh(Objects.typeOf(Where)));
}

const Term *HostTracer::instanceOf(StringRef ClassUsr) {
  const Term *&Object = Instances[ClassUsr];
  if (!Object)
    Object = fresh(Context.VoidPtrTy, "this");
  return Object;
}

bool HostTracer::isSetUp(const Term *Object) {
  return !Objects.changesAt(Object).empty();
}

void HostTracer::presumeConstructed(const Call &Root) {
  for (const auto [Parameter, Value] :
       llvm::zip(Root.Callee->parameters(), Root.Arguments))
    presumeConstructed(Value, Parameter->getType());
  if (Root.Object && !isa<CXXConstructorDecl>(Root.Callee) &&
      !isSetUp(Root.Object))
    presumeConstructed(Root.Object,
                       cast<CXXMethodDecl>(Root.Callee)->getThisType());
}

Interpreter::Call HostTracer::presumeConstructed(const FunctionSummary &Root) {
  Call Start;
  for (const HandedObject &Handed : Root.Objects) {
    const Term *Object = nullptr;
    if (Handed.Argument == 0) {
      Object = Start.Object = instanceOf(Handed.Class);
    } else {
      Start.Arguments.resize(Handed.Argument - SummaryStep::FirstParameter + 1);
      Object = Start.Arguments.back() = fresh(Context.VoidPtrTy);
    }
    for (const Symbol &Id : Handed.Constructors) {
      const auto *Own = dyn_cast_or_null<FunctionDecl>(Calls.find(Id));
      const FunctionSummary *Foreign = Calls.Imported.function(Id.Usr);
      if (isSetUp(Object))
        break;
      if (Own && Calls.setsUp(Own))
        presumeCall(Own, nullptr, Object);
      else if (Foreign && Calls.setsUp(*Foreign))
        presumeCall(nullptr, Foreign, Object);
    }
  }
  return Start;
}

void HostTracer::runCallbacks(const Call &C) {
  for (const auto [Site, Value] : llvm::zip(C.ArgumentSites, C.Arguments)) {
    const CXXRecordDecl *Class = Site->getType()->getAsCXXRecordDecl();
    const CXXMethodDecl *Operator =
        Class && Class->isLambda() ? Class->getLambdaCallOperator() : nullptr;
    if (!Operator || !Calls.reachesCuda(Operator))
      continue;
    Call Back = openCall(Operator);
    Back.Site = C.Site;
    Back.Object = Value;
    branch(
        T.truth(fresh(Context.BoolTy)),
        [&]() -> const Term * {
          invoke(Back);
          return nullptr;
        },
        [] { return nullptr; });
  }
}

} // namespace cudalint
