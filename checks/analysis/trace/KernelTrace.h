#ifndef CUDALINT_CHECKS_ANALYSIS_TRACE_KERNELTRACE_H
#define CUDALINT_CHECKS_ANALYSIS_TRACE_KERNELTRACE_H

#include "checks/analysis/cuda/Launchers.h"
#include "checks/analysis/cuda/Movers.h"
#include "checks/analysis/trace/Interpreter.h"

namespace cudalint {

/// One read or write of memory other than a thread's own variables.
struct Access {
  /// The expression in user code that names the memory. An access through a
  /// reference parameter belongs to the argument.
  const clang::Expr *Site = nullptr;
  /// The function that holds `Site`, and the calls that led there.
  const CallPath *Path = nullptr;
  const Term *Address = nullptr;
  const Term *Guard = nullptr;
  const Loop *Inside = nullptr;
  clang::QualType Type;
  /// Zero where a pointer is handed to code that is not followed.
  int64_t Size = 0;
  AccessKind Kind = AccessKind::Load;
  /// The outermost struct that `Site` names all or part of, if any.
  clang::QualType Element;
  /// For a store of a scalar: the value.
  const Term *Stored = nullptr;
  Mover By = Mover::None;
  /// For a struct that is copied to a variable: from the first to the last of
  /// the bytes that the code goes on to use. Empty if it may use all.
  std::optional<std::pair<int64_t, int64_t>> Used;

  Space space() const { return Address->space(); }
  bool writes() const { return Kind != AccessKind::Load; }
  bool isInside(const Loop *Repeated) const {
    const Loop *Around = Inside;
    while (Around && Around != Repeated)
      Around = Around->Parent;
    return Around != nullptr;
  }
};

/// A place at which threads wait for each other.
struct Barrier {
  enum Scope : uint8_t {
    Block,
    /// Also a shuffle or a vote.
    Warp,
    /// It waits for nobody, but may be part of a hand-over through a flag.
    Fence,
    /// Code that is not followed, and may or may not wait.
    Unknown,
  };

  const clang::Expr *Site = nullptr;
  const Term *Guard = nullptr;
  const Loop *Inside = nullptr;
  Scope Joins = Block;
  /// How many of the trace's accesses come before it.
  size_t Position = 0;
};

/// A call of `tex2D` or one of its kin.
struct Fetch {
  const clang::CallExpr *Site = nullptr;
  const CallPath *Path = nullptr;
  /// A texture object's value, or the region of a texture reference.
  const Term *Texture = nullptr;
  clang::QualType Type;
  /// A distinct `Data` term for each component.
  std::vector<const Term *> Components;
  /// The arguments after the texture.
  std::vector<const Term *> Coordinates;
};

/// A call of `surf2Dread`, `surf2Dwrite` or one of their kin.
struct SurfaceAccess {
  const clang::CallExpr *Site = nullptr;
  const CallPath *Path = nullptr;
  const Term *Guard = nullptr;
  clang::QualType Type;
  const clang::Expr *ColumnSite = nullptr;
  const Term *Column = nullptr;
};

/// A floating-point addition or subtraction.
struct RealSum {
  std::array<const Term *, 2> Operands = {};
  const Loop *Inside = nullptr;
};

/// How much a trace takes for granted.
enum class Rigour : uint8_t {
  /// For predictions: memory keeps its value from one load to the next.
  Likely,
  /// For proofs. A load after a store, an atomic or a barrier is a new value,
  /// and an access whose buffer is not certain has size zero.
  ThisBuild,
  /// Also, macros, named constants and template arguments are symbols.
  AnyBuild,
};

/// What a kernel does to memory, for any launch.
struct KernelTrace {
  /// For each parameter, a symbol for each leaf of its type. A callable has
  /// none for its parameters, and one more entry for its own members.
  std::vector<std::vector<const Term *>> Parameters;
  /// In a `Likely` trace, tensors are taken to be contiguous. These are their
  /// pointers, each with the size of the last axis.
  llvm::DenseMap<const Term *, const Term *> Contiguous;
  /// The values that stand in for the symbols of their strides.
  llvm::DenseMap<const Term *, const Term *> Strides;
  /// In the order of execution.
  std::vector<Access> Accesses;
  std::vector<Barrier> Barriers;
  /// On pointers into global memory.
  std::vector<Step> Steps;
  std::vector<Fetch> Fetches;
  std::vector<SurfaceAccess> Surfaces;
  /// Unless the trace is only `Likely`.
  std::vector<RealSum> RealSums;
  /// The results of library functions that may end in a multiplication.
  llvm::DenseSet<const Term *> MathResults;
  /// The symbols that stand for macros, constants and template arguments.
  std::vector<const Term *> Constants;
  /// What `assert` and `__builtin_assume` say, outside loops.
  std::vector<const Term *> Asserted;
  /// The results of `__all_sync`.
  llvm::SmallPtrSet<const Term *, 2> UnanimousVotes;
  /// The bases of pointers given to `__builtin_assume_aligned`.
  llvm::SmallPtrSet<const Term *, 2> AssumedAligned;
  /// The bases of pointers whose alignment the code tests.
  llvm::SmallPtrSet<const Term *, 2> TestedAligned;
  /// The value of each scalar rvalue. Null where it ran more than once with
  /// different values, as in a function that is called twice.
  llvm::DenseMap<const clang::Expr *, const Term *> Values;
  /// In a kernel that fetches: each evaluation of a scalar rvalue that depends
  /// on data, in the order of execution.
  std::vector<std::pair<const clang::Expr *, const Term *>> DataValues;
  /// About how many instructions of arithmetic lie directly in each loop, or in
  /// none, under each guard.
  llvm::MapVector<std::pair<const Loop *, const Term *>, double> Operations;
  /// The kernel and the functions that were followed from it.
  std::vector<const clang::FunctionDecl *> Functions;
  /// Why the trace is incomplete. Empty if it is complete.
  std::string Failure;
  /// A limit that left some calls unfollowed. Empty if none did.
  std::string Cutoff;
};

/// The base of the address in `address % 16` or `address & 15`. Else null.
const Term *alignmentTestedBy(const Term *Value);

KernelTrace traceKernel(Arena &Shared, const clang::FunctionDecl *Kernel,
                        bool GuessedArguments, Rigour Level = Rigour::Likely);

/// The same for the call operator of a lambda or a functor.
KernelTrace traceCallable(Arena &Shared, const clang::FunctionDecl *Operator,
                          llvm::ArrayRef<Feed> Feeds);

} // namespace cudalint

#endif
