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

struct WorkerPool::Worker : WorkerProcess {
  WorkerTask *Task;
};

size_t WorkerPool::add(WorkerTask Task) {
  Queue.push_back(Tasks.size());
  Tasks.push_back(std::move(Task));
  return Queue.back();
}

bool WorkerPool::startNext(std::deque<Worker> &Running) {
  while (!Queue.empty()) {
    std::deque<size_t> &From = Hurried.empty() ? Queue : Hurried;
    WorkerTask &Task = Tasks[From.front()];
    From.pop_front();
    if (!Task.Work)
      continue;
    Expected<WorkerProcess> New = WorkerProcess::start(Task, Limits);
    Task.Work = nullptr;
    if (New)
      Running.push_back({std::move(*New), &Task});
    else
      Task.Done(New.takeError());
    return true;
  }
  return false;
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
        W.Task->Done(W.finish(Limits));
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
    Pool.add({.Work = [=](WorkerTask::Ask) { return Work(I); },
              .Done = std::bind_front(Done, I)});
  Pool.run();
}

} // namespace cudalint
