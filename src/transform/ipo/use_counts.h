// How often each global is named, which tells the inliner and its kin when they see all calls of a function.
#pragma once

#include "ir/function.h"

namespace hone {

/// Sets each global's `useCount` and `user`, and drops its `inlineSummary`. Edits do not keep the counts
/// true.
void countUses(Module &module);

} // namespace hone
