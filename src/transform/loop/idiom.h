// The pass `loop-idiom`: stores that fill or copy a run of memory, one element an iteration, become one
// memset, memcpy or memmove before the loop. What is left of the loop is for `loop-deletion`.
//
// Scalar evolution gives each store a start and a stride. The stores that together cover a stride without a
// gap are replaced if no other access in the loop may touch their object, and none may write what they copy.
#pragma once

#include "transform/loop/round.h"

namespace hone {

void recognizeIdioms(LoopRound &round);

} // namespace hone
