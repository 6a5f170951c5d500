// Rules for code that all arms of a branch have in common: what they start with moves above the branch, and
// what they end with moves below the join.
#include "ir/address.h"
#include "ir/effects.h"
#include "transform/cfg/simplifier.h"
#include "transform/utils/edges.h"
#include "transform/utils/replace.h"

namespace hone {

namespace {

/// How many instructions that differ between the arms hoisting passes over.
constexpr unsigned MaxSkipped = 8;
/// How many phis sinking looks at for one that it can reuse.
constexpr unsigned MaxPhisSearched = 32;

/// Whether one instruction can do the work of both, given the right operands.
bool canMerge(const Function &fn, Value a, Value b) {
  Operation ours = fn.operation(a), theirs = fn.operation(b);
  Op op = ours.op;
  if (op != theirs.op || ours.type != theirs.type || fn.operandCount(a) != fn.operandCount(b) ||
      ours.type.isOpaque())
    return false;
  if (op == Op::Call) {
    constexpr Attrs Distinct = {Attr::Convergent, Attr::NoMerge, Attr::ReturnsTwice};
    return fn.callSite(a).plain == fn.callSite(b).plain && fn.calledValue(a) == fn.calledValue(b) &&
           !fn.is(fn.calledValue(a), Op::Carried) &&
           !(callAttrs(fn, a) | callAttrs(fn, b)).hasAny(Distinct) &&
           (ours.tailKind() == TailKind::NoTail) == (theirs.tailKind() == TailKind::NoTail);
  }
  if (hasTrait(op, op_traits::Accesses))
    return (op == Op::Load || op == Op::Store || isMemIntrinsic(op)) && ours.access().isSimple() &&
           theirs.access().isSimple();
  return (isPure(op) || isLifetimeMarker(op) || op == Op::Assume) && ours.sameWork(theirs);
}

bool areIdentical(const Function &fn, ArrayRef<Value> insts) {
  return llvm::all_of(insts.drop_front(), [&](Value other) {
    return canMerge(fn, insts[0], other) && fn.operands(insts[0]) == fn.operands(other);
  });
}

/// Moves the first of `insts` before `before`, where it stands for all of them.
void mergeAt(Function &fn, ArrayRef<Value> insts, Value before) {
  fn.moveBefore(insts[0], before);
  for (Value other : insts.drop_front()) {
    mergeInto(fn, insts[0], other);
    fn.replaceAndErase(other, insts[0]);
  }
}

/// The last instructions of some predecessors of a join, as candidates for becoming one instruction there.
class SinkGroup {
public:
  SinkGroup(Function &fn, ArrayRef<Edge> edges) : fn(fn), edges(edges) {
    for (Edge e : edges)
      insts.push_back(fn.previous(fn.terminator(fn.source(e))));
  }

  Value leader() const { return insts[0]; }

  /// They must do the same, meet in one phi if they are used, and need at most one new phi.
  bool canSink() const {
    if (!leader() || !llvm::all_of(insts, [&](Value inst) { return canMerge(fn, leader(), inst); }))
      return false;
    Value phi = fn.firstUser(leader());
    for (auto [inst, e] : llvm::zip_equal(insts, edges)) {
      bool meets = fn.hasOneUse(inst) && fn.is(phi, Op::Phi) && fn.block(phi) == fn.target(e) &&
                   fn.incomingValue(phi, e) == inst;
      if (phi ? !meets : fn.isUsed(inst))
        return false;
    }
    unsigned newPhis = 0;
    for (unsigned index = 0; index < fn.operandCount(leader()); ++index) {
      SmallVector<Value, 4> values = operandsAt(index);
      if (!llvm::all_equal(values) && !sinkAlong(values) &&
          (!canVary(index, values) || (!phiOf(values) && ++newPhis > 1)))
        return false;
    }
    return true;
  }

  /// The edges must be all the incoming ones, in order.
  void sink() {
    Block join = fn.target(edges[0]);
    Value phi = fn.firstUser(leader()), before = fn.first(join);
    for (unsigned index = 0; index < fn.operandCount(leader()); ++index) {
      SmallVector<Value, 4> values = operandsAt(index);
      if (llvm::all_equal(values))
        continue;
      if (sinkAlong(values))
        mergeAt(fn, values, before);
      else if (Value existing = phiOf(values))
        fn.setOperand(leader(), index, existing);
      else
        fn.setOperand(leader(), index, fn.addPhi(join, fn.type(values[0]), values));
    }
    mergeAt(fn, insts, before);
    if (phi)
      fn.replaceAndErase(phi, leader());
  }

private:
  SmallVector<Value, 4> operandsAt(unsigned index) const {
    SmallVector<Value, 4> values;
    for (Value inst : insts)
      values.push_back(fn.operand(inst, index));
    return values;
  }

  /// The phi of the join that gets these values on the edges; otherwise none.
  Value phiOf(ArrayRef<Value> values) const {
    Value phi = fn.firstPhi(fn.target(edges[0]));
    for (unsigned steps = 0; phi && steps < MaxPhisSearched; ++steps, phi = fn.next(phi))
      if (std::ranges::equal(edges, values, [&](Edge e, Value v) { return fn.incomingValue(phi, e) == v; }))
        return phi;
    return {};
  }

  /// Whether the operands are copies of one computation, typically of an address, that nothing else uses.
  bool sinkAlong(ArrayRef<Value> values) const {
    for (auto [value, inst] : llvm::zip_equal(values, insts))
      if (!isPure(fn.op(value)) || !fn.hasOneUse(value) || fn.block(value) != fn.block(inst))
        return false;
    return areIdentical(fn, values);
  }

  /// Whether the operand may become a phi, without loss to what is known of it or to the code for it.
  bool canVary(unsigned index, ArrayRef<Value> values) const {
    Op op = fn.op(leader());
    bool isStoredValue = op == Op::Store && index == 1;
    bool isAddress = (op == Op::Load || op == Op::Store) && index == 0;
    return !isLifetimeMarker(op) && llvm::all_of(values, [&](Value v) {
      if (fn.type(v) != fn.type(values[0]) || fn.type(v).isOpaque() || (isAddress && fn.is(v, Op::PtrAdd)))
        return false;
      if (isStoredValue)
        return true;
      return !fn.isConstant(v) && !fn.is(underlyingObject(fn, v), Op::Alloca);
    });
  }

  Function &fn;
  ArrayRef<Edge> edges;
  SmallVector<Value, 4> insts;
};

} // namespace

bool CfgSimplifier::hoistCommonCode(Block b) {
  SmallVector<Value, 4> cursors;
  for (Edge e : fn.outgoing(b)) {
    Block arm = fn.target(e);
    if (isDeadEnd(fn, arm))
      continue;
    if (!isExtension(arm) || fn.firstPhi(arm))
      return false;
    cursors.push_back(fn.first(arm));
  }
  if (cursors.size() < 2)
    return false;
  bool changed = false, skippedRead = false;
  for (unsigned skipped = 0; skipped <= MaxSkipped;) {
    SmallVector<Value, 4> insts = cursors;
    if (llvm::any_of(insts, [&](Value inst) { return isTerminator(fn.op(inst)); }))
      break;
    for (Value &cursor : cursors)
      cursor = fn.next(cursor);
    // Operands that all arms share are defined above them.
    if (areIdentical(fn, insts) && !(skippedRead && effects(fn, insts[0]).writes)) {
      for (Value inst : insts)
        touch(fn.block(inst));
      mergeAt(fn, insts, fn.terminator(b));
      changed = applied("simplifycfg.instructions-hoisted");
      continue;
    }
    for (Value inst : insts) {
      Effects does = effects(fn, inst);
      if (!does.isRemovable() || does.convergent || fn.is(inst, Op::Alloca))
        return changed;
      skippedRead |= does.reads;
    }
    ++skipped;
  }
  return changed;
}

bool CfgSimplifier::sinkCommonCode(Block join) {
  SmallVector<Edge, 4> jumps;
  for (Edge e : fn.incoming(join))
    if (fn.is(fn.terminator(fn.source(e)), Op::Jump))
      jumps.push_back(e);
  if (jumps.size() < 2)
    return false;
  if (jumps.size() != fn.incoming(join).size()) {
    // A join of their own costs a jump, which only a store or a call is worth.
    SinkGroup group(fn, jumps);
    if (!group.canSink() || isPure(fn.op(group.leader())) || isLifetimeMarker(fn.op(group.leader())))
      return false;
    join = splitIncoming(fn, join, jumps);
    touch(join);
  }
  bool changed = false;
  while (true) {
    SinkGroup group(fn, jumps);
    if (!group.canSink())
      break;
    group.sink();
    changed = applied("simplifycfg.instructions-sunk");
  }
  if (changed)
    for (Edge e : jumps)
      touch(fn.source(e));
  return changed;
}

} // namespace hone
