// Puts a copy of a callee in the place of one call.
//
// Blocks are copied in reverse post-order and folded on the way, so an arm that the arguments rule out is
// never copied. Jumps are made only when their target turns out to have other predecessors, and the caller's
// block is split only at the first real branch: a callee that folds to a straight line leaves the graph as it
// was.
#pragma once

#include "transform/ipo/inline_summary.h"

namespace hone {

/// A direct call that inlining has brought into the caller.
struct InlinedCall {
  Value call;
  Block origin; ///< Of the callee.
  bool wasIndirect;
  bool gainedArguments; ///< An argument has become a constant or an alloca.
};

/// Inlines a call that has no obstacle (inline_legality.h). Blocks that this cuts off are erased, unless they
/// lie on a cycle.
void inlineCall(Global &caller, Value call, const InlineSummary &summary,
                SmallVectorImpl<InlinedCall> &newCalls);

} // namespace hone
