#include "tool/link/NameGraph.h"
#include "tool/load/text/FileFacts.h"
#include "tool/load/text/FileKind.h"
#include "tool/support/Archive.h"
#include "tool/support/Paths.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using sys::path::parent_path;

namespace cudalint {

/// A name with more definitions means one in the user's own folder.
constexpr size_t MaxDistantNamesakes = 8;

NameGraph::NameGraph(StringRef Root, ArrayRef<std::string> Paths,
                     StringRef CacheDir) {
  const Word Main = wordFor("main");
  forEachFileFacts(
      "outlines", Root, Paths, CacheDir,
      [](StringRef Text) { return serialise(outline(Text)); },
      [&](StringRef Path, StringRef Facts) {
        File &New = Files[Path] = {Path};
        using Outline = std::vector<Definition>;
        for (Definition &D : deserialise<Outline>(Facts).value_or(Outline())) {
          New.DefinesMain |= D.Name == Main && D.IsLinkable && D.Scope == 0;
          New.ShowsCuda |= D.Does != 0;
          HasSetUps |= (D.Does & SetsUp) != 0;
          Nodes.push_back({std::move(D), &New});
        }
        New.ShowsCuda |= kindOf(Path) == FileKind::Cuda;
        if (New.DefinesMain)
          Homes.insert(parent_path(Path));
      });
  for (auto &Entry : Files)
    Entry.second.Home = homeOf(Entry.second.Path);
  for (Node &N : Nodes) {
    if (N.Name != 0)
      Definitions[N.Name].push_back(&N);
    for (const Word Used : concat<Word>(N.Called, N.Others))
      if (std::vector<Node *> &Known = Users[Used];
          Known.empty() || Known.back() != &N)
        Known.push_back(&N);
  }
  spreadTraits();
}

StringRef NameGraph::homeOf(StringRef Path) const {
  do
    Path = parent_path(Path);
  while (!Path.empty() && !Homes.contains(Path));
  return Path;
}

void NameGraph::spreadTraits() {
  std::vector<Node *> Pending;
  for (Node &N : Nodes)
    if (N.Does != 0)
      Pending.push_back(&N);
  // What the users of a name have been given, in a folder or everywhere.
  std::map<std::pair<Word, StringRef>, Traits> Spread;
  while (!Pending.empty()) {
    const Node &From = *Pending.back();
    Pending.pop_back();
    const StringRef Folder =
        definitionsOf(From.Name).size() > MaxDistantNamesakes
            ? parent_path(From.In->Path)
            : "";
    Traits &Given = Spread[{From.Name, Folder}];
    if (From.Name == 0 || (Given | From.Does) == Given)
      continue;
    Given |= From.Does;
    // Users are in the order of their paths.
    ArrayRef<Node *> Near = usersOf(From.Name);
    Near = Near.drop_front(
        partition_point(Near,
                        [&](const Node *N) { return N->In->Path < Folder; }) -
        Near.begin());
    for (Node *User : Near.take_while(
             [&](const Node *N) { return N->In->Path.starts_with(Folder); }))
      // Naming a class may construct one.
      if ((User->Does | From.Does) != User->Does &&
          (From.Name == From.Scope || binary_search(User->Called, From.Name))) {
        User->Does |= From.Does;
        Pending.push_back(User);
      }
  }
}

NameGraph::File NameGraph::file(StringRef Path) const {
  const auto Found = Files.find(Path);
  return Found != Files.end() ? Found->second
                              : File{.Path = Path, .Home = homeOf(Path)};
}

static ArrayRef<NameGraph::Node *> lookUp(const auto &Nodes, Word Name) {
  const auto Found = Nodes.find(Name);
  if (Found == Nodes.end())
    return {};
  return Found->second;
}

ArrayRef<NameGraph::Node *> NameGraph::definitionsOf(Word Name) const {
  return lookUp(Definitions, Name);
}

ArrayRef<NameGraph::Node *> NameGraph::usersOf(Word Name) const {
  return lookUp(Users, Name);
}

bool mayCall(const NameGraph::File &Caller, const NameGraph::File &Callee) {
  return !(Caller.DefinesMain && Callee.DefinesMain) &&
         (Callee.Home.empty() || isUnder(Caller.Path, Callee.Home));
}

} // namespace cudalint
