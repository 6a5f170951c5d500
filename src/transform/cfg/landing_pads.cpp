// Rules that remove landing pads which do nothing, or do the same as another.
#include "transform/cfg/simplifier.h"

#include "llvm/ADT/DenseMap.h"

namespace hone {

namespace {

/// How many instructions and phis may lie between an empty cleanup and its `resume`.
constexpr unsigned MaxCleanupSteps = 48;
/// The largest pad that is compared with others, and how many different ones are remembered for that.
constexpr unsigned MaxPadSize = 8, MaxDistinctPads = 8;

bool isInert(Op op) { return isPure(op) || op == Op::LifetimeEnd; }

/// Follows the way from a landing pad for as long as nothing happens on it.
class CleanupPath {
public:
  CleanupPath(const Function &fn, Block pad) : fn(fn), exception(fn.first(pad)) {}

  bool onlyResumes() {
    Value inst = fn.next(exception);
    for (; steps < MaxCleanupSteps; ++steps) {
      if (fn.is(inst, Op::Jump))
        inst = follow(fn.outgoing(fn.block(inst))[0]);
      else if (isInert(fn.op(inst)))
        inst = fn.next(inst);
      else
        return fn.is(inst, Op::Resume) && isException(resolve(fn.operand(inst, 0)));
    }
    return false;
  }

private:
  Value follow(Edge e) {
    for (Value phi : fn.phis(fn.target(e))) {
      if (++steps >= MaxCleanupSteps)
        break;
      Value value = resolve(fn.incomingValue(phi, e));
      phiValues[phi] = value;
    }
    return fn.first(fn.target(e));
  }
  Value resolve(Value v) const { return phiValues.lookup_or(v, v); }

  /// Front ends take the exception apart, and put it together again to resume.
  bool isException(Value v) const {
    if (v == exception)
      return true;
    if (fn.type(v) != fn.type(exception) || !fn.type(v).isAggregate())
      return false;
    for (uint64_t member = fn.types().memberCount(fn.type(v)); member-- != 0; v = resolve(fn.operand(v, 0))) {
      if (!fn.is(v, Op::InsertValue) || fn.operation(v).member() != member)
        return false;
      Value part = resolve(fn.operand(v, 1));
      if (!fn.is(part, Op::ExtractValue) || fn.operation(part).member() != member ||
          resolve(fn.operand(part, 0)) != exception)
        return false;
    }
    return true;
  }

  const Function &fn;
  Value exception;
  unsigned steps = 0;
  llvm::SmallDenseMap<Value, Value, 8> phiValues;
};

/// Whether the block is a small landing pad without phis that does nothing but jump on.
bool isBarePad(const Function &fn, Block b) {
  if (!fn.isLandingPad(b) || fn.firstPhi(b))
    return false;
  Value inst = fn.insertionPoint(b);
  for (unsigned size = 0; size < MaxPadSize && isInert(fn.op(inst)); ++size)
    inst = fn.next(inst);
  return fn.is(inst, Op::Jump);
}

/// For two bare pads with one successor.
bool doTheSame(const Function &fn, Block a, Block b) {
  llvm::SmallDenseMap<Value, Value, 16> twins;
  auto correspond = [&](Value x, Value y) { return twins.lookup_or(x, x) == y; };
  for (Value x = fn.first(a), y = fn.first(b); x; x = fn.next(x), y = fn.next(y)) {
    if (fn.operation(x) != fn.operation(y) || !std::ranges::equal(fn.operands(x), fn.operands(y), correspond))
      return false;
    twins[x] = y;
  }
  for (Value phi : fn.phis(fn.successor(a, 0)))
    if (!correspond(fn.incomingValue(phi, fn.outgoing(a)[0]), fn.incomingValue(phi, fn.outgoing(b)[0])))
      return false;
  return true;
}

} // namespace

void CfgSimplifier::stopUnwindingTo(Block pad) {
  for (Edge e : SmallVector<Edge, 8>(fn.incoming(pad))) {
    touch(fn.source(e));
    jumpAlong(fn.outgoing(fn.source(e))[0]);
    applied("simplifycfg.invokes-made-calls");
  }
}

bool CfgSimplifier::removeEmptyCleanup(Block pad) {
  if (fn.operandCount(fn.first(pad)) != 0 || fn.incoming(pad).empty() || !CleanupPath(fn, pad).onlyResumes())
    return false;
  stopUnwindingTo(pad);
  return true;
}

bool CfgSimplifier::mergeLandingPads(Block join) {
  SmallVector<Block, 8> pads, distinct;
  for (Edge e : fn.incoming(join))
    if (isBarePad(fn, fn.source(e)))
      pads.push_back(fn.source(e));
  bool changed = false;
  for (Block pad : pads) {
    const Block *twin = llvm::find_if(distinct, [&](Block other) { return doTheSame(fn, pad, other); });
    if (twin == distinct.end()) {
      if (distinct.size() < MaxDistinctPads)
        distinct.push_back(pad);
      continue;
    }
    for (Edge e : SmallVector<Edge, 8>(fn.incoming(pad)))
      fn.redirect(e, *twin);
    fn.eraseBlock(pad);
    touch(join);
    changed = applied("simplifycfg.landing-pads-merged");
  }
  return changed;
}

} // namespace hone
