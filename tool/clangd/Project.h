// The command line's view of the files on disk, kept for as long as they stay
// the same. clangd asks for a file's command at every edit, from any thread.

#ifndef CUDALINT_TOOL_CLANGD_PROJECT_H
#define CUDALINT_TOOL_CLANGD_PROJECT_H

#include "tool/clangd/FileSystems.h"
#include "tool/load/Toolkit.h"
#include "tool/load/Unit.h"
#include <map>
#include <mutex>
#include <optional>

namespace cudalint {

/// A file, and what clangd's command for it says.
struct Request {
  std::string File;
  CompileFlags Flags;
  bool ByNvcc = false;
  /// The command is the file's own, and not borrowed or made up.
  bool IsListed = false;
  bool HasNoDatabase = false;

  bool operator==(const Request &) const = default;
};

struct EditedUnit {
  Unit Input;
  /// False for plain C++ that has a command of nvcc's.
  bool UsesCuda = true;
  /// The flags come from a database that clangd did not find.
  bool FlagsAreNew = false;
  /// For a header or a fragment, the nearest `.cu` file that includes it.
  std::string Includer;
};

class Project {
public:
  static Project &get();

  /// Whether the file's name or its own text suggests CUDA.
  bool showsCuda(const std::string &File);

  /// The first of `Places` that holds a toolkit.
  llvm::Expected<Toolkit> toolkit(const std::vector<std::string> &Places);

  /// Nothing for a file that clangd reads well by itself and no check needs.
  std::optional<EditedUnit> unitOf(const Request &Wanted, const Toolkit &Kit);

private:
  struct Loader;
  using Stamps = std::map<std::string, FileStamp>;
  struct Answer {
    Request Asked;
    std::optional<EditedUnit> Given;
    Stamps Read;
  };
  struct Glance {
    FileStamp Stamp;
    bool HasDeviceCode = false, NamesCuda = false;
  };

  Project();
  const Glance &glanceAt(const std::string &File);
  Answer load(const Request &Wanted, const Toolkit &Kit, const Answer &Before);
  void findIncluder(EditedUnit &Header, const Answer &Before);

  std::mutex Lock;
  std::unique_ptr<Loader> Recent;
  std::map<std::string, Answer> Answers;
  std::map<std::string, Glance> Glances;
  std::map<std::vector<std::string>, Toolkit> Toolkits;
  std::map<std::string, std::vector<std::string>> SystemDirs;
};

} // namespace cudalint

#endif
