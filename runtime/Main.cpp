#include "runtime/Verify.h"
#include "runtime/base/Text.h"
#include "runtime/report/ProgressLine.h"
#include <CLI/CLI.hpp>
#include <thread>

using namespace cudalint::verify;

namespace {

constexpr int CouldNotRun = 2;

struct CommandLine {
  std::string BundlePath, Format = "text", OutputPath;
  std::vector<std::string> Settings;
  double Timeout = VerifyOptions().Limit.count();
  VerifyOptions Options;
};

void declare(CLI::App &App, CommandLine &C) {
  C.Options.Jobs = std::max(1u, std::thread::hardware_concurrency());
  App.set_version_flag("--version", "cuda-access-verify " CUDALINT_VERSION);
  App.add_option("BUNDLE", C.BundlePath,
                 "A directory written by cuda-access-lint --emit-bundle")
      ->required();
  App.add_option("--format", C.Format, "The form of standard output")
      ->check(CLI::IsMember({"text", "json"}));
  App.add_option("-o,--output", C.OutputPath, "Also write JSON to a file")
      ->option_text("FILE");
  App.add_option("--set", C.Settings, "Give an open variable a value")
      ->option_text("NAME=VALUE")
      ->allow_extra_args(false);
  App.add_option("--seed", C.Options.Seed, "Use other input data")
      ->option_text("N");
  App.add_option("--timeout", C.Timeout, "The limit for one launch (20)")
      ->check(CLI::Range(0.001, 1e6))
      ->option_text("SECONDS");
  App.add_option("--device", C.Options.DeviceOrdinal, "The GPU to use (0)")
      ->check(CLI::Range(0, 1023))
      ->option_text("N");
  App.add_option("--nvcc", C.Options.NvccPath, "The compiler to use")
      ->option_text("PATH");
  App.add_option("-j,--jobs", C.Options.Jobs, "Compilers to run at once")
      ->check(CLI::Range(1, 1024))
      ->option_text("N");
  CLI::Option *DryRun =
      App.add_flag("--dry-run", C.Options.DryRun,
                   "Use no GPU: check the bundle and show the inputs");
  App.add_option("--arch", C.Options.Architecture,
                 "With --dry-run, also compile for this architecture")
      ->option_text("sm_XX")
      ->needs(DryRun);
  App.footer("A bundle is code: run only those that you would build yourself.\n"
             "Exit status: 0 all passed, 1 a rewrite was rejected, 2 something "
             "could not be run.");
}

int run(CommandLine &C) {
  Bundle B = loadBundle(C.BundlePath);
  C.Options.Given = parseOverrides(B, C.Settings);
  C.Options.Limit = Seconds(C.Timeout);
  // Better now than after minutes on the GPU.
  if (!C.OutputPath.empty())
    if (fs::path Parent = fs::absolute(C.OutputPath).parent_path();
        !fs::is_directory(Parent))
      throw Error("cannot write '{}': there is no directory '{}'", C.OutputPath,
                  Parent.string());

  Report Result = [&] {
    ProgressLine Progress;
    return verifyBundle(B, C.Options,
                        [&](const std::string &Text) { Progress.show(Text); });
  }();
  std::cout << (C.Format == "json" ? renderJson(Result) : renderTable(Result))
            << std::flush;
  if (!C.OutputPath.empty())
    replaceFile(C.OutputPath, renderJson(Result));
  if (!std::cout)
    throw Error("cannot write to standard output");
  return Result.exitStatus();
}

} // namespace

int main(int Argc, char **Argv) {
  CLI::App App("Runs the original and rewritten kernels of a bundle on a GPU, "
               "compares their results and times them.",
               "cuda-access-verify");
  CommandLine C;
  try {
    declare(App, C);
    App.parse(Argc, Argv);
    return run(C);
  } catch (const CLI::ParseError &Failure) {
    return App.exit(Failure) == 0 ? 0 : CouldNotRun;
  } catch (const std::exception &Failure) {
    std::cerr << "cuda-access-verify: error: " << printable(Failure.what())
              << "\n";
    return CouldNotRun;
  }
}
