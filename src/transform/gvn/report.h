// The remark that the parts of `gvn` share.
#pragma once

#include "ir/context.h"
#include "ir/printer.h"

namespace hone {

/// Says that `inst` is about to be replaced by an equal value.
inline void reportEliminated(const Function &fn, Context &context, Value inst) {
  context.remark(Remark::Kind::Passed, "gvn", fn.is(inst, Op::Load) ? "LoadElim" : "ValueElim", fn, inst,
                 [&] {
                   return spelling(fn.op(inst)).str() + " of type " + toString(fn.types(), fn.type(inst)) +
                          " eliminated";
                 });
}

} // namespace hone
