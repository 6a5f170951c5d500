// Merges two stack slots when one is copied whole into the other and their contents are never needed at the
// same time, as a register allocator coalesces a move (Chaitin et al., "Register Allocation via Coloring",
// 1981).
//
// They interfere if the source can be touched after the destination was, unless the destination's lifetime
// has ended and the source's has begun anew on the way. That is found by a search forward from each use.
#pragma once

#include "ir/context.h"

namespace hone {

/// Tries each of `copies` that still is a memcpy.
void mergeMovedSlots(Function &fn, Context &context, ArrayRef<Value> copies);

/// Whether `user` needs `copy` to stay. A copy may be all that lets the bytes at its two ends have different
/// types, and a call shows the type tags of its accesses once it is inlined.
bool mayRelyOnTypeChange(const Function &fn, Value user, Value copy);

/// Gives the alloca at least that alignment.
void raiseAlignment(Function &fn, Value alloca, Align align);

} // namespace hone
