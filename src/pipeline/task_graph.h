// Runs tasks that wait for one another on a few threads. Of those that are ready, the one that heads the
// costliest chain starts first, as in Hu, "Parallel sequencing and assembly line problems" (1961).
#pragma once

#include "support/id.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace hone {

class TaskGraph {
public:
  /// Returns the task's number; they count up from 0. It may wait only for earlier tasks.
  uint32_t add(uint64_t cost, ArrayRef<uint32_t> prerequisites = {});
  uint32_t size() const { return tasks.size(); }
  uint64_t totalCost() const { return total; }

  /// Runs every task once. The caller is thread 0. If it is the only one, tasks run in their order.
  void run(unsigned threads, llvm::function_ref<void(uint32_t task, unsigned thread)> work) &&;

private:
  struct Task {
    uint64_t cost;
    uint32_t waitingFor;
    SmallVector<uint32_t, 2> followers;
  };
  std::vector<Task> tasks;
  uint64_t total = 0;
};

} // namespace hone
