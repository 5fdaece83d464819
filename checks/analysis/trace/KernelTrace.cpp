#include "checks/analysis/trace/KernelTrace.h"
#include "checks/analysis/ast/Index.h"
#include "checks/analysis/ast/NamedConstants.h"
#include "checks/analysis/ast/Source.h"
#include "checks/analysis/cuda/Arithmetic.h"
#include "checks/analysis/cuda/Groups.h"
#include "checks/analysis/trace/Aliasing.h"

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

static const Expr *withoutAddressOf(const Expr *Pointer) {
  const auto *Unary = dyn_cast<UnaryOperator>(Pointer->IgnoreParenImpCasts());
  return Unary && Unary->getOpcode() == UO_AddrOf ? Unary->getSubExpr()
                                                  : Pointer;
}

namespace {

class KernelTracer : Interpreter {
public:
  KernelTracer(Arena &Shared, bool Guessed, Rigour Level)
      : Interpreter(Shared, Side::Device), Level(Level) {
    GuessedArguments = Guessed || Level == Rigour::AnyBuild;
    FollowsReals = Level != Rigour::Likely;
  }

  KernelTrace trace(const FunctionDecl *Kernel) {
    Call Start{.Callee = Kernel};
    for (const ParmVarDecl *Parameter : Kernel->parameters())
      Start.Arguments.push_back(makeArgument(Parameter));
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
    for (const auto &[E, Value] : Evaluated)
      if (const Term *&Known =
              Result.Values.try_emplace(E, Value).first->second;
          Known != Value)
        Known = nullptr;
    if (!Result.Fetches.empty())
      llvm::copy_if(
          Evaluated, std::back_inserter(Result.DataValues),
          [](const auto &Entry) { return Entry.second->has(FromMemory); });
    return std::move(Result);
  }

private:
  const Term *makeArgument(const ParmVarDecl *Parameter) {
    const QualType Type = Parameter->getType();
    const Term *Address = temporary(Type, Parameter);
    std::vector<const Term *> &Symbols = Result.Parameters.emplace_back();
    fill(Address, Type, [&](const Leaf &Scalar) {
      return Symbols.emplace_back(
          T.symbol({.Name = Parameter->getNameAsString() + Scalar.Path,
                    .Type = Scalar.Type,
                    .Memory = Space::Global,
                    .Declaration = Parameter}));
    });
    return isAggregate(Type) || Symbols.empty() ? Address : Symbols.front();
  }

  /// The argument through which a frame got at an address, if the access is
  /// better reported there than inside the callee.
  static const Expr *argumentFor(const Frame &Callee, const Term *Address) {
    const Call &C = Callee.Invocation;
    const auto Reaches = [&](const Term *Passed) {
      return splitAddress(Passed).first == splitAddress(Address).first;
    };
    if (C.ObjectSite && C.Object && Reaches(C.Object))
      return C.ObjectSite;
    for (const auto [Site, Passed] : llvm::zip(C.ArgumentSites, C.Arguments))
      if ((Site->isGLValue() || isLibrary(C.Callee)) && Reaches(Passed))
        return withoutAddressOf(Site);
    return nullptr;
  }

  void record(const Expr *Site, const Term *Address, QualType Type,
              int64_t Size, AccessKind Kind, const Term *Stored = nullptr) {
    if (isDead())
      return;
    if (Versions && Kind == AccessKind::Store && Size > 0)
      Versions->write(Address);
    else if (Versions &&
             (Kind != AccessKind::Load || Type.isVolatileQualified()))
      Versions->writeAll();
    const Frame *Owner = Top;
    for (; Owner->Caller; Owner = Owner->Caller) {
      if (const Expr *Argument = argumentFor(*Owner, Address)) {
        Site = Argument;
      } else if (isLibrary(Owner->Path->Function)) {
        Site = Owner->Invocation.Site;
        Size = 0;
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
                               .Stored = Stored});
  }

  void onAccess(const Expr *Site, const Term *Address, QualType Type,
                AccessKind Kind, const Term *Stored) override {
    record(Site, Address, Type, Types.sizeOf(Type), Kind, Stored);
  }

  void onStep(const Step &Taken) override {
    if (!isDead() && Taken.Pointer->space() == Space::Global)
      Result.Steps.push_back(Taken);
  }

  void onValue(const Expr *E, const Term *Value) override {
    Evaluated.emplace_back(E, Value);
  }

  void onRealSum(const Term *Left, const Term *Right) override {
    if (FollowsReals && !Probing)
      Result.RealSums.push_back({{Left, Right}, InnermostLoop});
  }

  const Term *standInFor(const Expr *E) override {
    const auto Found =
        Level == Rigour::AnyBuild ? namedConstantOf(E, Context) : std::nullopt;
    if (!Found)
      return nullptr;
    const Term *&Symbol = Constants[Found->Identity];
    if (!Symbol)
      Symbol = T.symbol({.Name = Found->Spelling, .Type = E->getType()});
    return Symbol;
  }

  const Term *versionOf(const Term *Address) override {
    return Versions ? Versions->at(Address) : nullptr;
  }

  /// Other threads, or code that is not followed, may have written anywhere.
  void forgetMemory() {
    if (Versions)
      Versions->writeAll();
  }

  const Term *vote(const Call &C) {
    forgetMemory();
    const Term *Answer = T.symbol({.Type = C.Site->getType()});
    if (nameOf(C.Callee) == "__all_sync")
      Result.UnanimousVotes.insert(Answer);
    return Answer;
  }

  const Term *fetch(const Call &C) {
    // The older forms return the texel through their first argument.
    const bool ByPointer = C.Site->getType()->isVoidType();
    if (C.Arguments.size() <= ByPointer)
      return nullptr;
    const Expr *Texture = C.ArgumentSites[ByPointer];
    Fetch Made{.Site = cast<CallExpr>(C.Site),
               .Path = Top->Path,
               .Texture = C.Arguments[ByPointer],
               .Type = ByPointer
                           ? C.ArgumentSites[0]->getType()->getPointeeType()
                           : C.Site->getType()};
    if (const auto *Copy =
            dyn_cast<CXXConstructExpr>(Texture->IgnoreImplicit());
        Copy && Copy->getNumArgs() == 1)
      Made.Texture = evaluate(Copy->getArg(0));
    llvm::append_range(Made.Coordinates,
                       llvm::drop_begin(C.Arguments, ByPointer + 1));
    for (size_t Count = Types.of(Made.Type).Leaves.size(); Count > 0; --Count)
      Made.Components.push_back(T.distinctData());
    const auto *Next = Made.Components.data();
    if (const Term *Target = ByPointer ? C.Arguments[0] : C.Result)
      fill(Target, Made.Type, [&](const Leaf &) { return *Next++; });
    Result.Fetches.push_back(Made);
    return Made.Components.empty() ? T.data() : Made.Components.front();
  }

  /// Unfollowed code may do anything with an object that it is handed.
  void handOver(const Expr *Site, const Term *Address, QualType Type,
                const std::string &Receiver) {
    if (Objects.follows(Address))
      fill(Address, Type, [&](const Leaf &) { return T.unknown(Receiver); });
    else if (Address->Base)
      record(Site, Address, Type, 0, AccessKind::Store);
  }

  const Term *resultOf(const Call &C, const Term *Value) {
    if (C.Result)
      fill(C.Result, C.Site->getType(), [&](const Leaf &) { return Value; });
    return Value;
  }

  const Term *accessThroughPointer(const Call &C, Intrinsic Meaning) {
    const Expr *Site = withoutAddressOf(C.ArgumentSites[0]);
    const QualType Type = C.ArgumentSites[0]->getType()->getPointeeType();
    const Term *Address = C.Arguments[0];
    if (Objects.follows(Address))
      return nullptr;
    if (Meaning == Intrinsic::Atomic) {
      onAccess(Site, Address, Type, AccessKind::Atomic, nullptr);
      // Lanes that share a counter get consecutive values, which are not data.
      const bool Scattered =
          Address->has(FromThread) && Address->has(FromMemory);
      return resultOf(C, Scattered
                             ? T.data()
                             : T.unknown("the result of an atomic operation"));
    }
    onAccess(Site, Address, Type,
             Meaning == Intrinsic::Load ? AccessKind::Load : AccessKind::Store,
             nullptr);
    const auto Read = [&](const Leaf &Scalar) {
      return peek(T.add(Address, Scalar.Offset), Scalar.Type,
                  [&] { return textOf(Site, Context) + Scalar.Path; });
    };
    if (C.Result)
      fill(C.Result, Type, Read);
    return Read({.Type = Type});
  }

  /// A shuffle from one fixed lane gives the whole warp the same value.
  const Term *shuffle(const Call &C) {
    const bool Broadcast = nameOf(C.Callee) == "__shfl_sync" &&
                           C.Arguments.size() == 4 &&
                           C.Arguments[3]->isConstant(32) &&
                           !(allInputs(C.Arguments[2]) & FromThread);
    return resultOf(C, Broadcast ? T.symbol({.Type = C.Site->getType()})
                                 : T.unknown("a value from another lane"));
  }

  const Term *askGroup(const Call &C) {
    const auto *Method = dyn_cast<CXXMethodDecl>(C.Callee);
    if (!Method)
      return nullptr;
    const CXXRecordDecl *Group = Method->getParent();
    if (C.ObjectSite)
      Group = C.ObjectSite->IgnoreParenImpCasts()->getBestDynamicClassType();
    const auto Answer = queryGroup(T, Group, nameOf(Method));
    if (Answer.size() == 3 && C.Result)
      fill(C.Result, C.Site->getType(),
           [&](const Leaf &Axis) { return Answer[Axis.Offset / Axis.Size]; });
    return Answer.empty() ? nullptr : Answer.front();
  }

  const Term *modelCall(const Call &C) override {
    if (const auto Builtin = builtinReadBy(C.Callee))
      return T.builtin(Builtin->Variable, Builtin->Axis);
    if (nameOf(C.Callee) == "__builtin_assume_aligned")
      Result.AssumedAligned.insert(C.Arguments[0]->Base);
    if (const Term *Value = callArithmetic(T, C.Callee, C.Arguments))
      return Value;
    switch (const Intrinsic Meaning = intrinsicOf(C.Callee)) {
    case Intrinsic::Load:
    case Intrinsic::Store:
    case Intrinsic::Atomic:
      return !C.Arguments.empty() &&
                     C.ArgumentSites[0]->getType()->isPointerType()
                 ? accessThroughPointer(C, Meaning)
                 : nullptr;
    case Intrinsic::Shuffle:
      return shuffle(C);
    case Intrinsic::Vote:
    case Intrinsic::Barrier:
      return vote(C);
    case Intrinsic::Fence:
      forgetMemory();
      return nullptr;
    case Intrinsic::TextureFetch:
      return fetch(C);
    case Intrinsic::Collective:
      return askGroup(C);
    case Intrinsic::Print:
      return T.constant(0);
    default:
      return nullptr;
    }
  }

  static bool takesOnlyNumbers(const FunctionDecl *Function) {
    return !isa<CXXMethodDecl>(Function) &&
           llvm::all_of(Function->parameters(), [](const ParmVarDecl *P) {
             return P->getType()->isArithmeticType();
           });
  }

  bool shouldFollow(const FunctionDecl *Definition) override {
    // A kernel that is launched from here runs on threads of its own.
    if (isKernel(Definition))
      return false;
    if (!isLibrary(Definition))
      return true;
    if (intrinsicOf(Definition) == Intrinsic::Collective ||
        nameOf(Definition).starts_with("curand"))
      return false;
    return !takesOnlyNumbers(Definition) ||
           !Definition->getReturnType()->isFloatingType();
  }

  const Term *skipCall(const Call &C) override {
    if (C.Callee && isLibrary(C.Callee) && takesOnlyNumbers(C.Callee) &&
        !C.Arguments.empty()) {
      const Term *Value =
          T.opaque(reinterpret_cast<intptr_t>(C.Callee), C.Arguments);
      if (FollowsReals && !isOneInstruction(C.Callee))
        Result.MathResults.insert(Value);
      return resultOf(C, Value);
    }
    forgetMemory();
    const std::string Receiver = C.Callee ? "'" + C.Callee->getNameAsString() +
                                                "', which is not followed"
                                          : "a call through a pointer";
    for (const auto [Site, Passed] : llvm::zip(C.ArgumentSites, C.Arguments))
      if (Passed->space() == Space::Global)
        record(Site, Passed, Site->getType(), 0, AccessKind::Load);
    forEachOutput(C, [&](const Term *Address, QualType Type) {
      handOver(C.Site, Address, Type, Receiver);
    });
    return resultOf(C, T.unknown(Receiver));
  }

  const Term *unknownValue(QualType /*Type*/, std::string Why) override {
    return T.unknown(std::move(Why));
  }

  void runAssembly(const AsmStmt *Assembly) override {
    forgetMemory();
    const std::string Receiver = "inline assembly";
    const std::string Text = cast<GCCAsmStmt>(Assembly)->getAsmString();
    SmallVector<const Term *> Inputs;
    for (const Expr *Input : Assembly->inputs()) {
      const Term *Value = Inputs.emplace_back(evaluate(Input));
      if (Value->space() == Space::Global)
        handOver(Input, Value, Input->getType(), Receiver);
    }
    const Term *Value = T.unknown(Receiver);
    if (StringRef(Text).contains("%laneid") && Inputs.empty())
      Value = T.binary(Op::Rem, rankInBlock(T), T.constant(32));
    for (const Expr *Output : Assembly->outputs())
      store(Output, evaluate(Output), Output->getType(), Value);
  }

  std::function<void()> checkpoint() override {
    return [this, Accesses = Result.Accesses.size(),
            Steps = Result.Steps.size(), Fetches = Result.Fetches.size(),
            Sums = Result.RealSums.size(), Values = Evaluated.size()] {
      Result.RealSums.resize(Sums);
      Result.Accesses.resize(Accesses);
      Result.Steps.resize(Steps);
      Result.Fetches.resize(Fetches);
      Evaluated.resize(Values);
    };
  }

  Rigour Level;
  std::optional<MemoryVersions> Versions;
  llvm::MapVector<ConstantIdentity, const Term *,
                  std::map<ConstantIdentity, unsigned>>
      Constants;
  KernelTrace Result;
  std::vector<std::pair<const Expr *, const Term *>> Evaluated;
};

} // namespace

KernelTrace traceKernel(Arena &Shared, const FunctionDecl *Kernel,
                        bool GuessedArguments, Rigour Level) {
  return KernelTracer(Shared, GuessedArguments, Level).trace(Kernel);
}

} // namespace cudalint
