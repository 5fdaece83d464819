#ifndef CUDALINT_TOOL_LINK_NAMEGRAPH_H
#define CUDALINT_TOOL_LINK_NAMEGRAPH_H

#include "tool/link/Outline.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include <deque>
#include <unordered_map>

namespace cudalint {

/// The outlines of a whole project, joined by name.
class NameGraph {
public:
  struct File {
    llvm::StringRef Path;
    bool DefinesMain = false;
    /// Its own text uses CUDA.
    bool ShowsCuda = false;
    /// The nearest folder at or above it that holds a `main`. Empty if none.
    llvm::StringRef Home;
  };
  /// Its traits are also those of what it calls.
  struct Node : Definition {
    const File *In = nullptr;
  };

  /// `Paths` must outlive it.
  NameGraph(llvm::StringRef Root, llvm::ArrayRef<std::string> Paths,
            llvm::StringRef CacheDir);

  /// Also for a file that the project does not list.
  File file(llvm::StringRef Path) const;
  /// Whether any code makes a pitched buffer, an array or a texture.
  bool hasSetUps() const { return HasSetUps; }
  llvm::ArrayRef<Node *> definitionsOf(Word Name) const;
  llvm::ArrayRef<Node *> usersOf(Word Name) const;

private:
  using NodesByWord = std::unordered_map<Word, std::vector<Node *>>;

  llvm::StringRef homeOf(llvm::StringRef Path) const;
  void spreadTraits();

  llvm::StringMap<File> Files;
  llvm::StringSet<> Homes;
  std::deque<Node> Nodes;
  NodesByWord Definitions, Users;
  bool HasSetUps = false;
};

/// Whether, for all that their places say, a program may be built of both.
bool mayCall(const NameGraph::File &Caller, const NameGraph::File &Callee);

} // namespace cudalint

#endif
