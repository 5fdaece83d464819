// Finds the macros and functions with which a project checks statuses.
//
// A checker is known by its definition, and by the uses that the unit makes of
// it. The uses tell which library it is for where the definition does not, and
// what its other arguments look like.

#ifndef CUDALINT_CHECKS_UNCHECKED_CHECKERS_H
#define CUDALINT_CHECKS_UNCHECKED_CHECKERS_H

#include "checks/analysis/Program.h"
#include "checks/analysis/ast/Flow.h"
#include "checks/analysis/ast/WrittenFile.h"
#include "checks/analysis/cuda/Statuses.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringSet.h"

namespace cudalint {

/// A statement that hands a fresh status to a macro or a function.
struct CheckerUse {
  clang::SourceLocation Where;
  const clang::FunctionDecl *In = nullptr;
  const StatusKind *Kind = nullptr;
  llvm::SmallVector<llvm::ArrayRef<clang::Token>> Arguments;
  /// The position of the status among them.
  unsigned Status = 0;
  /// The variable that holds the status. Null if the argument is the call.
  const clang::VarDecl *Variable = nullptr;
  /// The function that is called, unless it is a macro.
  const clang::FunctionDecl *Callee = nullptr;
};

/// A macro or a function that takes a status and acts on a failure.
struct Checker {
  std::string Name;
  /// Where it and all that it calls have been declared.
  clang::SourceLocation Complete;
  const clang::MacroInfo *Macro = nullptr;
  /// The function that it is, or those that it hands the status to.
  llvm::SmallVector<const clang::FunctionDecl *, 1> Functions;
  /// The namespace that a caller has to be in, if any.
  const clang::DeclContext *Scope = nullptr;
  llvm::SmallVector<const StatusKind *, 1> Kinds;
  llvm::ArrayRef<CheckerUse> Uses;
  /// The variables that a macro declares, which would capture its argument's.
  llvm::StringSet<> Locals;
  /// It has to be given more than the status.
  bool NeedsArguments = false;
  /// It evaluates its argument more than once.
  bool NeedsVariable = false;
  /// With a semicolon it is one statement, so it may stand before an `else`.
  bool IsOneStatement = true;
  /// It returns, jumps or uses its caller's variables.
  bool NeedsContext = false;

  // What it may do, in any build.
  bool Throws = false;
  bool Exits = false;
  bool Synchronizes = false;
  bool FetchesLastError = false;
  /// It brings the name of a global variable into its caller.
  bool NamesGlobal = false;
  /// It calls code that is not in view.
  bool IsOpaque = false;
};

/// A place that needs a checker, and what one must not do there.
struct CheckSite {
  clang::SourceLocation Place;
  const clang::FunctionDecl *In = nullptr;
  /// It may run in a destructor or at exit.
  bool CleansUp = false;
  bool MayThrow = true;
  /// In an OpenMP region, which nothing may jump out of.
  bool IsParallel = false;
  /// That region has to list each variable that it names.
  bool ListsVariables = false;
  /// The last error may be one that the program has dealt with.
  bool HasStaleError = false;

  bool allows(const Checker &C) const;
};

class Checkers {
public:
  explicit Checkers(Program &P);

  /// The checker that suits a site, or null. The one that the site's function
  /// uses most wins, then the one that its file does.
  const Checker *choose(const StatusKind &Kind, const CheckSite &Site);

  /// The checker of that name, whatever it does, if the place can see it.
  std::optional<Checker> named(llvm::StringRef Name,
                               clang::SourceLocation Place);

  /// The use whose other arguments a new one at the site can take over. Null if
  /// there is none.
  const CheckerUse *modelFor(const Checker &C, const CheckSite &Site) const;

  /// Whether a name means nothing in the unit, or in any build of a file.
  bool isFree(llvm::StringRef Name, clang::SourceLocation Place) const;

private:
  struct Body;

  // CheckerUses.cpp
  void findUses();
  void addUse(const clang::Expr *Status, const Flow &In);
  bool isFreeStanding(const clang::Token &T) const;

  // CheckerMacros.cpp
  void expand(const clang::MacroInfo &Macro, unsigned Parameter, unsigned Depth,
              Body &Into) const;
  const StatusKind *kindNamedBy(llvm::StringRef Word, unsigned Depth = 0) const;
  bool testsArgument(const Body &B, bool IsUsed) const;
  void addReceivers(const Body &B, Checker &To);
  void addNames(const Body &B, Checker &To) const;
  /// `Kinds` is empty unless the macro tests its argument.
  Checker describe(llvm::StringRef Name, const clang::MacroInfo &Macro);

  // CheckerBuilds.cpp
  llvm::SmallVector<llvm::ArrayRef<clang::Token>>
  definitionsOf(llvm::StringRef Name, clang::SourceLocation Near) const;
  bool evaluatesAlways(llvm::StringRef Name, unsigned Parameter, Checker &C,
                       unsigned Depth) const;
  void addEffects(Checker &C) const;
  bool existsWherever(const Checker &C, clang::SourceLocation Place) const;

  llvm::SmallVector<const clang::NamedDecl *>
  lookUp(llvm::StringRef Name) const;
  llvm::ArrayRef<CheckerUse> usesOf(llvm::StringRef Name) const;
  void addMacros();
  void addFunctions();
  void addFunction(const clang::FunctionDecl *Function, unsigned Parameter,
                   Checker &To);
  bool isVisible(const Checker &C, const CheckSite &Site) const;

  clang::Preprocessor &PP;
  clang::ASTContext &Context;
  const clang::SourceManager &Sources;
  Flows &Unit;
  /// The user's function definitions, in any namespace, by their plain names.
  llvm::StringMap<llvm::SmallVector<const clang::FunctionDecl *, 1>> Defined;
  /// By the name as it is written.
  std::map<std::string, std::vector<CheckerUse>, std::less<>> Uses;
  std::vector<Checker> Known;
};

} // namespace cudalint

#endif
