#ifndef CUDALINT_CHECKS_REWRITE_LEGALITY_MENTIONS_H
#define CUDALINT_CHECKS_REWRITE_LEGALITY_MENTIONS_H

#include "checks/analysis/Program.h"
#include "checks/analysis/ast/Index.h"
#include "llvm/ADT/DenseSet.h"
#include <map>

namespace cudalint {

/// Where a unit's functions name each variable and function, and what stands
/// around each place. Instantiations of a template count as what was written.
class Mentions {
public:
  explicit Mentions(const Program &Unit);

  /// The same for all declarations and instantiations of one thing.
  static clang::SourceLocation keyOf(const clang::ValueDecl *Declaration);
  /// A parameter as it stands in its function's written definition, and a
  /// member as in its class template.
  static const clang::DeclaratorDecl *
  asWritten(const clang::DeclaratorDecl *Variable);

  /// All that the unit's own code names or defines.
  llvm::ArrayRef<const clang::ValueDecl *> named() const {
    return Named.getArrayRef();
  }

  llvm::ArrayRef<const clang::Expr *> of(const clang::ValueDecl *Used) const;
  const clang::Stmt *parent(const clang::Stmt *S) const {
    return Places.lookup(S).Parent;
  }
  const clang::FunctionDecl *holder(const clang::Stmt *S) const {
    return Places.lookup(S).Holder;
  }
  /// `E` with the parentheses and implicit casts around it that keep its value.
  const clang::Expr *outermost(const clang::Expr *E) const;
  /// The local variable that `E` initializes, if any.
  const clang::VarDecl *initializedBy(const clang::Expr *E) const {
    return Initialized.lookup(E);
  }
  /// The variables of the declaration that holds `Variable`, in order.
  std::vector<const clang::DeclaratorDecl *>
  declaredWith(const clang::DeclaratorDecl *Variable) const;
  /// A line on which a variable's name stands for nothing that was compiled, as
  /// under `#if`. Zero if there is none.
  unsigned unseenMention(const clang::DeclaratorDecl *Variable) const;

private:
  struct Place {
    const clang::Stmt *Parent = nullptr;
    const clang::FunctionDecl *Holder = nullptr;
  };

  void declare(const clang::VarDecl *Variable);
  void see(const clang::Expr *E, const clang::ValueDecl *Used,
           clang::SourceLocation Name);

  llvm::DenseMap<const clang::Stmt *, Place> Places;
  llvm::DenseMap<const clang::Expr *, const clang::VarDecl *> Initialized;
  std::map<clang::SourceLocation, std::vector<const clang::Expr *>> Uses;
  /// By the start of the declaration, then by the name's place.
  std::map<clang::SourceLocation,
           std::map<clang::SourceLocation, const clang::VarDecl *>>
      Declarations;
  llvm::DenseSet<clang::SourceLocation> Seen;
  llvm::SetVector<const clang::ValueDecl *> Named;
};

/// What a member's declaration and its class's constructors start it with.
llvm::SmallVector<const clang::Expr *>
initializersOf(const clang::FieldDecl *Field);

} // namespace cudalint

#endif
