// Rules about code that cannot run: what follows a call that never returns, and all that is certain to lead
// to undefined behaviour.
#include "ir/address.h"
#include "ir/effects.h"
#include "simplify/builder.h"
#include "transform/cfg/simplifier.h"
#include "transform/utils/edges.h"

namespace hone {

namespace {

/// How far into a block the use of an invalid address is looked for.
constexpr unsigned MaxStepsToUse = 8;

bool isInvalidAddress(const Function &fn, Value address) {
  return fn.isUndefOrPoison(address) || (fn.isZero(address) && nullIsInvalid(fn, fn.type(address)));
}

/// The address that `inst` is certain to load from, store to or call; otherwise none.
Value requiredAddress(const Function &fn, Value inst) {
  if (fn.is(inst, Op::Load) || fn.is(inst, Op::Store))
    return fn.access(inst).isVolatile ? Value() : fn.operand(inst, 0);
  return isCall(fn.op(inst)) ? fn.calledValue(inst) : Value();
}

bool isUndefined(const Function &fn, Value inst) {
  if (fn.is(inst, Op::Assume))
    return fn.isZero(fn.operand(inst, 0)) || fn.isUndefOrPoison(fn.operand(inst, 0));
  Value address = requiredAddress(fn, inst);
  return fn.isConstant(address) && isInvalidAddress(fn, address);
}

/// A switch keeps a dead default, which saves the code generator a range check.
bool canRemove(const Function &fn, Edge e) {
  Op op = fn.op(fn.terminator(fn.source(e)));
  return op == Op::Jump || op == Op::Branch || (op == Op::Switch && fn.outgoingIndex(e) != 0);
}

/// Whether knowing the condition can say anything about a value that is used elsewhere.
bool isWorthAssuming(const Function &fn, Value condition) {
  return !fn.isConstant(condition) && (!fn.hasOneUse(condition) || isPure(fn.op(condition)));
}

} // namespace

void CfgSimplifier::cutAtDeadEnd(Block b) {
  for (Value inst = fn.first(b); inst; inst = fn.next(inst)) {
    Op op = fn.op(inst);
    if (!hasTrait(op, op_traits::Traps | op_traits::Calls))
      continue;
    if (isUndefined(fn, inst))
      return fn.truncateAt(inst);
    if ((op != Op::Call && op != Op::Invoke) || !callAttrs(fn, inst).has(Attr::NoReturn))
      continue;
    if (op == Op::Invoke) {
      if (!isDeadEnd(fn, fn.successor(b, 0)))
        fn.redirect(fn.outgoing(b)[0], fn.addBlock());
    } else if (!fn.is(fn.next(inst), Op::Unreachable) && !fn.callSite(inst).hasBundles) {
      fn.truncateAt(fn.next(inst));
    }
    return;
  }
}

/// Removes an edge that is never taken.
void CfgSimplifier::removeUndefinedEdge(Edge e) {
  Block from = fn.source(e);
  Value terminator = fn.terminator(from);
  unsigned index = fn.outgoingIndex(e);
  touch(fn.target(e));
  if (fn.is(terminator, Op::Jump)) {
    fn.setUnreachable(from);
  } else if (fn.is(terminator, Op::Branch)) {
    if (Value condition = fn.operand(terminator, 0); isWorthAssuming(fn, condition)) {
      Builder builder(fn, terminator);
      builder.build(Operation::of(Op::Assume), index == 0 ? builder.bitwiseNot(condition) : condition);
    }
    jumpAlong(fn.outgoing(from)[1 - index]);
  } else {
    fn.removeCase(e);
  }
  touch(from);
  applied("simplifycfg.undefined-edges");
}

bool CfgSimplifier::propagateUnreachable(Block b) {
  uint32_t before = fn.version();
  Value end = fn.terminator(b);
  while (Value last = fn.previous(end)) {
    if (fn.is(last, Op::LandingPad) || !effects(fn, last).alwaysContinues())
      break;
    // Only blocks that are dead but not yet erased can still use it.
    if (fn.isUsed(last))
      fn.replaceAllUses(last, fn.poison(fn.type(last)));
    fn.erase(last);
  }
  if (isDeadEnd(fn, b)) {
    for (Edge e : SmallVector<Edge, 8>(fn.incoming(b))) {
      if (canRemove(fn, e))
        removeUndefinedEdge(e);
      else if (fn.version() != before)
        enqueue(fn.source(e));
    }
  } else if (fn.is(fn.previous(end), Op::LandingPad)) {
    stopUnwindingTo(b);
  }
  return fn.version() != before;
}

/// Removes the edges on which a phi gets an invalid address that the block goes on to use.
bool CfgSimplifier::removeUndefinedIncoming(Block b) {
  if (!fn.firstPhi(b))
    return false;
  Value inst = fn.first(b);
  for (unsigned steps = 0; inst && steps < MaxStepsToUse; ++steps, inst = fn.next(inst)) {
    Value phi = requiredAddress(fn, inst);
    if (fn.is(phi, Op::PtrAdd) && fn.flags(phi).has(Flag::InBounds))
      phi = fn.operand(phi, 0);
    if (fn.is(phi, Op::Phi) && fn.block(phi) == b) {
      SmallVector<Edge, 2> undefined;
      for (Edge e : fn.incoming(b))
        if (isInvalidAddress(fn, fn.incomingValue(phi, e)))
          undefined.push_back(e);
      uint32_t before = fn.version();
      for (Edge e : undefined)
        if (canRemove(fn, e))
          removeUndefinedEdge(e);
      if (fn.version() != before)
        return true;
    }
    if (!isPure(fn.op(inst)) && !effects(fn, inst).alwaysContinues())
      break;
  }
  return false;
}

} // namespace hone
