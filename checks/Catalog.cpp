#include "checks/Catalog.h"
#include "checks/access/Waste.h"
#include "checks/bank/Banks.h"
#include "checks/bounds/Bounds.h"
#include "checks/check/Suggestion.h"
#include "checks/pitch/PitchChecks.h"
#include "checks/sync/Sync.h"
#include "checks/texture/Checks.h"
#include "checks/unchecked/Unchecked.h"

using namespace llvm;

namespace cudalint {

static const std::vector<CheckFamily> &families() {
  static const std::vector<CheckFamily> All = {
      accessFamily(), pitchFamily(),  textureFamily(), errorFamily(),
      bankFamily(),   boundsFamily(), syncFamily(),
  };
  return All;
}

ArrayRef<Check> allChecks() {
  static const std::vector<Check> All = [] {
    std::vector<Check> Joined;
    for (const CheckFamily &Each : families())
      append_range(Joined, Each.Checks);
    return Joined;
  }();
  return All;
}

const Check *findCheck(StringRef Name) {
  const Check *Found =
      find_if(allChecks(), [&](const Check &C) { return C.Name == Name; });
  return Found == allChecks().end() ? nullptr : Found;
}

SmallVector<StringRef> allRewrites() {
  SmallVector<StringRef> Names;
  for (const CheckFamily &Each : families())
    append_range(Names, Each.Rewrites);
  return Names;
}

template <class T> static SmallVector<StringRef> namesOf(ArrayRef<T> Entries) {
  return to_vector_of<StringRef>(map_range(Entries, std::mem_fn(&T::Name)));
}

std::string problemWithOption(StringRef Key, StringRef Value) {
  const auto [CheckName, Name] = Key.split('.');
  const Check *Owner = findCheck(CheckName);
  if (!Owner)
    return noSuch("check", CheckName, namesOf(allChecks()));
  if (Owner->Options.empty())
    return "'" + CheckName.str() + "' has no options";
  for (const CheckOption &Option : Owner->Options) {
    if (Option.Name != Name)
      continue;
    const StringRef Expected = Option.Expects(Value);
    if (Expected.empty())
      return "";
    return ("invalid value '" + Value + "' for '" + Key + "': expected " +
            Expected)
        .str();
  }
  return noSuch(CheckName.str() + " option", Name, namesOf(Owner->Options));
}

} // namespace cudalint
