#include "tool/verify/Verdicts.h"
#include "tool/support/InputFile.h"
#include "tool/support/Paths.h"
#include "tool/verify/Bundle.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace cudalint {

static constexpr int64_t NewestVersion = 1;

namespace {

struct Source {
  std::string Path, Hash;
};

struct Entry {
  std::string Id;
  Verdict Said;
};

bool fromJSON(const json::Value &Value, Source &Into, json::Path Where) {
  json::ObjectMapper Object(Value, Where);
  return Object && Object.map("path", Into.Path) &&
         Object.map("sha256", Into.Hash);
}

bool fromJSON(const json::Value &Value, Entry &Into, json::Path Where) {
  Verdict &Said = Into.Said;
  json::ObjectMapper Object(Value, Where);
  if (!Object || !Object.map("id", Into.Id) ||
      !Object.map("verdict", Said.Result) ||
      !Object.map("passed", Said.Passed) ||
      !Object.mapOptional("reason", Said.Reason))
    return false;
  const json::Value *Timed = Value.getAsObject()->get("timing");
  if (!Timed)
    return true;
  json::ObjectMapper Timing(*Timed, Where.field("timing"));
  std::vector<double> Interval;
  if (!Timing || !Timing.map("change", Said.Change) ||
      !Timing.map("originalMicroseconds", Said.Before) ||
      !Timing.map("rewrittenMicroseconds", Said.After) ||
      !Timing.map("ratio", Said.Ratio) || !Timing.map("interval", Interval))
    return false;
  if (!Interval.empty()) {
    Said.Low = Interval.front();
    Said.High = Interval.back();
  }
  return true;
}

} // namespace

/// A bundle's paths start at a folder that depends on what was in it, so they
/// are matched by their ends.
static Error checkUnchanged(ArrayRef<Source> Verified,
                            ArrayRef<LintedUnit> Units) {
  std::set<std::string> Files;
  for (const LintedUnit &U : Units)
    for (const UserFile &Read : U.Result.Files)
      Files.insert(Read.Path);
  for (const Source &Old : Verified) {
    std::string Changed;
    bool Found = false;
    for (const std::string &File : Files) {
      if (!StringRef(bundledPath(File)).ends_with("/" + Old.Path))
        continue;
      auto Text = MemoryBuffer::getFile(File);
      Found |= Text && sha256((*Text)->getBuffer()) == Old.Hash;
      Changed = File;
    }
    if (!Found && !Changed.empty())
      return createStringError(
          "'" + displayPath(Changed) +
          "' has changed since it was verified; verify again");
  }
  return Error::success();
}

Expected<Verdicts> Verdicts::read(StringRef File, ArrayRef<LintedUnit> Units) {
  Expected<json::Value> Parsed = readJson(File);
  if (!Parsed)
    return createFileError(File, Parsed.takeError());
  const json::Object *Top = Parsed->getAsObject();
  if (!Top || Top->getString("format") != "cuda-access-result")
    return createStringError("'" + File +
                             "' is no result of cuda-access-verify");
  if (Top->getInteger("version").value_or(INT64_MAX) > NewestVersion)
    return createStringError("'" + File +
                             "' comes from a newer cuda-access-verify");

  json::Path::Root Root("result");
  json::ObjectMapper Object(*Parsed, Root);
  std::vector<Source> Sources;
  std::vector<Entry> Entries;
  if (!Object.map("sources", Sources) || !Object.map("results", Entries))
    return createFileError(File, Root.getError());
  if (Error Failure = checkUnchanged(Sources, Units))
    return Failure;

  Verdicts Result;
  if (const json::Object *Card = Top->getObject("device"))
    Result.Device = Card->getString("name").value_or("").str();
  // Where kernels share a fix, the worst verdict counts.
  for (const Entry &Each : Entries)
    if (auto [Known, New] = Result.ById.try_emplace(Each.Id, Each.Said);
        !New && Known->second.Passed && !Each.Said.wins())
      Known->second = Each.Said;
  return Result;
}

const Verdict *Verdicts::of(const FindingResult &Finding,
                            const FixResult &Fix) const {
  const auto Found = ById.find(candidateId(Finding, Fix));
  return Found == ById.end() ? nullptr : &Found->second;
}

bool Verdicts::rejectsAny() const {
  return any_of(ById, [](const auto &Entry) { return Entry.second.rejects(); });
}

} // namespace cudalint
