// The pass `indvars`: puts what scalar evolution knows about a loop's counters to use. It
//  - folds the compares that are the same in every iteration, and sets the wrap flags that ranges prove;
//  - computes the values that leave the loop in closed form, and removes or hoists exit tests
//    (indvars_exits.h);
//  - merges equal counters, and widens those that are extended (widen.h).
#pragma once

#include "transform/loop/round.h"

namespace hone {

struct CounterOptions {
  /// Without it, a loop that makes a call in every iteration only has its checks removed: beside the call,
  /// the counters cost little.
  bool callingLoops = true;
};

void simplifyCounters(LoopRound &round, CounterOptions options);

} // namespace hone
