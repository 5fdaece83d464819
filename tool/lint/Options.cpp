#include "tool/lint/Options.h"
#include "checks/Catalog.h"
#include "checks/check/Suggestion.h"
#include "tool/BuildSettings.h"
#include "clang/Basic/Version.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/Threading.h"

using namespace llvm;

namespace cudalint {

static std::string overview() {
  std::string Text = "Finds slow and faulty memory accesses in CUDA code. "
                     "Compiler flags may follow '--'.\n\nCHECKS:\n";
  raw_string_ostream Out(Text);
  for (const Check &C : allChecks())
    Out << "  " << left_justify(C.Name, 24) << C.Summary
        << (C.OnByDefault ? "\n" : " (off by default)\n");
  return Text;
}

namespace {

/// Reads one of an option's values, and suggests one for a misspelling.
template <class Choice> struct ChoiceParser : cl::parser<Choice> {
  using cl::parser<Choice>::parser;

  bool parse(cl::Option &O, StringRef Name, StringRef Text, Choice &Value) {
    SmallVector<StringRef> Known;
    for (unsigned Index = 0; Index < this->getNumOptions(); ++Index)
      Known.push_back(this->getOption(Index));
    if (!is_contained(Known, Text))
      return O.error(noSuch(O.ValueStr, Text, Known));
    return cl::parser<Choice>::parse(O, Name, Text, Value);
  }
};

/// Refuses an empty value, which is what an unset variable in a script gives.
struct NonEmptyParser : cl::parser<std::string> {
  using parser::parser;

  bool parse(cl::Option &O, StringRef /*Name*/, StringRef Text,
             std::string &Value) {
    Value = Text;
    return Text.empty() && O.error("the value is empty");
  }
};

template <class T> using ChoiceOption = cl::opt<T, false, ChoiceParser<T>>;
using NonEmptyOption = cl::opt<std::string, false, NonEmptyParser>;

} // namespace

Expected<Options> parseOptions(int Count, const char *const *Arguments) {
  // LLVM's libraries register hundreds of options of their own.
  for (cl::Option *Foreign :
       to_vector(make_second_range(cl::getRegisteredOptions())))
    if (!is_contained({"help", "h", "version", "color"}, Foreign->ArgStr))
      Foreign->removeArgument();

  static cl::OptionCategory Group("Linter options");
  cl::cat Ours(Group);
  static cl::list<std::string> Paths(cl::Positional, Ours,
                                     cl::desc("[FILE|DIR]... [-- FLAGS]"));
  static cl::opt<std::string> Database(
      "p", Ours, cl::value_desc("dir"),
      cl::desc("Folder of compile_commands.json (default: search for one)"));
  static cl::list<std::string> Checks(
      "checks", Ours, cl::value_desc("globs"),
      cl::desc("Checks to add, or with '-' to remove, as in clang-tidy"));
  static cl::list<std::string> Excludes(
      "exclude", Ours, cl::value_desc("pattern"), cl::CommaSeparated,
      cl::desc("Leave out what matches these .gitignore patterns"));
  static cl::opt<bool> ListChecks(
      "list-checks", Ours,
      cl::desc("List the checks, whether each is on, and their options"));
  static NonEmptyOption Threshold(
      "threshold", Ours, cl::value_desc("ratio"),
      cl::desc("Report an access from this many times the ideal sectors "
               "(default: 1.9)"));
  static NonEmptyOption BaselineFile(
      "baseline", Ours, cl::value_desc("file"),
      cl::desc(
          "Report and fix only the findings that this file does not hold"));
  static NonEmptyOption NewBaselineFile(
      "write-baseline", Ours, cl::value_desc("file"),
      cl::desc(
          "Accept the present findings, by creating or updating this file"));
  static NonEmptyOption ChangedSince(
      "changed-since", Ours, cl::value_desc("rev"),
      cl::desc(
          "Lint only what changed since the branch left this git revision"));
  static cl::opt<bool> WithIncluders(
      "with-includers", Ours,
      cl::desc("Also lint the project's files that include a named one"));
  static ChoiceOption<Format> Output(
      "format", Ours, cl::value_desc("format"), cl::desc("Output format"),
      cl::init(Format::Text),
      cl::values(
          clEnumValN(Format::Text, "text", "as Clang prints warnings"),
          clEnumValN(Format::Json, "json", "one JSON object"),
          clEnumValN(Format::Sarif, "sarif", "SARIF 2.1.0, for code scanning"),
          clEnumValN(Format::GitHub, "github",
                     "annotations for GitHub Actions")));
  static ChoiceOption<Order> Sort(
      "sort", Ours, cl::value_desc("order"), cl::desc("Order of the findings"),
      cl::init(Order::Cost),
      cl::values(clEnumValN(Order::Cost, "cost",
                            "bugs, then the costliest waste (default)"),
                 clEnumValN(Order::File, "file", "by file and line")));
  static cl::opt<bool> SummaryOnly(
      "summary", Ours,
      cl::desc("Show only how many findings each check has, and how many are "
               "fixable"));
  static cl::opt<bool> Explain(
      "explain", Ours,
      cl::desc("Show the cost of every global access, and why a fix was "
               "refused"));
  static cl::opt<bool> Diff("diff", Ours, cl::desc("Show the safe fixes"));
  static cl::opt<bool> Fix("fix", Ours, cl::desc("Apply the safe fixes"));
  static NonEmptyOption ExportFile(
      "export-fixes", Ours, cl::value_desc("file"),
      cl::desc("Write the safe fixes as YAML for clang-apply-replacements"));
  static cl::opt<bool> UnsafeFixes(
      "unsafe-fixes", Ours, cl::desc("Show or apply the unsafe fixes too"));
  static cl::list<std::string> Rewrites(
      "rewrite", Ours, cl::value_desc("name"), cl::CommaSeparated,
      cl::desc("Take only these rewrites, even if not known to gain"));
  static cl::opt<std::string> BundleDir(
      "emit-bundle", Ours, cl::value_desc("dir"),
      cl::desc("Write the fixes as a bundle for cuda-access-verify"));
  static cl::opt<bool> Verify(
      "verify", Ours,
      cl::desc(
          "Run the fixes on this GPU; with --fix, apply only the winners"));
  static cl::list<std::string> VerifyArguments(
      "verify-arg", Ours, cl::value_desc("option"),
      cl::desc("Pass an option to cuda-access-verify, such as --set=n=4096"));
  static cl::opt<std::string> VerifiedFile(
      "verified", Ours, cl::value_desc("file"),
      cl::desc("As --verify, with the result of 'cuda-access-verify -o file'"));
  static cl::opt<std::string> HtmlFile(
      "html", Ours, cl::value_desc("file"),
      cl::desc("Also write the findings, fixes and verdicts as one HTML page"));
  static cl::opt<unsigned> Jobs(
      "j", Ours, cl::Prefix, cl::value_desc("n"),
      cl::desc("Files to lint at once (default: one for each core)"));
  static cl::opt<unsigned> TimeLimit(
      "time-limit", Ours, cl::init(300), cl::value_desc("seconds"),
      cl::desc("Give up on a file after this long (default: 300; 0: never)"));
  static cl::opt<unsigned> MemoryLimit(
      "memory-limit", Ours, cl::init(4096), cl::value_desc("MiB"),
      cl::desc("Give up on a file that needs more (default: 4096; 0: never)"));
  static cl::opt<bool> NoCache(
      "no-cache", Ours, cl::desc("Reuse no earlier results, and store none"));
  static cl::opt<bool> NoShortcuts(
      "no-shortcuts", Ours,
      cl::desc("Parse all library code, with no precompiled header (slower)"));
  static cl::opt<std::string> DebugDir(
      "debug-dir", Ours, cl::value_desc("dir"),
      cl::desc("Write each unit's kernel traces and time profile there"));
  static cl::opt<bool> AllowIncomplete(
      "allow-incomplete", Ours,
      cl::desc("Do not exit with 2 because some code was not analysed"));
  static cl::opt<std::string> CudaPath(
      "cuda-path", Ours, cl::value_desc("dir"),
      cl::desc("CUDA Toolkit whose headers to use (default: search for one)"));
  cl::SetVersionPrinter([](raw_ostream &Out) {
    Out << "cuda-access-lint " << ProgramVersion << " (Clang "
        << CLANG_VERSION_STRING << ")\n";
  });

  const char *const *End = Arguments + Count;
  const char *const *Dashes = std::find(Arguments, End, StringRef("--"));
  std::string Complaint;
  raw_string_ostream Complaints(Complaint);
  static const std::string Overview = overview();
  // A bad value is reported on standard error, and leaves no complaint here.
  if (!cl::ParseCommandLineOptions(int(Dashes - Arguments), Arguments, Overview,
                                   &Complaints)) {
    SmallVector<StringRef> Sentences;
    for (StringRef Line : split(StringRef(Complaint).trim(), '\n'))
      Sentences.push_back(Line.split(": ").second.split("  Try:").first);
    return createStringError(Complaint.empty() ? "wrong usage; see --help"
                                               : join(Sentences, " "));
  }

  Options O{.Paths = Paths,
            .Excludes = Excludes,
            .CompilerFlags = {Dashes + (Dashes != End), End},
            .Rewrites = Rewrites,
            .Database = Database,
            .CudaPath = CudaPath,
            .Checks = join(Checks, ","),
            .Threshold = Threshold,
            .BaselineFile = BaselineFile,
            .NewBaselineFile = NewBaselineFile,
            .ChangedSince = ChangedSince,
            .ExportFile = ExportFile,
            .BundleDir = BundleDir,
            .VerifiedFile = VerifiedFile,
            .HtmlFile = HtmlFile,
            .DebugDir = DebugDir,
            .VerifyArguments = VerifyArguments,
            .Output = Output,
            .Sort = Sort,
            .Jobs = Jobs ? Jobs : hardware_concurrency().compute_thread_count(),
            .TimeLimitSeconds = TimeLimit,
            .MemoryLimit = MemoryLimit,
            .WithIncluders = WithIncluders,
            .ListChecks = ListChecks,
            .SummaryOnly = SummaryOnly,
            .Explain = Explain,
            .Diff = Diff,
            .Fix = Fix,
            .UnsafeFixes = UnsafeFixes,
            .Verify = Verify,
            .NoCache = NoCache,
            .NoShortcuts = NoShortcuts,
            .AllowIncomplete = AllowIncomplete};
  if (O.Paths.empty())
    O.Paths = {"."};
  if (Error Failure = checkOptions(O))
    return Failure;
  return O;
}

} // namespace cudalint
