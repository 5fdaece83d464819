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
    return WorkerTask{.Work = [=](AskParent) { return usleep(600'000), Name; },
                      .Done = Note};
  };
  const std::string Long(1 << 20, 'x');
  Pool.add(
      {.Work = [&](AskParent Ask) { return Ask(Long) == Long ? "a" : "cut"; },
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

/// The results of tasks whose briefs are their numbers. Each key has three.
std::vector<std::string>
sharing(unsigned Keys, const std::function<void()> &Prepare,
        const std::function<void(llvm::StringRef)> &Rest) {
  std::vector<std::string> Results(3UL * Keys);
  WorkerPool Pool(2, {1s});
  for (size_t Task = 0; Task < Results.size(); ++Task) {
    const std::string Key = std::to_string(Task % Keys);
    const auto Start = [&, Key](SharedStart::Serve Serve) {
      Prepare();
      Serve([&](llvm::StringRef Brief, AskParent Ask) {
        Rest(Brief);
        return Key + Ask(Brief);
      });
    };
    Pool.add({.Work = [](AskParent) { return "alone"; },
              .Done =
                  [&, Task](llvm::Expected<std::string> Result) {
                    Results[Task] =
                        Result ? *Result : llvm::toString(Result.takeError());
                  },
              .Hear = [&, Task](llvm::StringRef Told) { Results[Task] = Told; },
              .Answer = [&, Task](bool) { return ":" + Results[Task]; },
              .Start = {Key, Start},
              .Brief = [Task] { return std::to_string(Task); }});
  }
  Pool.run();
  return Results;
}

TEST(Workers, AForkFailsAloneAndHasItsOwnTime) {
  EXPECT_THAT(
      sharing(
          1, [] { usleep(600'000); },
          [](llvm::StringRef Brief) {
            if (Brief == "0")
              raise(SIGKILL);
            usleep(Brief == "1" ? 600'000 : 100'000'000);
          }),
      ElementsAre(HasSubstr("was killed"), "0:1", HasSubstr("more than 1 s")));
}

TEST(Workers, TasksDoWithoutAServerThatFails) {
  const auto Nothing = [](llvm::StringRef) {};
  EXPECT_THAT(
      sharing(1, [] { raise(SIGKILL); }, Nothing), testing::Each("alone"));
  EXPECT_THAT(sharing(1, [] { sleep(100); }, Nothing), testing::Each("alone"));
}

TEST(Workers, ServersMakeWayForOthers) {
  const auto Results = sharing(20, [] {}, [](llvm::StringRef) {});
  for (size_t Task = 0; Task < Results.size(); ++Task)
    EXPECT_EQ(Results[Task],
              std::to_string(Task % 20) + ":" + std::to_string(Task));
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
