#include "tool/parse/precompiled/Shortcuts.h"
#include "tool/parse/precompiled/LeanLibraries.h"

namespace cudalint {

Shortcuts::Shortcuts(const Unit &U, Purpose Wanted, PrecompiledPrelude Prelude,
                     std::vector<std::string> Libraries)
    : Libraries(std::move(Libraries)), SkipsBodies(true),
      IsLean(Wanted != Purpose::Fixes && U.Lang == Language::Cuda &&
             llvm::none_of(U.Libraries, rulesOutLeanForms)) {
  if (Prelude.isUsable())
    this->Prelude = std::move(Prelude);
  addLibraries();
}

void Shortcuts::addLibraries() {
  std::vector<std::string> Headers = Libraries;
  if (IsLean)
    std::erase_if(Headers, hasLeanForm);
  if (Prelude)
    Prelude->addLibraries(Headers);
}

bool Shortcuts::dropOne(bool NeedsWholeLibraries) {
  if (NeedsWholeLibraries) {
    IsLean = false;
    addLibraries();
  } else if (Prelude && Prelude->libraries()) {
    Prelude->dropLibraries();
  } else if (!std::exchange(SkipsBodies, false)) {
    return std::exchange(Prelude, std::nullopt).has_value();
  }
  return true;
}

} // namespace cudalint
