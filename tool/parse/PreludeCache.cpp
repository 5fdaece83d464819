// An entry is one file, replaced by renaming:
//
//   precompiled header | paths of its inputs | Trailer

#include "tool/parse/PreludeCache.h"
#include "tool/load/Paths.h"
#include "tool/parse/ClangCommand.h"
#include "tool/parse/EmbeddedHeaders.h"
#include "tool/parse/SourceFileSystem.h"
#include "clang/Basic/Version.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendActions.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CachePruning.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include <cstring>

using namespace llvm;

namespace cudalint {
namespace {

struct Trailer {
  uint64_t HeaderSize;
  uint64_t HeaderHash;
  uint64_t InputStamp;
};

/// Changes when any of the files, one a line, changes in size or time.
uint64_t stampOf(StringRef Paths) {
  std::string Stamps = Paths.str();
  for (StringRef Path : split(Paths, '\n'))
    if (sys::fs::file_status Status; !sys::fs::status(Path, Status))
      Stamps +=
          utostr(Status.getSize()) + " " +
          itostr(Status.getLastModificationTime().time_since_epoch().count());
  return hashContents(Stamps);
}

std::string keyOf(ArrayRef<std::string> Shared) {
  std::string Key = clang::getClangFullVersion() + join(Shared, "\n");
  for (const EmbeddedHeader &Header : embeddedHeaders())
    Key += Header.Text;
  for (StringRef Name : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"})
    Key += "\n" + sys::Process::GetEnv(Name).value_or("");
  return Key;
}

std::optional<PrecompiledPrelude> read(StringRef Path) {
  auto Storage = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                       /*RequiresNullTerminator=*/false);
  if (!Storage || (*Storage)->getBufferSize() < sizeof(Trailer))
    return std::nullopt;
  StringRef Body = (*Storage)->getBuffer().drop_back(sizeof(Trailer));
  Trailer End;
  std::memcpy(&End, Body.end(), sizeof(End));
  StringRef Header = Body.take_front(End.HeaderSize);
  if (hashContents(Header) != End.HeaderHash ||
      stampOf(Body.drop_front(Header.size())) != End.InputStamp)
    return std::nullopt;
  return PrecompiledPrelude{std::move(*Storage), Header};
}

void build(clang::CompilerInstance &Compiler, StringRef Path) {
  std::string Scratch = (Path + ".part").str();
  FileRemover Remover(Scratch);
  Compiler.getFrontendOpts().OutputFile = Scratch;
  Compiler.getFrontendOpts().ProgramAction = clang::frontend::GeneratePCH;
  clang::GeneratePCHAction Action;
  if (!Compiler.ExecuteAction(Action))
    return;
  auto Header = MemoryBuffer::getFile(Scratch);
  if (!Header)
    return;

  std::string Inputs;
  const clang::SourceManager &Sources = Compiler.getSourceManager();
  for (auto It = Sources.fileinfo_begin(); It != Sources.fileinfo_end(); ++It)
    Inputs += (It->first.getName() + "\n").str();
  StringRef Bytes = (*Header)->getBuffer();
  Trailer End{Bytes.size(), hashContents(Bytes), stampOf(Inputs)};
  consumeError(writeToOutput(Path, [&](raw_ostream &Out) {
    Out << Bytes << Inputs;
    Out.write(reinterpret_cast<const char *>(&End), sizeof(End));
    return Error::success();
  }));
}

} // namespace

std::string defaultCacheDir() {
  SmallString<128> Dir;
  if (!sys::path::cache_directory(Dir) || !sys::path::is_absolute(Dir))
    return "";
  return joinPath(Dir, "cuda-access-lint");
}

std::optional<PrecompiledPrelude>
precompiledPrelude(ArrayRef<std::string> Shared, StringRef CacheDir) {
  std::vector<std::string> Arguments = Shared;
  Arguments.push_back(preludePath());
  Overlay None;
  clang::DiagnosticConsumer CountErrors;
  auto Compiler = expectedToOptional(makeCompiler(
      Arguments, makeIntrusiveRefCnt<SourceFileSystem>(None), CountErrors));
  if (!Compiler)
    return std::nullopt;

  // A newly installed GCC changes the search path, and no file or flag.
  std::string Key = keyOf(Shared);
  for (const auto &Entry : (*Compiler)->getHeaderSearchOpts().UserEntries)
    Key += "\n" + Entry.Path;
  // LLVM prunes only files that begin with this prefix.
  std::string Path =
      joinPath(CacheDir, "llvmcache-prelude-" + utohexstr(hashContents(Key)));
  if (std::optional<PrecompiledPrelude> Stored = read(Path))
    return Stored;

  int Lock = -1;
  if (sys::fs::create_directories(CacheDir) ||
      sys::fs::openFileForWrite(Path + ".lock", Lock, sys::fs::CD_OpenAlways))
    return std::nullopt;
  scope_exit Unlock([&] { sys::fs::closeFile(Lock); });
  if (sys::fs::lockFile(Lock))
    return std::nullopt;
  if (std::optional<PrecompiledPrelude> Stored = read(Path))
    return Stored;

  CachePruningPolicy Policy;
  Policy.Expiration = std::chrono::days(30);
  Policy.MaxSizeBytes = 500'000'000;
  pruneCache(CacheDir, Policy);
  build(**Compiler, Path);
  return read(Path);
}

} // namespace cudalint
