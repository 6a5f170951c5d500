// Stops computing the arguments that a function ignores, and the results that all its callers ignore. Poison
// takes their place, for which the code generator emits nothing, so no pass sees a signature change. Export
// then removes those parameters and results from the functions whose calls are all known.
#pragma once

#include "ir/context.h"

namespace hone {

void removeDeadArguments(Module &module, Context &context);

} // namespace hone
