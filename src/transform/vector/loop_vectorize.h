// The loop vectorizer. It plans on the scalar loop (loop_plan.h), and only then puts vector loops in front of
// it:
//
//     few iterations? ─▶ overlap? ─▶ main vector loop ─▶ narrower vector loop ─▶ scalar loop ─▶ exit
//
// Either question leads straight to the scalar loop, and a vector loop that finishes the work straight to the
// exit. Branches in the body become masks and selects (Allen et al., "Conversion of Control Dependence to
// Data Dependence", 1983).
#pragma once

#include "transform/loop/round.h"

namespace hone {

struct VectorizeOptions {
  /// Whether to vectorize, or to interleave, only the loops whose hints ask for it.
  bool vectorizeForcedOnly = false, interleaveForcedOnly = false;
  /// As the hints `vectorize.width` and `interleave.count` on every loop that has none; 0 for no such hint.
  unsigned width = 0, interleave = 0;
};

/// The pass `loop-vectorize`.
void vectorizeLoops(LoopRound &round, const VectorizeOptions &options);

} // namespace hone
