// Regroups trees of one associative operation, after Briggs and Cooper, "Effective partial redundancy
// elimination" (1994). The operands are sorted by rank, those that are known earliest first, so that
// constants meet, opposite terms cancel, and equal sums are spelled alike for value numbering.
//
// Regrouping costs the no-wrap flags, on which loop passes rely. So a tree is rebuilt only if it gets
// smaller, or if another one has the same operands.
#pragma once

#include "ir/context.h"

namespace hone {

void reassociate(Function &fn, Context &context);

} // namespace hone
