// Inlining makes noalias scopes for accesses that SROA and GVN then mostly remove. A scope that is left
// without an access inside it, or without one outside, says nothing, but its declaration would be copied into
// every caller and get in the way of other passes. This removes it.
#pragma once

#include "ir/context.h"

namespace hone {

void removeDeadScopes(Function &fn, Context &context);

} // namespace hone
