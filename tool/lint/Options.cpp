#include "tool/lint/Options.h"
#include "checks/check/Suggestion.h"
#include "tool/lint/Help.h"
#include "toolkit/Version.h"
#include "clang/Basic/Version.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Threading.h"
#include "llvm/Support/WithColor.h"
#include <CLI/CLI.hpp>

using namespace llvm;

namespace cudalint {

/// An empty value is what an unset variable in a script gives.
static std::string refuseEmpty(const std::string &Value) {
  return Value.empty() ? "the value is empty" : "";
}

/// `Names` are those of the enumerators, in order.
template <class Enum, class Target>
static void addChoice(CLI::App &App, const char *Name, Target &Choice,
                      StringRef Noun, const std::vector<StringRef> &Names,
                      const char *Help) {
  const auto Choose = [=, &Choice](const std::string &Value) {
    if (!is_contained(Names, Value))
      throw CLI::ValidationError(Name, noSuch(Noun, Value, Names));
    Choice = Enum(find(Names, Value) - Names.begin());
  };
  App.add_option_function<std::string>(Name, Choose, Help)
      ->option_text(join(Names, "|"));
}

static void setColor(bool IsOn) {
  if (IsOn)
    WithColor::setAutoDetectFunction([](const raw_ostream &) { return true; });
  else
    WithColor::setAutoDetectFunction([](const raw_ostream &) { return false; });
}

/// `--color` alone is `true`.
static Error chooseColor(const CLI::Option &Given) {
  const std::string When = Given ? Given.results().back() : "auto";
  if (When == "always" || When == "never")
    setColor(When == "always");
  else if (When == "auto") {
    if (!sys::Process::GetEnv("NO_COLOR").value_or("").empty())
      setColor(false);
  } else if (bool IsOn = false; CLI::detail::lexical_cast(When, IsOn))
    setColor(IsOn);
  else
    return createStringError(
        "--color: " + noSuch("choice", When, {"auto", "always", "never"}));
  return Error::success();
}

namespace {
/// The options that `Options` has in another form, or not at all.
struct Requests {
  std::vector<std::string> Globs;
  std::string Page;
  std::optional<Shell> Completion;
};
} // namespace

static void declare(CLI::App &App, Options &O, Requests &Asked) {
  App.option_defaults()->take_last();
  const auto Add = [&](const char *Name, const char *Form, auto &Value,
                       const char *Help) {
    return App.add_option(Name, Value, Help)
        ->option_text(Form)
        ->allow_extra_args(false);
  };
  Add("-p", "DIR", O.Database,
      "Folder of compile_commands.json (default: search for one)");
  for (const auto &[Flag, Form, Help] :
       {std::array{"-I", "DIR", "Search this folder for headers"},
        {"-D", "NAME[=VALUE]", "Define a macro"},
        {"-U", "NAME", "Undefine a macro"}})
    App.add_option_function<std::string>(
           Flag,
           [&O, Flag](const std::string &Value) {
             O.CompilerFlags.push_back(Flag + Value);
           },
           Help)
        ->option_text(Form)
        ->trigger_on_parse()
        ->check(refuseEmpty);
  Add("--checks", "GLOBS", Asked.Globs,
      "Checks to add, or with '-' to remove, as in clang-tidy")
      ->take_all();
  Add("--exclude", "PATTERN", O.Excludes,
      "Leave out what matches these .gitignore patterns")
      ->take_all();
  App.add_flag("--list-checks", O.ListChecks,
               "List the checks, whether each is on, and their options");
  Add("--describe", "NAME", Asked.Page,
      "Print the manual's page on a check or a rewrite")
      ->check(refuseEmpty);
  Add("--threshold", "RATIO", O.Threshold,
      "Report an access from this many times the ideal sectors (default: 1.9)")
      ->check(refuseEmpty);
  Add("--baseline", "FILE", O.BaselineFile,
      "Report and fix only the findings that this file does not hold")
      ->check(refuseEmpty);
  App.add_flag("--no-baseline", O.NoBaseline,
               "Do not use the baseline that the project file names");
  Add("--write-baseline", "FILE", O.NewBaselineFile,
      "Accept the present findings, by creating or updating this file")
      ->check(refuseEmpty);
  Add("--changed-since", "REV", O.ChangedSince,
      "Lint only what changed since the branch left this git revision")
      ->check(refuseEmpty);
  App.add_flag("--with-includers", O.WithIncluders,
               "Also lint the project's files that include a named one");
  addChoice<Format>(App, "--format", O.Output, "format",
                    {"text", "json", "sarif", "github"},
                    "The form of standard output (default: text)");
  addChoice<Order>(
      App, "--sort", O.Sort, "order", {"cost", "file"},
      "Bugs and then the costliest waste (default), or by file and line");
  addChoice<Impact>(
      App, "--min-impact", O.MinImpact, "impact", {"low", "high"},
      "With 'high', leave out waste that is unlikely to cost time");
  addChoice<Impact>(App, "--default-impact", O.DefaultImpact, "impact",
                    {"low", "high"},
                    "The same, unless the project file sets 'min-impact'");
  App.add_flag(
      "--summary", O.SummaryOnly,
      "Show only how many findings each check has, and how many are fixable");
  App.add_flag(
      "--explain", O.Explain,
      "Show the cost of every global access, and why a fix was refused");
  App.add_flag("--diff", O.Diff, "Show the safe fixes");
  App.add_flag("--fix", O.Fix, "Apply the safe fixes");
  Add("--export-fixes", "FILE", O.ExportFile,
      "Write the safe fixes as YAML for clang-apply-replacements")
      ->check(refuseEmpty);
  App.add_flag("--unsafe-fixes", O.UnsafeFixes,
               "Show or apply the unsafe fixes too");
  Add("--rewrite", "NAME,...", O.Rewrites,
      "Take only these rewrites, even if not known to gain")
      ->take_all();
  Add("--emit-bundle", "DIR", O.BundleDir,
      "Write the fixes as a bundle for cuda-access-verify");
  App.add_flag("--verify", O.Verify,
               "Run the fixes on this GPU; with --fix, apply only the winners");
  Add("--profile", "COMMAND", O.Profiled,
      "As --verify, on the launches that a command makes; rank by its time in "
      "each kernel");
  Add("--verify-arg", "OPTION", O.VerifyArguments,
      "Pass an option to cuda-access-verify, such as --set=n=4096")
      ->take_all();
  Add("--verified", "FILE", O.VerifiedFile,
      "As --verify, with the result of 'cuda-access-verify -o FILE'");
  Add("--html", "FILE", O.HtmlFile,
      "Also write the findings, fixes and verdicts as one HTML page");
  Add("-j", "N", O.Jobs, "Files to lint at once (default: one for each core)")
      ->check(refuseEmpty);
  Add("--time-limit", "SECONDS", O.TimeLimitSeconds,
      "Give up on a file after this long (default: 300; 0: never)")
      ->check(refuseEmpty);
  Add("--memory-limit", "MIB", O.MemoryLimit,
      "Give up on a file that needs more (default: 4096; 0: never)")
      ->check(refuseEmpty);
  App.add_flag("--no-cache", O.NoCache,
               "Reuse no earlier results, and store none");
  App.add_flag("--no-shortcuts", O.NoShortcuts,
               "Parse all library code, with no precompiled header (slower)");
  App.add_flag("--real-torch-headers", O.RealTorchHeaders,
               "Read the PyTorch headers that the flags lead to (slower)");
  Add("--debug-dir", "DIR", O.DebugDir,
      "Write each unit's kernel traces and time profile there");
  App.add_flag("--allow-incomplete", O.AllowIncomplete,
               "Do not exit with 2 because some code was not analysed");
  Add("--cuda-path", "DIR", O.CudaPath,
      "CUDA Toolkit whose headers to use (default: search for one)");
  App.add_flag("--color")->description(
      "=auto, =always or =never (auto: on a terminal, unless NO_COLOR is set)");
  App.add_flag("-q,--quiet", O.Quiet,
               "Print only the findings and what was not analysed");
  App.add_flag("-v,--verbose", O.Verbose,
               "Name the settings, database, flags and toolkit of each file");
  addChoice<Shell>(App, "--completion", Asked.Completion, "shell",
                   {"bash", "zsh", "fish"},
                   "Print a script that completes these options");
  App.set_version_flag(
      "--version",
      toolkit::versionOf("cuda-access-lint", "Clang " CLANG_VERSION_STRING));
}

/// The arguments for CLI11, last first. It lacks three of clang-tidy's
/// spellings: `-fix`, `-p=build`, and `--checks=` for an empty value.
static std::vector<std::string> respell(ArrayRef<const char *> Arguments,
                                        const CLI::App &App) {
  std::vector<std::string> Words;
  for (const StringRef Word : reverse(Arguments)) {
    const auto [Name, Value] = Word.ltrim('-').split('=');
    const std::string Usual = (Name.size() == 1 ? "-" : "--") + Name.str();
    if (!Word.starts_with("-") || !App.get_option_no_throw(Usual))
      Words.push_back(Word.str());
    else if (Word == "--color" && !Words.empty() &&
             is_contained<StringRef>({"auto", "always", "never"}, Words.back()))
      Words.back().insert(0, "--color=");
    else if (!Word.contains('='))
      Words.push_back(Usual);
    else if (Value.empty() || Name.size() == 1)
      append_values(Words, Value.str(), Usual);
    else
      Words.push_back(Usual + "=" + Value.str());
  }
  return Words;
}

/// With CLI11's own delimiter, `--exclude=,` would take the next argument.
static std::vector<std::string> splitAtCommas(ArrayRef<std::string> Lists) {
  std::vector<std::string> Items;
  for (const StringRef List : Lists)
    for (const StringRef Item : split(List, ','))
      Items.push_back(Item.str());
  return Items;
}

static Error unknownOption(StringRef Word, const CLI::App &App) {
  std::vector<std::string> Known;
  for (const CLI::Option *Option : App.get_options())
    Known.push_back(Option->get_name());
  const StringRef Name = Word.split('=').first;
  return createStringError(
      "there is no option '" + Name + "'; " +
      didYouMean(Name, to_vector_of<StringRef>(Known))
          .value_or("see --help, and put other compiler flags after '--'"));
}

static std::vector<OptionHelp> describeOptions(const CLI::App &App) {
  std::vector<OptionHelp> All;
  for (const CLI::Option *Each : App.get_options())
    All.push_back({Each->get_name(), Each->get_description(),
                   Each->get_name() == "--color" ? "auto|always|never"
                                                 : Each->get_option_text()});
  return All;
}

[[noreturn]] static void printAndExit(StringRef Text) {
  outs() << Text;
  std::exit(0);
}

Expected<Options> parseOptions(int Count, const char *const *Arguments) {
  const char *const *End = Arguments + Count;
  const char *const *Dashes = std::find(Arguments, End, StringRef("--"));
  SmallVector<const char *> Own(Arguments + 1, Dashes);
  BumpPtrAllocator Storage;
  if (Error Failure = cl::ExpansionContext(Storage, cl::TokenizeGNUCommandLine)
                          .expandResponseFiles(Own))
    return Failure;

  Options O;
  CLI::App App("Finds slow and faulty memory accesses in CUDA code.",
               "cuda-access-lint [FILE|DIR]...");
  App.footer(helpFooter());
  App.allow_extras();
  Requests Asked;
  declare(App, O, Asked);
  try {
    App.parse(respell(Own, App));
  } catch (const CLI::Success &Request) {
    std::exit(App.exit(Request));
  } catch (const CLI::ParseError &Failure) {
    return createStringError(Failure.what());
  }

  if (Error Failure = chooseColor(*App["--color"]))
    return Failure;
  if (Asked.Completion)
    printAndExit(completionScript(*Asked.Completion, describeOptions(App)));
  if (!Asked.Page.empty()) {
    Expected<StringRef> Page = pageOn(Asked.Page);
    if (!Page)
      return Page.takeError();
    printAndExit(*Page);
  }

  O.CompilerFlags.insert(O.CompilerFlags.end(), Dashes + (Dashes != End), End);
  O.Verify |= !O.Profiled.empty();
  O.Checks = join(Asked.Globs, ",");
  O.Excludes = splitAtCommas(O.Excludes);
  O.Rewrites = splitAtCommas(O.Rewrites);
  O.Paths = App.remaining();
  for (const StringRef Path : O.Paths)
    if (Path.starts_with("-"))
      return unknownOption(Path, App);
  if (O.Paths.empty())
    O.Paths = {"."};
  if (O.Jobs == 0)
    O.Jobs = hardware_concurrency().compute_thread_count();
  if (Error Failure = checkOptions(O))
    return Failure;
  return O;
}

} // namespace cudalint
