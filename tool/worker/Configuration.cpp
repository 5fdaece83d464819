#include "tool/worker/Configuration.h"
#include "checks/Catalog.h"
#include "checks/check/CheckOptions.h"
#include "checks/check/Suggestion.h"
#include "clang-tidy/ClangTidyOptions.h"
#include "clang-tidy/GlobList.h"
#include "tool/support/InputFile.h"
#include "tool/support/Paths.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/YAMLParser.h"

using namespace llvm;
using namespace clang::tidy;

namespace cudalint {
namespace {

constexpr StringRef Family = "cuda-";

/// clang-tidy's search for `.clang-tidy` files, with another reader.
class TidyFiles : public FileOptionsProvider {
public:
  explicit TidyFiles(ConfigFileHandler::second_type Read)
      : FileOptionsProvider({}, {}, {}) {
    ConfigHandlers = {{".clang-tidy", std::move(Read)}};
  }
};

SmallVector<StringRef> splitGlobs(StringRef List) {
  SmallVector<StringRef> Globs;
  SplitString(List, Globs, ",\n");
  for (StringRef &Glob : Globs)
    Glob = Glob.trim();
  erase(Globs, "");
  return Globs;
}

StringRef withoutSign(StringRef Glob) { return Glob.ltrim("- "); }

/// Whether a name in a `.clang-tidy` is meant for this tool, even if the family
/// is what is misspelt. Clang has warnings with `cuda-` further on.
bool isOurs(StringRef Name) {
  return Name.starts_with(Family) || any_of(allChecks(), [&](const Check &C) {
           return Name.split('.').first.edit_distance(C.Name) <= 2;
         });
}

std::string refusalOfGlob(StringRef Glob) {
  const GlobList Pattern(Glob);
  std::vector<std::string> Known;
  for (const Check &C : allChecks()) {
    if (Pattern.contains(C.Name))
      return "";
    Known.push_back(C.Name.str());
    if (Glob.contains('*') || Glob.count('-') < 2)
      Known.push_back(C.Name.rsplit('-').first.str() + "-*");
  }
  Known.push_back(Family.str() + "*");
  const SmallVector<StringRef> Names(Known.begin(), Known.end());
  return (Glob.contains('*') ? "no check matches '" : "there is no check '") +
         Glob.str() + "'; " +
         didYouMean(Glob, Names).value_or("--list-checks lists them");
}

/// The first mistake in what a `.clang-tidy` says to this tool, as "line:
/// what". Empty if there is none.
std::string mistakeIn(const ClangTidyOptions &Options, StringRef Text) {
  std::map<size_t, std::string> Mistakes;
  const auto Add = [&](StringRef Name, std::string Refusal) {
    if (!Refusal.empty())
      Mistakes.emplace(Text.find(Name), std::move(Refusal));
  };
  const std::string Globs =
      Options.Checks.value_or("") + "," + Options.WarningsAsErrors.value_or("");
  for (StringRef Signed : splitGlobs(Globs))
    if (const StringRef Glob = withoutSign(Signed); isOurs(Glob))
      Add(Glob, refusalOfGlob(Glob));
  for (const auto &Option : Options.CheckOptions)
    if (isOurs(Option.getKey()))
      Add(Option.getKey(),
          problemWithOption(Option.getKey(), Option.getValue().Value));
  if (Mistakes.empty())
    return "";
  const auto &[Offset, First] = *Mistakes.begin();
  return std::to_string(Text.take_front(Offset).count('\n') + 1) + ": " + First;
}

/// Whether a key is one that this tool reads, or may be meant as one.
bool isOurKey(StringRef Key) {
  constexpr StringRef Keys[] = {
      "Checks",          "CheckOptions",        "ExtraArgs",
      "ExtraArgsBefore", "InheritParentConfig", "WarningsAsErrors"};
  return Key.starts_with(Family) || any_of(Keys, [&](StringRef Known) {
           return Key.edit_distance_insensitive(Known) <= 2;
         });
}

/// Blanks all other keys, which differ between versions of clang-tidy.
std::string withOurKeysOnly(const std::string &Text) {
  SourceMgr Sources;
  Sources.setDiagHandler([](const SMDiagnostic &, void *) {});
  yaml::Stream Stream(Text, Sources);
  std::vector<std::pair<size_t, bool>> Starts;
  if (auto *Top =
          dyn_cast_or_null<yaml::MappingNode>(Stream.begin()->getRoot()))
    for (yaml::KeyValueNode &Entry : *Top)
      if (auto *Key = dyn_cast_or_null<yaml::ScalarNode>(Entry.getKey()))
        Starts.emplace_back(Key->getRawValue().data() - Text.data(),
                            isOurKey(Key->getRawValue().trim("'\"")));
  if (Stream.failed() || Starts.empty())
    return Text;
  const bool IsInBraces =
      StringRef(Text).take_front(Starts.front().first).rtrim().ends_with("{");
  Starts.emplace_back(IsInBraces ? Text.rfind('}') : Text.size(), true);
  std::string Result = Text;
  for (const auto &[Here, Next] : zip(Starts, drop_begin(Starts)))
    for (size_t At = Here.first; !Here.second && At < Next.first; ++At)
      if (At < Result.size() && !isSpace(Result[At]))
        Result[At] = ' ';
  return Result;
}

/// An error starts with the number of a line.
Expected<ClangTidyOptions> readTidyFile(MemoryBufferRef File) {
  std::string Text = decodeText(File.getBuffer());
  const bool IsTooDeep = nestsTooDeeply(Text);
  if (!IsTooDeep)
    Text = withOurKeysOnly(Text);
  std::string Complaint;
  if (IsTooDeep) {
    Complaint = "1: it nests too deeply";
  } else if (ErrorOr<ClangTidyOptions> Options = parseConfigurationWithDiags(
                 {Text, File.getBufferIdentifier()},
                 [&](const SMDiagnostic &D) {
                   if (Complaint.empty())
                     Complaint =
                         (Twine(D.getLineNo()) + ": " + D.getMessage()).str();
                 })) {
    if (const std::string Mistake = mistakeIn(*Options, Text); !Mistake.empty())
      return createStringError(Mistake);
    return *Options;
  }
  // A file that names no check of this tool is no concern of it. Flags and
  // paths such as `--cuda-host-only` name none.
  if (!Regex("(^|[^-[:alnum:]_/.])-?cuda-").match(Text))
    return ClangTidyOptions();
  return createStringError(Complaint);
}

} // namespace

std::string refusalOfGlobs(StringRef List) {
  for (StringRef Glob : splitGlobs(List))
    if (std::string Refusal = refusalOfGlob(withoutSign(Glob));
        !Refusal.empty())
      return Refusal;
  return "";
}

std::string mistakeIn(const ProjectFile &Project) {
  if (!Project.Problem.empty())
    return Project.Problem;
  const std::string Refusal = refusalOfGlobs(Project.Checks);
  return Refusal.empty() ? "" : displayPath(Project.Path) + ": " + Refusal;
}

std::set<std::string> enabledChecks(const ProjectFile &Project,
                                    StringRef TidyGlobs, StringRef Overrides) {
  std::string Globs;
  for (const Check &C : allChecks())
    if (C.OnByDefault)
      Globs += (C.Name + ",").str();
  Globs += Project.Checks + ",";
  for (StringRef Glob : splitGlobs(TidyGlobs))
    if (Glob.contains(Family))
      Globs += (Glob + ",").str();
  const GlobList Selection(Globs + Overrides.str());
  std::set<std::string> Enabled;
  for (const Check &C : allChecks())
    if (Selection.contains(C.Name))
      Enabled.insert(C.Name.str());
  return Enabled;
}

Configuration::Configuration(std::string CommandLineGlobs,
                             std::string Threshold)
    : CommandLineGlobs(std::move(CommandLineGlobs)),
      Threshold(std::move(Threshold)) {
  auto Read = [this](MemoryBufferRef File) -> ClangTidyOptions {
    Expected<ClangTidyOptions> Options = readTidyFile(File);
    if (Options)
      return *Options;
    Problem = displayPath(File.getBufferIdentifier()) + ":" +
              toString(Options.takeError());
    return {};
  };
  Provider = std::make_unique<TidyFiles>(Read);
}

Configuration::~Configuration() = default;

Expected<CheckSettings> Configuration::forFile(StringRef File) {
  const StringRef Folder = sys::path::parent_path(File);
  if (const auto Known = OfFolder.find(Folder); Known != OfFolder.end())
    return Known->second;
  ClangTidyOptions Project = Provider->getOptions(File);
  if (!Problem.empty())
    return createStringError(Problem);
  if (const std::string Mistake = mistakeIn(Projects.of(File));
      !Mistake.empty())
    return createStringError(Mistake);

  CheckSettings Settings{enabledChecks(
      Projects.of(File), Project.Checks.value_or(""), CommandLineGlobs)};
  for (const auto &Option : Project.CheckOptions)
    if (Option.getKey().starts_with(Family))
      Settings.Options[Option.getKey().str()] = Option.getValue().Value;
  for (const Check &C : allChecks())
    for (const CheckOption &Option : C.Options)
      if (Option.Name == ThresholdOption && !Threshold.empty())
        Settings.Options[(C.Name + "." + Option.Name).str()] = Threshold;
  return OfFolder[Folder] = Settings;
}

bool Configuration::isError(StringRef File, StringRef Check) {
  return GlobList(Provider->getOptions(File).WarningsAsErrors.value_or(""))
      .contains(Check);
}

std::pair<std::vector<std::string>, std::vector<std::string>>
Configuration::extraArguments(StringRef File) {
  const ClangTidyOptions Project = Provider->getOptions(File);
  return {Project.ExtraArgsBefore.value_or(ClangTidyOptions::ArgList()),
          Project.ExtraArgs.value_or(ClangTidyOptions::ArgList())};
}

} // namespace cudalint
