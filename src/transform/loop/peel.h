// Whether it pays to run a loop's first iterations ahead of it, as for `if (i != 0) separate();`.
#pragma once

#include "analysis/scalar_evolution.h"

namespace hone {

/// Values of a loop, and the invariants that they are in all iterations but the peeled ones.
using SettledValues = SmallVector<std::pair<Value, Value>, 2>;

/// How many iterations, up to `most`, to peel so that phis become invariant and branches constant.
unsigned countUsefulPeels(Function &fn, const Loops &forest, ScalarEvolution &evolution, Loop loop,
                          unsigned most, SettledValues &settled);

} // namespace hone
