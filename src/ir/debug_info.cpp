// Keeps debug records true while the code changes.
//
// A record's operands are not uses, so they cost nothing to edit around. Each value that is replaced or
// erased names an heir, and a record follows the chain of heirs only when it is read.
#include "ir/function.h"

namespace hone {

RecordId Function::addRecord(DebugRecord record, Value before) {
  assert(isInstruction(before) && !is(before, Op::Phi));
  RecordId id = records.add(std::move(record));
  List<RecordId> &list = recordLists[before];
  (list.last ? recordLinks[list.last] : list.first) = id;
  list.last = id;
  return id;
}

void Function::passRecordsOn(Value from, Value to) {
  List<RecordId> moved = recordLists.get(from);
  if (!moved.first)
    return;
  recordLists[from] = {};
  List<RecordId> &list = recordLists[to];
  recordLinks[moved.last] = list.first;
  list = {moved.first, list.last ? list.last : moved.last};
}

/// A value that is another plus a constant, or its low bytes, can still be described once it is gone.
void Function::nameHeir(Value dying) {
  if (heirs.get(dying).value || type(dying).isVector())
    return;
  if (is(dying, Op::Freeze) || (is(dying, Op::Trunc) && type(dying).width() % 8 == 0 && !types().bigEndian))
    heirs[dying] = {operand(dying, 0)};
  if (!is(dying, Op::Add) && !is(dying, Op::PtrAdd))
    return;
  uint64_t scale = is(dying, Op::PtrAdd) ? operation(dying).scale() : 1;
  if (std::optional<int64_t> step = smallInt(operand(dying, 1)))
    heirs[dying] = {operand(dying, 0), static_cast<int64_t>(*step * scale)};
}

DebugRecord Function::resolvedRecord(RecordId id) const {
  DebugRecord result = records[id];
  for (Value &operand : result.operands) {
    SmallVector<Value, 8> chain;
    Heir heir = {operand};
    // The bound ends a cycle of heirs, which only code that cannot run leaves behind.
    for (; heir.value && is(heir.value, Op::None) && chain.size() < valueLimit();
         heir.value = heirs.get(heir.value).value)
      chain.push_back(heir.value);
    if (is(heir.value, Op::None))
      heir.value = {};
    for (Value dead : llvm::reverse(chain)) {
      heir.addend = static_cast<int64_t>(static_cast<uint64_t>(heir.addend) + heirs.get(dead).addend);
      heirs[dead] = heir;
    }
    bool isWider = heir.value && type(heir.value) != type(operand);
    result.isLowPart |= isWider;
    operand = (heir.addend != 0 || isWider) && result.operands.size() != 1 ? Value() : heir.value;
    result.addend = static_cast<int64_t>(static_cast<uint64_t>(result.addend) + heir.addend);
  }
  for (Value &operand : result.operands) {
    if (!operand || !isConstant(operand))
      continue;
    // Only a constant that refers to nothing else in the function can leave it.
    Value constant = std::exchange(operand, {});
    if (result.operands.size() == 1 && operandCount(constant) == 0 && !operation(constant).hasWideBits())
      result.constant = operation(constant);
  }
  return result;
}

} // namespace hone
