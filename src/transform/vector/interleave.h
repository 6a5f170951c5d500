// Weaves vectors into one, for a store to the members of consecutive structs (Nuzman, Rosen and Zaks,
// "Auto-Vectorization of Interleaved Data for SIMD", 2006).
//
// Where each member is computed in the same way from members that were just taken apart, the computation is
// done on the woven vectors instead, and most shuffles vanish.
#pragma once

#include "simplify/builder.h"

namespace hone {

/// Lane 0 of each row, then lane 1 of each, and so on; with `isReversed`, from the last lane down. What does
/// not depend on the block of `body` is built by `setup`.
Value interleaveRows(Builder &body, Builder &setup, ArrayRef<Value> rows, bool isReversed);

} // namespace hone
