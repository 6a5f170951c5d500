#include "analysis/memdep.h"

#include "llvm/ADT/DenseSet.h"

namespace hone {

namespace {

/// How many instructions and edges one search looks at.
constexpr int SearchBudget = 500;

} // namespace

MemoryState MemDep::search(Block b, Value inst, Query query) {
  int budget = SearchBudget;
  for (Value at = inst ? fn->previous(inst) : fn->terminator(b);; at = fn->terminator(b)) {
    for (; at; at = fn->previous(at))
      if (--budget < 0 || (isWrite(at) && clobbers(at, query)))
        return MemoryState::after(at);
    if (b == fn->entry())
      return {};
    if (!canPass(b, query, budget))
      return MemoryState::mergeAt(b);
    b = tree->parent(b);
  }
}

bool MemDep::canPass(Block merge, Query query, int &budget) {
  Block dominator = tree->parent(merge);
  Repetition repetition = aliases->below(dominator);
  llvm::SmallDenseSet<Block, 16> seen = {dominator};
  for (SmallVector<Block, 16> pending = {merge}; !pending.empty();) {
    for (Edge e : fn->incoming(pending.pop_back_val())) {
      if (--budget < 0)
        return false;
      Block source = fn->source(e);
      if (!seen.insert(source).second)
        continue;
      for (Value inst : fn->body(source))
        if (--budget < 0 || (isWrite(inst) && clobbers(inst, query, repetition)))
          return false;
      pending.push_back(source);
    }
  }
  return true;
}

} // namespace hone
