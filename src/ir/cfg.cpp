// Edits of the control-flow graph. Each keeps phis, weights and terminators in step with the edges.
#include "ir/function.h"

namespace hone {

Block Function::addBlock() {
  Block b = blockPool.add({});
  attach(addNode(Operation::of(Op::Unreachable), {}), b, {});
  ++liveBlocks;
  noteCfgEdit();
  return b;
}

void Function::attachToTarget(Edge e, Block to, Edge like) {
  assert(to != entry() && (!like || target(like) == to));
  for (Value phi : phis(to))
    appendOperand(phi, like ? incomingValue(phi, like) : Value());
  edges[e].target = to;
  edges[e].incomingIndex = incoming(to).size();
  blockPool[to].incoming.push_back(e);
  noteCfgEdit();
}

void Function::detachFromTarget(Edge e) {
  unsigned index = incomingIndex(e);
  for (Value phi : phis(target(e)))
    removeOperand(phi, index);
  auto &list = blockPool[target(e)].incoming;
  list[index] = list.back();
  edges[list[index]].incomingIndex = index;
  list.pop_back();
  edges[e].target = {};
  noteCfgEdit();
}

Edge Function::addEdge(Block from, Block to, Edge like) {
  Edge e = edges.add({.source = from, .outgoingIndex = static_cast<uint32_t>(outgoing(from).size())});
  blockPool[from].outgoing.push_back(e);
  attachToTarget(e, to, like);
  return e;
}

void Function::redirect(Edge e, Block to, Edge like) {
  assert(e != like);
  detachFromTarget(e);
  attachToTarget(e, to, like);
}

void Function::setWeight(Edge e, uint32_t weight) {
  edits += weight != edges[e].weight;
  edges[e].weight = weight;
}

void Function::setTerminator(Block b, const Operation &operation, ArrayRef<Value> operands) {
  Value old = terminator(b);
  assert(isTerminator(operation.op) && !isUsed(old));
  reshape(old, operation, operands);
  nodes[old].notes = {};
  nodes[old].scopes = {};
  for (Edge e : outgoing(b))
    detachFromTarget(e);
  blockPool[b].outgoing.clear();
}

Edge Function::setJump(Block b, Block to, Edge like) {
  assert(!like || source(like) != b);
  setTerminator(b, Operation::of(Op::Jump));
  return addEdge(b, to, like);
}

void Function::setBranch(Block b, Value condition, Block ifTrue, Block ifFalse) {
  setTerminator(b, Operation::of(Op::Branch), condition);
  addEdge(b, ifTrue);
  addEdge(b, ifFalse);
}

void Function::foldToJump(Edge kept) {
  Block b = source(kept);
  Value old = terminator(b);
  assert(!is(old, Op::CallBr) && !isLandingPad(target(kept)));
  if (is(old, Op::Invoke)) {
    Operation call = operation(old);
    call.op = Op::Call;
    reshape(old, call, operands(old));
    attach(addNode(Operation::of(Op::Jump), {}), b, {});
    setLoc(terminator(b), loc(old));
  } else {
    reshape(old, Operation::of(Op::Jump), {});
    nodes[old].notes = {};
  }
  for (Edge e : outgoing(b))
    if (e != kept)
      detachFromTarget(e);
  blockPool[b].outgoing = {kept};
  edges[kept].outgoingIndex = 0;
  edges[kept].weight = NoWeight;
}

void Function::swapEdges(Block b) {
  assert(is(terminator(b), Op::Branch));
  auto &list = blockPool[b].outgoing;
  std::swap(list[0], list[1]);
  std::swap(edges[list[0]].outgoingIndex, edges[list[1]].outgoingIndex);
  noteCfgEdit();
}

Edge Function::addCase(Block b, Value constant, Block to, Edge like) {
  assert(is(terminator(b), Op::Switch) && !outgoing(b).empty());
  appendOperand(terminator(b), constant);
  return addEdge(b, to, like);
}

void Function::removeCase(Edge e) {
  unsigned index = outgoingIndex(e);
  assert(is(terminator(source(e)), Op::Switch) && index != 0);
  removeOperand(terminator(source(e)), index);
  detachFromTarget(e);
  auto &list = blockPool[source(e)].outgoing;
  list[index] = list.back();
  edges[list[index]].outgoingIndex = index;
  list.pop_back();
}

void Function::takeOutgoing(Block to, Block from) {
  blockPool[to].outgoing = std::move(blockPool[from].outgoing);
  blockPool[from].outgoing.clear();
  for (Edge e : outgoing(to))
    edges[e].source = to;
}

Block Function::splitBefore(Value inst) {
  assert(!is(inst, Op::Phi) && !is(inst, Op::LandingPad));
  Block head = block(inst), tail = blockPool.add({});
  ++liveBlocks;
  List<Value> &headBody = blockPool[head].body;
  blockPool[tail].body = {inst, headBody.last};
  headBody.last = std::exchange(nodes[inst].previous, Value());
  (headBody.last ? nodes[headBody.last].next : headBody.first) = {};
  for (Value moved : body(tail))
    nodes[moved].block = tail;
  takeOutgoing(tail, head);
  attach(addNode(Operation::of(Op::Jump), {}), head, {});
  setLoc(terminator(head), loc(inst));
  addEdge(head, tail);
  return tail;
}

Block Function::convertToInvoke(Value call, Block landingPad, Edge like) {
  assert(is(call, Op::Call));
  Block head = block(call), rest = splitBefore(next(call));
  discard(terminator(head));
  Operation invoke = operation(call);
  invoke.op = Op::Invoke;
  invoke.detail = 0;
  reshape(call, invoke, operands(call));
  addEdge(head, landingPad, like);
  return rest;
}

bool Function::canSplit(Edge e) const {
  Op from = op(terminator(source(e)));
  return from != Op::IndirectBr && from != Op::CallBr && !isLandingPad(target(e));
}

Block Function::splitEdge(Edge e) {
  assert(canSplit(e));
  Block middle = addBlock();
  reshape(terminator(middle), Operation::of(Op::Jump), {});
  setLoc(terminator(middle), loc(terminator(source(e))));
  Edge onward = edges.add({.source = middle, .target = target(e), .incomingIndex = incomingIndex(e)});
  blockPool[middle].outgoing = {onward};
  blockPool[target(e)].incoming[incomingIndex(e)] = onward;
  attachToTarget(e, middle, {});
  return middle;
}

void Function::mergeIntoPredecessor(Block b) {
  Block into = onlyPredecessor(b);
  assert(into && into != b && is(terminator(into), Op::Jump) && !label(b));
  for (Value phi : phis(b))
    replaceAndErase(phi, operand(phi, 0) == phi ? poison(type(phi)) : operand(phi, 0));
  detachFromTarget(incoming(b)[0]);
  Value jump = terminator(into);
  for (Value moved : body(b))
    nodes[moved].block = into;
  List<Value> appended = std::exchange(blockPool[b].body, {});
  nodes[jump].next = appended.first;
  nodes[appended.first].previous = jump;
  blockPool[into].body.last = appended.last;
  blockPool[into].isNumbered = false;
  if (hasRecords())
    passRecordsOn(jump, appended.first);
  discard(jump);
  takeOutgoing(into, b);
  --liveBlocks;
}

void Function::truncateAt(Value inst) {
  assert(!is(inst, Op::Phi) && !is(inst, Op::LandingPad));
  Block b = block(inst);
  Value end = terminator(b);
  if (isUsed(end))
    replaceAllUses(end, poison(type(end)));
  setUnreachable(b);
  setLoc(end, loc(inst));
  while (inst != end)
    discard(std::exchange(inst, next(inst)));
}

void Function::eraseBlock(Block b) {
  for (Edge e : outgoing(b))
    if (target(e))
      detachFromTarget(e);
  blockPool[b].outgoing.clear();
  while (Value last = terminator(b))
    discard(last);
  for (Value phi : phis(b))
    discard(phi);
  --liveBlocks;
  noteCfgEdit();
}

bool Function::removeUnreachableBlocks() {
  if (blocks().size() == liveBlocks)
    return false;
  for (Block b : blockPool.ids())
    if (isLive(b) && !blockPool[b].orderIndex)
      eraseBlock(b);
  orderedAt = cfgEdits; // The order of the others has not changed.
  return true;
}

/// The search takes the last edge first, so that in reverse post-order the first successor comes first.
void Function::orderBlocks() const {
  constexpr uint32_t Open = ~0U, Closed = ~1U;
  for (Block b : blockOrder)
    blockPool[b].orderIndex = 0;
  blockOrder.clear();
  cyclic = false;
  SmallVector<std::pair<Block, uint32_t>, 32> stack;
  auto open = [&](Block b) {
    blockPool[b].orderIndex = Open;
    stack.emplace_back(b, outgoing(b).size());
  };
  open(entry());
  while (!stack.empty()) {
    auto &[b, edgesLeft] = stack.back();
    if (edgesLeft == 0) {
      blockPool[b].orderIndex = Closed;
      blockOrder.push_back(b);
      stack.pop_back();
      continue;
    }
    Block to = successor(b, --edgesLeft);
    cyclic |= blockPool[to].orderIndex == Open;
    if (!blockPool[to].orderIndex)
      open(to);
  }
  std::reverse(blockOrder.begin(), blockOrder.end());
  uint32_t index = 0;
  for (Block b : blockOrder)
    blockPool[b].orderIndex = ++index;
  orderedAt = cfgEdits;
}

} // namespace hone
