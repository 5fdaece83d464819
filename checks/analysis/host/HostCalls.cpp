// What the calls of the CUDA runtime mean to the host trace.

#include "checks/analysis/ast/Source.h"
#include "checks/analysis/host/HostTracer.h"
#include "checks/analysis/summary/Linkage.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cudalint {

bool HostTracer::callApi(const Call &C, const ApiFunction &Model) {
  const ApiKind Kind = Model.Kind;
  if (Kind == ApiKind::Allocate)
    addAllocation(C, C.Arguments[1]);
  else if (Kind == ApiKind::AllocateHost)
    Objects.write(
        C.Arguments[0], Context.VoidPtrTy,
        noteHostBuffer(C.Site, fresh(Context.VoidPtrTy), C.Arguments[1]));
  else if (Kind == ApiKind::AllocatePitched)
    allocatePitched(C);
  else if (Kind == ApiKind::Allocate3D)
    allocate3D(C);
  else if (Kind == ApiKind::Launch)
    launchWithArray(C);
  else if (Kind == ApiKind::LaunchEx)
    launchWithConfiguration(C);
  else if (Kind == ApiKind::LaunchNode)
    launchAsNode(C, Model.Job);
  else if (Kind == ApiKind::Upload)
    upload(C);
  else
    return false;
  return true;
}

Launch HostTracer::launchOf(const Call &C, const FunctionDecl *Kernel,
                            const Term *Grid, const Term *Block,
                            const Term *SharedBytes) {
  const auto Axes = [&](const Term *Address) {
    Extent3 Extent;
    for (const auto [Axis, Value] : llvm::enumerate(Extent))
      Value = peek(T.add(Address, 4 * static_cast<int64_t>(Axis)),
                   Context.UnsignedIntTy, [] { return std::string(); });
    return Extent;
  };
  return {.Site = C.Site,
          .Kernel = Kernel,
          .Grid = Axes(Grid),
          .Block = Axes(Block),
          .SharedBytes = SharedBytes};
}

/// A dispatch over several template arguments reaches one launch by many paths.
bool HostTracer::repeatsLastLaunch(const Launch &Made) const {
  const size_t Index = LastLaunches.lookup_or(Made.Kernel, SIZE_MAX);
  if (Index >= Result.Launches.size())
    return false;
  const auto Facts = [](const Launch &L) {
    return std::tie(L.Kernel, L.Grid, L.Block, L.SharedBytes, L.Arguments,
                    L.Uploads);
  };
  const Launch &Last = Result.Launches[Index];
  return Last.Order == Index + Result.Calls.size() &&
         Facts(Last) == Facts(Made) &&
         (Last.Site == Made.Site ||
          siteOf(Last.Site->getBeginLoc(), Context) ==
              siteOf(Made.Site->getBeginLoc(), Context));
}

void HostTracer::addLaunch(Launch Made) {
  if (const FunctionDecl *Definition = Made.Kernel->getDefinition())
    Made.Kernel = Definition;
  Made.Path = Top->Path;
  Made.Guard = Guard;
  if (LauncherCall)
    Made.Site = LauncherCall;
  Made.Order = Result.Calls.size() + Result.Launches.size();
  for (const Term *Variable : Uploaded)
    for (const Leaf &Scalar : Types.of(Variable->About->Type).Leaves) {
      const Origin About{.Name = Variable->About->Name + Scalar.Path,
                         .Type = Scalar.Type,
                         .Memory = Space::Global};
      const Term *Address = T.add(Variable, Scalar.Offset);
      Made.Uploads.emplace_back(
          T.load(Address, About),
          peek(Address, Scalar.Type, [&] { return About.Name; }));
    }
  if (repeatsLastLaunch(Made))
    return;
  LastLaunches[Made.Kernel] = Result.Launches.size();
  Made.Scope = valuesInScope(Made.Site);
  for (const std::vector<const Term *> &Leaves : Made.Arguments)
    llvm::copy_if(Leaves, std::back_inserter(Made.Views),
                  [&](const Term *Value) { return Views.contains(Value); });
  Result.Launches.push_back(std::move(Made));
  // No other unit can name a callable.
  if (!LauncherCall)
    onLaunch(Result.Launches.back());
}

static const FunctionDecl *functionAt(const Term *Address) {
  return Address->is(Op::Region)
             ? dyn_cast_or_null<FunctionDecl>(Address->About->Declaration)
             : nullptr;
}

void HostTracer::launchWithChevrons(const Call &C) {
  const auto Configuration = configurationOf(cast<CUDAKernelCallExpr>(C.Site));
  if (Configuration.size() < 3)
    return;
  const Term *Grid = evaluate(Configuration[0]);
  const Term *Block = evaluate(Configuration[1]);
  const Term *SharedBytes = evaluate(Configuration[2]);
  Launch Made = launchOf(C, C.Callee, Grid, Block, SharedBytes);
  for (const auto [Site, Value] : llvm::zip(C.ArgumentSites, C.Arguments))
    Made.Arguments.push_back(leavesOf(Value, Site->getType()));
  llvm::DenseSet<const Term *> Seen;
  if (C.Callee)
    addLaunch(std::move(Made));
  else
    launchEach(C.Pointer, Made, Seen);
}

void HostTracer::launchEach(const Term *Pointer, const Launch &Made,
                            llvm::DenseSet<const Term *> &Seen) {
  if (!Seen.insert(Pointer).second)
    return;
  if (Pointer->is(Op::Select)) {
    const Term *Test = (*Pointer)[0];
    for (const bool Holds : {true, false}) {
      const llvm::SaveAndRestore Chosen(
          Guard, T.both(Guard, Holds ? Test : T.negate(Test)));
      if (!isDead())
        launchEach((*Pointer)[Holds ? 1 : 2], Made, Seen);
    }
  } else if (const FunctionDecl *Kernel = functionAt(Pointer)) {
    Launch Own = Made;
    Own.Kernel = Kernel;
    addLaunch(std::move(Own));
  }
}

void HostTracer::addArguments(Launch &Made, const Term *Slot) {
  for (const ParmVarDecl *Parameter : Made.Kernel->parameters()) {
    const Term *Address =
        peek(Slot, Context.VoidPtrTy, [] { return std::string(); });
    Made.Arguments.push_back(leavesAt(Address, Parameter->getType()));
    Slot = T.add(Slot, Types.sizeOf(Context.VoidPtrTy));
  }
}

void HostTracer::launchWithArray(const Call &C) {
  Launch Made = launchOf(C, functionAt(C.Arguments[0]), C.Arguments[1],
                         C.Arguments[2], C.Arguments[4]);
  if (!Made.Kernel)
    return;
  addArguments(Made, C.Arguments[3]);
  addLaunch(std::move(Made));
}

void HostTracer::launchAsNode(const Call &C, unsigned Position) {
  const ApiCall::Argument Node = describeCall(C).Arguments[Position];
  if (!Node[".func"] || !Node[".kernelParams"])
    return;
  Launch Made{.Site = C.Site,
              .Kernel = functionAt(Node[".func"].Value),
              .SharedBytes = Node[".sharedMemBytes"].Value};
  if (!Made.Kernel)
    return;
  for (const auto [Axis, Name] : llvm::enumerate(StringRef("xyz"))) {
    Made.Grid[Axis] = Node[std::string(".gridDim.") + Name].Value;
    Made.Block[Axis] = Node[std::string(".blockDim.") + Name].Value;
  }
  addArguments(Made, Node[".kernelParams"].Value);
  addLaunch(std::move(Made));
}

void HostTracer::launchWithConfiguration(const Call &C) {
  const QualType Type = C.ArgumentSites[0]->getType()->getPointeeType();
  const Layout &Fields = Types.of(Type);
  const Leaf *Grid = Fields.find(".gridDim.x");
  const Leaf *Block = Fields.find(".blockDim.x");
  const Leaf *Bytes = Fields.find(".dynamicSmemBytes");
  if (!Grid || !Block || !Bytes)
    return;
  const auto At = [&](const Leaf *Field) {
    return T.add(C.Arguments[0], Field->Offset);
  };
  Launch Made =
      launchOf(C, functionAt(C.Arguments[1]), At(Grid), At(Block),
               peek(At(Bytes), Bytes->Type, [] { return std::string(); }));
  if (!Made.Kernel)
    return;
  if (!C.Callee->isTemplateInstantiation()) {
    addArguments(Made, C.Arguments[2]);
    return addLaunch(std::move(Made));
  }
  // The arguments are passed by reference and converted inside the call.
  for (const auto [Parameter, Site, Address] :
       llvm::zip(Made.Kernel->parameters(), C.ArgumentSites.drop_front(2),
                 ArrayRef(C.Arguments).drop_front(2))) {
    const QualType Wanted = Parameter->getType();
    const bool Exact =
        isAggregate(Wanted)
            ? ASTContext::hasSameUnqualifiedType(Wanted, Site->getType())
            : Site->getType()->isScalarType() &&
                  Wanted->isFloatingType() == Site->getType()->isFloatingType();
    Made.Arguments.push_back(Exact ? leavesAt(Address, Site->getType())
                                   : leavesAt(temporary(Wanted), Wanted));
  }
  addLaunch(std::move(Made));
}

Allocation &HostTracer::addAllocation(const Call &C, const Term *Bytes) {
  const Expr *Receiver = C.ArgumentSites[0]->IgnoreParenCasts();
  const auto *AddressOf = dyn_cast<UnaryOperator>(Receiver);
  const Term *Address = T.region(
      {.Name = textOf(AddressOf ? AddressOf->getSubExpr() : Receiver, Context),
       .Memory = Space::Global});
  if (HasPitch)
    Objects.keepInArrays(Address);
  Objects.write(C.Arguments[0], Context.VoidPtrTy, Address);
  QualType Element = Receiver->getType()->getPointeeType();
  if (!Element.isNull())
    Element = Element->getPointeeType();
  return Result.Allocations.emplace_back(
      Allocation{.Site = C.Site,
                 .Path = Top->Path,
                 .Address = Address,
                 .Bytes = Bytes,
                 .Element = Types.sizeOf(Element) ? Element : QualType()});
}

void HostTracer::allocatePitched(const Call &C) {
  HasPitch = true;
  const Term *Pitch = fresh(Context.getSizeType());
  Objects.keepInArrays(Pitch);
  store(C.Site, C.Arguments[1], Context.getSizeType(), Pitch);
  Allocation &Made = addAllocation(C, T.mul(Pitch, C.Arguments[3]));
  Made.Pitch = Pitch;
  Made.Width = {C.Arguments[2], C.ArgumentSites[2]};
  Made.Height = {C.Arguments[3], C.ArgumentSites[3]};
  Made.Depth = {T.constant(1)};
}

void HostTracer::allocate3D(const Call &C) {
  HasPitch = true;
  const ApiCall::Argument Extent = describeCall(C).Arguments[1];
  const QualType Type = C.ArgumentSites[0]->getType()->getPointeeType();
  const Term *Pitch = fresh(Context.getSizeType(), "pitch");
  Objects.keepInArrays(Pitch);
  fill(C.Arguments[0], Type, [&](const Leaf &Field) {
    if (Field.Path == ".pitch")
      return Pitch;
    return Field.Path == ".ysize" ? Extent[".height"].Value : fresh(Field.Type);
  });
  Allocation &Made = addAllocation(
      C, T.mul(T.mul(Pitch, Extent[".height"].Value), Extent[".depth"].Value));
  Made.Pitch = Pitch;
  Made.Width = Extent[".width"];
  Made.Height = Extent[".height"];
  Made.Depth = Extent[".depth"];
}

void HostTracer::upload(const Call &C) {
  const Term *Variable = C.Arguments[0];
  if (!Variable->is(Op::Region) || !Variable->About->Declaration)
    return;
  const QualType Type = Variable->About->Type;
  Uploaded.insert(Variable);
  if (!C.Arguments[2]->isConstant(Types.sizeOf(Type)) ||
      !C.Arguments[3]->isConstant(0)) {
    forget(Variable, Type);
    return;
  }
  fill(Variable, Type, [&](const Leaf &Scalar) {
    return peek(T.add(C.Arguments[1], Scalar.Offset), Scalar.Type,
                [&] { return Variable->About->Name + Scalar.Path; });
  });
}

/// The templates come down to the call with four widths and a kind.
void HostTracer::describeChannels(const Call &C) {
  const QualType Type = C.Site->getType();
  Call Template = C;
  if (C.Arguments.size() == Types.of(Type).Leaves.size()) {
    const auto *Next = C.Arguments.begin();
    fill(C.Result, Type, [&](const Leaf &) { return *Next++; });
  } else if (C.Callee->hasBody(Template.Callee)) {
    const std::function<void()> Forget = checkpoint();
    enter(Template);
    Forget();
  } else {
    forget(C.Result, Type);
  }
  for (const Leaf &Field : Types.of(Type).Leaves)
    Objects.setSource(T.add(C.Result, Field.Offset), C.Site);
}

void HostTracer::clear(const Call &C) {
  const QualType Type =
      C.ArgumentSites[0]->IgnoreParenCasts()->getType()->getPointeeType();
  if (!Type.isNull() && C.Arguments[1]->isConstant(0) &&
      C.Arguments[2]->isConstant(Types.sizeOf(Type)))
    zero(C.Arguments[0], Type);
  else
    forgetOutputs(C);
}

} // namespace cudalint
