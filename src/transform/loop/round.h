// The driver behind `loop(...)`, and what a loop pass gets: `void doThing(LoopRound &[, Options])`.
//
// A round holds the loops of one depth, and takes them through every pass; the deepest round comes first. The
// loops of a round share no block, so a pass may edit the graph for one after another without updating
// anything. The driver then recomputes dominators and loops once, and restores the canonical form.
//
// So a pass:
//  - finds each of `members()` simple (canonical.h), and may take time in proportion to its size;
//  - asks for `tree`, and for closed loops, only once a glance at a loop has shown that there may be work;
//  - may edit the loop's blocks, its preheader and its exits, add blocks, and leave blocks unreachable;
//  - once it has changed the loop's shape, leaves that loop alone until `refresh`;
//  - asks `forest` for a loop's preheader and exits only when it turns to that loop, since a neighbour's
//    edits may have replaced them, and asks `tree` only about blocks that it `contains`;
//  - calls neither `loops` nor `dominators`, nor `fn.blocks()` for each loop.
#pragma once

#include "transform/loop/canonical.h"

namespace hone {

class ScalarEvolution;

class LoopRound {
public:
  /// Loops that lie deeper than `MaxDepth` go first, in rounds by height: the innermost have height 0. Those
  /// that are also `MaxHeight` high get no round, and are mere blocks of those around them. This bounds
  /// how often anything is visited or recomputed.
  static constexpr unsigned MaxDepth = 12, MaxHeight = 6;

  LoopRound(Function &fn, Context &context);

  /// In the order in which they run.
  ArrayRef<Loop> members() const { return current; }
  /// Brings the analyses, the form and `members` up to date; all `Loop` ids may change. It takes time for the
  /// whole function, so a pass that repeats itself calls it a bounded number of times.
  void refresh();

  /// Closes the loop for the values of `blocks`, and returns false if it cannot be closed. This must come
  /// before the pass's first edit of the graph, and before it asks `evolution`.
  bool close(Loop loop, ArrayRef<Block> blocks);
  bool close(Loop loop) { return close(loop, forest.blocks(loop)); }
  /// Brings `tree` up to date, on the first call since `refresh`.
  const Dominators &currentTree();
  /// The members that are `wanted`, closed. If there are any, `tree` is brought up to date.
  SmallVector<Loop, 8> closeMembers(llvm::function_ref<bool(Loop)> wanted);

  /// Adds a phi to `exit` that is `v` on every edge. It goes after the last round, unless it merges by then.
  Value addClosingPhi(Block exit, Value v) { return closingPhis.emplace_back(addExitPhi(fn, exit, v)); }

  /// Passes that find nothing to do hand on what it has worked out.
  ScalarEvolution &evolution();

  /// Takes from the allowance of instructions that copying loops may add, if so many are left.
  bool tryToGrow(unsigned instructions);

  /// The loop's hint of that name, as in `LoopHints`.
  std::optional<int64_t> hint(Loop loop, StringRef name) const {
    return fn.loopHints(forest.header(loop)).find(fn.module(), name);
  }

  // For the pipeline.

  /// Moves on to the next depth. After the last it removes the phis that only closed loops, and returns
  /// false.
  bool advance();
  void run(llvm::function_ref<void(LoopRound &)> pass);

  Function &fn;
  Context &context;
  const Loops &forest;
  const Dominators &tree;

private:
  SmallVector<Loop, 8> current;
  SmallVector<Value, 16> closingPhis;
  unsigned depth = 0, growthLeft;
  /// The graph's versions when all loops were last made simple, and when `current` was listed; or 0.
  uint32_t simplifiedAt = 0, listedAt = 0;
  bool hasTree = false;
  uint32_t evolvedAt = 0; ///< The function's version when `evolution` was last reset.
};

} // namespace hone
