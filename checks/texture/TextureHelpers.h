#ifndef CUDALINT_CHECKS_TEXTURE_TEXTUREHELPERS_H
#define CUDALINT_CHECKS_TEXTURE_TEXTUREHELPERS_H

#include "checks/rewrite/edit/Style.h"
#include "checks/texture/TextureReferences.h"
#include "llvm/ADT/StringMap.h"

namespace cudalint {

/// The names that a migration adds to a unit, and the functions that take the
/// place of `cudaBindTexture` and its kin there.
class TextureHelpers {
public:
  explicit TextureHelpers(const clang::ASTContext &Context)
      : Context(Context) {}

  /// `Wanted`, with a number if the unit has that identifier. Asking again
  /// gives the same answer.
  std::string name(llvm::StringRef Wanted);

  // These give a function's name and mark it as needed.
  std::string bind(TextureMemory Memory);
  std::string bindSurface();
  std::string unbind();

  /// The needed functions, each after an empty line.
  std::string definitions(const Style &Look) const;

private:
  const clang::ASTContext &Context;
  llvm::StringMap<std::string> Names;
};

} // namespace cudalint

#endif
