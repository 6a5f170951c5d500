// The instructions that cost nothing, for whoever weighs code before copying or speculating it.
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
  case Op::Expect:
  case Op::ExpectWithProbability:
  case Op::ObjectSize:
  case Op::IsConstant:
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

} // namespace hone
