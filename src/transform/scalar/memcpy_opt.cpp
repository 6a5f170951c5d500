#include "transform/scalar/memcpy_opt.h"

#include "analysis/memory_oracle.h"
#include "ir/address.h"
#include "ir/effects.h"
#include "simplify/builder.h"
#include "transform/scalar/constant_slots.h"
#include "transform/scalar/stack_moves.h"

namespace hone {

namespace {

/// A temporary with more uses than this is left alone.
constexpr unsigned MaxTemporaryUses = 32;
/// How many instructions are looked at around the call that fills a temporary.
constexpr unsigned MaxCallDistance = 64;
/// How often one copy is made to read from further back.
constexpr unsigned MaxForwardings = 4;

class CopyOptimizer {
public:
  CopyOptimizer(Function &fn, Context &context)
      : fn(fn), context(context), aliases(aliasAnalysis(fn, context)),
        oracle(memoryOracle(OracleKind::MemDep, fn, context, aliases)) {}

  void optimize(Value copy);

private:
  std::optional<uint64_t> offsetWithin(const Location &inner, const Location &outer);
  bool isUnchanged(const Location &location, Value from, Value to);
  void erase(Value copy);
  void dropUnreadTemporary(Value address);
  bool forwardCopy(Value copy, Value earlier);
  void forwardFill(Value copy, Value fill);

  bool isFilledTemporary(Value temporary, Value call, Value copy) const;
  bool canReceiveEarly(Value copy, Value call, Value &start);
  bool acceptsUse(Value object, const ValueFacts &use) const;
  bool alignTo(Value address, Align align);
  bool fillInPlace(Value copy, Value call);
  void passSourceToReaders(Value copy);

  Function &fn;
  Context &context;
  AliasAnalysis &aliases;
  MemoryOracle &oracle;
};

void CopyOptimizer::optimize(Value copy) {
  for (unsigned round = 0;; ++round) {
    if (readConstantInPlace(fn, copy))
      return context.count("memcpyopt.constants-read-in-place");
    Footprint to = aliases.footprint(destinationOf(fn, copy)), from = aliases.footprint(sourceOf(fn, copy));
    if (to.size == 0 || to.address == from.address)
      return erase(copy);
    if (fn.is(copy, Op::MemMove) && !aliases.mayWrite(copy, from))
      fn.reshape(copy, Operation::accessing(Op::MemCopy, {}, fn.access(copy)), fn.operands(copy));

    MemoryState state = oracle.clobberBefore(copy, from);
    Value writer = state.instruction(), object = underlyingObject(fn, from.pointer);
    bool isFresh = state.isEntry() || (fn.is(writer, Op::LifetimeStart) && fn.operand(writer, 0) == object);
    if (isFresh && fn.is(object, Op::Alloca))
      return erase(copy);
    if (fn.is(writer, Op::MemSet))
      return forwardFill(copy, writer);
    if (fn.is(writer, Op::Call) && fillInPlace(copy, writer))
      return;
    if (round == MaxForwardings || !isMemTransfer(fn.op(writer)) || !forwardCopy(copy, writer))
      return passSourceToReaders(copy);
    // A copy into the temporary that it read went with that.
    if (fn.is(copy, Op::None))
      return;
  }
}

/// Where `inner` begins in `outer`, if it lies inside for certain.
std::optional<uint64_t> CopyOptimizer::offsetWithin(const Location &inner, const Location &outer) {
  LinearAddress a = aliases.address(inner.pointer), b = aliases.address(outer.pointer);
  if (!inner.hasSize() || !outer.hasSize() || inner.size > outer.size || !a.isParallelTo(b))
    return std::nullopt;
  uint64_t offset = a.distanceFrom(b);
  return offset <= outer.size - inner.size ? std::optional(offset) : std::nullopt;
}

/// `from` dominates `to`, and counts as lying between.
bool CopyOptimizer::isUnchanged(const Location &location, Value from, Value to) {
  MemoryState state = oracle.clobberBefore(to, location);
  Block where = state.merge() ? state.merge() : fn.block(state.instruction());
  if (where != fn.block(from))
    return state.isEntry() || dominators(fn, context).dominates(where, fn.block(from));
  return state.merge() || fn.comesBefore(state.instruction(), from);
}

void CopyOptimizer::erase(Value copy) {
  Value source = fn.operand(copy, 1);
  fn.erase(copy);
  dropUnreadTemporary(source);
  context.count("memcpyopt.copies-removed");
}

/// Erases the copies and fills into a slot that has no other use, so that they hide nothing.
void CopyOptimizer::dropUnreadTemporary(Value address) {
  auto onlyWrites = [&](Use use) {
    Op op = fn.op(use.user);
    return isLifetimeMarker(op) || (isMemIntrinsic(op) && use.index == 0 && fn.access(use.user).isSimple());
  };
  if (!fn.is(address, Op::Alloca) || fn.useCount(address) > MaxTemporaryUses)
    return;
  for (Use use : fn.uses(address))
    if (!onlyWrites(use))
      return;
  while (fn.isUsed(address))
    fn.erase(fn.firstUser(address));
  fn.erase(address);
}

bool CopyOptimizer::forwardCopy(Value copy, Value earlier) {
  Location read = sourceOf(fn, copy);
  std::optional<uint64_t> offset = offsetWithin(read, destinationOf(fn, earlier));
  if (!offset || !fn.access(earlier).isSimple())
    return false;
  Location origin = sourceOf(fn, earlier);
  if (!isUnchanged(origin, earlier, copy))
    return false;
  Value source = Builder(fn, copy).ptrAdd(origin.pointer, *offset, InBoundsFlags);
  Access how = {.align = fn.access(copy).align,
                .sourceAlign = llvm::commonAlignment(fn.access(earlier).sourceAlign, *offset)};
  Value to = fn.operand(copy, 0);
  bool mayOverlap = aliases.mayWrite(copy, aliases.footprint({source, read.size}));
  fn.reshape(copy, Operation::accessing(mayOverlap ? Op::MemMove : Op::MemCopy, {}, how),
             {to, source, fn.operand(copy, 2)});
  fn.setScopes(copy, {});
  fn.setNotes(copy, {});
  dropUnreadTemporary(read.pointer);
  context.count("memcpyopt.copies-forwarded");
  return true;
}

void CopyOptimizer::forwardFill(Value copy, Value fill) {
  Location read = sourceOf(fn, copy);
  bool isSameRange = read.pointer == fn.operand(fill, 0) && fn.operand(copy, 2) == fn.operand(fill, 2);
  if (!fn.access(fill).isSimple() || (!isSameRange && !offsetWithin(read, destinationOf(fn, fill))))
    return;
  fn.reshape(copy, Operation::accessing(Op::MemSet, {}, {.align = fn.access(copy).align}),
             {fn.operand(copy, 0), fn.operand(fill, 1), fn.operand(copy, 2)});
  fn.setNotes(copy, {});
  dropUnreadTemporary(read.pointer);
  context.count("memcpyopt.copies-to-fills");
}

/// Whether the slot holds nothing before `call`, and nothing but `copy` reads it afterwards.
bool CopyOptimizer::isFilledTemporary(Value temporary, Value call, Value copy) const {
  if (!isStaticAlloca(fn, temporary) || allocaSize(fn, temporary) != sourceOf(fn, copy).size ||
      fn.useCount(temporary) > MaxTemporaryUses)
    return false;
  bool isFresh = !fn.hasCycles() || fn.block(call) == fn.entry();
  for (Use use : fn.uses(temporary)) {
    if (fn.is(use.user, Op::LifetimeStart))
      isFresh |= fn.block(use.user) == fn.block(call) && fn.comesBefore(use.user, call);
    else if (use.user == call ? use.index >= fn.callArguments(call).size()
                              : use.user != copy && !fn.is(use.user, Op::LifetimeEnd))
      return false;
  }
  return isFresh;
}

/// Whether nobody can tell if the copy's destination is written by `call` already. If its lifetime begins
/// only in between, `start` is set to that marker.
bool CopyOptimizer::canReceiveEarly(Value copy, Value call, Value &start) {
  Footprint to = aliases.footprint({fn.operand(copy, 0), destinationOf(fn, copy).size});
  Value object = stripConstantOffsets(fn, to.pointer).base;
  bool isWritable =
      fn.is(object, Op::Alloca) || factsOf(fn, object).flags.hasAny({Fact::Writable, Fact::ByVal});
  if (!isWritable || !aliases.isLocalObject(object) || !isDereferenceable(fn, to.pointer, to.size, Align()) ||
      aliases.escapes().escapesBefore(object, copy))
    return false;
  if (fn.block(object) == fn.block(call) && !fn.comesBefore(object, call))
    return false;
  // The call could compare the addresses even of parts that it does not access.
  if (llvm::any_of(fn.operands(call), [&](Value v) {
        return fn.type(v).isPointer() &&
               aliases.alias(to, aliases.footprint({v, Location::WholeObject})) != AliasResult::No;
      }))
    return false;
  unsigned steps = 0;
  for (Value inst = call; inst != copy; inst = fn.next(inst)) {
    if (++steps > MaxCallDistance || (effects(fn, inst).mayUnwind && aliases.isVisibleToCaller(object, true)))
      return false;
    if (fn.is(inst, Op::LifetimeStart) && fn.operand(inst, 0) == object && !start)
      start = inst;
    else if (isModOrRefSet(aliases.modRef(inst, to)))
      return false;
  }
  return true;
}

/// Whether the promises of `object`, if it is an argument, allow passing it on for such a use.
bool CopyOptimizer::acceptsUse(Value object, const ValueFacts &use) const {
  ValueFacts own = fn.is(object, Op::Argument) ? factsOf(fn, object) : ValueFacts();
  return (own.access | use.access) == own.access && (own.captures | use.captures) == own.captures;
}

/// Makes sure of the alignment, raising that of an alloca if need be.
bool CopyOptimizer::alignTo(Value address, Align align) {
  if (knownAlignment(fn, address) >= align)
    return true;
  BaseAndOffset inside = stripConstantOffsets(fn, address);
  if (!fn.is(inside.base, Op::Alloca) || !llvm::isAligned(align, inside.offset))
    return false;
  raiseAlignment(fn, inside.base, align);
  return true;
}

bool CopyOptimizer::fillInPlace(Value copy, Value call) {
  Value to = fn.operand(copy, 0), temporary = fn.operand(copy, 1), start;
  if (fn.block(call) != fn.block(copy) || fn.type(to) != fn.type(temporary) ||
      mayRelyOnTypeChange(fn, call, copy) || !isFilledTemporary(temporary, call, copy) ||
      !canReceiveEarly(copy, call, start))
    return false;
  BaseAndOffset target = stripConstantOffsets(fn, to);
  SmallVector<unsigned, 2> positions;
  for (auto [index, argument] : llvm::enumerate(fn.callArguments(call))) {
    if (argument != temporary)
      continue;
    ValueFacts use = argumentFacts(fn, call, index);
    if (use.flags.hasAny({Fact::ByVal, Fact::Returned}) || llvm::capturesAnyProvenance(use.captures) ||
        !acceptsUse(target.base, use))
      return false;
    positions.push_back(index);
  }
  if (positions.empty() || !alignTo(to, fn.operation(temporary).allocation().align))
    return false;
  if (start)
    fn.moveBefore(start, call);
  Value address = Builder(fn, call).ptrAdd(target.base, target.offset, InBoundsFlags);
  for (unsigned index : positions)
    fn.setOperand(call, index, address);
  fn.setScopes(call, {});
  erase(copy);
  context.count("memcpyopt.call-slots");
  return true;
}

/// A call that takes the copy by value, or promises only to look at it, can be given the original.
void CopyOptimizer::passSourceToReaders(Value copy) {
  Value temporary = fn.operand(copy, 0);
  Location from = sourceOf(fn, copy);
  if (!fn.is(temporary, Op::Alloca) || allocaSize(fn, temporary) != from.size ||
      fn.useCount(temporary) > MaxTemporaryUses || fn.type(from.pointer) != fn.type(temporary))
    return;
  for (Use use : fn.uses(temporary)) {
    Value call = use.user;
    if (!isCall(fn.op(call)) || use.index >= fn.callArguments(call).size())
      continue;
    ValueFacts facts = argumentFacts(fn, call, use.index);
    bool onlyLooks = facts.has(Fact::NoAlias) && !isModSet(facts.access) && facts.capturesNothing() &&
                     !mayRelyOnTypeChange(fn, call, copy);
    if ((!facts.has(Fact::ByVal) && !onlyLooks) ||
        oracle.clobberBefore(call, Location{temporary, from.size}).instruction() != copy ||
        !isUnchanged(from, copy, call))
      continue;
    if (!facts.has(Fact::ByVal) && aliases.mayWrite(call, aliases.footprint({from.pointer, from.size})))
      continue;
    Align needed = fn.operation(temporary).allocation().align;
    if (fn.access(copy).sourceAlign < needed && !alignTo(from.pointer, needed))
      continue;
    fn.setOperand(call, use.index, from.pointer);
    fn.setScopes(call, {});
    context.count("memcpyopt.arguments-forwarded");
  }
  dropUnreadTemporary(temporary);
}

} // namespace

void optimizeCopies(Function &fn, Context &context) {
  if (fn.count(Op::MemCopy) + fn.count(Op::MemMove) == 0)
    return;
  SmallVector<Value, 16> copies;
  for (Block b : fn.blocks()) {
    for (Value inst : fn.body(b)) {
      if (isMemTransfer(fn.op(inst)) && fn.access(inst).isSimple())
        copies.push_back(inst);
      // After a `longjmp`, slots are read on paths that the graph does not show.
      else if (isCall(fn.op(inst)) && callAttrs(fn, inst).has(Attr::ReturnsTwice))
        return;
    }
  }
  CopyOptimizer optimizer(fn, context);
  for (Value copy : copies)
    if (isMemTransfer(fn.op(copy)))
      optimizer.optimize(copy);
  mergeMovedSlots(fn, context, copies);
}

} // namespace hone
