#include "runtime/base/Text.h"
#include "runtime/bundle/Bundle.h"
#include "runtime/bundle/Flags.h"
#include "runtime/bundle/Node.h"
#include <algorithm>

namespace cudalint::verify {
namespace {

constexpr int NewestVersion = 2;
constexpr int64_t LargestRecord = 1 << 30, LargestParameter = 32764;

// Each table is in the order of its enumeration.
// clang-format off
constexpr std::string_view OpNames[] = {
    "const", "real", "variable", "threadIdx", "blockIdx", "blockDim", "gridDim",
    "add", "sub", "mul", "div", "rem", "shl", "shr", "and", "or", "xor", "min",
    "max", "lt", "le", "eq", "not", "all", "any", "ltu", "leu", "select", "wrap",
    "radd", "rsub", "rmul", "rdiv", "rlt", "floor", "ceil", "toReal", "toInt",
    "load", "between", "atLeast", "unknown"};
constexpr std::string_view ScalarNames[] = {
    "i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64", "bool", "f16", "bf16",
    "f32", "f64", "pointer"};
constexpr std::string_view LaunchNames[] = {
    "same", "swap-block", "swap-block-and-grid", "warp-per-row"};
// clang-format on
static_assert(std::size(OpNames) == size_t(Op::Unknown) + 1);
static_assert(std::size(ScalarNames) == size_t(Scalar::Pointer) + 1);

template <typename Enum>
Enum readName(const Node &N, std::span<const std::string_view> Names) {
  auto Found = std::ranges::find(Names, N.string());
  if (Found == Names.end())
    N.fail(text("'{}' is not known to this version", N.string()));
  return Enum(Found - Names.begin());
}

size_t arityOf(Op Operation) {
  using enum Op;
  if (Operation <= GridDim || Operation == Load || Operation == Unknown)
    return 0;
  for (Op Unary : {Not, Wrap, Floor, Ceil, ToReal, ToInt, AtLeast})
    if (Operation == Unary)
      return 1;
  return Operation == Select ? 3 : 2;
}

/// Paths are written into #include lines, so they hold no quote either.
std::string readPath(const Node &N) {
  std::string Text = N.string();
  std::filesystem::path Path = Text;
  if (Path.is_absolute() || std::count(Path.begin(), Path.end(), ".."))
    N.fail(text("the path '{}' leaves the bundle", Text));
  if (printable(Text) != Text || Text.find_first_of("\"\\\n") != Text.npos)
    N.fail("a path may hold no quote, backslash or control character");
  return Text.empty() ? "." : Path.lexically_normal().string();
}

std::string readSourcePath(const Node &N, const Bundle &B) {
  std::string Path = readPath(N);
  if (!B.Sources.contains(Path))
    N.fail(text("'{}' is not among the sources", Path));
  return Path;
}

BundledUnit readUnit(const Node &N, const Bundle &B) {
  BundledUnit U;
  U.Main = readSourcePath(N["main"], B);
  std::vector<std::string> Flags;
  for (const Node &Flag : N.itemsOf("flags"))
    Flags.push_back(Flag.string());
  try {
    U.Flags = parseFlags(Flags);
  } catch (const Error &Failure) {
    N["flags"].fail(Failure.what());
  }
  for (const Node &Directory : N.itemsOf("includeDirs"))
    U.IncludeDirs.push_back(readPath(Directory));
  for (const Node &File : N.itemsOf("preincludes"))
    U.Preincludes.push_back(readSourcePath(File, B));
  return U;
}

class KernelReader {
public:
  KernelReader(const Bundle &B, int64_t Version) : B(B), Version(Version) {}

  Kernel read(const Node &N) {
    K.Name = N["name"].string();
    if (K.Name.empty() || K.Name.find('\n') != K.Name.npos)
      N["name"].fail("expected an expression on one line");
    K.Symbol = N.stringOf("symbol");
    K.UnitIndex = N["unit"].index(B.Units.size(), "units");
    K.File = N.stringOf("file");
    if (auto Line = N.find("line"))
      K.Line = Line->integer(0, INT32_MAX);
    if (auto Reason = N.find("unsupported"))
      K.Unsupported = Reason->string();
    else
      readInputs(N);
    for (const Node &Item : N["candidates"].items())
      K.Candidates.push_back(candidate(Item));
    return std::move(K);
  }

private:
  void readInputs(const Node &N) {
    BufferCount = N.itemsOf("buffers").size();
    for (const Node &Item : N.itemsOf("variables"))
      K.Variables.push_back(
          {Item["name"].string(), Item.flagOf("real", false)});
    for (const Node &Item : N["terms"].items())
      K.Terms.push_back(term(Item));
    K.Block = triple(N["block"]);
    if (auto Grid = N.find("grid"))
      K.Grid = triple(*Grid);
    K.SharedBytes = termOf(N, "sharedBytes");
    for (const Node &Item : N.itemsOf("parameters"))
      K.Parameters.push_back(
          {Item.stringOf("name"), record(Item, LargestParameter)});
    for (const Node &Item : N.itemsOf("buffers"))
      K.Buffers.push_back({Item["name"].string(),
                           record(Item["element"], LargestRecord),
                           termOf(Item, "bytes"), Item.stringOf("symbol"),
                           termOf(Item, "rowBytes")});
    for (const Node &Item : N.itemsOf("accesses"))
      K.Accesses.push_back(
          access(Item, Item["buffer"].index(BufferCount, "buffers")));
    if (auto Limits = N.find("restrictions"))
      readRestrictions(*Limits);
  }

  void readRestrictions(const Node &N) {
    Restrictions &R = K.Limits.emplace();
    if (auto Most = N.find("maxThreads"))
      R.MostThreads = Most->integer(1, R.MostThreads);
    R.WholeWarps = N.flagOf("wholeWarps", false);
    R.Untraced = N.flagOf("untraced", false);
    for (const Node &Item : N.itemsOf("exclusive"))
      R.Exclusive.push_back(Item.index(BufferCount, "buffers"));
    for (const Node &Item : N.itemsOf("atomics"))
      K.Accesses[Item.index(K.Accesses.size(), "accesses")].Atomic = true;
    for (const Node &Item : N.itemsOf("arrays")) {
      OwnArray &Array = R.Arrays.emplace_back();
      Array.Shared = Item.flagOf("shared", false);
      if (auto Bytes = Item.find("bytes"))
        Array.Bytes = Bytes->integer(0, INT64_MAX);
      for (const Node &Use : Item.itemsOf("accesses"))
        Array.Accesses.push_back(access(Use, 0));
    }
  }

  TermId termId(const Node &N) const {
    return N.index(K.Terms.size(), "terms defined before it");
  }

  std::optional<TermId> termOf(const Node &N, const char *Member) const {
    auto Found = N.find(Member);
    return Found ? std::optional(termId(*Found)) : std::nullopt;
  }

  TermTriple triple(const Node &N) const {
    std::vector<Node> Axes = N.items();
    if (Axes.size() != 3)
      N.fail("expected three terms");
    return {termId(Axes[0]), termId(Axes[1]), termId(Axes[2])};
  }

  Term term(const Node &N) const {
    Term T;
    T.Operation = readName<Op>(N["op"], OpNames);
    for (const Node &Arg : N.itemsOf("args"))
      T.Args.push_back(termId(Arg));
    if (T.Args.size() != arityOf(T.Operation))
      N.fail(text("'{}' takes {} arguments, not {}", N["op"].string(),
                  arityOf(T.Operation), T.Args.size()));
    if (T.Operation == Op::Const)
      T.Value = N["value"].integer();
    else if (T.Operation == Op::Real)
      T.Value = N["value"].number();
    else if (T.Operation == Op::Variable)
      T.Value = N["value"].index(K.Variables.size(), "variables");
    else if (T.Operation <= Op::GridDim)
      T.Value = N["value"].index(3, "axes");
    else if (T.Operation == Op::Load)
      T.Value = N["value"].index(BufferCount, "buffers");
    else if (T.Operation == Op::Wrap)
      T.Value = N["value"].integer(-64, 64);
    return T;
  }

  Record record(const Node &N, int64_t Largest) const {
    Record R;
    R.Size = N["size"].integer(1, Largest);
    for (const Node &Item : N.itemsOf("fields")) {
      Field F;
      F.Name = Item.stringOf("name");
      F.Type = readName<Scalar>(Item["type"], ScalarNames);
      F.Offset = Item["offset"].integer(0, Largest);
      if (F.Offset + sizeOf(F.Type) > R.Size)
        Item.fail(text("the field ends beyond the size of {} bytes", R.Size));
      F.Value = termOf(Item, "value");
      F.ByteOffset = termOf(Item, "byteOffset");
      if (auto Target = Item.find("buffer")) {
        if (F.Type != Scalar::Pointer)
          Target->fail("only a pointer can name a buffer");
        F.Target = Target->index(BufferCount, "buffers");
      }
      R.Fields.push_back(F);
    }
    return R;
  }

  Access access(const Node &N, unsigned Target) const {
    Access A;
    A.Target = Target;
    A.Offset = termId(N["offset"]);
    A.Size = N["size"].integer(1, LargestRecord);
    A.Guard = termOf(N, "guard");
    for (const Node &Trip : N.itemsOf("trips"))
      A.Trips.push_back(termId(Trip));
    A.Reads = N.flagOf("reads", false);
    A.Writes = N.flagOf("writes", false);
    return A;
  }

  Layout layout(const Node &N) const {
    Layout L;
    L.Target = N["buffer"].index(BufferCount, "buffers");
    int64_t Size = K.Buffers[L.Target].Element.Size;
    for (const Node &Item : N["fields"].items()) {
      uint64_t Offset = Item["offset"].integer(0, Size - 1);
      uint64_t Bytes = Item["size"].integer(1, Size - Offset);
      for (ByteRange Other : L.Fields)
        if (Offset < Other.Offset + Other.Size && Other.Offset < Offset + Bytes)
          Item.fail("the field overlaps an earlier one");
      L.Fields.push_back({Offset, Bytes});
    }
    if (L.Fields.empty())
      N.fail("a layout needs a field");
    return L;
  }

  /// The field that `[parameter, offset]` names.
  const Field &fieldAt(const Node &Position) const {
    std::vector<Node> Parts = Position.items();
    if (Parts.size() == 2)
      for (const Field &F :
           K.Parameters[Parts[0].index(K.Parameters.size(), "parameters")]
               .Shape.Fields)
        if (F.Offset == Parts[1].integer())
          return F;
    Position.fail("expected a parameter and the offset of one of its fields");
  }

  Layout paddedRows(const Node &N) const {
    std::optional<unsigned> Target = fieldAt(N["pointer"]).Target;
    if (!Target || !K.Buffers[*Target].RowBytes)
      N["pointer"].fail("it points to no buffer with rows");
    PitchParameter Pitch{.Added = N.flagOf("addsPitch", false)};
    std::vector<Node> Position = N["pitch"].items();
    if (Position.size() != 2)
      N["pitch"].fail("expected a parameter and an offset");
    Pitch.Index =
        Position[0].index(K.Parameters.size() + Pitch.Added, "parameters");
    if (!Pitch.Added)
      Pitch.Offset = fieldAt(N["pitch"]).Offset;
    return {*Target, {}, Pitch};
  }

  void readFiles(const Node &N, Candidate &C) const {
    std::vector<Node> Files = N["files"].items(), Hashes;
    if (Version > 1 && (Hashes = N["hashes"].items()).size() != Files.size())
      N["hashes"].fail("expected one for each file");
    for (size_t I = 0; I < Files.size(); ++I) {
      std::string Path = readSourcePath(Files[I], B);
      C.Files[Path];
      if (!Hashes.empty())
        C.Hashes[Path] = Hashes[I].string();
    }
  }

  static std::array<unsigned, 2> shape(const Node &N) {
    std::vector<Node> Sides = N.items();
    if (Sides.size() != 2)
      N.fail("expected a width and a height");
    return {unsigned(Sides[0].integer(1, 1024)),
            unsigned(Sides[1].integer(1, 1024))};
  }

  static LaunchChange launchChange(const Node &N) {
    enum Form : uint8_t { Same, SwapBlock, SwapBlockAndGrid, WarpPerRow };
    auto Name = N.find("launch");
    Form Kind = Name ? readName<Form>(*Name, LaunchNames) : Same;
    LaunchChange Change{Kind == SwapBlock || Kind == SwapBlockAndGrid,
                        Kind == SwapBlockAndGrid};
    if (auto Lanes = N.find("lanes"); Kind == WarpPerRow)
      Change.Lanes = Lanes ? Lanes->integer(1, 32) : 32;
    if (auto Reshape = N.find("reshape")) {
      Change.Tile = shape((*Reshape)["tile"]);
      Change.Block = shape((*Reshape)["block"]);
    }
    return Change;
  }

  Candidate candidate(const Node &N) const {
    Candidate C;
    C.Id = readPath(N["id"]);
    if (std::ranges::count(K.Candidates, C.Id, &Candidate::Id))
      N["id"].fail(text("the kernel has two candidates '{}'", C.Id));
    C.Rewrite = N["rewrite"].string();
    C.Safe = N.flagOf("safe", true);
    for (const Node &Item : N.itemsOf("assumptions"))
      C.Assumptions.push_back({Item["kind"].string(), Item["text"].string()});
    if (std::string Caveat = N.stringOf("caveat"); !Caveat.empty())
      C.Assumptions.push_back({"", Caveat});
    C.Launch = launchChange(N);
    if (auto Tolerance = N.find("tolerance")) {
      C.Tolerance = Tolerance->number();
      if (C.Tolerance < 0 || C.Tolerance > 0.1)
        Tolerance->fail("expected a number from 0 to 0.1");
      if (Version > 1 && C.Tolerance > 0 && !C.assumes("rounding"))
        Tolerance->fail("it needs an assumption of the kind 'rounding'");
    }
    readFiles(N, C);
    if (K.Unsupported)
      return C;
    for (const Node &Item : N.itemsOf("layouts")) {
      Layout L = layout(Item);
      if (std::ranges::count(C.Layouts, L.Target, &Layout::Target))
        Item.fail("the buffer has a layout already");
      C.Layouts.push_back(L);
    }
    for (const Node &Item : N.itemsOf("transposed"))
      C.Transposed.push_back({Item["buffer"].index(BufferCount, "buffers"),
                              termId(Item["rows"]), termId(Item["columns"])});
    if (auto Padded = N.find("padded")) {
      if (!C.Layouts.empty())
        Padded->fail("a candidate cannot also have layouts");
      C.Layouts.push_back(paddedRows(*Padded));
    }
    return C;
  }

  const Bundle &B;
  int64_t Version;
  Kernel K;
  size_t BufferCount = 0;
};

} // namespace

std::optional<Scalar> scalarNamed(std::string_view Name) {
  const auto *Found = std::ranges::find(ScalarNames, Name);
  if (Found == std::end(ScalarNames))
    return std::nullopt;
  return Scalar(Found - ScalarNames);
}

Bundle parseManifest(std::string_view Text) {
  Node Root = Node::parse(Text);
  int64_t Version = Root.versionAs("bundle", NewestVersion);

  Bundle B;
  for (const Node &Item : Root["sources"].items()) {
    std::string Path = readPath(Item["path"]);
    B.Sources[Path];
    B.Hashes[Path] = Item["sha256"].string();
  }
  for (const Node &Item : Root["units"].items())
    B.Units.push_back(readUnit(Item, B));
  for (const Node &Item : Root["kernels"].items())
    B.Kernels.push_back(KernelReader(B, Version).read(Item));
  return B;
}

} // namespace cudalint::verify
