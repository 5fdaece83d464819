#include "runtime/Verify.h"
#include "runtime/base/Text.h"
#include "runtime/capture/Command.h"
#include "runtime/compare/Pair.h"
#include "runtime/report/ProgressLine.h"
#include "toolkit/Version.h"
#include <CLI/CLI.hpp>
#include <thread>

using namespace cudalint::verify;

namespace {

constexpr int CouldNotRun = 2;

void say(const char *Severity, const std::string &Text) {
  std::cerr << "cuda-access-verify: " << Severity << ": " << printable(Text)
            << "\n";
}

/// What verifying a bundle and comparing two kernels have in common.
struct Verification {
  explicit Verification(CLI::App &App);
  int run(const Bundle &B);

  std::string Format = "text", OutputPath, CapturePath;
  double Timeout = VerifyOptions().Limit.count();
  bool NoTiming = false;
  VerifyOptions Options;
  CLI::Option *Replays = nullptr;
};

Verification::Verification(CLI::App &App) {
  Options.Jobs = std::max(1u, std::thread::hardware_concurrency());
  App.add_option("--format", Format, "The form of standard output")
      ->check(CLI::IsMember({"text", "json"}));
  App.add_option("-o,--output", OutputPath, "Also write JSON to a file")
      ->option_text("FILE");
  Replays = App.add_option("--capture", CapturePath,
                           "Take the inputs from a captured program")
                ->option_text("DIR");
  App.add_option("--seed", Options.Seed, "Use other input data")
      ->option_text("N");
  App.add_flag("--no-timing", NoTiming, "Only compare the results");
  App.add_option("--timeout", Timeout, "The limit for one launch (20)")
      ->check(CLI::Range(0.001, 1e6))
      ->option_text("SECONDS");
  App.add_option("--device", Options.DeviceOrdinal, "The GPU to use (0)")
      ->check(CLI::Range(0, 1023))
      ->option_text("N");
  App.add_option("--nvcc", Options.NvccPath, "The compiler to use")
      ->option_text("PATH");
  App.add_option("-j,--jobs", Options.Jobs, "Compilers to run at once")
      ->check(CLI::Range(1, 1024))
      ->option_text("N");
  CLI::Option *DryRun = App.add_flag("--dry-run", Options.DryRun,
                                     "Use no GPU: check and show the inputs");
  App.add_option("--arch", Options.Architecture,
                 "With --dry-run, also compile for this architecture")
      ->option_text("sm_XX")
      ->needs(DryRun);
}

int Verification::run(const Bundle &B) {
  Options.Limit = Seconds(Timeout);
  Options.Timed = !NoTiming;
  if (*Replays)
    Options.Recorded = loadCapture(CapturePath);
  // Better now than after minutes on the GPU.
  if (!OutputPath.empty())
    if (fs::path Parent = fs::absolute(OutputPath).parent_path();
        !fs::is_directory(Parent))
      throw Error("cannot write '{}': there is no directory '{}'", OutputPath,
                  Parent.string());

  // A run that is stopped keeps its verdicts.
  if (!OutputPath.empty() &&
      (!fs::exists(OutputPath) || fs::is_regular_file(OutputPath)))
    Options.OnVerdicts = [&](const Report &Partial) {
      replaceFile(OutputPath, renderJson(Partial));
    };

  Report Result = [&] {
    ProgressLine Progress;
    return verifyBundle(B, Options,
                        [&](const std::string &Text) { Progress.show(Text); });
  }();
  std::cout << (Format == "json" ? renderJson(Result) : renderTable(Result))
            << std::flush;
  if (!OutputPath.empty())
    replaceFile(OutputPath, renderJson(Result));
  if (!std::cout)
    throw Error("cannot write to standard output");
  return Result.exitStatus();
}

CLI::Option *addRepeatable(CLI::App &App, const char *Name,
                           std::vector<std::string> &Values, const char *Form,
                           const char *Help) {
  return App.add_option(Name, Values, Help)
      ->option_text(Form)
      ->allow_extra_args(false);
}

int runBundle(CLI::App &App, int Argc, char **Argv) {
  App.description("Runs the original and rewritten kernels of a bundle on a "
                  "GPU, compares their results and times them.");
  App.set_version_flag("--version",
                       cudalint::toolkit::versionOf("cuda-access-verify"));
  std::string Path;
  std::vector<std::string> Settings;
  App.add_option("BUNDLE", Path,
                 "A directory written by cuda-access-lint --emit-bundle")
      ->required();
  Verification V(App);
  addRepeatable(App, "--set", Settings, "NAME=VALUE",
                "Give an open variable a value")
      ->excludes(V.Replays);
  App.footer(
      "Example:\n  cuda-access-lint --emit-bundle=bundle src && "
      "cuda-access-verify bundle\n\n"
      "Other commands, each with its own --help:\n"
      "  capture -o DIR -- PROGRAM...   Record a program's launches\n"
      "  compare FILE:KERNEL KERNEL     Compare two kernels of your own\n"
      "\nA bundle is code: run only those that you would build yourself."
      "\nExit status: 0 all passed, 1 a rewrite was rejected, 2 "
      "something could not be run.");
  App.parse(Argc, Argv);
  Bundle B = loadBundle(Path);
  V.Options.Given = parseOverrides(B, Settings);
  return V.run(B);
}

std::vector<CLI::Option *> addLaunch(CLI::App &App, const std::string &Prefix,
                                     const std::string &Whose,
                                     LaunchOptions &Launch) {
  return {App.add_option(Prefix + "grid", Launch.Grid, Whose + " grid")
              ->option_text("X[,Y[,Z]]"),
          App.add_option(Prefix + "block", Launch.Block, Whose + " block")
              ->option_text("X[,Y[,Z]]"),
          App.add_option_function<int>(
                 Prefix + "shared",
                 [&](int Bytes) { Launch.SharedBytes = Bytes; },
                 Whose + " dynamic shared memory")
              ->check(CLI::Range(0, INT32_MAX))
              ->option_text("BYTES")};
}

int runCompare(CLI::App &App, int Argc, char **Argv) {
  App.description("Runs two kernels on the same inputs, compares their results "
                  "and times them.");
  PairOptions Pair;
  LaunchOptions Launch;
  std::vector<std::string> Arguments, Macros;
  App.add_option("FIRST", Pair.First, "FILE:KERNEL, the reference")->required();
  App.add_option("SECOND", Pair.Second,
                 "FILE:KERNEL, or a KERNEL of the same file")
      ->required();
  Verification V(App);
  addRepeatable(App, "--arg", Arguments, "SPEC",
                "The next parameter: n:i32=1024, in:f32[1024], "
                "out:f32[1024]:out, sum:f32[1]=0 or at:i32[64]:index=1024")
      ->excludes(V.Replays);
  for (CLI::Option *Each : addLaunch(App, "--", "The", Launch))
    Each->excludes(V.Replays);
  addLaunch(App, "--second-", "The second kernel's", Pair.SecondLaunch);
  App.add_option("--tolerance", Pair.Tolerance,
                 "The relative error allowed in floating-point values (0)")
      ->check(CLI::Range(0.0, 0.1))
      ->option_text("ERROR");
  addRepeatable(App, "-I", Pair.IncludeDirs, "DIR", "An include directory");
  addRepeatable(App, "-D", Macros, "NAME[=VALUE]", "A macro");
  addRepeatable(App, "--flag", Pair.Flags, "FLAG",
                "An nvcc flag, as in --flag=--use_fast_math");
  App.parse(Argc, Argv);

  for (const std::string &Macro : Macros)
    Pair.Flags.push_back("-D" + Macro);
  Bundle B = bundlePair(Pair);
  if (!*V.Replays)
    V.Options.Scenarios =
        describeInputs(B.Kernels[0], Launch, Arguments, V.Options.Seed);
  return V.run(B);
}

int runCapture(CLI::App &App, int Argc, char **Argv) {
  App.description("Runs a program and records the arguments and the device "
                  "memory of chosen launches.");
  std::string Output;
  CaptureRequest Request;
  int Mebibytes = 2048;
  std::vector<int> Ordinals;
  App.add_option("-o,--output", Output, "The directory to create")
      ->option_text("DIR")
      ->required();
  addRepeatable(App, "--kernel", Request.Kernels, "NAME",
                "A kernel to record, with * for any text (all)");
  App.add_option("--launch", Ordinals,
                 "The launches of each kernel to record, from 1 (1)")
      ->delimiter(',')
      ->check(CLI::Range(1, INT32_MAX))
      ->option_text("N,...");
  App.add_option("--max-size", Mebibytes, "The most memory to record (2048)")
      ->check(CLI::Range(1, INT32_MAX))
      ->option_text("MIB");
  App.add_option("--cupti", Request.CuptiPath, "The CUPTI library to use")
      ->option_text("PATH");
  App.footer("The program and its arguments follow '--'.");
  char **End = Argv + Argc, **Dashes = std::find(Argv, End, std::string("--"));
  App.parse(int(Dashes - Argv), Argv);
  if (End - Dashes < 2)
    throw Error("name the program to run after '--'");

  Request.MostBytes = uint64_t(Mebibytes) << 20;
  if (!Ordinals.empty())
    Request.Ordinals.assign(Ordinals.begin(), Ordinals.end());
  // Standard output is the program's.
  std::cerr << summarize(
      captureProgram({Dashes + 1, End}, Output, Request,
                     [](const std::string &Text) { say("warning", Text); }));
  return 0;
}

} // namespace

int main(int Argc, char **Argv) {
  CLI::App App("", "cuda-access-verify");
  try {
    std::string Command = Argc > 1 ? Argv[1] : "";
    if (Command != "capture" && Command != "compare")
      return runBundle(App, Argc, Argv);
    App.name("cuda-access-verify " + Command);
    return (Command == "capture" ? runCapture : runCompare)(App, Argc - 1,
                                                            Argv + 1);
  } catch (const CLI::ParseError &Failure) {
    return App.exit(Failure) == 0 ? 0 : CouldNotRun;
  } catch (const std::exception &Failure) {
    say("error", Failure.what());
    return CouldNotRun;
  }
}
