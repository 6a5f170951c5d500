// What instructions weigh when control flow is traded for code, in units of one addition.
#pragma once

#include "target/free_code.h"

namespace hone {

/// The time that the instruction wastes on a path that does not need it.
inline unsigned speculationCost(const Function &fn, Value inst) {
  constexpr unsigned Moderate = 3, Slow = 8;
  Op op = fn.op(inst);
  if (isDivision(op))
    return fn.bits(fn.operand(inst, 1)).isPowerOf2() ? 1 : Moderate; // Only a constant divisor cannot trap.
  if (op == Op::FDiv || op == Op::FRem || op == Op::Sqrt || op == Op::Call || op == Op::OpaquePure)
    return Slow;
  return isFree(fn, inst) ? 0 : 1;
}

} // namespace hone
