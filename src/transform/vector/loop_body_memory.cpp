// The loads and stores of a vector loop. Their addresses come from their streams and carry no flags, so they
// are valid also in the lanes that the scalar loop would not have computed them for.
#include "transform/vector/loop_body.h"

#include "transform/vector/interleave.h"
#include "transform/vector/lanes.h"

namespace hone {

using MemoryAccess = LoopPlan::MemoryAccess;
using Pattern = LoopPlan::Pattern;

Value VectorLoop::address(const MemoryAccess &access, int64_t offset, unsigned lane) {
  Value stride = inputs.streamStrides[access.stream];
  std::optional<int64_t> constant = fn.smallInt(stride);
  Value &current = streamAddresses[access.stream];
  if (!current) {
    Value first = inputs.streamStarts[access.stream];
    current =
        constant > 0 ? body.ptrAdd(first, counter, *constant) : inductionAfter(body, first, stride, counter);
  }
  if (constant)
    return body.ptrAdd(current, offset + *constant * lane);
  return body.ptrAdd(body.ptrAdd(current, setup.binary(Op::Mul, stride, lane), 1), offset);
}

Value VectorLoop::accessLike(Builder &builder, const MemoryAccess &access, Type type, Value pointer,
                             Value stored) {
  // What was promised about one element, under one condition, says nothing about others.
  bool keepsPromises = !access.isSpeculated &&
                       (access.pattern != Pattern::Contiguous || plan.groups[access.group].factor == 1);
  Access how = {.tbaa = keepsPromises ? fn.access(access.inst).tbaa : TbaaTag(), .align = access.align};
  Value inst = stored ? builder.store(pointer, stored, how) : builder.load(type, pointer, how);
  if (keepsPromises && !plan.declaresScopes)
    fn.setScopes(inst, fn.scopesId(access.inst));
  return inst;
}

void VectorLoop::emitInvariantAccess(const Step &step) {
  const MemoryAccess &access = plan.accesses[step.index];
  Builder &builder = access.isStore ? after : setup;
  Value stored = access.isStore ? lastValue(fn.operand(step.inst, 1)) : Value();
  Value pointer = builder.ptrAdd(inputs.streamStarts[access.stream], access.offset);
  piecesOf(step) = {accessLike(builder, access, access.type, pointer, stored)};
}

void VectorLoop::emitAccess(const Step &step) {
  const MemoryAccess &access = plan.accesses[step.index];
  if (access.pattern == Pattern::Strided || access.pattern == Pattern::Indexed)
    emitLaneAccesses(step);
  else if (access.pattern == Pattern::Contiguous && plan.placeOf(access) == plan.places.lookup(step.inst))
    for (unsigned part = 0; part < shape.parts; ++part)
      emitGroup(plan.groups[access.group], part);
}

void VectorLoop::emitLaneAccesses(const Step &step) {
  const MemoryAccess &access = plan.accesses[step.index];
  SmallVector<Value, 16> loaded;
  for (unsigned lane = 0; lane < shape.iterations(); ++lane) {
    Value pointer = access.pattern == Pattern::Strided ? address(access, access.offset, lane)
                                                       : scalar(body, fn.operand(step.inst, 0), lane);
    Value stored = access.isStore ? scalar(body, fn.operand(step.inst, 1), lane) : Value();
    loaded.push_back(accessLike(body, access, access.type, pointer, stored));
  }
  for (unsigned part = 0; part < shape.parts && !access.isStore; ++part)
    piecesOf(step).push_back(buildVector(body, ArrayRef(loaded).slice(part * shape.lanes, shape.lanes)));
}

/// What the members of a group store, in the order of memory.
Value VectorLoop::interleave(const LoopPlan::Group &group, unsigned part) {
  SmallVector<Value, 8> rows(group.factor);
  for (unsigned member : group.members) {
    const MemoryAccess &access = plan.accesses[member];
    rows[(access.offset - group.offset) / access.size] = vector(fn.operand(access.inst, 1), part);
  }
  return interleaveRows(body, setup, rows, group.isReversed);
}

void VectorLoop::emitGroup(const LoopPlan::Group &group, unsigned part) {
  MemoryAccess whole = plan.accesses[group.members[0]];
  whole.align = llvm::commonAlignment(whole.align, whole.offset - group.offset);
  Type type = Type::vector(whole.type, shape.lanes * group.factor);
  int factor = static_cast<int>(group.factor), lastLane = static_cast<int>(shape.lanes) - 1;
  // The lanes of one member, in the order of the iterations.
  auto pick = [&](Value all, int member) {
    return group.isReversed ? shuffleEvenly(body, all, {}, shape.lanes, member + lastLane * factor, -factor)
                            : shuffleEvenly(body, all, {}, shape.lanes, member, factor);
  };
  Value pointer = address(whole, group.offset, part * shape.lanes + (group.isReversed ? lastLane : 0));
  Value stored = whole.isStore ? interleave(group, part) : Value(), loaded;
  if (!whole.isMasked)
    loaded = accessLike(body, whole, type, pointer, stored);
  else if (Value active = pick(mask(fn.block(whole.inst), part), 0); stored)
    body.build(Operation::of(Op::MaskedStore), {stored, pointer, active});
  else
    loaded = body.build(Operation::of(Op::MaskedLoad, type), {pointer, active, fn.poison(type)});
  if (stored)
    return;
  for (unsigned member : group.members) {
    const MemoryAccess &access = plan.accesses[member];
    piecesOf(*plan.stepOf(access.inst))
        .push_back(pick(loaded, static_cast<int>((access.offset - group.offset) / access.size)));
  }
}

} // namespace hone
