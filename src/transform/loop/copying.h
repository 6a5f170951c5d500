// Whether a loop pass may copy a block, and what that costs.
#pragma once

#include "ir/function.h"

namespace hone {

/// Whether the threads that reach a block together still do so when it is copied.
enum class Convergence : bool { Lost, Kept };

/// About how many machine instructions a copy of the block adds. Nothing if a loop pass must not copy it: if
/// it cannot exist twice, allocates on the stack, or holds a convergent operation, which the threads that now
/// reach it together would reach apart.
std::optional<unsigned> copyCost(const Function &fn, Block b, Convergence convergence = Convergence::Lost);
/// The share of one instruction of the block's body.
unsigned copyCost(const Function &fn, Value inst);

/// Whether it is a call, and of no intrinsic.
bool isRealCall(const Function &fn, Value inst);

} // namespace hone
