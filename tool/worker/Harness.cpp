#include "tool/worker/Harness.h"
#include "checks/analysis/ast/Source.h"
#include "tool/worker/Promises.h"
#include "tool/worker/TermTable.h"
#include "clang/AST/Mangle.h"
#include "llvm/ADT/MapVector.h"
#include <set>

using namespace clang;
namespace json = llvm::json;

namespace cudalint {

/// An element's arrays are listed scalar by scalar, up to this many.
static constexpr int64_t MaxListedScalars = 4096;

static std::string typeName(const Leaf &Scalar) {
  const QualType Type = Scalar.Type;
  if (Type->isPointerType() || Type->isReferenceType())
    return "pointer";
  if (Type->isBooleanType())
    return "bool";
  const StringRef Holder =
      Scalar.Field ? Scalar.Field->getParent()->getName() : "";
  if (Holder == "__nv_bfloat16" || Holder == "BFloat16" ||
      Type->isBFloat16Type())
    return "bf16";
  const char *Kind = Type->isSignedIntegerOrEnumerationType() ? "i" : "u";
  if (Type->isFloatingType() || Holder == "__half" || Holder == "Half")
    Kind = "f";
  return Kind + std::to_string(8 * Scalar.Size);
}

static json::Object describeField(const Leaf &Scalar) {
  return json::Object{{"name", StringRef(Scalar.Path).ltrim('.').str()},
                      {"offset", Scalar.Offset},
                      {"type", typeName(Scalar)}};
}

static bool isTextureOrSurface(QualType Type) {
  for (const auto *Alias = Type->getAs<TypedefType>(); Alias;
       Alias = Alias->desugar()->getAs<TypedefType>())
    if (llvm::is_contained({"cudaTextureObject_t", "cudaSurfaceObject_t"},
                           Alias->getDecl()->getName()))
      return true;
  return false;
}

/// The bases that an address may have: more than one where it picks a buffer.
static SmallVector<const Term *> basesOf(const Term *Address) {
  SmallVector<const Term *> Bases;
  walk(Address, [&](const Term *Part) {
    if (Part->Base == Part)
      Bases.push_back(Part);
    return Part->Base && Part->Base != Part;
  });
  return Bases;
}

static std::string mangledName(const ValueDecl *Declaration) {
  const std::unique_ptr<MangleContext> Mangler(
      Declaration->getASTContext().createMangleContext());
  if (!Mangler->shouldMangleDeclName(Declaration))
    return Declaration->getNameAsString();
  const auto *Function = dyn_cast<FunctionDecl>(Declaration);
  std::string Name;
  llvm::raw_string_ostream Stream(Name);
  Mangler->mangleName(Function
                          ? GlobalDecl(Function, KernelReferenceKind::Kernel)
                          : GlobalDecl(cast<VarDecl>(Declaration)),
                      Stream);
  return Name;
}

namespace {

class HarnessWriter {
public:
  HarnessWriter(Program &Analysis, const Kernel &Subject,
                const LaunchConfig &Launched)
      : Analysis(Analysis), Subject(Subject), Launched(Launched),
        Trace(Analysis.trace(Subject)), T(Analysis.arena().T),
        Types(Analysis.arena().Types),
        Arguments(argumentsOf(Trace, Launched, T)),
        Table(T, Arguments,
              [this](const Term *Address) { return bufferOf(Address->Base); }) {
  }

  json::Object write(bool PackedRows) {
    constexpr int64_t Alignment = 512;
    for (const Allocation &Made : Analysis.host().Allocations)
      if (const Term *Width = Made.Width.Value)
        Table.define(Made.Pitch,
                     PackedRows
                         ? Width
                         : T.mul(T.binary(Op::Div, T.add(Width, Alignment - 1),
                                          T.constant(Alignment)),
                                 Alignment));
    json::Object Entry{{"name", json::fixUTF8(Subject.Name)},
                       {"symbol", mangledName(Subject.Function)}};
    if (Subject.isCallable())
      return json::Object{{"name", json::fixUTF8(Subject.Name)},
                          {"symbol", ""},
                          {"unsupported", "a library launches it"}};
    writeGeometry(Entry);
    Entry["parameters"] = writeParameters();
    Entry["accesses"] = writeAccesses();
    Entry["restrictions"] = writeRestrictions();
    json::Array Described;
    for (size_t Index = 0; Index < Buffers.size(); ++Index)
      Described.push_back(writeBuffer(Index));
    Entry["buffers"] = std::move(Described);
    Entry["terms"] = Table.takeTerms();
    Entry["variables"] = Table.takeVariables();
    if (!Unsupported.empty())
      Entry["unsupported"] = json::fixUTF8(Unsupported);
    return Entry;
  }

private:
  struct Buffer {
    /// The kernel's first name for it.
    const Term *Base = nullptr;
    /// What the host passed, if that is in view.
    const Term *Passed = nullptr;
    /// The buffers that its pointer fields point to, by their offset.
    std::map<int64_t, int64_t> Targets;
  };

  /// Integers in device variables that no upload in view sets are open values,
  /// like parameters.
  static Bindings argumentsOf(const KernelTrace &Trace,
                              const LaunchConfig &Launched, Terms &T) {
    Bindings Values = Launched.From ? bind(Trace, *Launched.From) : Bindings();
    for (const Access &A : Trace.Accesses) {
      const Term *Base = A.Address->Base;
      if (A.space() != Space::Constant || !A.Type->isIntegerType() ||
          splitAddress(A.Address).first != Base || !Base->About->Declaration ||
          Base->About->Type->isArrayType())
        continue;
      const Term *Loaded = T.load(A.Address, {.Type = A.Type});
      if (!Values.contains(Loaded))
        Values[Loaded] = T.symbol(*Loaded->About);
    }
    return Values;
  }

  bool readsBlock(size_t Axis) const {
    bool Reads = false;
    for (const Access &A : Trace.Accesses)
      walk({A.Address, A.Guard}, [&](const Term *Part) {
        Reads |= Part->is(Op::BlockIdx) && std::cmp_equal(Part->Value, Axis);
        return true;
      });
    return Reads;
  }

  /// Whether a guard bounds an axis whose extent has no known tie to the
  /// kernel's arguments. The runtime then picks a grid that covers the data.
  bool hasOpaqueGrid() const {
    llvm::DenseSet<const Term *> Tied;
    walk(llvm::to_vector(llvm::make_second_range(Arguments)),
         [&](const Term *Part) {
           Tied.insert(Part);
           return true;
         });
    bool IsOpaque = false;
    for (const Access &A : Trace.Accesses)
      walk(A.Guard, [&](const Term *Part) {
        const Term *Extent =
            Part->is(Op::BlockIdx) ? Launched.From->Grid[Part->Value] : nullptr;
        IsOpaque |= Extent && Extent->is(Op::Symbol) && !Tied.contains(Extent);
        return true;
      });
    return IsOpaque;
  }

  void writeGeometry(json::Object &Entry) {
    json::Array Block;
    json::Array Grid;
    for (const auto [Axis, Extent] : llvm::enumerate(Launched.Block)) {
      Block.push_back(Table.indexOf(T.constant(Extent)));
      if (Launched.From)
        Table.settle(Launched.From->Block[Axis], Extent);
    }
    Entry["block"] = std::move(Block);
    if (!Launched.From)
      return;
    // Parameters go first, so that variables get the kernel's names for them.
    for (const auto &Symbols : Trace.Parameters)
      for (const Term *Symbol : Symbols)
        if (const Term *Value = Arguments.lookup(Symbol);
            Value && (Value->is(Op::Symbol) || Value->is(Op::Select)))
          Table.indexOf(Symbol);
    Entry["sharedBytes"] = Table.indexOfHost(Launched.From->SharedBytes);
    if (hasOpaqueGrid())
      return;
    // Blocks that the kernel cannot tell apart would only race.
    for (const auto [Axis, Extent] : llvm::enumerate(Launched.From->Grid))
      Grid.push_back(Extent->is(Op::Constant) || Axis == 0 || readsBlock(Axis)
                         ? Table.indexOfHost(Extent)
                         : Table.indexOf(T.constant(1)));
    Entry["grid"] = std::move(Grid);
  }

  std::optional<int64_t> bufferOf(const Term *Base) {
    if (!Base || (Base->About->Memory != Space::Global &&
                  Base->About->Memory != Space::Constant))
      return std::nullopt;
    const Term *Passed = Arguments.lookup(Base);
    const auto *Variable = dyn_cast_or_null<VarDecl>(Base->About->Declaration);
    if ((Passed && Passed->isConstant(0)) ||
        (Base->is(Op::Region) &&
         (!Variable || Variable->getType().isConstant(Analysis.context()))))
      return std::nullopt;
    if (Passed && Passed->Base)
      Passed = Passed->Base;
    for (const auto [Index, Known] : llvm::enumerate(Buffers))
      if (Known.Base == Base || (Passed && Known.Passed == Passed))
        return Index;

    const auto Index = static_cast<int64_t>(Buffers.size());
    Buffers.push_back({Base, Passed});
    if (!Base->is(Op::Load))
      return Index;
    const std::optional<int64_t> Holder = bufferOf((*Base)[0]->Base);
    const int64_t Size = Holder ? Types.sizeOf(elementOf(*Holder)) : 0;
    if (Size == 0 ||
        !Buffers[*Holder]
             .Targets.emplace(splitAddress((*Base)[0]).second % Size, Index)
             .second)
      Unsupported = "it loads the pointer '" + Base->About->Name +
                    "' from memory whose layout is not known";
    return Index;
  }

  QualType elementOf(size_t Index) const {
    const Term *Base = Buffers[Index].Base;
    const QualType Type = Base->About->Type;
    const QualType Declared = Analysis.context().getBaseElementType(
        Base->is(Op::Region) ? Type : Type->getPointeeType());
    if (Types.sizeOf(Declared) > 1)
      return Declared;
    // Behind `void *` and `char *` is whatever the kernel reads there.
    for (const Access &A : Trace.Accesses)
      if (A.Address->Base == Base && A.Size > 0)
        return A.Element.isNull() ? A.Type : A.Element;
    return Analysis.context().UnsignedCharTy;
  }

  std::vector<Leaf> scalarsOf(QualType Type) {
    std::vector<Leaf> Scalars;
    int64_t End = 0;
    // Of the members of a union, the first is kept.
    for (const Leaf &Scalar : Types.of(Type).Leaves)
      if (Scalar.Offset >= End && Scalar.Size <= 8) {
        Scalars.push_back(Scalar);
        End = Scalar.Offset + Scalar.Size;
      }
    for (const Leaf &Array : Types.of(Type).LongArrays) {
      const int64_t Size = Types.sizeOf(Array.Type);
      for (int64_t Index = 0;
           Index < std::min(Array.Size / Size, MaxListedScalars); ++Index)
        for (Leaf Scalar : Types.of(Array.Type).Leaves) {
          Scalar.Offset += Array.Offset + (Index * Size);
          Scalar.Path =
              Array.Path + "[" + std::to_string(Index) + "]" + Scalar.Path;
          Scalars.push_back(Scalar);
        }
    }
    return Scalars;
  }

  json::Object writeBuffer(size_t Index) {
    const Term *Base = Buffers[Index].Base;
    const QualType Element = elementOf(Index);
    const bool IsVariable = Base->is(Op::Region);
    json::Array Fields;
    for (const Leaf &Scalar : scalarsOf(Element)) {
      json::Object Field = describeField(Scalar);
      if (Scalar.Type->isPointerType()) {
        const auto Target = Buffers[Index].Targets.find(Scalar.Offset);
        if (Target == Buffers[Index].Targets.end())
          continue;
        Field["buffer"] = Target->second;
      } else if (IsVariable && !Base->About->Type->isArrayType()) {
        const Term *Loaded =
            T.load(T.add(Base, Scalar.Offset), {.Type = Scalar.Type});
        if (Arguments.contains(Loaded) && !Scalar.Type->isFloatingType())
          Field["value"] = Table.indexOf(Loaded);
      }
      Fields.push_back(std::move(Field));
    }
    json::Object Entry{
        {"name", json::fixUTF8(Base->About->Name)},
        {"element", json::Object{{"size", Types.sizeOf(Element)},
                                 {"fields", std::move(Fields)}}}};
    if (IsVariable) {
      Entry["symbol"] = mangledName(Base->About->Declaration);
      Entry["bytes"] =
          Table.indexOf(T.constant(Types.sizeOf(Base->About->Type)));
    } else if (const Term *Passed = Buffers[Index].Passed) {
      if (const Allocation *Made = Analysis.host().allocationOf(Passed)) {
        Entry["bytes"] = Table.indexOfHost(Made->Bytes);
        if (Made->Pitch)
          Entry["rowBytes"] = Table.indexOfHost(Made->Width.Value);
      }
    }
    return Entry;
  }

  json::Array writeParameters() {
    json::Array Parameters;
    for (const auto [Parameter, Symbols] :
         llvm::zip(Subject.Function->parameters(), Trace.Parameters)) {
      json::Array Fields;
      for (const auto [Scalar, Symbol] :
           llvm::zip(Types.of(Parameter->getType()).Leaves, Symbols)) {
        if (isTextureOrSurface(Scalar.Type) ||
            Scalar.Type->isFunctionPointerType())
          Unsupported = "its parameter '" + Symbol->About->Name + "' is a " +
                        textOf(Scalar.Type, Analysis.context());
        json::Object Field = describeField(Scalar);
        if (Symbol->Base) {
          const std::optional<int64_t> Index = bufferOf(Symbol);
          if (!Index)
            continue;
          Field["buffer"] = *Index;
        }
        Field[Symbol->Base ? "byteOffset" : "value"] =
            Table.indexOf(Trace.Strides.lookup_or(Symbol, Symbol));
        Fields.push_back(std::move(Field));
      }
      Parameters.push_back(
          json::Object{{"name", Parameter->getNameAsString()},
                       {"size", Types.sizeOf(Parameter->getType())},
                       {"fields", std::move(Fields)}});
    }
    return Parameters;
  }

  json::Object writeAccess(const Access &A) {
    json::Array Trips;
    for (const Loop *Around = A.Inside; Around; Around = Around->Parent)
      if (const Term *Count = tripCount(*Around, T))
        Trips.push_back(Table.indexOf(Count));
    return json::Object{
        {"offset", A.Size ? Table.indexOf(A.Address) : Table.unknown()},
        {"size", std::max<int64_t>(A.Size, 1)},
        {"guard", Table.indexOf(A.Guard)},
        {"trips", std::move(Trips)},
        {"reads", A.Kind != AccessKind::Store || A.Size == 0},
        {"writes", A.writes()}};
  }

  json::Array writeAccesses() {
    json::Array Accesses;
    for (const Access &A : Trace.Accesses)
      for (const Term *Base : basesOf(A.Address))
        if (const std::optional<int64_t> Index = bufferOf(Base)) {
          json::Object Entry = writeAccess(A);
          Entry["buffer"] = *Index;
          Accesses.push_back(std::move(Entry));
          Written.emplace_back(&A, *Index);
        }
    return Accesses;
  }

  /// Shared arrays, and local ones whose index may depend on the launch. All
  /// dynamic shared arrays are one.
  json::Array writeArrays() {
    llvm::MapVector<const Term *, json::Array> Uses;
    for (const Access &A : Trace.Accesses)
      for (const Term *Base : basesOf(A.Address)) {
        const QualType Type = Base->About->Type;
        if (Base->space() == Space::Shared)
          Uses[Type->isIncompleteArrayType() ? nullptr : Base].push_back(
              writeAccess(A));
        else if (Base->space() == Space::Local && A.Size > 0 &&
                 Type->isConstantArrayType() && !A.Address->has(FromMemory))
          Uses[Base].push_back(writeAccess(A));
      }
    json::Array Arrays;
    for (auto &[Base, Accesses] : Uses) {
      json::Object Entry{{"shared", !Base || Base->space() == Space::Shared},
                         {"accesses", std::move(Accesses)}};
      if (Base)
        Entry["bytes"] = Types.sizeOf(Base->About->Type);
      Arrays.push_back(std::move(Entry));
    }
    return Arrays;
  }

  /// What tells the runtime which other launches the kernel allows.
  json::Object writeRestrictions() {
    const Promises Made(Trace, Subject.Function);
    std::set<int64_t> Exclusive;
    json::Array Atomics;
    for (const auto [Index, Use] : llvm::enumerate(Written)) {
      if (Made.isExclusive(*Use.first))
        Exclusive.insert(Use.second);
      if (Use.first->Kind == AccessKind::Atomic)
        Atomics.push_back(Index);
    }
    const bool Untraced = !Trace.Cutoff.empty() ||
                          llvm::any_of(Trace.Accesses, [](const Access &A) {
                            return A.space() == Space::Unknown;
                          });
    json::Object Entry{{"wholeWarps", Made.needsWholeWarps()},
                       {"untraced", Untraced},
                       {"exclusive", json::Array(Exclusive)},
                       {"atomics", std::move(Atomics)},
                       {"arrays", writeArrays()}};
    if (const unsigned Bound = launchBound(Subject.Function))
      Entry["maxThreads"] = Bound;
    return Entry;
  }

  Program &Analysis;
  const Kernel &Subject;
  const LaunchConfig &Launched;
  const KernelTrace &Trace;
  Terms &T;
  Layouts &Types;
  Bindings Arguments;
  TermTable Table;
  std::deque<Buffer> Buffers;
  /// The entries of `accesses`, each with its buffer.
  std::vector<std::pair<const Access *, int64_t>> Written;
  std::string Unsupported;
};

} // namespace

json::Object describeHarness(Program &Analysis, const Kernel &Subject,
                             const LaunchConfig &Launched, bool PackedRows) {
  return HarnessWriter(Analysis, Subject, Launched).write(PackedRows);
}

} // namespace cudalint
