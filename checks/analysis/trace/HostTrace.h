#ifndef CUDALINT_CHECKS_ANALYSIS_TRACE_HOSTTRACE_H
#define CUDALINT_CHECKS_ANALYSIS_TRACE_HOSTTRACE_H

#include "checks/analysis/ast/Index.h"
#include "checks/analysis/cuda/Api.h"
#include "checks/analysis/symbolic/Polynomial.h"
#include "checks/analysis/trace/Interpreter.h"

namespace cudalint {

using Extent3 = std::array<const Term *, 3>;

/// A host value, and the expression in user code that supplied it, if any.
struct Operand {
  const Term *Value = nullptr;
  const clang::Expr *Source = nullptr;

  explicit operator bool() const { return Value != nullptr; }
};

/// A variable or member, as it could be written at some place, and its value.
struct NamedValue {
  std::string Spelling;
  const Term *Value = nullptr;
};

/// One execution of a call to the CUDA runtime or driver.
struct ApiCall {
  struct Argument : Operand {
    /// For a struct, or a pointer or reference to one: its scalars before the
    /// call, by `Leaf::Path`.
    std::map<std::string, Operand, std::less<>> Fields;
    /// For an output: the scalars that the call left there.
    std::vector<const Term *> Results;

    /// Empty if there is no such field.
    Operand operator[](llvm::StringRef Path) const {
      const auto Found = Fields.find(Path);
      return Found == Fields.end() ? Operand() : Found->second;
    }
  };

  const clang::CallExpr *Site = nullptr;
  const CallPath *Path = nullptr;
  /// Without the suffixes that macros add, such as `_v2` and `_ptds`.
  llvm::StringRef Name;
  /// Null for a function that the table does not have.
  const ApiFunction *Model = nullptr;
  std::vector<Argument> Arguments;
  /// The scalars of a returned struct, such as a channel format.
  std::vector<const Term *> Returned;
  /// Counts calls and launches together, in the order of execution.
  size_t Order = 0;
  /// The integers in scope. Filled only once there is a pitched allocation.
  std::vector<NamedValue> Scope;

  bool is(ApiKind Kind) const { return Model && Model->Kind == Kind; }
};

/// One way in which host code comes to launch a kernel.
struct Launch {
  /// A `<<<...>>>` expression, or a call such as `cudaLaunchKernel` or
  /// `thrust::for_each`.
  const clang::Expr *Site = nullptr;
  const CallPath *Path = nullptr;
  /// The definition, if it is in view.
  const clang::FunctionDecl *Kernel = nullptr;
  Extent3 Grid = {};
  Extent3 Block = {};
  const Term *SharedBytes = nullptr;
  /// What the host has tested on its way here.
  const Term *Guard = nullptr;
  /// The values for `KernelTrace::Parameters`. Empty if they are not known.
  std::vector<std::vector<const Term *>> Arguments;
  /// What the host has copied into `__constant__` and `__device__` variables,
  /// by the term with which a kernel loads it.
  std::vector<std::pair<const Term *, const Term *>> Uploads;
  /// The arguments that point to tensors which need not be contiguous.
  std::vector<const Term *> Views;
  /// As in `ApiCall`.
  size_t Order = 0;
  std::vector<NamedValue> Scope;
};

/// Linear device memory, pitched or not.
struct Allocation {
  const clang::Expr *Site = nullptr;
  const CallPath *Path = nullptr;
  /// The region that pointers into it have as their base.
  const Term *Address = nullptr;
  const Term *Bytes = nullptr;
  /// What the program's pointer points to. Null for `void *`.
  clang::QualType Element;
  /// The rest is set for a pitched allocation. `Depth` is 1 in two dimensions.
  const Term *Pitch = nullptr;
  Operand Width, Height, Depth;
  /// Host code tests the pitch, so it may know that there is no padding.
  bool PitchIsTested = false;
  /// It is what a constructor makes, for an object that arrives from out of
  /// view.
  bool IsPresumed = false;
  /// A call that is not followed, and gets the buffer but not its pitch.
  const clang::Expr *HandedTo = nullptr;
  /// A call of the project's own code that gets it, and is not in this unit.
  const clang::Expr *SharedWith = nullptr;
};

/// A read of pinned memory that an asynchronous copy may still be filling.
struct EarlyRead {
  const clang::Expr *Site = nullptr;
  const CallPath *Path = nullptr;
  const clang::Expr *Copy = nullptr;
};

/// Whether a call of a function may wait for the GPU.
bool mayWait(const clang::FunctionDecl *Function);

/// What host code does with the CUDA API, on the paths where each call
/// succeeds.
struct HostTrace {
  std::vector<Launch> Launches;
  std::vector<Allocation> Allocations;
  /// From `malloc`, `new`, vectors and the like. Their addresses are symbols.
  std::vector<Allocation> HostBuffers;
  /// In the order of execution.
  std::vector<ApiCall> Calls;
  std::vector<EarlyRead> EarlyReads;
  /// On pointers into pitched allocations.
  std::vector<Step> Steps;
  /// The tests of two run-time values for equality.
  llvm::SetVector<const Term *> Equalities;
  /// The functions that were not run to their end, and why.
  std::vector<std::pair<const clang::FunctionDecl *, std::string>> Unfinished;

  const Allocation *allocationOf(const Term *Pointer) const;
};

/// Whether a path leads through a summary. No fix may rest on what it shows, as
/// the summary's file is not edited, and its callers need not be all.
bool isImported(const CallPath *Path);

/// Whether no function on a path has errors.
bool isSound(const CallPath *Path, const Index &Functions);

} // namespace cudalint

#endif
