#ifndef CUDALINT_CHECKS_ACCESS_STRUCTS_SOACONVERSION_H
#define CUDALINT_CHECKS_ACCESS_STRUCTS_SOACONVERSION_H

#include "checks/access/structs/SoaStruct.h"
#include "checks/analysis/Program.h"
#include "checks/rewrite/legality/Mentions.h"

namespace cudalint {

/// Turns pointers to structs into a struct of arrays. It starts from some
/// parameters of a kernel and takes in every variable that their values come
/// from or go to. A use that it does not know makes it refuse.
class SoaConversion {
public:
  enum Reach : uint8_t {
    /// Host code too, from allocation to release.
    WholeUnit,
    /// It stops at the launches.
    DeviceCode,
  };

  SoaConversion(Program &Unit, const Mentions &Code, clang::QualType Element,
                Reach Extent);

  /// Converts a variable and all that is tied to it.
  void convert(const clang::VarDecl *Variable);
  bool converts(const clang::VarDecl *Variable) const {
    return Variables.contains(Mentions::keyOf(Variable));
  }
  llvm::ArrayRef<SoaStruct::Column> columns() const { return Arrays.columns(); }
  /// The kernels whose parameters change, as written.
  std::vector<const clang::FunctionDecl *> kernels() const;
  RewriteResult finish(Fix Draft, const clang::FunctionDecl *Kernel);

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
  void join(const clang::VarDecl *Variable);
  void joinSource(const clang::Expr *Source);
  void joinCallers(const clang::ParmVarDecl *Parameter);
  bool isPrivateToUnit(const clang::NamedDecl *Declaration) const;
  void followVariable(const clang::Expr *Mention);
  void followPointer(const clang::Expr *Pointer);
  bool followHostCall(const clang::Expr *Pointer);
  bool coversWholeElements(const clang::CallExpr *Call, unsigned Bytes);
  const clang::ParmVarDecl *parameterFor(const clang::Expr *Argument) const;
  void cannotFollow(const clang::Expr *E);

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

  // SoaDeclarations.cpp
  void retypeParameter(const clang::ParmVarDecl *Parameter,
                       const std::string &Type);
  void retypeVariable(const clang::VarDecl *Variable, const std::string &Type);

  Program &Unit;
  const clang::ASTContext &Context;
  const Mentions &Code;
  Reach Extent;
  Editor Edits;
  SoaStruct Arrays;
  llvm::MapVector<clang::SourceLocation, const clang::VarDecl *> Variables;
  size_t Followed = 0;
  /// For each function, the name of an element while it is being updated.
  llvm::DenseMap<const clang::FunctionDecl *, std::string> Temporaries;
  /// For each call to the runtime, a bit for each argument that is converted.
  llvm::MapVector<const clang::CallExpr *, unsigned> HostCalls;
};

} // namespace cudalint

#endif
