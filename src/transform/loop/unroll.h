// The passes `loop-unroll` and `loop-unroll-full`. A loop is, in the order of preference:
//  - unrolled fully, if it has few iterations and their copies are small once folded (unroll_trial.h);
//  - peeled, if that settles a compare or a phi for the rest of the iterations (peel.h);
//  - unrolled by a factor, if it is small and calls nothing. The original runs the iterations left over.
//
// `#pragma unroll` overrides the thresholds. A loop with a convergent operation is unrolled only where that
// adds no branch for threads to disagree on.
#pragma once

#include "transform/loop/round.h"

namespace hone {

struct UnrollOptions {
  bool o3 = false;          ///< Doubles the size up to which a loop is unrolled fully.
  bool partial = true;      ///< By a factor, when the trip count is a constant.
  bool runtime = true;      ///< By a factor, when it is not.
  bool upperBound = true;   ///< Fully, when only a small bound on it is known.
  bool callingLoops = true; ///< Without it, a loop that holds a call is unrolled only on request.
  bool peeling = true;
  bool profilePeeling = false; ///< Peel the few iterations that the branch weights expect.
  bool forcedOnly = false;     ///< Touch only the loops whose hints ask for it.
  unsigned fullUnrollMax = ~0U;
  bool isEarly = false; ///< Leave all unrolling by a factor, even on request, to a later pass.

  static UnrollOptions early() {
    return {.partial = false, .runtime = false, .upperBound = false, .isEarly = true};
  }
};

void unrollLoops(LoopRound &round, UnrollOptions options);

} // namespace hone
