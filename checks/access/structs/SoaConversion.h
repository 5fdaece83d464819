#ifndef CUDALINT_CHECKS_ACCESS_STRUCTS_SOACONVERSION_H
#define CUDALINT_CHECKS_ACCESS_STRUCTS_SOACONVERSION_H

#include "checks/access/structs/SoaStruct.h"
#include "checks/analysis/Program.h"
#include "checks/rewrite/legality/Mentions.h"

namespace cudalint {

/// Turns pointers to structs into a struct of arrays. It starts from some
/// parameters of a kernel and takes in every variable that their values come
/// from or go to. A function that returns the pointer counts as a variable, and
/// so does a `void *` that holds nothing else. A use that it does not know
/// makes it refuse.
class SoaConversion {
public:
  enum Reach : uint8_t {
    /// Host code too, from allocation to release.
    WholeUnit,
    /// The same, and other files convert what they share with this one.
    Project,
    /// It stops at the launches.
    DeviceCode,
  };

  SoaConversion(Program &Unit, const Mentions &Code, clang::QualType Element,
                Reach Extent);

  /// Converts a variable and all that is tied to it.
  void convert(const clang::DeclaratorDecl *Variable);
  /// Converts what other units have changed.
  void resume(const SharedChange &Change);
  bool convertsAny() const { return !Variables.empty(); }
  bool converts(const clang::DeclaratorDecl *Variable) const {
    return Variables.contains(Mentions::keyOf(Variable));
  }
  llvm::ArrayRef<SoaStruct::Column> columns() const { return Arrays.columns(); }
  /// The kernels whose parameters change, as written.
  std::vector<const clang::FunctionDecl *> kernels() const;
  RewriteResult finish(Fix Draft, Style Look);
  /// Of a function, the type that it returns.
  static clang::QualType typeOf(const clang::ValueDecl *Variable);

private:
  /// An element, or a part of one, as an expression names it.
  struct Part {
    /// Null for `*p`, `p->x` and references, which have the index 0.
    const clang::ArraySubscriptExpr *Subscript = nullptr;
    const clang::Expr *Whole = nullptr;
    /// The first `.` or `->`. Invalid for a whole element.
    clang::SourceLocation Dot;
    /// The members after the element, without subscripts.
    std::string Members;
    bool InArray = false;
  };

  // SoaConversion.cpp: which variables are tied together.
  void join(const clang::DeclaratorDecl *Variable);
  /// The variable whose uses are being followed.
  const clang::DeclaratorDecl *current() const {
    return (Variables.begin() + Followed - 1)->second;
  }
  bool isNull(const clang::Expr *E) const;
  void joinSource(const clang::Expr *Source);
  void joinCallers(const clang::ParmVarDecl *Parameter);
  bool isPrivateToUnit(const clang::NamedDecl *Declaration) const;
  bool isPointerToElement(clang::QualType Type) const;
  void joinHolders(const clang::FieldDecl *Field);
  bool followNullTest(const clang::Expr *Pointer);
  void followVariable(const clang::Expr *Mention);
  void followPointer(const clang::Expr *Pointer);
  bool followHostCall(const clang::Expr *Pointer);
  bool coversWholeElements(const clang::CallExpr *Call, unsigned Bytes);
  const clang::ParmVarDecl *parameterFor(const clang::Expr *Argument) const;
  void cannotFollow(const clang::Expr *E);

  // SoaCarriers.cpp: functions that return the buffer, and casts.
  /// Whether a variable of the type may hold the buffer.
  bool mayCarry(clang::QualType Type) const;
  void followResult(const clang::FunctionDecl *Function);
  bool followReturn(const clang::Stmt *Around);
  /// False unless it is a cast from one type that may carry to another.
  bool dropCast(const clang::Stmt *S);

  // SoaAccesses.cpp: the expressions that read and write elements.
  void followElement(const clang::Expr *Start, Part Named);
  void useColumn(const Part &Named);
  void useStruct(const Part &Named);
  void assign(const Part &Named, const clang::CXXOperatorCallExpr *Assignment);
  void pointTo(const Part &Named);
  bool canPassCopy(const clang::FunctionDecl *Callee) const;
  /// Puts `Open` and `Close` around the index, and drops the members.
  void callWithIndex(const Part &Named, const std::string &Open,
                     const std::string &Close);
  /// A token's place in a file. It must not come from a macro's body.
  clang::SourceLocation written(clang::SourceLocation Token);
  clang::SourceLocation leftBracket(const clang::ArraySubscriptExpr *Subscript);

  // SoaSharing.cpp
  /// For a variable that other files can use. False unless they are asked.
  bool share(const clang::DeclaratorDecl *Variable, bool IsDefinedHere);

  // SoaDeclarations.cpp
  std::string argumentsOf(const clang::DeclaratorDecl *Variable);
  void retypeParameter(const clang::ParmVarDecl *Parameter,
                       const std::string &Type);
  void retypeResult(const clang::FunctionDecl *Function,
                    const std::string &Type);
  void retypeVariable(const clang::DeclaratorDecl *Variable,
                      const std::string &Type);

  Program &Unit;
  const clang::ASTContext &Context;
  const Mentions &Code;
  Reach Extent;
  Editor Edits;
  SoaStruct Arrays;
  llvm::MapVector<clang::SourceLocation, const clang::DeclaratorDecl *>
      Variables;
  size_t Followed = 0;
  SharedChange Shared;
  /// Of the functions that share a name, the one whose parameters change.
  llvm::StringMap<const clang::FunctionDecl *> Overloads;
  /// For each function, the name of an element while it is being updated.
  llvm::DenseMap<const clang::FunctionDecl *, std::string> Temporaries;
  /// For each call to the runtime, a bit for each argument that is converted,
  /// and the variable of one of them.
  llvm::MapVector<const clang::CallExpr *,
                  std::pair<unsigned, const clang::DeclaratorDecl *>>
      HostCalls;
};

} // namespace cudalint

#endif
