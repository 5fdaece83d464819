#include "checks/pitch/faults/RowUses.h"
#include "checks/analysis/warp/LaunchConfig.h"

namespace cudalint {

void forEachLaunch(Program &Unit, const Pitches &Host,
                   llvm::function_ref<void(LaunchContext, Pitches &)> Visit) {
  if (llvm::none_of(Unit.host().Allocations,
                    [](const Allocation &Made) { return Made.Pitch; }))
    return;
  for (const Kernel &K : Unit.kernels())
    for (const Launch *From : Unit.launches(K))
      if (Unit.whyNotAnalysed(K).empty() && isSound(From->Path, Unit.index())) {
        Pitches View(Host, bind(Unit.trace(K), *From));
        Visit({&K, From}, View);
      }
}

bool isPackedStride(const Polynomial &Stride, const Allocation &Buffer,
                    Pitches &View) {
  const Polynomial Row = View.exact(Buffer.Width.Value);
  // A number can be a multiple of the width by chance; a variable cannot.
  for (const Polynomial &Unit : {Row, Row * View.exact(Buffer.Height.Value)})
    if (const auto Rows = ratio(Stride, Unit))
      if (llvm::AbsoluteValue(*Rows) == 1 || !Unit.constant())
        return true;
  return false;
}

namespace {

class UseFinder {
public:
  explicit UseFinder(Program &Unit) : Unit(Unit), Host(Unit) {}

  std::vector<RowUse> find() {
    for (const Transfer &Made : findTransfers(Unit.host()))
      for (const Transfer::Side &Side : Made.Sides)
        readSide(Made, Side);
    for (const FlatTransfer &Made : findFlatTransfers(Unit.host()))
      for (const Operand &Pointer : Made.Pointers)
        readFlat(Made, Pointer);
    for (const LibraryRows &Given : findLibraryRows(Unit.host()))
      readLibraryRows(Given);
    forEachLaunch(Unit, Host, [&](LaunchContext Where, Pitches &View) {
      for (const Access &A : Unit.trace(*Where.Subject).Accesses)
        readAccess(A, Where, View);
    });
    for (const Launch &From : Unit.host().Launches)
      if (!From.Kernel->hasBody())
        readArguments(From);
    return std::move(Uses);
  }

private:
  void add(RowUse Use, RowUse::Kind Steps) {
    Use.Steps = Steps;
    if (Steps != RowUse::Pitched && Use.Buffer->PitchIsTested)
      return;
    if (isSound(Use.Path, Unit.index()) &&
        isSound(Use.Buffer->Path, Unit.index()))
      Uses.push_back(std::move(Use));
  }

  static Polynomial packedSize(const Allocation &Buffer, Pitches &View) {
    return View.exact(Buffer.Width.Value) * View.exact(Buffer.Height.Value) *
           View.exact(Buffer.Depth.Value);
  }

  /// Allocations of one width get one pitch from every known driver, and much
  /// code relies on it.
  static bool mayDiffer(const Allocation &Buffer, const Allocation &Other,
                        Pitches &View) {
    if (!Buffer.Pitch)
      return View.exact(Buffer.Bytes) == packedSize(Other, View);
    const auto Own = View.exact(Buffer.Width.Value).spelling();
    const auto Others = View.exact(Other.Width.Value).spelling();
    return Own && Others && Own != Others;
  }

  /// Records a use by a pitch, the buffer's or another's. False if `Value`
  /// holds none.
  bool readPitch(RowUse Use, const Polynomial &Value, const Term *Pointer,
                 Pitches &View) {
    const auto Owners = View.pitchesIn(Value);
    if (Owners.empty())
      return false;
    Use.Other = Owners.front();
    if (!llvm::is_contained(Owners, Use.Buffer) && View.isCertain(Pointer) &&
        mayDiffer(*Use.Buffer, *Use.Other, View))
      add(Use, RowUse::Foreign);
    else if (Use.Buffer->Pitch)
      add(Use, RowUse::Pitched);
    return true;
  }

  /// A packed host buffer that is given the device's pitch.
  void readHostSide(RowUse Use, const Polynomial &Pitch, const Term *Pointer) {
    const auto Owners = Host.pitchesIn(Pitch);
    if (Owners.empty() || Owners.front()->PitchIsTested ||
        Owners.front()->Height.Value->isConstant(1))
      return;
    Use.Other = Owners.front();
    for (const Allocation &Made : Unit.host().HostBuffers)
      if (Made.Address == Pointer && mayDiffer(Made, *Use.Other, Host)) {
        Use.Buffer = &Made;
        return add(Use, RowUse::Foreign);
      }
  }

  void readSide(const Transfer &Made, const Transfer::Side &Side) {
    const RowUse Use{.Buffer = Host.bufferOf(Side.Pointer.Value),
                     .Site = Side.Pitch.Source ? Side.Pitch.Source
                                               : Made.Call->Site,
                     .Path = Made.Call->Path,
                     .Call = Made.Call,
                     .Pitch = Side.Pitch};
    const Polynomial Pitch = Host.exact(Side.Pitch.Value);
    if (!Use.Buffer)
      readHostSide(Use, Pitch, Side.Pointer.Value);
    if (!Use.Buffer || Made.Height.Value->isConstant(1) ||
        readPitch(Use, Pitch, Side.Pointer.Value, Host))
      return;
    if (Use.Buffer->Pitch && Pitch == Host.exact(Use.Buffer->Width.Value))
      add(Use, RowUse::Packed);
  }

  void readLibraryRows(const LibraryRows &Given) {
    const RowUse Use{.Buffer = Host.bufferOf(Given.Pointer.Value),
                     .Site = Given.Stride.Source,
                     .Path = Given.Call->Path,
                     .Call = Given.Call,
                     .Pitch = Given.Stride};
    const Polynomial Bytes =
        Host.exact(Given.Stride.Value) *
        Polynomial(Given.InElements ? Unit.arena().Types.sizeOf(Given.Element)
                                    : 1);
    if (Use.Buffer && !readPitch(Use, Bytes, Given.Pointer.Value, Host) &&
        !Given.MayBeOneRow && Use.Buffer->Pitch &&
        !Use.Buffer->Height.Value->isConstant(1) &&
        Bytes == Host.exact(Use.Buffer->Width.Value))
      add(Use, RowUse::Packed);
  }

  void readFlat(const FlatTransfer &Made, const Operand &Pointer) {
    const RowUse Use{.Buffer = Host.bufferOf(Pointer.Value),
                     .Site = Made.Call->Site,
                     .Path = Made.Call->Path,
                     .Call = Made.Call};
    if (!Use.Buffer || !Use.Buffer->Pitch)
      return;
    const Polynomial Bytes = Host.bytesOf(*Made.Call);
    const Polynomial Row = Host.exact(Use.Buffer->Width.Value);
    const Polynomial Slice = Row * Host.exact(Use.Buffer->Height.Value);
    if (Bytes != Row &&
        (Bytes == Slice || Bytes == packedSize(*Use.Buffer, Host)))
      add(Use, RowUse::Packed);
    else
      readAddress(Use, Pointer.Value, Host);
  }

  /// A kernel that is out of view goes by the pitch if it is given it, in bytes
  /// or in elements.
  void readArguments(const Launch &From) {
    llvm::SmallVector<const Term *> Given;
    for (const auto &Leaves : From.Arguments)
      llvm::append_range(Given, Leaves);
    for (const Term *Pointer : Given) {
      const Allocation *Buffer = Host.bufferOf(Pointer);
      const auto IsPitch = [&](const Term *Value) {
        const bool Divides = Value->is(Op::Div) || Value->is(Op::Shr);
        return Host.exact(Divides && (*Value)[1]->constant()
                              ? (*Value)[0]
                              : Value) == Host.exact(Buffer->Pitch);
      };
      if (Buffer && Buffer->Pitch && llvm::any_of(Given, IsPitch))
        add({.Buffer = Buffer,
             .Site = From.Site,
             .Path = From.Path,
             .Where = {.From = &From}},
            RowUse::Pitched);
    }
  }

  /// False if the address holds no evident stride from row to row.
  bool readAddress(const RowUse &Use, const Term *Pointer, Pitches &View) {
    const Polynomial Address = View.exact(Pointer);
    if (Use.Buffer->Pitch && !Use.Buffer->Height.Value->isConstant(1))
      for (const auto &Entry : Pitches::stridesIn(Address))
        if (isPackedStride(Entry.second, *Use.Buffer, View) ||
            View.isNearly(Entry.second, View.exact(Use.Buffer->Width.Value))) {
          add(Use, RowUse::Packed);
          return true;
        }
    return readPitch(Use, Address, Pointer, View);
  }

  void readAccess(const Access &A, LaunchContext Where, Pitches &View) {
    RowUse Use{.Buffer = View.bufferOf(A.Address),
               .Site = A.Site,
               .Path = A.Path,
               .Where = Where};
    if (!Use.Buffer)
      return;
    const std::vector<UpperBound> Bounds = View.boundsIn(A.Guard);
    const Polynomial Address = View.exact(A.Address);
    // A kernel that tests the pitch may know that there is no padding.
    bool Tested = false;
    walk(A.Guard, [&](const Term *Part) {
      if (Part->is(Op::Equal))
        for (const Term *Side : Part->operands())
          Tested |= !Side->has(FromIndex) && View.mayHoldPitch(Side);
      return !Part->isComparison();
    });
    if (Tested && View.pitchesIn(Address).empty())
      return;
    // A kernel that is told the padded size means to cover the padding.
    if (View.pitchesIn(Address).empty() &&
        llvm::any_of(Bounds, [&](const UpperBound &Bound) {
          return !View.pitchesIn(Bound.Limit).empty();
        }))
      return;
    if (const auto Rows = wrongSliceRows(Use, Address, Bounds, View)) {
      Use.SliceRows = *Rows;
      add(Use, RowUse::WrongSlice);
    }
    if (readAddress(Use, A.Address, View) || !Use.Buffer->Pitch ||
        Use.Buffer->Height.Value->isConstant(1))
      return;
    // One index that runs over width times height, by elements or by vectors.
    const Polynomial Offset =
        variablePart(Address.without(Use.Buffer->Address));
    for (const UpperBound &Bound :
         Bounds.empty() ? boundsOfShape(*Where.From, View, Unit.arena().T)
                        : Bounds)
      if (const auto Size = ratio(Offset, variablePart(Bound.Value));
          Size && View.isNearly(Bound.Limit * Polynomial(*Size),
                                packedSize(*Use.Buffer, View)))
        return add(Use, RowUse::Packed);
  }

  /// In `(z * rows + y) * pitch`, `rows` must be the allocated height.
  static std::optional<Polynomial>
  wrongSliceRows(const RowUse &Use, const Polynomial &Address,
                 llvm::ArrayRef<UpperBound> Bounds, Pitches &View) {
    const Allocation &Buffer = *Use.Buffer;
    if (!Buffer.Pitch || Buffer.Depth.Value->isConstant(1))
      return std::nullopt;
    const Polynomial Pitch = View.exact(Buffer.Pitch);
    const auto &[Multiple, Alignment] = *Pitch.products().begin();
    const auto InRows =
        Address.coefficient(Multiple.front()).dividedBy(Alignment);
    if (!InRows)
      return std::nullopt;
    const Polynomial Height = View.exact(Buffer.Height.Value);
    const Polynomial Depth = View.exact(Buffer.Depth.Value);
    std::optional<Polynomial> Wrong;
    bool HasRows = false;
    for (const auto &[Indices, Rows] : Pitches::stridesIn(*InRows)) {
      if (ratio(Rows, Height))
        return std::nullopt;
      HasRows |= Rows.constant() == 1;
      const Term *Index = Indices.front();
      const bool CountsSlices =
          ((Index->is(Op::BlockIdx) || Index->is(Op::ThreadIdx)) &&
           Index->Value == 2) ||
          llvm::any_of(Bounds, [&](const UpperBound &Bound) {
            return Bound.Limit == Depth && Bound.Value.mentions(Index);
          });
      if (CountsSlices && Rows.constant() != 1 && !(Rows.inputs() & FromShape))
        Wrong = Rows;
    }
    // Two values that are known by different names may still be equal.
    if (!HasRows || !Wrong || !Wrong->spelling() || !Height.spelling() ||
        Wrong->spelling() == Height.spelling() ||
        Wrong->constant().has_value() != Height.constant().has_value())
      return std::nullopt;
    return Wrong;
  }

  Program &Unit;
  Pitches Host;
  std::vector<RowUse> Uses;
};

} // namespace

static size_t orderOf(const RowUse &Use) {
  return Use.Call ? Use.Call->Order : Use.Where.From->Order;
}

static const CallPath *rootOf(const RowUse &Use) {
  const CallPath *Path = Use.Call ? Use.Path : Use.Where.From->Path;
  while (Path->Caller)
    Path = Path->Caller;
  return Path;
}

/// Whether the buffer has by then been given new, flat contents that are later
/// read back flat, with no more use of its pitch.
static bool isReusedFlat(const RowUse &Use, llvm::ArrayRef<RowUse> Uses) {
  const auto IsCopy = [&](const RowUse &Other, unsigned Side) {
    return Other.Buffer == Use.Buffer && Other.Call && !Other.Pitch &&
           Other.Steps == RowUse::Packed && Other.Call->is(ApiKind::Copy) &&
           Other.Call->Model->Pointers[Side] != ApiFunction::None &&
           Other.Call->Arguments[Other.Call->Model->Pointers[Side]].Value ==
               Use.Buffer->Address;
  };
  return llvm::any_of(Uses, [&](const RowUse &Upload) {
    return IsCopy(Upload, 0) && orderOf(Upload) <= orderOf(Use) &&
           llvm::any_of(Uses,
                        [&](const RowUse &Download) {
                          return IsCopy(Download, 1) &&
                                 orderOf(Download) >= orderOf(Use);
                        }) &&
           llvm::all_of(Uses, [&](const RowUse &Other) {
             return Other.Buffer != Use.Buffer ||
                    (rootOf(Other) == rootOf(Upload) &&
                     (Other.Steps != RowUse::Pitched ||
                      orderOf(Other) < orderOf(Upload)));
           });
  });
}

const RowUse *useByPitch(const Allocation &Buffer,
                         llvm::ArrayRef<RowUse> Uses) {
  // The users of an object from out of view treat it as they do the others.
  const auto *Found = llvm::find_if(Uses, [&](const RowUse &Use) {
    return Use.Steps == RowUse::Pitched &&
           (Use.Buffer == &Buffer ||
            (Buffer.IsPresumed && Use.Buffer->IsPresumed &&
             Use.Buffer->Site == Buffer.Site &&
             Use.Buffer->Path->Site == Buffer.Path->Site));
  });
  return Found == Uses.end() ? nullptr : Found;
}

bool isFaulty(const RowUse &Use, llvm::ArrayRef<RowUse> Uses) {
  // A buffer that every user treats as flat is consistent, and large enough.
  return Use.Steps == RowUse::Packed
             ? useByPitch(*Use.Buffer, Uses) && !isReusedFlat(Use, Uses)
             : Use.Steps != RowUse::Pitched;
}

std::vector<RowUse> findRowUses(Program &Unit) {
  return UseFinder(Unit).find();
}

} // namespace cudalint
