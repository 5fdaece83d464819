// Arrays and texture objects.

#include "checks/texture/Textures.h"

using namespace clang;

namespace cudalint {

namespace {
/// Where a resource descriptor keeps one kind of memory.
struct ResourceKind {
  TextureMemory Memory;
  llvm::StringLiteral Runtime, Driver;
};
} // namespace

/// By the value of `resType`.
static constexpr ResourceKind ResourceKinds[] = {
    {TextureMemory::Array, ".res.array.array", ".res.array.hArray"},
    {TextureMemory::Mipmapped, ".res.mipmap.mipmap",
     ".res.mipmap.hMipmappedArray"},
    {TextureMemory::Linear, ".res.linear", ".res.linear"},
    {TextureMemory::Pitched, ".res.pitch2D", ".res.pitch2D"},
};

static constexpr int64_t LayeredArray = 1, CubemapArray = 4, GatherArray = 8;
static constexpr int64_t ReadAsIntegerFlag = 1, NormalizedCoordinatesFlag = 2;

bool isSound(const ApiCall &Call, const Index &Functions) {
  const auto Damaged = [&](const FunctionDecl *Function) {
    return Functions.isUnreadable(Function);
  };
  for (const CallPath *Path = Call.Path; Path; Path = Path->Caller) {
    if (Damaged(Path->Function))
      return false;
    // A function that was called on the way may have filled in a descriptor.
    for (const FunctionDecl *Helper : Functions.reachableFrom(Path->Function))
      if (Damaged(Helper) && !isKernel(Helper) &&
          (Path == Call.Path || Helper->getReturnType()->isRecordType() ||
           llvm::any_of(Helper->parameters(), [](const ParmVarDecl *P) {
             const QualType Object = P->getType()->getPointeeType();
             return !Object.isNull() && Object->isRecordType();
           })))
        return false;
  }
  return true;
}

static bool spansAxis(Operand Extent) {
  return Extent && !Extent.Value->is(Op::Select) &&
         constantOf(Extent).value_or(2) > 1;
}

static ArrayShape shapeOf(const ApiCall &Call) {
  const ApiFunction &Known = *Call.Model;
  const ApiCall::Argument &Described = Call.Arguments[1];
  ArrayShape Shape;
  Operand Height = Described[".Height"];
  Operand Depth = Described[".Depth"];
  Operand Flags = Described[".Flags"];
  if (Known.isDriver()) {
    Shape.Format =
        driverFormat(Described[".Format"], Described[".NumChannels"]);
  } else {
    const ApiCall::Argument &Extent = Call.Arguments[Known.Height];
    Shape.Format = runtimeFormat(Described, "");
    Height = Extent.Fields.empty() ? Operand(Extent) : Extent[".height"];
    Depth = Extent[".depth"];
    Flags = Call.Arguments[Known.Flags];
  }
  const auto Bits = Flags ? constantOf(Flags) : 0;
  if (Bits && !(*Bits & GatherArray))
    Shape.WithoutGather = &Call;
  if (Bits && !(*Bits & CubemapArray))
    Shape.Axes = !spansAxis(Height)                            ? 1
                 : spansAxis(Depth) && !(*Bits & LayeredArray) ? 3
                                                               : 2;
  return Shape;
}

void applyDriverFlags(Texture &Made, Choice Flags) {
  // The driver never normalizes 32-bit integers, whatever the flags say.
  const bool Promotes =
      !Made.Format || (Made.Format->isInteger() && Made.Format->bits() < 32);
  if (!Promotes)
    Made.NormalizedRead = {0};
  if (!Flags.Value)
    return;
  Made.NormalizedCoordinates = {*Flags.Value & NormalizedCoordinatesFlag,
                                Flags.Source};
  if (Made.Format && Promotes)
    Made.NormalizedRead = {!(*Flags.Value & ReadAsIntegerFlag), Flags.Source};
}

static void readResource(Texture &Made, const ArrayShapes &Arrays,
                         Textures &Into) {
  const ApiCall::Argument &Resource = Made.Call->Arguments[1];
  const auto Type = constantOf(Resource[".resType"]);
  if (!Type || *Type < 0 || *Type >= std::ssize(ResourceKinds))
    return;
  const ResourceKind &Kind = ResourceKinds[*Type];
  const std::string Path = (Made.IsDriver ? Kind.Driver : Kind.Runtime).str();
  Made.Memory = Kind.Memory;
  if (const Operand Array = Resource[Path]) {
    const ArrayShape Shape = Arrays.lookup(Array.Value);
    Made.Format = Shape.Format;
    Made.Axes = Shape.Axes;
    Made.WithoutGather = Shape.WithoutGather;
    return;
  }
  Made.Format = Made.IsDriver ? driverFormat(Resource[Path + ".format"],
                                             Resource[Path + ".numChannels"])
                              : runtimeFormat(Resource, Path + ".desc");
  if (Made.Format)
    Into.Formats.push_back({Made.Call, *Made.Format});
  Made.Axes = spansAxis(Resource[Path + ".height"]) ? 2 : 1;
  Made.Start = Resource[Path + ".devPtr"];
  Made.Bytes = Resource[Path + ".sizeInBytes"];
  Made.Width = Resource[Path + ".width"];
  Made.Pitch = Resource[Path + ".pitchInBytes"];
}

static void addObject(const ApiCall &Call, bool IsDriver,
                      const ArrayShapes &Arrays, Textures &Into) {
  Texture &Made =
      Into.All.emplace_back(Texture{.Call = &Call, .IsDriver = IsDriver});
  readResource(Made, Arrays, Into);
  // A view may give the memory another format.
  if (!Call.Arguments[3].Value->isConstant(0) ||
      (Made.Format && !Made.Format->isSupported()))
    Made.Format.reset();
  const ApiCall::Argument &Sampling = Call.Arguments[2];
  for (const auto [Axis, Mode] : llvm::enumerate(Made.Address)) {
    Mode = Choice::of(Sampling[".addressMode[" + std::to_string(Axis) + "]"]);
    // `= {0}` zeroes a descriptor; it asks for no mode.
    if (Mode.Source && Mode.is(0) &&
        isa<IntegerLiteral>(Mode.Source->IgnoreParenCasts()))
      Mode.Source = nullptr;
  }
  Made.LinearFilter = Choice::of(Sampling[".filterMode"]);
  Made.NormalizedCoordinates = Choice::of(Sampling[".normalizedCoords"]);
  Made.NormalizedRead = Choice::of(Sampling[".readMode"]);
  if (IsDriver)
    applyDriverFlags(Made, Choice::of(Sampling[".flags"]));
}

Textures findTextures(Program &Unit) {
  Textures Found;
  ArrayShapes Arrays;
  for (const ApiCall &Call : Unit.host().Calls) {
    if (Call.is(ApiKind::CreateTexture) && isSound(Call, Unit.index()))
      addObject(Call, Call.Model->isDriver(), Arrays, Found);
    if (Call.is(ApiKind::AllocateArray) && isSound(Call, Unit.index())) {
      const ArrayShape Shape = shapeOf(Call);
      if (Shape.Format)
        Found.Formats.push_back({&Call, *Shape.Format});
      for (const Term *Handle : Call.Arguments[0].Results)
        Arrays[Handle] = Shape;
    }
  }
  addReferences(Unit, Arrays, Found);
  addDriverReferences(Unit, Arrays, Found);
  addReads(Unit, Found);
  return Found;
}

} // namespace cudalint
