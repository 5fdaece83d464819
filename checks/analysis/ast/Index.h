// Questions that the AST and the text answer, with no values involved: which
// functions a unit has (`Index`), in which order one does things (`Flow`,
// `Jumps`), how a type is laid out (`Layout`), what is written (`Source`,
// `WrittenFile`), and what errors kept out of the AST (`LostCode`).

#ifndef CUDALINT_CHECKS_ANALYSIS_AST_INDEX_H
#define CUDALINT_CHECKS_ANALYSIS_AST_INDEX_H

#include "checks/analysis/ast/ParseRecord.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

namespace cudalint {

/// Visits `Root` and every statement under it, parents first.
void forEachStatement(const clang::Stmt *Root,
                      llvm::function_ref<void(const clang::Stmt *)> Visit);

/// `forEachStatement`, for the statements of one class.
template <typename Node>
void forEach(const clang::Stmt *Root,
             llvm::function_ref<void(const Node *)> Visit) {
  forEachStatement(Root, [&](const clang::Stmt *S) {
    if (const auto *Match = llvm::dyn_cast<Node>(S))
      Visit(Match);
  });
}

/// Whether `Inner` is `Outer` or lies under it.
bool holds(const clang::Stmt *Outer, const clang::Stmt *Inner);

bool isKernel(const clang::FunctionDecl *Function);
bool runsOnHost(const clang::FunctionDecl *Function);

/// The functions that user code defines, and what each refers to.
class Index {
public:
  struct Entry {
    /// The functions that it calls or names: their definitions, if in view.
    llvm::SetVector<const clang::FunctionDecl *> Uses;
    std::vector<const clang::CUDAKernelCallExpr *> Launches;
    /// The calls, lost ones too, that are given an object which can be called.
    std::vector<const clang::Expr *> FunctorCalls;
    /// It names a variable with static storage that is not `const`.
    bool UsesGlobals = false;
    /// It holds an error, so statements may be missing from it.
    bool Damaged = false;
    /// It is damaged, and nothing stands in for what is missing.
    bool Unreadable = false;
  };
  using Functions = llvm::MapVector<const clang::FunctionDecl *, Entry>;
  using FunctionSet = llvm::DenseSet<const clang::FunctionDecl *>;

  /// Gives the damaged host functions stand-ins for their lost code.
  Index(clang::ASTContext &Context, const ParseRecord &Record);

  /// In source order. Templates appear as their instantiations.
  const Functions &functions() const { return Defined; }
  /// The definitions of templates and of their members, as written.
  llvm::ArrayRef<const clang::FunctionDecl *> templates() const {
    return Templates;
  }
  /// Variables at namespace or class scope.
  llvm::ArrayRef<const clang::VarDecl *> globals() const { return Globals; }

  /// No fix may rest on such a function.
  bool isDamaged(const clang::FunctionDecl *Function) const;
  /// No finding may rest on such a function either.
  bool isUnreadable(const clang::FunctionDecl *Function) const;
  /// Whether it and all that it calls are `constexpr`, and work on nothing but
  /// their arguments.
  bool isFormula(const clang::FunctionDecl *Function) const;
  /// `Roots` and all that they use, directly or not. Library functions are
  /// listed but not looked into.
  llvm::SetVector<const clang::FunctionDecl *>
  reachableFrom(llvm::ArrayRef<const clang::FunctionDecl *> Roots) const;
  /// The functions from which a wanted one is reachable, in one pass for all.
  FunctionSet leadingTo(
      llvm::function_ref<bool(const clang::FunctionDecl *)> IsWanted) const;

private:
  void addDeclaration(const clang::Decl *Declaration);
  void addFunction(const clang::FunctionDecl *Function);
  void scan(const clang::Stmt *Body, Entry &Into,
            std::vector<const clang::Decl *> &Nested);
  bool holdsError(clang::SourceRange Range) const;

  const clang::SourceManager &Sources;
  /// Its errors are file locations, sorted.
  ParseRecord Parse;
  Functions Defined;
  std::vector<const clang::FunctionDecl *> Templates;
  std::vector<const clang::VarDecl *> Globals;
  llvm::DenseSet<const clang::Decl *> Seen;
};

} // namespace cudalint

#endif
