// Questions about edges, the edits of them that take more than one of `Function`'s primitives, and the
// arithmetic of branch weights.
#pragma once

#include "ir/function.h"

namespace hone {

/// For an edge of a branch.
inline Edge otherEdge(const Function &fn, Edge e) {
  return fn.outgoing(fn.source(e))[1 - fn.outgoingIndex(e)];
}

/// What `v` is once `e` is taken: a phi of the target is its operand for that edge.
inline Value valueArrivingBy(const Function &fn, Value v, Edge e) {
  return fn.is(v, Op::Phi) && fn.block(v) == fn.target(e) ? fn.incomingValue(v, e) : v;
}

/// Whether a back edge leads to the block.
inline bool headsCycle(const Function &fn, Block b) {
  return fn.hasCycles() && llvm::any_of(fn.incoming(b), [&](Edge e) { return fn.isBackEdge(e); });
}

/// Whether the block has nothing to run but `unreachable`.
inline bool isDeadEnd(const Function &fn, Block b) { return fn.is(fn.first(b), Op::Unreachable); }

/// Whether `Function::mergeIntoPredecessor` may be called.
inline bool canMergeIntoPredecessor(const Function &fn, Block b) {
  Block before = fn.onlyPredecessor(b);
  return before && fn.is(fn.terminator(before), Op::Jump) && !fn.label(b);
}

/// The edge that the branch or switch of `b` takes if its operand is `value`; none if that is no `Int`.
Edge edgeTakenFor(const Function &fn, Block b, Value value);

/// Simplifies a terminator that has no choice: a branch, switch or indirectbr on a constant becomes a jump
/// (on undef or poison, `unreachable`), and an invoke that cannot unwind becomes a call and a jump. Returns
/// whether it did. The caller removes the blocks that become unreachable.
bool foldTerminator(Function &fn, Block b);

/// Removes an edge that is never taken. It must not lead to a landing pad, nor leave an indirectbr or a
/// callbr.
void removeUntakenEdge(Function &fn, Edge e);

/// Whether two edges lead to one block and give each of its phis the same value.
bool areInterchangeable(const Function &fn, Edge a, Edge b);

/// False if one of the edges leaves an indirectbr or a callbr.
bool canSplitIncoming(const Function &fn, ArrayRef<Edge> edges);

/// Routes some incoming edges of `b` through a new block, which it returns. The edges keep their ids. The new
/// block has a phi only where they bring different values. Loop hints stay with `b`.
///
/// If `b` is a landing pad it ceases to be one: the new block gets the landingpad, and the other edges, if
/// there are any, are routed through a second new pad.
Block splitIncoming(Function &fn, Block b, ArrayRef<Edge> edges);

/// The sum of the weights of the outgoing edges; 0 without a profile.
uint64_t totalWeight(const Function &fn, Block b);
inline bool hasWeights(const Function &fn, Block b) { return totalWeight(fn, b) != 0; }

/// How often the edge's source leaves by it, from 0 to 1. Without a profile all edges are equally likely.
/// Takes time for the source's other edges.
double edgeProbability(const Function &fn, Edge e);

/// How many iterations the weights of an exit's branch expect, if it has any.
std::optional<double> expectedTrips(const Function &fn, Edge exit);

/// Sets the weights of all outgoing edges, scaled down together if their sum needs more than 32 bits.
void setWeights(Function &fn, Block b, ArrayRef<uint64_t> weights);
/// Sets the weights of a branch from the probability of its true edge.
void setBranchProbability(Function &fn, Block b, double ofTrue);

} // namespace hone
