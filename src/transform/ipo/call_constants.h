// Carries constants across calls: into an internal function from calls that all pass the same one, and out of
// a function that always returns the same one. This is the cheap part of interprocedural constant
// propagation (Callahan et al., "Interprocedural Constant Propagation", 1986): it folds nothing itself, and
// leaves that to the passes that follow.
#pragma once

#include "ir/context.h"

namespace hone {

void propagateCallConstants(Module &module, Context &context);

} // namespace hone
