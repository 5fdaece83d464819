// The macros that a project's makefiles, CMake files and setup.py define in any
// of their configurations. The files are only read as text.

#ifndef CUDALINT_TOOL_LOAD_BUILDFILES_BUILDFILES_H
#define CUDALINT_TOOL_LOAD_BUILDFILES_BUILDFILES_H

#include "llvm/ADT/StringMap.h"
#include <map>
#include <string>

namespace cudalint {

struct BuildMacro {
  std::string Name;
  /// `-DNAME` or `-DNAME=VALUE`.
  std::string Flag;
  /// The build file that defines it.
  std::string File;
};

using BuildMacros = std::map<std::string, BuildMacro, std::less<>>;

class BuildFiles {
public:
  /// Those of the build files in a folder and above it, up to the top of its
  /// repository. The nearest definition of a name counts. One whose value is 0
  /// or takes a build to work out is left out.
  const BuildMacros &macrosFor(llvm::StringRef Folder);

private:
  llvm::StringMap<BuildMacros> OfFolder;
};

} // namespace cudalint

#endif
