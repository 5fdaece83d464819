#include "checks/unchecked/LastError.h"
#include "checks/analysis/ast/HostThreads.h"
#include "checks/analysis/ast/LostCode.h"
#include "checks/analysis/ast/Source.h"
#include "checks/analysis/cuda/Launchers.h"
#include "checks/analysis/cuda/Statuses.h"
#include "checks/analysis/summary/Linkage.h"
#include "checks/unchecked/StatusUse.h"
#include "clang/AST/ASTLambda.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace cudalint {

/// Libraries whose bodies are not searched for a test.
static constexpr StringRef IndifferentNamespaces[] = {"std", "__gnu_cxx",
                                                      "thrust", "cub", "cuda"};

/// Thrust's kernels throw the last error, and CUB's return it.
static bool passesErrorOn(const FlowStep &S, const Flow &In, Flows &Unit) {
  if (namespaceOf(S.Callee) == "cub")
    return asStatusCall(S.Statement) &&
           useOf(cast<Expr>(S.Statement), In, Unit).isSeen();
  return thrustWorkOf(S.Statement) == ThrustWork::Kernels;
}

static bool readsLastError(const FunctionDecl *Function) {
  const CallRole Role = roleOf(Function);
  return Role == CallRole::Fetch || Role == CallRole::Peek;
}

/// Whether a function that is defined elsewhere takes no more than a message, a
/// place or a stream, as one that checks the last error would.
static bool looksLikeChecker(const FunctionDecl *Function) {
  return llvm::all_of(Function->parameters(), [](const ParmVarDecl *Parameter) {
    const QualType Type = Parameter->getType().getNonReferenceType();
    const QualType Object =
        Type->isPointerType() ? Type->getPointeeType() : Type;
    if (const RecordDecl *Record = Object->getAsRecordDecl())
      return llvm::is_contained<StringRef>({"basic_string", "basic_string_view",
                                            "source_location", "CUstream_st"},
                                           Record->getName());
    return Type->isIntegralOrEnumerationType() ||
           (Object->isCharType() && !Object->isUnsignedIntegerType());
  });
}

/// A call through a pointer or a `std::function` that is given nothing.
static bool isBareCallback(const FlowStep &S) {
  const auto *Call = dyn_cast_or_null<CallExpr>(S.Statement);
  if (!Call || !S.Callee)
    return Call && Call->getNumArgs() == 0 && !Call->containsErrors();
  const auto *Method = dyn_cast<CXXMethodDecl>(S.Callee);
  return Method && Method->getOverloadedOperator() == OO_Call &&
         Method->getNumParams() == 0 && namespaceOf(Method) == "std" &&
         Method->getParent()->getName() == "function";
}

bool returnsRuntimeStatus(const FunctionDecl *Function) {
  return statusKindOf(Function->getReturnType()) == &runtimeStatus();
}

bool isExported(const FunctionDecl *Function) {
  const ASTContext &Context = Function->getASTContext();
  const SourceManager &Sources = Context.getSourceManager();
  if (Function->isMain())
    return false;
  const auto InHeader = [&](const FunctionDecl *Declaration) {
    return !Sources.isInMainFile(Declaration->getLocation());
  };
  if (InHeader(writtenForm(Function)))
    return true;
  return Function->isExternallyVisible() &&
         (Function->isExternC() ||
          Function->getTemplateSpecializationKind() ==
              TSK_ExplicitInstantiationDefinition ||
          llvm::any_of(writtenForm(Function)->redecls(), InHeader));
}

LastError::LastError(Flows &Unit, const Imports &Imported)
    : Unit(Unit), Imported(Imported) {
  for (const Flow *F : Unit.onHost())
    for (const FlowStep &S : F->steps())
      if (S.Statement && S.Callee) {
        if (const FunctionDecl *Definition = S.Callee->getDefinition())
          Callers[Definition].push_back({S.Statement, F});
        ThreadBodies.insert(threadBodyOf(S));
      }
  // Last first, so that each search can end at the next launch.
  for (const Flow *F : Unit.onHost())
    for (const FlowStep &S : llvm::reverse(F->steps()))
      if (isa_and_nonnull<CUDAKernelCallExpr>(S.Statement))
        lookAhead({S.Statement, F});
}

const ErrorEffect *LastError::effectOf(const FunctionDecl *Function) const {
  return cudalint::effectOf(Function, Imported);
}

const ErrorEffect *effectOf(const FunctionDecl *Function,
                            const Imports &Imported) {
  return !Imported.Effects.empty() && isExternal(Function)
             ? Imported.effect(symbolOf(Function).Usr)
             : nullptr;
}

bool LastError::mayClear(const FunctionDecl *Function) {
  const auto Clears = [&](const FunctionDecl *Used) {
    const ErrorEffect *Known = effectOf(Used);
    return roleOf(Used) == CallRole::Fetch ||
           (Known && Known->Tests == Likelihood::Yes);
  };
  if (!Clearing)
    Clearing = Unit.index().leadingTo(Clears);
  return Clears(Function) || Clearing->contains(Function->getDefinition());
}

Likelihood LastError::tests(const FunctionDecl *Function) {
  using enum Likelihood;
  if (isKernel(Function) || Function->isTrivial() ||
      llvm::is_contained(IndifferentNamespaces, namespaceOf(Function)))
    return No;
  if (const ErrorEffect *Known = effectOf(Function))
    return Known->Tests;
  if (!Function->isDefined())
    return !isLibrary(Function->getFirstDecl()) && !Function->isNoReturn() &&
                   looksLikeChecker(Function) &&
                   !(Function->isExternC() &&
                     statusKindOf(Function->getReturnType()))
               ? Perhaps
               : No;
  Function = Function->getDefinition();
  if (const auto [Known, IsNew] = Tests.try_emplace(Function, No); !IsNew)
    return Known->second;
  const Flow *Body = Unit.of(Function);
  Likelihood Result =
      Body || isLibrary(Function) || Function->isDefaulted() ? No : Yes;
  for (const FlowStep &S : Body ? Body->steps() : ArrayRef<FlowStep>())
    if (Result != Yes)
      Result = std::max(Result, tests(S, *Body));
  return Tests[Function] = Result;
}

Likelihood LastError::tests(const FlowStep &S, const Flow &In) {
  using enum Likelihood;
  if (isBareCallback(S))
    return Perhaps;
  if (!S.Callee)
    return mayBeLostCheck(S.Statement, In.function()->getASTContext()) ? Yes
                                                                       : No;
  if (!readsLastError(S.Callee))
    return passesErrorOn(S, In, Unit) ? Yes : tests(S.Callee);
  // A fetch inside `assert` is a finding of its own; a peek is not.
  if (roleOf(S.Callee) == CallRole::Peek &&
      isInsideAssert(S.Statement, S.Callee->getASTContext()))
    return No;
  return llvm::is_contained(
             {UseKind::Read, UseKind::Returned, UseKind::Skipped},
             useOf(cast<Expr>(S.Statement), In, Unit).Outcome)
             ? Yes
             : No;
}

Meaning LastError::classify(const FlowStep &S, const Flow &In,
                            Likelihood Enough) {
  if (tests(S, In) >= Enough)
    return Meaning::Goal;
  return roleOf(S.Callee) == CallRole::Fetch ||
                 thrustWorkOf(S.Statement) == ThrustWork::Transfer
             ? Meaning::Stop
             : Meaning::Nothing;
}

bool LastError::hasHiddenCallers(const FunctionDecl *Function) const {
  const auto *Method = dyn_cast<CXXMethodDecl>(Function);
  if (Method && Method->isVirtual())
    return true;
  if (Callers.contains(Function) || Function->isMain())
    return false;
  // It is called through a pointer, by a library or by code with errors.
  return isLambdaCallOperator(Function) || Function->isReferenced() ||
         llvm::any_of(Unit.index().functions(), [&](const auto &Other) {
           return Other.second.Damaged && Other.first != Function &&
                  sourceOf(Other.first).contains(nameOf(Function));
         });
}

const LastError::Outlook &LastError::lookAhead(CallSite From) {
  if (const auto Known = Outlooks.find(From.Call); Known != Outlooks.end())
    return Known->second;
  ErrorUse Result;
  bool ExitsLater = false;
  const Flow &In = *From.In;
  const Stmt *Region = parallelRegionOf(From.Call, In);
  Flow::Reach Ahead = In.search(From.Call, [&](const FlowStep &S) {
    if (Region && S.Statement && !In.isWithin(S.Statement, Region)) {
      Result.Region = Region;
      return Meaning::Stop;
    }
    const Meaning Found = classify(S, In, Likelihood::Perhaps);
    if (Found == Meaning::Stop && !Result.Erased && !readsLastError(S.Callee))
      Result.Erased = S.Statement;
    const CallExpr *Call = asStatusCall(S.Statement);
    if (Call && Found != Meaning::Goal && !Result.Fetch &&
        readsLastError(S.Callee))
      Result.Fetch = Call;
    if (Call && !Result.Wait && roleOf(S.Callee) == CallRole::Wait &&
        useOf(Call, In, Unit).isSeen())
      Result.Wait = Call;
    const auto Known = Outlooks.find(S.Statement);
    if (Found != Meaning::Nothing || Known == Outlooks.end() ||
        (Known->second.Use.Region && !Region))
      return Found;
    const auto &[Beyond, Later] = Known->second;
    ExitsLater |= Beyond.Exit;
    Result.Fetch = Result.Fetch ? Result.Fetch : Later.Fetch;
    Result.Wait = Result.Wait ? Result.Wait : Later.Wait;
    Result.Erased = Result.Erased ? Result.Erased : Later.Erased;
    Result.Region = Result.Region ? Result.Region : Later.Region;
    return Beyond.Goal ? Meaning::Goal : Meaning::Stop;
  });
  Ahead.Exit = (Ahead.Exit || ExitsLater) && !Region;
  return Outlooks[From.Call] = {Ahead, Result};
}

ErrorUse LastError::inCallers(const FunctionDecl *Function) {
  const auto IsAmong = [&](ArrayRef<std::string> Usrs) {
    return !Usrs.empty() && llvm::is_contained(Usrs, symbolOf(Function).Usr);
  };
  if (ThreadBodies.contains(Function) && !Callers.contains(Function))
    return {ErrorFate::Lost};
  if (hasHiddenCallers(Function))
    return {ErrorFate::Tested};
  if (IsAmong(Imported.Unchecked))
    return {ErrorFate::Lost};
  bool SomeTest = IsAmong(Imported.LeftToCallers);
  const auto Sites = Callers.find(Function);
  if (Sites == Callers.end() && !SomeTest)
    return {isExported(Function) && !returnsRuntimeStatus(Function)
                ? ErrorFate::Exported
                : ErrorFate::Lost};
  ErrorUse Result{ErrorFate::Tested};
  std::set<CallSite> Lapses;
  for (const CallSite &Site : Callers.lookup(Function)) {
    const ErrorUse Outer = after(Site);
    Result.Fate = std::max(Result.Fate, Outer.Fate);
    SomeTest |= Outer.Fate == ErrorFate::Tested || !Outer.Lapses.empty();
    if (Outer.Fate == ErrorFate::Lost)
      for (const CallSite &Lapse :
           Outer.Lapses.empty() ? ArrayRef(Site) : ArrayRef(Outer.Lapses))
        if (Lapses.insert(Lapse).second)
          Result.Lapses.push_back(Lapse);
  }
  if (!SomeTest)
    Result.Lapses.clear();
  return Result;
}

CallSite LastError::outsideMacros(CallSite Inner) const {
  const FunctionDecl *Function = Inner.In->function();
  const auto Sites = Callers.find(Function);
  if (!isLambdaCallOperator(Function) || Sites == Callers.end() ||
      Sites->second.size() != 1)
    return Inner;
  const SourceManager &Sources = Function->getASTContext().getSourceManager();
  const CallSite Outer = Sites->second.front();
  return Outer.Call->getEndLoc().isMacroID() &&
                 Sources.getExpansionLoc(Outer.Call->getEndLoc()) ==
                     Sources.getExpansionLoc(Inner.Call->getBeginLoc())
             ? outsideMacros(Outer)
             : Inner;
}

const ErrorUse &LastError::onReturn(const FunctionDecl *Function) {
  // In a function that calls itself, the other callers decide.
  const auto [Known, IsNew] =
      OnReturn.try_emplace(Function, ErrorUse{ErrorFate::Exported});
  if (IsNew)
    Known->second = inCallers(Function);
  return Known->second;
}

ErrorUse LastError::after(CallSite From) {
  auto [Ahead, Result] = lookAhead(From);
  // The lost code that holds a call may test it too.
  if (Ahead.Goal || isa_and_nonnull<RecoveryExpr>(From.In->parent(From.Call)))
    return {ErrorFate::Tested};
  if (!Ahead.Exit)
    return Result;
  const ErrorUse &Outer = onReturn(From.In->function());
  // A function that tests a wait answers for itself.
  if (Result.Wait && Outer.Fate != ErrorFate::Tested)
    return Result;
  Result.Fate = Outer.Fate;
  Result.Lapses = Outer.Lapses;
  return Result;
}

std::vector<CallSite> LastError::callsBehind(CallSite Direct) const {
  const FunctionDecl *Function = Direct.In->function();
  const auto *Body = dyn_cast<CompoundStmt>(Function->getBody());
  if (!Body || Body->size() != 1 || !Function->isInlined() ||
      isa<CXXMethodDecl>(Function) ||
      !isa<CallExpr, ExprWithCleanups, ReturnStmt>(Body->body_front()))
    return {Direct};
  return Callers.lookup(Function);
}

bool LastError::coversCall(const CallExpr *Call, const Flow &In) {
  const auto [Tested, IsNew] = FlowTests.try_emplace(&In);
  if (IsNew)
    Tested->second = llvm::any_of(In.steps(), [&](const FlowStep &S) {
      return tests(S, In) == Likelihood::Yes;
    });
  if (!Tested->second && !Callers.contains(In.function()))
    return false;
  const Flow::Reach Ahead = In.search(Call, [&](const FlowStep &S) {
    // A loop's next round may fetch, but this call will not fetch for itself.
    return S.Statement == Call ? Meaning::Stop
                               : classify(S, In, Likelihood::Yes);
  });
  const auto Sites = Callers.find(In.function());
  if (Ahead.Goal || !Ahead.Exit || Sites == Callers.end())
    return Ahead.Goal;
  return llvm::all_of(Sites->second, [&](const CallSite &Site) {
    return Site.In
        ->search(Site.Call,
                 [&](const FlowStep &S) {
                   const Meaning Found = classify(S, *Site.In, Likelihood::Yes);
                   const bool MovesOn =
                       isa_and_nonnull<CUDAKernelCallExpr>(S.Statement) ||
                       (asStatusCall(S.Statement) &&
                        roleOf(S.Callee) != CallRole::Wait);
                   return Found == Meaning::Nothing && MovesOn ? Meaning::Stop
                                                               : Found;
                 })
        .Goal;
  });
}

} // namespace cudalint
