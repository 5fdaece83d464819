// Questions about the order in which a host function does things, answered on
// Clang's control-flow graph.

#ifndef CUDALINT_CHECKS_ANALYSIS_AST_FLOW_H
#define CUDALINT_CHECKS_ANALYSIS_AST_FLOW_H

#include "checks/analysis/ast/Index.h"
#include "checks/analysis/ast/Jumps.h"
#include "clang/Analysis/CFG.h"
#include <memory>

namespace cudalint {

/// One thing that a function does.
struct FlowStep {
  /// Null for a destructor that runs at the end of a scope.
  const clang::Stmt *Statement = nullptr;
  /// The function, constructor or destructor that it calls, if any. For a call
  /// that an error dropped, the statement is the function's name.
  const clang::FunctionDecl *Callee = nullptr;
};

/// What a step means to a search.
enum class Meaning : uint8_t {
  Nothing,
  Goal, ///< The path ends well.
  Stop, ///< The path ends without its goal.
};

class Flow {
public:
  using Classifier = llvm::function_ref<Meaning(const FlowStep &)>;

  /// Null if Clang can build no graph for the function.
  static std::unique_ptr<Flow> of(const clang::FunctionDecl *Function);

  const clang::FunctionDecl *function() const { return Function; }
  const clang::Stmt *parent(const clang::Stmt *S) const {
    return Parents.getParent(S);
  }
  bool isWithin(const clang::Stmt *S, const clang::Stmt *Outer) const {
    while (S && S != Outer)
      S = parent(S);
    return S != nullptr;
  }
  /// The steps that can run, without operands of `sizeof` and lambdas' bodies.
  llvm::ArrayRef<FlowStep> steps() const { return Steps; }
  /// The condition of the branch that ends a statement's straight-line code.
  const clang::Stmt *nextCondition(const clang::Stmt *S) const;

  struct Reach {
    bool Goal = false;
    /// Some path returns or throws with neither a goal nor a stop.
    bool Exit = false;
  };
  /// What lies ahead of a statement on any path.
  Reach search(const clang::Stmt *From, Classifier Classify) const;

  Reach searchFromEntry(Classifier Classify) const {
    return search(Position{&Graph->getEntry(), 0}, Classify);
  }

  /// `search` from each side of the branch that `nextCondition` decides. True
  /// if each of them has an `Exit`.
  bool searchArms(const clang::Stmt *From,
                  llvm::function_ref<Meaning(const FlowStep &, unsigned Arm)>
                      Classify) const;

  /// The stop, or the way out of the function, of a path that misses the goal.
  /// Paths that throw, end the program or meet lost code miss nothing. At a
  /// branch whose condition `IsRelated`, one good side is enough.
  const clang::Stmt *
  findMiss(const clang::Stmt *From, Classifier Classify,
           llvm::function_ref<bool(const clang::Stmt *)> IsRelated) const;

private:
  struct Position {
    const clang::CFGBlock *Block;
    size_t Element;
  };

  explicit Flow(const clang::FunctionDecl *Function);
  FlowStep stepAt(const clang::CFGElement &Element) const;
  Reach search(Position From, Classifier Classify) const;
  /// The first step from a position to its block's end that means something.
  std::pair<Meaning, FlowStep> scan(Position From, Classifier Classify) const;

  const clang::FunctionDecl *Function;
  const clang::ParentMap &Parents;
  std::unique_ptr<clang::CFG> Graph;
  std::vector<FlowStep> Steps;
  /// The position just after each statement.
  llvm::DenseMap<const clang::Stmt *, Position> After;
};

/// The flows of a unit's functions, each built on first use.
class Flows {
public:
  explicit Flows(const Index &Functions) : Functions(Functions) {}

  const Index &index() const { return Functions; }
  /// Null unless all that the function does on the host is in view: it has a
  /// readable body, and no code that depends on `__CUDA_ARCH__`.
  const Flow *of(const clang::FunctionDecl *Function);
  /// Those of the user's functions that run on the host, in source order.
  std::vector<const Flow *> onHost();

private:
  const Index &Functions;
  llvm::DenseMap<const clang::FunctionDecl *, std::unique_ptr<Flow>> Built;
};

/// A function's text, with the parts that the preprocessor skipped.
llvm::StringRef sourceOf(const clang::FunctionDecl *Function);

} // namespace cudalint

#endif
