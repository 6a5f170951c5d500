// The pass `loop-deletion`: removes the loops that end and leave nothing behind, and the back edges that are
// never taken. A loop leaves nothing behind if it has no effects, and all its exits lead to one block with
// the same invariant values. Its entry edge then goes straight there.
#pragma once

#include "transform/loop/round.h"

namespace hone {

struct DeletionOptions {
  bool backEdges =
      true; ///< Takes the trip count of every loop. Full unrolling finds these in small loops too.
};

void deleteLoops(LoopRound &round, DeletionOptions options);

/// Whether nothing that the loop does can be noticed, other than its values and whether it ends.
bool hasNoEffects(const Function &fn, const Loops &forest, Loop loop);

} // namespace hone
