// Whether a loop pass may copy a block, and what that costs.
#pragma once

#include "ir/function.h"

namespace hone {

/// About how many machine instructions a copy of the block adds. Nothing if a loop pass must not copy it: if
/// it cannot exist twice, allocates on the stack, or holds a convergent operation, which the threads that now
/// reach it together would reach apart.
std::optional<unsigned> copyCost(const Function &fn, Block b);

} // namespace hone
