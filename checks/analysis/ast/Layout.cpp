#include "checks/analysis/ast/Layout.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/RecordLayout.h"
#include "clang/Basic/TargetInfo.h"

using namespace clang;

namespace cudalint {

static constexpr uint64_t MaxArrayLeaves = 16;
/// Structs that hold each other twice double at each level.
static constexpr size_t MaxMemberLeaves = 1024;

const Leaf *Layout::find(StringRef Path) const {
  const auto Found = llvm::find_if(
      Leaves, [&](const Leaf &Candidate) { return Candidate.Path == Path; });
  return Found == Leaves.end() ? nullptr : &*Found;
}

bool Layout::inLongArray(int64_t Offset) const {
  const auto Covers = [&](const Leaf &Part) {
    return Offset >= Part.Offset && Offset < Part.Offset + Part.Size;
  };
  // A union may lay scalars over an array, as descriptors do over padding.
  return llvm::any_of(LongArrays, Covers) && llvm::none_of(Leaves, Covers);
}

bool isAggregate(QualType Type) {
  return Type->isRecordType() || Type->isArrayType();
}

static bool hasLayout(const RecordDecl *Record) {
  const RecordDecl *Definition = Record ? Record->getDefinition() : nullptr;
  return Definition && !Definition->isInvalidDecl() &&
         Definition->isCompleteDefinition() &&
         !Definition->isDependentContext();
}

static bool hasSize(QualType Type) {
  if (Type.isNull() || Type->isDependentType() || Type->containsErrors() ||
      Type->isIncompleteType() || Type->isFunctionType() ||
      Type->isPlaceholderType() || Type->isUndeducedType() ||
      !Type->isConstantSizeType())
    return false;
  const auto *Element = Type->getBaseElementTypeUnsafe();
  return !Element->isRecordType() || hasLayout(Element->getAsRecordDecl());
}

int64_t Layouts::sizeOf(QualType Type) const {
  if (!Type.isNull() && Type->isReferenceType())
    Type = Context.VoidPtrTy;
  return hasSize(Type) ? Context.getTypeSizeInChars(Type).getQuantity() : 0;
}

int64_t Layouts::alignmentOf(QualType Type) const {
  return hasSize(Type) ? Context.getTypeAlignInChars(Type).getQuantity() : 1;
}

int64_t Layouts::offsetOf(const FieldDecl *Field) const {
  // The fields of a class with errors are still apart.
  constexpr int64_t Spacing = 1 << 16;
  if (!hasLayout(Field->getParent()))
    return Field->getFieldIndex() * Spacing;
  return static_cast<int64_t>(Context.getFieldOffset(Field) / 8);
}

int64_t Layouts::offsetOfBase(QualType Derived, QualType Base) const {
  const CXXRecordDecl *Record = Derived->getAsCXXRecordDecl();
  if (!hasLayout(Record))
    return 0;
  for (const CXXBaseSpecifier &Direct : Record->bases())
    if (!Direct.isVirtual() &&
        ASTContext::hasSameUnqualifiedType(Direct.getType(), Base))
      return Context.getASTRecordLayout(Record)
          .getBaseClassOffset(Base->getAsCXXRecordDecl())
          .getQuantity();
  return 0;
}

/// A closure's fields go by what they capture.
static StringRef nameOf(const FieldDecl *Field) {
  const auto *Class = dyn_cast<CXXRecordDecl>(Field->getParent());
  if (!Class || !Class->isLambda() ||
      Field->getFieldIndex() >= Class->capture_size())
    return Field->getName();
  const LambdaCapture *Capture = Class->getCapture(Field->getFieldIndex());
  return Capture->capturesVariable() ? Capture->getCapturedVar()->getName()
                                     : "this";
}

int64_t Layouts::widestAccess() const {
  StringRef Architecture = Context.getTargetInfo().getTargetOpts().CPU;
  unsigned Number = 0;
  return Architecture.consume_front("sm_") &&
                 !Architecture.consumeInteger(10, Number) && Number >= 100
             ? 32
             : 16;
}

const Layout &Layouts::of(QualType Type) {
  // Leaves keep their aliases, which tell a texture object from an integer.
  const auto *Key = Type.getTypePtr();
  if (const auto Found = Known.find(Key); Found != Known.end())
    return *Found->second;
  auto Result = std::make_unique<Layout>();
  collect(QualType(Key, 0), {}, *Result);
  return *(Known[Key] = std::move(Result));
}

void Layouts::collect(QualType Type, Leaf At, Layout &Into) {
  At.Type = Type;
  At.Size = sizeOf(Type);
  if (At.Size == 0)
    return;
  if (const auto *Array = Context.getAsConstantArrayType(Type)) {
    const QualType Element = Array->getElementType();
    const Layout &Inner = of(Element);
    if (!Inner.LongArrays.empty() ||
        Array->getZExtSize() * std::max<size_t>(Inner.Leaves.size(), 1) >
            MaxArrayLeaves) {
      At.Type = Context.getBaseElementType(Element);
      Into.LongArrays.push_back(At);
      return;
    }
    for (uint64_t Index = 0; Index < Array->getZExtSize(); ++Index)
      collect(Element,
              {.Offset =
                   At.Offset + (static_cast<int64_t>(Index) * sizeOf(Element)),
               .Path = At.Path + "[" + std::to_string(Index) + "]",
               .Array = At.Array < 0 ? At.Offset : At.Array,
               .Field = At.Field,
               .IsCaptured = At.IsCaptured},
              Into);
    return;
  }
  const RecordDecl *Record = Type->getAsRecordDecl();
  if (!Record) {
    Into.Leaves.push_back(At);
    return;
  }
  if (const auto *Class = dyn_cast<CXXRecordDecl>(Record))
    for (const CXXBaseSpecifier &Base : Class->bases()) {
      Leaf Part = At;
      Part.Offset += offsetOfBase(Type, Base.getType());
      collect(Base.getType(), Part, Into);
    }
  for (const FieldDecl *Field : Record->fields()) {
    Leaf Part = At;
    Part.Offset += offsetOf(Field);
    Part.Field = Field;
    if (const auto *Class = dyn_cast<CXXRecordDecl>(Record);
        Class && Class->isLambda()) {
      Part.IsCaptured = true;
      Part.Path.clear();
    }
    if (const StringRef Name = nameOf(Field); !Name.empty())
      Part.Path += "." + Name.str();
    if (const Layout &Inner = of(Field->getType());
        Inner.Leaves.size() + Inner.LongArrays.size() > MaxMemberLeaves) {
      Part.Type = Context.CharTy;
      Part.Size = sizeOf(Field->getType());
      Into.LongArrays.push_back(Part);
      continue;
    }
    collect(Field->getType(), Part, Into);
  }
}

} // namespace cudalint
