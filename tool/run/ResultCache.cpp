// The keys take structs apart with structured bindings, so that a new member
// does not compile until it is either put in the key or left out on purpose.

#include "tool/run/ResultCache.h"
#include "tool/support/Archive.h"
#include "tool/support/BuildIdentity.h"
#include "tool/support/CacheFolder.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Compression.h"

using namespace llvm;

namespace cudalint {
namespace {

constexpr unsigned FormatVersion = 1;

/// What a result depends on and a summary does not. The imports are not known
/// before the summary is, so the entry holds them for its reader to compare.
std::string checkKeyOf(const LintedUnit &U, const Extras &Wanted) {
  const auto &[AccessTables, Harnesses, Fixes, NeverCached] = Wanted;
  return serialise(U.Input.OnlyFor, U.Input.NoGuessesIn, U.Checks, AccessTables,
                   Harnesses, Fixes);
}

std::string keyOf(const LintSettings &Settings) {
  const Toolkit &Kit = Settings.Parse.Kit;
  // A newly installed GCC changes the search path, and no file or flag.
  const auto SystemDirs = expectedToOptional(systemIncludeDirs(Kit));
  return serialise(FormatVersion, buildIdentity(),
                   clangCommand({}, Kit, Pass::Device).Shared,
                   SystemDirs.value_or(std::vector<std::string>()),
                   includeEnvironment(), Settings.Parse.Shortcuts);
}

/// The probes, mostly paths of system headers, are the bulk of an entry.
struct Entry {
  /// The size of the probes before compression. Zero if there was none.
  uint64_t PlainSize = 0;
  std::string Probes;
  UnitResult Result;

  void fields(auto &Visit) { Visit(PlainSize, Probes, Result); }

  void compress() {
    if (!compression::zstd::isAvailable())
      return;
    SmallVector<uint8_t, 0> Packed;
    compression::zstd::compress(arrayRefFromStringRef(Probes), Packed,
                                compression::zstd::BestSpeedCompression);
    PlainSize = Probes.size();
    Probes = toStringRef(Packed);
  }

  bool decompress() {
    if (PlainSize == 0)
      return true;
    SmallVector<uint8_t, 0> Plain;
    if (errorToBool(compression::zstd::decompress(arrayRefFromStringRef(Probes),
                                                  Plain, PlainSize)))
      return false;
    Probes = toStringRef(Plain);
    return true;
  }
};

} // namespace

std::string parseKeyOf(const Unit &U) {
  // `MayRead` and `Libraries` change only how long a run takes.
  const auto &[File, Lang, Flags, GuessedDirs, Respelled, MayRead, OnlyFor,
               NoGuessesIn, Libraries, Problem] = U;
  return serialise(File, Lang, Flags, GuessedDirs, Respelled, Problem);
}

ResultCache::ResultCache(const LintSettings &Settings)
    : CacheDir(Settings.Parse.CacheDir), RunKey(keyOf(Settings)),
      Wanted(Settings.Wanted) {}

std::string ResultCache::pathOf(const LintedUnit &U, bool OfSummary) const {
  const std::string Key = RunKey + parseKeyOf(U.Input);
  return OfSummary
             ? cacheEntryPath(CacheDir, "summary", Key)
             : cacheEntryPath(CacheDir, "result", Key + checkKeyOf(U, Wanted));
}

std::optional<UnitResult> ResultCache::find(const LintedUnit &U) {
  std::optional<CacheEntry> Stored = readCacheEntry(pathOf(U, U.IsSummaryOnly));
  if (!Stored)
    return std::nullopt;
  std::optional<Entry> Found = deserialise<Entry>(Stored->Bytes);
  if (!Found || !Found->decompress() || !Checker.allStand(Found->Probes))
    return std::nullopt;
  return std::move(Found->Result);
}

void ResultCache::store(const LintedUnit &U, const UnitResult &Result,
                        const FileProbes &Probes) const {
  if (!Result.Failure.empty())
    return;
  Entry New{.Probes = Probes.serialise(),
            .Result = {.Files = Result.Files, .Summary = Result.Summary}};
  New.compress();
  if (U.IsSummaryOnly || !Result.Summary.Exports.empty())
    writeCacheEntry(pathOf(U, /*OfSummary=*/true), serialise(New));
  New.Result = Result;
  if (!U.IsSummaryOnly)
    writeCacheEntry(pathOf(U, /*OfSummary=*/false), serialise(std::move(New)));
}

} // namespace cudalint
