#include "checks/unchecked/LastError.h"
#include "checks/analysis/ast/Source.h"
#include "checks/analysis/cuda/Statuses.h"
#include "checks/unchecked/StatusUse.h"
#include "clang/AST/ASTLambda.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace cudalint {

/// Libraries whose bodies are not searched for a test.
static constexpr StringRef IndifferentNamespaces[] = {"std", "__gnu_cxx",
                                                      "thrust", "cub", "cuda"};

/// Thrust's algorithms throw the last error, and CUB's return it.
static bool passesErrorOn(const FlowStep &S, const Flow &In, Flows &Unit) {
  const StringRef Library = namespaceOf(S.Callee), Name = nameOf(S.Callee);
  if (Library == "cub")
    return asStatusCall(S.Statement) &&
           useOf(cast<Expr>(S.Statement), In, Unit).isSeen();
  return Library == "thrust" && !isa<CXXMethodDecl>(S.Callee) &&
         !Name.empty() && !Name.starts_with("make_") &&
         !Name.ends_with("_cast");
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
    return Type->isIntegralOrEnumerationType() || Object->isCharType();
  });
}

/// Whether there is a sign that other files call the function.
static bool isExported(const FunctionDecl *Function) {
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

LastError::LastError(Flows &Unit) : Unit(Unit) {
  for (const Flow *F : Unit.onHost())
    for (const FlowStep &S : F->steps())
      if (S.Statement && S.Callee)
        if (const FunctionDecl *Definition = S.Callee->getDefinition())
          Callers[Definition].push_back({S.Statement, F});
  // Last first, so that each search can end at the next launch.
  for (const Flow *F : Unit.onHost())
    for (const FlowStep &S : llvm::reverse(F->steps()))
      if (isa_and_nonnull<CUDAKernelCallExpr>(S.Statement))
        AfterLaunches.try_emplace(S.Statement, lookAhead({S.Statement, F}));
}

bool LastError::mayClear(const FunctionDecl *Function) const {
  const FunctionDecl *Definition = Function->getDefinition();
  return llvm::any_of(
      Unit.index().reachableFrom(Definition ? Definition : Function),
      [](const FunctionDecl *Used) { return roleOf(Used) == CallRole::Fetch; });
}

bool LastError::mayTest(const FunctionDecl *Function) {
  if (isKernel(Function) || Function->isTrivial() ||
      llvm::is_contained(IndifferentNamespaces, namespaceOf(Function)))
    return false;
  if (!Function->isDefined())
    return !isLibrary(Function->getFirstDecl()) && looksLikeChecker(Function) &&
           !(Function->isExternC() && statusKindOf(Function->getReturnType()));
  Function = Function->getDefinition();
  if (const auto [Known, IsNew] = Tests.try_emplace(Function, false); !IsNew)
    return Known->second;
  const Flow *Body = Unit.of(Function);
  const bool Result =
      Body ? llvm::any_of(Body->steps(),
                          [&](const FlowStep &S) {
                            return classify(S, *Body) == Meaning::Goal;
                          })
           : !isLibrary(Function) && !Function->isDefaulted();
  return Tests[Function] = Result;
}

Meaning LastError::classify(const FlowStep &S, const Flow &In) {
  if (!S.Callee)
    return Meaning::Nothing;
  if (!readsLastError(S.Callee))
    return passesErrorOn(S, In, Unit) || mayTest(S.Callee) ? Meaning::Goal
                                                           : Meaning::Nothing;
  const bool Clears = roleOf(S.Callee) == CallRole::Fetch;
  // A fetch inside `assert` is a finding of its own; a peek is not.
  if (!Clears && isInsideAssert(S.Statement, S.Callee->getASTContext()))
    return Meaning::Nothing;
  const UseKind Outcome = useOf(cast<Expr>(S.Statement), In, Unit).Outcome;
  if (llvm::is_contained({UseKind::Read, UseKind::Returned, UseKind::Skipped},
                         Outcome))
    return Meaning::Goal;
  return Clears ? Meaning::Stop : Meaning::Nothing;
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
           return Other.second.Damaged &&
                  sourceOf(Other.first).contains(nameOf(Function));
         });
}

LastError::Outlook LastError::lookAhead(CallSite From) {
  LaunchErrorUse Result;
  bool ExitsLater = false;
  const Flow &In = *From.In;
  Flow::Reach Ahead = In.search(From.Call, [&](const FlowStep &S) {
    if (const auto Known = AfterLaunches.find(S.Statement);
        Known != AfterLaunches.end()) {
      const auto &[Beyond, Later] = Known->second;
      ExitsLater |= Beyond.Exit;
      Result.Fetch = Result.Fetch ? Result.Fetch : Later.Fetch;
      Result.Wait = Result.Wait ? Result.Wait : Later.Wait;
      return Beyond.Goal ? Meaning::Goal : Meaning::Stop;
    }
    const Meaning Found = classify(S, In);
    const CallExpr *Call = asStatusCall(S.Statement);
    if (Call && Found != Meaning::Goal && !Result.Fetch &&
        readsLastError(S.Callee))
      Result.Fetch = Call;
    if (Call && !Result.Wait && roleOf(S.Callee) == CallRole::Wait &&
        useOf(Call, In, Unit).isSeen())
      Result.Wait = Call;
    return Found;
  });
  Ahead.Exit |= ExitsLater;
  return {Ahead, Result};
}

LaunchErrorUse LastError::trace(CallSite From, Visited &Seen) {
  auto [Ahead, Result] = lookAhead(From);
  const FunctionDecl *Function = From.In->function();
  if (Ahead.Goal || !Ahead.Exit)
    return Ahead.Goal ? LaunchErrorUse{.Tested = true} : Result;
  // On a second visit, the first one decides.
  if (!Seen.insert(Function).second || hasHiddenCallers(Function))
    return {.Tested = true};

  const auto Sites = Callers.find(Function);
  if (Sites == Callers.end()) {
    // A function that returns a status, or tests a wait, answers for itself.
    Result.Exported =
        isExported(Function) && !Result.Wait &&
        statusKindOf(Function->getReturnType()) != &runtimeStatus();
    return Result;
  }
  for (const CallSite &Site : Sites->second) {
    const LaunchErrorUse Outer = trace(Site, Seen);
    if (Outer.Tested)
      continue;
    Result.Exported = Outer.Exported && !Result.Wait;
    if (!Result.Exported)
      return Result;
  }
  Result.Tested = !Result.Exported;
  return Result;
}

LaunchErrorUse LastError::afterLaunch(const Stmt *Launch, const Flow &In) {
  Visited Seen;
  return trace({Launch, &In}, Seen);
}

bool LastError::coversCall(const CallExpr *Call, const Flow &In) {
  const auto [Tested, IsNew] = FlowTests.try_emplace(&In);
  if (IsNew)
    Tested->second = llvm::any_of(In.steps(), [&](const FlowStep &S) {
      return classify(S, In) == Meaning::Goal;
    });
  if (!Tested->second && !Callers.contains(In.function()))
    return false;
  const Flow::Reach Ahead = In.search(Call, [&](const FlowStep &S) {
    // A loop's next round may fetch, but this call will not fetch for itself.
    return S.Statement == Call ? Meaning::Stop : classify(S, In);
  });
  const auto Sites = Callers.find(In.function());
  if (Ahead.Goal || !Ahead.Exit || Sites == Callers.end())
    return Ahead.Goal;
  return llvm::all_of(Sites->second, [&](const CallSite &Site) {
    return Site.In
        ->search(Site.Call,
                 [&](const FlowStep &S) {
                   const Meaning Found = classify(S, *Site.In);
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
