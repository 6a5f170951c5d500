// Keeps one of each set of internal constants with equal contents, if their addresses do not matter.
#pragma once

#include "ir/context.h"

namespace hone {

void mergeConstantGlobals(Module &module, Context &context);

} // namespace hone
