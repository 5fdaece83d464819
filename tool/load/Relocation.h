#ifndef CUDALINT_TOOL_LOAD_RELOCATION_H
#define CUDALINT_TOOL_LOAD_RELOCATION_H

#include "tool/load/Respelling.h"
#include "llvm/ADT/ArrayRef.h"
#include <string>
#include <vector>

namespace cudalint {

/// Leads from the paths of a compile database that was made elsewhere, as in a
/// container or on Windows, to the same files here.
class Relocation {
public:
  struct Move {
    std::string From, To;
  };

  /// Finds the folder that stands, in most of the `Listed` paths, for one in
  /// the project. Does nothing if there is none, or if two fit equally well.
  void findSources(llvm::ArrayRef<std::string> Listed,
                   llvm::ArrayRef<std::string> ProjectFiles,
                   llvm::StringRef Root, llvm::StringRef Database);

  /// The first move that leads to an existing path counts.
  std::vector<Move> Moves;
  bool IsFromWindows = false;

  /// An absolute path, as the database means it. `C:\a` becomes `/c:/a`.
  std::string resolve(llvm::StringRef Path, llvm::StringRef Directory) const;

  /// The canonical path here.
  std::string locate(llvm::StringRef Path, llvm::StringRef Directory);

private:
  Respeller Spelling;
};

bool isWindowsPath(llvm::StringRef Path);

} // namespace cudalint

#endif
