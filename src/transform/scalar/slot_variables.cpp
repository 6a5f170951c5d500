#include "transform/scalar/slot_variables.h"

#include "ir/address.h"

namespace hone {

void SlotVariables::findDeclarations() {
  for (Block b : fn.blocks()) {
    for (Value inst : fn.body(b)) {
      for (RecordId id = fn.firstRecord(inst); id; id = fn.nextRecord(id)) {
        if (fn.record(id).kind != DebugRecord::Kind::Declare || !fn.record(id).variable)
          continue;
        DebugRecord record = fn.resolvedRecord(id);
        if (record.operands.size() == 1 && fn.is(record.operands[0], Op::Alloca) && record.addend == 0)
          declarations[record.operands[0]].push_back(id);
      }
    }
  }
}

/// Each gets a record at every store, so there is a limit. The others read as optimized out.
SmallVector<RecordId, 1> SlotVariables::followedIn(Value slot) const {
  constexpr size_t MaxFollowed = 16;
  auto found = declarations.find(slot);
  if (found == declarations.end())
    return {};
  return SmallVector<RecordId, 1>(ArrayRef(found->second).take_front(MaxFollowed));
}

void SlotVariables::assign(Value slot, Value contents, Value before) {
  for (RecordId id : followedIn(slot)) {
    DebugRecord record = fn.record(id);
    record.kind = DebugRecord::Kind::Value;
    record.loc = record.loc.withoutLine();
    record.addend = 0;
    record.operands = {contents};
    fn.addRecord(std::move(record), before);
  }
}

void SlotVariables::declarePiece(Value slot, uint64_t offset, uint64_t size, Value piece) {
  for (RecordId id : followedIn(slot)) {
    DebugRecord record = fn.record(id);
    uint64_t bytes = record.fragmentSize != 0 ? record.fragmentSize / 8 : UINT32_MAX / 16;
    if (offset >= bytes)
      continue;
    if (size != allocaSize(fn, slot)) {
      record.fragmentOffset += offset * 8;
      record.fragmentSize = std::min(size, bytes - offset) * 8;
    }
    record.addend = 0;
    record.operands = {piece};
    declarations[piece].push_back(fn.addRecord(std::move(record), fn.next(piece)));
  }
}

void SlotVariables::forget(Value slot) {
  for (RecordId id : declarations.lookup(slot))
    fn.dropRecord(id);
}

} // namespace hone
