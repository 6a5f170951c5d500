// Infers what the functions of one component of the call graph promise their callers: their effects on memory
// and control, and what they do with their pointer arguments.
//
// Each body is walked once. Calls within the component are assumed to do nothing, so what its functions do
// otherwise holds for them all; what a call does with an argument is passed back along the calls afterwards.
// Nothing is learned from a body that the linker may exchange for one that was optimized differently.
#pragma once

#include "ir/context.h"

namespace hone {

void inferAttributes(Module &module, ArrayRef<GlobalId> scc, Context &context);

} // namespace hone
