#include "checks/analysis/ast/Source.h"
#include "checks/analysis/cuda/Arithmetic.h"
#include "checks/analysis/trace/HostTracer.h"

using namespace clang;

namespace cudalint {

/// How deep calls are followed into code that never reaches the CUDA API.
/// Getters and rounding helpers are shallow; the rest is not worth its time.
static constexpr unsigned MaxIrrelevantDepth = 4;

const Allocation *HostTrace::allocationOf(const Term *Pointer) const {
  const auto Found = llvm::find_if(Allocations, [&](const Allocation &Made) {
    return Made.Address == Pointer->Base;
  });
  return Found == Allocations.end() ? nullptr : &*Found;
}

static bool returnsStatus(const FunctionDecl *Function) {
  const EnumDecl *Type = Function->getReturnType()->getAsEnumDecl();
  return Type && Type->getIdentifier() &&
         Type->getName().starts_with("cudaError");
}

/// Whether a call makes something whose properties later code must respect.
static bool setsUp(const FunctionDecl *Function) {
  using enum ApiKind;
  const ApiFunction *Model = apiFunction(apiNameOf(Function));
  return Model && isLibrary(Function) &&
         llvm::is_contained({AllocatePitched, Allocate3D, AllocateArray,
                             CreateTexture, BindReference},
                            Model->Kind);
}

HostTracer::HostTracer(Arena &Shared, const Index &Functions)
    : Interpreter(Shared, Side::Host), Functions(Functions) {}

llvm::DenseSet<const FunctionDecl *> HostTracer::leadingTo(
    llvm::function_ref<bool(const Index::Entry &)> Wanted) const {
  llvm::DenseMap<const FunctionDecl *, SmallVector<const FunctionDecl *>> Users;
  SmallVector<const FunctionDecl *> Pending;
  for (const auto &[Function, Entry] : Functions.functions()) {
    if (!runsOnHost(Function))
      continue;
    if (Wanted(Entry))
      Pending.push_back(Function);
    for (const FunctionDecl *Used : Entry.Uses)
      Users[Used].push_back(Function);
  }
  llvm::DenseSet<const FunctionDecl *> Leading;
  while (!Pending.empty())
    if (const FunctionDecl *Next = Pending.pop_back_val();
        Leading.insert(Next).second)
      llvm::append_range(Pending, Users.lookup(Next));
  return Leading;
}

HostTrace HostTracer::trace() {
  Relevant = leadingTo([](const Index::Entry &Entry) {
    return !Entry.Launches.empty() || llvm::any_of(Entry.Uses, isCudaApi);
  });
  const auto SetUp = leadingTo([](const Index::Entry &Entry) {
    return llvm::any_of(Entry.Uses, setsUp);
  });
  llvm::DenseSet<const FunctionDecl *> Used;
  for (const auto &[Function, Entry] : Functions.functions())
    for (const FunctionDecl *Callee : Entry.Uses)
      if (Callee != Function)
        Used.insert(Callee);
  const auto Run = [&](const FunctionDecl *Function) {
    if (Relevant.contains(Function) && !Entered.contains(Function) &&
        Function->getBody() && !Function->isInvalidDecl())
      runFrom(Function, SetUp.contains(Function));
  };
  const auto All = llvm::make_first_range(Functions.functions());
  for (const bool First : {true, false})
    for (const FunctionDecl *Function : All)
      if (!Used.contains(Function) && SetUp.contains(Function) == First)
        Run(Function);
  // What is left are callbacks, virtual methods, and calls beyond a limit.
  // Callers tend to come last in a file.
  for (const FunctionDecl *Function : llvm::reverse(All))
    Run(Function);
  return std::move(Result);
}

const Term *HostTracer::fresh(QualType Type, std::string Name) {
  return T.symbol(
      {.Name = std::move(Name), .Type = Type, .Memory = Space::Host});
}

void HostTracer::runFrom(const FunctionDecl *Root, bool Keep) {
  Call Start{.Callee = Root};
  for (const ParmVarDecl *Parameter : Root->parameters()) {
    const QualType Type = Parameter->getType();
    Start.Arguments.push_back(
        fresh(isAggregate(Type) ? Context.getPointerType(Type) : Type,
              Parameter->getNameAsString()));
  }
  if (const auto *Method = dyn_cast<CXXMethodDecl>(Root);
      Method && Method->isInstance()) {
    const Term *&Object = Instances[Method->getParent()];
    if (!Object)
      Object = fresh(Method->getThisType(), "this");
    Start.Object = Object;
  }
  const Store::Mark Before = Objects.mark();
  const size_t Uploads = Uploaded.size();
  Steps = 0;
  Guard = T.constant(1);
  enter(Start);
  if (!Failure.empty())
    Result.Unfinished.emplace_back(Root, std::exchange(Failure, ""));
  if (Keep)
    return;
  Objects.rollBack(Before);
  while (Uploaded.size() > Uploads)
    Uploaded.pop_back();
}

std::vector<const Term *> HostTracer::leavesAt(const Term *Address,
                                               QualType Type) {
  std::vector<const Term *> Values;
  for (const Leaf &Scalar : Types.of(Type).Leaves)
    Values.push_back(peek(T.add(Address, Scalar.Offset), Scalar.Type, [&] {
      return Address->About ? Address->About->Name + Scalar.Path : "";
    }));
  return Values;
}

std::vector<const Term *> HostTracer::leavesOf(const Term *Value,
                                               QualType Type) {
  return isAggregate(Type) ? leavesAt(Value, Type) : std::vector{Value};
}

/// Sizes of copies are often a `std::vector`'s, so its length is followed.
const Term *HostTracer::trackLength(const Call &C) {
  const auto *Method = dyn_cast<CXXMethodDecl>(C.Callee);
  if (!Method || !C.Object || Method->getParent()->getName() != "vector")
    return nullptr;
  const QualType Type = Method->getFunctionObjectParameterType();
  if (Types.of(Type).Leaves.empty())
    return nullptr;
  const auto State = [&] { return leavesAt(C.Object, Type).front(); };
  if (nameOf(Method) == "size")
    return Lengths.lookup(State());
  if (const Term *Length =
          nameOf(Method) == "data" ? Lengths.lookup(State()) : nullptr)
    return noteHostBuffer(
        C.Site, skipCall(C),
        T.mul(Length, Types.sizeOf(C.Site->getType()->getPointeeType())));
  const bool Sizes = isa<CXXConstructorDecl>(Method) ||
                     nameOf(Method) == "resize" || nameOf(Method) == "assign";
  if (!Sizes || C.Arguments.empty() || !C.ArgumentSites[0]->isPRValue() ||
      !C.ArgumentSites[0]->getType()->isIntegerType())
    return nullptr;
  forget(C.Object, Type);
  Lengths[State()] = C.Arguments[0];
  return T.undefined();
}

const Term *HostTracer::modelCall(const Call &C) {
  if (isa<CUDAKernelCallExpr>(C.Site)) {
    launchWithChevrons(C);
    return T.undefined();
  }
  if (!C.Callee || !isLibrary(C.Callee))
    return nullptr;
  if (const Term *Value = callArithmetic(T, C.Callee, C.Arguments))
    return Value;
  if (nameOf(C.Callee) == "malloc" && C.Arguments.size() == 1)
    return noteHostBuffer(C.Site, fresh(C.Site->getType()), C.Arguments[0]);
  if (const Term *Value = trackLength(C))
    return Value;
  if (nameOf(C.Callee) == "memset" && C.Arguments.size() == 3) {
    clear(C);
    return T.undefined();
  }
  if (!isCudaApi(C.Callee) || !isa<CallExpr>(C.Site))
    return nullptr;
  ApiCall Record = describeCall(C);
  const Term *Value = T.undefined();
  if (Record.Name.starts_with("cudaCreateChannelDesc"))
    describeChannels(C);
  else if (!Record.Model || !callApi(C, Record.Model->Kind))
    Value = skipCall(C);
  addResults(Record, C);
  Result.Calls.push_back(std::move(Record));
  if (!returnsStatus(C.Callee))
    return Value;
  // A query may well answer "not ready"; any other call is taken to succeed.
  return nameOf(C.Callee).ends_with("Query") ? fresh(C.Site->getType())
                                             : T.constant(0);
}

bool HostTracer::shouldFollow(const FunctionDecl *Definition) {
  if (Definition->isInvalidDecl())
    return false;
  if (isLibrary(Definition)) {
    // CUDA's own inline helpers, such as dim3's constructor and
    // make_cudaExtent.
    const StringRef Namespace = namespaceOf(Definition);
    const Intrinsic Meaning = intrinsicOf(Definition);
    return Namespace.empty() || Meaning == Intrinsic::Minimum ||
           Meaning == Intrinsic::Maximum;
  }
  unsigned Depth = 0;
  for (const CallPath *Path = Top->Path;
       Path && !Relevant.contains(Path->Function); Path = Path->Caller)
    ++Depth;
  return Relevant.contains(Definition) || Depth < MaxIrrelevantDepth;
}

void HostTracer::forget(const Term *Address, QualType Type) {
  fill(Address, Type, [&](const Leaf &Scalar) { return fresh(Scalar.Type); });
}

static bool isFile(QualType Type, const ASTContext &Context) {
  const QualType File = Context.getFILEType();
  return !File.isNull() && ASTContext::hasSameUnqualifiedType(Type, File);
}

const Term *HostTracer::skipCall(const Call &C) {
  noteHandOver(C);
  const QualType Type = C.Site->getType();
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(C.Callee);
  const bool IsQuery = Method && C.Object && !C.Result &&
                       Method->isInstance() &&
                       (Method->isConst() ||
                        (isLibrary(Method) &&
                         (Method->isOverloadedOperator()
                              ? Method->getOverloadedOperator() == OO_Subscript
                              : nameOf(Method) == "data")));
  const QualType Returned =
      C.Site->isGLValue() ? Context.getPointerType(Type) : Type;
  if (IsQuery) {
    // The answer holds for as long as the object is unchanged.
    std::vector<const Term *> Inputs =
        leavesAt(C.Object, Method->getFunctionObjectParameterType());
    Inputs.resize(std::min<size_t>(Inputs.size(), 8));
    Inputs.push_back(C.Object);
    llvm::append_range(Inputs, C.Arguments);
    const Term *&Answer =
        Answers[T.opaque(reinterpret_cast<intptr_t>(Method), Inputs)];
    if (!Answer)
      Answer = fresh(Returned, textOf(C.Site, Context));
    return Answer;
  }
  forEachOutput(C, [&](const Term *Address, QualType Changed) {
    // Device memory, memory from malloc and a FILE hold nothing that is
    // followed.
    if (Address->space() != Space::Global && !isFile(Changed, Context))
      forget(Address, Changed);
  });
  if (C.Result)
    forget(C.Result, Type);
  return fresh(Returned);
}

const Term *HostTracer::unknownValue(QualType Type, std::string /*Why*/) {
  return fresh(Type);
}

void HostTracer::runAssembly(const AsmStmt *Assembly) {
  for (const Expr *Output : Assembly->outputs())
    forget(evaluate(Output), Output->getType());
}

const Term *HostTracer::noteHostBuffer(const Expr *Site, const Term *Address,
                                       const Term *Bytes) {
  Result.HostBuffers.push_back(
      {.Site = Site, .Path = Top->Path, .Address = Address, .Bytes = Bytes});
  return Address;
}

void HostTracer::onValue(const Expr *E, const Term *Value) {
  if (const auto *New = dyn_cast<CXXNewExpr>(E); New && New->getArraySize())
    noteHostBuffer(E, Value,
                   T.mul(evaluate(*New->getArraySize()),
                         Types.sizeOf(New->getAllocatedType())));
  if (Value->is(Op::Not))
    Value = (*Value)[0];
  if (!HasPitch || !(Value->is(Op::Equal) || Value->is(Op::Rem)) ||
      (*Value)[1]->isConstant(0))
    return;
  for (const Term *Side : Value->operands())
    for (const Term *Tested : alternativesOf(Side))
      for (Allocation &Made : Result.Allocations)
        Made.PitchIsTested |=
            Made.Pitch &&
            llvm::is_contained(
                alternativesOf(Tested->is(Op::Div) ? (*Tested)[0] : Tested),
                Made.Pitch);
}

void HostTracer::onStep(const Step &Taken) {
  if (HasPitch && !isDead() && Taken.Pointer->space() == Space::Global)
    Result.Steps.push_back(Taken);
}

std::function<void()> HostTracer::checkpoint() {
  return [this, Launches = Result.Launches.size(),
          Allocations = Result.Allocations.size(), Calls = Result.Calls.size(),
          Steps = Result.Steps.size()] {
    Result.Calls.resize(Calls);
    Result.Steps.resize(Steps);
    Result.Launches.resize(Launches);
    Result.Allocations.resize(Allocations);
  };
}

HostTrace traceHost(Arena &Shared, const Index &Functions) {
  return HostTracer(Shared, Functions).trace();
}

bool isSound(const CallPath *Path, const Index &Functions) {
  for (; Path; Path = Path->Caller)
    if (Functions.isDamaged(Path->Function))
      return false;
  return true;
}

} // namespace cudalint
