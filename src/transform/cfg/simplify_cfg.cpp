#include "transform/cfg/simplifier.h"
#include "transform/utils/edges.h"
#include "transform/utils/replace.h"

namespace hone {

namespace {

constexpr unsigned MaxRounds = 8;
/// A block with more edges than this is visited only once in a round.
constexpr unsigned MaxEdgesToRevisit = 16;

} // namespace

void CfgSimplifier::run() {
  scratch.touched.clear();
  scratch.postponed.clear();
  scratch.states.reset(fn.blockLimit());
  scratch.order.assign(fn.blocks());
  for (Block b : scratch.order) {
    scratch.states[b].isPending = true;
    cutAtDeadEnd(b);
  }
  if (scratch.order.size() == 1)
    return (void)simplifyTerminator(fn.entry());
  fn.removeUnreachableBlocks();
  unifyExits(Op::Return);
  unifyExits(Op::Resume);
  needsAnotherRound = true;
  for (unsigned round = 0; round < MaxRounds && std::exchange(needsAnotherRound, false); ++round) {
    startRound();
    for (Block b : scratch.order) {
      if (scratch.states[b].isPending) {
        scratch.stack.push_back(b);
        drain();
      }
    }
    removeDeadCycles();
  }
}

void CfgSimplifier::removeDeadCycles() {
  for (Block b : scratch.order)
    if (fn.isLive(b) && !fn.isReachable(b))
      touchSuccessors(b);
  needsAnotherRound |= fn.removeUnreachableBlocks();
}

void CfgSimplifier::startRound() {
  scratch.order.assign(fn.blocks());
  while (!scratch.postponed.empty())
    scratch.states[scratch.postponed.pop_back_val()].isPending = true;
  for (Block b : scratch.order) {
    BlockState &state = scratch.states[b];
    state.absorbed = 0;
    bool wasHeader = state.isHeader;
    state.isHeader = headsCycle(fn, b);
    if (state.isHeader)
      foldPhis(b);
    else if (wasHeader)
      touch(b);
  }
  drain();
}

void CfgSimplifier::drain() {
  while (!scratch.touched.empty() || !scratch.stack.empty()) {
    if (scratch.touched.empty()) {
      visit(scratch.stack.pop_back_val());
      continue;
    }
    Block b = scratch.touched.pop_back_val();
    if (!fn.isLive(b))
      continue;
    if (fn.incoming(b).empty() && b != fn.entry()) {
      touchSuccessors(b);
      fn.eraseBlock(b);
    } else {
      enqueue(b);
      enqueueOnlyPredecessor(b);
    }
  }
}

void CfgSimplifier::enqueue(Block b) {
  if (std::exchange(scratch.states[b].isPending, true))
    return;
  if (fn.incoming(b).size() + fn.outgoing(b).size() <= MaxEdgesToRevisit)
    scratch.stack.push_back(b);
  else
    needsAnotherRound = true;
}

/// The rules look ahead from a block only into blocks that belong to it.
void CfgSimplifier::enqueueOnlyPredecessor(Block b) {
  if (Block predecessor = fn.onlyPredecessor(b))
    enqueue(predecessor);
}

void CfgSimplifier::visit(Block b) {
  if (!fn.isLive(b))
    return;
  needsAnotherRound |= isHeader(b) && fn.incoming(b).size() == 1;
  bool changed = fn.incoming(b).size() > (fn.firstPhi(b) ? 0 : 1) && !isHeader(b) && simplifyJoin(b);
  while (fn.isLive(b) && simplifyTerminator(b))
    changed = true;
  if (!fn.isLive(b))
    return;
  changed |= fn.isLandingPad(b) && removeEmptyCleanup(b);
  scratch.states[b].isPending = false;
  if (changed) {
    enqueueOnlyPredecessor(b);
    // What now ends this block may have a twin in another predecessor of its successor.
    if (fn.is(fn.terminator(b), Op::Jump) && (options.sinkCommonCode || fn.isLandingPad(b)))
      enqueue(fn.successor(b, 0));
  }
}

bool CfgSimplifier::simplifyJoin(Block b) {
  bool changed = fn.count(Op::LandingPad) > 1 && mergeLandingPads(b);
  changed |= foldPhis(b);
  changed |= removeUndefinedIncoming(b);
  changed |= options.sinkCommonCode && sinkCommonCode(b);
  return changed;
}

bool CfgSimplifier::simplifyTerminator(Block b) {
  Op op = fn.op(fn.terminator(b));
  if (op == Op::Jump)
    return absorbSuccessor(b) || bypassEmptyBlocks(b);
  if (op == Op::Unreachable)
    return propagateUnreachable(b);
  if (op == Op::Return)
    return false;
  size_t touchedBefore = scratch.touched.size();
  touchSuccessors(b);
  if (foldTerminator(fn, b))
    return applied("simplifycfg.terminators-folded");
  scratch.touched.truncate(touchedBefore);
  if (op == Op::Branch)
    return options.simplifyBranches && simplifyBranch(b);
  return op == Op::Switch && simplifySwitch(b);
}

void CfgSimplifier::touchSuccessors(Block b) {
  for (Edge e : fn.outgoing(b))
    touch(fn.target(e));
}

void CfgSimplifier::jumpAlong(Edge kept) {
  Block b = fn.source(kept);
  Value terminator = fn.terminator(b);
  Value condition = fn.is(terminator, Op::Invoke) ? Value() : fn.operand(terminator, 0);
  touchSuccessors(b);
  fn.foldToJump(kept);
  eraseIfDead(fn, condition);
}

bool CfgSimplifier::applied(StringRef counter) {
  context.count(counter);
  return true;
}

void simplifyCfg(Function &fn, Context &context, const CfgOptions &options) {
  // A fuzzer is guided by the branches that an input takes, and MemorySanitizer reports at them.
  CfgOptions allowed = options;
  if (fn.has(Attr::Sanitized))
    allowed.speculate = allowed.simplifyBranches = false;
  CfgSimplifier(fn, context, allowed).run();
}

} // namespace hone
