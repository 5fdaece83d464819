#include "checks/analysis/Arithmetic.h"
#include "checks/analysis/HostTracer.h"
#include "checks/analysis/Source.h"
#include "llvm/ADT/StringExtras.h"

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

static bool isCudaApi(const FunctionDecl *Function) {
  StringRef Name = nameOf(Function);
  return (Name.consume_front("cuda") || Name.consume_front("cu")) &&
         !Name.empty() && llvm::isUpper(Name.front()) && isLibrary(Function);
}

static bool returnsStatus(const FunctionDecl *Function) {
  const EnumDecl *Type = Function->getReturnType()->getAsEnumDecl();
  return Type && Type->getIdentifier() &&
         Type->getName().starts_with("cudaError");
}

HostTracer::HostTracer(Arena &Shared, const Index &Functions)
    : Interpreter(Shared, Side::Host), Functions(Functions) {}

void HostTracer::findRelevantFunctions() {
  llvm::DenseMap<const FunctionDecl *, SmallVector<const FunctionDecl *>> Users;
  SmallVector<const FunctionDecl *> Pending;
  for (const auto &[Function, Entry] : Functions.functions()) {
    if (!runsOnHost(Function))
      continue;
    if (!Entry.Launches.empty() || llvm::any_of(Entry.Uses, isCudaApi))
      Pending.push_back(Function);
    for (const FunctionDecl *Used : Entry.Uses)
      Users[Used].push_back(Function);
  }
  while (!Pending.empty())
    if (const FunctionDecl *Next = Pending.pop_back_val();
        Relevant.insert(Next).second)
      llvm::append_range(Pending, Users.lookup(Next));
}

HostTrace HostTracer::trace() {
  findRelevantFunctions();
  llvm::DenseSet<const FunctionDecl *> Used;
  for (const auto &[Function, Entry] : Functions.functions())
    for (const FunctionDecl *Callee : Entry.Uses)
      if (Callee != Function)
        Used.insert(Callee);
  // The second round is for what the first did not come to: callbacks, virtual
  // methods, and calls beyond a limit. Callers tend to come last in a file.
  for (const bool RootsOnly : {true, false})
    for (const auto &[Function, Entry] : llvm::reverse(Functions.functions()))
      if (Relevant.contains(Function) && !Entered.contains(Function) &&
          Function->getBody() && !Function->isInvalidDecl() &&
          !(RootsOnly && Used.contains(Function)))
        runFrom(Function);
  return std::move(Result);
}

const Term *HostTracer::fresh(QualType Type, std::string Name) {
  return T.symbol(
      {.Name = std::move(Name), .Type = Type, .Memory = Space::Host});
}

void HostTracer::runFrom(const FunctionDecl *Root) {
  Call Start{.Callee = Root};
  for (const ParmVarDecl *Parameter : Root->parameters()) {
    const QualType Type = Parameter->getType();
    Start.Arguments.push_back(
        fresh(isAggregate(Type) ? Context.getPointerType(Type) : Type,
              Parameter->getNameAsString()));
  }
  if (const auto *Method = dyn_cast<CXXMethodDecl>(Root);
      Method && Method->isInstance())
    Start.Object = fresh(Method->getThisType(), "this");
  const Store::Mark Before = Objects.mark();
  Steps = 0;
  Guard = T.constant(1);
  enter(Start);
  Objects.rollBack(Before);
  Uploaded.clear();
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

const Term *HostTracer::modelCall(const Call &C) {
  if (isa<CUDAKernelCallExpr>(C.Site)) {
    launchWithChevrons(C);
    return T.undefined();
  }
  if (!C.Callee || !isLibrary(C.Callee))
    return nullptr;
  if (const Term *Value = callArithmetic(T, C.Callee, C.Arguments))
    return Value;
  const bool Modelled = callLibrary(C);
  if (!returnsStatus(C.Callee))
    return Modelled ? T.undefined() : nullptr;
  if (!Modelled)
    skipCall(C);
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

const Term *HostTracer::skipCall(const Call &C) {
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
    // Device memory, and memory from malloc, hold nothing that is followed.
    if (Address->space() != Space::Global)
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

std::function<void()> HostTracer::checkpoint() {
  return [this, Launches = Result.Launches.size(),
          Allocations = Result.Allocations.size()] {
    Result.Launches.resize(Launches);
    Result.Allocations.resize(Allocations);
  };
}

HostTrace traceHost(Arena &Shared, const Index &Functions) {
  return HostTracer(Shared, Functions).trace();
}

} // namespace cudalint
