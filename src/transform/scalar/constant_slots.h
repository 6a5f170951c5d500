// Front ends copy a constant array to the stack before they index it. If nothing else writes to the slot, and
// nothing looks at its address, the constant can be read where it is.
#pragma once

#include "ir/function.h"

namespace hone {

/// Puts the source of `copy` in the place of the slot that it fills, if it can. Returns whether it did.
bool readConstantInPlace(Function &fn, Value copy);

} // namespace hone
