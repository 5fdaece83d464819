// A unit is never read off a name. It shows in a `sizeof`, or in a value being
// exactly one element size too small or too large for another.

#include "checks/pitch/faults/Units.h"
#include "checks/analysis/ast/Source.h"
#include "checks/analysis/warp/LaunchConfig.h"
#include "checks/pitch/faults/Origins.h"

using namespace clang;

namespace cudalint {

/// A constant width up to this may be a few fields picked from each element.
static constexpr int64_t WidestField = 16;

static QualType pointeeOf(const Expr *Pointer) {
  const QualType Type =
      Pointer ? Pointer->IgnoreParenCasts()->getType() : QualType();
  if (Type.isNull() || !(Type->isPointerType() || Type->isArrayType()))
    return {};
  return QualType(Type->getPointeeOrArrayElementType(), 0);
}

/// Whether an expression takes a part of something. A division by a `sizeof`
/// changes the unit instead.
static bool isFraction(const Expr *E) {
  const auto *Quotient = dyn_cast<BinaryOperator>(E);
  return Quotient &&
         llvm::is_contained({BO_Div, BO_Shr}, Quotient->getOpcode()) &&
         !isa<UnaryExprOrTypeTraitExpr>(Quotient->getRHS()->IgnoreParenCasts());
}

namespace {

class UnitFinder {
public:
  explicit UnitFinder(Program &Unit)
      : Unit(Unit), Types(Unit.arena().Types), Host(Unit) {}

  std::vector<WrongUnit> find(ArrayRef<RowUse> Uses) {
    for (const DeviceArray &Made : findArrays(Unit.host()))
      if (Made.ElementSize > 1 &&
          sizeFactorOf(Made.Width.Value) == Made.ElementSize)
        add({.Needs = WrongUnit::NeedsElements,
             .Role = "width",
             .Given = Made.Width,
             .Call = Made.Call->Site,
             .Path = Made.Call->Path,
             .ElementSize = Made.ElementSize});
    for (const Transfer &Made : findTransfers(Unit.host()))
      readTransfer(Made);
    for (const LibraryRows &Given : findLibraryRows(Unit.host()))
      readLibraryRows(Given);
    forEachLaunch(Unit, Host, [&](LaunchContext Where, Pitches &View) {
      for (const Access &A : Unit.trace(*Where.Subject).Accesses)
        readAccess(A, View);
    });
    for (const Allocation &Made : Unit.host().Allocations)
      if (Made.Pitch && Types.sizeOf(Made.Element) != 1 &&
          isScaledHeight(Made.Width, Made.Height) && !isFlatStorage(Made, Uses))
        add({.Needs = WrongUnit::NeedsRows,
             .Role = "height",
             .Given = Made.Height,
             .Call = cast<CallExpr>(Made.Site),
             .Path = Made.Path,
             .ElementSize = sizeFactorOf(Made.Height.Value)});
    return std::move(Found);
  }

private:
  void add(const WrongUnit &Fault) {
    if (isSound(Fault.Path, Unit.index()) &&
        (!Fault.Buffer || isSound(Fault.Buffer->Path, Unit.index())))
      Found.push_back(Fault);
  }

  static bool isScaledHeight(const Operand &Width, const Operand &Height) {
    return sizeFactorOf(Height.Value) > 1 && sizeFactorOf(Width.Value) == 0 &&
           Width.Value->constant().value_or(INT64_MAX) > WidestField;
  }

  /// A buffer that is used, but never by its pitch, needs only its size.
  bool isFlatStorage(const Allocation &Buffer, ArrayRef<RowUse> Uses) {
    const auto IsIt = [&](const Term *Value) {
      return Host.bufferOf(Value) == &Buffer;
    };
    bool Used = Buffer.HandedTo != nullptr;
    for (const Launch &From : Unit.host().Launches)
      for (const auto &Leaves : From.Arguments)
        Used |= llvm::any_of(Leaves, IsIt);
    for (const FlatTransfer &Made : findFlatTransfers(Unit.host()))
      for (const Operand &Pointer : Made.Pointers)
        Used |= IsIt(Pointer.Value);
    return Used && !useByPitch(Buffer, Uses);
  }

  /// Whether `Small` has no `sizeof` in it, and lacks just one to be `Large`.
  bool lacksSize(const Operand &Small, const Polynomial &Large, int64_t Size) {
    return Size > 1 && sizeFactorOf(Small.Value) == 0 &&
           Small.Value->constant().value_or(INT64_MAX) > WidestField &&
           ratio(Large, Host.exact(Small.Value)) == Size;
  }

  void addNarrowAllocation(const Allocation &Buffer, QualType Element,
                           int64_t Size, const Expr *Witness) {
    add({.Role = "width",
         .Given = Buffer.Width,
         .Call = cast<CallExpr>(Buffer.Site),
         .Path = Buffer.Path,
         .ElementSize = Size,
         .Element =
             Types.sizeOf(Buffer.Element) == Size ? Buffer.Element : Element,
         .Witness = Witness});
  }

  /// A kernel that reads `Size`-byte columns up to the allocation's width.
  void readAccess(const Access &A, Pitches &View) {
    const Allocation *Buffer = View.bufferOf(A.Address);
    if (!Buffer || !Buffer->Pitch || sizeFactorOf(Buffer->Width.Value))
      return;
    const auto Strides = Pitches::stridesIn(View.exact(A.Address));
    for (const UpperBound &Bound : View.boundsIn(A.Guard)) {
      const auto Column = Pitches::stridesIn(Bound.Value);
      if (Column.empty() || Bound.Limit != View.exact(Buffer->Width.Value))
        continue;
      const auto Stride = Strides.find(Column.begin()->first);
      const QualType Element = A.Element.isNull() ? A.Type : A.Element;
      const int64_t Size = Types.sizeOf(Element);
      if (Size > 1 && Stride != Strides.end() &&
          ratio(Stride->second, Column.begin()->second) == Size)
        addNarrowAllocation(*Buffer, Element, Size, A.Site);
    }
  }

  void readLibraryRows(const LibraryRows &Given) {
    const Allocation *Buffer = Host.bufferOf(Given.Pointer.Value);
    const int64_t Size = Types.sizeOf(Given.Element);
    if (Buffer && Buffer->Pitch && Size > 1 &&
        ratio(Host.exact(Buffer->Pitch), Host.exact(Given.Stride.Value)) ==
            (Given.InElements ? 1 : Size))
      add({.Needs = Given.InElements ? WrongUnit::NeedsElements
                                     : WrongUnit::NeedsBytes,
           .Role = Given.InElements ? "leading dimension" : "step",
           .Given = Given.Stride,
           .Call = Given.Call->Site,
           .Path = Given.Call->Path,
           .ElementSize = Size,
           .Element = Given.Element.getUnqualifiedType(),
           .Pointer = Given.Pointer.Source,
           .Buffer = Buffer});
  }

  /// An offset counts elements if it is the copy's own width in elements, or
  /// with that width makes up the array's.
  bool countsElements(const Operand &Column, const Transfer &Made) {
    const int64_t Size = Made.Array ? Made.Array->ElementSize : 0;
    const auto Width = Size > 1 && sizeFactorOf(Made.Width.Value) == Size
                           ? Host.exact(Made.Width.Value).dividedBy(Size)
                           : std::nullopt;
    const Polynomial Start = Host.exact(Column.Value);
    return Width && sizeFactorOf(Column.Value) == 0 && !Start.constant() &&
           (Start == *Width ||
            Start + *Width == Host.exact(Made.Array->Width.Value));
  }

  /// The elements of a transfer, from whichever side tells.
  WrongUnit describe(const Transfer &Made) {
    WrongUnit Fault{.Call = Made.Call->Site, .Path = Made.Call->Path};
    int64_t Scaled = 0;
    for (const Transfer::Side &Side : Made.Sides) {
      const Allocation *Buffer = Host.bufferOf(Side.Pointer.Value);
      if (Buffer && Buffer->Pitch)
        Fault.Buffer = Buffer;
      Scaled = std::max(Scaled, sizeFactorOf(Side.Pitch.Value));
      if (const QualType Element = pointeeOf(Side.Pointer.Source);
          Types.sizeOf(Element) > 1 && !Fault.Pointer) {
        Fault.Element = Element;
        Fault.Pointer = Side.Pointer.Source->IgnoreParenCasts();
      } else if (Buffer && Fault.Element.isNull()) {
        Fault.Element = Buffer->Element;
      }
    }
    Fault.ElementSize = Made.Array ? Made.Array->ElementSize : 0;
    for (const int64_t Size :
         {Made.ElementSize, Types.sizeOf(Fault.Element),
          Fault.Buffer ? sizeFactorOf(Fault.Buffer->Width.Value) : 0, Scaled,
          sizeFactorOf(Made.Width.Value)})
      if (Fault.ElementSize == 0)
        Fault.ElementSize = Size;
    if (Types.sizeOf(Fault.Element) != Fault.ElementSize) {
      Fault.Element = {};
      Fault.Pointer = nullptr;
    }
    return Fault;
  }

  /// An array that was given its width in bytes is too wide, and a copy that
  /// fills a part of it is right.
  static bool isWidthInBytes(const Operand &Width, int64_t ElementSize) {
    const auto *Product = dyn_cast_or_null<BinaryOperator>(
        Width.Source ? Width.Source->IgnoreParenImpCasts() : nullptr);
    const auto IsSize = [&](const Expr *Factor) {
      const auto *Number = dyn_cast<IntegerLiteral>(Factor->IgnoreImpCasts());
      return Number && Number->getValue() == ElementSize;
    };
    return sizeFactorOf(Width.Value) != 0 ||
           (Product && Product->getOpcode() == BO_Mul &&
            (IsSize(Product->getLHS()) || IsSize(Product->getRHS())));
  }

  /// Lengths in bytes that a whole row is known to have.
  SmallVector<Polynomial> rowLengths(const Transfer &Made) {
    SmallVector<Polynomial> Rows;
    if (Made.Array &&
        !isWidthInBytes(Made.Array->Width, Made.Array->ElementSize))
      Rows.push_back(Host.exact(Made.Array->Width.Value) *
                     Polynomial(Made.Array->ElementSize));
    for (const Transfer::Side &Side : Made.Sides) {
      const Allocation *Buffer = Host.bufferOf(Side.Pointer.Value);
      if (Buffer && Buffer->Pitch)
        Rows.push_back(Host.exact(Buffer->Width.Value));
      else if (sizeFactorOf(Side.Pitch.Value))
        Rows.push_back(Host.exact(Side.Pitch.Value));
    }
    return Rows;
  }

  /// Packed rows of one-byte elements are as wide in bytes as in elements, and
  /// a memset of such elements has nothing to scale.
  bool copiesBytes(const Transfer &Made) {
    return !Made.WidthInElements &&
           llvm::any_of(Made.Sides, [&](const Transfer::Side &Side) {
             const Expr *Pointer = Side.Pointer.Source;
             return Types.sizeOf(pointeeOf(Pointer)) == 1 &&
                    (Made.Sides.size() == 1 && !Made.Array
                         ? sizeFactorOf(Made.Height.Value) > 1
                         : Host.exact(Side.Pitch.Value) ==
                               Host.exact(Made.Width.Value));
           });
  }

  /// Half of a row's bytes is as much as its count of 2-byte elements. It is
  /// that count only if the rows are measured with it too.
  bool isPartOfRow(const Transfer &Made, const WrongUnit &Fault) {
    const auto Origins = originsOf(Made.Width.Source, Made.Call->Path);
    if (llvm::none_of(Origins, isFraction))
      return false;
    SmallVector<const Expr *> Lengths;
    for (const Transfer::Side &Side : Made.Sides)
      llvm::append_range(Lengths,
                         originsOf(Side.Pitch.Source, Made.Call->Path));
    if (Fault.Buffer)
      llvm::append_range(
          Lengths, originsOf(Fault.Buffer->Width.Source, Fault.Buffer->Path));
    if (Made.Array)
      llvm::append_range(
          Lengths, originsOf(Made.Array->Width.Source, Made.Array->Call->Path));
    bool Measures = false;
    for (const Expr *Length : Lengths)
      forEach<Expr>(Length, [&](const Expr *Part) {
        Measures |= llvm::any_of(Origins, [&](const Expr *Origin) {
          return textOf(Origin, Unit.context()) == textOf(Part, Unit.context());
        });
      });
    return !Measures;
  }

  /// A number may be a fraction of a row by chance, unless the call evidently
  /// means the whole buffer.
  bool mayBeTile(const Transfer &Made, const WrongUnit &Fault) {
    if (!Made.Width.Value->constant() || sizeFactorOf(Made.Width.Value))
      return false;
    const auto *Product = dyn_cast_or_null<BinaryOperator>(
        Made.Width.Source ? Made.Width.Source->IgnoreParenImpCasts() : nullptr);
    return (Product && Product->getOpcode() == BO_Mul) ||
           (Fault.Buffer && Host.exact(Made.Height.Value) !=
                                Host.exact(Fault.Buffer->Height.Value));
  }

  void readTransfer(const Transfer &Made) {
    const WrongUnit Draft = describe(Made);
    const int64_t Size = Draft.ElementSize;
    const auto Report = [&](WrongUnit::Kind Needs, StringRef Role,
                            Operand Given) {
      WrongUnit Fault = Draft;
      Fault.Needs = Needs;
      Fault.Role = Role;
      Fault.Given = Given;
      add(Fault);
    };
    if (copiesBytes(Made))
      return;
    if (isScaledHeight(Made.Width, Made.Height) && !Made.WidthInElements)
      Report(WrongUnit::NeedsRows, "height", Made.Height);
    if (Size <= 1)
      return;

    for (const Operand &Column : Made.Columns)
      if (countsElements(Column, Made))
        Report(WrongUnit::NeedsBytes, "offset", Column);

    SmallVector<Polynomial> Rows = rowLengths(Made);
    const Polynomial Width = Host.exact(Made.Width.Value);
    if (Made.WidthInElements) {
      const bool SizeKnown = Made.ElementSize != 0;
      const bool IsPitch = llvm::any_of(Made.Sides, [&](const auto &Side) {
        return Host.ownerOf(Side.Pitch.Value) &&
               Side.Pitch.Value == Made.Width.Value;
      });
      if (sizeFactorOf(Made.Width.Value) == Size ||
          (SizeKnown && (IsPitch || llvm::is_contained(Rows, Width))))
        Report(WrongUnit::NeedsElements, "width", Made.Width);
      else if (SizeKnown)
        Rows.push_back(Width * Polynomial(Size));
    } else if (!mayBeTile(Made, Draft) && !isPartOfRow(Made, Draft) &&
               llvm::any_of(Rows, [&](const Polynomial &Row) {
                 return lacksSize(Made.Width, Row, Size);
               })) {
      Report(WrongUnit::NeedsBytes, "width", Made.Width);
    } else {
      Rows.push_back(Width);
    }

    for (const Transfer::Side &Side : Made.Sides) {
      const Allocation *Buffer = Host.bufferOf(Side.Pointer.Value);
      const Polynomial Pitch = Host.exact(Side.Pitch.Value);
      const bool Pitched = Buffer && Buffer->Pitch;
      if (Pitched && lacksSize(Buffer->Width, Rows.back(), Size))
        addNarrowAllocation(*Buffer, Draft.Element, Size, Made.Call->Site);
      if (Made.Height.Value->isConstant(1))
        continue;
      if (Pitched && ratio(Host.exact(Buffer->Pitch), Pitch) == Size)
        Report(WrongUnit::NeedsBytes, "pitch", Side.Pitch);
      else if (Pitched && sizeFactorOf(Side.Pitch.Value) == Size &&
               ratio(Pitch, Host.exact(Buffer->Pitch)) == Size)
        Report(WrongUnit::NeedsElements, "pitch", Side.Pitch);
      else if (!mayBeTile(Made, Draft) &&
               llvm::any_of(Rows, [&](const Polynomial &Row) {
                 return lacksSize(Side.Pitch, Row, Size);
               }))
        Report(WrongUnit::NeedsBytes, "pitch", Side.Pitch);
    }
  }

  Program &Unit;
  Layouts &Types;
  Pitches Host;
  std::vector<WrongUnit> Found;
};

} // namespace

std::vector<WrongUnit> findWrongUnits(Program &Unit, ArrayRef<RowUse> Uses) {
  return UnitFinder(Unit).find(Uses);
}

} // namespace cudalint
