#include "tool/load/ProjectFile.h"
#include "checks/check/Suggestion.h"
#include "tool/support/InputFile.h"
#include "tool/support/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/StringSaver.h"
#include "llvm/Support/YAMLParser.h"

using namespace llvm;

namespace cudalint {
namespace {

class Reader {
public:
  Reader(StringRef Text, ProjectFile &Into)
      : Into(Into), Stream(Text, Sources) {
    Sources.setDiagHandler(
        [](const SMDiagnostic &D, void *File) {
          if (auto &Read = *static_cast<ProjectFile *>(File);
              Read.Problem.empty())
            Read.Problem = (displayPath(Read.Path) + ":" +
                            Twine(D.getLineNo()) + ": " + D.getMessage())
                               .str();
        },
        &Into);
  }

  void run() {
    yaml::Node *Top = Stream.begin()->getRoot();
    if (auto *Entries = dyn_cast_or_null<yaml::MappingNode>(Top))
      for (yaml::KeyValueNode &Entry : *Entries)
        read(Entry);
    else if (Top && !isa<yaml::NullNode>(Top))
      Stream.printError(Top, "expected lines such as 'min-impact: high'");
  }

private:
  std::string scalar(yaml::Node *Value) {
    SmallString<64> Storage;
    if (auto *Plain = dyn_cast_or_null<yaml::ScalarNode>(Value))
      return Plain->getValue(Storage).str();
    if (Value)
      Stream.printError(
          Value, "expected one value; quote it if it starts with '*' or '!'");
    return "";
  }

  /// One value counts as a list of it.
  std::vector<std::string> list(yaml::Node *Value) {
    std::vector<std::string> Items;
    if (auto *Sequence = dyn_cast_or_null<yaml::SequenceNode>(Value))
      for (yaml::Node &Item : *Sequence)
        Items.push_back(item(Item));
    else if (Value && !isa<yaml::NullNode>(Value))
      Items.push_back(item(*Value));
    return Items;
  }

  std::string item(yaml::Node &Value) {
    // YAML takes `!keep.cu` for a tag.
    if (!Value.getRawTag().empty())
      Stream.printError(&Value, "quote a value that starts with '!'");
    return scalar(&Value);
  }

  void read(yaml::KeyValueNode &Entry) {
    static constexpr StringRef Keys[] = {"checks", "exclude", "flags",
                                         "min-impact", "baseline"};
    yaml::Node *Name = Entry.getKey();
    const std::string Key = scalar(Name);
    yaml::Node *Value = Entry.getValue();
    if (!Name || !Value)
      return;
    if (!Seen.insert(Key).second) {
      Stream.printError(Name, "'" + Key + "' is given twice");
    } else if (Key == "checks") {
      Into.Checks = join(list(Value), ",");
    } else if (Key == "exclude") {
      for (const StringRef Pattern : list(Value))
        Into.Excluded.add(Pattern.drop_front(Pattern.starts_with("./")));
    } else if (Key == "flags") {
      readFlags(*Value);
    } else if (Key == "min-impact") {
      const std::string Level = scalar(Value);
      if (Level != "low" && Level != "high")
        Stream.printError(Value, noSuch("impact", Level, {"low", "high"}));
      Into.MinImpact = Level == "high" ? Impact::High : Impact::Low;
    } else if (Key == "baseline") {
      Into.Baseline = canonicalPath(scalar(Value), Into.Folder);
    } else {
      Stream.printError(Name, noSuch("key", Key, Keys));
    }
  }

  /// Each entry is split as a shell would, so `-I include` may be one.
  void readFlags(yaml::Node &Value) {
    BumpPtrAllocator Storage;
    StringSaver Saver(Storage);
    SmallVector<const char *> Words;
    for (const std::string &Line : list(&Value))
      cl::TokenizeGNUCommandLine(Line, Saver, Words);
    Into.Flags.assign(Words.begin(), Words.end());
  }

  ProjectFile &Into;
  SourceMgr Sources;
  yaml::Stream Stream;
  StringSet<> Seen;
};

} // namespace

bool ProjectFile::excludes(StringRef File, bool IsDirectory) const {
  for (StringRef Part = File;
       !Folder.empty() && Part != Folder && isUnder(Part, Folder);
       Part = sys::path::parent_path(Part))
    if (Excluded.match(relativeTo(Part, Folder), IsDirectory || Part != File)
            .value_or(false))
      return true;
  return false;
}

static ProjectFile readProjectFile(StringRef Folder) {
  ProjectFile Read{.Path = joinPath(Folder, ProjectFileName),
                   .Folder = Folder.str()};
  Expected<std::string> Text = readText(Read.Path);
  if (!Text)
    Read.Problem = displayPath(Read.Path) + ": " + toString(Text.takeError());
  else if (nestsTooDeeply(*Text))
    Read.Problem = displayPath(Read.Path) + ": it nests too deeply";
  else
    Reader(*Text, Read).run();
  return Read;
}

std::shared_ptr<const ProjectFile> ProjectFiles::atOrAbove(StringRef Folder) {
  if (auto Known = OfFolder.lookup(Folder))
    return Known;
  std::shared_ptr<const ProjectFile> Found;
  if (!Folder.empty() && sys::fs::exists(joinPath(Folder, ProjectFileName)))
    Found = std::make_shared<ProjectFile>(readProjectFile(Folder));
  else if (Folder.empty() || sys::fs::exists(joinPath(Folder, ".git")))
    Found = std::make_shared<ProjectFile>();
  else
    Found = atOrAbove(sys::path::parent_path(Folder));
  return OfFolder[Folder] = Found;
}

const ProjectFile &ProjectFiles::of(StringRef File) {
  return *atOrAbove(sys::path::parent_path(File));
}

} // namespace cudalint
