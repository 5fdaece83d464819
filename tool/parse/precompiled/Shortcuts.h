#ifndef CUDALINT_TOOL_PARSE_PRECOMPILED_SHORTCUTS_H
#define CUDALINT_TOOL_PARSE_PRECOMPILED_SHORTCUTS_H

#include "tool/load/Unit.h"
#include "tool/parse/precompiled/PreludeCache.h"
#include "tool/parse/precompiled/Purpose.h"

namespace cudalint {

/// Those that a unit's next parse takes. By default, none.
class Shortcuts {
public:
  Shortcuts() = default;
  /// All that suit the purpose. `Libraries` are to be precompiled.
  Shortcuts(const Unit &U, Purpose Wanted, PrecompiledPrelude Prelude,
            std::vector<std::string> Libraries);

  /// Null if it is not precompiled.
  const PrecompiledPrelude *prelude() const {
    return Prelude ? &*Prelude : nullptr;
  }
  const Precompiled *libraries() const {
    return Prelude ? Prelude->libraries() : nullptr;
  }
  /// Whether to `takeLibraryShortcuts`.
  bool skipsBodies() const { return SkipsBodies; }
  /// Whether to use the `leanFlags`.
  bool isLean() const { return IsLean; }

  /// False if none is left.
  bool dropOne(bool NeedsWholeLibraries);

private:
  void addLibraries();

  std::optional<PrecompiledPrelude> Prelude;
  std::vector<std::string> Libraries;
  bool SkipsBodies = false, IsLean = false;
};

} // namespace cudalint

#endif
