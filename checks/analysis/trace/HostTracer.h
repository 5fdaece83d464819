#ifndef CUDALINT_CHECKS_ANALYSIS_TRACE_HOSTTRACER_H
#define CUDALINT_CHECKS_ANALYSIS_TRACE_HOSTTRACER_H

#include "checks/analysis/trace/HostTrace.h"

namespace cudalint {

/// The interpreter behind `traceHost`.
class HostTracer : Interpreter {
public:
  HostTracer(Arena &Shared, const Index &Functions);
  HostTrace trace();

private:
  // HostTrace.cpp
  /// The host functions from which a launch or a wanted call can be reached.
  llvm::DenseSet<const clang::FunctionDecl *>
  leadingTo(llvm::function_ref<bool(const Index::Entry &)> Wanted) const;
  /// `Keep` leaves what the root stored for the roots that follow.
  void runFrom(const clang::FunctionDecl *Root, bool Keep);
  const Term *fresh(clang::QualType Type, std::string Name = "");
  const Term *trackLength(const Call &C);
  const Term *noteHostBuffer(const clang::Expr *Site, const Term *Address,
                             const Term *Bytes);
  void forget(const Term *Address, clang::QualType Type);
  /// The scalars of an argument, in the order of its type's leaves.
  std::vector<const Term *> leavesOf(const Term *Value, clang::QualType Type);
  std::vector<const Term *> leavesAt(const Term *Address, clang::QualType Type);

  const Term *modelCall(const Call &C) override;
  bool shouldFollow(const clang::FunctionDecl *Definition) override;
  const Term *skipCall(const Call &C) override;
  const Term *unknownValue(clang::QualType Type, std::string Why) override;
  void runAssembly(const clang::AsmStmt *Assembly) override;
  void onAccess(const clang::Expr *, const Term *, clang::QualType, AccessKind,
                const Term *) override {}
  void onValue(const clang::Expr *E, const Term *Value) override;
  void onStep(const Step &Taken) override;
  std::function<void()> checkpoint() override;

  // HostCalls.cpp
  /// False if the call does nothing that is followed.
  bool callApi(const Call &C, ApiKind Kind);
  void allocatePitched(const Call &C);
  void allocate3D(const Call &C);
  Allocation &addAllocation(const Call &C, const Term *Bytes);
  void launchWithChevrons(const Call &C);
  void launchWithArray(const Call &C);
  void launchWithConfiguration(const Call &C);
  Launch *addLaunch(const Call &C, const clang::FunctionDecl *Kernel,
                    const Term *Grid, const Term *Block,
                    const Term *SharedBytes);
  void upload(const Call &C);
  void clear(const Call &C);
  void describeChannels(const Call &C);

  // HostRecords.cpp
  ApiCall describeCall(const Call &C);
  void addResults(ApiCall &Record, const Call &C);
  void noteHandOver(const Call &C);
  std::vector<NamedValue> valuesInScope(const clang::Expr *Site);

  const Index &Functions;
  /// The object that a class's methods share when they are roots.
  llvm::DenseMap<const clang::CXXRecordDecl *, const Term *> Instances;
  bool HasPitch = false;
  /// The functions from which the CUDA API can be reached.
  llvm::DenseSet<const clang::FunctionDecl *> Relevant;
  /// The results of calls that give the same answer each time.
  llvm::DenseMap<const Term *, const Term *> Answers;
  /// The lengths of vectors, by the symbol that stands for their state.
  llvm::DenseMap<const Term *, const Term *> Lengths;
  /// The regions of device variables that the host has written to.
  llvm::SetVector<const Term *> Uploaded;
  HostTrace Result;
};

} // namespace cudalint

#endif
