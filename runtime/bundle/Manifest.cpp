#include "runtime/base/Text.h"
#include "runtime/bundle/Bundle.h"
#include "runtime/bundle/Flags.h"
#include "runtime/bundle/Node.h"
#include <algorithm>

namespace cudalint::verify {
namespace {

constexpr int NewestVersion = 1;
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

Unit readUnit(const Node &N, const Bundle &B) {
  Unit U;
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
  explicit KernelReader(const Bundle &B) : B(B) {}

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
      K.Accesses.push_back(access(Item));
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

  Access access(const Node &N) const {
    Access A;
    A.Target = N["buffer"].index(BufferCount, "buffers");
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

  Candidate candidate(const Node &N) const {
    Candidate C;
    C.Id = readPath(N["id"]);
    if (std::ranges::count(K.Candidates, C.Id, &Candidate::Id))
      N["id"].fail(text("the kernel has two candidates '{}'", C.Id));
    C.Rewrite = N["rewrite"].string();
    C.Safe = N.flagOf("safe", true);
    C.Caveat = N.stringOf("caveat");
    if (auto Launch = N.find("launch"))
      C.Launch = readName<LaunchChange>(*Launch, LaunchNames);
    if (auto Tolerance = N.find("tolerance")) {
      C.Tolerance = Tolerance->number();
      if (C.Tolerance < 0 || C.Tolerance > 0.1)
        Tolerance->fail("expected a number from 0 to 0.1");
    }
    for (const Node &File : N["files"].items())
      C.Files[readSourcePath(File, B)];
    if (K.Unsupported)
      return C;
    for (const Node &Item : N.itemsOf("layouts")) {
      Layout L = layout(Item);
      if (std::ranges::count(C.Layouts, L.Target, &Layout::Target))
        Item.fail("the buffer has a layout already");
      C.Layouts.push_back(L);
    }
    if (auto Padded = N.find("padded")) {
      if (!C.Layouts.empty())
        Padded->fail("a candidate cannot also have layouts");
      C.Layouts.push_back(paddedRows(*Padded));
    }
    return C;
  }

  const Bundle &B;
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
  if (Root.stringOf("format") != "cuda-access-bundle")
    Root.fail("'format' is not \"cuda-access-bundle\"");
  if (int64_t Version = Root["version"].integer(1, INT32_MAX);
      Version > NewestVersion)
    Root.fail(text("the bundle has version {} and this program reads up to {}; "
                   "use a newer cuda-access-verify",
                   Version, NewestVersion));
  Bundle B;
  for (const Node &Item : Root["sources"].items()) {
    std::string Path = readPath(Item["path"]);
    B.Sources[Path];
    B.Hashes[Path] = Item["sha256"].string();
  }
  for (const Node &Item : Root["units"].items())
    B.Units.push_back(readUnit(Item, B));
  for (const Node &Item : Root["kernels"].items())
    B.Kernels.push_back(KernelReader(B).read(Item));
  return B;
}

} // namespace cudalint::verify
