// The pitch of a `cudaPitchedPtr` counts bytes, so it needs no allocation in
// view:
//
//   ((float *)volume.ptr)[y * volume.pitch + x]

#include "checks/analysis/ast/Source.h"
#include "checks/analysis/warp/LaunchConfig.h"
#include "checks/pitch/faults/Origins.h"
#include "checks/pitch/faults/Units.h"
#include "checks/rewrite/legality/Mutation.h"

using namespace clang;

namespace cudalint {

static bool isField(const ValueDecl *Member, StringRef Name) {
  const auto *Field = dyn_cast_or_null<FieldDecl>(Member);
  return Field && Field->getName() == Name &&
         Field->getParent()->getName() == "cudaPitchedPtr";
}

/// The `v` of `v.Field`, as written. Empty for another expression.
static std::string holderOf(const Expr *E, StringRef Field,
                            const ASTContext &Context) {
  const auto *Member = dyn_cast_or_null<MemberExpr>(E);
  return Member && isField(Member->getMemberDecl(), Field)
             ? textOf(Member->getBase(), Context)
             : "";
}

namespace {

class PitchedStepFinder {
public:
  explicit PitchedStepFinder(Program &Unit)
      : Unit(Unit), Context(Unit.context()), Host(Unit) {}

  std::vector<WrongPitchedStep> find() {
    for (const Kernel &K : Unit.kernels()) {
      if (K.Guessed || K.isCallable() || K.Function->isDependentContext())
        continue;
      for (const ParmVarDecl *Parameter : K.Function->parameters())
        readParameter(K, Parameter);
      for (const Launch *From : Unit.launches(K))
        readArguments(K, *From);
    }
    for (const auto &[Function, Entry] : Unit.index().functions())
      if (runsOnHost(Function) && !Entry.Damaged)
        readHostCode(Function);
    return std::move(Found);
  }

private:
  void readSteps(LaunchContext Where, const Term *Pointer, const Term *Pitch,
                 StringRef Name, Pitches &View) {
    for (const Step &Taken : Unit.trace(*Where.Subject).Steps)
      if (Taken.Pointer->Base == Pointer)
        if (const auto Fault = judgeStep(Taken, Pitch, View, Unit))
          Found.push_back({Taken.Site, Taken.Path, Where, Name.str(),
                           Taken.Element, Fault->Divisor});
  }

  /// Whether a launch leaves the pitch what CUDA says it is. Code that fills in
  /// the struct itself may keep a count of elements there.
  bool keepsBytes(const Launch &From, unsigned Parameter, size_t PitchLeaf) {
    if (Parameter >= From.Arguments.size() ||
        PitchLeaf + 1 >= From.Arguments[Parameter].size())
      return true;
    const Term *Pitch = From.Arguments[Parameter][PitchLeaf];
    const Term *Width = From.Arguments[Parameter][PitchLeaf + 1];
    return sizeFactorOf(Pitch) > 1 ||
           (Pitch->is(Op::Symbol) && Pitch != Width && !Host.ownerOf(Pitch));
  }

  /// A kernel that is given the struct.
  void readParameter(const Kernel &K, const ParmVarDecl *Parameter) {
    const unsigned Index = Parameter->getFunctionScopeIndex();
    const auto &Leaves = Unit.arena().Types.of(Parameter->getType()).Leaves;
    for (size_t At = 1; At < Leaves.size(); ++At) {
      if (!isField(Leaves[At].Field, "pitch") ||
          !Unit.whyNotAnalysed(K).empty())
        continue;
      const ArrayRef<const Launch *> Launches = Unit.launches(K);
      const auto *From = llvm::find_if(Launches, [&](const Launch *Each) {
        return keepsBytes(*Each, Index, At);
      });
      const auto &Symbols = Unit.trace(K).Parameters[Index];
      if (Symbols.size() == Leaves.size() &&
          (Launches.empty() || From != Launches.end()))
        readSteps({&K, Launches.empty() ? nullptr : *From}, Symbols[At - 1],
                  Symbols[At],
                  StringRef(Symbols[At]->About->Name).rsplit('.').first, Host);
    }
  }

  /// A kernel that is given the pointer and the pitch, or a quotient of it.
  void readArguments(const Kernel &K, const Launch &From) {
    const auto Origin = [&](unsigned Index) -> const Expr * {
      const Expr *Written = writtenArgument(From, Index);
      return Written && From.Arguments[Index].size() == 1
                 ? originsOf(Written, From.Path).back()
                 : nullptr;
    };
    const unsigned Count = From.Arguments.size();
    for (unsigned Index = 0; Index < Count; ++Index) {
      const Expr *Source = Origin(Index);
      if (!Source)
        continue;
      const Term *Pitch = From.Arguments[Index].front();
      if (const auto *Quotient = dyn_cast<BinaryOperator>(Source);
          Quotient && Quotient->getOpcode() == BO_Div && Pitch->is(Op::Div)) {
        Source = Quotient->getLHS()->IgnoreParenCasts();
        Pitch = (*Pitch)[0];
      }
      const std::string Name = holderOf(Source, "pitch", Context);
      if (Name.empty() || !Pitch->is(Op::Symbol) || Host.ownerOf(Pitch) ||
          !Unit.whyNotAnalysed(K).empty() || !isSound(From.Path, Unit.index()))
        continue;
      const KernelTrace &Trace = Unit.trace(K);
      Pitches View(Host, bind(Trace, From));
      for (const auto [Other, Symbols] : llvm::enumerate(Trace.Parameters))
        if (Other < Count && Symbols.size() == 1 &&
            holderOf(Origin(Other), "ptr", Context) == Name)
          readSteps({&K, &From}, Symbols.front(), Pitch, Name, View);
    }
  }

  /// Looks through casts, and through locals that keep their first value.
  static const Expr *valueOf(const Expr *E, const Stmt *Body) {
    E = E->IgnoreParenCasts();
    const VarDecl *Local = variableNamedBy(E);
    return Local && Local->isLocalVarDecl() && Local->getInit() &&
                   !holds(Local->getInit(), E) && !mayChange(Body, Local)
               ? valueOf(Local->getInit(), Body)
               : E;
  }

  /// Whether sums and products alone lead to the pitch of `Name`.
  bool countsBytes(const Expr *E, StringRef Name, const Stmt *Body) {
    E = valueOf(E, Body);
    const auto *Binary = dyn_cast<BinaryOperator>(E);
    if (!Binary)
      return holderOf(E, "pitch", Context) == Name;
    return (Binary->isAdditiveOp() || Binary->getOpcode() == BO_Mul) &&
           (countsBytes(Binary->getLHS(), Name, Body) ||
            countsBytes(Binary->getRHS(), Name, Body));
  }

  /// The host trace has no steps on a pointer of unknown origin, so this reads
  /// the code as it is written.
  void readHostCode(const FunctionDecl *Function) {
    const Stmt *Body = Function->getBody();
    bool Reads = false, Sets = false;
    forEachStatement(Body, [&](const Stmt *S) {
      if (const auto *Member = dyn_cast<MemberExpr>(S))
        Reads |= isField(Member->getMemberDecl(), "pitch");
      else if (const auto *Binary = dyn_cast<BinaryOperator>(S))
        Sets |= Binary->isAssignmentOp() &&
                !holderOf(Binary->getLHS(), "pitch", Context).empty();
      else if (const auto *Call = dyn_cast<CallExpr>(S))
        Sets |= nameOf(Call->getDirectCallee()) == "make_cudaPitchedPtr";
    });
    if (!Reads || Sets)
      return;
    const auto Read = [&](const Expr *Site, const Expr *Pointer,
                          const Expr *Index) {
      const QualType Element = Pointer->getType()->getPointeeType();
      if (Unit.arena().Types.sizeOf(Element) <= 1)
        return;
      const std::string Name = holderOf(valueOf(Pointer, Body), "ptr", Context);
      if (!Name.empty() && countsBytes(Index, Name, Body))
        Found.push_back({.Site = Site,
                         .Path = &Unit.arena().Paths.emplace_back(
                             CallPath{.Function = Function}),
                         .Name = Name,
                         .Element = Element});
    };
    forEachStatement(Body, [&](const Stmt *S) {
      if (const auto *Subscript = dyn_cast<ArraySubscriptExpr>(S))
        Read(Subscript, Subscript->getBase(), Subscript->getIdx());
      else if (const auto *Sum = dyn_cast<BinaryOperator>(S);
               Sum && Sum->getOpcode() == BO_Add)
        Read(Sum, Sum->getLHS(), Sum->getRHS());
    });
  }

  Program &Unit;
  const ASTContext &Context;
  Pitches Host;
  std::vector<WrongPitchedStep> Found;
};

} // namespace

std::vector<WrongPitchedStep> findWrongPitchedSteps(Program &Unit) {
  return PitchedStepFinder(Unit).find();
}

} // namespace cudalint
