#include "test/fuzz/Target.h"
#include "tool/fix/Diff.h"
#include "tool/load/CompileFlags.h"
#include "tool/load/IgnorePatterns.h"
#include "tool/load/text/SourceScan.h"
#include "tool/parse/dialect/Chevrons.h"
#include "tool/scope/Baseline.h"
#include "tool/support/InputFile.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;

namespace cudalint::fuzz {

static std::optional<CompileFlags> flagsOf(ArrayRef<std::string> Arguments) {
  CompileFlags Flags;
  if (errorToBool(addFlags(Flags, Arguments, scratchFolder(), CommaLists::Yes)))
    return std::nullopt;
  return Flags;
}

bool checkCommand(const std::string &Input) {
  // Without slashes, it can name only files of the scratch folder.
  std::string Text = join(split(Input, '/'), "_");
  if (StringRef(Text).contains('\0') || decodeText(Text) != Text)
    return false;
  writeScratch("self", Text);
  writeScratch("other", "-DOTHER -I inner");
  BumpPtrAllocator Allocator;
  StringSaver Saver(Allocator);
  SmallVector<const char *> Words;
  cl::TokenizeGNUCommandLine(Text, Saver, Words);
  std::vector<std::string> Arguments(Words.begin(), Words.end());

  const std::optional<CompileFlags> Flags = flagsOf({"@self"});
  require(flagsOf({"--options-file", "self"}) == Flags,
          "both ways to name an options file mean the same");
  if (!Flags)
    return false;
  require(flagsOf(Arguments) == Flags, "a file means what its words mean");
  Arguments.insert(Arguments.begin(), {"-O3", "-Xptxas", "-DHIDDEN"});
  require(flagsOf(Arguments) == Flags, "other flags change nothing");
  for (const std::string &Folder :
       concat<const std::string>(Flags->IncludeDirs, Flags->QuoteIncludeDirs,
                                 Flags->SystemIncludeDirs))
    require(Folder.starts_with("/"), "folders are absolute");
  if (all_of(Flags->Macros, [](StringRef Macro) {
        return Macro.size() > 2 && (isAlpha(Macro[2]) || Macro[2] == '_');
      }))
    require(flagsOf(CompileFlags{.Macros = Flags->Macros}.nvccFlags()) ==
                CompileFlags{.Macros = Flags->Macros},
            "macros survive being written for nvcc");
  return true;
}

bool checkChevrons(const std::string &Input) {
  const SourceScan Scan = scanSource(Input);
  for (const WrittenKernel &K : Scan.Kernels)
    require(StringRef(Input).substr(K.NameOffset).starts_with(K.Name) &&
                K.NameOffset < K.BodyOffset && K.BodyOffset < Input.size(),
            "a kernel's offsets lead to its name, then its body");

  const std::optional<std::string> Repaired = repairChevrons(Input);
  if (!Repaired)
    return false;
  require(Repaired->size() == Input.size(), "the length stays");
  auto MayMove = [](char C) { return C == '<' || C == '>' || isSpace(C); };
  for (auto [Old, New] : zip(Input, *Repaired))
    require(Old == New || (MayMove(Old) && MayMove(New)),
            "only chevrons and spaces move");
  for (bool Spaces : {true, false}) {
    auto Keeps = [&](char C) { return isSpace(C) == Spaces; };
    require(equal(make_filter_range(Input, Keeps),
                  make_filter_range(*Repaired, Keeps)),
            "spaces keep their order, and so do other bytes");
  }
  require(scanSource(*Repaired).Launched == Scan.Launched,
          "the same kernels are launched");
  return true;
}

/// The first line is a path, and the others are patterns.
bool checkIgnore(const std::string &Input) {
  const auto [Path, Text] = StringRef(Input).split('\n');
  auto Verdict = [&](const Twine &Lines, bool IsFolder = false) {
    IgnorePatterns Patterns;
    Patterns.add(Lines.str());
    return Patterns.match(Path, IsFolder);
  };
  const std::optional<bool> Whole = Verdict(Text);
  if (Path.trim('/').empty() || Input.find_first_of({'\0', '\r'}) != Input.npos)
    return false;
  std::optional<bool> Last;
  for (StringRef Line : split(Text, '\n'))
    if (std::optional<bool> Own = Verdict(Line))
      Last = Own;
  require(Whole == Last, "the last line that matches decides");
  require(Verdict(join(split(Text, '\n'), "\r\n")) == Whole,
          "line ends do not matter");
  require(!Whole || Verdict(Text, /*IsFolder=*/true).has_value(),
          "what matches a file matches a folder");
  require(Verdict(Text + "\n!*") == false, "'!*' takes everything back");
  std::string Literal = "/";
  for (char C : Path)
    Literal += C == '/' ? std::string{C} : std::string{'\\', C};
  require(Verdict(Text + "\n" + Literal, /*IsFolder=*/true) == true,
          "an escaped path matches itself");
  return Whole.has_value();
}

/// Applies hunks as `patch` would, with no fuzz.
static std::string patched(StringRef Old, StringRef Hunks) {
  auto TakeLine = [](StringRef &Text) {
    StringRef Line =
        Text.take_front(std::min(Text.find('\n'), Text.size()) + 1);
    Text = Text.drop_front(Line.size());
    return Line;
  };
  std::string New;
  for (size_t Taken = 0; !Hunks.empty();) {
    StringRef Line = TakeLine(Hunks);
    if (size_t First = 0; Line.consume_front("@@ -")) {
      require(!Line.consumeInteger(10, First), "a hunk has a place");
      for (; Taken + 1 < First; ++Taken)
        New += TakeLine(Old);
      continue;
    }
    if (Hunks.consume_front("\\ No newline at end of file\n"))
      Line = Line.drop_back();
    if (Line[0] != '+') {
      require(TakeLine(Old) == Line.drop_front(), "old lines are in place");
      ++Taken;
    }
    if (Line[0] != '-')
      New += Line.drop_front();
  }
  return New + Old.str();
}

/// A bar parts the two texts. They are repeated to reach the search for long
/// texts too.
bool checkDiff(const std::string &Input) {
  const auto [Old, New] = StringRef(Input).split('|');
  for (int Copies : {1, Input.size() % 16 == 0 ? 60 : 2}) {
    FileChange Change{"/f"};
    for (int Copy = 0; Copy < Copies; ++Copy) {
      const std::string Mark = Copy > 50 ? std::to_string(Copy) : "";
      Change.Before += Mark + Old.str();
      Change.After += Mark + New.str();
    }
    std::string Text;
    raw_string_ostream Out(Text);
    printDiff(Change, Out);
    require(patched(Change.Before, StringRef(Text).split("+++ b/f\n").second) ==
                Change.After,
            "the diff turns the old text into the new");
  }
  return Old != New;
}

bool checkBaseline(const std::string &Input) {
  Expected<Baseline> Read = parseBaseline(Input);
  if (!Read) {
    require(!toString(Read.takeError()).empty(), "an error has a message");
    return false;
  }
  require(expectedToOptional(parseBaseline(formatBaseline(*Read))) == *Read,
          "a baseline survives being written");
  return true;
}

} // namespace cudalint::fuzz
