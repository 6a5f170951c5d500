// Memory SSA (Novillo, "Memory SSA: A Unified Approach for Sparsely Representing Memory Operations", 2007),
// with all of memory as one variable, in side tables.
//
// Each write links to the state before it, so a search visits writes only. The form is built in one pass in
// reverse post-order: a block gets a merge if its predecessors end in different states, or if a back edge
// leads to it.
//
// A search passes a merge if nothing between it and the end of its block's immediate dominator clobbers the
// location. Each merge remembers the write that stopped the last search, which usually stops the next one
// too.
#pragma once

#include "analysis/memory_oracle.h"

namespace hone {

class MemorySsa final : public MemoryOracle {
public:
  void build(const Function &fn, const Dominators &tree, AliasAnalysis &aliases);

  MemoryState clobber(Value reader) override;

  /// The nearest state, whatever it writes.
  MemoryState stateAtStart(Block b) const { return blocks.get(b).start; }
  MemoryState stateAtEnd(Block b) const { return blocks.get(b).end; }
  MemoryState stateBefore(Value inst) const;
  bool makesState(Value inst) const { return accesses.get(inst).isWrite; }

private:
  struct AccessData {
    MemoryState before;
    uint32_t visit = 0;
    bool isLinked = false, isWrite = false;
    /// Of a load: the answer that was last given, and the pointer that it had then.
    MemoryState clobber;
    Value pointer;
  };
  struct BlockData {
    MemoryState start, end;
    uint32_t visit = 0;
    Value obstacle;
  };

  MemoryState mergeIncoming(Block b) const;
  MemoryState search(Block b, Value inst, Query query) override;
  bool canPass(Block merge, Query query, int &budget);

  SideTable<Value, AccessData> accesses;
  SideTable<Block, BlockData> blocks;
  uint32_t visit = 0;
  SmallVector<MemoryState, 16> pending;
};

/// The pass `print<memoryssa>`.
void printMemorySsa(Function &fn, Context &context);

} // namespace hone
