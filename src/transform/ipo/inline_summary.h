// What the inliner needs to know about a callee, gathered once for all its calls.
//
// The price of a body is the sum of its blocks' costs. Apart from them the summary lists the few instructions
// whose cost depends on the arguments, so a call is priced by folding just those and skipping the blocks that
// become dead. That stops as soon as the price is too high.
#pragma once

#include "transform/ipo/inline_scopes.h"

namespace hone {

/// Costs are on LLVM's scale, so that thresholds mean the same.
inline constexpr int InstructionCost = 5;

struct InlineSummary {
  struct BlockCost {
    int fixed = 0;              ///< Without the dependents.
    uint32_t dependentsEnd = 0; ///< Its part of `dependents` ends here.
  };
  /// An instruction that folds for some arguments, or an access that SROA removes for an alloca argument.
  struct Dependent {
    Value inst;
    int cost;
    Value accessedArgument;
  };

  uint32_t version = 0; ///< Of the function when it was summarized.
  StringRef obstacle;   ///< Why the function can never be inlined. The rest is unset if there is one.
  bool hasDynamicAllocas = false;
  bool isReducible = true;
  bool passesVectors = false; ///< To a call, whose convention may then depend on the target's features.
  bool hasBranches = false;
  unsigned vectorInstructions = 0;
  uint64_t stackBytes = 0;
  int cost = 0;                     ///< When nothing folds.
  SmallVector<BlockCost, 1> blocks; ///< In the order of `Function::blocks`.
  SmallVector<Dependent, 0> dependents;
  ParameterScopes scopes;
};

InlineSummary summarize(const Function &fn, Context &context);

struct Price {
  int cost;
  bool hasBranches;
};

/// What the code of the call itself costs.
int costOfCall(const Function &fn, Value call);

/// What the callee's body costs with the arguments of `call`. Once that passes `limit` it is not exact.
Price priceAt(Function &caller, Value call, const Function &callee, const InlineSummary &summary, int limit);

/// The edge that a branch or a switch of `callee` takes if its condition is the caller's `condition`, or
/// none.
Edge edgeTakenInCallee(const Function &callee, Value terminator, const Function &caller, Value condition);

} // namespace hone
