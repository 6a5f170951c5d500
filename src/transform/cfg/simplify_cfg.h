// Simplifies the control-flow graph: removes blocks and branches that decide nothing, and turns small ones
// into straight code. simplifier.h explains the driver, and lists the rules.
#pragma once

#include "ir/context.h"

namespace hone {

struct CfgOptions {
  /// Keep blocks that are the only way into a loop, or back to its header.
  bool keepLoops = true;
  /// Turn small diamonds and triangles into selects.
  bool speculate = true;
  /// Simplify conditional branches at all, beyond folding constant ones.
  bool simplifyBranches = true;
  /// What may be computed early, besides the condition, so that two branches become one.
  unsigned bonusInstructions = 1;
  /// Turn a switch that tests for a range into a comparison.
  bool switchRanges = false;
  // For late use: these hide facts from other passes.
  bool switchArithmetic = false; ///< Compute what a switch selects by arithmetic, or from a bit mask.
  bool switchTables = false;     ///< The same, or else load it from a constant table.
  bool hoistCommonCode = false;
  bool sinkCommonCode = false;

  /// Whether no pass follows that could do better with the graph as it is.
  bool isLast() const { return !keepLoops; }
};

void simplifyCfg(Function &fn, Context &context, const CfgOptions &options = {});

} // namespace hone
