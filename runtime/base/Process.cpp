#include "runtime/base/Process.h"
#include "runtime/base/Text.h"
#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sstream>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace cudalint::verify {
namespace {

class Pipe {
public:
  Pipe() {
    if (pipe2(Ends, O_CLOEXEC) != 0)
      throw Error("cannot create a pipe: {}", std::strerror(errno));
  }
  ~Pipe() {
    close(Ends[0]);
    closeWriter();
  }
  Pipe(const Pipe &) = delete;
  Pipe &operator=(const Pipe &) = delete;

  int writer() const { return Ends[1]; }
  void closeWriter() {
    if (Ends[1] >= 0)
      close(Ends[1]);
    Ends[1] = -1;
  }

  /// Whether data, or the end of it, arrives in time.
  bool waitFor(Seconds Limit) const {
    pollfd Poll{Ends[0], POLLIN, 0};
    int Milliseconds = int(std::min(Limit.count() * 1e3, 2e9));
    return TEMP_FAILURE_RETRY(poll(&Poll, 1, Milliseconds)) > 0;
  }

  /// Appends what has arrived. False at the end.
  bool readInto(std::string &Text) const {
    char Chunk[4096];
    ssize_t Count = TEMP_FAILURE_RETRY(read(Ends[0], Chunk, sizeof Chunk));
    if (Count > 0)
      Text.append(Chunk, Count);
    return Count > 0;
  }

  /// A message is a tag, a body and a NUL.
  void send(char Tag, std::string Body) const {
    std::erase(Body, '\0');
    std::string Message = Tag + Body + '\0';
    for (std::string_view Rest = Message; !Rest.empty();) {
      ssize_t Count =
          TEMP_FAILURE_RETRY(write(Ends[1], Rest.data(), Rest.size()));
      if (Count < 0)
        _exit(1);
      Rest.remove_prefix(Count);
    }
  }

private:
  int Ends[2];
};

constexpr char StepTag = 's', ValueTag = 'v', FailureTag = 'f';

int reap(pid_t Child) {
  int Status = 0;
  TEMP_FAILURE_RETRY(waitpid(Child, &Status, 0));
  return Status;
}

[[noreturn]] void
serve(const std::function<std::string(const StepListener &)> &Job,
      const Pipe &Channel) {
  // An endless kernel must not outlive an interrupted run.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  int Null = open("/dev/null", O_WRONLY);
  dup2(Null, STDOUT_FILENO);
  dup2(Null, STDERR_FILENO);
  try {
    Channel.send(ValueTag, Job([&](const Step &S) {
                   Channel.send(StepTag, text("{} {} {}", S.Kind,
                                              S.Limit.count(), S.Title));
                 }));
  } catch (const std::exception &Failure) {
    Channel.send(FailureTag, Failure.what());
  }
  _exit(0);
}

Step parseStep(const std::string &Body) {
  Step S;
  double Limit = 0;
  std::istringstream In(Body);
  In >> S.Kind >> Limit >> std::ws;
  std::getline(In, S.Title, '\0');
  S.Limit = Seconds(Limit);
  return S;
}

std::vector<char *> argvOf(const std::vector<std::string> &Arguments) {
  std::vector<char *> Argv;
  for (const std::string &Argument : Arguments)
    Argv.push_back(const_cast<char *>(Argument.c_str()));
  Argv.push_back(nullptr);
  return Argv;
}

std::string describeEnd(int Status) {
  return WIFSIGNALED(Status)
             ? text("died: {}", strsignal(WTERMSIG(Status)))
             : text("ended with status {}", WEXITSTATUS(Status));
}

} // namespace

std::optional<std::string>
runInForeground(const std::vector<std::string> &Arguments) {
  std::vector<char *> Argv = argvOf(Arguments);
  // The child would inherit SIG_IGN, but it does not inherit a handler.
  auto *Previous = std::signal(SIGINT, [](int) {});
  pid_t Child = 0;
  int Failure =
      posix_spawnp(&Child, Argv[0], nullptr, nullptr, Argv.data(), environ);
  int Status = Failure ? 0 : reap(Child);
  std::signal(SIGINT, Previous);
  if (Failure)
    throw Error("cannot run '{}': {}", Arguments[0], std::strerror(Failure));
  return Status ? std::optional(describeEnd(Status)) : std::nullopt;
}

ProgramResult runProgram(const std::vector<std::string> &Arguments,
                         const fs::path &Directory) {
  // Before glibc 2.29, posix_spawn cannot change the directory.
  std::vector<std::string> Command{
      "/bin/sh", "-c", R"(cd -- "$0" && exec "$@")", fs::absolute(Directory)};
  Command.insert(Command.end(), Arguments.begin(), Arguments.end());
  std::vector<char *> Argv = argvOf(Command);
  Pipe Output;
  posix_spawn_file_actions_t Actions;
  posix_spawn_file_actions_init(&Actions);
  posix_spawn_file_actions_addopen(&Actions, 0, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&Actions, Output.writer(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&Actions, Output.writer(), STDERR_FILENO);
  pid_t Child = 0;
  int Failure =
      posix_spawn(&Child, Argv[0], &Actions, nullptr, Argv.data(), environ);
  posix_spawn_file_actions_destroy(&Actions);
  if (Failure)
    throw Error("cannot run '{}': {}", Arguments[0], std::strerror(Failure));

  Output.closeWriter();
  ProgramResult Result;
  while (Output.readInto(Result.Output))
    continue;
  Result.Succeeded = reap(Child) == 0;
  return Result;
}

toolkit::Search toolkitSearch() {
  return {[](const std::vector<std::string> &Command) {
            return runProgram(Command, ".").Output;
          },
          {toolkit::ownPrefix()}};
}

std::optional<fs::path> findProgram(const std::string &Name) {
  const char *Search = std::getenv("PATH");
  bool IsPath = Name.find('/') != std::string::npos;
  std::istringstream Directories(IsPath ? "." : Search ? Search : "");
  for (std::string Directory; std::getline(Directories, Directory, ':');) {
    fs::path Path = fs::path(Directory) / Name;
    if (access(Path.c_str(), X_OK) == 0 && fs::is_regular_file(Path))
      return fs::absolute(Path);
  }
  return std::nullopt;
}

IsolatedResult
runIsolated(const std::function<std::string(const StepListener &)> &Job,
            const StepListener &Listener) {
  Pipe Channel;
  std::fflush(nullptr);
  pid_t Child = fork();
  if (Child < 0)
    throw Error("cannot start a process: {}", std::strerror(errno));
  if (Child == 0)
    serve(Job, Channel);
  Channel.closeWriter();

  IsolatedResult Result;
  std::string Pending;
  while (!Result.Value && Result.Failure.empty()) {
    size_t End = Pending.find('\0');
    if (End == std::string::npos) {
      if (!Channel.waitFor(Result.LastStep.Limit)) {
        kill(Child, SIGKILL);
        Result.TimedOut = true;
        Result.Failure =
            text("no result within {:g} s", Result.LastStep.Limit.count());
      } else if (!Channel.readInto(Pending)) {
        break;
      }
      continue;
    }
    std::string Body = Pending.substr(1, End - 1);
    if (Pending[0] == ValueTag)
      Result.Value = Body;
    else if (Pending[0] == FailureTag)
      Result.Failure = Body;
    else
      Listener(Result.LastStep = parseStep(Body));
    Pending.erase(0, End + 1);
  }

  int Status = reap(Child);
  if (!Result.Value && Result.Failure.empty())
    Result.Failure = "the process " + describeEnd(Status);
  return Result;
}

} // namespace cudalint::verify
