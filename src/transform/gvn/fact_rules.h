// The rewrites that hold only where a dominating branch or assume bounds an operand.
#pragma once

#include "analysis/predicates.h"

namespace hone {

/// As `combine`: none for no change, `inst` if it was edited in place, or else a replacement.
Value rewriteByFacts(Function &fn, Value inst, Predicates &facts);

/// Builds the replacement of a scalar `with.overflow` intrinsic that never overflows.
Value withoutOverflowCheck(Function &fn, Value checked);

/// Removes the cases of a switch that its operand cannot reach.
void removeExcludedCases(Function &fn, Block b, Predicates &facts);

} // namespace hone
