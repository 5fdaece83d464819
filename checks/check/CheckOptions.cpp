#include "checks/check/CheckOptions.h"
#include "checks/analysis/cuda/Statuses.h"
#include "clang/Basic/CharInfo.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/GlobPattern.h"
#include "llvm/Support/YAMLParser.h"
#include <cmath>

using namespace llvm;

namespace cudalint {

std::optional<bool> parseFlag(StringRef Value) {
  if (Value == "0" || Value == "1")
    return Value == "1";
  return yaml::parseBool(Value);
}

std::optional<double> parseThreshold(StringRef Value) {
  double Ratio = 0;
  if (!to_float(Value, Ratio) || !std::isfinite(Ratio) || Ratio < 1)
    return std::nullopt;
  return Ratio;
}

std::vector<std::string> parseList(StringRef Value) {
  SmallVector<StringRef> Items;
  SplitString(Value, Items, ",; \n");
  return {Items.begin(), Items.end()};
}

std::optional<NamedChecker> parseChecker(StringRef Item) {
  const auto [Type, Name] =
      Item.contains('=')
          ? Item.split('=')
          : std::pair<StringRef, StringRef>(runtimeStatus().Type, Item);
  for (const StatusKind &Kind : statusKinds())
    if (Kind.Type == Type && clang::isValidAsciiIdentifier(Name))
      return NamedChecker{&Kind, Name.str()};
  return std::nullopt;
}

StringRef expectsFlag(StringRef Value) {
  return parseFlag(Value) ? "" : "true or false";
}

StringRef expectsThreshold(StringRef Value) {
  return parseThreshold(Value) ? "" : "a ratio of 1 or more, such as 4";
}

StringRef expectsGlobs(StringRef Value) {
  for (const std::string &Item : parseList(Value))
    if (!expectedToOptional(GlobPattern::create(Item)))
      return "names or globs, such as cudaEvent*";
  return "";
}

StringRef expectsCheckers(StringRef Value) {
  return all_of(parseList(Value),
                [](StringRef Item) { return parseChecker(Item).has_value(); })
             ? ""
             : "NAME or TYPE=NAME, with a status type such as cublasStatus_t";
}

} // namespace cudalint
