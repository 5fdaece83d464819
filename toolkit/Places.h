// Where CUDA Toolkits lie. The linter looks there for headers and the runtime
// for nvcc, so this uses the standard library alone, and throws nothing.

#ifndef CUDALINT_TOOLKIT_PLACES_H
#define CUDALINT_TOOLKIT_PLACES_H

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace cudalint::toolkit {

using Path = std::filesystem::path;

/// The parent of the folder that the running program lies in.
Path ownPrefix();

/// The folders at or below `Prefix` that may hold a toolkit's `include` or
/// `bin`. `Prefix` may be a toolkit, a conda or Python environment, or a folder
/// that pip installed into.
std::vector<Path> topsIn(const Path &Prefix);

/// The entries of `Folder` whose names begin with `Stem`, highest version
/// first.
std::vector<Path> newestFirst(const Path &Folder, const std::string &Stem);

struct Search {
  /// Runs a command, and returns what it wrote to both streams.
  std::function<std::string(const std::vector<std::string> &)> OutputOf;
  /// Prefixes to try just before those of the system.
  std::vector<Path> Guesses;
  /// The parent of `usr` and `opt`.
  Path SystemRoot = "/";

  /// Offers top folders in order of preference until one is accepted, and
  /// returns whether one was. docs/install.md gives the order.
  bool run(const std::function<bool(const Path &Top)> &Accept) const;
};

} // namespace cudalint::toolkit

#endif
