// Whether a function's status is worth a test.

#include "checks/analysis/ast/Memo.h"
#include "checks/analysis/ast/Source.h"
#include "checks/analysis/cuda/Statuses.h"
#include "checks/unchecked/StatusUse.h"

using namespace clang;

namespace cudalint {
namespace {

struct FailingFunctions : llvm::DenseMap<const FunctionDecl *, bool> {};

/// The functions that lead to the end of the program, to a library call that
/// releases something, and to one that returns a status and does other work.
struct Reach {
  Index::FunctionSet Halting, Releasing, Working;
};

const Reach &reachOf(const FunctionDecl *Any, const Index &Functions) {
  auto &Known = memoOf<std::optional<Reach>>(Any->getASTContext());
  if (Known)
    return *Known;
  const auto LeadingToCalls = [&](bool OfTeardown) {
    return Functions.leadingTo([&](const FunctionDecl *F) {
      return statusKindOf(F->getReturnType()) &&
             (!F->isDefined() || isLibrary(F)) &&
             (roleOf(F) == CallRole::Teardown) == OfTeardown;
    });
  };
  const auto Halts = [&](const FunctionDecl *F) {
    bool Throws = false;
    if (!isLibrary(F))
      forEach<CXXThrowExpr>(F->getBody(), [&](const Stmt *) { Throws = true; });
    return Throws || F->isNoReturn() || Functions.isDamaged(F);
  };
  return Known.emplace(Reach{Functions.leadingTo(Halts), LeadingToCalls(true),
                             LeadingToCalls(false)});
}

/// A checker that hands its argument back, or a conversion.
bool takesStatus(const FunctionDecl *Function) {
  return Function &&
         llvm::any_of(Function->parameters(), [](const ParmVarDecl *Each) {
           return statusKindOf(Each->getType().getNonReferenceType());
         });
}

/// Judges the values that one function returns.
class Returns {
public:
  /// With `Call`, only those that its constant arguments leave possible.
  Returns(const Flow &In, Flows &Unit, const CallExpr *Call = nullptr)
      : In(In), Unit(Unit), Call(Call) {}

  bool mayFail() {
    return llvm::any_of(In.steps(), [&](const FlowStep &S) {
      const auto *Return = dyn_cast_or_null<ReturnStmt>(S.Statement);
      return Return && Return->getRetValue() && !isRuledOut(Return) &&
             mayFail(Return->getRetValue()) &&
             !isDealtWith(Return->getRetValue()->IgnoreParenImpCasts());
    });
  }

private:
  /// The arm that an `if` takes under the call, which may be a missing one.
  std::optional<const Stmt *> armTaken(const Stmt *S) const {
    const auto *If = dyn_cast_or_null<IfStmt>(S);
    if (!If || !If->getCond() || If->getCond()->containsErrors())
      return std::nullopt;
    bool MayChange = false;
    forEach<DeclRefExpr>(If->getCond(), [&](const DeclRefExpr *Name) {
      const auto *Parameter = dyn_cast<ParmVarDecl>(Name->getDecl());
      MayChange |=
          Parameter && (!isPrivate(Parameter, In) ||
                        llvm::any_of(In.steps(), [&](auto &Step) {
                          return assignedBy(Step.Statement) == Parameter;
                        }));
    });
    APValue Value;
    if (MayChange ||
        !If->getCond()->EvaluateWithSubstitution(
            Value, In.function()->getASTContext(), In.function(),
            {Call->getArgs(), Call->getNumArgs()}) ||
        !Value.isInt())
      return std::nullopt;
    return Value.getInt().getBoolValue() ? If->getThen() : If->getElse();
  }

  bool isRuledOut(const Stmt *S) const {
    const auto EndsInReturn = [&](const Stmt *Earlier) {
      const Stmt *Last = armTaken(Earlier).value_or(nullptr);
      if (const auto *Block = dyn_cast_or_null<CompoundStmt>(Last))
        Last = Block->body_back();
      return isa_and_nonnull<ReturnStmt>(Last);
    };
    for (const Stmt *Outer = nullptr; Call && (Outer = In.parent(S)); S = Outer)
      if (armTaken(Outer).value_or(S) != S ||
          (isa<CompoundStmt>(Outer) &&
           std::any_of(Outer->child_begin(), llvm::find(Outer->children(), S),
                       EndsInReturn)))
        return true;
    return false;
  }

  bool mayFail(const Expr *Value) {
    Value = Value->IgnoreParenCasts();
    if (isa<RecoveryExpr>(Value))
      return false;
    if (bool Fails = false;
        !Value->containsErrors() && Value->EvaluateAsBooleanCondition(
                                        Fails, In.function()->getASTContext()))
      return Fails;
    if (const auto *Choice = dyn_cast<ConditionalOperator>(Value))
      return mayFail(Choice->getTrueExpr()) || mayFail(Choice->getFalseExpr());
    if (const auto *Inner = dyn_cast<CallExpr>(Value))
      return takesStatus(Inner->getDirectCallee()) ||
             mayReturnFailure(Inner->getDirectCallee(), Unit);
    const VarDecl *Variable = variableNamedBy(Value);
    return !Variable || isa<ParmVarDecl>(Variable) ||
           !isPrivate(Variable, In) || mayHoldFailure(Variable, Value);
  }

  /// Whether a store of a failure can reach a use of the variable.
  bool mayHoldFailure(const VarDecl *Variable, const Expr *Use) {
    // What a variable gets from itself is no new value.
    if (!Seen.insert(Use).second)
      return false;
    return llvm::any_of(In.steps(), [&](const FlowStep &Store) {
      const Expr *Stored = nullptr;
      const auto *Declarations = dyn_cast_or_null<DeclStmt>(Store.Statement);
      if (assignedBy(Store.Statement) == Variable)
        Stored = cast<BinaryOperator>(Store.Statement)->getRHS();
      else if (Declarations &&
               llvm::is_contained(Declarations->decls(), Variable))
        Stored = Variable->getInit();
      const auto Reaches = [&](const FlowStep &S) {
        if (S.Statement == Use)
          return Meaning::Goal;
        return assignedBy(S.Statement) == Variable ? Meaning::Stop
                                                   : Meaning::Nothing;
      };
      return Stored && In.search(Store.Statement, Reaches).Goal &&
             mayFail(Stored);
    });
  }

  bool isDealtWith(const Expr *Value) {
    // A member keeps the status for whoever asks later.
    if (isa<MemberExpr>(Value))
      return true;
    const auto *Inner = dyn_cast<CallExpr>(Value);
    if ((!Value->containsErrors() &&
         Value->isEvaluatable(In.function()->getASTContext())) ||
        (Inner &&
         (!Inner->getDirectCallee() || isLibrary(Inner->getDirectCallee()))))
      return false;
    // Where a failure may end the program, the value may have passed that test.
    return reachOf(In.function(), Unit.index()).Halting.contains(In.function());
  }

  const Flow &In;
  Flows &Unit;
  const CallExpr *Call;
  llvm::DenseSet<const Expr *> Seen;
};

} // namespace

bool isTeardown(const FunctionDecl *Function, const Index &Functions) {
  if (!Function || !Function->isDefined() || isLibrary(Function))
    return roleOf(Function) == CallRole::Teardown;
  const Reach &Leads = reachOf(Function, Functions);
  return Leads.Releasing.contains(Function->getDefinition()) &&
         !Leads.Working.contains(Function->getDefinition());
}

bool mayReturnFailure(const FunctionDecl *Function, Flows &Unit) {
  if (takesStatus(Function))
    return false;
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Function);
  if (!Function || !Function->isDefined() || isLibrary(Function) ||
      (Method && Method->isVirtual()))
    return true;
  const Flow *Body = Unit.of(Function);
  if (!Body)
    return false;
  // While a function is being judged, a call of it counts as one that fails.
  auto &Known = memoOf<FailingFunctions>(Function->getASTContext());
  if (const auto [Entry, IsNew] = Known.try_emplace(Body->function(), true);
      !IsNew)
    return Entry->second;
  const bool Result = Returns(*Body, Unit).mayFail();
  return Known[Body->function()] = Result;
}

bool mayReturnFailure(const CallExpr *Call, Flows &Unit) {
  const FunctionDecl *Callee = Call->getDirectCallee();
  if (!mayReturnFailure(Callee, Unit))
    return false;
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
  const Flow *Body = Callee && !isLibrary(Callee) && Callee->isDefined() &&
                             !(Method && Method->isVirtual())
                         ? Unit.of(Callee)
                         : nullptr;
  return !Body || Call->getNumArgs() != Callee->getNumParams() ||
         Call->containsErrors() || Returns(*Body, Unit, Call).mayFail();
}

} // namespace cudalint
