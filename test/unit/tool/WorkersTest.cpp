#include "tool/support/Workers.h"
#include "gmock/gmock.h"
#include <csignal>
#include <unistd.h>

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;

namespace cudalint {
namespace {

/// Runs `Trouble` between two sound tasks, and gives its error.
std::string errorOf(WorkerLimits Limits, llvm::function_ref<void()> Trouble) {
  std::vector<std::string> Answers(3);
  runInWorkers(
      Answers.size(), 2, Limits,
      [&](size_t Task) {
        if (Task == 1)
          Trouble();
        return "sound";
      },
      [&](size_t Task, llvm::Expected<std::string> Answer) {
        Answers[Task] = Answer ? *Answer : llvm::toString(Answer.takeError());
      });
  EXPECT_THAT(Answers, ElementsAre("sound", testing::_, "sound"));
  return Answers[1];
}

TEST(Workers, ATaskWaitsForAnotherWithoutAJobOrItsTime) {
  WorkerPool Pool(1, {1s});
  std::string Order;
  const auto Note = [&](llvm::Expected<std::string> Result) {
    Order += Result ? *Result : llvm::toString(Result.takeError());
  };
  const auto Sleeper = [&](const char *Name) {
    return WorkerTask{
        .Work = [=](WorkerTask::Ask) { return usleep(600'000), Name; },
        .Done = Note};
  };
  const std::string Long(1 << 20, 'x');
  Pool.add(
      {.Work =
           [&](WorkerTask::Ask Ask) { return Ask(Long) == Long ? "a" : "cut"; },
       .Done = Note,
       .Hear =
           [&](llvm::StringRef Question) {
             EXPECT_EQ(Question, Long);
             Pool.hurry(Pool.add(Sleeper("c")));
           },
       .Answer =
           [&](bool Must) {
             return Must ? std::optional(Long) : std::nullopt;
           }});
  Pool.add(Sleeper("b"));
  Pool.run();
  EXPECT_EQ(Order, "cba");
}

TEST(Workers, EndATaskThatHangs) {
  EXPECT_THAT(errorOf({1s}, [] { sleep(100); }), HasSubstr("more than 1 s"));
}

TEST(Workers, EndATaskThatOutgrowsItsMemory) {
  EXPECT_THAT(errorOf({60s, 600},
                      [] {
                        std::vector<std::string> Held;
                        while (Held.size() < 700)
                          Held.emplace_back(1 << 20, 'x');
                        sleep(100);
                      }),
              HasSubstr("more than 600 MiB"));
}

[[gnu::noinline]] size_t descend(size_t Levels) {
  volatile char Frame[2048];
  Frame[0] = 1;
  return Levels ? descend(Levels - 1) + Frame[0] : 0;
}

TEST(Workers, NameAnOverflowOfTheStack) {
  EXPECT_THAT(errorOf({60s}, [] { descend(SIZE_MAX); }),
              HasSubstr("nests too deeply"));
}

TEST(Workers, NameAKill) {
  EXPECT_THAT(errorOf({60s}, [] { raise(SIGKILL); }), HasSubstr("was killed"));
}

} // namespace
} // namespace cudalint
