#include "transform/scalar/sroa_prepare.h"

#include "ir/address.h"
#include "ir/effects.h"
#include "simplify/builder.h"
#include "transform/scalar/mem2reg.h"
#include "transform/utils/replace.h"
#include "transform/utils/reweigh.h"

#include "llvm/ADT/DenseSet.h"

namespace hone {

namespace {

/// How many instructions may stand between a phi and a load through it.
constexpr unsigned MaxPhiDistance = 64;
/// How many selects are looked through to show that an address can be loaded.
constexpr unsigned MaxSelectDepth = 3;

/// One access whose address is a select or a phi, plus a constant.
class IndirectAccess {
public:
  IndirectAccess(Function &fn, Value inst) : fn(fn), inst(inst) {
    BaseAndOffset address = stripConstantOffsets(fn, fn.operand(inst, 0));
    merge = address.base;
    offset = address.offset;
  }

  enum class Way : uint8_t { Impossible, SelectValues, MergeValues, Branch };
  Way way() const;
  void unfold(Way way);

private:
  bool canLoadEarly(Value choice, unsigned depth = 0) const;
  bool canMoveToPredecessors() const;
  Value addressIn(Builder &builder, Value choice) const { return builder.ptrAdd(choice, offset); }
  Value loadEarly(Builder &builder, Value choice) const;
  Value mergeValues();
  Value branch();

  Function &fn;
  Value inst, merge;
  int64_t offset;
};

IndirectAccess::Way IndirectAccess::way() const {
  bool isLoad = fn.is(inst, Op::Load);
  if (fn.is(merge, Op::Select))
    return isLoad && canLoadEarly(merge) ? Way::SelectValues : Way::Branch;
  return isLoad && fn.is(merge, Op::Phi) && canMoveToPredecessors() ? Way::MergeValues : Way::Impossible;
}

/// Whether the load is harmless on paths that do not choose this address.
bool IndirectAccess::canLoadEarly(Value choice, unsigned depth) const {
  if (fn.is(choice, Op::Select))
    return depth < MaxSelectDepth && canLoadEarly(fn.operand(choice, 1), depth + 1) &&
           canLoadEarly(fn.operand(choice, 2), depth + 1);
  uint64_t end = llvm::SaturatingAdd<uint64_t>(offset, fn.types().size(fn.type(inst)));
  return offset >= 0 && !fn.has(Attr::Sanitized) && isDereferenceable(fn, choice, end, Align());
}

bool IndirectAccess::canMoveToPredecessors() const {
  Block join = fn.block(merge);
  bool alwaysRuns = true;
  Value at = fn.first(join);
  for (unsigned steps = 0; at != inst; ++steps) {
    Effects does = effects(fn, at);
    if (steps == MaxPhiDistance || (does.writes && !fn.is(at, Op::LifetimeEnd)))
      return false;
    alwaysRuns &= does.alwaysContinues();
    bool goesStraightOn = fn.is(at, Op::Jump) && fn.onlyPredecessor(fn.successor(fn.block(at), 0));
    at = goesStraightOn ? fn.first(fn.successor(fn.block(at), 0)) : fn.next(at);
    if (!at)
      return false;
  }
  return llvm::all_of(fn.incoming(join), [&](Edge e) {
    Op leaves = fn.op(fn.terminator(fn.source(e)));
    return !isCall(leaves) &&
           ((alwaysRuns && leaves == Op::Jump) || canLoadEarly(fn.incomingValue(merge, e)));
  });
}

/// The load's promises held only for the address that was chosen.
Value IndirectAccess::loadEarly(Builder &builder, Value choice) const {
  Align align = std::min(fn.access(inst).align, llvm::commonAlignment(knownAlignment(fn, choice), offset));
  return builder.load(fn.type(inst), addressIn(builder, choice), {.align = align});
}

Value IndirectAccess::mergeValues() {
  Block join = fn.block(merge);
  Value phi = fn.addPhi(join, fn.type(inst));
  llvm::SmallDenseMap<std::pair<Block, Value>, Value> loaded;
  for (Edge e : fn.incoming(join)) {
    Value choice = fn.incomingValue(merge, e);
    Value &load = loaded[{fn.source(e), choice}];
    if (!load) {
      Builder builder(fn, fn.terminator(fn.source(e)));
      load = loadEarly(builder, choice);
    }
    fn.setIncomingValue(phi, e, load);
  }
  return phi;
}

Value IndirectAccess::branch() {
  Block head = fn.block(inst);
  // An alloca that left the entry block would no longer be static.
  if (head == fn.entry())
    for (Value alloca : entryAllocas(fn))
      if (isStaticAlloca(fn, alloca) && fn.comesBefore(inst, alloca))
        fn.moveBefore(alloca, inst);
  Block tail = fn.splitBefore(inst);
  std::array arms = {fn.addBlock(), fn.addBlock()};
  fn.setBranch(head, fn.operand(merge, 0), arms[0], arms[1]);
  weighByChance(fn, head);
  SmallVector<Value, 2> results;
  for (auto [index, arm] : llvm::enumerate(arms)) {
    fn.setJump(arm, tail);
    fn.setLoc(fn.terminator(arm), fn.loc(inst));
    Builder builder(fn, fn.terminator(arm));
    SmallVector<Value, 2> operands(fn.operands(inst));
    operands[0] = addressIn(builder, fn.operand(merge, index + 1));
    results.push_back(builder.build(fn.operation(inst), operands));
    fn.setNotes(results.back(), fn.notesId(inst));
    fn.setScopes(results.back(), fn.scopesId(inst));
  }
  return fn.is(inst, Op::Load) ? fn.addPhi(tail, fn.type(inst), results) : Value();
}

void IndirectAccess::unfold(Way way) {
  Value result;
  if (way == Way::SelectValues) {
    Builder builder(fn, inst);
    Value ifTrue = loadEarly(builder, fn.operand(merge, 1));
    Value ifFalse = loadEarly(builder, fn.operand(merge, 2));
    result = builder.select(fn.operand(merge, 0), ifTrue, ifFalse);
  } else {
    result = way == Way::MergeValues ? mergeValues() : branch();
  }
  Value address = fn.operand(inst, 0);
  if (result)
    fn.replaceAllUses(inst, result);
  fn.erase(inst);
  eraseIfDead(fn, address);
}

/// Loads the `type` at `offset` in what `whole` accesses, or stores `stored` there. It recurses on the type.
Value accessMembers(Builder &builder, Value whole, Type type, uint64_t offset, Value stored) {
  Function &fn = builder.fn;
  if (!type.isAggregate()) {
    Value address = builder.ptrAdd(fn.operand(whole, 0), offset, InBoundsFlags);
    Access access = {.align = llvm::commonAlignment(fn.access(whole).align, offset)};
    return stored ? builder.store(address, stored, access) : builder.load(type, address, access);
  }
  if (fn.types().size(type) == 0)
    return fn.zero(type);
  Value result = fn.poison(type);
  for (uint64_t index = 0; index < fn.types().memberCount(type); ++index) {
    TypeTable::Member member = fn.types().member(type, index);
    Value part = accessMembers(builder, whole, member.type, offset + member.offset,
                               stored ? builder.extractValue(stored, index) : Value());
    if (!stored)
      result = builder.insertValue(result, part, index);
  }
  return result;
}

} // namespace

bool unfoldIndirectAccesses(Function &fn, const SlotSurvey &survey, unsigned &branchesLeft) {
  using Way = IndirectAccess::Way;
  auto isAccess = [&](Value v) { return fn.is(v, Op::Load) || fn.is(v, Op::Store); };
  SmallVector<std::pair<Value, Way>, 8> plan;
  llvm::SmallDenseSet<Value, 8> seen;
  unsigned branches = 0;
  for (Value inst : llvm::make_filter_range(survey.indirect, isAccess)) {
    if (!seen.insert(inst).second)
      continue;
    Way way = plan.emplace_back(inst, IndirectAccess(fn, inst).way()).second;
    if (way == Way::Impossible || (way == Way::Branch && ++branches > branchesLeft))
      return false;
  }
  branchesLeft -= branches;
  for (auto [inst, way] : plan)
    if (isAccess(inst))
      IndirectAccess(fn, inst).unfold(way);
  for (Value unused : survey.indirect)
    eraseIfDead(fn, unused);
  return true;
}

void expandAggregateAccess(Function &fn, Value access) {
  Builder builder(fn, access);
  if (fn.is(access, Op::Load))
    fn.replaceAllUses(access, accessMembers(builder, access, fn.type(access), 0, {}));
  else
    accessMembers(builder, access, fn.type(fn.operand(access, 1)), 0, fn.operand(access, 1));
  fn.erase(access);
}

Value detourInnerCopy(Function &fn, Value copy) {
  Value to = fn.operand(copy, 0), from = fn.operand(copy, 1), size = fn.operand(copy, 2);
  BaseAndOffset target = stripConstantOffsets(fn, to), source = stripConstantOffsets(fn, from);
  Value buffer;
  if (!target.hasSameBase(source) || target.offset != source.offset) {
    Access access = fn.access(copy);
    Align align = std::max(access.align, access.sourceAlign);
    buffer = addStackSlot(fn, Type::bytes(fn.bits(size).getZExtValue()), align);
    Builder builder(fn, copy);
    builder.build(Operation::accessing(Op::MemCopy, {}, {.align = align, .sourceAlign = access.sourceAlign}),
                  {buffer, from, size});
    builder.build(Operation::accessing(Op::MemCopy, {}, {.align = access.align, .sourceAlign = align}),
                  {to, buffer, size});
  }
  fn.erase(copy);
  return buffer;
}

} // namespace hone
