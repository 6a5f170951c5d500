// Simplifies the globals whose every use is in sight. An internal variable that is never written becomes a
// constant, and the writes to one that is never read go. Calls of an alias go straight to its function.
// A variable that is accessed by name alone is marked as secluded, for alias analysis.
#pragma once

#include "ir/context.h"

namespace hone {

struct GlobalOptions {
  bool functions = true; ///< Give `fastcc` and `unnamed_addr` to the functions that are only ever called.
};

void optimizeGlobals(Module &module, Context &context, const GlobalOptions &options);

} // namespace hone
