#include "tool/lint/Options.h"
#include "checks/Catalog.h"
#include "tool/BuildSettings.h"
#include "tool/load/CompileFlags.h"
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

static Error checkCombination(const Options &O) {
  if (O.Diff && O.Fix)
    return createStringError("--diff and --fix exclude each other");
  if (O.Diff && (O.Output != Format::Text || O.Explain))
    return createStringError(
        "--diff prints only the diff, so it excludes --format and --explain");
  if (O.UnsafeFixes && !O.Diff && !O.Fix)
    return createStringError("--unsafe-fixes needs --diff or --fix");
  if (!O.Rewrites.empty() && !O.Diff && !O.Fix)
    return createStringError("--rewrite needs --diff or --fix");
  for (const std::string &Name : O.Rewrites)
    if (!is_contained(allRewrites(), Name))
      return createStringError("there is no rewrite '" + Name +
                               "'; there are " + join(allRewrites(), ", "));
  if (O.Verify && !O.VerifiedFile.empty())
    return createStringError("--verify and --verified exclude each other");
  if (!O.Verify && !O.VerifyArguments.empty())
    return createStringError("--verify-arg needs --verify");
  CompileFlags Unused;
  return addFlags(Unused, O.CompilerFlags, "", CommaLists::No);
}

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
  static cl::opt<Format> Output(
      "format", Ours, cl::desc("Output format"), cl::init(Format::Text),
      cl::values(clEnumValN(Format::Text, "text", "as Clang prints warnings"),
                 clEnumValN(Format::Json, "json", "one JSON object")));
  static cl::opt<bool> Explain(
      "explain", Ours,
      cl::desc("Show the cost of every global access, and why a fix was "
               "refused"));
  static cl::opt<bool> Diff("diff", Ours, cl::desc("Show the safe fixes"));
  static cl::opt<bool> Fix("fix", Ours, cl::desc("Apply the safe fixes"));
  static cl::opt<bool> UnsafeFixes(
      "unsafe-fixes", Ours, cl::desc("Show or apply the unsafe fixes too"));
  static cl::list<std::string> Rewrites(
      "rewrite", Ours, cl::value_desc("name"), cl::CommaSeparated,
      cl::desc("Show or apply only these rewrites, even if not known to gain"));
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
  static cl::opt<bool> NoCache("no-cache", Ours,
                               cl::desc("Neither read nor write the cache"));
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
            .BundleDir = BundleDir,
            .VerifiedFile = VerifiedFile,
            .HtmlFile = HtmlFile,
            .VerifyArguments = VerifyArguments,
            .Output = Output,
            .Jobs = Jobs ? Jobs : hardware_concurrency().compute_thread_count(),
            .TimeLimitSeconds = TimeLimit,
            .Explain = Explain,
            .Diff = Diff,
            .Fix = Fix,
            .UnsafeFixes = UnsafeFixes,
            .Verify = Verify,
            .NoCache = NoCache,
            .AllowIncomplete = AllowIncomplete};
  if (O.Paths.empty())
    O.Paths = {"."};
  if (Error Failure = checkCombination(O))
    return Failure;
  return O;
}

} // namespace cudalint
