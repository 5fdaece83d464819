#ifndef CUDALINT_CHECKS_ANALYSIS_TRACE_KERNELTRACER_H
#define CUDALINT_CHECKS_ANALYSIS_TRACE_KERNELTRACER_H

#include "checks/analysis/ast/NamedConstants.h"
#include "checks/analysis/cuda/Intrinsics.h"
#include "checks/analysis/trace/Aliasing.h"
#include "checks/analysis/trace/KernelTrace.h"

namespace cudalint {

/// Runs device code, and records what it does to memory.
class KernelTracer : Interpreter {
public:
  KernelTracer(Arena &Shared, bool Guessed, Rigour Level);

  /// `Feeds` is empty for a `__global__` function.
  KernelTrace trace(const clang::FunctionDecl *Kernel,
                    llvm::ArrayRef<Feed> Feeds);

private:
  // KernelArguments.cpp
  Call startOf(const clang::FunctionDecl *Kernel, llvm::ArrayRef<Feed> Feeds);
  /// An object whose scalars are symbols, which are added to the parameters.
  const Term *openObject(clang::QualType Type,
                         const clang::ParmVarDecl *Parameter);
  void presumeContiguous(const Term *Object, clang::QualType Type);
  const Term *feed(const clang::ParmVarDecl *Parameter, Feed What,
                   unsigned Axis);

  // KernelTrace.cpp
  /// The argument through which a frame got at an address, if the access is
  /// better reported there than inside the callee.
  static const clang::Expr *argumentFor(const Frame &Callee,
                                        const Term *Address);
  void record(const clang::Expr *Site, const Term *Address,
              clang::QualType Type, int64_t Size, AccessKind Kind,
              const Term *Stored = nullptr, Mover By = Mover::None);
  void recordBarrier(const clang::Expr *Site, Barrier::Scope Joins);
  /// Other threads, or code that is not followed, may have written anywhere.
  void forgetMemory();
  /// Unfollowed code may do anything with an object that it is handed.
  void handOver(const clang::Expr *Site, const Term *Address,
                clang::QualType Type, const std::string &Receiver);
  const Term *resultOf(const Call &C, const Term *Value);

  void onAccess(const clang::Expr *Site, const Term *Address,
                clang::QualType Type, AccessKind Kind,
                const Term *Stored) override;
  void onDeclared(const clang::VarDecl *Variable) override;
  void onStep(const Step &Taken) override;
  void onValue(const clang::Expr *E, const Term *Value) override;
  void onRealSum(const Term *Left, const Term *Right) override;
  const Term *standInFor(const clang::Expr *E) override;
  const Term *versionOf(const Term *Address) override;
  bool shouldFollow(const clang::FunctionDecl *Definition) override;
  const Term *skipCall(const Call &C) override;
  const Term *unknownValue(clang::QualType Type, std::string Why) override;
  void runAssembly(const clang::AsmStmt *Assembly) override;
  std::function<void()> checkpoint() override;

  // KernelCalls.cpp: each gives null for a call that it does not model.
  const Term *modelCall(const Call &C) override;
  const Term *vote(const Call &C);
  const Term *fetch(const Call &C);
  void noteSurface(const Call &C);
  const Term *access(const Call &C, const clang::Expr *Site,
                     const Term *Address, clang::QualType Type,
                     Intrinsic Meaning);
  const Term *shuffle(const Call &C);
  const Term *askGroup(const Call &C);
  const Term *callAtomicObject(const Call &C);
  const Term *moveRun(const Call &C, const RunMove &Move);
  const Term *moveTile(const Call &C, const TileMove &Move);

  Rigour Level;
  std::optional<MemoryVersions> Versions;
  llvm::MapVector<ConstantIdentity, const Term *,
                  std::map<ConstantIdentity, unsigned>>
      Constants;
  KernelTrace Result;
  struct Evaluation {
    const clang::Expr *Of;
    const Term *Value, *Guard;
    const Loop *Inside;
  };
  std::vector<Evaluation> Evaluated;
};

/// `x` for `&x`, and any other pointer as it is.
const clang::Expr *withoutAddressOf(const clang::Expr *Pointer);

} // namespace cudalint

#endif
