// What instructions weigh when control flow is traded for code, in units of one addition.
#pragma once

#include "ir/function.h"

namespace hone {

/// Whether the instruction usually leaves no machine instruction of its own.
inline bool isFree(const Function &fn, Value inst) {
  switch (fn.op(inst)) {
  case Op::PtrAdd:
    return fn.isConstant(fn.operand(inst, 1));
  case Op::Trunc:
    return !fn.type(inst).isVector();
  case Op::BitCast:
  case Op::PtrToInt:
  case Op::PtrToAddr:
  case Op::IntToPtr:
  case Op::Freeze:
  case Op::ExtractValue:
  case Op::InsertValue:
  case Op::LifetimeStart:
  case Op::LifetimeEnd:
  case Op::LandingPad:
  case Op::Assume:
  case Op::ScopeDecl:
    return true;
  default:
    return false;
  }
}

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
