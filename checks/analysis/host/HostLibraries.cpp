// What the calls of PyTorch, Thrust and Kokkos mean to the host trace.

#include "checks/analysis/ast/Source.h"
#include "checks/analysis/host/HostTracer.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cudalint {

/// What Thrust takes, and near enough to what Kokkos does.
static constexpr int64_t LibraryBlock = 256;

/// The operations whose result has the strides of the tensor that it views.
static constexpr StringRef Viewers[] = {
    "as_strided", "diagonal", "expand", "expand_as", "movedim",   "narrow",
    "permute",    "select",   "slice",  "t",         "transpose", "unfold"};
/// Those that take the sizes first.
static constexpr StringRef Factories[] = {
    "empty",     "full",     "ones",     "rand",      "randn",  "zeros",
    "new_empty", "new_full", "new_ones", "new_zeros", "reshape"};
static constexpr int64_t MaxAxes = 8;

Extent3 HostTracer::blockOf(const Call &C, const HandOver &Given) {
  const Term *One = T.constant(1);
  if (!Given.Policy)
    return {T.constant(LibraryBlock), One, One};
  const Term *Policy = C.Arguments[*Given.Policy];
  const Layout &Fields = Types.of(C.ArgumentSites[*Given.Policy]->getType());
  // What Kokkos chooses is left open.
  const auto Read = [&](StringRef Path) {
    const Leaf *Field = Fields.find(Path);
    const Term *Value = Field ? peek(T.add(Policy, Field->Offset), Field->Type,
                                     [] { return std::string(); })
                              : nullptr;
    return Value && !Value->isConstant(0) ? Value : fresh(Context.IntTy);
  };
  if (Fields.find(".m_team_size"))
    return {Read(".m_vector_size"), Read(".m_team_size"), One};
  return {Read(".m_tile.x"), Read(".m_tile.y"), Read(".m_tile.z")};
}

const Term *HostTracer::callLauncher(const Call &C) {
  if (LauncherCall)
    return nullptr;
  for (const HandOver &Given : handOversIn(C.Site)) {
    if (Given.Argument >= C.ArgumentSites.size() ||
        isa<CXXOperatorCallExpr>(C.Site))
      continue;
    const llvm::SaveAndRestore Inside(LauncherCall, C.Site);
    if (Call Followed = C; Given.Kernel && C.Callee->hasBody(Followed.Callee))
      return enter(Followed);
    for (const FunctionDecl *Operator : deviceOperatorsOf(Given)) {
      Launch Made{.Kernel = Operator,
                  .Block = blockOf(C, Given),
                  .SharedBytes = T.constant(0)};
      for (const Term *&Blocks : Made.Grid)
        Blocks = fresh(Context.UnsignedIntTy);
      Made.Arguments.resize(Operator->getNumParams());
      Made.Arguments.push_back(
          leavesAt(C.Arguments[Given.Argument],
                   C.ArgumentSites[Given.Argument]->getType()));
      addLaunch(std::move(Made));
    }
  }
  return nullptr;
}

static bool isTensor(QualType Type) {
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  return Class && Class->getIdentifier() &&
         llvm::is_contained({"Tensor", "TensorBase"}, Class->getName());
}

const Term *HostTracer::identityAt(const Term *Tensor) {
  return peek(Tensor, Context.VoidPtrTy, [] { return std::string(); });
}

const Term *HostTracer::sizeOf(const Term *Identity, int64_t Axis,
                               std::string Name) {
  const Term *&Size = TensorSizes[{Identity, Axis}];
  if (!Size)
    Size = fresh(Context.LongTy, std::move(Name));
  return Size;
}

const Term *HostTracer::makeAccessor(const Call &C) {
  const Term *Identity = identityAt(C.Object);
  int64_t Axis = 0;
  fill(C.Result, C.Site->getType(), [&](const Leaf &Scalar) {
    if (StringRef(Scalar.Path).starts_with(".sizes_["))
      return sizeOf(Identity, Axis++, "");
    const Term *Value = fresh(Scalar.Type);
    if (Views.contains(Identity))
      Views.insert(Value);
    return Value;
  });
  return C.Result;
}

/// The sizes in `zeros({n, 3})`.
static ArrayRef<Expr *> listedSizes(const Expr *Argument) {
  ArrayRef<Expr *> Sizes;
  forEach<CXXStdInitializerListExpr>(Argument, [&](const auto *Braces) {
    if (const auto *List =
            dyn_cast<InitListExpr>(Braces->getSubExpr()->IgnoreImplicit());
        List && Sizes.empty())
      Sizes = List->inits();
  });
  return Sizes;
}

const Term *HostTracer::callTorch(const Call &C) {
  if (!llvm::is_contained({"at", "torch"}, namespaceOf(C.Callee)))
    return nullptr;
  const StringRef Name = nameOf(C.Callee);
  const Term *Source = nullptr;
  if (C.ObjectSite && isTensor(C.ObjectSite->getType()))
    Source = identityAt(C.Object);
  else if (!C.Arguments.empty() && isTensor(C.ArgumentSites[0]->getType()))
    Source = identityAt(C.Arguments[0]);

  if (Source && Name == "size" && C.Arguments.size() == 1)
    if (const auto Axis = C.Arguments[0]->constant())
      return sizeOf(Source, *Axis, textOf(C.Site, Context));
  if (!C.Result)
    return nullptr;
  if (Source && C.Object && Name.contains("packed_accessor"))
    return makeAccessor(C);
  if (!isTensor(C.Site->getType()))
    return nullptr;

  forget(C.Result, C.Site->getType());
  const Term *Made = identityAt(C.Result);
  if (llvm::is_contained(Viewers, Name))
    Views.insert(Made);
  if (Source && (Name == "contiguous" || Name.ends_with("_like")))
    for (const int64_t Axis : llvm::seq(MaxAxes))
      TensorSizes[{Made, Axis}] = sizeOf(Source, Axis, "");
  if (llvm::is_contained(Factories, Name) && !C.Arguments.empty())
    for (const auto [Axis, Size] :
         llvm::enumerate(listedSizes(C.ArgumentSites[0]))) {
      const Term *Value =
          Size->HasSideEffects(Context, /*IncludePossibleEffects=*/false)
              ? nullptr
              : evaluate(Size);
      if (Value && Value->constant().value_or(0) >= 0)
        TensorSizes[{Made, Axis}] = Value;
    }
  return C.Result;
}

} // namespace cudalint
