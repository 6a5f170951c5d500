// The memory oracle that needs no set-up: a bounded backward scan of the instructions. It is the reference
// against which memory SSA is tested.
//
// The scan climbs the dominator tree. It passes a block with several predecessors if nothing on any path from
// the block's immediate dominator clobbers the location.
#pragma once

#include "analysis/memory_oracle.h"

namespace hone {

class MemDep final : public MemoryOracle {
public:
  void reset(const Function &fn, const Dominators &tree, AliasAnalysis &aliases) {
    attach(fn, tree, aliases);
  }

private:
  MemoryState search(Block b, Value inst, Query query) override;
  bool canPass(Block merge, Query query, int &budget);
};

} // namespace hone
