#include "checks/unchecked/Reporter.h"
#include "checks/analysis/Source.h"
#include "clang/Basic/CharInfo.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/YAMLParser.h"

using namespace clang;

namespace cudalint {

void StatusReporter::badOption(StringRef Name, StringRef Value,
                               StringRef Expected) {
  const SourceManager &Sources = Context.getSourceManager();
  const SourceLocation Top =
      Sources.getLocForStartOfFile(Sources.getMainFileID());
  Findings.push_back({.Where = Top,
                      .Message = ("invalid value '" + Value + "' for option '" +
                                  Name + "': expected " + Expected)
                                     .str(),
                      .Sites = {Top}});
}

bool StatusReporter::flag(StringRef Name) {
  const std::string Value = Option(Name).value_or("false");
  if (const std::optional<bool> Parsed = llvm::yaml::parseBool(Value))
    return *Parsed;
  if (Value != "0" && Value != "1")
    badOption(Name, Value, "true or false");
  return Value == "1";
}

std::vector<std::string> StatusReporter::list(StringRef Name) {
  const std::string Value = Option(Name).value_or("");
  SmallVector<StringRef> Items;
  llvm::SplitString(Value, Items, ",; \n");
  return {Items.begin(), Items.end()};
}

CheckerNames StatusReporter::checkerNames() {
  CheckerNames Names;
  for (const StringRef Item : list("CheckMacro")) {
    const auto [Type, Name] =
        Item.contains('=')
            ? Item.split('=')
            : std::pair<StringRef, StringRef>(runtimeStatus().Type, Item);
    const auto *Kind = llvm::find_if(
        statusKinds(), [&](const StatusKind &K) { return K.Type == Type; });
    if (Kind == statusKinds().end() || !isValidAsciiIdentifier(Name))
      badOption("CheckMacro", Item,
                "NAME or TYPE=NAME, with a status type such as cublasStatus_t");
    else
      Names[Kind] = Name;
  }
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

void StatusReporter::offer(Finding &F, RewriteResult Result, StringRef Caveat) {
  if (auto *Made = std::get_if<Fix>(&Result)) {
    Made->Caveat = Caveat;
    F.Fixes.push_back(std::move(*Made));
  } else {
    F.Refusals.push_back(std::get<Refusal>(std::move(Result)));
  }
}

void StatusReporter::refuse(Finding &F, std::string Reason) {
  F.Refusals.push_back({AddCheck::Name.str(), std::move(Reason)});
}

} // namespace cudalint
