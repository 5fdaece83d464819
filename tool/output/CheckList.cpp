#include "checks/Catalog.h"
#include "tool/merge/Wording.h"
#include "tool/output/Formats.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace cudalint {

static constexpr int FormatVersion = 1;
static constexpr unsigned NameWidth = 24;

static std::string valueOf(const Check &C, const CheckOption &Option,
                           const CheckSettings &Settings) {
  const auto Set = Settings.Options.find((C.Name + "." + Option.Name).str());
  return Set == Settings.Options.end() ? Option.Default.str()
                                       : asUtf8(Set->second);
}

void printChecks(const CheckSettings &Settings, raw_ostream &Out) {
  for (const Check &C : allChecks()) {
    Out << left_justify(C.Name, NameWidth)
        << (Settings.Enabled.contains(C.Name.str()) ? "on   " : "off  ")
        << C.Summary << '\n';
    for (const CheckOption &Option : C.Options) {
      const std::string Value = valueOf(C, Option, Settings);
      const std::string Setting =
          Option.Name.str() + (Value.empty() ? "" : ": " + Value);
      Out << "  " << left_justify(Setting, NameWidth + 3) << "  "
          << Option.Summary << '\n';
    }
  }
}

void printChecksAsJson(const CheckSettings &Settings, raw_ostream &Out) {
  json::Array Checks;
  for (const Check &C : allChecks()) {
    json::Array Options;
    for (const CheckOption &Option : C.Options)
      Options.push_back(json::Object{{"name", Option.Name},
                                     {"summary", Option.Summary},
                                     {"default", Option.Default},
                                     {"value", valueOf(C, Option, Settings)}});
    Checks.push_back(
        json::Object{{"name", C.Name},
                     {"summary", C.Summary},
                     {"enabled", Settings.Enabled.contains(C.Name.str())},
                     {"options", std::move(Options)}});
  }
  json::OStream(Out, /*IndentSize=*/2)
      .value(json::Object{{"version", FormatVersion},
                          {"checks", std::move(Checks)}});
  Out << '\n';
}

} // namespace cudalint
