// Removes the copies through temporaries that front ends make for every move of an aggregate.
//
// A copy is shortened by asking what last wrote its source: after another copy it reads that one's source,
// after a fill it is a fill, and from uninitialized memory it is nothing. A call that fills a temporary is
// handed the copy's destination instead, and one that only reads a temporary is handed its source. Two slots
// that a copy still joins are then merged if they can be (stack_moves.h). A slot that only ever holds a
// constant gives way to that constant (constant_slots.h).
#pragma once

#include "ir/context.h"

namespace hone {

/// The pass `memcpyopt`.
void optimizeCopies(Function &fn, Context &context);

} // namespace hone
