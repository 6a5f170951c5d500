#include "pipeline/dead_functions.h"

#include "ir/function.h"

namespace hone {

/// Appends what `id` names other than itself, each once.
static void appendReferences(const Module &module, GlobalId id, SmallVectorImpl<GlobalId> &into) {
  size_t start = into.size();
  module.collectReferences(id, into);
  std::sort(into.begin() + start, into.end());
  into.erase(std::remove(into.begin() + start, std::unique(into.begin() + start, into.end()), id),
             into.end());
}

DeadFunctions::DeadFunctions(Module &module, const Lists<GlobalId> &references)
    : module(module), initialReferences(references), useCounts(module.globals.limit()) {
  for (GlobalId id : module.globals.ids()) {
    comdatSizes[module.globals[id].comdat] += !module.globals[id].erased;
    for (GlobalId named : references[id.index])
      useCounts[named.index] += named != id;
  }
}

bool DeadFunctions::mayErase(const Global &global) const {
  // A comdat goes only as a whole.
  return global.body && global.isDiscardable() && (!global.comdat || comdatSizes.get(global.comdat) == 1);
}

void DeadFunctions::noteFinal(ArrayRef<GlobalId> functions) {
  SmallVector<GlobalId, 32> taken, released;
  for (GlobalId id : functions) {
    appendReferences(module, id, taken);
    llvm::copy_if(initialReferences[id.index], std::back_inserter(released),
                  [id](GlobalId named) { return named != id; });
  }

  SmallVector<std::unique_ptr<Function>> bodies; // Destroyed after the lock is released.
  std::lock_guard lock(mutex);
  for (GlobalId id : taken)
    ++useCounts[id.index];
  while (!released.empty()) {
    GlobalId id = released.pop_back_val();
    if (--useCounts[id.index] != 0 || !mayErase(module.globals[id]))
      continue;
    appendReferences(module, id, released);
    bodies.push_back(std::move(module.globals[id].body));
    freed.push_back(id);
  }
}

size_t DeadFunctions::erase() {
  for (GlobalId id : freed) {
    module.globals[id].erased = true;
    module.globals[id].references.clear();
  }
  return freed.size();
}

} // namespace hone
