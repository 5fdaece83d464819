#include "runtime/bundle/Flags.h"
#include "runtime/base/Text.h"
#include <algorithm>

namespace cudalint::verify {
namespace {

struct KnownOption {
  std::string_view Long, Short;
  bool TakesValue = false;
  /// False where the runtime decides what nvcc gets.
  bool Passed = true;
};

constexpr KnownOption KnownOptions[] = {
    {"--std", "-std", true},
    {"--use_fast_math", "-use_fast_math"},
    {"--ftz", "-ftz", true},
    {"--prec-div", "-prec-div", true},
    {"--prec-sqrt", "-prec-sqrt", true},
    {"--fmad", "-fmad", true},
    {"--maxrregcount", "-maxrregcount", true},
    {"--optimize", "-O", true},
    {"--dopt", "-dopt", true},
    {"--device-debug", "-G"},
    {"--restrict", "-restrict"},
    {"--extra-device-vectorization", "-extra-device-vectorization"},
    {"--expt-relaxed-constexpr", "-expt-relaxed-constexpr"},
    {"--extended-lambda", "-extended-lambda"},
    {"--expt-extended-lambda", "-expt-extended-lambda"},
    {"--default-stream", "-default-stream", true},
    {"--generate-line-info", "-lineinfo"},
    {"--debug", "-g", false, false},
    {"--disable-warnings", "-w", false, false},
    {"--relocatable-device-code", "-rdc", true, false},
    {"--gpu-architecture", "-arch", true, false},
};

bool consistsOfWordsAnd(std::string_view Text, std::string_view Others) {
  return !Text.empty() && std::ranges::all_of(Text, [&](unsigned char C) {
    return std::isalnum(C) || C == '_' || Others.find(C) != Others.npos;
  });
}

Macro parseMacro(bool Defines, std::string Text) {
  // nvcc's way to keep a comma from starting the next macro.
  for (size_t At = 0; (At = Text.find("\\,", At)) != Text.npos;)
    Text.erase(At++, 1);
  size_t Equals = Text.find('=');
  Macro Result{Text.substr(0, Equals), std::nullopt};
  if (Defines)
    Result.Body = Equals == Text.npos ? "1" : Text.substr(Equals + 1);
  if (!consistsOfWordsAnd(Result.Name, Defines ? "(),. " : "") ||
      printable(Text) != Text || Text.find('\n') != Text.npos ||
      Text.ends_with('\\'))
    throw Error("'{}' is not a macro on one line", Text);
  return Result;
}

} // namespace

CompileFlags parseFlags(const std::vector<std::string> &Flags) {
  CompileFlags Result;
  for (size_t I = 0; I < Flags.size(); ++I) {
    const std::string &Flag = Flags[I];
    auto NextWord = [&] {
      if (++I == Flags.size())
        throw Error("the flag '{}' lacks its value", Flag);
      return Flags[I];
    };
    if (Flag.starts_with("-D") || Flag.starts_with("-U")) {
      Result.Macros.push_back(parseMacro(
          Flag[1] == 'D', Flag.size() > 2 ? Flag.substr(2) : NextWord()));
      continue;
    }

    bool IsLevel = Flag.size() == 3 && Flag.starts_with("-O");
    std::string Name = Flag.substr(0, IsLevel ? 2 : Flag.find('='));
    const auto *Known =
        std::ranges::find_if(KnownOptions, [&](const KnownOption &Option) {
          return Option.Long == Name || Option.Short == Name;
        });
    if (Known == std::end(KnownOptions) || (!Known->TakesValue && Name != Flag))
      throw Error("the flag '{}' is not allowed in a bundle", Flag);
    std::string Option(Known->Long);
    if (Known->TakesValue) {
      std::string Value =
          Name == Flag ? NextWord() : Flag.substr(Name.size() + !IsLevel);
      if (!consistsOfWordsAnd(Value, "+-"))
        throw Error("'{}' is not a value for '{}'", Value, Name);
      // nvcc knows only the ISO dialects.
      if (Value.starts_with("gnu++"))
        Value.replace(0, 3, "c");
      Option += "=" + Value;
      if (Known->Short == "-arch")
        Result.Architecture = Value;
      if (Known->Short == "-rdc")
        Result.Relocatable = Value == "true";
    }
    if (Known->Passed)
      Result.Options.push_back(Option);
  }
  return Result;
}

} // namespace cudalint::verify
