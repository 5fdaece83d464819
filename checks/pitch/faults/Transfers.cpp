#include "checks/pitch/faults/Transfers.h"

using llvm::StringRef;

namespace cudalint {

using Argument = ApiCall::Argument;

static std::optional<int64_t> constantOf(const Operand &Value) {
  return Value ? Value.Value->constant() : std::nullopt;
}

/// The size of an element of a `cudaChannelFormatDesc` at a path.
static int64_t formatSize(const Argument &Holder, StringRef Path = "") {
  int64_t Bits = 0;
  for (const char *Channel : {".x", ".y", ".z", ".w"}) {
    const auto Width = constantOf(Holder[(Path + Channel).str()]);
    if (!Width)
      return 0;
    Bits += *Width;
  }
  return Bits / 8;
}

/// The size of an element that the driver describes by `CUarray_format`.
static int64_t formatSize(const Operand &Format, const Operand &Channels) {
  static constexpr std::pair<int64_t, int64_t> Sizes[] = {
      {0x01, 1}, {0x02, 2}, {0x03, 4}, {0x08, 1},
      {0x09, 2}, {0x0A, 4}, {0x10, 2}, {0x20, 4}};
  for (const auto &[Code, Size] : Sizes)
    if (constantOf(Format) == Code)
      return Size * constantOf(Channels).value_or(0);
  return 0;
}

std::vector<DeviceArray> findArrays(const HostTrace &Host) {
  std::vector<DeviceArray> Arrays;
  for (const ApiCall &Call : Host.Calls) {
    if (!Call.is(ApiKind::AllocateArray))
      continue;
    const auto &Passed = Call.Arguments;
    DeviceArray Made{.Call = &Call};
    if (Call.Model->isDriver()) {
      Made.Width = Passed[1][".Width"];
      Made.Height = Passed[1][".Height"];
      Made.ElementSize =
          formatSize(Passed[1][".Format"], Passed[1][".NumChannels"]);
    } else {
      Made.Width =
          Passed[2].Fields.empty() ? Operand(Passed[2]) : Passed[2][".width"];
      Made.Height =
          Passed[2].Fields.empty() ? Operand(Passed[3]) : Passed[2][".height"];
      Made.ElementSize = formatSize(Passed[1]);
    }
    if (!Made.Width)
      continue;
    if (!Passed[0].Results.empty())
      Made.Handle = Passed[0].Results.front();
    Arrays.push_back(Made);
  }
  return Arrays;
}

namespace {

class TransferReader {
public:
  explicit TransferReader(const HostTrace &Host) : Arrays(findArrays(Host)) {}

  /// Has no `Width` if the call is no transfer.
  Transfer read(const ApiCall &Call) {
    Made = {.Call = &Call};
    const auto &Passed = Call.Arguments;
    if (Call.is(ApiKind::Rows))
      readPlain(*Call.Model, Passed);
    else if (Call.is(ApiKind::Copy3D))
      readCopy3D(Passed[Call.Model->Job]);
    else if (Call.is(ApiKind::CopyBatch))
      readBatch(Passed[Call.Model->Job]);
    else if (Call.is(ApiKind::FillNode))
      readMemsetNode(Passed[Call.Model->Job]);
    else if (Call.is(ApiKind::Fill3D))
      readMemset3D(Passed);
    else if (Call.is(ApiKind::DriverRows))
      readDriverCopy(Passed[Call.Model->Job]);
    else if (Call.is(ApiKind::CreateTexture))
      readResource(Passed[1], !Call.Model->isDriver());
    else if (Call.Model && Call.Model->Memory == TextureMemory::Pitched)
      readBinding(Passed);
    return Made;
  }

private:
  void addSide(const Operand &Pointer, const Operand &Pitch) {
    if (Pointer && Pitch && !Pointer.Value->isConstant(0))
      Made.Sides.push_back({Pointer, Pitch});
  }

  void setArray(const Operand &Handle) {
    for (const DeviceArray &Known : Arrays)
      if (Handle && Known.Handle == Handle.Value)
        Made.Array = Known;
  }

  void countElements(int64_t Size) {
    Made.WidthInElements = true;
    Made.ElementSize = Size;
  }

  void readPlain(const ApiFunction &Known, llvm::ArrayRef<Argument> Passed) {
    for (const int Pointer : Known.Pointers)
      if (Pointer != ApiFunction::None)
        addSide(Passed[Pointer], Passed[Pointer + 1]);
    for (const int Array : Known.Arrays)
      if (Array != ApiFunction::None) {
        setArray(Passed[Array]);
        Made.Columns.push_back(Passed[Array + 1]);
      }
    Made.Width = Passed[Known.Width];
    Made.Height = Passed[Known.Width + 1];
    if (Known.Unit > 1)
      countElements(Known.Unit);
  }

  void readCopy3D(const Argument &Job) {
    for (const std::string End : {".dst", ".src"}) {
      const Operand Handle = Job[End + "Array"];
      if (!Handle)
        return;
      if (Handle.Value->isConstant(0)) {
        addSide(Job[End + "Ptr.ptr"], Job[End + "Ptr.pitch"]);
        continue;
      }
      // A handle that this unit never set may be null or not.
      if (!Handle.Source || Handle.Value->is(Op::Select))
        return;
      setArray(Handle);
      countElements(Made.Array ? Made.Array->ElementSize : 0);
    }
    Made.Width = Job[".extent.width"];
    Made.Height = Job[".extent.height"];
  }

  /// Its first operation, if that is between pointers. It then counts bytes.
  void readBatch(const Argument &Job) {
    constexpr int64_t ToPointer = 1;
    for (const std::string End : {".dst", ".src"}) {
      if (constantOf(Job[End + ".type"]) != ToPointer)
        return;
      const Operand Row = Job[End + ".op.ptr.rowLength"];
      addSide(Job[End + ".op.ptr.ptr"],
              constantOf(Row) == 0 ? Job[".extent.width"] : Row);
    }
    Made.Width = Job[".extent.width"];
    Made.Height = Job[".extent.height"];
  }

  void readMemsetNode(const Argument &Job) {
    const auto Size = constantOf(Job[".elementSize"]);
    if (!Size)
      return;
    addSide(Job[".dst"], Job[".pitch"]);
    Made.Width = Job[".width"];
    Made.Height = Job[".height"];
    if (*Size > 1)
      countElements(*Size);
  }

  void readMemset3D(llvm::ArrayRef<Argument> Passed) {
    addSide(Passed[0][".ptr"], Passed[0][".pitch"]);
    Made.Width = Passed[2][".width"];
    Made.Height = Passed[2][".height"];
  }

  void readDriverCopy(const Argument &Job) {
    // CUmemorytype: host, device, array, unified.
    for (const std::string End : {".dst", ".src"}) {
      const auto Kind = constantOf(Job[End + "MemoryType"]);
      if (Kind == 3)
        setArray(Job[End + "Array"]);
      else if (Kind)
        addSide(Job[End + (Kind == 1 ? "Host" : "Device")], Job[End + "Pitch"]);
    }
    Made.Width = Job[".WidthInBytes"];
    Made.Height = Job[".Height"];
  }

  void readResource(const Argument &Resource, bool Runtime) {
    constexpr int64_t Pitch2D = 3;
    if (constantOf(Resource[".resType"]) != Pitch2D)
      return;
    const auto Field = [&](StringRef Name) {
      return Resource[(".res.pitch2D." + Name).str()];
    };
    addSide(Field("devPtr"), Field("pitchInBytes"));
    Made.Width = Field("width");
    Made.Height = Field("height");
    countElements(Runtime ? formatSize(Resource, ".res.pitch2D.desc")
                          : formatSize(Field("format"), Field("numChannels")));
  }

  void readBinding(llvm::ArrayRef<Argument> Passed) {
    const auto Last = Passed.take_back(3);
    addSide(Passed[2], Last[2]);
    Made.Width = Last[0];
    Made.Height = Last[1];
    countElements(formatSize(Passed[3]));
  }

  std::vector<DeviceArray> Arrays;
  Transfer Made;
};

} // namespace

std::vector<Transfer> findTransfers(const HostTrace &Host) {
  TransferReader Reader(Host);
  std::vector<Transfer> Transfers;
  for (const ApiCall &Call : Host.Calls)
    if (Transfer Made = Reader.read(Call); Made.Width && Made.Height)
      Transfers.push_back(std::move(Made));
  return Transfers;
}

std::vector<FlatTransfer> findFlatTransfers(const HostTrace &Host) {
  std::vector<FlatTransfer> Transfers;
  for (const ApiCall &Call : Host.Calls)
    if (Call.is(ApiKind::Copy) || Call.is(ApiKind::Fill)) {
      FlatTransfer &Made = Transfers.emplace_back(&Call);
      for (const int Pointer : Call.Model->Pointers)
        if (Pointer != ApiFunction::None)
          Made.Pointers.push_back(Call.Arguments[Pointer]);
    }
  return Transfers;
}

std::vector<LibraryRows> findLibraryRows(const HostTrace &Host) {
  std::vector<LibraryRows> Found;
  for (const ApiCall &Call : Host.Calls) {
    const clang::FunctionDecl *Callee = Call.Site->getDirectCallee();
    const bool HasExtentOne =
        Callee && llvm::any_of(llvm::zip(Callee->parameters(), Call.Arguments),
                               [](const auto &Pair) {
                                 const auto &[Parameter, Given] = Pair;
                                 return Parameter->getName().size() == 1 &&
                                        Given.Value->isConstant(1);
                               });
    for (const auto [Pointer, InElements] : rowOperandsOf(Callee))
      Found.push_back(
          {&Call, Call.Arguments[Pointer], Call.Arguments[Pointer + 1],
           Callee->getParamDecl(Pointer)->getType()->getPointeeType(),
           InElements, HasExtentOne});
  }
  return Found;
}

} // namespace cudalint
