#include "tool/parse/precompiled/PreludeCache.h"
#include "tool/parse/dialect/ClangCommand.h"
#include "tool/parse/dialect/EmbeddedHeaders.h"
#include "tool/support/Paths.h"
#include "clang/Basic/Version.h"
#include "clang/Frontend/CompilerInstance.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace cudalint {
namespace {

/// Goes up with each change in how a header is built or stored.
constexpr StringRef FormatVersion = "3";

std::string librarySourcePath() {
  return joinPath(EmbeddedIncludeDir, "cudalint_libraries.h");
}

std::optional<Precompiled> ifCurrent(std::optional<CacheEntry> Entry) {
  auto Found = Entry ? Precompiled::unpack(std::move(*Entry)) : std::nullopt;
  if (Found && !ProbeChecker().allStand(Found->probes()))
    return std::nullopt;
  return Found;
}

std::string keyOf(ArrayRef<std::string> Arguments,
                  clang::CompilerInstance &Compiler) {
  std::string Key = FormatVersion.str() + clang::getClangFullVersion() +
                    join(Arguments, "\n") + includeEnvironment();
  for (const EmbeddedHeader &Header : embeddedHeaders())
    Key += Header.Text;
  // A newly installed GCC changes the search path, and no file or flag.
  for (const auto &Entry : Compiler.getHeaderSearchOpts().UserEntries)
    Key += "\n" + Entry.Path;
  return Key;
}

/// Opens the lock of the first entry whose folder can be written. Gives -1 if
/// none can.
int openLock(ArrayRef<std::string> Paths) {
  for (const std::string &Path : Paths)
    if (int File = -1;
        !Path.empty() &&
        !sys::fs::create_directories(sys::path::parent_path(Path)) &&
        !sys::fs::openFileForWrite(Path + ".lock", File,
                                   sys::fs::CD_OpenAlways))
      return File;
  return -1;
}

} // namespace

PrecompiledPrelude::PrecompiledPrelude(ArrayRef<std::string> Shared,
                                       StringRef CacheDir, StringRef SpareDir,
                                       Readers For)
    : Shared(Shared), CacheDir(CacheDir), SpareDir(SpareDir), For(For) {
  Prelude = obtain(preludePath(), "");
  if (Prelude && Prelude->header().empty())
    Prelude.reset();
}

void PrecompiledPrelude::addLibraries(ArrayRef<std::string> Headers) {
  dropLibraries();
  if (!Prelude || Headers.empty())
    return;
  LibraryHeaders = Headers;
  LibrarySource.clear();
  for (const std::string &Header : Headers)
    LibrarySource += "#include <" + Header + ">\n";
  Libraries = obtain(librarySourcePath(),
                     LibrarySource + utostr(hashContents(Prelude->header())));
  if (Libraries && Libraries->header().empty())
    Libraries.reset();
}

void PrecompiledPrelude::addTo(std::vector<std::string> &Arguments,
                               SourceFileSystem &Files,
                               FileProbes &Probes) const {
  std::string Last;
  auto Add = [&](const Precompiled &Layer, StringRef Name) {
    Last = joinPath(EmbeddedIncludeDir, Name);
    Files.addVirtualFile(Last, Layer.header());
    Probes.merge(Layer.probes());
  };
  if (!LibrarySource.empty())
    Files.addVirtualFile(librarySourcePath(), LibrarySource);
  if (Prelude)
    Add(*Prelude, "prelude.pch");
  if (Libraries)
    Add(*Libraries, "libraries.pch");
  if (Prelude)
    append_values(Arguments, "-Xclang", "-include-pch", "-Xclang", Last);
}

/// Precompiles `Source` on top of what this object holds so far.
std::optional<Precompiled>
PrecompiledPrelude::obtain(StringRef Source, StringRef ExtraKey) const {
  std::vector<std::string> Arguments = Shared;
  Overlay None;
  auto Files = makeIntrusiveRefCnt<SourceFileSystem>(None);
  FileProbes Unwanted;
  addTo(Arguments, *Files, Unwanted);
  Arguments.push_back(Source.str());
  clang::DiagnosticConsumer CountErrors;
  auto Compiler =
      expectedToOptional(makeCompiler(Arguments, Files, CountErrors));
  if (!Compiler)
    return std::nullopt;

  std::string Key = keyOf(Arguments, **Compiler) + ExtraKey.str();
  const StringRef Kind = Prelude ? "libraries" : "prelude";
  const std::string Path = cacheEntryPath(CacheDir, Kind, Key);
  const std::string Spare = cacheEntryPath(SpareDir, Kind, Key);
  auto Stored = [&] {
    auto Found = ifCurrent(readCacheEntry(Spare));
    return Found ? std::move(Found) : ifCurrent(readCacheEntry(Path));
  };
  if (auto Found = Stored())
    return Found;
  // The system lets go of the lock if this process dies.
  int Lock = openLock({Path, Spare});
  if (Lock < 0)
    return std::nullopt;
  const scope_exit Unlock([&] { std::ignore = sys::fs::closeFile(Lock); });
  // To parse the libraries once is quicker than to wait for them. Where the
  // file system has no locks, a header may be built twice.
  if (!Prelude || For == Readers::Many)
    std::ignore = sys::fs::lockFile(Lock);
  else if (sys::fs::tryLockFile(Lock))
    return std::nullopt;
  if (auto Found = Stored())
    return Found;

  std::string Entry = Precompiled::build(**Compiler, Files);
  pruneCacheDir(CacheDir);
  if (!writeCacheEntry(Path, Entry))
    writeCacheEntry(Spare, Entry);
  auto Storage = MemoryBuffer::getMemBufferCopy(Entry);
  StringRef Bytes = Storage->getBuffer();
  return Precompiled::unpack({std::move(Storage), Bytes});
}

} // namespace cudalint
