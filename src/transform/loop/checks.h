// Removes bounds checks and overflow checks that cannot fail. The proofs come from analysis/inequalities.h.
// They cost too much to try on every compare, so this decides which branches look like checks.
#pragma once

#include "transform/loop/round.h"

namespace hone {

/// For the blocks of the round's loops. It is the first step of `indvars`, and leaves the round refreshed.
void removeLoopChecks(LoopRound &round);

struct CheckOptions {
  /// Look only at branches to cold paths in loops. Some lengths are known only once loads were eliminated.
  bool onlyLoops = false;
};

/// The pass `constraint-elimination`, for all blocks.
void removeChecks(Function &fn, Context &context, CheckOptions options);

} // namespace hone
