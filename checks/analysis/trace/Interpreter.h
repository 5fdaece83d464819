// From code to terms. One `Interpreter` runs both sides: `KernelTrace` records
// a kernel's accesses, and `HostTrace` the host's calls of the API.
// `CountedLoop`, `Aliasing` and `Dependence` answer questions about a kernel's
// trace.

#ifndef CUDALINT_CHECKS_ANALYSIS_TRACE_INTERPRETER_H
#define CUDALINT_CHECKS_ANALYSIS_TRACE_INTERPRETER_H

#include "checks/analysis/trace/Store.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/ADT/SetVector.h"
#include <deque>
#include <functional>
#include <map>

namespace cudalint {

/// A call that the interpreter followed, and the calls that led to it.
struct CallPath {
  /// Null for the function that the trace starts in.
  const clang::Expr *Site = nullptr;
  const clang::FunctionDecl *Function = nullptr;
  const CallPath *Caller = nullptr;
};

/// What all traces of a translation unit share. It must outlive them.
struct Arena {
  explicit Arena(clang::ASTContext &Context)
      : Context(Context), Types(Context) {}

  clang::ASTContext &Context;
  Terms T;
  Layouts Types;
  std::deque<CallPath> Paths;
  /// The regions of functions and of variables with static storage.
  llvm::MapVector<const clang::ValueDecl *, const Term *> Statics;
  /// The value of each call that Clang was asked to fold. Null if it has none.
  llvm::DenseMap<const clang::Expr *, const Term *> Folded;
  /// The scalars that a formula gave for a list of constants.
  std::map<std::pair<const clang::FunctionDecl *, std::vector<const Term *>>,
           std::vector<const Term *>>
      Formulas;
  /// Where each integer division was first seen.
  llvm::DenseMap<const Term *, const clang::Expr *> Divisions;
};

enum class AccessKind : uint8_t { Load, Store, Atomic };

/// Pointer arithmetic: `p[i]`, `p + i` or `p += i`.
struct Step {
  const clang::Expr *Site = nullptr;
  const CallPath *Path = nullptr;
  const Term *Pointer = nullptr;
  const Term *Elements = nullptr;
  clang::QualType Element;
};

/// Runs C++ on terms. It takes both arms of a branch and joins their results,
/// sums a loop up in one pass over its body, and follows calls. Subclasses say
/// what library calls mean and record what they care about.
///
/// The value of a glvalue, and of any aggregate, is its address.
class Interpreter {
public:
  virtual ~Interpreter() = default;

protected:
  struct Call {
    const clang::Expr *Site = nullptr;
    /// Null if it could not be told.
    const clang::FunctionDecl *Callee = nullptr;
    const clang::Expr *ObjectSite = nullptr;
    const Term *Object = nullptr;
    /// For a call through a pointer: its value.
    const Term *Pointer = nullptr;
    llvm::ArrayRef<const clang::Expr *> ArgumentSites;
    llvm::SmallVector<const Term *, 6> Arguments;
    /// Where an aggregate result goes.
    const Term *Result = nullptr;
    /// It is virtual, and may come to another function than `Callee`.
    bool IsDispatched = false;
  };

  /// A path that has left the code being run, and what it changed.
  struct Outcome {
    const Term *Guard = nullptr;
    Store::Changes Changes;
    const Term *Value = nullptr;
  };

  /// A place where paths meet again.
  struct JoinPoint {
    const Term *Guard = nullptr;
    Store::Mark Start = 0;
    unsigned FirstInner = 0;
    std::vector<Outcome> Outcomes;
  };

  struct Frame {
    Call Invocation;
    const CallPath *Path = nullptr;
    Frame *Caller = nullptr;
    unsigned Depth = 0;
    llvm::SmallDenseMap<const clang::ValueDecl *, const Term *, 8> Variables{8};
    JoinPoint Returns;
    JoinPoint *Breaks = nullptr;
    JoinPoint *Continues = nullptr;
    std::map<const clang::LabelDecl *, JoinPoint> Labels;
  };

  Interpreter(Arena &Shared, Side Running);

  /// The result of a call whose meaning is known without its body, else null.
  virtual const Term *modelCall(const Call &C) = 0;
  virtual bool shouldFollow(const clang::FunctionDecl *Definition) = 0;
  /// The result of a call that is neither modelled nor followed.
  virtual const Term *skipCall(const Call &C) = 0;
  /// A value of which nothing is known. `Why` names its source.
  virtual const Term *unknownValue(clang::QualType Type, std::string Why) = 0;
  virtual void runAssembly(const clang::AsmStmt *Assembly) = 0;
  /// A read or a write of memory that the store does not follow.
  virtual void onAccess(const clang::Expr *Site, const Term *Address,
                        clang::QualType Type, AccessKind Kind,
                        const Term *Stored) = 0;
  /// A local variable has just been initialized.
  virtual void onDeclared(const clang::VarDecl *) {}
  virtual void onStep(const Step &Taken) = 0;
  /// Each integer or pointer that an expression in user code comes to.
  virtual void onValue(const clang::Expr *, const Term *) {}
  /// A floating-point addition or subtraction.
  virtual void onRealSum(const Term * /*Left*/, const Term * /*Right*/) {}
  /// A value to use in place of an expression's own, or null.
  virtual const Term *standInFor(const clang::Expr *) { return nullptr; }
  /// The version of the memory at an address. Null if versions are not kept.
  virtual const Term *versionOf(const Term * /*Address*/) { return nullptr; }
  /// Gives a function that drops whatever is recorded from now on.
  virtual std::function<void()> checkpoint() = 0;

  /// The function that a virtual call comes to. Null if that is not known.
  virtual const clang::FunctionDecl *overriderFor(const Call &) {
    return nullptr;
  }

  /// Models, follows or skips a call whose arguments have been evaluated.
  const Term *invoke(Call &C);
  /// Runs a function's body. The callee must be a definition.
  const Term *enter(const Call &C);
  /// A frame for a call from the current one.
  Frame frameFor(const Call &C);
  const Term *branch(const Term *Condition,
                     llvm::function_ref<const Term *()> Then,
                     llvm::function_ref<const Term *()> Else);
  bool spendStep();
  /// Keeps the first reason why the trace cannot be trusted.
  void giveUp(std::string Reason);
  bool isDead() const { return Guard->isConstant(0); }

  // InterpretExpressions.cpp
  const Term *evaluate(const clang::Expr *E, const Term *Into = nullptr);
  void initialize(const Term *Address, clang::QualType Type,
                  const clang::Expr *Init);

  // InterpretObjects.cpp
  const Term *temporary(clang::QualType Type,
                        const clang::ValueDecl *Declaration = nullptr);
  const Term *load(const clang::Expr *Site, const Term *Address,
                   clang::QualType Type);
  /// `Source` is the expression that gave the value, if there is one.
  void store(const clang::Expr *Site, const Term *Address, clang::QualType Type,
             const Term *Value, const clang::Expr *Source = nullptr);
  /// Reads a scalar without counting it as an access.
  const Term *peek(const Term *Address, clang::QualType Type,
                   llvm::function_ref<std::string()> Name);
  /// Gives each scalar of an object the value that `Make` returns for it.
  void fill(const Term *Address, clang::QualType Type,
            llvm::function_ref<const Term *(const Leaf &)> Make);
  void zero(const Term *Address, clang::QualType Type);
  void copy(const clang::Expr *ToSite, const Term *To,
            const clang::Expr *FromSite, const Term *From,
            clang::QualType Type);
  const Term *staticAddress(const clang::ValueDecl *Declaration);
  /// Calls `Visit` for each object that a call could change through its
  /// arguments or `this`.
  void
  forEachOutput(const Call &C,
                llvm::function_ref<void(const Term *, clang::QualType)> Visit);

  Arena &Shared;
  clang::ASTContext &Context;
  Terms &T;
  Layouts &Types;
  Store Objects;
  /// The condition under which the current statement runs.
  const Term *Guard;
  const Loop *InnermostLoop = nullptr;
  Frame *Top = nullptr;
  /// Integer template arguments are guesses, to be treated as unknown.
  bool GuessedArguments = false;
  llvm::MapVector<const clang::Decl *, const Term *> TemplateArguments;
  /// Floating-point values that a loop changes are recurrences, not just data.
  bool FollowsReals;
  /// Every function whose body was run.
  llvm::SetVector<const clang::FunctionDecl *> Entered;
  /// The pass over a loop's body only finds out what the loop changes.
  bool Probing = false;
  std::string Failure;
  /// A limit that left a part out, and the rest sound.
  std::string Cutoff;
  uint64_t Steps = 0;

private:
  struct LoopParts {
    const clang::Stmt *Statement = nullptr;
    const clang::Stmt *ConditionVariable = nullptr;
    const clang::Expr *Condition = nullptr;
    const clang::Stmt *Prologue = nullptr;
    const clang::Stmt *Body = nullptr;
    const clang::Expr *Increment = nullptr;
    bool TestsLast = false;
  };

  // Interpreter.cpp
  JoinPoint openJoin() const;
  void leave(JoinPoint &To, const Term *Value = nullptr);
  const Term *join(JoinPoint &At);
  const Term *guardSince(const Term *Inner, const Term *Outer);

  // InterpretStatements.cpp
  void run(const clang::Stmt *S);
  void declare(const clang::VarDecl *Variable);
  void runSwitch(const clang::SwitchStmt *Switch);
  void runReturn(const clang::ReturnStmt *Return);
  void runGoto(const clang::GotoStmt *Goto);
  void runLabel(const clang::LabelStmt *Label);

  // InterpretLoops.cpp
  void runLoop(const LoopParts &Parts);
  bool unroll(const LoopParts &Parts);
  void runIteration(const LoopParts &Parts, Loop &Summary);
  void runBody(const LoopParts &Parts, JoinPoint &Breaks);

  // InterpretExpressions.cpp
  const Term *evaluateCast(const clang::CastExpr *Cast, const Term *Into);
  const Term *loadChosen(const clang::Expr *Object, clang::QualType Type);
  const Term *evaluateUnary(const clang::UnaryOperator *Unary);
  const Term *evaluateBinary(const clang::BinaryOperator *Binary,
                             const Term *Into);
  const Term *evaluateAssignment(const clang::BinaryOperator *Assignment);
  const Term *evaluateOther(const clang::Expr *E, const Term *Into);
  const Term *condition(const clang::Expr *E);

  // InterpretArithmetic.cpp
  const Term *arithmetic(clang::BinaryOperatorKind Operator, const Term *Left,
                         clang::QualType LeftType, const Term *Right,
                         clang::QualType RightType);
  const Term *convert(const Term *Value, clang::QualType From,
                      clang::QualType To);
  const Term *advance(const Term *Pointer, clang::QualType PointerType,
                      const Term *Elements);
  /// `arithmetic` for an operator in the source, which is noted.
  const Term *operate(const clang::BinaryOperator *Site,
                      clang::BinaryOperatorKind Operator, const Term *Left,
                      clang::QualType LeftType, const Term *Right);
  const Term *fold(const clang::Expr *E);

  // InterpretObjects.cpp
  const clang::Expr *userExpression(const clang::Expr *Source) const;
  const Term *addressOf(const clang::ValueDecl *Declaration);
  const Term *addressOfMember(const clang::MemberExpr *Member);
  void initializeList(const Term *Address, clang::QualType Type,
                      llvm::ArrayRef<clang::Expr *> Inits,
                      const clang::FieldDecl *UnionField);

  // InterpretCalls.cpp
  const Term *evaluateCall(const clang::CallExpr *E, const Term *Into);
  const Term *construct(const clang::CXXConstructExpr *E, const Term *Into);
  void bindCaptures(const clang::CXXMethodDecl *Operator);
  void runInitializers(const clang::CXXConstructorDecl *Constructor);

  Side Running;
  /// What `this` means: the frame's object, or one under construction.
  const Term *This = nullptr;
  llvm::DenseMap<const clang::Expr *, const Term *> OpaqueValues;
};

} // namespace cudalint

#endif
