// Runs host code, this unit's from its AST and other units' from their
// summaries. `HostTracer` records what it does with the CUDA API, and its
// subclass in Summarise.cpp writes a function's summary.

#ifndef CUDALINT_CHECKS_ANALYSIS_HOST_HOSTTRACER_H
#define CUDALINT_CHECKS_ANALYSIS_HOST_HOSTTRACER_H

#include "checks/analysis/cuda/Launchers.h"
#include "checks/analysis/host/CallGraph.h"
#include "checks/analysis/trace/HostTrace.h"

namespace cudalint {

/// Runs every host function that leads to the CUDA API, starting from those
/// that nothing in view calls. What such a root sets up in globals and in its
/// own object, the others find there.
HostTrace traceHost(Arena &Shared, const Index &Functions,
                    const Imports &Imported);

/// Runs one function, as a caller out of view could call it.
HostTrace traceFrom(const clang::FunctionDecl *Root, Arena &Shared,
                    const Index &Functions, const Imports &Imported);

class Summariser;

class HostTracer : protected Interpreter {
public:
  HostTracer(Arena &Shared, const CallGraph &Calls, Summariser &Own);
  HostTrace trace();
  HostTrace trace(const clang::FunctionDecl *Root);

protected:
  // HostTrace.cpp
  const Term *fresh(clang::QualType Type, std::string Name = "");
  /// A call with an unknown value for the object and for each parameter.
  Call openCall(const clang::FunctionDecl *Callee);
  void forget(const Term *Address, clang::QualType Type);
  std::vector<const Term *> leavesAt(const Term *Address, clang::QualType Type);
  /// Takes a call to change all that it can.
  const Term *forgetOutputs(const Call &C);

  const Term *modelCall(const Call &C) override;
  bool shouldFollow(const clang::FunctionDecl *Definition) override;
  const Term *skipCall(const Call &C) override;
  std::function<void()> checkpoint() override;

  /// What a call of the CUDA API does and returns.
  virtual const Term *callCuda(const Call &C);
  /// A call of a function that another unit defines.
  virtual const Term *callExternal(const Call &C);
  virtual void onLaunch(const Launch &) {}

  const CallGraph &Calls;
  /// Large functions are not entered. Their summaries stand in for them.
  bool SparesLargeCallees = false;
  /// The steps that entering them would have taken.
  uint64_t SparedSteps = 0;
  HostTrace Result;

private:
  class Replay;

  /// `Keep` leaves what the root stored for the roots that follow.
  void runRoot(const clang::FunctionDecl *Root, bool Keep,
               llvm::function_ref<void()> Run);
  void runFrom(const clang::FunctionDecl *Root);
  void runFrom(const FunctionSummary &Root);
  /// Null unless it calls a formula with constants. A table that is written as
  /// a `constexpr` function is then searched once for each key.
  const Term *callFormula(const Call &C);
  const Term *noteHostBuffer(const clang::Expr *Site, const Term *Address,
                             const Term *Bytes);
  /// The scalars of an argument, in the order of its type's leaves.
  std::vector<const Term *> leavesOf(const Term *Value, clang::QualType Type);

  const Term *unknownValue(clang::QualType Type, std::string Why) override;
  void runAssembly(const clang::AsmStmt *Assembly) override;
  void onValue(const clang::Expr *E, const Term *Value) override;
  void onStep(const Step &Taken) override;

  // HostCalls.cpp
  /// False if the call does nothing that is followed.
  bool callApi(const Call &C, const ApiFunction &Model);
  void allocatePitched(const Call &C);
  void allocate3D(const Call &C);
  Allocation &addAllocation(const Call &C, const Term *Bytes);
  void launchWithChevrons(const Call &C);
  /// Launches each kernel that a pointer may have been set to.
  void launchEach(const Term *Pointer, const Launch &Made,
                  llvm::DenseSet<const Term *> &Seen);
  void launchWithArray(const Call &C);
  void launchWithConfiguration(const Call &C);
  void launchAsNode(const Call &C, unsigned Position);
  /// From an array of pointers to them.
  void addArguments(Launch &Made, const Term *Slot);
  Launch launchOf(const Call &C, const clang::FunctionDecl *Kernel,
                  const Term *Grid, const Term *Block, const Term *SharedBytes);
  bool repeatsLastLaunch(const Launch &Made) const;
  void addLaunch(Launch Made);
  void upload(const Call &C);
  void clear(const Call &C);
  void describeChannels(const Call &C);

  // HostRecords.cpp
  ApiCall describeCall(const Call &C);
  void addResults(ApiCall &Record, const Call &C);
  void noteHandOver(const Call &C);
  std::vector<NamedValue> valuesInScope(const clang::Expr *Site);

  // HostWaits.cpp
  /// A copy into pinned memory that nothing has waited for.
  struct Download {
    const clang::Expr *Site;
    const Term *Target, *Bytes, *Guard;
  };
  void noteDownload(const ApiCall &Made);
  void onAccess(const clang::Expr *Site, const Term *Address,
                clang::QualType Type, AccessKind Kind,
                const Term *Value) override;
  std::vector<Download> Downloads;

  // HostObjects.cpp
  const clang::FunctionDecl *overriderFor(const Call &C) override;
  /// Gives the objects that a root is handed what their constructors put there.
  void presumeConstructed(const Call &Root);
  void presumeConstructed(const Term *Object, clang::QualType Type);
  /// The same for another unit's root.
  Call presumeConstructed(const FunctionSummary &Root);
  /// `Own` is null for a constructor that this unit does not declare.
  void presumeCall(const clang::FunctionDecl *Own,
                   const FunctionSummary *Foreign, const Term *Object);
  /// The object that a class's methods share when they are roots.
  const Term *instanceOf(llvm::StringRef ClassUsr);
  /// Whether a root that sets up has left its work in the object.
  bool isSetUp(const Term *Object);
  void runCallbacks(const Call &C);

  // HostContainers.cpp: each gives null for a call that it does not model.
  const Term *callContainer(const Call &C);
  const Term *callSmartPointer(const Call &C, llvm::StringRef Name);
  const Term *callSequence(const Call &C, llvm::StringRef Name,
                           clang::QualType Element);
  const Term *callIterator(const Call &C, clang::QualType Element);
  /// As `emplace_back` and `make_unique` do, from the call's arguments.
  void constructFrom(const Call &C, const Term *Object, clang::QualType Type);
  const Term *pointerAt(const Term *Address);

  // HostLibraries.cpp: the same.
  const Term *callLauncher(const Call &C);
  Extent3 blockOf(const Call &C, const HandOver &Given);
  const Term *callTorch(const Call &C);
  /// What tells a tensor from others. Its copies have it too.
  const Term *identityAt(const Term *Tensor);
  const Term *sizeOf(const Term *Identity, int64_t Axis, std::string Name);
  const Term *makeAccessor(const Call &C);

  // HostReplay.cpp
  const Term *replay(const FunctionSummary &Summary, const Call &C);

  Summariser &Own;
  llvm::StringMap<const Term *> Instances;
  /// The class that each object was constructed as.
  llvm::DenseMap<const Term *, const clang::CXXRecordDecl *> DynamicTypes;
  bool HasPitch = false;
  /// Where each kernel was last put among the launches, which may have shrunk.
  llvm::DenseMap<const clang::FunctionDecl *, size_t> LastLaunches;
  /// The user's call, while a library is followed to its kernel.
  const clang::Expr *LauncherCall = nullptr;
  /// By a tensor's identity and an axis.
  llvm::DenseMap<std::pair<const Term *, int64_t>, const Term *> TensorSizes;
  /// The identities and the pointers of tensors that need not be contiguous.
  llvm::DenseSet<const Term *> Views;
  /// The results of calls that give the same answer each time.
  llvm::DenseMap<const Term *, const Term *> Answers;
  /// The regions of device variables that the host has written to.
  llvm::SetVector<const Term *> Uploaded;
  /// By USR: the addresses of other units' globals, and stand-in functions.
  llvm::StringMap<const Term *> ForeignGlobals;
  llvm::StringMap<const clang::FunctionDecl *> ForeignFunctions;
  llvm::DenseMap<const SummaryStep *, const clang::CallExpr *> StandInCalls;
  std::map<std::tuple<const clang::FunctionDecl *, std::string, unsigned>,
           const clang::CallExpr *>
      StandInLaunches;
  llvm::DenseSet<const FunctionSummary *> Replaying;
};

} // namespace cudalint

#endif
