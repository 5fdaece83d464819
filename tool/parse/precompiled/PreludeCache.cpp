#include "tool/parse/precompiled/PreludeCache.h"
#include "tool/parse/dialect/ClangCommand.h"
#include "tool/parse/dialect/EmbeddedHeaders.h"
#include "tool/parse/precompiled/ScratchCache.h"
#include "tool/support/Paths.h"
#include "clang/Basic/Version.h"
#include "clang/Frontend/CompilerInstance.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace cudalint {
namespace {

/// Goes up with each change in how a header is built or stored.
constexpr StringRef FormatVersion = "2";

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

/// The right to build an entry. The system ends it if the process dies.
class BuildLock {
public:
  BuildLock(StringRef EntryPath, ScratchCache *Scratch, bool Wait) {
    OwnsFile =
        !EntryPath.empty() &&
        !sys::fs::create_directories(sys::path::parent_path(EntryPath)) &&
        !sys::fs::openFileForWrite(EntryPath + ".lock", File,
                                   sys::fs::CD_OpenAlways);
    if (!OwnsFile)
      File = Scratch ? Scratch->descriptor() : -1;
    std::error_code Code =
        Wait ? sys::fs::lockFile(File) : sys::fs::tryLockFile(File);
    // Where the file system has no locks, some work is done twice.
    IsHeld = !Code || (OwnsFile && Wait);
  }
  BuildLock(const BuildLock &) = delete;
  ~BuildLock() {
    std::ignore =
        OwnsFile ? sys::fs::closeFile(File) : sys::fs::unlockFile(File);
  }

  bool isHeld() const { return IsHeld; }

private:
  int File = -1;
  bool OwnsFile, IsHeld;
};

} // namespace

PrecompiledPrelude::PrecompiledPrelude(ArrayRef<std::string> Shared,
                                       StringRef CacheDir,
                                       ScratchCache *Scratch)
    : Shared(Shared), CacheDir(CacheDir), Scratch(Scratch) {
  Prelude = obtain(preludePath(), "");
  if (Prelude && Prelude->header().empty())
    Prelude.reset();
}

void PrecompiledPrelude::addLibraries(ArrayRef<std::string> Headers) {
  if (!Prelude || Headers.empty())
    return;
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
  std::string Path =
      cacheEntryPath(CacheDir, Prelude ? "libraries" : "prelude", Key);
  auto Stored = [&] {
    auto Found = Scratch ? ifCurrent(Scratch->find(Key)) : std::nullopt;
    return Found ? std::move(Found) : ifCurrent(readCacheEntry(Path));
  };
  if (auto Found = Stored())
    return Found;
  // To parse the libraries is quicker than to wait for them.
  BuildLock Lock(Path, Scratch, /*Wait=*/!Prelude);
  if (!Lock.isHeld())
    return std::nullopt;
  if (auto Found = Stored())
    return Found;

  std::string Entry = Precompiled::build(**Compiler, Files);
  pruneCacheDir(CacheDir);
  if (!writeCacheEntry(Path, Entry) && Scratch)
    Scratch->add(Key, Entry);
  auto Storage = MemoryBuffer::getMemBufferCopy(Entry);
  StringRef Bytes = Storage->getBuffer();
  return Precompiled::unpack({std::move(Storage), Bytes});
}

} // namespace cudalint
