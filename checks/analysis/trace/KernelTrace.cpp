#include "checks/analysis/ast/Index.h"
#include "checks/analysis/ast/Source.h"
#include "checks/analysis/ast/UsedFields.h"
#include "checks/analysis/cuda/Groups.h"
#include "checks/analysis/trace/KernelTracer.h"

using namespace clang;

namespace cudalint {

/// The outermost struct that an expression names all or part of.
static QualType elementOf(const Expr *Site) {
  QualType Element;
  for (const Expr *Part = Site->IgnoreParenImpCasts();;) {
    if (Part->getType()->isRecordType())
      Element = Part->getType();
    if (const auto *Member = dyn_cast<MemberExpr>(Part)) {
      Part = Member->getBase()->IgnoreParenImpCasts();
      if (Member->isArrow())
        return Part->getType()->getPointeeType();
      continue;
    }
    const auto *Subscript = dyn_cast<ArraySubscriptExpr>(Part);
    Part = Subscript ? Subscript->getBase()->IgnoreParenImpCasts() : nullptr;
    if (!Part || !Part->getType()->isArrayType())
      return Element;
  }
}

/// A rough count, for the operator or the library's function itself.
static double instructionsFor(const Expr *E) {
  constexpr double Division = 12, MathFunction = 20;
  const double Width =
      E->getType()->isSpecificBuiltinType(BuiltinType::Double) ? 2 : 1;
  if (const auto *Operator = dyn_cast<BinaryOperator>(E))
    return Operator->isMultiplicativeOp() && Operator->getOpcode() != BO_Mul &&
                   !isa<IntegerLiteral>(
                       Operator->getRHS()->IgnoreParenImpCasts())
               ? Division * Width
               : Width;
  const auto *Call = dyn_cast<CallExpr>(E);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  if (!Callee || !isLibrary(Callee) || !E->getType()->isFloatingType() ||
      intrinsicOf(Callee) != Intrinsic::None)
    return 0;
  return isOneInstruction(Callee) ? Width : MathFunction * Width;
}

const Term *alignmentTestedBy(const Term *Value) {
  if (!Value->is(Op::Rem) && !Value->is(Op::And))
    return nullptr;
  const int64_t Bytes =
      (*Value)[1]->constant().value_or(0) + Value->is(Op::And);
  return Bytes == 8 || Bytes == 16 || Bytes == 32 ? (*Value)[0]->Base : nullptr;
}

const Expr *withoutAddressOf(const Expr *Pointer) {
  const auto *Unary = dyn_cast<UnaryOperator>(Pointer->IgnoreParenImpCasts());
  return Unary && Unary->getOpcode() == UO_AddrOf ? Unary->getSubExpr()
                                                  : Pointer;
}

KernelTracer::KernelTracer(Arena &Shared, bool Guessed, Rigour Level)
    : Interpreter(Shared, Side::Device), Level(Level) {
  GuessedArguments = Guessed || Level == Rigour::AnyBuild;
  FollowsReals = Level != Rigour::Likely;
}

KernelTrace KernelTracer::trace(const FunctionDecl *Kernel,
                                ArrayRef<Feed> Feeds) {
  const Call Start = startOf(Kernel, Feeds);
  if (Level != Rigour::Likely)
    Versions.emplace(T, Objects, Context, Result.Parameters);
  enter(Start);
  if (Versions)
    for (Access &A : Result.Accesses)
      if (!hasOneBase(A.Address))
        A.Size = 0;
  llvm::append_range(Result.Constants, llvm::make_second_range(Constants));
  llvm::append_range(Result.Constants,
                     llvm::make_second_range(TemplateArguments));
  Result.Functions.assign(Entered.begin(), Entered.end());
  Result.Failure = Failure;
  Result.Cutoff = Cutoff;
  // The compiler works out each value once.
  llvm::DenseSet<const Term *> Counted;
  for (const auto &[E, Value, Under, Inside] : Evaluated) {
    if (const Term *&Known = Result.Values.try_emplace(E, Value).first->second;
        Known != Value)
      Known = nullptr;
    if (!Result.Fetches.empty() && Value->has(FromMemory))
      Result.DataValues.emplace_back(E, Value);
    if (const Term *Base = alignmentTestedBy(Value))
      Result.TestedAligned.insert(Base);
    if (const double Count = Level == Rigour::Likely ? instructionsFor(E) : 0;
        Count > 0 && Value->Inputs &&
        (Value->is(Op::Data) || Counted.insert(Value).second))
      Result.Operations[{Value->has(FromLoop | FromMemory) ? Inside : nullptr,
                         Under}] += Count;
  }
  return std::move(Result);
}

const Expr *KernelTracer::argumentFor(const Frame &Callee,
                                      const Term *Address) {
  const Call &C = Callee.Invocation;
  const auto Reaches = [&](const Term *Passed) {
    return splitAddress(Passed).first == splitAddress(Address).first;
  };
  if (C.ObjectSite && C.Object && Reaches(C.Object))
    return C.ObjectSite;
  for (const auto [Site, Passed] : llvm::zip(C.ArgumentSites, C.Arguments))
    if ((Site->isGLValue() || isOthersCode(C.Callee)) && Reaches(Passed))
      return withoutAddressOf(Site);
  return nullptr;
}

void KernelTracer::record(const Expr *Site, const Term *Address, QualType Type,
                          int64_t Size, AccessKind Kind, const Term *Stored,
                          Mover By) {
  if (isDead())
    return;
  if (Versions && Kind == AccessKind::Store && Size > 0)
    Versions->write(Address);
  else if (Versions && (Kind != AccessKind::Load || Type.isVolatileQualified()))
    Versions->writeAll();
  const Frame *Owner = Top;
  for (; Owner->Caller; Owner = Owner->Caller) {
    if (const Expr *Argument = argumentFor(*Owner, Address)) {
      Site = Argument;
    } else if (isOthersCode(Owner->Path->Function)) {
      Site = Owner->Invocation.Site;
      By = std::max(By, Mover::Library);
      Size = Versions ? 0 : Size;
    } else {
      break;
    }
  }
  Result.Accesses.push_back({.Site = Site->IgnoreParenImpCasts(),
                             .Path = Owner->Path,
                             .Address = Address,
                             .Guard = Guard,
                             .Inside = InnermostLoop,
                             .Type = Type,
                             .Size = Size,
                             .Kind = Kind,
                             .Element = elementOf(Site),
                             .Stored = Stored,
                             .By = By});
}

void KernelTracer::onAccess(const Expr *Site, const Term *Address,
                            QualType Type, AccessKind Kind,
                            const Term *Stored) {
  record(Site, Address, Type, Types.sizeOf(Type), Kind, Stored);
}

void KernelTracer::onDeclared(const VarDecl *Variable) {
  if (Result.Accesses.empty() || !Variable->getType()->isRecordType())
    return;
  if (Access &Last = Result.Accesses.back();
      Last.Kind == AccessKind::Load &&
      Last.Site == withoutCopies(Variable->getInit())->IgnoreParenImpCasts())
    Last.Used = usedBytesOf(Variable, Types);
}

void KernelTracer::onStep(const Step &Taken) {
  if (!isDead() && Taken.Pointer->space() == Space::Global)
    Result.Steps.push_back(Taken);
}

void KernelTracer::onValue(const Expr *E, const Term *Value) {
  Evaluated.push_back({E, Value, Guard, InnermostLoop});
}

void KernelTracer::onRealSum(const Term *Left, const Term *Right) {
  if (FollowsReals && !Probing)
    Result.RealSums.push_back({{Left, Right}, InnermostLoop});
}

const Term *KernelTracer::standInFor(const Expr *E) {
  const auto Found =
      Level == Rigour::AnyBuild ? namedConstantOf(E, Context) : std::nullopt;
  if (!Found)
    return nullptr;
  const Term *&Symbol = Constants[Found->Identity];
  if (!Symbol)
    Symbol = T.symbol({.Name = Found->Spelling, .Type = E->getType()});
  return Symbol;
}

const Term *KernelTracer::versionOf(const Term *Address) {
  return Versions ? Versions->at(Address) : nullptr;
}

void KernelTracer::recordBarrier(const Expr *Site, Barrier::Scope Joins) {
  // One in a library belongs to the call in the user's code.
  for (const Frame *Owner = Top;
       Owner->Caller && isLibrary(Owner->Path->Function); Owner = Owner->Caller)
    Site = Owner->Invocation.Site;
  if (!isDead())
    Result.Barriers.push_back(
        {Site, Guard, InnermostLoop, Joins, Result.Accesses.size()});
}

/// For the name of a built-in function, or for assembly. `membar` is a fence.
static bool soundsLikeBarrier(StringRef Text) {
  return Text.count("bar") > Text.count("membar") || Text.contains("sync");
}

/// For a call that is not followed. Absent if it cannot wait for other threads.
static std::optional<Barrier::Scope> scopeOf(const FunctionDecl *Callee,
                                             const Expr *Group) {
  if (!Callee || (!isLibrary(Callee) && !Callee->getBuiltinID()))
    return Barrier::Unknown;
  const StringRef Name = nameOf(Callee);
  const RecordDecl *Class =
      Group ? Group->IgnoreParenImpCasts()->getType()->getAsRecordDecl()
            : nullptr;
  if (Class && Class->getIdentifier() &&
      namespaceOf(Callee) == "cooperative_groups") {
    if (Name == "sync" && Class->getName() == "thread_block")
      return Barrier::Block;
    if (Class->getName() == "coalesced_group")
      return Barrier::Warp;
  }
  if (Name.starts_with("this_") || Name == "tiled_partition" ||
      (namespaceOf(Callee).empty() && !soundsLikeBarrier(Name)))
    return std::nullopt;
  return Barrier::Unknown;
}

void KernelTracer::forgetMemory() {
  if (Versions)
    Versions->writeAll();
}

void KernelTracer::handOver(const Expr *Site, const Term *Address,
                            QualType Type, const std::string &Receiver) {
  if (Objects.follows(Address))
    fill(Address, Type, [&](const Leaf &) { return T.unknown(Receiver); });
  else if (Address->Base)
    record(Site, Address, Type, 0, AccessKind::Store);
}

const Term *KernelTracer::resultOf(const Call &C, const Term *Value) {
  if (C.Result)
    fill(C.Result, C.Site->getType(), [&](const Leaf &) { return Value; });
  return Value;
}

static bool takesOnlyNumbers(const FunctionDecl *Function) {
  return !isa<CXXMethodDecl>(Function) &&
         llvm::all_of(Function->parameters(), [](const ParmVarDecl *P) {
           return P->getType()->isArithmeticType();
         });
}

bool KernelTracer::shouldFollow(const FunctionDecl *Definition) {
  // A kernel that is launched from here runs on threads of its own.
  if (isKernel(Definition))
    return false;
  if (!isLibrary(Definition))
    return true;
  // Thrust's pointers, tuples and iterators, but not its algorithms.
  if (namespaceOf(Definition) == "thrust" && Level == Rigour::Likely)
    return isa<CXXMethodDecl>(Definition) || Definition->getNumParams() <= 2 ||
           nameOf(Definition).starts_with("make_");
  if (intrinsicOf(Definition) == Intrinsic::Collective ||
      nameOf(Definition).starts_with("curand"))
    return false;
  return !takesOnlyNumbers(Definition) ||
         !Definition->getReturnType()->isFloatingType();
}

const Term *KernelTracer::skipCall(const Call &C) {
  if (C.Callee && isLibrary(C.Callee) && takesOnlyNumbers(C.Callee) &&
      !C.Arguments.empty() && !soundsLikeBarrier(nameOf(C.Callee))) {
    const Term *Value =
        T.opaque(reinterpret_cast<intptr_t>(C.Callee), C.Arguments);
    if (FollowsReals && !isOneInstruction(C.Callee))
      Result.MathResults.insert(Value);
    return resultOf(C, Value);
  }
  // Such as `modff` and `sincosf`, which have further results.
  if (C.Callee && isLibrary(C.Callee) && Level == Rigour::Likely &&
      C.Arguments.size() > 1 &&
      C.ArgumentSites[0]->getType()->isFloatingType() &&
      llvm::all_of(llvm::drop_begin(C.Arguments),
                   [&](const Term *Place) { return Objects.follows(Place); })) {
    const Term *Value =
        T.opaque(reinterpret_cast<intptr_t>(C.Callee), C.Arguments[0]);
    forEachOutput(C, [&](const Term *Address, QualType Type) {
      fill(Address, Type, [&](const Leaf &) { return Value; });
    });
    return resultOf(C, Value);
  }
  forgetMemory();
  if (const auto Joins =
          scopeOf(C.Callee, C.ObjectSite || C.ArgumentSites.empty()
                                ? C.ObjectSite
                                : C.ArgumentSites[0]))
    recordBarrier(C.Site, *Joins);
  const std::string Receiver =
      C.Callee ? "'" + C.Callee->getNameAsString() + "', which is not followed"
               : "a call through a pointer";
  for (const auto [Site, Passed] : llvm::zip(C.ArgumentSites, C.Arguments))
    if (Passed->space() == Space::Global)
      record(Site, Passed, Site->getType(), 0, AccessKind::Load);
  forEachOutput(C, [&](const Term *Address, QualType Type) {
    handOver(C.Site, Address, Type, Receiver);
  });
  return resultOf(C, T.unknown(Receiver));
}

const Term *KernelTracer::unknownValue(QualType /*Type*/, std::string Why) {
  return T.unknown(std::move(Why));
}

void KernelTracer::runAssembly(const AsmStmt *Assembly) {
  forgetMemory();
  const std::string Receiver = "inline assembly";
  const std::string Text = cast<GCCAsmStmt>(Assembly)->getAsmString();
  if (soundsLikeBarrier(Text))
    recordBarrier(nullptr, Barrier::Unknown);
  SmallVector<const Term *> Inputs;
  for (const Expr *Input : Assembly->inputs()) {
    const Term *Value = Inputs.emplace_back(evaluate(Input));
    if (Value->space() == Space::Global)
      handOver(Input, Value, Input->getType(), Receiver);
  }
  const Term *Value = T.unknown(Receiver);
  if (StringRef(Text).contains("%laneid") && Inputs.empty())
    Value = T.binary(Op::Rem, rankInBlock(T), T.constant(32));
  // So CUDA's headers convert and combine short floating-point numbers.
  else if (isLibrary(Top->Path->Function) && !Assembly->isVolatile() &&
           Level == Rigour::Likely && !Inputs.empty() &&
           llvm::none_of(Inputs, [](const Term *Input) { return Input->Base; }))
    Value = T.opaque(reinterpret_cast<intptr_t>(Assembly), Inputs);
  for (const Expr *Output : Assembly->outputs())
    store(Output, evaluate(Output), Output->getType(), Value);
}

std::function<void()> KernelTracer::checkpoint() {
  return [this, Accesses = Result.Accesses.size(),
          Barriers = Result.Barriers.size(), Steps = Result.Steps.size(),
          Fetches = Result.Fetches.size(), Surfaces = Result.Surfaces.size(),
          Sums = Result.RealSums.size(), Values = Evaluated.size()] {
    Result.RealSums.resize(Sums);
    Result.Accesses.resize(Accesses);
    Result.Barriers.resize(Barriers);
    Result.Steps.resize(Steps);
    Result.Fetches.resize(Fetches);
    Result.Surfaces.resize(Surfaces);
    Evaluated.resize(Values);
  };
}

KernelTrace traceKernel(Arena &Shared, const FunctionDecl *Kernel,
                        bool GuessedArguments, Rigour Level) {
  return KernelTracer(Shared, GuessedArguments, Level).trace(Kernel, {});
}

KernelTrace traceCallable(Arena &Shared, const FunctionDecl *Operator,
                          ArrayRef<Feed> Feeds) {
  return KernelTracer(Shared, /*Guessed=*/false, Rigour::Likely)
      .trace(Operator, Feeds);
}

} // namespace cudalint
