#include "tool/parse/dialect/ClangCommand.h"
#include "tool/parse/dialect/EmbeddedHeaders.h"
#include "tool/parse/dialect/SourceFileSystem.h"
#include "tool/support/Paths.h"
#include "clang/Basic/OffloadArch.h"
#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/TextDiagnosticBuffer.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/Support/Process.h"

using namespace clang;
using llvm::append_values;

namespace cudalint {

constexpr StringRef DefaultArchitecture = "90";

/// How the names of macros begin that system or toolkit headers test.
constexpr StringRef PreludeMacroPrefixes[] = {"_", "CUDA_", "CUDART_",
                                              "NDEBUG"};

static bool affectsPrelude(StringRef MacroFlag) {
  return any_of(PreludeMacroPrefixes, [&](StringRef Prefix) {
    return MacroFlag.drop_front(2).starts_with(Prefix);
  });
}

static std::string standardOf(const Unit &U) {
  StringRef Named = U.Flags.Standard;
  if (U.Lang == Language::C)
    return Named.empty() || Named.contains("++") ? "gnu17" : Named.str();
  StringRef Year = Named.split("++").second;
  // The headers of CUDA 13 need C++17, which reads older code well enough.
  if (llvm::is_contained({"", "98", "03", "0x", "11", "1y", "14"}, Year))
    Year = "17";
  return ("gnu++" + Year).str();
}

/// The architecture itself if Clang has it, else the nearest one below.
static std::string knownArchitecture(StringRef Named) {
  const auto IsKnown = [](const Twine &Name) {
    return IsNVIDIAOffloadArch(StringToOffloadArch(("sm_" + Name).str()));
  };
  if (IsKnown(Named))
    return Named.str();
  constexpr unsigned Highest = 999;
  unsigned Number = 0;
  std::ignore = Named.consumeInteger(10, Number);
  for (Number = std::min(Number, Highest); Number > 0; --Number)
    if (IsKnown(Twine(Number)))
      return std::to_string(Number);
  return DefaultArchitecture.str();
}

/// Gives nvcc's macros their values, whichever architecture Clang is told.
static void addArchitectureMacros(std::vector<std::string> &Flags,
                                  StringRef Named) {
  const std::string Value = "=" + Named.take_while(llvm::isDigit).str() + "0";
  if (knownArchitecture(Named) != Named)
    append_values(Flags, "-U__CUDA_ARCH__", "-D__CUDA_ARCH__" + Value);
  if (Named.ends_with("a"))
    Flags.push_back("-D__CUDA_ARCH_SPECIFIC__" + Value);
  if (Named.ends_with("a") || Named.ends_with("f"))
    Flags.push_back("-D__CUDA_ARCH_FAMILY_SPECIFIC__" + Value);
}

static void addCudaFlags(std::vector<std::string> &Flags, const Unit &U,
                         Pass Side) {
  const StringRef Architecture = U.Flags.Architecture.empty()
                                     ? DefaultArchitecture
                                     : StringRef(U.Flags.Architecture);
  const StringRef Number = Architecture.take_while(llvm::isDigit);
  if (Side == Pass::Device)
    addArchitectureMacros(Flags, Architecture);
  append_values(Flags, "-xcuda",
                Side == Pass::Device ? "--cuda-device-only"
                                     : "--cuda-host-only",
                "--cuda-gpu-arch=sm_" + knownArchitecture(Architecture),
                "-nocudainc", "-nocudalib",
                // No toolkit's layout is needed, so none may have a say.
                ("--cuda-path=" + EmbeddedIncludeDir).str(),
                // Without a version Clang looks for CUDA 8's launch function,
                // and drops every launch.
                "-Xclang", "-target-sdk-version=12.9",
                // Allows launches from kernels.
                "-fgpu-rdc", "-D__CUDACC_RDC__", "-D__CUDACC_EXTENDED_LAMBDA__",
                "-D__CUDACC_RELAXED_CONSTEXPR__",
                ("-D__CUDA_ARCH_LIST__=" + Number + "0").str());
}

std::vector<std::string> toolkitFlags(const Toolkit &Kit) {
  std::vector<std::string> Flags = {"-D__CUDALINT_CUDA_VERSION=" +
                                    std::to_string(Kit.CudaVersion)};
  for (const std::string &Dir : Kit.IncludeDirs)
    append_values(Flags, "-isystem", Dir);
  append_values(Flags, "-idirafter", EmbeddedIncludeDir.str());
  llvm::append_range(Flags, Kit.HostFlags);
  return Flags;
}

ClangCommand clangCommand(const Unit &U, const Toolkit &Kit, Pass Side,
                          Audience For) {
  ClangCommand Command;
  std::vector<std::string> &Shared = Command.Shared, &Own = Command.Own;
  append_values(Shared, "clang", "-fsyntax-only", "--no-default-config",
                "-ferror-limit=0", "-fno-caret-diagnostics",
                "-std=" + standardOf(U));
  // Clang warns of what nvcc accepts, such as `#pragma unroll(4)`.
  if (For == Audience::Editor)
    Shared.emplace_back("-Wno-cuda-compat");
  else
    append_values(Shared, "-resource-dir=" + Kit.ClangResourceDir,
                  "-fno-spell-checking", "-Wno-everything", "-w");
  if (U.Lang == Language::Cuda)
    addCudaFlags(Shared, U, Side);
  else
    Shared.emplace_back(U.Lang == Language::C ? "-xc" : "-xc++");
  llvm::append_range(Shared, toolkitFlags(Kit));
  llvm::append_range(Shared, U.Flags.Dialect);

  for (const std::string &Macro : U.Flags.Macros)
    (affectsPrelude(Macro) ? Shared : Own).push_back(Macro);
  for (const std::string &Dir : U.Flags.QuoteIncludeDirs)
    append_values(Own, "-iquote", Dir);
  for (const std::string &Dir : U.Flags.IncludeDirs)
    append_values(Own, "-I", Dir);
  for (const std::string &Dir : U.Flags.SystemIncludeDirs)
    if (Dir != "/usr/include")
      append_values(Own, "-isystem", Dir);
  for (const std::string &File : U.Flags.ForcedIncludes)
    append_values(Own, "-include", File);
  return Command;
}

std::string preludePath() {
  return joinPath(EmbeddedIncludeDir, "cudalint_prelude.h");
}

Expected<std::unique_ptr<CompilerInstance>>
makeCompiler(ArrayRef<std::string> Arguments,
             IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files,
             DiagnosticConsumer &Diagnostics) {
  std::vector<const char *> Pointers;
  for (const std::string &Argument : Arguments)
    Pointers.push_back(Argument.c_str());
  DiagnosticOptions DriverOptions;
  TextDiagnosticBuffer Driver;
  std::shared_ptr<CompilerInvocation> Invocation = createInvocation(
      Pointers, {.Diags = CompilerInstance::createDiagnostics(
                     *Files, DriverOptions, &Driver, /*ShouldOwnClient=*/false),
                 .VFS = Files});
  if (Driver.err_begin() != Driver.err_end())
    return llvm::createStringError("Clang rejects the flags: " +
                                   Driver.err_begin()->second);
  if (!Invocation)
    return llvm::createStringError("Clang rejects the flags");

  Invocation->getFrontendOpts().DisableFree = false;
  // No result may depend on `__DATE__`, `__TIME__` or `__TIMESTAMP__`.
  Invocation->getPreprocessorOpts().SourceDateEpoch = 0;
  auto Compiler = std::make_unique<CompilerInstance>(std::move(Invocation));
  Compiler->setVirtualFileSystem(std::move(Files));
  Compiler->createDiagnostics(&Diagnostics, /*ShouldOwnClient=*/false);
  // After a fatal error Clang silently stops instantiating templates.
  Compiler->getDiagnostics().setFatalsAsError(true);
  return Compiler;
}

std::string includeEnvironment() {
  std::string Values;
  for (StringRef Name : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"})
    Values += "\n" + llvm::sys::Process::GetEnv(Name).value_or("");
  return Values;
}

Expected<std::vector<std::string>> systemIncludeDirs(const Toolkit &Kit) {
  std::vector<std::string> Arguments =
      clangCommand({}, Kit, Pass::Device).Shared;
  Arguments.push_back(preludePath());
  Overlay None;
  IgnoringDiagConsumer Ignore;
  auto Compiler = makeCompiler(
      Arguments, llvm::makeIntrusiveRefCnt<SourceFileSystem>(None), Ignore);
  if (!Compiler)
    return Compiler.takeError();
  std::vector<std::string> Dirs;
  for (const auto &Entry : (*Compiler)->getHeaderSearchOpts().UserEntries)
    if (!llvm::is_contained(Dirs, Entry.Path))
      Dirs.push_back(Entry.Path);
  return Dirs;
}

} // namespace cudalint
