// The standard library's smart pointers and sequences, whose insides are not
// run. The first word of each is taken for the pointer to what it holds, and a
// vector's length is kept in front of its elements.

#include "checks/analysis/ast/Source.h"
#include "checks/analysis/host/HostTracer.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace cudalint {

static constexpr StringRef SmartPointers[] = {
    "unique_ptr", "shared_ptr", "__shared_ptr", "__shared_ptr_access"};
static constexpr int64_t LengthOffset = -8;

/// The name of a class template of the library, and its first argument.
static std::pair<StringRef, QualType> templateOf(const Decl *Class) {
  const auto *Made = dyn_cast_or_null<ClassTemplateSpecializationDecl>(Class);
  if (!Made || Made->getTemplateArgs().size() == 0 ||
      Made->getTemplateArgs()[0].getKind() != TemplateArgument::Type ||
      !llvm::is_contained({"std", "__gnu_cxx"}, namespaceOf(Made)))
    return {};
  return {Made->getName(), Made->getTemplateArgs()[0].getAsType()};
}

static bool isSmartPointer(QualType Type) {
  return is_contained(SmartPointers,
                      templateOf(Type->getAsCXXRecordDecl()).first);
}

const Term *HostTracer::pointerAt(const Term *Address) {
  return peek(Address, Context.VoidPtrTy,
              [&] { return Address->About ? Address->About->Name : ""; });
}

void HostTracer::constructFrom(const Call &C, const Term *Object,
                               QualType Type) {
  const auto IsGiven = [&](const Expr *Site, QualType Wanted) {
    return isAggregate(Wanted)
               ? ASTContext::hasSameUnqualifiedType(Site->getType(), Wanted)
               : Site->getType()->isScalarType() &&
                     Site->getType()->isPointerType() ==
                         Wanted->isPointerType() &&
                     Site->getType()->isFloatingType() ==
                         Wanted->isFloatingType();
  };
  if (C.Arguments.size() == 1 && IsGiven(C.ArgumentSites[0], Type))
    return copy(C.Site, Object, C.ArgumentSites[0], C.Arguments[0], Type);
  SmallVector<const CXXConstructorDecl *> Fitting;
  if (const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
      Class && Class->hasDefinition() && !isLibrary(Class))
    for (const CXXConstructorDecl *Constructor : Class->ctors())
      if (Constructor->getMinRequiredArguments() <= C.Arguments.size() &&
          C.Arguments.size() <= Constructor->getNumParams() &&
          all_of(zip(C.ArgumentSites, Constructor->parameters()),
                 [&](const auto &Pair) {
                   const auto &[Site, Parameter] = Pair;
                   return IsGiven(Site,
                                  Parameter->getType().getNonReferenceType());
                 }))
        Fitting.push_back(Constructor);
  if (Fitting.size() != 1)
    return forget(Object, Type);
  Call Made = openCall(Fitting.front());
  Made.Site = C.Site;
  Made.Object = Object;
  // The library takes each argument by reference.
  for (const auto [Site, Address, Parameter, Value] :
       zip(C.ArgumentSites, C.Arguments, Made.Callee->parameters(),
           Made.Arguments))
    Value = Parameter->getType()->isReferenceType()
                ? Address
                : load(Site, Address, Site->getType());
  invoke(Made);
}

const Term *HostTracer::callSmartPointer(const Call &C, StringRef Name) {
  const OverloadedOperatorKind Operator = C.Callee->getOverloadedOperator();
  const auto Hold = [&](const Term *Owner, const Term *Pointer) {
    Objects.write(Owner, Context.VoidPtrTy, Pointer);
    return Owner;
  };
  if (isa<CXXConstructorDecl>(C.Callee) || Operator == OO_Equal ||
      Name == "reset") {
    if (C.Arguments.empty())
      return Hold(C.Object, T.constant(0));
    const Expr *Given = C.ArgumentSites[0];
    if (isSmartPointer(Given->getType()))
      return Hold(C.Object, pointerAt(C.Arguments[0]));
    return Given->isPRValue() && Given->getType()->isScalarType()
               ? Hold(C.Object, C.Arguments[0])
               : nullptr;
  }
  const Term *Pointer = pointerAt(C.Object);
  if (Name == "swap") {
    Hold(C.Object, pointerAt(C.Arguments[0]));
    return Hold(C.Arguments[0], Pointer);
  }
  if (isa<CXXConversionDecl>(C.Callee))
    return T.truth(Pointer);
  if (Operator == OO_Subscript)
    return T.add(Pointer,
                 T.mul(C.Arguments[0], Types.sizeOf(C.Site->getType())));
  if (Name == "release")
    Hold(C.Object, T.constant(0));
  return Name == "get" || Name == "release" || Operator == OO_Arrow ||
                 Operator == OO_Star
             ? Pointer
             : nullptr;
}

const Term *HostTracer::callSequence(const Call &C, StringRef Name,
                                     QualType Element) {
  const bool IsVector =
      templateOf(cast<Decl>(C.Callee->getDeclContext())).first == "vector";
  const int64_t Size = Types.sizeOf(Element);
  const QualType Count = Context.getSizeType();
  const bool IsNew = isa<CXXConstructorDecl>(C.Callee);
  const bool IsSized = !C.Arguments.empty() &&
                       C.ArgumentSites[0]->isPRValue() &&
                       C.ArgumentSites[0]->getType()->isIntegerType();
  if (IsVector && ((IsNew && (IsSized || C.Arguments.empty())) ||
                   (Name == "assign" && IsSized) || Name == "clear"))
    Objects.write(
        C.Object, Context.VoidPtrTy,
        fresh(Context.VoidPtrTy, C.Object->About ? C.Object->About->Name : ""));
  else if (IsNew)
    return nullptr;
  const Term *First = IsVector ? pointerAt(C.Object) : C.Object;
  const Term *LengthAt = T.add(First, LengthOffset);
  const auto Length = [&] {
    return IsVector
               ? peek(LengthAt, Count, [&] { return textOf(C.Site, Context); })
               : T.constant(
                     Types.sizeOf(cast<CXXMethodDecl>(C.Callee)
                                      ->getFunctionObjectParameterType()) /
                     Size);
  };
  const auto At = [&](const Term *Index) {
    return T.add(First, T.mul(Index, Size));
  };

  if (IsNew || Name == "clear" ||
      (IsSized && (Name == "resize" || Name == "assign"))) {
    Objects.write(LengthAt, Count, IsSized ? C.Arguments[0] : T.constant(0));
    return T.undefined();
  }
  if (Name == "push_back" || Name == "emplace_back") {
    const Term *Last = At(Length());
    Objects.write(LengthAt, Count, T.add(Length(), 1));
    constructFrom(C, Last, Element);
    return Last;
  }
  if (Name == "at" || C.Callee->getOverloadedOperator() == OO_Subscript)
    return At(C.Arguments[0]);
  if (Name == "data" && IsVector)
    return noteHostBuffer(C.Site, First, T.mul(Length(), Size));
  if (Name == "begin" || Name == "end") {
    const Term *Position = Name == "end" ? At(Length()) : First;
    if (C.Result)
      Objects.write(C.Result, Context.VoidPtrTy, Position);
    return Position;
  }
  if (Name == "reserve")
    return T.undefined();
  if (Name == "size")
    return Length();
  if (Name == "back")
    return At(T.add(Length(), -1));
  return Name == "front" || Name == "data" ? First : nullptr;
}

const Term *HostTracer::callIterator(const Call &C, QualType Element) {
  const OverloadedOperatorKind Operator = C.Callee->getOverloadedOperator();
  if (Operator == OO_Star || Operator == OO_Arrow)
    return pointerAt(C.Object);
  if (Operator != OO_PlusPlus || C.Result)
    return nullptr;
  Objects.write(C.Object, Context.VoidPtrTy,
                T.add(pointerAt(C.Object), Types.sizeOf(Element)));
  return C.Object;
}

const Term *HostTracer::callContainer(const Call &C) {
  const StringRef Name = nameOf(C.Callee);
  if (C.Result && (Name == "make_unique" || Name == "make_shared")) {
    const QualType Type =
        templateOf(C.Site->getType()->getAsCXXRecordDecl()).second;
    if (Type.isNull() || !Type->isRecordType())
      return nullptr;
    const Term *Object = fresh(Context.getPointerType(Type));
    const size_t Allocations = Result.Allocations.size();
    constructFrom(C, Object, Type);
    if (HasPitch && Result.Allocations.size() > Allocations)
      Objects.keepInArrays(Object);
    store(C.Site, C.Result, Context.VoidPtrTy, Object);
    return C.Result;
  }
  const auto *Method = dyn_cast<CXXMethodDecl>(C.Callee);
  if (!Method || !C.Object)
    return nullptr;
  const auto [Class, Element] = templateOf(Method->getParent());
  if (is_contained(SmartPointers, Class))
    return callSmartPointer(C, Name);
  if (Class == "__normal_iterator")
    return callIterator(C, Element->getPointeeType());
  // A vector of bool packs its elements.
  return (Class == "vector" || Class == "array") && Types.sizeOf(Element) > 0 &&
                 !Element->isBooleanType()
             ? callSequence(C, Name, Element)
             : nullptr;
}

} // namespace cudalint
