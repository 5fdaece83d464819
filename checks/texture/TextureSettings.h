// Corrections of a single constant in code that uses textures.

#ifndef CUDALINT_CHECKS_TEXTURE_TEXTURESETTINGS_H
#define CUDALINT_CHECKS_TEXTURE_TEXTURESETTINGS_H

#include "checks/rewrite/edit/Fix.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"

namespace cudalint {

inline constexpr llvm::StringLiteral CorrectScale = "correct-scale";
inline constexpr llvm::StringLiteral SpellOutClamp = "spell-out-clamp";

/// Makes a product that multiplies by `Wrong` multiply by `Right`.
///
///   tex2D<float>(image, x, y) * 256.0f  ->  tex2D<float>(image, x, y) * 255.0f
RewriteResult correctScale(const clang::Expr *Product, double Wrong,
                           int64_t Right, const clang::ASTContext &Context);

/// Turns address modes that act as clamp into clamp.
///
///   cudaAddressModeWrap  ->  cudaAddressModeClamp
RewriteResult spellOutClamp(llvm::ArrayRef<const clang::Expr *> Modes,
                            const clang::ASTContext &Context);

} // namespace cudalint

#endif
