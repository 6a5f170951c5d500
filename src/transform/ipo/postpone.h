// Keeps the costly passes off functions that are about to be inlined and deleted. Their code meets those
// passes in the caller anyway, and in a chain of such functions it would otherwise meet them once for each
// link.
#pragma once

#include "ir/context.h"

namespace hone {

/// Skips the rest of the enclosing `function(...)` if the inliner is likely to take all calls of `fn`.
void postponeIfInlined(Function &fn, Context &context);

/// Skips the rest of the enclosing `function(...)` unless `fn` was postponed, and is still there after all.
void resumePostponed(Function &fn, Context &context);

} // namespace hone
