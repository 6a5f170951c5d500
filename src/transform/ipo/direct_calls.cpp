#include "transform/ipo/direct_calls.h"

#include "transform/ipo/use_counts.h"

namespace hone {

DirectCalls::DirectCalls(Module &module) : module(module), calls(module.globals.limit()) {
  countUses(module);
  for (GlobalId id : module.globals.ids()) {
    Function *fn = module.globals[id].body.get();
    if (!fn)
      continue;
    for (Value v : IdRange<Value>{fn->valueLimit()})
      if (GlobalId callee = isCall(fn->op(v)) ? fn->directCallee(v) : GlobalId();
          module.globals[callee].isExact && mayEdit(module.globals[callee].body.get()) &&
          !fn->callSite(v).hasBundles)
        calls[callee.index].push_back({fn, v});
  }
}

bool DirectCalls::hasTailCalls(GlobalId callee) const {
  return module.globals[callee].body->count(Op::TailCall) ||
         llvm::any_of(calls[callee.index],
                      [](FunctionValue call) { return call.fn->is(call.value, Op::TailCall); });
}

} // namespace hone
