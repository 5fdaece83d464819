// align: raises a struct's alignment, so that it moves in few wide instructions
// rather than a field at a time. No size and no offset may change.
//
//   struct Sample { float v[8]; };
//
//   struct alignas(16) Sample { float v[8]; };

#include "checks/access/structs/StructRewrites.h"
#include "checks/analysis/ast/Index.h"
#include "checks/analysis/ast/Source.h"
#include "checks/rewrite/edit/Editor.h"
#include "checks/rewrite/legality/Builds.h"
#include "checks/rewrite/legality/Target.h"
#include "checks/rewrite/steps/Profit.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using llvm::formatv;

namespace cudalint {

/// Whether the compiler can move a piece of `Width` bytes where it now moves a
/// field: the rest of the piece is used in the same way, with no access in
/// between that could tell.
static bool movesWithNeighbours(const Access &A, int64_t Width,
                                ArrayRef<Access> All) {
  const auto [Variable, Offset] = splitAddress(A.Address);
  const auto Piece = llvm::divideFloorSigned(Offset, Width);
  std::map<int64_t, int64_t> Used = {{Offset, A.Size}};
  for (const int Step : {-1, 1})
    for (ptrdiff_t I = &A - All.data() + Step; I >= 0 && I < std::ssize(All);
         I += Step) {
      const Access &Other = All[I];
      const auto [OtherVariable, OtherOffset] = splitAddress(Other.Address);
      if (OtherVariable != Variable) {
        if (Other.space() == A.space() && (Other.writes() || A.writes()))
          break;
      } else if (Other.Kind == A.Kind && Other.Guard == A.Guard &&
                 Other.Inside == A.Inside &&
                 llvm::divideFloorSigned(OtherOffset, Width) == Piece) {
        Used[OtherOffset] = Other.Size;
      }
    }
  int64_t Bytes = 0;
  for (const int64_t Size : llvm::make_second_range(Used))
    Bytes += Size;
  return Bytes >= Width &&
         (A.Kind == AccessKind::Load || A.Kind == AccessKind::Store);
}

namespace {

/// Finds what in the unit relies on the struct's present alignment.
class Dependants : public ConstDynamicRecursiveASTVisitor {
public:
  Dependants(QualType Element, int64_t Alignment, Program &Unit, Editor &Edits)
      : Element(Element), Alignment(Alignment), Context(Unit.context()),
        Types(Unit.arena().Types), Edits(Edits) {
    ShouldVisitTemplateInstantiations = true;
  }

  /// Whether an object of the type is or contains the struct.
  bool holds(QualType Type) const {
    Type = Context.getBaseElementType(Type);
    const CXXRecordDecl *Record = Type->getAsCXXRecordDecl();
    if (!Record || !Record->hasDefinition())
      return false;
    return ASTContext::hasSameUnqualifiedType(Type, Element) ||
           llvm::any_of(Record->fields(),
                        [&](const FieldDecl *Field) {
                          return holds(Field->getType());
                        }) ||
           llvm::any_of(Record->bases(), [&](const CXXBaseSpecifier &Base) {
             return holds(Base.getType());
           });
  }

  bool VisitCXXRecordDecl(const CXXRecordDecl *Record) override {
    if (Record->isThisDeclarationADefinition() && !Record->isLambda() &&
        !Record->isDependentContext())
      checkLayout(Context.getCanonicalTagType(Record));
    return true;
  }

  bool VisitValueDecl(const ValueDecl *Declared) override {
    // A library's template, such as `std::pair`, may hold the struct too.
    if (const QualType Type = Declared->getType().getNonReferenceType();
        !Type->isDependentType())
      checkLayout(Type->isPointerType() ? Type->getPointeeType() : Type);
    return true;
  }

  bool VisitExplicitCastExpr(const ExplicitCastExpr *Cast) override {
    const bool ToPointer =
        Cast->getCastKind() == CK_BitCast && Cast->getType()->isPointerType();
    if (!ToPointer && Cast->getCastKind() != CK_LValueBitCast)
      return true;
    // What an allocator returns is aligned; launches are checked by value.
    const Expr *From = Cast->getSubExpr()->IgnoreParenCasts();
    if (holds(ToPointer ? Cast->getType()->getPointeeType()
                        : Cast->getType()) &&
        (!ToPointer || isa<BinaryOperator, UnaryOperator>(From) ||
         From->getType()->isArrayType()))
      Edits.refuse(formatv("'{0}' may not be aligned to {1} bytes",
                           textOf(Cast, Context), Alignment));
    return true;
  }

private:
  void checkLayout(QualType Type) {
    Type = Context.getBaseElementType(Type);
    if (!holds(Type) || Types.sizeOf(Type) == 0)
      return;
    const CXXRecordDecl *Record = Type->getAsCXXRecordDecl();
    bool Kept = Types.sizeOf(Type) % Alignment == 0 &&
                !Record->hasAttr<PackedAttr>() &&
                !Record->hasAttr<MaxFieldAlignmentAttr>();
    const auto Check = [&](QualType Inner, int64_t Offset) {
      Kept &= !holds(Inner) || Offset % Alignment == 0;
      checkLayout(Inner);
    };
    for (const FieldDecl *Field : Record->fields())
      Check(Field->getType(), Types.offsetOf(Field));
    for (const CXXBaseSpecifier &Base : Record->bases())
      Check(Base.getType(), Types.offsetOfBase(Type, Base.getType()));
    if (!Kept)
      Edits.refuse("the layout of '" + textOf(Type, Context) +
                   "' would change");
  }

  QualType Element;
  int64_t Alignment;
  const ASTContext &Context;
  const Layouts &Types;
  Editor &Edits;
};

} // namespace

/// Refuses if a launch or a kernel puts the struct at an odd distance from the
/// start of a buffer.
static void checkAddresses(QualType Element, int64_t Alignment, Program &Unit,
                           Editor &Edits) {
  const auto Check = [&](const Term *Address, QualType Type,
                         const Expr *Where) {
    if (Address->Base && !Type.isNull() &&
        ASTContext::hasSameUnqualifiedType(Type, Element) &&
        !Address->is(Op::Select) &&
        !Expander(Expander::CountIterations)(Address)
             .without(Address->Base)
             .dividedBy(Alignment))
      Edits.refuse(formatv("'{0}' may not be aligned to {1} bytes",
                           textOf(Where, Unit.context()), Alignment));
  };
  for (const Kernel &K : Unit.allKernels()) {
    if (!Unit.whyNotAnalysed(K).empty())
      continue;
    for (const Access &A : Unit.trace(K).Accesses)
      Check(A.Address, A.Type, A.Site);
    for (const Launch *From : Unit.launches(K))
      for (const auto [Parameter, Values] :
           llvm::zip(K.Function->parameters(), From->Arguments))
        if (Parameter->getType()->isPointerType() && !Values.empty())
          Check(Values.front(), Parameter->getType()->getPointeeType(),
                From->Site);
  }
}

namespace {

/// Why the unit as a whole stands against aligning each struct.
class Refusals {
public:
  explicit Refusals(Program &Unit) : Unit(Unit) {}

  /// Empty if it does not. The alignment follows from the struct's size.
  const std::string &to(QualType Element, int64_t Alignment) {
    const auto [Known, IsNew] = Reasons.try_emplace(Element->getAsRecordDecl());
    if (!IsNew)
      return Known->second;
    Editor Trial(Unit.context());
    Dependants Finder(Element, Alignment, Unit, Trial);
    for (const Decl *Declared :
         Unit.context().getTranslationUnitDecl()->noload_decls())
      if (!isLibrary(Declared))
        Finder.TraverseDecl(Declared);
    checkAddresses(Element, Alignment, Unit, Trial);
    return Known->second = Trial.whyRefused();
  }

private:
  Program &Unit;
  std::map<const RecordDecl *, std::string> Reasons;
};

} // namespace

static std::vector<RewriteResult> align(const Target &Wanted, bool Small) {
  Program &Unit = Wanted.Unit;
  const ASTContext &Context = Unit.context();
  const Layouts &Types = Unit.arena().Types;
  const Prediction &Reported = *Wanted.Wasteful.front();
  const QualType Element = Reported.Subject->Element;
  const int64_t Size = Element.isNull() ? 0 : Types.sizeOf(Element);
  if (Size == 0 || !Element->isRecordType() ||
      Small != (Size <= WidestInstruction) ||
      static_cast<int64_t>(llvm::AbsoluteValue(Reported.Pattern.Stride)) !=
          Size)
    return {};

  const RecordDecl *Record = Element->getAsRecordDecl();
  const std::string Name = "'" + textOf(Element, Context) + "'";
  const int64_t Alignment = std::min(Size & -Size, WidestInstruction);
  const auto MovesWhole = [&](const Prediction *P) {
    return movesWithNeighbours(*P->Subject, Alignment,
                               Unit.trace(Wanted.Subject).Accesses);
  };
  Editor Edits(Context);
  if (Types.alignmentOf(Element) >= WidestInstruction)
    Edits.refuse(Name + " is already aligned for the widest instruction");
  else if (Types.alignmentOf(Element) >= Alignment)
    Edits.refuse(formatv("more alignment would change the size of {0} from {1} "
                         "bytes",
                         Name, Size));
  else if (isLibrary(Record))
    Edits.refuse(Name + " belongs to a library");
  else if (Record->isTemplated() ||
           cast<CXXRecordDecl>(Record)->getTemplateInstantiationPattern())
    Edits.refuse(Name + " comes from a template, whose size may vary");
  else if (Record->hasAttr<AlignedAttr>() || Record->hasAttr<PackedAttr>() ||
           Record->hasAttr<MaxFieldAlignmentAttr>())
    Edits.refuse(Name + " has its alignment or packing spelled out");
  else if (llvm::none_of(Wanted.Wasteful, MovesWhole))
    Edits.refuse("the kernel does not move " + Name + " whole");
  if (!Edits.refused()) {
    if (const std::string &Reason =
            Unit.memo<Refusals>().to(Element, Alignment);
        !Reason.empty())
      Edits.refuse(Reason);
    Edits.insertAfter(Record->getInnerLocStart(),
                      formatv(" alignas({0})", Alignment));
  }
  const double Gain = gainIfWidened(
      Wanted,
      [&](const Prediction &P) {
        return !P.Subject->Element.isNull() &&
               P.Subject->Element->getAsRecordDecl() == Record &&
               P.Moves.Width < Alignment && MovesWhole(&P);
      },
      Alignment);
  Fix Draft{
      .Title = formatv("align {0} to {1} bytes", Name, Alignment),
      .Assumes = {{Assumption::Layout,
                   formatv("assumes that every {0} lies at a multiple of {1} "
                           "bytes, in other files too",
                           Name, Alignment)}},
      .When = appliesAt(Gain)};
  assumeThisLayout(Unit, Element, Draft);
  return {Edits.finish(std::move(Draft))};
}

std::vector<RewriteResult> alignSmallStructs(const Target &Wanted) {
  return align(Wanted, /*Small=*/true);
}

std::vector<RewriteResult> alignLargeStructs(const Target &Wanted) {
  return align(Wanted, /*Small=*/false);
}

} // namespace cudalint
