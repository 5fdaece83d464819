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
  /// Empty for a value that is left out.
  std::string scalar(yaml::Node &Value) {
    SmallString<64> Storage;
    if (auto *Block = dyn_cast<yaml::BlockScalarNode>(&Value))
      return Block->getValue().trim().str();
    // YAML takes `!keep.cu` for a tag, and `*.cu` for an alias.
    if (!Value.getRawTag().empty() ||
        !isa<yaml::ScalarNode, yaml::NullNode>(Value))
      Stream.printError(
          Name ? Name : &Value,
          "expected one value; quote it if it starts with '*' or '!'");
    auto *Plain = dyn_cast<yaml::ScalarNode>(&Value);
    return !Plain ||
                   is_contained<StringRef>({"~", "null"}, Plain->getRawValue())
               ? ""
               : Plain->getValue(Storage).str();
  }

  /// One value is a list with commas or line ends between.
  std::vector<std::string> list(yaml::Node &Value) {
    std::vector<std::string> Items;
    if (auto *Sequence = dyn_cast<yaml::SequenceNode>(&Value)) {
      for (yaml::Node &Item : *Sequence)
        Items.push_back(scalar(Item));
    } else {
      const std::string Text = scalar(Value);
      SmallVector<StringRef> Parts;
      SplitString(Text, Parts, ",\n");
      for (const StringRef Part : Parts)
        Items.push_back(Part.trim().str());
    }
    erase(Items, "");
    return Items;
  }

  void read(yaml::KeyValueNode &Entry) {
    static constexpr StringRef Keys[] = {"checks", "exclude", "flags",
                                         "min-impact", "baseline"};
    Name = Entry.getKey();
    const std::string Key = Name ? scalar(*Name) : "";
    yaml::Node *Value = Entry.getValue();
    if (!Name || !Value)
      return;
    if (!Seen.insert(Key).second) {
      Stream.printError(Name, "'" + Key + "' is given twice");
    } else if (Key == "checks") {
      Into.Checks = join(list(*Value), ",");
    } else if (Key == "exclude") {
      for (const StringRef Pattern : list(*Value))
        Into.Excluded.add(Pattern.drop_front(Pattern.starts_with("./")));
    } else if (Key == "flags") {
      readFlags(*Value);
    } else if (Key == "min-impact") {
      if (const std::string Level = scalar(*Value);
          Level == "low" || Level == "high")
        Into.MinImpact = Level == "high" ? Impact::High : Impact::Low;
      else if (!Level.empty())
        Stream.printError(Name, noSuch("impact", Level, {"low", "high"}));
    } else if (Key == "baseline") {
      if (const std::string File = scalar(*Value); !File.empty())
        Into.Baseline = canonicalPath(File, Into.Folder);
    } else {
      Stream.printError(Name, noSuch("key", Key, Keys));
    }
  }

  /// A list has a flag in each item, and one value is a command line.
  void readFlags(yaml::Node &Value) {
    if (!isa<yaml::SequenceNode>(Value)) {
      BumpPtrAllocator Storage;
      StringSaver Saver(Storage);
      SmallVector<const char *> Words;
      cl::TokenizeGNUCommandLine(scalar(Value), Saver, Words);
      return Into.Flags.assign(Words.begin(), Words.end());
    }
    static constexpr StringRef TakeAValue[] = {
        "-I", "-D", "-U", "-include", "-isystem", "-iquote", "-arch", "-x"};
    for (const StringRef Item : list(Value))
      if (const auto [Flag, Rest] = Item.split(' ');
          !Rest.empty() && is_contained(TakeAValue, Flag))
        append_values(Into.Flags, Flag.str(), Rest.ltrim().str());
      else
        Into.Flags.push_back(Item.str());
  }

  ProjectFile &Into;
  SourceMgr Sources;
  yaml::Stream Stream;
  StringSet<> Seen;
  /// The key that is being read.
  yaml::Node *Name = nullptr;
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
  else if (const std::string Misnamed =
               joinPath(Folder, ".cuda-access-lint.yml");
           !Folder.empty() && sys::fs::exists(Misnamed))
    Found = std::make_shared<ProjectFile>(
        ProjectFile{.Problem = displayPath(Misnamed) + ": rename it to " +
                               ProjectFileName.str()});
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
