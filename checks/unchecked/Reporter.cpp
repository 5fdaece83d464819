#include "checks/unchecked/Reporter.h"
#include "checks/analysis/ast/Source.h"
#include "checks/analysis/ast/WrittenFile.h"
#include "checks/check/CheckOptions.h"

using namespace clang;

namespace cudalint {

bool StatusReporter::flag(StringRef Name) {
  return parseFlag(Option(Name).value_or("")).value_or(false);
}

std::vector<std::string> StatusReporter::list(StringRef Name) {
  return parseList(Option(Name).value_or(""));
}

CheckerNames StatusReporter::checkerNames() {
  CheckerNames Names;
  for (const std::string &Item : list("CheckMacro"))
    if (const std::optional<NamedChecker> Checker = parseChecker(Item))
      Names[Checker->Kind] = Checker->Name;
  return Names;
}

Finding *StatusReporter::add(const Stmt *At, std::string Message) {
  const SourceLocation Where = placeOf(At->getBeginLoc(), Context);
  if (!Reported.insert(Where).second)
    return nullptr;
  return &Findings.emplace_back(
      Finding{.Where = Where, .Message = std::move(Message), .Sites = {Where}});
}

/// Where some code starts in the body of a macro that holds all of it, and
/// more after it. Invalid if it comes from an argument, or if the macro is only
/// another name for it.
static SourceLocation placeInMacro(SourceRange Code,
                                   const ASTContext &Context) {
  const SourceManager &Sources = Context.getSourceManager();
  SourceLocation Begin = Code.getBegin(), End = Code.getEnd();
  while (End.isMacroID()) {
    const FileID Expansion = Sources.getFileID(End);
    if (Sources.isMacroArgExpansion(End)) {
      End = Sources.getImmediateSpellingLoc(End);
      if (Sources.isMacroArgExpansion(Begin))
        Begin = Sources.getImmediateSpellingLoc(Begin);
      continue;
    }
    // The name may be pasted together, or be a macro itself.
    SourceLocation Start = Begin;
    while (Sources.isMacroBodyExpansion(Start) &&
           Sources.getFileID(Start) != Expansion)
      Start = Sources.getImmediateExpansionRange(Start).getBegin();
    const SourceLocation Last = Sources.getSpellingLoc(End);
    if (Sources.getFileID(Start) != Expansion ||
        !Sources.getFileEntryRefForID(Sources.getFileID(Last)) ||
        Sources.isInSystemHeader(Last))
      break;
    const LogicalLine &Line = WrittenFile::at(Last, Context).lineAt(Last);
    if (Line.Tokens.back().getLocation() != Last)
      return Sources.getSpellingLoc(Start);
    Begin = Sources.getImmediateExpansionRange(Start).getBegin();
    End = Sources.getImmediateExpansionRange(End).getEnd();
  }
  return {};
}

Finding *StatusReporter::addInMacro(const Stmt *At, const Stmt *Whole,
                                    std::string Message) {
  const SourceLocation Where =
      Whole && placeInMacro(Whole->getSourceRange(), Context).isValid()
          ? placeInMacro(At->getSourceRange(), Context)
          : SourceLocation();
  return Where.isValid() ? addAtMacro(At, Where, std::move(Message))
                         : add(At, std::move(Message));
}

StringRef StatusReporter::macroAround(SourceLocation Token) const {
  const SourceManager &Sources = Context.getSourceManager();
  const SourceLocation Written = Sources.getSpellingLoc(Token);
  if (!Sources.getFileEntryRefForID(Sources.getFileID(Written)) ||
      Sources.isInSystemHeader(Written))
    return "";
  return WrittenFile::at(Written, Context).lineAt(Written).definedName();
}

Finding *StatusReporter::addAtMacro(const Stmt *At, SourceLocation Where,
                                    std::string Message) {
  const SourceLocation Use = placeOf(At->getBeginLoc(), Context);
  const auto [Known, IsNew] = InMacros.try_emplace(Where, Findings.size());
  if (!IsNew) {
    Findings[Known->second].Uses.push_back(Use);
    return nullptr;
  }
  return &Findings.emplace_back(
      Finding{.Where = Where,
              .Message = std::move(Message),
              .Sites = {Where},
              .Uses = {Use},
              .Notes = {{Use, "'" + macroAround(Where).str() +
                                  "' has this fault at each use, as here"}}});
}

void StatusReporter::note(Finding &F, SourceLocation Where,
                          std::string Message) const {
  F.Notes.push_back({placeOf(Where, Context), std::move(Message)});
}

void StatusReporter::refuse(Finding &F, std::string Reason) {
  F.offer(
      [No = Refusal{AddCheck::Name.str(), std::move(Reason)}] { return No; });
}

} // namespace cudalint
