// Rebuilds a function's arrays without their tombstones, in reverse post-order, so that the next walk reads
// memory front to back. Also freezes a function for other threads, which needs no rebuilding.
#include "ir/function.h"

namespace hone {

class Compactor {
public:
  explicit Compactor(const Function &old) : old(old), fresh(old.module(), old.id(), Function::Blank()) {}

  Function run() && {
    ArrayRef<Block> order = old.blocks();
    size_t usedConstants = 0;
    for (Value constant : old.constants()) {
      usedConstants += old.isUsed(constant);
      hasCompoundConstants |= old.operandCount(constant) != 0;
    }
    size_t values = old.argumentCount() + old.instructionCount() + usedConstants;
    fresh.reserve(withRoom(values), withRoom(2 * old.instructionCount()), withRoom(order.size()));
    fresh.constantList.reserve(withRoom(usedConstants));
    fresh.blockOrder.reserve(withRoom(order.size()));
    fresh.arguments = old.arguments;
    valueMap.reset(old.valueLimit());
    for (unsigned position = 0; position < old.argumentCount(); ++position)
      copyNode(old.argument(position));
    for (Block b : order)
      copyBlock(b);
    for (Block b : order)
      copyEdges(b);
    for (Value copy(old.argumentCount() + 1); copy.index <= old.argumentCount() + old.instructionCount();
         ++copy.index)
      copyOperands(copy);
    if (old.hasRecords())
      for (Block b : order)
        for (Value inst : old.body(b))
          copyRecords(inst);
    fresh.opCounts = old.opCounts;
    fresh.instructionTotal = old.instructionTotal;
    fresh.liveBlocks = order.size();
    fresh.cyclic = old.cyclic;
    return std::move(fresh);
  }

private:
  /// Passes add a little to most functions, and should not have to move the arrays for it.
  static size_t withRoom(size_t count) { return count + count / 8 + 2; }

  /// Until `copyOperands`, the copy names the slots of the original.
  Value copyNode(Value v) {
    const Function::Node &node = old.nodes[v];
    Value copy = fresh.nodes.add({.operation = node.operation,
                                  .firstSlot = node.firstSlot,
                                  .operandCount = node.operandCount,
                                  .isSettled = node.isSettled,
                                  .loc = node.loc,
                                  .notes = node.notes,
                                  .scopes = node.scopes});
    if (NameId name = old.name(v))
      fresh.setName(copy, name);
    if (std::optional<float> chance = old.chance(v))
      fresh.setChance(copy, *chance);
    return valueMap[v] = copy;
  }

  Function::List<Value> copyList(Value first, Block into) {
    Function::List<Value> list;
    for (Value inst = first; inst; inst = old.next(inst)) {
      Value copy = copyNode(inst);
      fresh.nodes[copy].block = into;
      fresh.nodes[copy].previous = list.last;
      (list.last ? fresh.nodes[list.last].next : list.first) = copy;
      list.last = copy;
    }
    return list;
  }

  void copyBlock(Block b) {
    Block copy(old.orderIndex(b));
    fresh.blockPool.add({.phis = copyList(old.firstPhi(b), copy),
                         .body = copyList(old.first(b), copy),
                         .label = old.label(b),
                         .loopHints = old.loopHints(b),
                         .name = old.name(b),
                         .orderIndex = copy.index});
    fresh.blockPool[copy].incoming.resize(old.incoming(b).size());
    fresh.blockOrder.push_back(copy);
  }

  void copyEdges(Block b) {
    for (Edge e : old.outgoing(b)) {
      Function::EdgeData data = old.edges[e];
      data.source = Block(old.orderIndex(b));
      data.target = Block(old.orderIndex(data.target));
      Edge copy = fresh.edges.add(data);
      fresh.blockPool[data.source].outgoing.push_back(copy);
      fresh.blockPool[data.target].incoming[data.incomingIndex] = copy;
    }
  }

  Value translate(Value v) {
    Value &copy = valueMap[v];
    if (!copy && old.isConstant(v))
      copy = copyConstant(v);
    return copy;
  }

  /// The constants are distinct, so a plain one needs no look-up. The index is rebuilt when it is next used.
  Value copyConstant(Value v) {
    if (hasCompoundConstants)
      return fresh.copyConstant(old, v);
    return fresh.constantList.emplace_back(fresh.nodes.add({.operation = old.operation(v)}));
  }

  void copyOperands(Value copy) {
    const Function::Node &node = fresh.nodes[copy];
    operands.clear();
    for (Value operand : ArrayRef(old.slots).slice(node.firstSlot, node.operandCount))
      operands.push_back(translate(operand));
    fresh.allocateSlots(copy, operands);
  }

  void copyRecords(Value inst) {
    for (RecordId id = old.firstRecord(inst); id; id = old.nextRecord(id)) {
      if (!old.record(id).variable)
        continue;
      DebugRecord record = old.resolvedRecord(id);
      for (Value &operand : record.operands)
        operand = translate(operand);
      fresh.addRecord(std::move(record), valueMap[inst]);
    }
  }

  const Function &old;
  Function fresh;
  SideTable<Value, Value> valueMap;
  SmallVector<Value, 8> operands;
  bool hasCompoundConstants = !old.wideBits.empty();
};

void Function::freeze() {
  removeUnreachableBlocks();
  for (RecordId id : records.ids())
    if (records[id].variable)
      records[id] = resolvedRecord(id);
}

void Function::compact() {
  if (compactedAt == edits)
    return;
  removeUnreachableBlocks();
  Function fresh = Compactor(*this).run();
  fresh.scopePool = std::move(scopePool);
  fresh.scopeDomains = std::move(scopeDomains);
  fresh.domainCount = domainCount;
  fresh.hasUntidyCopies = hasUntidyCopies;
  fresh.isPostponed = isPostponed;
  fresh.inlineSites = std::move(inlineSites);
  // Ids have changed, so whatever was cached for an earlier version is stale.
  fresh.compactedAt = fresh.edits = edits + 1;
  fresh.unchangedAt = changed() ? 0 : fresh.edits;
  fresh.orderedAt = fresh.cfgEdits = cfgEdits + 1;
  *this = std::move(fresh);
}

} // namespace hone
