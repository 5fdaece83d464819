#ifndef CUDALINT_TOOL_WORKER_SITENAMER_H
#define CUDALINT_TOOL_WORKER_SITENAMER_H

#include "tool/load/text/RawTokens.h"
#include "tool/worker/Locator.h"
#include <map>

namespace cudalint {

/// Gives sites their function and code. Baselines store both, so a change in
/// how they are spelt needs a new version of that format.
class SiteNamer {
public:
  SiteNamer(clang::ASTContext &Context, Locator &Places)
      : Context(Context), Places(Places) {}

  Site name(clang::SourceLocation Where);

private:
  struct Definition {
    clang::SourceLocation Begin;
    const clang::FunctionDecl *Function;
  };

  std::string functionAround(clang::SourceLocation Where);

  clang::ASTContext &Context;
  Locator &Places;
  /// By where they end. Filled on first use.
  std::optional<std::map<clang::SourceLocation, Definition>> Definitions;
  std::map<clang::FileID, std::vector<RawToken>> Tokens;
};

} // namespace cudalint

#endif
