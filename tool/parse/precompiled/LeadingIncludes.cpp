#include "tool/parse/precompiled/LeadingIncludes.h"
#include "clang/Lex/HeaderSearch.h"

using namespace clang;

namespace cudalint {

bool isPragmaOnce(SourceLocation Hash, const Preprocessor &PP) {
  const auto After = [&](SourceLocation Where) {
    return Lexer::findNextToken(Where, PP.getSourceManager(), PP.getLangOpts());
  };
  std::optional<Token> Word = After(Hash);
  if (Word)
    Word = After(Word->getLocation());
  return Word && Word->is(tok::raw_identifier) &&
         Word->getRawIdentifier() == "once";
}

bool LeadingIncludes::pause(size_t Count) {
  if (Awaited.size() < Count)
    return false;
  Awaited.erase(Awaited.begin(), Awaited.end() - ptrdiff_t(Count));
  for (const Header &Each : Awaited) {
    if (!Each.File)
      return false;
    // Clang keeps this answer, and orders places by it. So all the headers
    // come before the unit, wherever `meetNext` puts them.
    Sources.getDecomposedIncludedLoc(Each.Reading);
  }
  for (const auto &Identifier : PP.getIdentifierTable())
    Mentioned.insert(Identifier.getValue());
  IsPaused = true;
  awaitNext();
  return !Differs;
}

void LeadingIncludes::awaitNext() {
  if (Awaited.empty())
    return;
  HeaderFileInfo &Known =
      PP.getHeaderSearchInfo().getFileInfo(*Awaited.front().File);
  Awaited.front().WasIncludeOnce = Known.isPragmaOnce;
  Known.isPragmaOnce = true;
}

void LeadingIncludes::meetNext(SourceLocation Directive) {
  const Header Met = Awaited.front();
  Awaited.pop_front();
  PP.getHeaderSearchInfo().getFileInfo(*Met.File).isPragmaOnce =
      Met.WasIncludeOnce;
  awaitNext();
  if (Met.Reading.isInvalid())
    return;
  // Fixes ask which file includes which.
  SrcMgr::FileInfo &Reading = Sources.getSLocEntry(Met.Reading).getFile();
  const SrcMgr::FileInfo Old = Reading;
  const unsigned Inner = Sources.getNumCreatedFIDsForFileID(Met.Reading);
  Reading = SrcMgr::FileInfo::get(
      Directive, const_cast<SrcMgr::ContentCache &>(Old.getContentCache()),
      Old.getFileCharacteristic(), Old.getName());
  Sources.setNumCreatedFIDsForFileID(Met.Reading, Inner);
  if (Old.hasLineDirectives())
    Reading.setHasLineDirectives();
}

void LeadingIncludes::InclusionDirective(SourceLocation Hash,
                                         const Token &Directive, StringRef,
                                         bool, CharSourceRange Name,
                                         OptionalFileEntryRef File, StringRef,
                                         StringRef, const Module *, bool,
                                         SrcMgr::CharacteristicKind) {
  if (IsPaused && !isEarly())
    return;
  if (Sources.isInSystemHeader(Hash)) {
    Differs |= IsPaused && File && Read.contains(*File);
    return;
  }
  // `#include_next` goes by where its own file was found.
  Differs |= Directive.getIdentifierInfo()->getPPKeywordID() != tok::pp_include;
  if (!IsPaused) {
    if (Sources.getFileID(Hash) == PP.getPredefinesFileID())
      Awaited.push_back({File});
  } else if (File && File->getName() == Awaited.front().File->getName() &&
             Name.getBegin().isFileID()) {
    meetNext(Name.getBegin());
  } else {
    Differs |= !File || Name.getBegin().isMacroID() || Read.contains(*File);
  }
}

void LeadingIncludes::LexedFileChanged(FileID File,
                                       LexedFileChangeReason Reason,
                                       SrcMgr::CharacteristicKind Kind,
                                       FileID From, SourceLocation) {
  if (IsPaused || Reason != LexedFileChangeReason::EnterFile)
    return;
  if (!SrcMgr::isSystem(Kind))
    Read.insert(Sources.getFileEntryForID(File));
  if (From == PP.getPredefinesFileID() && !Awaited.empty())
    Awaited.back().Reading = File;
}

void LeadingIncludes::noteMacro(const Token &Name) {
  if (!isEarly())
    return;
  const IdentifierInfo *Macro = Name.getIdentifierInfo();
  Differs |= Mentioned.contains(Macro) ||
             (Libraries && Libraries->mentions(Macro->getName()));
}

void LeadingIncludes::MacroDefined(const Token &Name, const MacroDirective *) {
  if (!IsPaused)
    Read.insert(
        Sources.getFileEntryForID(Sources.getFileID(Name.getLocation())));
  noteMacro(Name);
}

void LeadingIncludes::MacroExpands(const Token &Name,
                                   const MacroDefinition &Macro, SourceRange,
                                   const MacroArgs *) {
  Differs |= !IsPaused && Macro.getMacroInfo()->isBuiltinMacro() &&
             llvm::is_contained({"__BASE_FILE__", "__INCLUDE_LEVEL__"},
                                Name.getIdentifierInfo()->getName());
}

void LeadingIncludes::MacroUndefined(const Token &Name, const MacroDefinition &,
                                     const MacroDirective *) {
  Differs |= isEarlyAndOwn(Name.getLocation());
}

void LeadingIncludes::Ifndef(SourceLocation Where, const Token &Name,
                             const MacroDefinition &) {
  if (isEarlyAndOwn(Where))
    noteMacro(Name);
}

void LeadingIncludes::Ifdef(SourceLocation Where, const Token &,
                            const MacroDefinition &) {
  Differs |= isEarlyAndOwn(Where);
}

void LeadingIncludes::If(SourceLocation Where, SourceRange,
                         ConditionValueKind) {
  Differs |= isEarlyAndOwn(Where);
}

void LeadingIncludes::PragmaDirective(SourceLocation Where,
                                      PragmaIntroducerKind) {
  Differs |= isEarlyAndOwn(Where) && !isPragmaOnce(Where, PP);
}

} // namespace cudalint
