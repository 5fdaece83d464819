#ifndef CUDALINT_TOOL_LOAD_UNIT_H
#define CUDALINT_TOOL_LOAD_UNIT_H

#include "tool/load/CompileFlags.h"
#include "tool/load/Respelling.h"
#include <cstdint>
#include <set>
#include <string>
#include <vector>

namespace cudalint {

enum class Language : uint8_t { Cuda, Cxx, C };

/// One translation unit: a file and all that is needed to parse it.
struct Unit {
  std::string File;
  Language Lang = Language::Cuda;
  CompileFlags Flags;
  /// Include folders found in the tree. They are searched after the system's.
  std::vector<std::string> GuessedIncludeDirs;
  Respellings Respelled;
  /// The project files that it may include, and itself.
  std::set<std::string> MayRead;
  /// If not empty, the unit is parsed only for the sake of these files.
  std::set<std::string> OnlyFor;
  /// Headers whose kernel templates this unit leaves to others to instantiate.
  std::set<std::string> NoGuessesIn;
  /// System headers that it includes, to be precompiled for it and others.
  std::vector<std::string> Libraries;
  /// Why the unit cannot be parsed at all, such as a broken compile command.
  std::string Problem;

  bool covers(const std::string &Path) const {
    return OnlyFor.empty() || OnlyFor.contains(Path);
  }
  void fields(auto &Visit) {
    Visit(File, Lang, Flags, GuessedIncludeDirs, Respelled, MayRead, OnlyFor,
          NoGuessesIn, Libraries, Problem);
  }
};

} // namespace cudalint

#endif
