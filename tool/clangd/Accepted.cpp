#include "tool/clangd/Accepted.h"
#include "tool/merge/Wording.h"
#include "tool/worker/Configuration.h"
#include "tool/worker/SiteNamer.h"

using namespace llvm;

namespace cudalint {

Accepted::Accepted(StringRef File) : Settings(ProjectFiles().of(File)) {
  Problem = mistakeIn(Settings);
  if (Problem.empty() && !Settings.Baseline.empty())
    if (Error Failure = readBaseline(Settings.Baseline).moveInto(Entries))
      Problem = "cannot use '" + Settings.Baseline +
                "' as a baseline: " + toString(std::move(Failure));
}

void Accepted::takeOut(std::vector<Finding> &Findings, StringRef Check,
                       clang::ASTContext &Context) const {
  Locator Places(Context);
  erase_if(Findings, [&](const Finding &F) {
    return F.Matters < Settings.MinImpact.value_or(Impact::Low) ||
           Settings.excludes(Places.place(F.Where).File);
  });
  if (Entries.empty())
    return;

  SiteNamer Names(Context, Places);
  // An entry's path starts at some folder above the file.
  const auto KeyOf = [&](const Site &S) -> const SiteKey * {
    for (StringRef Rest = S.File; !(Rest = Rest.split('/').second).empty();)
      if (const auto Found = Entries.find(
              {asUtf8(Rest), asUtf8(S.Function), Check.str(), asUtf8(S.Code)});
          Found != Entries.end())
        return &Found->first;
    return nullptr;
  };
  std::map<const SiteKey *, std::map<unsigned, std::string>> Alike;
  for (const Finding &F : Findings)
    for (const clang::SourceLocation Where : F.Sites) {
      const Site S = Names.name(Where);
      Alike[KeyOf(S)][S.Offset] = S.Near;
    }
  erase_if(Findings, [&](const Finding &F) {
    return any_of(F.Uses,
                  [&](clang::SourceLocation Use) {
                    return KeyOf(Names.name(Use)) != nullptr;
                  }) ||
           all_of(F.Sites, [&](clang::SourceLocation Where) {
             const Site S = Names.name(Where);
             const SiteKey *Key = KeyOf(S);
             return Key &&
                    !newAmong(Alike[Key], Entries.at(*Key)).contains(S.Offset);
           });
  });
}

} // namespace cudalint
