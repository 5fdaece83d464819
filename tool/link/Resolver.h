// Which file defines what another calls. No build says so, and one repository
// may hold many programs with like names. Two files belong together if they
// share the header that declares the function, or if the callee is not in
// another program's folder. Of several, the nearest counts, and of several that
// are as near, none. Two files that each have a `main` never do.

#ifndef CUDALINT_TOOL_LINK_RESOLVER_H
#define CUDALINT_TOOL_LINK_RESOLVER_H

#include "checks/analysis/summary/Summary.h"
#include "tool/link/NameGraph.h"
#include "tool/load/UnitFinder.h"

namespace cudalint {

/// A main file that, by its text, may define or call a function.
struct Neighbour {
  std::string File;
  /// Those of the definitions in question.
  Traits Does = 0;
  bool ShowsCuda = false;
};

class Resolver {
public:
  Resolver(SourceTree &Tree, UnitFinder &Finder, std::string CacheDir)
      : Tree(Tree), Finder(Finder), CacheDir(std::move(CacheDir)) {}

  /// Reads the outlines of the file's project on first use.
  const NameGraph &graphOf(llvm::StringRef File);
  /// The unit that a main file's summary is made from.
  const Unit &unitOf(const std::string &File);

  /// The few nearest, the nearest first.
  const std::vector<Neighbour> &definersOf(const std::string &From,
                                           const External &Wanted);
  std::vector<Neighbour> callersOf(const std::string &Home,
                                   const Export &Called);
  /// The files with code that names a global and has a trait.
  std::vector<Neighbour> usersOf(const std::string &From, const Symbol &Global,
                                 Trait Wanted);
  /// Whether any code that could launch the kernel names it.
  bool isNamed(const std::string &From, const UnusedKernel &Kernel);

private:
  using Nodes = std::vector<const NameGraph::Node *>;
  /// The main files of the nearest nodes, as far as `Belongs` accepts them.
  std::vector<Neighbour>
  nearest(Nodes Candidates, const std::string &From,
          llvm::function_ref<bool(const std::string &)> Belongs);

  SourceTree &Tree;
  UnitFinder &Finder;
  std::string CacheDir;
  std::map<std::string, NameGraph> Graphs;
  std::map<std::string, Unit> Units;
  /// For a source, the main file that it is, or is included by.
  llvm::StringMap<std::string> Owners;
  std::map<std::pair<std::string, std::string>, std::vector<Neighbour>>
      Definers;
};

} // namespace cudalint

#endif
