#include "tool/load/IgnorePatterns.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include <fnmatch.h>

using namespace llvm;

namespace cudalint {

static std::vector<std::string> components(StringRef Path) {
  std::vector<std::string> Result;
  for (StringRef Component : split(Path, '/'))
    if (!Component.empty())
      Result.push_back(Component.str());
  return Result;
}

static bool matches(ArrayRef<std::string> Pattern, ArrayRef<std::string> Path) {
  // Whether the pattern so far matches the first N components.
  std::vector<bool> Reached(Path.size() + 1);
  Reached[0] = true;
  for (const std::string &Glob : Pattern) {
    std::vector<bool> Next(Reached.size());
    for (size_t N = 0; N <= Path.size(); ++N) {
      if (Glob == "**")
        Next[N] = Reached[N] || (N && Next[N - 1]);
      else if (N && Reached[N - 1])
        Next[N] = fnmatch(Glob.c_str(), Path[N - 1].c_str(), 0) == 0;
    }
    Reached = std::move(Next);
  }
  return Reached.back();
}

void IgnorePatterns::add(StringRef Text) {
  for (StringRef Line : split(Text, '\n')) {
    Line.consume_back("\r");
    while (Line.ends_with(" ") && !Line.ends_with("\\ "))
      Line = Line.drop_back();
    if (Line.starts_with("#"))
      continue;
    Pattern New;
    New.Negated = Line.consume_front("!");
    New.DirectoriesOnly = Line.consume_back("/");
    New.Components = components(Line);
    if (New.Components.empty())
      continue;
    // `dir/**` matches what is inside `dir`, not `dir` itself.
    if (New.Components.back() == "**")
      New.Components.emplace_back("*");
    if (!Line.contains('/'))
      New.Components.insert(New.Components.begin(), "**");
    Patterns.push_back(std::move(New));
  }
}

std::optional<bool> IgnorePatterns::match(StringRef Path,
                                          bool IsDirectory) const {
  if (Patterns.empty())
    return std::nullopt;
  std::vector<std::string> Components = components(Path);
  for (const Pattern &P : reverse(Patterns))
    if ((IsDirectory || !P.DirectoriesOnly) &&
        matches(P.Components, Components))
      return !P.Negated;
  return std::nullopt;
}

} // namespace cudalint
