#include "tool/load/CompileFlags.h"
#include "tool/load/InputFile.h"
#include "tool/load/Paths.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Allocator.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;

namespace cudalint {
namespace {

enum class Meaning : uint8_t {
  Define,
  Undefine,
  IncludeDir,
  QuoteDir,
  SystemDir,
  ForcedInclude,
  OptionsFile,
  HostFlags,
  Standard,
  Architecture,
  Language,
  DefaultStream,
  Codegen,
  Ignored, ///< Listed because its value could be mistaken for a flag.
};

/// A flag with a value, written `-f v`, `-f=v` or, if `Joins`, `-fv`.
struct ValueFlag {
  StringLiteral Short, Long;
  Meaning Means;
  bool Joins = false;
};

constexpr ValueFlag ValueFlags[] = {
    {"-D", "--define-macro", Meaning::Define, true},
    {"-U", "--undefine-macro", Meaning::Undefine, true},
    {"-I", "--include-path", Meaning::IncludeDir, true},
    {"-iquote", "", Meaning::QuoteDir, true},
    {"-isystem", "--system-include", Meaning::SystemDir, true},
    {"-idirafter", "", Meaning::SystemDir, true},
    {"-include", "--pre-include", Meaning::ForcedInclude},
    {"-optf", "--options-file", Meaning::OptionsFile},
    {"-Xcompiler", "--compiler-options", Meaning::HostFlags},
    {"-std", "--std", Meaning::Standard},
    {"-arch", "--gpu-architecture", Meaning::Architecture},
    {"-gencode", "--generate-code", Meaning::Architecture},
    {"--cuda-gpu-arch", "--offload-arch", Meaning::Architecture},
    {"-x", "--x", Meaning::Language, true},
    {"-default-stream", "--default-stream", Meaning::DefaultStream},
    {"-fmad", "--fmad", Meaning::Codegen},
    {"-ftz", "--ftz", Meaning::Codegen},
    {"-maxrregcount", "--maxrregcount", Meaning::Codegen},
    {"-prec-div", "--prec-div", Meaning::Codegen},
    {"-prec-sqrt", "--prec-sqrt", Meaning::Codegen},
    {"-rdc", "--relocatable-device-code", Meaning::Codegen},
    {"-Xarchive", "--archive-options", Meaning::Ignored},
    {"-Xclang", "-mllvm", Meaning::Ignored},
    {"-Xcudafe", "-Xcicc", Meaning::Ignored},
    {"-Xfatbin", "--fatbin-options", Meaning::Ignored},
    {"-Xlinker", "--linker-options", Meaning::Ignored},
    {"-Xnvlink", "--nvlink-options", Meaning::Ignored},
    {"-Xptxas", "--ptxas-options", Meaning::Ignored},
};

/// Code-generation flags without a value, and the spelling that is kept.
constexpr std::pair<StringLiteral, StringLiteral> CodegenSwitches[] = {
    {"use_fast_math", "--use_fast_math"},
    {"expt-relaxed-constexpr", "--expt-relaxed-constexpr"},
    {"expt-extended-lambda", "--extended-lambda"},
    {"extended-lambda", "--extended-lambda"},
    {"extra-device-vectorization", "--extra-device-vectorization"},
    {"restrict", "--restrict"},
    {"dc", "--relocatable-device-code=true"},
    {"device-c", "--relocatable-device-code=true"},
};

constexpr StringLiteral DialectSwitches[] = {
    "-fdeclspec",    "-fms-extensions", "-fno-operator-names", "-fshort-enums",
    "-fshort-wchar", "-fsigned-char",   "-funsigned-char"};

constexpr unsigned MaxNesting = 8;
/// Options files that each name the next many times multiply.
constexpr size_t MaxOptionsFiles = 1000, MaxOptionsBytes = 16 << 20;

/// What the options files of one command have taken.
struct Spent {
  size_t Files = 0, Bytes = 0;
};

/// Splits at commas, except within quotes and after a backslash.
std::vector<std::string> splitList(StringRef List) {
  std::vector<std::string> Items(1);
  bool Quoted = false;
  for (size_t I = 0; I < List.size(); ++I) {
    Quoted ^= List[I] == '"';
    if (List.substr(I).starts_with("\\,"))
      Items.back() += List[++I];
    else if (List[I] == ',' && !Quoted)
      Items.emplace_back();
    else
      Items.back() += List[I];
  }
  erase(Items, "");
  return Items;
}

std::vector<std::string> splitWords(StringRef Text) {
  BumpPtrAllocator Allocator;
  StringSaver Saver(Allocator);
  SmallVector<const char *> Words;
  cl::TokenizeGNUCommandLine(Text, Saver, Words);
  return {Words.begin(), Words.end()};
}

StringRef unquote(StringRef Text) {
  bool Quoted = Text.size() > 1 && Text.front() == '"' && Text.back() == '"';
  return Quoted ? Text.drop_front().drop_back() : Text;
}

class Translator {
public:
  Translator(CompileFlags &Flags, StringRef Directory, CommaLists Commas,
             unsigned Nesting, Spent &Total)
      : Flags(Flags), Directory(Directory), Commas(Commas), Nesting(Nesting),
        Total(Total) {}

  Error translate(ArrayRef<std::string> Arguments) {
    if (Nesting > MaxNesting)
      return createStringError("options files include each other in a loop");
    while (!Arguments.empty())
      if (Error Failure = takeFlag(Arguments))
        return Failure;
    return Error::success();
  }

private:
  Error takeFlag(ArrayRef<std::string> &Arguments) {
    StringRef Argument = Arguments.consume_front();
    if (Argument.consume_front("@"))
      return readOptionsFile(Argument);
    for (const ValueFlag &Flag : ValueFlags) {
      for (StringRef Name : {Flag.Short, Flag.Long}) {
        StringRef Value = Argument;
        if (Name.empty() || !Value.consume_front(Name))
          continue;
        if (Value.empty() && Arguments.empty())
          return createStringError("'" + Name + "' needs a value");
        if (Value.empty())
          return apply(Flag, Arguments.consume_front());
        if (Value.consume_front("=") || (Flag.Joins && Name == Flag.Short))
          return apply(Flag, Value);
      }
    }
    if (is_contained(DialectSwitches, Argument))
      Flags.Dialect.push_back(Argument.str());
    for (auto [Name, Kept] : CodegenSwitches)
      if (Argument.starts_with("-") && Argument.ltrim('-') == Name)
        Flags.Codegen.push_back(Kept.str());
    return Error::success();
  }

  Error apply(const ValueFlag &Flag, StringRef Value) {
    if (Flag.Means == Meaning::HostFlags)
      Value = unquote(Value);
    else if (Commas == CommaLists::No && Flag.Means != Meaning::Architecture)
      return applyOne(Flag, Value);
    std::vector<std::string> Items = splitList(Value);
    if (Flag.Means == Meaning::HostFlags)
      return Translator(Flags, Directory, CommaLists::No, Nesting + 1, Total)
          .translate(splitWords(join(Items, " ")));
    for (const std::string &Item : Items)
      if (Error Failure = applyOne(Flag, Item))
        return Failure;
    return Error::success();
  }

  Error applyOne(const ValueFlag &Flag, StringRef Value) {
    switch (Flag.Means) {
    case Meaning::Define:
    case Meaning::Undefine:
      Flags.Macros.push_back((Flag.Short + Value).str());
      break;
    case Meaning::IncludeDir:
      Flags.IncludeDirs.push_back(path(Value));
      break;
    case Meaning::QuoteDir:
      Flags.QuoteIncludeDirs.push_back(path(Value));
      break;
    case Meaning::SystemDir:
      Flags.SystemIncludeDirs.push_back(path(Value));
      break;
    case Meaning::ForcedInclude:
      Flags.ForcedIncludes.push_back(
          sys::fs::exists(path(Value)) ? path(Value) : Value.str());
      break;
    case Meaning::OptionsFile:
      return readOptionsFile(Value);
    case Meaning::Standard:
      Flags.Standard = Value;
      break;
    case Meaning::Architecture:
      noteArchitecture(Value);
      break;
    case Meaning::Language:
      Flags.ForcesCuda |= Value == "cu" || Value == "cuda";
      break;
    case Meaning::DefaultStream:
      if (Value == "per-thread")
        Flags.Macros.emplace_back("-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1");
      break;
    case Meaning::Codegen:
      Flags.Codegen.push_back((Flag.Long + "=" + Value).str());
      break;
    case Meaning::HostFlags:
    case Meaning::Ignored:
      break;
    }
    return Error::success();
  }

  /// Takes `sm_80`, `compute_90a` or `arch=compute_80`.
  void noteArchitecture(StringRef Value) {
    Value.consume_front("arch=");
    if (!Value.consume_front("sm_") && !Value.consume_front("compute_"))
      return;
    auto Number = [](StringRef Name) {
      unsigned Result = 0;
      return Name.consumeInteger(10, Result) ? 0 : Result;
    };
    if (Number(Value) > Number(Flags.Architecture))
      Flags.Architecture = Value.take_while(isAlnum);
  }

  Error readOptionsFile(StringRef Name) {
    Expected<std::string> Text = readText(path(Name));
    if (!Text)
      return createStringError("cannot read the options file '" +
                               displayPath(path(Name)) +
                               "': " + toString(Text.takeError()));
    Total.Bytes += Text->size();
    if (++Total.Files > MaxOptionsFiles || Total.Bytes > MaxOptionsBytes)
      return createStringError("the command reads more than " +
                               Twine(MaxOptionsFiles) + " options files or " +
                               Twine(MaxOptionsBytes >> 20) + " MiB of them");
    return Translator(Flags, Directory, Commas, Nesting + 1, Total)
        .translate(splitWords(*Text));
  }

  std::string path(StringRef Value) const {
    return canonicalPath(unquote(Value), Directory);
  }

  CompileFlags &Flags;
  StringRef Directory;
  CommaLists Commas;
  unsigned Nesting;
  Spent &Total;
};

} // namespace

std::vector<std::string> CompileFlags::nvccFlags() const {
  std::vector<std::string> Result;
  for (StringRef Macro : Macros)
    Result.push_back(join(split(Macro, ','), "\\,"));
  if (StringRef Year = StringRef(Standard).split("++").second; !Year.empty())
    Result.push_back(("-std=c++" + Year).str());
  append_range(Result, Codegen);
  return Result;
}

Error addFlags(CompileFlags &Flags, ArrayRef<std::string> Arguments,
               StringRef Directory, CommaLists Commas) {
  Spent Total;
  return Translator(Flags, Directory, Commas, 0, Total).translate(Arguments);
}

} // namespace cudalint
