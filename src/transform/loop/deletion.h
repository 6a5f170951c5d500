// The pass `loop-deletion`: removes the loops that end and leave nothing behind, and the back edges that are
// never taken.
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

/// Removes an edge that is never taken. It must not lead to a landing pad, nor leave an indirectbr or a
/// callbr.
void removeUntakenEdge(Function &fn, Edge e);

} // namespace hone
