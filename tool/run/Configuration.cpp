#include "tool/run/Configuration.h"
#include "checks/Catalog.h"
#include "clang-tidy/ClangTidyOptions.h"
#include "clang-tidy/GlobList.h"
#include "tool/load/Paths.h"
#include "llvm/Support/SourceMgr.h"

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

} // namespace

Configuration::Configuration(std::string CommandLineGlobs)
    : CommandLineGlobs(std::move(CommandLineGlobs)) {
  auto Read = [this](MemoryBufferRef File) -> ClangTidyOptions {
    std::string Complaint;
    ErrorOr<ClangTidyOptions> Options =
        parseConfigurationWithDiags(File, [&](const SMDiagnostic &D) {
          if (Complaint.empty())
            Complaint = (Twine(D.getLineNo()) + ": " + D.getMessage()).str();
        });
    if (Options)
      return *Options;
    // A file written for another clang-tidy is no concern of this tool.
    if (File.getBuffer().contains(Family))
      Problem = displayPath(File.getBufferIdentifier()) + ":" + Complaint;
    return {};
  };
  Provider = std::make_unique<TidyFiles>(Read);
}

Configuration::~Configuration() = default;

Expected<CheckSettings> Configuration::forFile(StringRef File) {
  ClangTidyOptions Project = Provider->getOptions(File);
  if (!Problem.empty())
    return createStringError(Problem);

  std::string Globs;
  for (const Check &C : allChecks())
    if (C.OnByDefault)
      Globs += (C.Name + ",").str();
  SmallVector<StringRef> ProjectGlobs;
  if (Project.Checks)
    SplitString(*Project.Checks, ProjectGlobs, ",\n");
  for (StringRef Glob : ProjectGlobs)
    if (Glob.contains(Family))
      Globs += (Glob + ",").str();
  Globs += CommandLineGlobs;

  CheckSettings Settings;
  GlobList Selection(Globs);
  for (const Check &C : allChecks())
    if (Selection.contains(C.Name))
      Settings.Enabled.insert(C.Name.str());
  for (const auto &Option : Project.CheckOptions)
    if (Option.getKey().starts_with(Family))
      Settings.Options[Option.getKey().str()] = Option.getValue().Value;
  return Settings;
}

} // namespace cudalint
