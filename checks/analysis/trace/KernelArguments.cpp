// What a kernel or a callable starts with.

#include "checks/analysis/ast/Source.h"
#include "checks/analysis/trace/KernelTracer.h"

using namespace clang;

namespace cudalint {

/// The members of libraries' views, and the methods that users know them by.
static constexpr std::pair<StringRef, StringRef> Getters[] = {
    {"sizes_", "size"},
    {"strides_", "stride"},
    {"extents_", "extent"},
    {"__els", "extent"},
    {"__vals_", "extent"}};

/// Projects keep copies of PyTorch's header, too.
static bool isOfAccessor(const FieldDecl *Field) {
  return Field->getParent()->getName().contains("PackedTensorAccessor");
}

/// A scalar of an object, as the code would name it.
static std::string nameOf(const Leaf &Scalar, StringRef Object) {
  StringRef Path = Scalar.Path;
  std::string Call;
  if (Scalar.IsCaptured)
    Object = "";
  if (Scalar.Field && (isLibrary(Scalar.Field) || isOfAccessor(Scalar.Field) ||
                       Scalar.Field->getAccess() != AS_public)) {
    for (const auto &[Member, Getter] : Getters)
      if (Scalar.Field->getName() == Member && Path.ends_with("]"))
        Call = ("." + Getter + "(" + Path.rsplit('[').second.drop_back() + ")")
                   .str();
    const auto IsPrivate = [](StringRef Member) {
      return Member.starts_with("_") || Member.starts_with("m_") ||
             Member.split('[').first.ends_with("_");
    };
    if (!Call.empty() || Scalar.Type->isPointerType())
      while (IsPrivate(Path.rsplit('.').second) &&
             (!Object.empty() || Path.count('.') > 1))
        Path = Path.rsplit('.').first;
  }
  if (Object.empty() && !Path.consume_front(".this."))
    Path.consume_front(".");
  return (Object + Path + Call).str();
}

const Term *KernelTracer::openObject(QualType Type,
                                     const ParmVarDecl *Parameter) {
  const StringRef Name = Parameter ? Parameter->getName() : "";
  const Term *Address = temporary(Type, Parameter);
  std::vector<const Term *> &Symbols = Result.Parameters.emplace_back();
  fill(Address, Type, [&](const Leaf &Scalar) {
    return Symbols.emplace_back(T.symbol({.Name = nameOf(Scalar, Name),
                                          .Type = Scalar.Type,
                                          .Memory = Space::Global,
                                          .Declaration = Parameter}));
  });
  if (Level == Rigour::Likely)
    presumeContiguous(Address, Type);
  return Address;
}

/// PyTorch's accessors hold a pointer, then their sizes, then their strides.
void KernelTracer::presumeContiguous(const Term *Object, QualType Type) {
  const std::vector<Leaf> &Leaves = Types.of(Type).Leaves;
  const std::vector<const Term *> &Symbols = Result.Parameters.back();
  const auto IsStride = [&](size_t Index) {
    const FieldDecl *Field = Leaves[Index].Field;
    return Field && Field->getName() == "strides_" && isOfAccessor(Field) &&
           Field->getType()->isArrayType();
  };
  for (size_t First = 0; First < Leaves.size(); ++First) {
    size_t Rank = 0;
    while (First + Rank < Leaves.size() && IsStride(First + Rank))
      ++Rank;
    if (Rank == 0 || First <= Rank)
      continue;
    Result.Contiguous[Symbols[First - Rank - 1]] = Symbols[First - 1];
    const Term *Stride = T.constant(1);
    for (const size_t Index : llvm::reverse(llvm::seq(First, First + Rank))) {
      Result.Strides[Symbols[Index]] = Stride;
      Objects.write(T.add(Object, Leaves[Index].Offset), Leaves[Index].Type,
                    Stride);
      Stride = T.mul(Symbols[Index - Rank], Stride);
    }
    First += Rank;
  }
}

const Term *KernelTracer::feed(const ParmVarDecl *Parameter, Feed What,
                               unsigned Axis) {
  const QualType Type = Parameter->getType().getNonReferenceType();
  const Term *Index =
      T.add(T.mul(T.builtin(Op::BlockIdx, Axis), T.builtin(Op::BlockDim, Axis)),
            T.builtin(Op::ThreadIdx, Axis));
  const bool ByReference = Parameter->getType()->isReferenceType();
  if (What == Feed::Element && ByReference)
    return T.add(T.symbol({.Name = Parameter->getNameAsString(),
                           .Type = Context.getPointerType(Type),
                           .Memory = Space::Global}),
                 T.mul(Index, Types.sizeOf(Type)));
  // What it may change is the sum of a reduction.
  bool Counts = (What == Feed::Index || What == Feed::Enumerated) &&
                (!ByReference || Type.isConstQualified());
  const Term *Address = temporary(Type, Parameter);
  fill(Address, Type, [&](const Leaf &Scalar) {
    if (std::exchange(Counts, false) && Scalar.Type->isIntegerType())
      return Index;
    return What == Feed::Unordered && Scalar.Type->isIntegerType()
               ? T.unknown("the order in which a library deals out its items")
               : T.data();
  });
  return ByReference || isAggregate(Type)
             ? Address
             : peek(Address, Type, [] { return std::string(); });
}

Interpreter::Call KernelTracer::startOf(const FunctionDecl *Kernel,
                                        ArrayRef<Feed> Feeds) {
  Call Start{.Callee = Kernel};
  if (Feeds.empty()) {
    for (const ParmVarDecl *Parameter : Kernel->parameters()) {
      const Term *Address = openObject(Parameter->getType(), Parameter);
      const std::vector<const Term *> &Symbols = Result.Parameters.back();
      Start.Arguments.push_back(isAggregate(Parameter->getType()) ||
                                        Symbols.empty()
                                    ? Address
                                    : Symbols.front());
    }
    return Start;
  }
  size_t Next = 0;
  for (const ParmVarDecl *Parameter : Kernel->parameters()) {
    const CXXRecordDecl *Class =
        Parameter->getType().getNonReferenceType()->getAsCXXRecordDecl();
    const bool IsTag = Class && Class->hasDefinition() && Class->isEmpty();
    Start.Arguments.push_back(feed(Parameter,
                                   Feeds[std::min(Next, Feeds.size() - 1)],
                                   std::min<size_t>(Next, 2)));
    Next += !IsTag;
  }
  Result.Parameters.resize(Kernel->getNumParams());
  Start.Object = openObject(
      Context.getCanonicalTagType(cast<CXXMethodDecl>(Kernel)->getParent()),
      nullptr);
  return Start;
}

} // namespace cudalint
