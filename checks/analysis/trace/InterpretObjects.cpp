// Where objects are, and how they are read, written and initialized.

#include "checks/analysis/ast/Source.h"
#include "checks/analysis/trace/Interpreter.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cudalint {

const Term *Interpreter::temporary(QualType Type,
                                   const ValueDecl *Declaration) {
  return T.region({.Name = Declaration ? Declaration->getNameAsString() : "",
                   .Type = Type,
                   .Memory = Space::Local,
                   .Declaration = Declaration});
}

static Space spaceOf(const ValueDecl *Declaration) {
  if (Declaration->hasAttr<CUDASharedAttr>())
    return Space::Shared;
  // Clang moves a `__device__ const` table to constant memory. nvcc does not.
  if (Declaration->hasAttr<CUDADeviceAttr>() &&
      !isWritten<CUDAConstantAttr>(Declaration))
    return Space::Global;
  return Declaration->hasAttr<CUDAConstantAttr>() ||
                 Declaration->getType().isConstant(Declaration->getASTContext())
             ? Space::Constant
             : Space::Host;
}

const Term *Interpreter::staticAddress(const ValueDecl *Declaration) {
  const auto *First = cast<ValueDecl>(Declaration->getCanonicalDecl());
  const Term *&Region = Shared.Statics[First];
  if (!Region)
    Region = T.region({.Name = Declaration->getNameAsString(),
                       .Type = Declaration->getType(),
                       .Memory = spaceOf(Declaration),
                       .Declaration = First});
  return Region;
}

const Term *Interpreter::addressOf(const ValueDecl *Declaration) {
  if (const Term *Address = Top->Variables.lookup(Declaration))
    return Address;
  if (const auto *Binding = dyn_cast<BindingDecl>(Declaration))
    return Binding->getBinding() ? evaluate(Binding->getBinding()) : nullptr;

  const auto *Variable = dyn_cast<VarDecl>(Declaration);
  const QualType Type = Declaration->getType();
  const Expr *Init = Variable ? Variable->getAnyInitializer() : nullptr;
  if (!Init || !Type.isConstQualified() || Type.isVolatileQualified() ||
      Type->isArrayType() || isa<ParmVarDecl>(Variable))
    return staticAddress(Declaration);

  // A constant is built anew in each frame, as if it were local. The static
  // address stands in while it is built, in case it mentions itself.
  Top->Variables[Declaration] = staticAddress(Declaration);
  const Term *Copy = temporary(Type, Declaration);
  const bool Exact = isLibrary(Declaration) && !isAggregate(Type);
  if (const Term *Value = Exact ? fold(Init) : nullptr)
    Objects.write(Copy, Type, Value);
  else
    initialize(Copy, Type, Init);
  Top->Variables.erase(Declaration);
  return Copy;
}

const Term *Interpreter::addressOfMember(const MemberExpr *Member) {
  const ValueDecl *Declaration = Member->getMemberDecl();
  const auto *Field = dyn_cast<FieldDecl>(Declaration);
  if (!Field)
    return isa<EnumConstantDecl>(Declaration) ? fold(Member)
                                              : addressOf(Declaration);
  const Term *Address =
      T.add(evaluate(Member->getBase()), Types.offsetOf(Field));
  // Bit-fields that share a byte would share a cell.
  if (Field->isBitField() && Objects.follows(Address)) {
    const Term *Bits = temporary(Field->getType());
    Objects.write(Bits, Field->getType(),
                  unknownValue(Field->getType(), "a bit-field"));
    return Bits;
  }
  if (Field->getType()->isReferenceType())
    return load(Member, Address, Field->getType());
  return Member->isGLValue() || isAggregate(Member->getType())
             ? Address
             : load(Member, Address, Member->getType());
}

const Term *Interpreter::peek(const Term *Address, QualType Type,
                              llvm::function_ref<std::string()> Name) {
  if (Objects.follows(Address))
    return Objects.read(Address, Type, Name);
  // A pointer kept in shared memory may well point into shared memory.
  const Space Where = Address->space();
  const bool Outside = Where == Space::Global || Where == Space::Constant;
  return T.load(Address,
                {.Name = Name(),
                 .Type = Type,
                 .Memory = Outside ? Space::Global : Space::Unknown},
                versionOf(Address));
}

const Term *Interpreter::load(const Expr *Site, const Term *Address,
                              QualType Type) {
  if (isAggregate(Type))
    return Address;
  if (Running == Side::Host || !Objects.follows(Address))
    onAccess(Site, Address, Type, AccessKind::Load, nullptr);
  return peek(Address, Type, [&] { return textOf(Site, Context); });
}

/// Gives a symbol that has no name yet that of the variable it is put in.
static void nameAfter(const Term *Value, const Term *Address) {
  if (Value->is(Op::Symbol) && Value->About->Name.empty() && Address->About)
    Value->About->Name = Address->About->Name;
}

/// What a library helper such as `make_cudaExtent` stores is its argument.
const Expr *Interpreter::userExpression(const Expr *Source) const {
  for (const Frame *Callee = Top; Source && isLibrary(Callee->Path->Function);
       Callee = Callee->Caller) {
    const auto *Reference = dyn_cast<DeclRefExpr>(Source->IgnoreParenCasts());
    const auto *Parameter =
        Reference ? dyn_cast<ParmVarDecl>(Reference->getDecl()) : nullptr;
    const Call &C = Callee->Invocation;
    Source =
        Parameter && Parameter->getFunctionScopeIndex() < C.ArgumentSites.size()
            ? C.ArgumentSites[Parameter->getFunctionScopeIndex()]
            : C.Site;
  }
  return Source;
}

void Interpreter::store(const Expr *Site, const Term *Address, QualType Type,
                        const Term *Value, const Expr *Source) {
  if (!Objects.follows(Address)) {
    onAccess(Site, Address, Type, AccessKind::Store, Value);
    return;
  }
  nameAfter(Value, Address);
  Objects.write(Address, Type, Value);
  if (Running == Side::Host)
    Objects.setSource(Address, isa_and_nonnull<ImplicitValueInitExpr>(Source)
                                   ? nullptr
                                   : userExpression(Source));
}

void Interpreter::fill(const Term *Address, QualType Type,
                       llvm::function_ref<const Term *(const Leaf &)> Make) {
  if (!Objects.follows(Address))
    return;
  for (const Leaf &Scalar : Types.of(Type).Leaves) {
    const Term *Value = Make(Scalar);
    nameAfter(Value, Address);
    Objects.write(T.add(Address, Scalar.Offset), Scalar.Type, Value);
    if (Running == Side::Host)
      Objects.setSource(T.add(Address, Scalar.Offset), nullptr);
  }
}

void Interpreter::zero(const Term *Address, QualType Type) {
  fill(Address, Type, [&](const Leaf &) { return T.constant(0); });
}

void Interpreter::copy(const Expr *ToSite, const Term *To, const Expr *FromSite,
                       const Term *From, QualType Type) {
  if (To == From)
    return;
  if (!Objects.follows(From))
    onAccess(FromSite, From, Type, AccessKind::Load, nullptr);
  if (!Objects.follows(To))
    onAccess(ToSite, To, Type, AccessKind::Store, nullptr);
  fill(To, Type, [&](const Leaf &Scalar) {
    return peek(T.add(From, Scalar.Offset), Scalar.Type,
                [&] { return textOf(FromSite, Context) + Scalar.Path; });
  });
  if (Running == Side::Host)
    for (const Leaf &Scalar : Types.of(Type).Leaves)
      Objects.setSource(T.add(To, Scalar.Offset),
                        Objects.sourceOf(T.add(From, Scalar.Offset)));
}

void Interpreter::initialize(const Term *Address, QualType Type,
                             const Expr *Init) {
  // After an error, the arguments of a constructor stay a list without a type.
  if (Init && Init->getType().isNull())
    return;
  if (Type->isReferenceType() || !isAggregate(Type))
    store(Init, Address, Type, evaluate(Init), Init);
  else
    copy(Init, Address, Init, evaluate(Init, Address), Type);
}

void Interpreter::initializeList(const Term *Address, QualType Type,
                                 ArrayRef<Expr *> Inits,
                                 const FieldDecl *UnionField) {
  zero(Address, Type);
  const auto InitializeNext = [&](int64_t Offset, QualType Part) {
    if (Inits.empty())
      return;
    if (const Expr *Init = Inits.consume_front()) {
      // A default member initializer refers to the object being built.
      const llvm::SaveAndRestore Object(
          This, isa<CXXDefaultInitExpr>(Init) ? Address : This);
      initialize(T.add(Address, Offset), Part, Init);
    }
  };
  if (const ArrayType *Array = Context.getAsArrayType(Type)) {
    const QualType Element = Array->getElementType();
    for (int64_t Offset = 0; !Inits.empty(); Offset += Types.sizeOf(Element))
      InitializeNext(Offset, Element);
    return;
  }
  if (UnionField) {
    InitializeNext(0, UnionField->getType());
    return;
  }
  if (const CXXRecordDecl *Class = Type->getAsCXXRecordDecl())
    for (const CXXBaseSpecifier &Base : Class->bases())
      InitializeNext(Types.offsetOfBase(Type, Base.getType()), Base.getType());
  for (const FieldDecl *Field : Type->getAsRecordDecl()->fields())
    if (!Field->isUnnamedBitField())
      InitializeNext(Types.offsetOf(Field), Field->getType());
}

} // namespace cudalint
