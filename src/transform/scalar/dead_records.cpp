#include "transform/scalar/dead_records.h"

namespace hone {

namespace {

/// How many of the records before one instruction are compared with the next.
constexpr unsigned MaxCompared = 32;

bool overrides(const DebugRecord &later, const DebugRecord &earlier) {
  return later.variable == earlier.variable && later.loc.inlinedAt() == earlier.loc.inlinedAt() &&
         later.fragmentOffset == earlier.fragmentOffset && later.fragmentSize == earlier.fragmentSize;
}

} // namespace

void dropDeadRecords(Function &fn, Context &context) {
  if (!fn.hasRecords())
    return;
  SideTable<InlineSite, bool> hasCode;
  hasCode[InlineSite()] = true;
  for (Block b : fn.blocks())
    for (auto list : {fn.phis(b), fn.body(b)})
      for (Value inst : list)
        for (InlineSite site = fn.loc(inst).inlinedAt(); !std::exchange(hasCode[site], true);)
          site = fn.callLoc(site).inlinedAt();

  auto drop = [&](RecordId id) {
    fn.dropRecord(id);
    context.count("dead-records.dropped");
  };
  SmallVector<RecordId, MaxCompared> earlier;
  for (Block b : fn.blocks()) {
    for (Value inst : fn.body(b)) {
      earlier.clear();
      for (RecordId id = fn.firstRecord(inst); id; id = fn.nextRecord(id)) {
        const DebugRecord &record = fn.record(id);
        if (record.variable && !hasCode.get(record.loc.inlinedAt()))
          drop(id);
        if (!record.variable || record.kind != DebugRecord::Kind::Value)
          continue;
        for (RecordId other : ArrayRef(earlier).take_back(MaxCompared))
          if (overrides(record, fn.record(other)))
            drop(other);
        earlier.push_back(id);
      }
    }
  }
}

} // namespace hone
