#include "transform/gvn/expression_table.h"

namespace hone {

void ExpressionTable::reset(const Function &function) {
  fn = &function;
  entries.assign(1, {});
  operandPool.clear();
  buckets.assign(std::bit_ceil(function.instructionCount() + 16), {});
}

void ExpressionTable::grow() {
  SmallVector<Bucket, 0> old(2 * buckets.size());
  old.swap(buckets);
  size_t mask = buckets.size() - 1;
  for (Bucket bucket : old) {
    if (!bucket.id)
      continue;
    size_t at = bucket.hash & mask;
    while (buckets[at].id)
      at = (at + 1) & mask;
    buckets[at] = bucket;
  }
}

ExpressionId ExpressionTable::lookUp(Operation operation, ArrayRef<Value> operands, uint32_t memory,
                                     bool add) {
  // Constants come last, so most operands are in order already.
  auto rank = [&](Value v) { return uint64_t{fn->isConstant(v)} << 32 | v.index; };
  std::array<Value, 2> exchanged;
  if (operands.size() == 2 && rank(operands[1]) < rank(operands[0]) && commute(operation)) {
    exchanged = {operands[1], operands[0]};
    operands = exchanged;
  } else if (operation.op == Op::Load) {
    operation.payload = 0;
  } else if (isCall(operation.op)) {
    operation.detail = 0;
    operation.payload = fn->module().callSites[operation.callSite()].plain.index;
  }

  auto hash = static_cast<uint32_t>(mixHash(operation.hash(operands), memory));
  size_t mask = buckets.size() - 1, at = hash & mask;
  for (; ExpressionId id = buckets[at].id; at = (at + 1) & mask) {
    if (buckets[at].hash != hash)
      continue;
    const Entry &entry = entries[id.index];
    if (entry.operation.sameWork(operation) && entry.memory == memory &&
        entry.operandCount == operands.size() &&
        std::equal(operands.begin(), operands.end(), operandPool.begin() + entry.firstOperand,
                   [](Value a, Value b) { return a == b; }))
      return id;
  }
  if (!add)
    return {};

  ExpressionId id(entries.size());
  buckets[at] = {hash, id};
  entries.push_back({operation,
                     memory,
                     static_cast<uint32_t>(operandPool.size()),
                     static_cast<uint32_t>(operands.size()),
                     {}});
  for (Value operand : operands)
    operandPool.push_back(operand);
  if (2 * entries.size() > buckets.size())
    grow();
  return id;
}

} // namespace hone
