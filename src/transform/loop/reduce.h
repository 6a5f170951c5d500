// Strength reduction: an innermost loop gets the counters that suit the target, and all that moves with
// them is computed from those (Cooper, Simpson and Vick, "Operator Strength Reduction", 2001).
//
// reduce_uses.h finds the values of the form `start + step * k` that something other than such arithmetic
// needs. reduce_plan.h chooses counters for them. The old counters and their arithmetic then go entirely.
// Nothing that exists is reused, so the new code has no flag that could be wrong and no operand that could
// come too late.
#pragma once

#include "transform/loop/round.h"

namespace hone {

/// The pass `loop-reduce`.
void reduceStrength(LoopRound &round);

} // namespace hone
