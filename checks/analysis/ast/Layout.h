#ifndef CUDALINT_CHECKS_ANALYSIS_AST_LAYOUT_H
#define CUDALINT_CHECKS_ANALYSIS_AST_LAYOUT_H

#include "clang/AST/ASTContext.h"
#include "llvm/ADT/DenseMap.h"
#include <memory>
#include <string>
#include <vector>

namespace cudalint {

/// One scalar inside an object.
struct Leaf {
  int64_t Offset = 0;
  int64_t Size = 0;
  clang::QualType Type;
  /// Such as ".position.x" or ".weights[2]". Empty for a scalar by itself.
  std::string Path;
  /// The offset of the outermost array that holds it, or -1.
  int64_t Array = -1;
  /// The innermost field that holds it, if any.
  const clang::FieldDecl *Field = nullptr;
  /// It lies in a lambda's capture, with whose name `Path` then starts.
  bool IsCaptured = false;
};

/// A type taken apart into scalars.
struct Layout {
  std::vector<Leaf> Leaves;
  /// Arrays that are too long to list element by element. `Type` is the
  /// element's.
  std::vector<Leaf> LongArrays;

  const Leaf *find(llvm::StringRef Path) const;
  bool inLongArray(int64_t Offset) const;
};

/// Sizes and layouts of types. Incomplete and damaged types have size zero.
class Layouts {
public:
  explicit Layouts(const clang::ASTContext &Context) : Context(Context) {}

  int64_t sizeOf(clang::QualType Type) const;
  int64_t alignmentOf(clang::QualType Type) const;
  int64_t offsetOf(const clang::FieldDecl *Field) const;
  int64_t offsetOfBase(clang::QualType Derived, clang::QualType Base) const;
  /// The most bytes that one instruction moves for a thread.
  int64_t widestAccess() const;
  const Layout &of(clang::QualType Type);

private:
  void collect(clang::QualType Type, Leaf At, Layout &Into);

  const clang::ASTContext &Context;
  llvm::DenseMap<const clang::Type *, std::unique_ptr<Layout>> Known;
};

/// Whether values of the type are handled through their address.
bool isAggregate(clang::QualType Type);

} // namespace cudalint

#endif
