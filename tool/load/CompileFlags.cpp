#include "tool/load/CompileFlags.h"
#include "tool/support/InputFile.h"
#include "tool/support/Paths.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Allocator.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"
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
  Dropped,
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
    {"-imacros", "--include", Meaning::ForcedInclude},
    {"-optf", "--options-file", Meaning::OptionsFile},
    {"-Xcompiler", "--compiler-options", Meaning::HostFlags},
    {"-Xpreprocessor", "", Meaning::HostFlags},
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
    {"-Xclang", "", Meaning::Dropped},
    {"-mllvm", "", Meaning::Ignored},
    {"-o", "--output-file", Meaning::Ignored},
    {"-odir", "--output-directory", Meaning::Ignored},
    {"-MF", "--dependency-output", Meaning::Ignored},
    {"-MT", "-MQ", Meaning::Ignored},
    {"-L", "--library-path", Meaning::Ignored, true},
    {"-ccbin", "--compiler-bindir", Meaning::Ignored},
    {"-code", "--gpu-code", Meaning::Ignored},
    {"-cudart", "--cudart", Meaning::Ignored},
    {"-t", "--threads", Meaning::Ignored},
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

/// MSVC's flags, and how other compilers spell them.
constexpr std::pair<StringLiteral, StringLiteral> MsvcFlags[] = {
    {"/D", "-D"},        {"/U", "-U"},
    {"/I", "-I"},        {"/external:I", "-isystem"},
    {"/FI", "-include"}, {"/std:", "-std"}};

/// Without their dashes, the flags that cannot change how a file reads. A final
/// `*` stands for any text.
constexpr StringLiteral IdleFlags =
    "c compile cubin ptx g* G debug device-debug dlto dopt* dw O* optimize* l* "
    "W* w pedantic* diag-* disable-warnings display* M* f* m* pipe pthread "
    "shared static* v verbose keep* res* src-in-ptx source-in-ptx t* "
    "split-compile* compress* no-compress allow-unsupported-compiler cuda-* "
    "no-cuda-* nocuda* use-local-env EH* Z* F* RTC* nologo";

/// The exceptions to those patterns.
constexpr StringLiteral TellingFlags = "fpack-struct* m32 target* trigraphs";

bool mayChangeReading(StringRef Flag) {
  const StringRef Name = Flag.ltrim('-');
  const auto Matches = [&](StringRef Pattern) {
    return Pattern.consume_back("*") ? Name.starts_with(Pattern)
                                     : Name == Pattern;
  };
  return !Name.empty() && (none_of(split(IdleFlags, ' '), Matches) ||
                           any_of(split(TellingFlags, ' '), Matches));
}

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

std::vector<std::string> splitWords(StringRef Text, bool IsFromWindows) {
  BumpPtrAllocator Allocator;
  StringSaver Saver(Allocator);
  SmallVector<const char *> Words;
  if (IsFromWindows)
    cl::TokenizeWindowsCommandLine(Text, Saver, Words);
  else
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
             unsigned Nesting, Spent &Total, CommandContext &Context)
      : Flags(Flags), Directory(Directory), Commas(Commas), Nesting(Nesting),
        Total(Total), Context(Context) {}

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
    if (Argument.consume_front("-Wp,"))
      return readHostFlags(Argument);
    if (std::optional<std::string> Usual = fromMsvc(Argument)) {
      std::vector<std::string> Flag = {std::move(*Usual)};
      if (is_contained(make_first_range(MsvcFlags), Argument) &&
          !Arguments.empty())
        Flag.front() += Arguments.consume_front();
      return nested(CommaLists::No).translate(Flag);
    }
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
    takeSwitch(Argument);
    return Error::success();
  }

  void takeSwitch(StringRef Argument) {
    if (!Argument.starts_with("-"))
      return Context.Operands.push_back(Argument.str());
    if (is_contained(DialectSwitches, Argument))
      return Flags.Dialect.push_back(Argument.str());
    // The macro is that of GCC, nvcc's usual host compiler. The pragmas are
    // read as text.
    if (is_contained({"-fopenmp", "-openmp", "-qopenmp"},
                     Argument.split('=').first))
      return Flags.Macros.push_back("-D_OPENMP=201511");
    for (auto [Name, Kept] : CodegenSwitches)
      if (Argument.ltrim('-') == Name)
        return Flags.Codegen.push_back(Kept.str());
    if (mayChangeReading(Argument))
      Context.Dropped.push_back(Argument.str());
  }

  /// Spells `/DA` as `-D=A`. Paths such as `/Users/a.cu` begin alike.
  static std::optional<std::string> fromMsvc(StringRef Argument) {
    for (auto [Theirs, Usual] : MsvcFlags) {
      StringRef Value = Argument;
      if (!Value.consume_front(Theirs) || sys::fs::exists(Argument))
        continue;
      if (is_contained({"-D", "-U"}, Usual) &&
          Value.split('=').first.find_first_of("/.") != StringRef::npos)
        break;
      return (Usual + "=" + (Value == "c++latest" ? "c++23" : Value)).str();
    }
    return std::nullopt;
  }

  Translator nested(CommaLists Lists) {
    return {Flags, Directory, Lists, Nesting + 1, Total, Context};
  }

  Error readHostFlags(StringRef List) {
    return nested(CommaLists::No)
        .translate(splitWords(join(splitList(unquote(List)), " "),
                              Context.IsFromWindows));
  }

  Error apply(const ValueFlag &Flag, StringRef Value) {
    if (Flag.Means == Meaning::HostFlags)
      return readHostFlags(Value);
    if (Commas == CommaLists::No && Flag.Means != Meaning::Architecture)
      return applyOne(Flag, Value);
    for (const std::string &Item : splitList(Value))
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
      if (is_contained({"native", "all", "all-major"}, Value))
        Context.Dropped.push_back((Flag.Short + "=" + Value).str());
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
    case Meaning::Dropped:
      Context.Dropped.push_back((Flag.Short + " " + Value).str());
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
    Value = Value.take_while(isAlnum);
    if (std::pair(Number(Value), Value.size()) >
        std::pair(Number(Flags.Architecture), Flags.Architecture.size()))
      Flags.Architecture = Value;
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
    return nested(Commas).translate(splitWords(*Text, Context.IsFromWindows));
  }

  std::string path(StringRef Value) const {
    return Context.Locate ? Context.Locate(unquote(Value), Directory)
                          : canonicalPath(unquote(Value), Directory);
  }

  CompileFlags &Flags;
  StringRef Directory;
  CommaLists Commas;
  unsigned Nesting;
  Spent &Total;
  CommandContext &Context;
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
               StringRef Directory, CommaLists Commas,
               CommandContext *Context) {
  Spent Total;
  CommandContext Unwanted;
  return Translator(Flags, Directory, Commas, 0, Total,
                    Context ? *Context : Unwanted)
      .translate(Arguments);
}

Error addFlagsOfVariable(CompileFlags &Flags, StringRef Name,
                         CommandContext &Context) {
  if (Error Failure = addFlags(
          Flags, splitWords(sys::Process::GetEnv(Name).value_or(""), false), "",
          CommaLists::Yes, &Context))
    return createStringError(Name + ": " + toString(std::move(Failure)));
  return Error::success();
}

} // namespace cudalint
