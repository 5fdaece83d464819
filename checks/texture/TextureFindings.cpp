#include "checks/texture/TextureFindings.h"
#include "checks/analysis/ast/Source.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace cudalint {

Finding *TextureFindings::add(SourceLocation Where, std::string Message) {
  Where = placeOf(Where, Context);
  if (Where.isInvalid() || Context.getSourceManager().isInSystemHeader(Where) ||
      llvm::any_of(All, [&](const Finding &Earlier) {
        return llvm::is_contained(Earlier.Sites, Where);
      }))
    return nullptr;
  return &All.emplace_back(
      Finding{.Where = Where, .Message = std::move(Message), .Sites = {Where}});
}

Finding *TextureFindings::add(const Texture &About, const Expr *Setting,
                              std::string Message) {
  if (!Setting && !About.Reference)
    Setting = About.Call->Site;
  Finding *Made =
      add(Setting ? Setting->getBeginLoc() : About.Reference->getLocation(),
          std::move(Message));
  if (Made)
    noteTexture(*Made, About);
  return Made;
}

void TextureFindings::note(Finding &To, SourceLocation Where,
                           std::string Message) const {
  const SourceManager &Sources = Context.getSourceManager();
  Where = placeOf(Where, Context);
  const auto SameLine = [&](SourceLocation Shown) {
    return Sources.isWrittenInSameFile(Shown, Where) &&
           Sources.getSpellingLineNumber(Shown) ==
               Sources.getSpellingLineNumber(Where);
  };
  if (Where.isValid() && !Sources.isInSystemHeader(Where) &&
      !SameLine(To.Where) && llvm::none_of(To.Notes, [&](const Note &Earlier) {
        return SameLine(Earlier.Where);
      }))
    To.Notes.push_back({Where, std::move(Message)});
}

void TextureFindings::noteCall(Finding &To, const ApiCall &Call,
                               std::string Message) const {
  note(To, Call.Site->getBeginLoc(), std::move(Message));
  noteCallers(To, Call);
}

void TextureFindings::noteCallers(Finding &To, const ApiCall &Call) const {
  // A call without arguments has no part in the fault.
  for (const CallPath *Path = Call.Path;
       Path->Site && (!Path->Function->param_empty() ||
                      Path->Function->isTemplateInstantiation());
       Path = Path->Caller)
    note(To, Path->Site->getBeginLoc(), "called from here");
}

void TextureFindings::noteTexture(Finding &To, const Texture &About) const {
  if (About.Reference)
    note(To, About.Reference->getLocation(), "the texture is declared here");
  else
    noteCall(To, *About.Call, "the texture is made here");
}

void TextureFindings::noteFormat(Finding &To, const Texture &About) const {
  if (About.Format && About.Format->Source)
    note(To, About.Format->Source->getBeginLoc(),
         "its texels are '" + About.Format->name() + "'");
}

void TextureFindings::addSite(Finding &To, SourceLocation Where) const {
  Where = placeOf(Where, Context);
  if (!llvm::is_contained(To.Sites, Where))
    To.Sites.push_back(Where);
}

} // namespace cudalint
