// The runtime keeps the latest failure of a call or a launch until
// `cudaGetLastError` fetches it. This finds out whether anything tests it.

#ifndef CUDALINT_CHECKS_UNCHECKED_LASTERROR_H
#define CUDALINT_CHECKS_UNCHECKED_LASTERROR_H

#include "checks/analysis/ast/Flow.h"

namespace cudalint {

/// What happens to the error of a launch.
struct LaunchErrorUse {
  /// Some path fetches and tests it, or may do so out of view.
  bool Tested = false;
  /// It is left to callers in other files.
  bool Exported = false;
  /// A call that fetches the error and then loses it.
  const clang::CallExpr *Fetch = nullptr;
  /// A synchronization whose status is tested in its place.
  const clang::CallExpr *Wait = nullptr;
};

class LastError {
public:
  explicit LastError(Flows &Unit);

  /// Looks in the rest of the function, in what it calls and in its callers.
  LaunchErrorUse afterLaunch(const clang::Stmt *Launch, const Flow &In);

  /// Whether a tested fetch follows a runtime call: in its function, or in
  /// every caller before the next runtime call.
  bool coversCall(const clang::CallExpr *Call, const Flow &In);

  /// Whether the function, or one that it uses, calls `cudaGetLastError`.
  bool mayClear(const clang::FunctionDecl *Function) const;

private:
  struct CallSite {
    const clang::Stmt *Call;
    const Flow *In;
  };
  /// What the rest of a function does with the error.
  struct Outlook {
    Flow::Reach Ahead;
    LaunchErrorUse Use;
  };
  using Visited = llvm::DenseSet<const clang::FunctionDecl *>;

  Meaning classify(const FlowStep &S, const Flow &In);
  bool mayTest(const clang::FunctionDecl *Function);
  bool hasHiddenCallers(const clang::FunctionDecl *Function) const;
  Outlook lookAhead(CallSite From);
  LaunchErrorUse trace(CallSite From, Visited &Seen);

  Flows &Unit;
  llvm::DenseMap<const clang::FunctionDecl *, std::vector<CallSite>> Callers;
  llvm::DenseMap<const clang::FunctionDecl *, bool> Tests;
  llvm::DenseMap<const clang::Stmt *, Outlook> AfterLaunches;
  /// Whether any step of a flow tests the error.
  llvm::DenseMap<const Flow *, bool> FlowTests;
};

} // namespace cudalint

#endif
