// Finds which bits of each integer can reach an effect, and removes the work on the others.
//
// A backward dataflow analysis over the whole function, as in Budiu and others, "BitValue Inference" (2000).
// It starts from no bit being demanded, so it sees through cycles of phis, and it sums up all users of a
// value: neither can the peephole rules, which look down from one reader.
#pragma once

#include "ir/context.h"

namespace hone {

void removeDeadBits(Function &fn, Context &context);

} // namespace hone
