// Turns `__builtin_expect` into branch weights.
//
// The expected value is carried forward through casts and comparisons to the branches and switches that it
// decides. It is also carried back into the phi of a `&&` or `||`: an edge that brings another constant is
// unlikely. Weights that are there already stay.
#pragma once

#include "ir/context.h"

namespace hone {

void lowerExpect(Function &fn, Context &context);

} // namespace hone
