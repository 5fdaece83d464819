#include "checks/check/MacroLines.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace cudalint {

std::vector<SourceLocation> linesBehind(SourceLocation Where,
                                        Preprocessor &Macros) {
  const SourceManager &Sources = Macros.getSourceManager();
  std::vector<SourceLocation> Lines{Where};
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
    if (!Macro ||
        !Sources.getFileEntryRefForID(
            Sources.getFileID(Macro->getDefinitionLoc())) ||
        Sources.isInSystemHeader(Macro->getDefinitionLoc()))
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
