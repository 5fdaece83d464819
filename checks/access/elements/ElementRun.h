#ifndef CUDALINT_CHECKS_ACCESS_ELEMENTS_ELEMENTRUN_H
#define CUDALINT_CHECKS_ACCESS_ELEMENTS_ELEMENTRUN_H

#include "checks/access/elements/ElementMoves.h"
#include "llvm/Support/Error.h"

namespace cudalint {

/// All that one thread touches in a buffer, where that is a run of constant
/// length which it can work on in a copy.
struct ElementRun {
  /// The variable through which the kernel makes every access.
  const clang::VarDecl *Pointer = nullptr;
  std::vector<const clang::ArraySubscriptExpr *> Subscripts;
  /// The innermost block that holds them all, or the body of an `if` or `for`
  /// that has no braces.
  const clang::Stmt *Block = nullptr;
  /// The block's brace, or the token before that body.
  clang::SourceLocation Opening;
  /// From the first statement there that has a subscript to the last.
  llvm::SmallVector<const clang::Stmt *> Statements;
  /// The statement before those, if any.
  const clang::Stmt *Previous = nullptr;

  /// The subscript of the first element, before those statements.
  Polynomial First;
  RunShape Shape;
  bool Written = false;
  /// Every byte is written and none is read.
  bool Overwritten = false;
  /// The arguments that have to be what the launch makes them.
  Bindings Assumed = Bindings();
};

/// How a run gets to its copy and back.
enum class RunMover : uint8_t {
  /// The warp moves all its runs through shared memory.
  Warp,
  /// The thread moves its own, 16 bytes at a time.
  Vectors,
};

/// The run in the buffer at `Base`, or why there is none.
llvm::Expected<ElementRun> findRun(Program &Unit, const Kernel &Subject,
                                   const LaunchConfig &Launched,
                                   const Term *Base, RunMover By);

/// Points the accesses of the target's buffers at copies of their runs.
RewriteResult stageRuns(const Target &Wanted, RunMover By);

} // namespace cudalint

#endif
