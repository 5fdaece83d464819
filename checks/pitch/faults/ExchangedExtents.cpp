//   cudaMallocPitch(&a, &pitch, rows * sizeof(float), columns);
//   cudaMemset2D(a, pitch, 0, columns * sizeof(float), rows);
//
// Both extents have to be the other's. Then the use leaves the buffer unless it
// is square.

#include "checks/pitch/faults/Extents.h"

namespace cudalint {

namespace {

/// A width in bytes, and a height in rows.
struct Area {
  Polynomial Width, Height;
};

class ExchangeFinder {
public:
  explicit ExchangeFinder(Program &Unit) : Unit(Unit), Host(Unit) {}

  std::vector<ExchangedExtents> find() {
    for (const Transfer &Made : findTransfers(Unit.host()))
      if (isSound(Made.Call->Path, Unit.index()))
        readTransfer(Made);
    forEachLaunch(Unit, Host, [&](LaunchContext Where, Pitches &View) {
      readKernel(Where, View);
    });
    return std::move(Found);
  }

private:
  bool isTransposed(const Area &Used, const Area &Held, int64_t Size) {
    return Size > 0 && Used.Height != Held.Height &&
           Used.Width == Held.Height * Polynomial(Size) &&
           Held.Width == Used.Height * Polynomial(Size) &&
           !Host.areCompared(Used.Height, Held.Height);
  }

  Area areaOf(const Allocation &Buffer) {
    return {Host.exact(Buffer.Width.Value), Host.exact(Buffer.Height.Value)};
  }

  void readTransfer(const Transfer &Made) {
    const Area Used = {
        Host.exact(Made.Width.Value) *
            Polynomial(Made.WidthInElements ? Made.ElementSize : 1),
        Host.exact(Made.Height.Value)};
    const ExchangedExtents Use{
        .Site = Made.Call->Site, .Path = Made.Call->Path, .Call = Made.Call};
    if (const auto &Array = Made.Array;
        Array && Array->Height && isSound(Array->Call->Path, Unit.index()) &&
        isTransposed(
            Used,
            {Host.exact(Array->Width.Value) * Polynomial(Array->ElementSize),
             Host.exact(Array->Height.Value)},
            Array->ElementSize))
      Found.emplace_back(Use).Array = Array->Call;
    for (const Transfer::Side &Side : Made.Sides) {
      const Allocation *Buffer = Host.bufferOf(Side.Pointer.Value);
      if (!Buffer || !Buffer->Pitch || !isSound(Buffer->Path, Unit.index()) ||
          Host.exact(Side.Pitch.Value) != Host.exact(Buffer->Pitch))
        continue;
      const Area Held = areaOf(*Buffer);
      // Between numbers, only the size of an element is no coincidence.
      const int64_t Size =
          Held.Width.constant()
              ? std::max<int64_t>(sizeFactorOf(Buffer->Width.Value), 1)
              : ratio(Held.Width, Used.Height).value_or(0);
      if (isTransposed(Used, Held, Size))
        Found.emplace_back(Use).Buffer = Buffer;
    }
  }

  /// What an index stays below: by the guard, or else by the launch's shape.
  static llvm::SmallVector<Polynomial>
  limitsOf(const Polynomial &Index, llvm::ArrayRef<UpperBound> Guard,
           llvm::ArrayRef<UpperBound> Shape) {
    llvm::SmallVector<Polynomial> Limits;
    for (const llvm::ArrayRef<UpperBound> Bounds : {Guard, Shape})
      if (Limits.empty())
        for (const UpperBound &Bound : Bounds)
          if (Bound.Value == Index)
            Limits.push_back(Bound.Limit);
    return Limits;
  }

  void readKernel(LaunchContext Where, Pitches &View) {
    const auto Shape = boundsOfShape(*Where.From, View, Unit.arena().T);
    std::vector<ExchangedExtents> Suspects;
    // A kernel that goes both ways through a buffer knows that it is square.
    llvm::SmallPtrSet<const Allocation *, 4> Upright;
    for (const Access &A : Unit.trace(*Where.Subject).Accesses) {
      const Allocation *Buffer = View.bufferOf(A.Address);
      if (!Buffer || !Buffer->Pitch || !View.isCertain(A.Address) ||
          !isSound(Buffer->Path, Unit.index()))
        continue;
      const int64_t Size =
          Unit.arena().Types.sizeOf(A.Element.isNull() ? A.Type : A.Element);
      const Polynomial Offset = View.exact(A.Address).without(Buffer->Address);
      const Polynomial Pitch = View.exact(Buffer->Pitch);
      const auto &[Multiple, Alignment] = *Pitch.products().begin();
      const auto Row =
          Offset.coefficient(Multiple.front()).dividedBy(Alignment);
      const auto Column =
          variablePart(Offset.without(Multiple.front())).dividedBy(Size);
      if (!Row || !Column)
        continue;
      const auto Guard = View.boundsIn(A.Guard);
      const Area Held = areaOf(*Buffer);
      for (const Polynomial &Rows : limitsOf(*Row, Guard, Shape))
        for (const Polynomial &Columns : limitsOf(*Column, Guard, Shape)) {
          const Area Used = {Columns * Polynomial(Size), Rows};
          if (Used.Height == Held.Height || Used.Width == Held.Width)
            Upright.insert(Buffer);
          else if (isTransposed(Used, Held, Size))
            Suspects.push_back({.Site = A.Site,
                                .Path = A.Path,
                                .Where = Where,
                                .Buffer = Buffer});
        }
    }
    llvm::copy_if(Suspects, std::back_inserter(Found),
                  [&](const ExchangedExtents &Use) {
                    return !Upright.contains(Use.Buffer);
                  });
  }

  Program &Unit;
  Pitches Host;
  std::vector<ExchangedExtents> Found;
};

} // namespace

std::vector<ExchangedExtents> findExchangedExtents(Program &Unit) {
  return ExchangeFinder(Unit).find();
}

} // namespace cudalint
