// The pass `loop-idiom`: stores that fill or copy a run of memory, one element an iteration, become one
// memset, memcpy or memmove before the loop. What is left of the loop is for `loop-deletion`.
#pragma once

#include "transform/loop/round.h"

namespace hone {

void recognizeIdioms(LoopRound &round);

} // namespace hone
