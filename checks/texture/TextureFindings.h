#ifndef CUDALINT_CHECKS_TEXTURE_TEXTUREFINDINGS_H
#define CUDALINT_CHECKS_TEXTURE_TEXTUREFINDINGS_H

#include "checks/check/Finding.h"
#include "checks/texture/Textures.h"

namespace cudalint {

/// Collects findings, one for each place however often the code there runs.
class TextureFindings {
public:
  explicit TextureFindings(const clang::ASTContext &Context)
      : Context(Context) {}

  /// Null if the place has a finding already or is not in user code. The
  /// result is valid until the next call.
  Finding *add(clang::SourceLocation Where, std::string Message);
  /// `add` at a setting, or where the texture is made if the setting is a
  /// default, with notes on the texture.
  Finding *add(const Texture &About, const clang::Expr *Setting,
               std::string Message);

  /// Adds a note, unless its line has been shown already.
  void note(Finding &To, clang::SourceLocation Where,
            std::string Message) const;
  /// Notes a call and the calls that lead to it.
  void noteCall(Finding &To, const ApiCall &Call, std::string Message) const;
  void noteCallers(Finding &To, const ApiCall &Call) const;
  void noteTexture(Finding &To, const Texture &About) const;
  void noteFormat(Finding &To, const Texture &About) const;
  void addSite(Finding &To, clang::SourceLocation Where) const;

  std::vector<Finding> take() { return std::move(All); }

private:
  const clang::ASTContext &Context;
  std::vector<Finding> All;
};

} // namespace cudalint

#endif
