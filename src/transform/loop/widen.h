// Widens the counters that a loop extends, as C's `int i` is for every `a[i]` on a 64-bit machine.
//
// Arithmetic that does not wrap commutes with extension. So the counter, and what such arithmetic makes of
// it, get twins of the wide type. Extensions and compares use the twins, and all other users their low bits.
#pragma once

#include "analysis/scalar_evolution.h"
#include "transform/loop/round.h"

namespace hone {

void widenCounters(LoopRound &round, ScalarEvolution &evolution, Loop loop);

} // namespace hone
