// The laws of arithmetic on which several passes rely, and the flags that allow them or survive them.
#pragma once

#include "simplify/known_bits.h"
#include "simplify/term.h"

#include "llvm/ADT/APFloat.h"

namespace hone {

/// What lets a scalar pass regroup floating-point sums and products.
inline constexpr Flags Regroupable = {Flag::Reassociate, Flag::NoSignedZeros};
/// Promises about the size of a partial result, which another grouping may break.
inline constexpr Flags RangeFlags = NoWrapFlags | Flags{Flag::NoInfs, Flag::NoNaNs};

/// The `x` for which `x op y` is always `y`, if `op` is a sum, a product, a bitwise operation, or a minimum
/// or maximum of integers; otherwise none.
inline Value neutralElement(Function &fn, Op op, Type type) {
  switch (op) {
  case Op::Add:
  case Op::Or:
  case Op::Xor:
  case Op::UMax:
    return fn.zero(type);
  case Op::Mul:
    return fn.constInt(type, 1);
  case Op::And:
  case Op::UMin:
    return fn.constInt(type, -1);
  case Op::SMin:
    return fn.constInt(type, APInt::getSignedMaxValue(type.width()));
  case Op::SMax:
    return fn.constInt(type, APInt::getSignedMinValue(type.width()));
  case Op::FAdd:
    return fn.constFloat(type, APInt::getSignMask(type.width()));
  case Op::FMul:
    return fn.constFloat(type, llvm::APFloat::getOne(type.floatSemantics()).bitcastToAPInt());
  default:
    return {};
  }
}

/// Those of the `wanted` wrap flags that hold for an add, a sub or a mul of all operands in the ranges.
inline Flags provenNoWrap(Op op, Flags wanted, const ConstantRange &a, const ConstantRange &b) {
  Flags proven;
  for (bool isSigned : {false, true})
    proven.set(noWrap(isSigned), wanted.has(noWrap(isSigned)) && neverOverflows(op, isSigned, a, b));
  return proven;
}

} // namespace hone
