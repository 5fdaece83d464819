#include "checks/check/MacroLines.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace cudalint {

static bool isInUsersFile(SourceLocation Where, const SourceManager &Sources) {
  return Sources.getFileEntryRefForID(Sources.getFileID(Where)) &&
         !Sources.isInSystemHeader(Where);
}

std::vector<SourceLocation> linesBehind(SourceLocation Where,
                                        Preprocessor &Macros) {
  const SourceManager &Sources = Macros.getSourceManager();
  std::vector<SourceLocation> Lines{Where};
  // In a macro's argument, the lines that use the parameter count.
  for (SourceLocation At = Sources.getMacroArgExpandedLocation(Where);
       At.isMacroID();) {
    At = Sources.getImmediateExpansionRange(At).getBegin();
    if (const SourceLocation Written = Sources.getSpellingLoc(At);
        isInUsersFile(Written, Sources))
      Lines.push_back(Written);
  }
  Token Name;
  if (Where.isInvalid() ||
      Lexer::getRawToken(Where, Name, Sources, Macros.getLangOpts()) ||
      !Name.is(tok::raw_identifier))
    return Lines;
  llvm::SetVector<const IdentifierInfo *> Names;
  Names.insert(Macros.getIdentifierInfo(Name.getRawIdentifier()));
  for (size_t Next = 0; Next < Names.size(); ++Next) {
    const MacroInfo *Macro =
        Macros.getMacroDefinitionAtLoc(Names[Next], Where).getMacroInfo();
    if (!Macro || !isInUsersFile(Macro->getDefinitionLoc(), Sources))
      continue;
    Lines.push_back(Macro->getDefinitionLoc());
    for (const Token &Part : Macro->tokens()) {
      if (Sources.getSpellingLineNumber(Part.getLocation()) !=
          Sources.getSpellingLineNumber(Lines.back()))
        Lines.push_back(Part.getLocation());
      if (Part.is(tok::identifier))
        Names.insert(Part.getIdentifierInfo());
    }
  }
  return Lines;
}

} // namespace cudalint
