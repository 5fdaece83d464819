#include "runtime/base/Process.h"
#include "test/runtime/Sketch.h"
#include <csignal>
#include <unistd.h>

namespace cudalint::verify {
namespace {

IsolatedResult isolate(const std::function<std::string()> &Job,
                       double Limit = 60) {
  return runIsolated(
      [&](const StepListener &Announce) {
        Announce({2, "the second step", Seconds(Limit)});
        return Job();
      },
      [](const Step &) {});
}

TEST(Isolation, ReturnsMoreThanAPipeHolds) {
  std::string Long(300000, 'x');
  EXPECT_EQ(isolate([&] { return Long; }).Value, Long);
}

TEST(Isolation, ReportsAnErrorWithItsStep) {
  IsolatedResult R = isolate([]() -> std::string { throw Error("no {}", 1); });
  EXPECT_FALSE(R.Value);
  EXPECT_EQ(R.Failure, "no 1");
  EXPECT_EQ(R.LastStep.Kind, 2);
  EXPECT_EQ(R.LastStep.Title, "the second step");
}

TEST(Isolation, OutlivesADeathAndAHang) {
  EXPECT_EQ(isolate([] { return std::to_string(raise(SIGKILL)); }).Failure,
            "the process died: Killed");
  IsolatedResult R = isolate([] { return std::to_string(pause()); }, 0.05);
  EXPECT_TRUE(R.TimedOut);
  EXPECT_EQ(R.Failure, "no result within 0.05 s");
}

TEST(Programs, GetTheirArgumentsAsText) {
  ProgramResult R = runProgram({*findProgram("echo"), "$HOME; *"}, "/");
  EXPECT_TRUE(R.Succeeded);
  EXPECT_EQ(R.Output, "$HOME; *\n");
  EXPECT_FALSE(runProgram({*findProgram("false")}, "/").Succeeded);
}

TEST(Files, AreReplacedThroughLinksWithNothingLeftOver) {
  ScratchDirectory Scratch;
  writeFile(Scratch.path() / "real", "old");
  fs::create_symlink("real", Scratch.path() / "link");
  replaceFile(Scratch.path() / "link", "new");
  EXPECT_EQ(readFile(Scratch.path() / "real"), "new");
  EXPECT_EQ(std::distance(fs::directory_iterator(Scratch.path()), {}), 2);
  EXPECT_THAT([&] { replaceFile(Scratch.path(), ""); }, failsWith("directory"));
}

} // namespace
} // namespace cudalint::verify
