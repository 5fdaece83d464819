#include "tool/scope/Baseline.h"
#include "tool/support/InputFile.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace cudalint {

static constexpr StringLiteral FormatName = "cuda-access-baseline";
static constexpr int FormatVersion = 1;

static constexpr std::pair<StringLiteral, std::string SiteKey::*> Members[] = {
    {"file", &SiteKey::File},
    {"function", &SiteKey::Function},
    {"check", &SiteKey::Check},
    {"code", &SiteKey::Code},
};

static Error addEntry(const json::Value &Entry, size_t Number, Baseline &To) {
  const json::Object *Fields = Entry.getAsObject();
  SiteKey Key;
  for (const auto &[Name, Member] : Members) {
    const auto Text = Fields ? Fields->getString(Name) : std::nullopt;
    if (!Text)
      return createStringError("entry " + Twine(Number) + " has no string '" +
                               Name + "'");
    Key.*Member = *Text;
  }
  To[Key].emplace(Fields->getString("near").value_or(""));
  return Error::success();
}

Expected<Baseline> parseBaseline(StringRef Text) {
  if (Text.contains("\n<<<<<<< "))
    return createStringError("it has an unresolved merge conflict");
  Expected<json::Value> Parsed = parseJson(Text);
  if (!Parsed)
    return Parsed.takeError();
  const json::Object *Top = Parsed->getAsObject();
  if (!Top || Top->getString("format") != FormatName)
    return createStringError("it was not made by --write-baseline");
  const int64_t Version = Top->getInteger("version").value_or(0);
  if (Version > FormatVersion)
    return createStringError("it has version " + Twine(Version) +
                             ", from a newer cuda-access-lint");
  if (Version < 1)
    return createStringError("it has no valid 'version'");
  const json::Array *List = Top->getArray("entries");
  if (!List)
    return createStringError("it has no list of 'entries'");
  Baseline Entries;
  for (const auto [Index, Entry] : enumerate(*List))
    if (Error Failure = addEntry(Entry, Index + 1, Entries))
      return Failure;
  return Entries;
}

Expected<Baseline> readBaseline(StringRef File) {
  Expected<std::string> Text = readText(File);
  return Text ? parseBaseline(*Text) : Text.takeError();
}

std::string formatBaseline(const Baseline &Entries) {
  std::string Text;
  raw_string_ostream Out(Text);
  Out << "{\n  \"format\": \"" << FormatName
      << "\",\n  \"version\": " << FormatVersion << ",\n  \"entries\": [";
  ListSeparator Comma(",");
  for (const auto &[Key, Surroundings] : Entries)
    for (const std::string &Near : Surroundings) {
      Out << Comma << "\n    {";
      for (const auto &[Name, Member] : Members)
        Out << '"' << Name << "\": " << json::Value(Key.*Member) << ", ";
      Out << "\"near\": " << json::Value(Near) << '}';
    }
  Out << "\n  ]\n}\n";
  return Text;
}

/// The offsets of the sites beyond those accepted. Of several alike, the ones
/// whose surroundings have not changed are the old ones, and then the first.
std::set<unsigned> newAmong(const std::map<unsigned, std::string> &Alike,
                            std::multiset<std::string> Accepted) {
  std::vector<unsigned> Unmatched;
  for (const auto &[Offset, Near] : Alike)
    if (Accepted.extract(Near).empty())
      Unmatched.push_back(Offset);
  return {Unmatched.begin() + std::min(Accepted.size(), Unmatched.size()),
          Unmatched.end()};
}

size_t countEntries(const Baseline &Entries) {
  size_t Count = 0;
  for (const auto &Surroundings : make_second_range(Entries))
    Count += Surroundings.size();
  return Count;
}

} // namespace cudalint
