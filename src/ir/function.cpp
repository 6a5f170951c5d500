// Nodes, operands, use lists and the instruction lists of blocks.
#include "ir/function.h"

namespace hone {

namespace {

/// The gap between the positions of neighbours in a freshly numbered block.
constexpr uint32_t PositionStride = 256;

/// Phis and switches gain operands one at a time, so their slots are a power of two in number.
unsigned slotCapacity(Op op, unsigned operands) {
  return op == Op::Phi || op == Op::Switch ? std::bit_ceil(std::max(operands, 2U)) : operands;
}

} // namespace

Function::Function(const Module &module, GlobalId id) : owner(&module), self(id) {
  for (Type type : module.signatures[global().signature].params)
    nodes.add({.operation = {Op::Argument, 0, {}, type, arguments++}});
  addBlock();
}

void Function::reserve(size_t values, size_t operands, size_t blocks) {
  nodes.reserve(values);
  slots.reserve(operands + 1);
  links.reserve(operands + 1);
  blockPool.reserve(blocks);
  edges.reserve(blocks + blocks / 2);
}

void Function::prefetch() const {
  // Beyond this the processor sees the pattern by itself.
  constexpr size_t MaxBytes = 2048, LineBytes = 64;
  auto fetch = [=](const auto *first, size_t count) {
    for (size_t offset = 0; offset < std::min(count * sizeof *first, MaxBytes); offset += LineBytes)
      __builtin_prefetch(reinterpret_cast<const char *>(first) + offset);
  };
  fetch(this, 1);
  fetch(&nodes[Value()], nodes.limit());
  fetch(slots.data(), slots.size());
  fetch(links.data(), links.size());
  fetch(&blockPool[Block()], blockPool.limit());
  fetch(&edges[Edge()], edges.limit());
  fetch(constantList.data(), constantList.size());
  fetch(&global(), 1);
}

void Function::linkSlot(uint32_t slot) {
  Node &used = nodes[slots[slot]];
  ++used.useCount;
  if (used.operation.op < Op::Argument)
    return;
  links[slot].previous = 0;
  links[slot].next = used.firstUse;
  if (used.firstUse)
    links[used.firstUse].previous = slot;
  used.firstUse = slot;
}

void Function::unlinkSlot(uint32_t slot) {
  Node &used = nodes[slots[slot]];
  --used.useCount;
  if (used.operation.op < Op::Argument)
    return;
  const Link &link = links[slot];
  (link.previous ? links[link.previous].next : used.firstUse) = link.next;
  if (link.next)
    links[link.next].previous = link.previous;
}

void Function::allocateSlots(Value v, ArrayRef<Value> operands) {
  uint32_t firstSlot = slots.size();
  uint32_t end = firstSlot + slotCapacity(op(v), operands.size());
  if (end > slots.capacity() || end > links.capacity()) [[unlikely]] {
    SmallVector<Value, 8> saved(operands); // They may lie in the array that is about to move.
    slots.reserve(end);
    links.reserve(end);
    return allocateSlots(v, saved);
  }
  nodes[v].firstSlot = firstSlot;
  nodes[v].operandCount = operands.size();
  for (Value operand : operands) {
    slots.push_back(operand);
    links.push_back({v});
    linkSlot(slots.size() - 1);
  }
  while (slots.size() != end) {
    slots.emplace_back();
    links.emplace_back();
  }
}

Value Function::addNode(const Operation &operation, ArrayRef<Value> operands) {
  Value v = nodes.add({.operation = operation});
  allocateSlots(v, operands);
  return v;
}

void Function::dropOperands(Value v) {
  Node &node = nodes[v];
  for (uint32_t slot = node.firstSlot, end = slot + node.operandCount; slot != end; ++slot)
    unlinkSlot(slot);
  node.operandCount = 0;
}

void Function::appendOperand(Value inst, Value operand) {
  unsigned count = operandCount(inst);
  setSettled(inst, false);
  if (count == slotCapacity(op(inst), count)) {
    SmallVector<Value, 8> grown(operands(inst));
    grown.push_back(operand);
    dropOperands(inst);
    return allocateSlots(inst, grown);
  }
  uint32_t slot = nodes[inst].firstSlot + nodes[inst].operandCount++;
  slots[slot] = operand;
  links[slot].user = inst;
  linkSlot(slot);
}

void Function::removeOperand(Value inst, unsigned index) {
  setSettled(inst, false);
  setOperand(inst, index, operands(inst).back());
  unlinkSlot(nodes[inst].firstSlot + --nodes[inst].operandCount);
}

void Function::setOperand(Value inst, unsigned index, Value operand) {
  assert(isInstruction(inst) && index < operandCount(inst) && (!operand || !is(operand, Op::None)));
  uint32_t slot = nodes[inst].firstSlot + index;
  if (slots[slot] == operand)
    return;
  unlinkSlot(slot);
  slots[slot] = operand;
  linkSlot(slot);
  setSettled(inst, false);
  ++edits;
}

void Function::setFlags(Value inst, Flags flags) {
  assert(isInstruction(inst));
  if (flags == this->flags(inst))
    return;
  nodes[inst].operation.flags = flags;
  setSettled(inst, false);
  ++edits;
}

void Function::setAccess(Value inst, Access access) {
  assert(hasTrait(op(inst), op_traits::Accesses));
  auto payload = std::bit_cast<uint64_t>(access);
  edits += payload != nodes[inst].operation.payload;
  nodes[inst].operation.payload = payload;
}

void Function::reshape(Value inst, const Operation &operation, ArrayRef<Value> operands) {
  assert(isInstruction(inst) && is(inst, Op::Phi) == (operation.op == Op::Phi));
  bool fits = operands.size() == operandCount(inst) && (operation.op != Op::Switch || is(inst, Op::Switch));
  --opCounts[static_cast<unsigned>(op(inst))];
  ++opCounts[static_cast<unsigned>(operation.op)];
  nodes[inst].operation = operation;
  setSettled(inst, false);
  ++edits;
  if (fits) {
    for (unsigned index = 0; index < operands.size(); ++index)
      setOperand(inst, index, operands[index]);
  } else {
    dropOperands(inst);
    allocateSlots(inst, operands);
  }
}

void Function::attach(Value inst, Block b, Value before) {
  Node &node = nodes[inst];
  BlockData &data = blockPool[b];
  bool isPhi = node.operation.op == Op::Phi;
  List<Value> &list = isPhi ? data.phis : data.body;
  node.block = b;
  node.next = before;
  node.previous = before ? nodes[before].previous : list.last;
  (node.previous ? nodes[node.previous].next : list.first) = inst;
  (before ? nodes[before].previous : list.last) = inst;
  if (data.isNumbered && !isPhi) {
    uint32_t low = nodes[node.previous].position, high = nodes[before].position;
    data.isNumbered = high > low + 1;
    node.position = low + std::min((high - low) / 2, 4U);
  }
  ++opCounts[static_cast<unsigned>(node.operation.op)];
  ++instructionTotal;
  ++edits;
}

void Function::detach(Value inst) {
  Node &node = nodes[inst];
  List<Value> &list = node.operation.op == Op::Phi ? blockPool[node.block].phis : blockPool[node.block].body;
  (node.previous ? nodes[node.previous].next : list.first) = node.next;
  (node.next ? nodes[node.next].previous : list.last) = node.previous;
  if (hasRecords() && node.next)
    passRecordsOn(inst, node.next);
  --opCounts[static_cast<unsigned>(node.operation.op)];
  --instructionTotal;
  ++edits;
}

bool Function::comesBefore(Value a, Value b) const {
  assert(block(a) && block(a) == block(b));
  const BlockData &data = blockPool[block(a)];
  if (!data.isNumbered) {
    uint32_t position = 0;
    for (Value inst : body(block(a)))
      nodes[inst].position = position += PositionStride;
    data.isNumbered = true;
  }
  return nodes[a].position < nodes[b].position;
}

Value Function::insert(const Operation &operation, ArrayRef<Value> operands, Value before, DebugLoc loc) {
  assert(isInstruction(before) && !is(before, Op::Phi) && operation.op != Op::Phi);
  Value inst = addNode(operation, operands);
  nodes[inst].loc = loc;
  attach(inst, block(before), before);
  return inst;
}

Value Function::addPhi(Block block, Type type, ArrayRef<Value> values) {
  SmallVector<Value, 8> unset(values.empty() ? incoming(block).size() : 0);
  assert(values.empty() || values.size() == incoming(block).size());
  Value phi = addNode(Operation::of(Op::Phi, type), values.empty() ? ArrayRef(unset) : values);
  attach(phi, block, {});
  return phi;
}

void Function::moveBefore(Value inst, Value before) {
  assert(inst != before && !is(inst, Op::Phi) && !is(before, Op::Phi) && !isTerminator(op(inst)));
  detach(inst);
  attach(inst, block(before), before);
  setSettled(inst, false);
}

void Function::replaceAllUses(Value from, Value to) {
  assert(from != to && !isConstant(from) && !is(to, Op::None) && type(from) == type(to));
  for (uint32_t slot = nodes[from].firstUse; slot;) {
    uint32_t following = links[slot].next;
    slots[slot] = to;
    setSettled(links[slot].user, false);
    linkSlot(slot);
    slot = following;
  }
  edits += isUsed(from);
  nodes[from].firstUse = nodes[from].useCount = 0;
  if (std::optional<float> known = chance(from); known && !chance(to))
    setChance(to, *known);
  if (hasRecords()) {
    heirs[to] = {};
    heirs[from] = {to};
  }
}

void Function::erase(Value inst) {
  assert(isInstruction(inst) && !isTerminator(op(inst)));
  if (hasRecords())
    nameHeir(inst);
  dropOperands(inst);
  assert(!isUsed(inst));
  detach(inst);
  nodes[inst].operation.op = Op::None;
  nodes[inst].block = {};
}

/// Erases any instruction of code that cannot run.
void Function::discard(Value inst) {
  if (isUsed(inst))
    replaceAllUses(inst, poison(type(inst)));
  if (firstRecord(inst))
    recordLists[inst] = {};
  dropOperands(inst);
  detach(inst);
  nodes[inst].operation.op = Op::None;
  nodes[inst].block = {};
}

GlobalId Function::directCallee(Value call) const {
  Operation callee = operation(calledValue(call));
  if (callee.op != Op::Global || callee.globalAddress().offset != 0)
    return {};
  const Global &global = owner->globals[callee.globalAddress().global];
  const CallSite &site = owner->callSites[operation(call).callSite()];
  bool matches =
      global.signature == site.signature && (global.callingConv == site.callingConv || global.isIntrinsic);
  return matches ? callee.globalAddress().global : GlobalId();
}

void Function::setChance(Value condition, float chance) {
  if (!isConstant(condition))
    chances[condition] = chance;
}

void Function::setName(Value v, NameId name) {
  if (name || !valueNames.empty())
    valueNames[v] = name;
}

} // namespace hone
