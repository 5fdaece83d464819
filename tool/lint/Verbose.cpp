#include "tool/lint/Verbose.h"
#include "tool/merge/Wording.h"
#include "tool/support/Paths.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace cudalint {

static std::string spellFlags(const CompileFlags &Flags) {
  std::vector<std::string> Words = Flags.nvccFlags();
  const std::pair<StringRef, ArrayRef<std::string>> Lists[] = {
      {"-I", Flags.IncludeDirs},
      {"-iquote ", Flags.QuoteIncludeDirs},
      {"-isystem ", Flags.SystemIncludeDirs},
      {"-include ", Flags.ForcedIncludes}};
  for (const auto &[Flag, Paths] : Lists)
    for (const std::string &Path : Paths)
      Words.push_back(Flag.str() + displayPath(Path));
  return join(Words, " ");
}

void printOrigins(const LintedUnit &U, SourceTree &Tree, UnitFinder &Finder,
                  const Toolkit &Kit, raw_ostream &Out) {
  const auto Shown = [](StringRef Path) {
    return Path.empty() ? "" : displayPath(Path);
  };
  const std::pair<StringRef, std::string> Rows[] = {
      {"settings", Shown(Tree.Settings.of(U.Input.File).Path)},
      {"database", Finder.describeDatabase(U.Input.File)},
      {"flags", spellFlags(U.Input.Flags)},
      {"guessed folders",
       join(map_range(U.Input.GuessedIncludeDirs, Shown), ", ")},
      {"toolkit", formatv("CUDA {0}.{1} in {2}", Kit.CudaVersion / 1000,
                          Kit.CudaVersion % 1000 / 10, Kit.CudaIncludeDir)}};
  Out << logLine(displayPath(U.Input.File) + ":");
  for (const auto &[Name, Value] : Rows)
    Out << logLine("  " + Name.str() + ": " + (Value.empty() ? "none" : Value));
}

} // namespace cudalint
