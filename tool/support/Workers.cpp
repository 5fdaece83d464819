#include "tool/support/Workers.h"
#include "tool/support/WorkerProcess.h"
#include "llvm/ADT/STLExtras.h"
#include <csignal>
#include <poll.h>
#include <vector>

using namespace llvm;

namespace cudalint {

/// What the workers that wait may hold together, for each job.
constexpr uint64_t WaitingMiB = 1024;
/// Each has a file descriptor.
constexpr size_t MaxWaiting = 128;
/// How many fork servers there may be besides one for each job.
constexpr size_t SpareServers = 6;

struct WorkerPool::Server : WorkerProcess {
  std::string Key;
  unsigned Forks = 0;
};

struct WorkerPool::Worker : WorkerProcess {
  size_t Number;
  WorkerTask *Task;
  Server *ForkedFrom = nullptr;
};

WorkerPool::WorkerPool(unsigned Jobs, WorkerLimits Limits)
    : Jobs(Jobs), Limits(Limits) {}

WorkerPool::~WorkerPool() {
  for (const Server &Each : Servers)
    Each.stop();
}

WorkerPool::Server *WorkerPool::serverFor(const SharedStart &Start) {
  if (Start.Key.empty() || Failed.contains(Start.Key))
    return nullptr;
  if (const auto Known = std::ranges::find(Servers, Start.Key, &Server::Key);
      Known != Servers.end()) {
    Servers.splice(Servers.end(), Servers, Known);
    return &*Known;
  }
  if (Servers.size() == Jobs + SpareServers) {
    const auto Idle = std::ranges::find(Servers, 0U, &Server::Forks);
    if (Idle == Servers.end())
      return nullptr;
    Idle->stop();
    Servers.erase(Idle);
  }
  auto New = expectedToOptional(WorkerProcess::start(Start, Limits));
  return New ? &Servers.emplace_back(Server{std::move(*New), Start.Key})
             : nullptr;
}

size_t WorkerPool::add(WorkerTask Task) {
  Queue.push_back(Tasks.size());
  Tasks.push_back(std::move(Task));
  return Queue.back();
}

bool WorkerPool::startNext(std::deque<Worker> &Running) {
  while (!Queue.empty()) {
    std::deque<size_t> &From = Hurried.empty() ? Queue : Hurried;
    const size_t Number = From.front();
    From.pop_front();
    if (!Started.insert(Number).second)
      continue;
    WorkerTask &Task = Tasks[Number];
    Server *Shared = serverFor(Task.Start);
    if (auto Fork = Shared ? Shared->fork(Task.Brief()) : std::nullopt) {
      ++Shared->Forks;
      Running.push_back({std::move(*Fork), Number, &Task, Shared});
    } else if (auto New = WorkerProcess::start(Task, Limits)) {
      Running.push_back({std::move(*New), Number, &Task});
    } else {
      Task.Done(New.takeError());
    }
    return true;
  }
  return false;
}

void WorkerPool::finish(Worker &Ended) {
  if (Ended.ForkedFrom)
    --Ended.ForkedFrom->Forks;
  if (const std::optional<int> Status = Ended.wait()) {
    Ended.Task->Done(Ended.result(*Status, Limits));
    return;
  }
  Failed.insert(Ended.Task->Start.Key);
  Started.erase(Ended.Number);
  Queue.push_front(Ended.Number);
}

bool WorkerPool::resumeOne(std::deque<Worker> &Waiting,
                           std::deque<Worker> &Running) {
  uint64_t Held = 0;
  for (const auto [Position, W] : enumerate(Waiting)) {
    Held += W.memoryMiB();
    const bool IsOneTooMany =
        Position == MaxWaiting || (Position > 0 && Held > WaitingMiB * Jobs);
    std::optional<std::string> Answer = W.Task->Answer(IsOneTooMany);
    if (!Answer && &W == &Waiting.back() && Running.empty() && Queue.empty())
      Answer = W.Task->Answer(/*Must=*/true);
    if (!Answer)
      continue;
    W.answer(*Answer);
    Running.push_back(std::move(W));
    Waiting.erase(Waiting.begin() + static_cast<ptrdiff_t>(Position));
    return true;
  }
  return false;
}

void WorkerPool::run() {
  // A parent that ignores this signal would leave no statuses to wait for.
  std::signal(SIGCHLD, SIG_DFL);
  std::deque<Worker> Running, Waiting;
  while (!Queue.empty() || !Running.empty() || !Waiting.empty()) {
    if (Running.size() < Jobs &&
        (resumeOne(Waiting, Running) || startNext(Running) || Running.empty()))
      continue;
    std::vector<pollfd> Sockets;
    for (const Worker &W : Running)
      Sockets.push_back({W.socket(), POLLIN, 0});
    poll(Sockets.data(), Sockets.size(), /*timeout=*/-1);
    for (ptrdiff_t I = std::ssize(Running); I-- > 0;) {
      Worker &W = Running[I];
      if (!Sockets[I].revents)
        continue;
      if (!W.receive()) {
        finish(W);
      } else if (const std::string Question = W.takeQuestion();
                 !Question.empty()) {
        W.Task->Hear(Question);
        Waiting.push_back(std::move(W));
      } else {
        continue;
      }
      Running.erase(Running.begin() + I);
    }
  }
}

void runInWorkers(size_t Count, unsigned Jobs, WorkerLimits Limits,
                  function_ref<std::string(size_t)> Work,
                  function_ref<void(size_t, Expected<std::string>)> Done) {
  WorkerPool Pool(Jobs, Limits);
  for (size_t I = 0; I < Count; ++I)
    Pool.add({.Work = [=](AskParent) { return Work(I); },
              .Done = std::bind_front(Done, I)});
  Pool.run();
}

} // namespace cudalint
