#include "test/fuzz/Target.h"
#include "runtime/base/Files.h"
#include <cstdio>
#include <cstdlib>

namespace cudalint::fuzz {

Target targetNamed(std::string_view Name) {
  constexpr std::pair<const char *, Target> Targets[] = {
      {"baseline", checkBaseline}, {"bundle", checkBundle},
      {"capture", checkCapture},   {"chevrons", checkChevrons},
      {"command", checkCommand},   {"diff", checkDiff},
      {"ignore", checkIgnore}};
  for (auto [Known, Check] : Targets)
    if (Known == Name)
      return Check;
  std::fputs("name one of these targets:", stderr);
  for (auto [Known, Check] : Targets)
    std::fprintf(stderr, " %s", Known);
  std::fputs("\n", stderr);
  std::exit(2);
}

void require(bool Holds, const char *Property) {
  if (Holds)
    return;
  std::fprintf(stderr, "this does not hold: %s\n", Property);
  std::abort();
}

const std::string &scratchFolder() {
  static const verify::ScratchDirectory Scratch;
  static const std::string Path = std::filesystem::canonical(Scratch.path());
  return Path;
}

void writeScratch(const std::string &Name, std::string_view Bytes) {
  // Some file systems flush a file that is overwritten.
  std::filesystem::remove(scratchFolder() + "/" + Name);
  verify::writeFile(scratchFolder() + "/" + Name, Bytes);
}

} // namespace cudalint::fuzz
