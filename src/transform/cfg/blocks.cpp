// Rules that remove blocks: merging chains, bypassing blocks that do nothing, and sharing one exit.
#include "simplify/simplify.h"
#include "transform/cfg/simplifier.h"
#include "transform/utils/edges.h"
#include "transform/utils/replace.h"
#include "transform/utils/reweigh.h"

namespace hone {

namespace {

/// How many operands the phis of a successor may gain from the bypassing of one block.
constexpr size_t MaxNewPhiOperands = 1000;
/// How many blocks in a row are merged last to first.
constexpr uint32_t MaxBackwardMerges = 16;
/// Bounds the product of incoming edges and cases, for a switch that is to be decided for each edge.
constexpr size_t MaxCaseLookups = 1 << 16;

/// Whether the phis of `b` are used only in `b`, or on its outgoing edges.
bool phisAreLocal(const Function &fn, Block b) {
  for (Value phi : fn.phis(b))
    for (Use use : fn.uses(phi))
      if (fn.blockOfUse(use) != b)
        return false;
  return true;
}

/// Leads `in` straight to where `out` leads. The block between them has local phis, and nothing else of use.
void redirectPast(Function &fn, Edge in, Edge out) {
  SmallVector<Value, 8> values;
  for (Value phi : fn.phis(fn.target(out)))
    values.push_back(valueArrivingBy(fn, fn.incomingValue(phi, out), in));
  fn.redirect(in, fn.target(out));
  const Value *value = values.begin();
  for (Value phi : fn.phis(fn.target(out)))
    fn.setIncomingValue(phi, in, *value++);
}

} // namespace

void CfgSimplifier::unifyExits(Op exit) {
  if (fn.count(exit) < 2)
    return;
  SmallVector<Block, 8> exits;
  SmallVector<Value, 8> values;
  for (Block b : fn.blocks()) {
    Value terminator = fn.terminator(b), previous = fn.previous(terminator);
    // A call that deoptimizes has to be followed by the return.
    if (!fn.is(terminator, exit) || (fn.is(previous, Op::Call) && fn.callSite(previous).hasBundles))
      continue;
    exits.push_back(b);
    llvm::append_range(values, fn.operands(terminator));
  }
  bool canMerge = llvm::all_of(
      values, [&](Value v) { return fn.type(v) == fn.type(values[0]) && !fn.type(v).isOpaque(); });
  if (exits.size() < 2 || !canMerge)
    return;
  Block shared = fn.addBlock();
  for (Block b : exits)
    fn.setJump(b, shared);
  if (!values.empty())
    values = {fn.addPhi(shared, fn.type(values[0]), values)};
  fn.setTerminator(shared, Operation::of(exit), values);
  fn.setLoc(fn.terminator(shared), fn.loc(fn.terminator(exits[0])).withoutLine());
  scratch.states[shared].isPending = true;
}

bool CfgSimplifier::foldPhis(Block b) {
  bool changed = false;
  for (Value phi : fn.phis(b)) {
    if (Value only = simplifyPhi(fn, phi))
      replaceAndFold(fn, phi, only, scratch.touched);
    else if (!fn.isUsed(phi))
      fn.erase(phi);
    else
      continue;
    changed = true;
  }
  return changed;
}

bool CfgSimplifier::absorbSuccessor(Block b) {
  Block next = fn.successor(b, 0);
  if (next == b || !isExtension(next))
    return false;
  // Merging takes time for `next`, so a long chain must not grow from its end. The next round starts at its
  // top.
  uint32_t below = scratch.states.get(next).absorbed;
  if (below > scratch.states.get(b).absorbed + MaxBackwardMerges) {
    scratch.postponed.push_back(b);
    needsAnotherRound = true;
    return false;
  }
  scratch.states[b].absorbed += below + 1;
  foldPhis(next);
  fn.mergeIntoPredecessor(next);
  return applied("simplifycfg.blocks-merged");
}

bool CfgSimplifier::canBypass(Block b) const {
  if (!fn.is(fn.first(b), Op::Jump) || b == fn.entry() || isHeader(b) || fn.label(b))
    return false;
  Block next = fn.successor(b, 0);
  size_t extraEdges = std::max<size_t>(fn.incoming(b).size(), 1) - 1, newOperands = 0;
  if (extraEdges != 0) {
    if (options.keepLoops && isHeader(next))
      return false;
    for ([[maybe_unused]] Value phi : fn.phis(next)) {
      newOperands += extraEdges;
      if (newOperands > MaxNewPhiOperands)
        return false;
    }
  }
  return canSplitIncoming(fn, fn.incoming(b)) && phisAreLocal(fn, b);
}

/// A chain of empty blocks is taken from its end, so that each edge is redirected only once.
bool CfgSimplifier::bypassEmptyBlocks(Block b) {
  SmallVector<Block, 4> chain;
  // A chain without loop headers has no cycle.
  for (Block at = b; canBypass(at); at = fn.successor(at, 0))
    chain.push_back(at);
  for (Block empty : llvm::reverse(chain)) {
    if (empty != chain.back() && !canBypass(empty))
      continue;
    Edge out = fn.outgoing(empty)[0];
    for (Edge in : SmallVector<Edge, 4>(fn.incoming(empty))) {
      redirectPast(fn, in, out);
      enqueue(fn.source(in));
    }
    touch(fn.target(out));
    fn.eraseBlock(empty);
    applied("simplifycfg.blocks-bypassed");
  }
  return !chain.empty();
}

/// For a block that only branches on a phi, or on a comparison of one: the edges that bring a constant skip
/// it. Anything that takes a copy of code is left to jump threading.
bool CfgSimplifier::bypassDecidedBranch(Block b) {
  Value terminator = fn.terminator(b), condition = fn.operand(terminator, 0), phi = condition;
  bool compares = fn.first(b) == condition && fn.is(condition, Op::ICmp);
  if (compares) {
    if (!fn.hasOneUse(condition) || !fn.isConstant(fn.operand(condition, 1)))
      return false;
    phi = fn.operand(condition, 0);
  }
  if (!fn.is(phi, Op::Phi) || fn.block(phi) != b ||
      fn.previous(terminator) != (compares ? condition : Value()) || isHeader(b) || fn.label(b) ||
      fn.incoming(b).size() * fn.outgoing(b).size() > MaxCaseLookups || !phisAreLocal(fn, b))
    return false;
  bool changed = false;
  for (Edge in : SmallVector<Edge, 8>(fn.incoming(b))) {
    Value value = fn.incomingValue(phi, in);
    if (!fn.isConstant(value) || !canSplitIncoming(fn, in))
      continue;
    if (compares)
      value = simplify(fn, fn.operation(condition), {value, fn.operand(condition, 1)});
    if (Edge out = edgeTakenFor(fn, b, value)) {
      divertFlow(fn, profile, in, out);
      redirectPast(fn, in, out);
      enqueue(fn.source(in));
      touch(fn.target(out));
      changed = applied("simplifycfg.edges-threaded");
    }
  }
  if (changed)
    touch(b);
  return changed;
}

} // namespace hone
