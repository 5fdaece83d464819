#include "checks/unchecked/Tolerated.h"
#include "checks/analysis/ast/Source.h"
#include "checks/analysis/cuda/Statuses.h"
#include "checks/unchecked/LastError.h"
#include "checks/unchecked/StatusUse.h"

using namespace clang;

namespace cudalint {

static const ValueDecl *declarationOf(const Stmt *S) {
  if (const auto *Member = dyn_cast_or_null<MemberExpr>(S))
    return Member->getMemberDecl();
  const auto *Name = dyn_cast_or_null<DeclRefExpr>(S);
  return Name ? Name->getDecl() : nullptr;
}

/// The expression or statement that takes a variable's value.
static const Stmt *userOf(const Stmt *Name, const Flow &In) {
  do {
    Name = In.parent(Name);
    const auto *Cast = dyn_cast_or_null<CastExpr>(Name);
    const auto *Unary = dyn_cast_or_null<UnaryOperator>(Name);
    if (!isa_and_nonnull<ParenExpr>(Name) &&
        !(Unary && Unary->getOpcode() == UO_Deref) &&
        !(Cast && Cast->getCastKind() != CK_PointerToBoolean))
      return Name;
  } while (Name);
  return nullptr;
}

static bool isTest(const Stmt *User) {
  const auto *Binary = dyn_cast_or_null<BinaryOperator>(User);
  const auto *Unary = dyn_cast_or_null<UnaryOperator>(User);
  return isa_and_nonnull<CastExpr, IfStmt, SwitchStmt>(User) ||
         (Binary && Binary->isEqualityOp()) ||
         (Unary && Unary->getOpcode() == UO_LNot);
}

/// Whether the next thing done with a pointer that a call allocates is to test
/// it, or to return it where it was null before.
static bool showsInPointer(const CallExpr *Call, const Flow &In) {
  const ValueDecl *Pointer =
      Call->getNumArgs() > 0 ? filledThrough(Call->getArg(0)) : nullptr;
  if (!Pointer || !Pointer->getType().getNonReferenceType()->isPointerType())
    return false;
  const auto *Variable = dyn_cast<VarDecl>(Pointer);
  bool WasSet = Variable && Variable->hasInit();
  forEach<BinaryOperator>(In.function()->getBody(), [&](const auto *Store) {
    WasSet |= Store->getOpcode() == BO_Assign &&
              declarationOf(Store->getLHS()) == Pointer;
  });
  return In
      .search(Call,
              [&](const FlowStep &S) {
                if (declarationOf(S.Statement) != Pointer)
                  return Meaning::Nothing;
                const Stmt *User = userOf(S.Statement, In);
                return isTest(User) ||
                               (WasSet && isa_and_nonnull<ReturnStmt>(User))
                           ? Meaning::Goal
                           : Meaning::Stop;
              })
      .Goal;
}

/// Whether the next call does nothing but clear the last error.
static bool isClearedAtOnce(const CallExpr *Call, const Flow &In) {
  return In
      .search(Call,
              [&](const FlowStep &S) {
                if (!S.Callee)
                  return Meaning::Nothing;
                const Stmt *User =
                    S.Statement ? userOf(S.Statement, In) : nullptr;
                return roleOf(S.Callee) == CallRole::Fetch &&
                               isa_and_nonnull<CompoundStmt>(User)
                           ? Meaning::Goal
                           : Meaning::Stop;
              })
      .Goal;
}

/// Whether the function's own code tests a stored status before it is replaced.
static bool isTestedLater(const CallExpr *Call, const Flow &In) {
  if (!isa_and_nonnull<DeclStmt, BinaryOperator>(userOf(Call, In)))
    return false;
  return In
      .search(Call,
              [&](const FlowStep &S) {
                if (asStatusCall(S.Statement))
                  return Meaning::Stop;
                const auto *Name = dyn_cast_or_null<DeclRefExpr>(S.Statement);
                return Name && isa<VarDecl>(Name->getDecl()) &&
                               statusKindOf(Name->getType()) &&
                               Name->getLocation().isFileID() &&
                               isTest(userOf(Name, In))
                           ? Meaning::Goal
                           : Meaning::Nothing;
              })
      .Goal;
}

StringRef whyExpectedToFail(const CallExpr *Call, const Flow &In) {
  if (roleOf(Call->getDirectCallee()) == CallRole::Probe)
    return "the call also fails where nothing is wrong";
  if (showsInPointer(Call, In))
    return "the code goes by the pointer, which stays null on a failure";
  if (isClearedAtOnce(Call, In))
    return "the code clears the error next, so it expects one";
  if (isTestedLater(Call, In))
    return "the function has a test of its own for the failure";
  return "";
}

/// Whether the branch that follows a call goes by its result.
static bool branchesOn(const CallExpr *Call, const Flow &In) {
  const Stmt *Condition = In.nextCondition(Call);
  SmallVector<const Decl *> Holders;
  for (const Stmt *User = Call; User; User = In.parent(User)) {
    if (const auto *Declarations = dyn_cast<DeclStmt>(User))
      llvm::append_range(Holders, Declarations->decls());
    else if (const auto *Store = dyn_cast<BinaryOperator>(User);
             Store && Store->isAssignmentOp())
      Holders.push_back(declarationOf(Store->getLHS()));
    if (!isa<Expr>(User))
      break;
  }
  bool Tests = false;
  forEachStatement(Condition, [&](const Stmt *S) {
    Tests |= S == Call || (declarationOf(S) &&
                           llvm::is_contained(Holders, declarationOf(S)));
  });
  return Tests;
}

/// Whether the code goes on after a failure of a call that no branch follows.
static bool isPassedOver(const CallExpr *Call, const Flow &In, Flows &Unit) {
  const StatusUse Use = useOf(Call, In, Unit);
  if (!Use.isSeen())
    return Use.Outcome == UseKind::Discarded ||
           !whyExpectedToFail(Call, In).empty();
  // The status becomes a truth value, as in `return call == cudaSuccess`.
  const Stmt *User = userOf(Call, In);
  return isTest(User) ? User->getBeginLoc().isFileID()
                      : !In.nextCondition(Call) && isTestedLater(Call, In);
}

static bool setsLastError(const CallExpr *Call) {
  return statusKindOf(Call->getType()) == &runtimeStatus() &&
         !llvm::is_contained({CallRole::Fetch, CallRole::Peek, CallRole::Query},
                             roleOf(Call->getDirectCallee()));
}

/// Whether a function can return without having fetched the last error.
bool StaleErrors::outlives(const FunctionDecl *Callee) {
  if (roleOf(Callee) == CallRole::Fetch)
    return false;
  const Flow *Body = Callee && runsOnHost(Callee) && !isLibrary(Callee)
                         ? Unit.of(Callee)
                         : nullptr;
  if (!Body)
    return true;
  if (const auto [Known, IsNew] = Outlives.try_emplace(Body, true); !IsNew)
    return Known->second;
  const bool Result =
      Body->searchFromEntry([&](const FlowStep &S) {
            return outlives(S.Callee) ? Meaning::Nothing : Meaning::Stop;
          })
          .Exit;
  return Outlives[Body] = Result;
}

Meaning StaleErrors::mark(const FlowStep &S, const CallExpr *Cause) {
  if (!S.Callee)
    return isa_and_nonnull<CXXThrowExpr>(S.Statement) ? Meaning::Stop
                                                      : Meaning::Nothing;
  if (S.Statement)
    Stale.try_emplace(S.Statement, Cause);
  if (const Flow *Body = runsOnHost(S.Callee) && !isLibrary(S.Callee)
                             ? Unit.of(S.Callee)
                             : nullptr;
      Body && Entered.insert(Body).second)
    Body->searchFromEntry(
        [&](const FlowStep &Inner) { return mark(Inner, Cause); });
  return outlives(S.Callee) ? Meaning::Nothing : Meaning::Stop;
}

bool StaleErrors::spread(const CallExpr *From, const CallExpr *Cause,
                         const Flow &In, bool Branches) {
  if (!Branches)
    return In.search(From, [&](const FlowStep &S) { return mark(S, Cause); })
        .Exit;
  // Which arm has the failure is not known, so only what both reach counts.
  llvm::DenseSet<const Stmt *> ReachedByFirst;
  return In.searchArms(From, [&](const FlowStep &S, unsigned Arm) {
    if (Arm == 0)
      ReachedByFirst.insert(S.Statement);
    else if (ReachedByFirst.contains(S.Statement))
      return mark(S, Cause);
    return outlives(S.Callee) && !isa_and_nonnull<CXXThrowExpr>(S.Statement)
               ? Meaning::Nothing
               : Meaning::Stop;
  });
}

StaleErrors::StaleErrors(Flows &Unit, const Imports &Imported) : Unit(Unit) {
  const std::vector<const Flow *> All = Unit.onHost();
  const auto Follow = [&](const CallExpr *From, const CallExpr *Cause,
                          const Flow &In, bool Branches) {
    if (spread(From, Cause, In, Branches) &&
        (!Branches || !statusKindOf(In.function()->getReturnType())))
      Leaving.try_emplace(In.function(), Cause);
  };
  llvm::DenseMap<const FunctionDecl *,
                 SmallVector<std::pair<const CallExpr *, const Flow *>>>
      CallsOf;
  for (const Flow *In : All)
    for (const FlowStep &S : In->steps()) {
      const auto *Call = dyn_cast_or_null<CallExpr>(S.Statement);
      if (!Call || !S.Callee)
        continue;
      CallsOf[S.Callee->getCanonicalDecl()].emplace_back(Call, In);
      if (const ErrorEffect *Effect = effectOf(S.Callee, Imported);
          Effect && Effect->LeavesStaleError)
        Follow(Call, Call, *In, branchesOn(Call, *In));
    }
  size_t Next = 0;
  // A checker's macro may go on too, but a cause in plain code is the one kept.
  for (const bool InMacro : {false, true}) {
    for (const Flow *In : All)
      for (const FlowStep &S : In->steps())
        if (const CallExpr *Call = asStatusCall(S.Statement);
            Call && Call->getEndLoc().isMacroID() == InMacro &&
            setsLastError(Call))
          if (const bool Branches = branchesOn(Call, *In);
              Branches || isPassedOver(Call, *In, Unit))
            Follow(Call, Call, *In, Branches);
    for (; Next < Leaving.size(); ++Next) {
      const auto [Function, Cause] = Leaving.begin()[Next];
      for (const auto &[Call, In] :
           CallsOf.lookup(Function->getCanonicalDecl()))
        Follow(Call, Cause, *In, branchesOn(Call, *In));
    }
  }
}

} // namespace cudalint
