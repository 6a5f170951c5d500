// Removes the operations that the predecessors of a join have computed already. An operation is translated
// through the join's phis to each incoming edge, as in VanDrunen and Hosking, "Value-Based Partial Redundancy
// Elimination" (2004). If every edge has the result, a phi of those results takes its place. If one edge
// lacks it, the operation moves to that edge, so that no path computes more than before.
#pragma once

#include "ir/context.h"

namespace hone {

/// Without `partial`, only what is redundant on every edge goes.
void eliminateAtJoins(Function &fn, Context &context, bool partial);

} // namespace hone
