#include "transform/loop/certainty.h"

#include "ir/effects.h"
#include "simplify/simplify.h"
#include "transform/utils/edges.h"

namespace hone {

Certainty::Certainty(LoopRound &round, Loop loop)
    : round(round), fn(round.fn), forest(round.forest), loop(loop) {
  certain.push_back(true);
  scanFrom(fn.first(forest.header(loop)));
}

void Certainty::scanFrom(Value inst) {
  ArrayRef<Block> blocks = forest.blocks(loop);
  while (scanInstructions(inst) && scanEdges(fn.block(inst)) && certain.size() < blocks.size()) {
    Block next = blocks[certain.size()];
    certain.push_back(farthest <= forest.position(next));
    inst = fn.first(next);
  }
}

bool Certainty::scanInstructions(Value first) {
  for (Value inst = first; inst; inst = fn.next(inst)) {
    if (isPure(fn.op(inst)))
      continue;
    Effects does = effects(fn, inst);
    if (!does.alwaysContinues()) {
      barrier = inst;
      return false;
    }
    sawWrite |= does.writes;
    sawProgress |= does.ordered || (does.writes && isCall(fn.op(inst)));
  }
  return true;
}

/// Returns whether control is certain to go on to a later block of the loop.
bool Certainty::scanEdges(Block b) {
  Edge only = edgeTakenFirst(b);
  for (Edge e : only ? ArrayRef(only) : fn.outgoing(b)) {
    Block to = fn.target(e);
    if (!forest.contains(loop, to))
      return false;
    if (forest.position(to) > forest.position(b))
      farthest = std::max(farthest, forest.position(to));
    else if (!forest.isHeader(to) || !forest.contains(forest.loopOf(to), b) || !isFinite(forest.loopOf(to)))
      return false;
  }
  return true;
}

/// The edge that a branch takes in the first iteration, if the values that enter the loop decide that.
Edge Certainty::edgeTakenFirst(Block b) {
  if (!fn.is(fn.terminator(b), Op::Branch))
    return {};
  auto atFirst = [&](Value v) {
    bool isHeaderPhi = fn.is(v, Op::Phi) && fn.block(v) == forest.header(loop);
    return isHeaderPhi ? fn.incomingValue(v, forest.entryEdge(loop)) : v;
  };
  Value condition = atFirst(fn.operand(fn.terminator(b), 0));
  if ((fn.is(condition, Op::ICmp) || fn.is(condition, Op::FCmp)) && !forest.isInvariant(loop, condition)) {
    Value left = atFirst(fn.operand(condition, 0)), right = atFirst(fn.operand(condition, 1));
    if (forest.isInvariant(loop, left) && forest.isInvariant(loop, right))
      condition = simplify(fn, fn.operation(condition), {left, right});
  }
  return edgeTakenFor(fn, b, condition);
}

bool Certainty::isFinite(Loop inner) const {
  return inner != loop && !sawProgress && (fn.has(Attr::MustProgress) || round.hint(inner, "mustprogress"));
}

bool Certainty::isCertain(Value inst) const {
  Block b = fn.block(inst);
  return !endsBefore(b) && certain[indexOf(b)] && (b != fn.block(barrier) || !fn.comesBefore(barrier, inst));
}

bool Certainty::isLeadingBarrier(Value inst) const {
  Effects does = effects(fn, inst);
  return inst == barrier && !sawProgress && !(sawWrite && (does.mayUnwind || does.writes));
}

void Certainty::passBarrier() { scanFrom(fn.next(std::exchange(barrier, {}))); }

} // namespace hone
