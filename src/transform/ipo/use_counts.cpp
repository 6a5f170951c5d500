#include "transform/ipo/use_counts.h"

namespace hone {

void countUses(Module &module) {
  for (GlobalId id : module.globals.ids()) {
    module.globals[id].useCount = 0;
    module.globals[id].inlineSummary.reset();
  }
  SmallVector<GlobalId, 32> named;
  for (GlobalId id : module.globals.ids()) {
    if (module.globals[id].erased)
      continue;
    named.clear();
    module.collectReferences(id, named);
    for (GlobalId used : named) {
      ++module.globals[used].useCount;
      module.globals[used].user = id;
    }
    // Each constant of a body has been counted once so far.
    if (const Function *fn = module.globals[id].body.get())
      for (Value constant : fn->constants())
        if (fn->is(constant, Op::Global) && fn->isUsed(constant))
          module.globals[fn->operation(constant).globalAddress().global].useCount +=
              fn->useCount(constant) - 1;
  }
}

} // namespace hone
