#include "checks/unchecked/Reporter.h"
#include "checks/analysis/ast/Source.h"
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

void StatusReporter::note(Finding &F, SourceLocation Where,
                          std::string Message) const {
  F.Notes.push_back({placeOf(Where, Context), std::move(Message)});
}

void StatusReporter::refuse(Finding &F, std::string Reason) {
  F.offer(
      [No = Refusal{AddCheck::Name.str(), std::move(Reason)}] { return No; });
}

} // namespace cudalint
