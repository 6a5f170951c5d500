// Removes the loads whose values are known on all paths, and by partial redundancy elimination (PRE) those
// that are known on all but one edge into a block: the load moves to that edge. It moves only if every path
// from the edge would have run it, so no path gains a load. In a loop this hoists invariant loads, and
// carries a value from the iteration that stored or loaded it to the next.
//
// The idea is from Morel and Renvoise, "Global Optimization by Suppression of Partial Redundancies" (1979),
// but each load gets a search of its own: load_search.h finds the values, and forward.h converts them.
#pragma once

#include "analysis/memory_oracle.h"

namespace hone {

struct LoadOptions {
  bool loadPre = true;
  bool loadInLoopPre = true;  ///< Also for loads that lie in a cycle.
  bool splitBackedge = false; ///< A back edge may be split to take a load.
};

/// `oracle` and `aliases` must be up to date. Afterwards the oracle is not, since edges may have been split.
void eliminateLoads(Function &fn, Context &context, MemoryOracle &oracle, AliasAnalysis &aliases,
                    LoadOptions options = {});

} // namespace hone
