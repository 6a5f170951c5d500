// Simplifies the globals whose every use is in sight. An internal variable that is never written becomes a
// constant, and the writes to one that is never read go. Calls of an alias go straight to its function.
#pragma once

#include "ir/context.h"

namespace hone {

void optimizeGlobals(Module &module, Context &context);

} // namespace hone
