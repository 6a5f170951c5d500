// Removes heap memory that is never read, with the writes to it and its release. The allocation is taken to
// succeed, as C and C++ allow.
#pragma once

#include "ir/context.h"

namespace hone {

void removeDeadAllocations(Function &fn, Context &context);

} // namespace hone
