// The runtime keeps the latest failure of a call or a launch until
// `cudaGetLastError` fetches it. This finds out whether anything tests it.

#ifndef CUDALINT_CHECKS_UNCHECKED_LASTERROR_H
#define CUDALINT_CHECKS_UNCHECKED_LASTERROR_H

#include "checks/analysis/ast/Flow.h"
#include "checks/analysis/summary/Summary.h"

namespace cudalint {

/// A launch or a call, and the function that makes it.
struct CallSite {
  const clang::Stmt *Call = nullptr;
  const Flow *In = nullptr;

  auto operator<=>(const CallSite &) const = default;
};

/// What happens to the error that a launch or a call leaves.
struct ErrorUse {
  ErrorFate Fate = ErrorFate::Lost;
  /// A call that fetches the error and then loses it.
  const clang::CallExpr *Fetch = nullptr;
  /// A synchronization whose status is tested in its place.
  const clang::CallExpr *Wait = nullptr;
  /// A copy by Thrust, which fetches the error and drops it.
  const clang::Stmt *Erased = nullptr;
  /// The OpenMP region whose threads keep it to themselves.
  const clang::Stmt *Region = nullptr;
  /// Where some callers test it: the calls after which the others do not.
  std::vector<CallSite> Lapses;
};

class LastError {
public:
  LastError(Flows &Unit, const Imports &Imported);

  /// What the rest of a function does with the error. `Use` knows no callers.
  struct Outlook {
    Flow::Reach Ahead;
    ErrorUse Use;
  };
  const Outlook &lookAhead(CallSite From);

  /// Looks in the rest of the function, in what it calls and in its callers.
  ErrorUse after(CallSite From);

  /// The places at which the program calls a function: a call in a header's
  /// one-line forwarder stands for the calls of that.
  std::vector<CallSite> callsBehind(CallSite Direct) const;

  /// For a call in a lambda that a macro such as `AT_DISPATCH` gets and runs:
  /// the call that the macro makes. Otherwise the same site.
  CallSite outsideMacros(CallSite Inner) const;

  /// Whether a tested fetch follows a runtime call: in its function, or in
  /// every caller before the next runtime call.
  bool coversCall(const clang::CallExpr *Call, const Flow &In);

  /// Whether the function, or one that it uses, calls `cudaGetLastError`.
  bool mayClear(const clang::FunctionDecl *Function);

  /// `Perhaps` rests on a function that has no definition in the project. It
  /// excuses a launch, and no dropped status.
  Likelihood tests(const clang::FunctionDecl *Function);

  const ErrorEffect *effectOf(const clang::FunctionDecl *Function) const;

private:
  Likelihood tests(const FlowStep &S, const Flow &In);
  Meaning classify(const FlowStep &S, const Flow &In, Likelihood Enough);
  bool hasHiddenCallers(const clang::FunctionDecl *Function) const;
  /// For an error that is still there when the function returns.
  const ErrorUse &onReturn(const clang::FunctionDecl *Function);
  ErrorUse inCallers(const clang::FunctionDecl *Function);

  Flows &Unit;
  const Imports &Imported;
  llvm::DenseMap<const clang::FunctionDecl *, std::vector<CallSite>> Callers;
  llvm::DenseMap<const clang::FunctionDecl *, Likelihood> Tests;
  std::map<const clang::Stmt *, Outlook> Outlooks;
  std::map<const clang::FunctionDecl *, ErrorUse> OnReturn;
  /// Whether any step of a flow tests the error.
  llvm::DenseMap<const Flow *, bool> FlowTests;
  /// The functions that are all that a thread of the host runs.
  Index::FunctionSet ThreadBodies;
  /// Filled on first use.
  std::optional<Index::FunctionSet> Clearing;
};

/// Null unless the function is external, and its effect was imported.
const ErrorEffect *effectOf(const clang::FunctionDecl *Function,
                            const Imports &Imported);

/// Whether there is a sign that other files call the function.
bool isExported(const clang::FunctionDecl *Function);

/// Whether a function's callers can expect it to leave no error.
bool returnsRuntimeStatus(const clang::FunctionDecl *Function);

} // namespace cudalint

#endif
