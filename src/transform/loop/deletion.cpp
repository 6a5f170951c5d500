#include "transform/loop/deletion.h"

#include "analysis/scalar_evolution.h"
#include "ir/effects.h"
#include "transform/utils/edges.h"

namespace hone {

namespace {

bool isFinite(ScalarEvolution &evolution, const Loops &forest, Loop loop) {
  if (evolution.mustProgress(loop))
    return true;
  return llvm::all_of(forest.blocks(loop), [&](Block b) {
    Loop inner = forest.loopOf(b);
    return !forest.isInIrreducibleCycle(b) &&
           (b != forest.header(inner) || evolution.mustProgress(inner) || evolution.tripCount(inner).bound);
  });
}

/// An exit, if all lead to one block and bring it the same invariant values.
Edge onlyOutcome(const Function &fn, const Loops &forest, Loop loop) {
  SmallVector<Edge, 4> exits = forest.exitEdges(loop);
  for (Edge exit : exits) {
    if (fn.target(exit) != fn.target(exits[0]))
      return {};
    for (Value phi : fn.phis(fn.target(exit)))
      if (Value v = fn.incomingValue(phi, exit);
          fn.isUsed(phi) && (!forest.isInvariant(loop, v) || v != fn.incomingValue(phi, exits[0])))
        return {};
  }
  return exits.empty() ? Edge() : exits[0];
}

} // namespace

bool hasNoEffects(const Function &fn, const Loops &forest, Loop loop) {
  for (Block b : forest.blocks(loop)) {
    for (Value inst : fn.body(b)) {
      Op op = fn.op(inst);
      bool isIdle = isPure(op) || op == Op::Jump || op == Op::Branch || op == Op::Switch ||
                    op == Op::Assume || op == Op::ScopeDecl;
      if (!isIdle && !effects(fn, inst).isRemovable())
        return false;
    }
  }
  return true;
}

void deleteLoops(LoopRound &round, DeletionOptions options) {
  Function &fn = round.fn;
  const Loops &forest = round.forest;
  SmallVector<Loop, 8> candidates =
      round.closeMembers([&](Loop loop) { return options.backEdges || hasNoEffects(fn, forest, loop); });
  ScalarEvolution &evolution = round.evolution();
  SmallVector<std::pair<Edge, Edge>, 4> bypasses; // From the entry to the exit.
  SmallVector<Edge, 4> untaken;
  for (Loop loop : candidates) {
    Edge exit = hasNoEffects(fn, forest, loop) ? onlyOutcome(fn, forest, loop) : Edge();
    if (exit && isFinite(evolution, forest, loop))
      bypasses.emplace_back(forest.entryEdge(loop), exit);
    else if (evolution.tripCount(loop).maximum == 0 && fn.canSplit(forest.backEdge(loop)))
      untaken.push_back(forest.backEdge(loop));
  }
  for (auto [entry, exit] : bypasses) {
    for (Value phi : fn.phis(fn.target(exit)))
      if (!fn.isUsed(phi))
        fn.erase(phi);
    fn.redirect(entry, fn.target(exit), exit);
  }
  for (Edge back : untaken) {
    fn.setLoopHints(fn.target(back), {});
    removeUntakenEdge(fn, back);
  }
  round.context.count("loop-deletion.loops-deleted", bypasses.size());
  round.context.count("loop-deletion.back-edges-removed", untaken.size());
}

} // namespace hone
