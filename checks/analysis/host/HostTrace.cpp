#include "checks/analysis/ast/Source.h"
#include "checks/analysis/cuda/Arithmetic.h"
#include "checks/analysis/host/HostTracer.h"
#include "checks/analysis/host/Summarise.h"
#include "checks/analysis/summary/Linkage.h"
#include "clang/AST/ASTLambda.h"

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

HostTracer::HostTracer(Arena &Shared, const CallGraph &Calls, Summariser &Own)
    : Interpreter(Shared, Side::Host), Calls(Calls), Own(Own) {}

HostTrace HostTracer::trace() {
  const auto All = llvm::make_first_range(Calls.Functions.functions());
  const auto Run = [&](const FunctionDecl *Function) {
    if (Calls.reachesCuda(Function) && !Entered.contains(Function) &&
        Function->getBody() &&
        !(Function->isInvalidDecl() && Calls.Functions.isUnreadable(Function)))
      runFrom(Function);
  };
  for (const bool First : {true, false}) {
    for (const FunctionDecl *Function : All)
      if (First && !Calls.isCalled(Function) && Calls.setsUp(Function))
        Run(Function);
    for (const std::string &Usr : Calls.Imported.Roots)
      if (const FunctionSummary *Root = Calls.Imported.function(Usr);
          Root && Calls.setsUp(*Root) == First)
        runFrom(*Root);
  }
  for (const FunctionDecl *Function : All)
    if (!Calls.isCalled(Function))
      Run(Function);
  // What is left are callbacks, virtual methods, and calls beyond a limit.
  // Callers tend to come last in a file, and a lambda needs its captures.
  for (const bool Lambdas : {false, true})
    for (const FunctionDecl *Function : llvm::reverse(All))
      if (isLambdaCallOperator(Function) == Lambdas)
        Run(Function);
  return std::move(Result);
}

HostTrace HostTracer::trace(const FunctionDecl *Root) {
  runFrom(Root);
  return std::move(Result);
}

const Term *HostTracer::fresh(QualType Type, std::string Name) {
  return T.symbol(
      {.Name = std::move(Name), .Type = Type, .Memory = Space::Host});
}

Interpreter::Call HostTracer::openCall(const FunctionDecl *Callee) {
  Call Start{.Callee = Callee};
  for (const ParmVarDecl *Parameter : Callee->parameters()) {
    const QualType Type = Parameter->getType();
    Start.Arguments.push_back(
        fresh(isAggregate(Type) ? Context.getPointerType(Type) : Type,
              Parameter->getNameAsString()));
  }
  if (const auto *Method = dyn_cast<CXXMethodDecl>(Callee);
      Method && Method->isInstance())
    Start.Object = instanceOf(symbolOf(Method->getParent()).Usr);
  return Start;
}

void HostTracer::runRoot(const FunctionDecl *Root, bool Keep,
                         llvm::function_ref<void()> Run) {
  const Store::Mark Before = Objects.mark();
  const size_t Uploads = Uploaded.size(), Followed = Entered.size();
  const std::function<void()> Forget = checkpoint();
  const auto Undo = [&] {
    Objects.rollBack(Before);
    while (Uploaded.size() > Uploads)
      Uploaded.pop_back();
  };
  for (;;) {
    Steps = 0;
    Guard = T.constant(1);
    Downloads.clear();
    Run();
    const std::string Why = std::exchange(Failure, "");
    if (Why.empty())
      break;
    if (SparesLargeCallees) {
      if (Root)
        Result.Unfinished.emplace_back(Root, Why);
      break;
    }
    // The callees that are spared now get their turn as roots.
    SparesLargeCallees = true;
    Forget();
    Undo();
    while (Entered.size() > Followed)
      Entered.pop_back();
  }
  if (!Keep)
    Undo();
}

void HostTracer::runFrom(const FunctionDecl *Root) {
  runRoot(Root, Calls.setsUp(Root), [&] {
    const Call Start = openCall(Root);
    presumeConstructed(Start);
    enter(Start);
  });
}

void HostTracer::runFrom(const FunctionSummary &Root) {
  runRoot(nullptr, Calls.setsUp(Root),
          [&] { replay(Root, presumeConstructed(Root)); });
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

/// The answer to `typeid(A) == typeid(B)`, or to the same with `!=`.
static std::optional<bool> compareTypes(const Expr *Site,
                                        const ASTContext &Context) {
  const auto *Test = dyn_cast<CXXOperatorCallExpr>(Site);
  if (!Test || !Test->isComparisonOp())
    return std::nullopt;
  const auto *A =
      dyn_cast<CXXTypeidExpr>(Test->getArg(0)->IgnoreParenImpCasts());
  const auto *B =
      dyn_cast<CXXTypeidExpr>(Test->getArg(1)->IgnoreParenImpCasts());
  if (!A || !B || !A->isTypeOperand() || !B->isTypeOperand())
    return std::nullopt;
  return ASTContext::hasSameType(A->getTypeOperand(Context),
                                 B->getTypeOperand(Context)) ==
         (Test->getOperator() == OO_EqualEqual);
}

const Term *HostTracer::callFormula(const Call &C) {
  const auto IsNumber = [](const Term *Value) {
    return Value && Value->is(Op::Constant);
  };
  if (!C.Callee->isConstexpr() || C.Object || !C.Site->isPRValue() ||
      !llvm::all_of(C.Arguments, IsNumber))
    return nullptr;
  Call Defined = C;
  Defined.Callee = C.Callee->getDefinition();
  if (!Defined.Callee || !shouldFollow(Defined.Callee))
    return nullptr;
  const QualType Type = C.Site->getType();
  const auto [Known, IsNew] = Shared.Formulas.try_emplace(
      {Defined.Callee, {C.Arguments.begin(), C.Arguments.end()}});
  if (!Known->second.empty()) {
    const auto *Next = Known->second.data();
    if (C.Result)
      fill(C.Result, Type, [&](const Leaf &) { return *Next++; });
    return Known->second.front();
  }
  // One that calls itself is left to the interpreter, which knows when to stop.
  for (const CallPath *Path = Top->Path; Path; Path = Path->Caller)
    if (Path->Function == Defined.Callee)
      return nullptr;
  if (!IsNew || !Calls.Functions.isFormula(Defined.Callee))
    return nullptr;
  const Term *Value = enter(Defined);
  if (auto Scalars = leavesOf(C.Result ? C.Result : Value, Type);
      !isDead() && llvm::all_of(Scalars, IsNumber) &&
      Types.of(Type).LongArrays.empty())
    Known->second = std::move(Scalars);
  return Value;
}

const Term *HostTracer::modelCall(const Call &C) {
  if (isa<CUDAKernelCallExpr>(C.Site)) {
    launchWithChevrons(C);
    return T.undefined();
  }
  if (!Downloads.empty() && mayWait(C.Callee))
    Downloads.clear();
  // The constructors of an object's bases come after its own has begun.
  if (const auto *Constructor = dyn_cast_or_null<CXXConstructorDecl>(C.Callee))
    DynamicTypes.try_emplace(C.Object, Constructor->getParent());
  if (!C.Callee)
    return nullptr;
  if (!isLibrary(C.Callee))
    return callFormula(C);
  if (const Term *Value = callArithmetic(T, C.Callee, C.Arguments))
    return Value;
  if (const std::optional<bool> Same = compareTypes(C.Site, Context))
    return T.constant(*Same);
  if (nameOf(C.Callee) == "malloc" && C.Arguments.size() == 1)
    return noteHostBuffer(C.Site, fresh(C.Site->getType()), C.Arguments[0]);
  if (nameOf(C.Callee) == "calloc" && C.Arguments.size() == 2)
    return noteHostBuffer(C.Site, fresh(C.Site->getType()),
                          T.mul(C.Arguments[0], C.Arguments[1]));
  if (const Term *Value = callContainer(C))
    return Value;
  if (const Term *Value = callLauncher(C))
    return Value;
  if (const Term *Value = callTorch(C))
    return Value;
  if (HasPitch && isa<CallExpr>(C.Site) && !rowOperandsOf(C.Callee).empty())
    Result.Calls.push_back(describeCall(C));
  if (nameOf(C.Callee) == "memset" && C.Arguments.size() == 3) {
    clear(C);
    return T.undefined();
  }
  if (!isCudaApi(C.Callee) || !isa<CallExpr>(C.Site))
    return nullptr;
  const Term *Value = callCuda(C);
  if (!returnsStatus(C.Callee))
    return Value;
  // A query may well answer "not ready"; any other call is taken to succeed.
  return nameOf(C.Callee).ends_with("Query") ? fresh(C.Site->getType())
                                             : T.constant(0);
}

const Term *HostTracer::callCuda(const Call &C) {
  ApiCall Record = describeCall(C);
  const Term *Value = T.undefined();
  if (Record.Name.starts_with("cudaCreateChannelDesc"))
    describeChannels(C);
  else if (!Record.Model || !callApi(C, *Record.Model))
    Value = forgetOutputs(C);
  addResults(Record, C);
  noteDownload(Record);
  Result.Calls.push_back(std::move(Record));
  return Value;
}

bool HostTracer::shouldFollow(const FunctionDecl *Definition) {
  if (Definition->isInvalidDecl())
    return false;
  if (isLibrary(Definition)) {
    // CUDA's own inline helpers, such as dim3's constructor and
    // make_cudaExtent.
    const StringRef Namespace = namespaceOf(Definition);
    const Intrinsic Meaning = intrinsicOf(Definition);
    const auto *Method = dyn_cast<CXXMethodDecl>(Definition);
    if (Namespace == "Kokkos")
      return Method && Method->getParent()->getName().ends_with("Policy");
    if (Namespace == "at" || Namespace == "c10")
      return !Method && Definition->getReturnType()->isIntegerType() &&
             llvm::all_of(Definition->parameters(), [](const ParmVarDecl *P) {
               return P->getType()->isIntegerType();
             });
    return Namespace.empty() || Meaning == Intrinsic::Minimum ||
           Meaning == Intrinsic::Maximum ||
           (LauncherCall && Namespace != "std");
  }
  if (SparesLargeCallees && Own.isLarge(Definition))
    return false;
  // A function without a body is one of another unit.
  unsigned Depth = 0;
  for (const CallPath *Path = Top->Path;
       Path && Path->Function->hasBody() && !Calls.reachesCuda(Path->Function);
       Path = Path->Caller)
    ++Depth;
  return Calls.reachesCuda(Definition) || Depth < MaxIrrelevantDepth;
}

void HostTracer::forget(const Term *Address, QualType Type) {
  fill(Address, Type, [&](const Leaf &Scalar) { return fresh(Scalar.Type); });
}

static bool isFile(QualType Type, const ASTContext &Context) {
  const QualType File = Context.getFILEType();
  return !File.isNull() && ASTContext::hasSameUnqualifiedType(Type, File);
}

const Term *HostTracer::skipCall(const Call &C) {
  if (C.IsDispatched || (C.Callee && Calls.reachesCuda(C.Callee)))
    Downloads.clear();
  if (C.IsDispatched)
    return forgetOutputs(C);
  if (isExternal(C.Callee))
    return callExternal(C);
  if (const FunctionDecl *Definition =
          C.Callee && SparesLargeCallees ? C.Callee->getDefinition() : nullptr;
      Definition && Own.isLarge(Definition)) {
    SparedSteps = llvm::SaturatingAdd(SparedSteps, Own.stepsOf(Definition));
    if (const Term *Value = replay(Own.of(Definition), C))
      return Value;
  }
  runCallbacks(C);
  return forgetOutputs(C);
}

const Term *HostTracer::callExternal(const Call &C) {
  // No fix can reach into the other file, whatever its summary says.
  noteHandOver(C);
  if (const FunctionSummary *Summary = Calls.summaryOf(C.Callee))
    if (const Term *Value = replay(*Summary, C))
      return Value;
  runCallbacks(C);
  return forgetOutputs(C);
}

const Term *HostTracer::forgetOutputs(const Call &C) {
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
  if (const auto *New = dyn_cast<CXXNewExpr>(E);
      New && New->getConstructExpr() && !New->isArray() &&
      Calls.setsUp(New->getConstructExpr()->getConstructor()))
    Objects.keepInArrays(Value);
  if (const auto *New = dyn_cast<CXXNewExpr>(E); New && New->getArraySize())
    noteHostBuffer(E, Value,
                   T.mul(evaluate(*New->getArraySize()),
                         Types.sizeOf(New->getAllocatedType())));
  if (Value->is(Op::Not))
    Value = (*Value)[0];
  if (Value->is(Op::Equal) && !(*Value)[1]->is(Op::Constant))
    Result.Equalities.insert(Value);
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
          Allocations = Result.Allocations.size(), Made = Result.Calls.size(),
          Steps = Result.Steps.size(), Reads = Result.EarlyReads.size(),
          Running = Downloads] {
    Downloads = Running;
    Result.EarlyReads.resize(Reads);
    Result.Calls.resize(Made);
    Result.Steps.resize(Steps);
    Result.Launches.resize(Launches);
    Result.Allocations.resize(Allocations);
  };
}

HostTrace traceHost(Arena &Shared, const Index &Functions,
                    const Imports &Imported) {
  const CallGraph Calls(Functions, Imported);
  Summariser Own(Shared.Context, Calls);
  return HostTracer(Shared, Calls, Own).trace();
}

HostTrace traceFrom(const FunctionDecl *Root, Arena &Shared,
                    const Index &Functions, const Imports &Imported) {
  const CallGraph Calls(Functions, Imported);
  Summariser Own(Shared.Context, Calls);
  return HostTracer(Shared, Calls, Own).trace(Root);
}

bool isImported(const CallPath *Path) {
  for (; Path; Path = Path->Caller)
    if (!Path->Function->hasBody())
      return true;
  return false;
}

bool isSound(const CallPath *Path, const Index &Functions) {
  for (; Path; Path = Path->Caller)
    if (Functions.isUnreadable(Path->Function))
      return false;
  return true;
}

} // namespace cudalint
