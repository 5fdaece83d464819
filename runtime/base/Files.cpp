#include "runtime/base/Files.h"
#include "runtime/base/Text.h"
#include <cerrno>
#include <cstring>
#include <fstream>
#include <sstream>
#include <unistd.h>

namespace cudalint::verify {

std::string readFile(const fs::path &Path) {
  std::error_code Failure;
  if (!fs::is_regular_file(Path, Failure))
    throw Error("cannot read '{}': {}", Path.string(),
                Failure ? Failure.message() : "not a regular file");
  std::ifstream In(Path, std::ios::binary);
  if (!In)
    throw Error("cannot read '{}': {}", Path.string(), std::strerror(errno));
  std::ostringstream Content;
  Content << In.rdbuf();
  return std::move(Content).str();
}

static bool tryWrite(const fs::path &Path, std::string_view Content) {
  std::ofstream Out(Path, std::ios::binary);
  Out << Content;
  Out.close();
  return !Out.fail();
}

void writeFile(const fs::path &Path, std::string_view Content) {
  fs::create_directories(Path.parent_path());
  if (!tryWrite(Path, Content))
    throw Error("cannot write '{}': {}", Path.string(), std::strerror(errno));
}

void replaceFile(const fs::path &Path, std::string_view Content) {
  // A device or a pipe is written to, and a link keeps pointing at its file.
  bool Special = fs::exists(Path) && !fs::is_regular_file(Path);
  fs::path Target = fs::is_regular_file(Path) ? fs::canonical(Path) : Path;
  fs::path Temporary = text("{}.{}.tmp", Target.string(), getpid());
  if (Special ? tryWrite(Path, Content)
              : tryWrite(Temporary, Content) &&
                    std::rename(Temporary.c_str(), Target.c_str()) == 0)
    return;
  std::string Cause = std::strerror(errno);
  unlink(Temporary.c_str());
  throw Error("cannot write '{}': {}", Path.string(), Cause);
}

bool isInside(const fs::path &Directory, const fs::path &Path) {
  fs::path Inside = fs::weakly_canonical(Path).lexically_relative(
      fs::weakly_canonical(Directory));
  return !Inside.empty() && *Inside.begin() != "..";
}

ScratchDirectory::ScratchDirectory(const fs::path &Parent) {
  std::string Name = fs::absolute(Parent) / "cuda-access-verify-XXXXXX";
  if (!mkdtemp(Name.data()))
    throw Error("cannot create '{}': {}", Name, std::strerror(errno));
  Path = Name;
}

ScratchDirectory::~ScratchDirectory() {
  std::error_code Ignored;
  fs::remove_all(Path, Ignored);
}

} // namespace cudalint::verify
