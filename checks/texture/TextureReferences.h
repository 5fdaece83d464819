// The `texture<>` and `surface<>` variables of a unit, and how each is used.

#ifndef CUDALINT_CHECKS_TEXTURE_TEXTUREREFERENCES_H
#define CUDALINT_CHECKS_TEXTURE_TEXTUREREFERENCES_H

#include "checks/analysis/ast/Index.h"
#include "checks/analysis/cuda/Api.h"

namespace cudalint {

/// Null unless the name is that of a function which binds a reference.
const ApiFunction *bindFunction(llvm::StringRef Name);

/// The name that a call is written with, also where a template leaves the
/// callee open.
llvm::StringRef calleeName(const clang::CallExpr *Call);

struct ReferenceUse {
  enum Role : uint8_t { Fetch, Bind, Unbind, ReadSetting, WriteSetting, Other };

  Role Kind = Other;
  const clang::DeclRefExpr *Name = nullptr;
  const clang::FunctionDecl *Holder = nullptr;
  /// For a fetch, a bind or an unbind.
  const clang::CallExpr *Call = nullptr;
  /// For a setting: the member, its subscript, and what is assigned, if any.
  const clang::MemberExpr *Member = nullptr;
  const clang::Expr *Subscript = nullptr;
  const clang::Expr *Assigned = nullptr;
};

struct TextureReference {
  const clang::VarDecl *Variable = nullptr;
  bool IsSurface = false;
  clang::QualType Texel;
  /// The axes that have an address mode. Zero for cubemaps.
  unsigned Axes = 0;
  bool NormalizedRead = false;
  /// In templates as written, and in each instantiation.
  std::vector<ReferenceUse> Uses;

  /// The argument that the declaration gives its constructor, else null.
  const clang::Expr *initializer(unsigned Position) const;
  bool has(ReferenceUse::Role Kind) const;
};

/// In source order.
std::vector<TextureReference> findTextureReferences(const Index &Functions);

} // namespace cudalint

#endif
