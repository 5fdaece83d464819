#include "tool/clangd/Commands.h"
#include "tool/clangd/Project.h"
#include "tool/load/CompileDatabase.h"
#include "tool/load/SourceTree.h"
#include "tool/parse/dialect/ClangCommand.h"
#include "tool/support/Paths.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace clang::tooling;

namespace cudalint {
namespace {

constexpr StringRef InferredFrom = "inferred from ";

bool hasCudaExtension(StringRef File) {
  return kindOf(File) == FileKind::Cuda || kindOf(File) == FileKind::CudaHeader;
}

/// The toolkits that the user or the build names, the most binding first. An
/// empty name stands for the usual places.
std::vector<std::string> toolkitPlaces(const CompileCommand &Command,
                                       ArrayRef<std::string> Configured) {
  std::vector<std::string> Places;
  for (ArrayRef<std::string> Flags :
       {Configured, ArrayRef(Command.CommandLine)})
    for (StringRef Flag : reverse(Flags))
      if (Flag.consume_front("--cuda-path="))
        Places.push_back(canonicalPath(Flag, Command.Directory));
  Places.emplace_back();
  if (isNvcc(Command))
    Places.push_back(canonicalPath(
        "../..", canonicalPath(Command.CommandLine[0], Command.Directory)));
  return Places;
}

class CudaLender : public CompilationDatabase {
public:
  CudaLender(const CompilationDatabase &Listed,
             std::unique_ptr<CompilationDatabase> Inferring)
      : Listed(Listed), Inferring(std::move(Inferring)) {
    copy_if(Listed.getAllFiles(), std::back_inserter(CudaFiles),
            hasCudaExtension);
  }

  std::vector<CompileCommand>
  getCompileCommands(StringRef File) const override {
    std::vector<CompileCommand> Commands = Inferring->getCompileCommands(File);
    if (Commands.empty())
      return Commands;
    StringRef Lender = Commands.front().Heuristic;
    if (!Lender.consume_front(InferredFrom))
      return Commands;
    bool NeedsCuda = hasCudaExtension(File) && !CudaFiles.empty();
    std::vector<CompileCommand> Whole = Listed.getCompileCommands(
        NeedsCuda ? *min_element(CudaFiles,
                                 [&](StringRef A, StringRef B) {
                                   return isNearer(A, B, File);
                                 })
                  : canonicalPath(Lender, Commands.front().Directory));
    if (Whole.empty() || !(NeedsCuda || isNvcc(Whole.front())))
      return Commands;
    CompileCommand &Lent = Whole.front();
    if (!isNvcc(Lent))
      return {transferCompileCommand(std::move(Lent), File)};
    Lent.Heuristic = (InferredFrom + Lent.Filename).str();
    Lent.Filename = File;
    return {std::move(Lent)};
  }

  std::vector<std::string> getAllFiles() const override {
    return Inferring->getAllFiles();
  }
  std::vector<CompileCommand> getAllCompileCommands() const override {
    return Inferring->getAllCompileCommands();
  }

private:
  const CompilationDatabase &Listed;
  std::unique_ptr<CompilationDatabase> Inferring;
  std::vector<std::string> CudaFiles;
};

} // namespace

void adaptCommand(CompileCommand &Command, StringRef File,
                  function_ref<std::vector<std::string>()> Configured) {
  if (Command.CommandLine.empty())
    return;
  Project &Files = Project::get();
  Request Wanted{.File = canonicalPath(File),
                 .ByNvcc = isNvcc(Command),
                 .IsListed = Command.Heuristic.empty(),
                 .HasNoDatabase = Command.Heuristic == "clangd fallback"};
  // What was read before a missing options file still serves.
  std::string Trouble;
  if (Error Failure = addFlags(Wanted.Flags, Command.CommandLine,
                               Command.Directory, CommaLists(Wanted.ByNvcc)))
    Trouble = toString(std::move(Failure));
  const ProjectFile Settings = ProjectFiles().of(Wanted.File);
  if (Error Failure = addFlags(Wanted.Flags, Settings.Flags, Settings.Folder,
                               CommaLists::No))
    Trouble = toString(std::move(Failure));
  // A C++ file does not become CUDA by borrowing a command.
  Wanted.Flags.ForcesCuda &= Wanted.IsListed;
  if (!Wanted.ByNvcc && !Wanted.Flags.ForcesCuda &&
      !Files.showsCuda(Wanted.File))
    return;

  std::vector<std::string> Added = Configured();
  Expected<Toolkit> Kit = Files.toolkit(toolkitPlaces(Command, Added));
  if (!Kit) {
    errs() << "cuda-access-clangd: " << File << ": "
           << toString(Kit.takeError()) << '\n';
    return;
  }
  std::optional<EditedUnit> Found = Files.unitOf(Wanted, *Kit);
  if (!Found)
    return;
  if (!Trouble.empty())
    errs() << "cuda-access-clangd: " << File << ": " << Trouble << '\n';

  const Unit &U = Found->Input;
  std::vector<std::string> Line = {Wanted.ByNvcc ? "clang"
                                                 : Command.CommandLine[0]};
  std::vector<std::string> Written;
  // Clang takes a host compiler's flags as they are, warnings and all.
  if (!Wanted.ByNvcc) {
    auto Arguments = ArrayRef(Command.CommandLine).drop_front();
    Written = Arguments.take_until([](StringRef A) { return A == "--"; }).vec();
  }
  for (const std::string &Dir : U.GuessedIncludeDirs)
    append_values(Written, "-idirafter", Dir);
  // A host file that the build compiles needs no help, and may use the names
  // that the prelude declares.
  if (U.Lang == Language::Cuda || (Found->UsesCuda && !Wanted.IsListed))
    append_values(Line, "-include", preludePath());
  append_range(Line, Written);
  if (U.Lang == Language::Cuda || Wanted.ByNvcc || Found->FlagsAreNew ||
      !Settings.Flags.empty()) {
    // Headers that are included by force need have no guard.
    Unit Rest = U;
    if (!Wanted.ByNvcc)
      erase_if(Rest.Flags.ForcedIncludes, [&](const std::string &Header) {
        return is_contained(Wanted.Flags.ForcedIncludes, Header);
      });
    const auto [Shared, Own] =
        clangCommand(Rest, *Kit, Pass::Device, Audience::Editor);
    append_range(Line, drop_begin(Shared));
    append_range(Line, Own);
  } else {
    append_range(Line, toolkitFlags(*Kit));
  }
  if (!Found->Includer.empty())
    append_values(Line, "-include", Found->Includer);
  append_values(Line, "--", File.str());
  Command.CommandLine = std::move(Line);
  Command.Filename = File;
  // Otherwise clangd would prefer the command of an open file that includes it.
  if (Found->UsesCuda)
    Command.Heuristic.clear();
}

std::unique_ptr<CompilationDatabase>
lendCudaCommands(const CompilationDatabase &Listed,
                 std::unique_ptr<CompilationDatabase> Inferring) {
  return std::make_unique<CudaLender>(Listed, std::move(Inferring));
}

} // namespace cudalint
