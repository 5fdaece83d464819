#include "runtime/trial/Arena.h"
#include "runtime/base/Text.h"
#include "runtime/capture/AddressMap.h"
#include "runtime/capture/Capture.h"
#include <numeric>

namespace cudalint::verify {
namespace {

constexpr uint64_t GuardBytes = 256 << 10;
/// What cudaMallocPitch gives, and more than cudaMalloc does.
constexpr uint64_t Alignment = 512;

/// Huge in every real type, so that neither adding to it nor a tolerance hides
/// it. Two of them, so that storing the poison itself is seen too.
constexpr uint64_t Poisons[] = {0x7b7b7b7b7b7b7b7b, 0xf7f7f7f7f7f7f7f7};

uint64_t alignUp(uint64_t Offset) {
  return (Offset + Alignment - 1) / Alignment * Alignment;
}

/// A step that visits every value below `Limit` and keeps neighbours apart.
uint64_t shuffleStep(uint64_t Limit) {
  uint64_t Step = std::min<uint64_t>(Limit, 1 << 24) * 618 / 1000;
  while (std::gcd(Step, Limit) != 1)
    ++Step;
  return Step;
}

void checkLayout(const Kernel &K, unsigned Target) {
  bool Possible = K.Buffers[Target].Symbol.empty();
  auto Points = [&](const Field &F) { return F.Target == Target; };
  for (const Parameter &P : K.Parameters)
    if (P.Shape.Size != sizeOf(Scalar::Pointer))
      Possible &= std::ranges::none_of(P.Shape.Fields, Points);
  for (const Buffer &B : K.Buffers)
    Possible &= std::ranges::none_of(B.Element.Fields, Points);
  if (!Possible)
    throw Error("the layout of '{}' changes, but the kernel reaches it other "
                "than through a pointer parameter",
                K.Buffers[Target].Name);
}

} // namespace

Arena::Arena(const Kernel &K, const Scenario &S,
             const std::vector<Layout> &Layouts)
    : K(K), S(S) {
  for (unsigned I = 0; I < K.Buffers.size(); ++I) {
    const BufferPlan &P = S.Inputs.Buffers[I];
    uint64_t Size = K.Buffers[I].Element.Size;
    uint64_t Start = reserve(I, P.Front, P.Front + P.Bytes);
    Buffers.push_back({Start,
                       Start + P.Front,
                       (P.Front + P.Bytes) / Size,
                       P.Front / Size,
                       {}});
  }
  for (const Layout &L : Layouts) {
    if (L.Pitch) {
      pad(L);
      continue;
    }
    checkLayout(K, L.Target);
    PlacedBuffer &B = Buffers[L.Target];
    for (auto [Offset, Size] : L.Fields)
      B.Planes.push_back(
          {Offset, Size, reserve(L.Target, B.Before * Size, B.Count * Size)});
  }
}

void Arena::pad(const Layout &L) {
  const Buffer &Described = K.Buffers[L.Target];
  Number Width = valueOf(K, S.Inputs.Env, *Described.RowBytes,
                         text("the width of '{}'", Described.Name));
  uint64_t Held = S.Inputs.Buffers[L.Target].Bytes;
  if (Width < 1 || Width > Held)
    throw Error("'{}' holds no whole row", Described.Name);
  // Even a width that needs no padding gets some, or nothing would be tested.
  PaddedCopy Copy{0, uint64_t(Width), alignUp(uint64_t(Width) + 1),
                  Held / uint64_t(Width), *L.Pitch};
  Copy.Start = reserve(L.Target, 0, Copy.Pitch * Copy.Rows);
  Buffers[L.Target].Padded = Copy;
}

void Arena::passPitches(Arguments &Values) const {
  for (const PlacedBuffer &B : Buffers) {
    if (!B.Padded)
      continue;
    auto [Index, Offset, Added] = B.Padded->Parameter;
    uint64_t Size = sizeof B.Padded->Pitch;
    if (Added)
      Values.emplace(Values.begin() + Index, Size);
    else
      Size = sizeOf(std::ranges::find(K.Parameters[Index].Shape.Fields, Offset,
                                      &Field::Offset)
                        ->Type);
    std::memcpy(&Values[Index][Offset], &B.Padded->Pitch, Size);
  }
}

/// Appends an array between guard zones, aligned `Front` bytes from its start.
uint64_t Arena::reserve(unsigned Owner, uint64_t Front, uint64_t Size) {
  uint64_t Start = alignUp(Bytes + GuardBytes + Front) - Front;
  uint64_t End = Start + Size;
  Guards.push_back({{Bytes, Start - Bytes}, Owner, true});
  Bytes = alignUp(End + GuardBytes);
  Guards.push_back({{End, Bytes - End}, Owner, false});
  return Start;
}

Lattice Arena::elementsOf(unsigned Index) const {
  return {Buffers[Index].Start, K.Buffers[Index].Element.Size,
          Buffers[Index].Count, 1, Scalar::U8};
}

std::vector<Column> Arena::columnsOf(unsigned Index) const {
  const Record &Element = K.Buffers[Index].Element;
  std::vector<const Field *> Fields;
  for (const Field &F : Element.Fields)
    Fields.push_back(&F);
  std::ranges::sort(Fields, {}, &Field::Offset);

  std::vector<Column> Columns;
  uint64_t Covered = 0;
  auto Add = [&](uint64_t Offset, uint64_t Run, const Field *F) {
    Lattice L = elementsOf(Index);
    Columns.push_back(
        {{L.Offset + Offset, L.Stride, L.Count, Run, F ? F->Type : L.Type}, F});
  };
  for (const Field *F : Fields) {
    if (F->Offset > Covered)
      Add(Covered, F->Offset - Covered, nullptr);
    Add(F->Offset, 1, F);
    Covered = std::max(Covered, F->Offset + sizeOf(F->Type));
  }
  if (Covered < Element.Size)
    Add(Covered, Element.Size - Covered, nullptr);
  return Columns;
}

int64_t Arena::byteOffsetOf(const Field &F) const {
  return F.ByteOffset ? int64_t(valueOf(K, S.Inputs.Env, *F.ByteOffset,
                                        text("the offset of '{}'", F.Name)))
                      : 0;
}

/// The bits of a field that the bundle determines, else zero.
uint64_t Arena::bitsOf(const Field &F, uint64_t Address) const {
  if (F.Target)
    return Address + Buffers[*F.Target].Base + byteOffsetOf(F);
  if (!F.Value)
    return 0;
  Number Value = valueOf(K, S.Inputs.Env, *F.Value, text("'{}'", F.Name));
  if (isReal(F.Type))
    return encodeReal(F.Type, double(Value));
  if (F.Type == Scalar::Bool)
    return Value != 0;
  return uint64_t(__int128_t(std::fmod(Value, 0x1p64L)));
}

Lattice Arena::rowsOf(const Transposition &Of) const {
  const PlacedBuffer &B = Buffers[Of.Target];
  Number Rows = valueOf(K, S.Inputs.Env, Of.Rows, "the number of rows");
  Number Columns = valueOf(K, S.Inputs.Env, Of.Columns, "the length of a row");
  if (Rows < 1 || Columns < 1 || Rows * Columns > Number(B.Count - B.Before))
    throw Error("'{}' does not hold whole rows", K.Buffers[Of.Target].Name);
  return {B.Base, K.Buffers[Of.Target].Element.Size, uint64_t(Rows),
          uint64_t(Columns), Scalar::U8};
}

Fill Arena::fillOf(unsigned Index, const Column &C, uint64_t Address) const {
  const BufferPlan &P = S.Inputs.Buffers[Index];
  Fill F{C.Where, Pattern::Constant, randomBits(S.Seed, C.Where.Offset), 0, 0};
  if (C.Of && (C.Of->Value || C.Of->Target)) {
    if (C.Of->Target && !K.Buffers[*C.Of->Target].Symbol.empty())
      throw Error("'{}' holds a pointer to a variable of the module",
                  K.Buffers[Index].Name);
    F.Value = bitsOf(*C.Of, Address);
  } else if (P.Written && !P.Read) {
    F.Value = Poisons[S.Seed % 2];
  } else if (!C.Of) {
    F.With = Pattern::Noise;
  } else if (S.Data != Extreme::None && isInteger(C.Of->Type) &&
             (S.Data == Extreme::Least || P.Content != Indices::None)) {
    F.Value = S.Data == Extreme::Least ? 0 : P.IndexLimit - 1;
  } else if (S.Data == Extreme::Most && C.Of->Type != Scalar::Pointer) {
    F.With = Pattern::Spread;
  } else if (P.Content != Indices::None && isInteger(C.Of->Type)) {
    F.With =
        P.Content == Indices::Shuffled ? Pattern::Shuffled : Pattern::Ascending;
    F.Value = P.IndexLimit;
    F.Step = shuffleStep(F.Value);
  } else if (C.Of->Type != Scalar::Pointer) {
    F.With = S.Signed ? Pattern::Signed : Pattern::Positive;
  }
  return F;
}

std::vector<Fill> Arena::fills(uint64_t Address) const {
  std::vector<Fill> Result{{{0, 8, Bytes / 8, 1, Scalar::U64},
                            Pattern::Noise,
                            randomBits(S.Seed, 0),
                            0,
                            0}};
  for (unsigned I = 0; I < Buffers.size(); ++I)
    for (const Column &C : columnsOf(I))
      Result.push_back(fillOf(I, C, Address));
  return Result;
}

std::string Arena::recorded(unsigned Index, uint64_t Address) const {
  const BufferPlan &P = S.Inputs.Buffers[Index];
  if (!S.Recorded || (S.Poisoned && P.Written && !P.Read))
    return "";
  const Allocation &Own = S.Recorded->Allocations[Index];
  std::string Content = readFile(Own.File);
  if (Content.size() != Own.Bytes)
    throw Error("'{}' has changed since it was checked", Own.File.string());

  AddressMap Targets;
  std::map<uint64_t, uint64_t> Moved;
  for (unsigned Target : Own.PointsTo) {
    const Allocation &A = S.Recorded->Allocations[Target];
    Targets.add(A.Address, A.Bytes);
    Moved[A.Address] = Address + Buffers[Target].Base;
  }
  for (auto [At, Base, Offset] : Targets.pointersIn(Content)) {
    uint64_t Pointer = Moved[Base] + Offset;
    std::memcpy(&Content[At], &Pointer, sizeof Pointer);
  }
  return Content;
}

Arguments Arena::arguments(uint64_t Address,
                           const std::vector<uint64_t> &Variables,
                           bool UsePlanes) const {
  Arguments Result;
  for (const Parameter &P : K.Parameters) {
    std::vector<char> &Out = Result.emplace_back(P.Shape.Size);
    for (const Field &F : P.Shape.Fields) {
      uint64_t Bits = F.Target && Variables[*F.Target]
                          ? Variables[*F.Target] + byteOffsetOf(F)
                          : bitsOf(F, Address);
      if (UsePlanes && F.Target && Buffers[*F.Target].Padded)
        Bits = Address + Buffers[*F.Target].Padded->Start;
      std::memcpy(&Out[F.Offset], &Bits, sizeOf(F.Type));
      if (!UsePlanes || !F.Target || Buffers[*F.Target].Planes.empty())
        continue;

      const PlacedBuffer &B = Buffers[*F.Target];
      int64_t Size = K.Buffers[*F.Target].Element.Size;
      if (byteOffsetOf(F) % Size != 0)
        throw Error("'{}' points into the middle of an element", P.Name);
      uint64_t First = B.Before + byteOffsetOf(F) / Size;
      Out.resize(B.Planes.size() * sizeof Bits);
      for (size_t I = 0; I < B.Planes.size(); ++I) {
        Bits = Address + B.Planes[I].Start + First * B.Planes[I].FieldSize;
        std::memcpy(&Out[I * sizeof Bits], &Bits, sizeof Bits);
      }
    }
  }
  if (UsePlanes)
    passPitches(Result);
  return Result;
}

} // namespace cudalint::verify
