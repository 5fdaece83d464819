// clangd has no extension point for commands, files, checks or severities, so
// the linker's --wrap puts these functions in front of its own. A mangled name
// spells the parameter types: a clangd that changes them fails to link.

#include "checks/Catalog.h"
#include "tool/clangd/Commands.h"
#include "tool/clangd/Hints.h"
#include "tool/clangd/Selection.h"
#include "tool/parse/dialect/Chevrons.h"
#include "tool/parse/dialect/SourceFileSystem.h"

using namespace clang;
using namespace clang::tooling;

/// Declares clangd's function as `realName`, and ours as `hookName`. A member
/// function takes its object first.
#define HOOK(Result, Name, Parameters, Symbol)                                 \
  Result real##Name Parameters asm("__real_" Symbol);                          \
  Result hook##Name Parameters asm("__wrap_" Symbol)

namespace cudalint {

// clang-format off
HOOK(void, Mangle, (const void *, CompileCommand &, StringRef),
     "_ZNK5clang6clangd14CommandManglerclERNS_7tooling14CompileCommandEN4llvm9StringRefE");
HOOK(std::unique_ptr<CompilationDatabase>, InferCommands, (std::unique_ptr<CompilationDatabase>),
     "_ZN5clang7tooling27inferMissingCompileCommandsESt10unique_ptrINS0_19CompilationDatabaseESt14default_deleteIS2_EE");
HOOK(std::unique_ptr<llvm::vfs::FileSystem>, OpenDisk, (),
     "_ZN4llvm3vfs24createPhysicalFileSystemEv");
HOOK(TidyProvider, CombineProviders, (std::vector<TidyProvider>),
     "_ZN5clang6clangd7combineESt6vectorIN4llvm15unique_functionIKFvRNS_4tidy16ClangTidyOptionsENS2_9StringRefEEEESaIS9_EE");
HOOK(std::optional<bool>, IsFastCheck, (StringRef),
     "_ZN5clang6clangd15isFastTidyCheckEN4llvm9StringRefE");
HOOK(bool, CanApplyEdit, (const void *, StringRef),
     "_ZNK5clang6clangd4Edit10canApplyToEN4llvm9StringRefE");
HOOK(llvm::json::Value, Publish, (const void *),
     "_ZN5clang6clangd6toJSONERKNS0_24PublishDiagnosticsParamsE");
// clang-format on

/// Every command passes through here, and then gets the edits of `.clangd`.
void hookMangle(const void *Mangler, CompileCommand &Command, StringRef File) {
  CompileCommand Bare(Command.Directory, File, {"clang", File.str()}, "");
  adaptCommand(Command, File, [&] {
    realMangle(Mangler, Bare, File);
    return Bare.CommandLine;
  });
  realMangle(Mangler, Command, File);
}

std::unique_ptr<CompilationDatabase>
hookInferCommands(std::unique_ptr<CompilationDatabase> Listed) {
  const CompilationDatabase &Inner = *Listed;
  return lendCudaCommands(Inner, realInferCommands(std::move(Listed)));
}

std::unique_ptr<llvm::vfs::FileSystem> hookOpenDisk() {
  return std::make_unique<EmbeddingFileSystem>(realOpenDisk());
}

TidyProvider hookCombineProviders(std::vector<TidyProvider> Providers) {
  return selectChecksAfter(realCombineProviders(std::move(Providers)));
}

/// clangd runs only the checks that it knows to be fast.
std::optional<bool> hookIsFastCheck(StringRef Name) {
  if (findCheck(Name))
    return true;
  return realIsFastCheck(Name);
}

/// A rename or a refactoring is refused unless the text that was parsed is the
/// editor's. Closed-up chevrons move no other token.
bool hookCanApplyEdit(const void *Edit, StringRef Text) {
  if (realCanApplyEdit(Edit, Text))
    return true;
  std::optional<std::string> Repaired = repairChevrons(Text);
  return Repaired && realCanApplyEdit(Edit, *Repaired);
}

llvm::json::Value hookPublish(const void *Parameters) {
  llvm::json::Value Published = realPublish(Parameters);
  softenLowImpact(Published);
  dropDeadLinks(Published);
  return Published;
}

} // namespace cudalint
