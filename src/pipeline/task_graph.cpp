#include "pipeline/task_graph.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/thread.h"

#include <condition_variable>
#include <mutex>
#include <queue>

namespace hone {

/// As much as a main thread usually has, where some platforms give other threads far less.
constexpr std::optional<unsigned> StackBytes = 8 << 20;

uint32_t TaskGraph::add(uint64_t cost, ArrayRef<uint32_t> prerequisites) {
  for (uint32_t earlier : prerequisites)
    tasks[earlier].followers.push_back(size());
  tasks.push_back({cost, static_cast<uint32_t>(prerequisites.size())});
  total += cost;
  return size() - 1;
}

void TaskGraph::run(unsigned threads, llvm::function_ref<void(uint32_t, unsigned)> work) && {
  if (threads <= 1) {
    for (uint32_t task = 0; task < size(); ++task)
      work(task, 0);
    return;
  }

  // From here on, a task's cost is that of the costliest chain that it heads.
  std::priority_queue<std::pair<uint64_t, uint32_t>> ready;
  for (uint32_t task = size(); task-- > 0;) {
    uint64_t rest = 0;
    for (uint32_t follower : tasks[task].followers)
      rest = std::max(rest, tasks[follower].cost);
    tasks[task].cost += rest;
    if (tasks[task].waitingFor == 0)
      ready.emplace(tasks[task].cost, task);
  }

  std::mutex mutex;
  std::condition_variable wakeUp;
  uint32_t unstarted = size();
  auto serve = [&](unsigned thread) {
    std::unique_lock lock(mutex);
    while (true) {
      wakeUp.wait(lock, [&] { return !ready.empty() || unstarted == 0; });
      if (unstarted == 0)
        return;
      uint32_t task = ready.top().second;
      ready.pop();
      if (--unstarted == 0)
        wakeUp.notify_all();
      else if (!ready.empty())
        wakeUp.notify_one();
      lock.unlock();
      work(task, thread);
      lock.lock();
      for (uint32_t follower : tasks[task].followers)
        if (--tasks[follower].waitingFor == 0)
          ready.emplace(tasks[follower].cost, follower);
    }
  };
  std::vector<llvm::thread> others;
  for (unsigned thread = 1; thread < threads; ++thread)
    others.emplace_back(std::optional(StackBytes), [&serve, thread] { serve(thread); });
  serve(0);
  for (llvm::thread &other : others)
    other.join();
}

} // namespace hone
