// Decides which calls to inline. It runs bottom-up, so a callee is optimized before it is priced and copied
// (Scheifler, "An Analysis of Inline Substitution for a Structured Programming Language", 1977).
//
// A call is inlined if the callee's body, with these arguments and less the call itself, costs less than a
// threshold. The threshold follows LLVM's, so that code comes out with the size and speed that its users
// know: it rises for hints, straight-line and vector code, GPUs and the only call of an internal function,
// and falls for cold code, for the slow path of a small function and when optimizing for size.
#pragma once

#include "ir/context.h"

namespace hone {

/// The only call of an internal function adds no code, but its body is optimized again in the caller. So that
/// a chain of small callers cannot multiply that work, a callee above the first size needs a caller that is
/// not much smaller.
inline constexpr unsigned OnlyCallSize = 500, OnlyCallRatio = 8;

struct InlinerOptions {
  unsigned threshold = 225;
  bool hotLoops = false; ///< Whether calls in nested loops get a higher threshold.
  bool onlyMandatory = false;
};

void inlineCalls(Module &module, ArrayRef<GlobalId> scc, Context &context, const InlinerOptions &options);

/// Gives a function that is final its `inlineSummary`, if a caller is likely to ask for it.
void summarizeForCallers(Global &function, Context &context);

} // namespace hone
