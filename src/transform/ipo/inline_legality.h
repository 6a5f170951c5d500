// Whether the code of one function means the same inside another, and what the other must take on for that.
#pragma once

#include "transform/ipo/inline_summary.h"

namespace hone {

/// Why it would be wrong to inline `call`, whose callee is known and has a body; empty if it is not. The
/// callee's summary may hold another obstacle.
StringRef findObstacle(const Function &caller, Value call, const InlineSummary &summary);

/// Gives the caller the personality and the attributes that the callee's code needs.
void mergeAttributes(Global &caller, const Global &callee);

} // namespace hone
