// Frees the body of a discardable function during the bottom-up phase, as soon as its last use is inlined or
// folded away, so that its memory serves the functions that follow.
//
// This is reference counting. A task gives up the references that its functions started with only when it
// ends, and can come to name only what those lead to. So nothing is freed that a task could still see, and
// the same functions die in any order of tasks. Dead cycles are left to globaldce.
#pragma once

#include "analysis/call_graph.h"

#include <mutex>

namespace hone {

class DeadFunctions {
public:
  /// `references` is the module's `referenceGraph` at the start of the phase.
  DeadFunctions(Module &module, const Lists<GlobalId> &references);

  /// Ends the task that has optimized `functions`. Any thread may call this.
  void noteFinal(ArrayRef<GlobalId> functions);
  /// After the phase, marks the functions that were freed as erased, and returns their number.
  size_t erase();

private:
  bool mayErase(const Global &global) const;

  Module &module;
  const Lists<GlobalId> &initialReferences;
  SideTable<ComdatId, uint32_t> comdatSizes;

  std::mutex mutex; ///< Guards what follows.
  std::vector<uint32_t> useCounts;
  std::vector<GlobalId> freed;
};

} // namespace hone
