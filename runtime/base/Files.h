#ifndef CUDALINT_RUNTIME_BASE_FILES_H
#define CUDALINT_RUNTIME_BASE_FILES_H

#include <filesystem>
#include <string>
#include <string_view>

namespace cudalint::verify {

namespace fs = std::filesystem;

/// These throw an Error that names the file and the cause.
std::string readFile(const fs::path &Path);
/// Creates the parent directories too.
void writeFile(const fs::path &Path, std::string_view Content);
/// Replaces the file whole, or leaves it as it was.
void replaceFile(const fs::path &Path, std::string_view Content);

/// Whether a path lies under a directory once all links are followed.
bool isInside(const fs::path &Directory, const fs::path &Path);

/// A private directory that is removed with its content.
class ScratchDirectory {
public:
  explicit ScratchDirectory(const fs::path &Parent = fs::temp_directory_path());
  ~ScratchDirectory();
  ScratchDirectory(const ScratchDirectory &) = delete;
  ScratchDirectory &operator=(const ScratchDirectory &) = delete;

  const fs::path &path() const { return Path; }

private:
  fs::path Path;
};

} // namespace cudalint::verify

#endif
