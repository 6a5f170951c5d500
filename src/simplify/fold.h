// Constant folding. Callers use `simplify`, which also deals with undef, poison and vectors.
#pragma once

#include "ir/function.h"

#include "llvm/ADT/APFloat.h"

namespace hone {

/// The value of a lanewise operation on scalar constants or splats, or none.
Value foldScalars(Function &fn, const Operation &operation, ArrayRef<Value> constants);

/// The bits of a constant as another type, or none.
Value foldBitCast(Function &fn, Value constant, Type to);

/// `a op b` for add, sub or mul, and whether that overflows.
std::pair<APInt, bool> checkedArithmetic(Op op, bool isSigned, const APInt &a, const APInt &b);

inline llvm::APFloat floatValue(const Function &fn, Value constant) {
  return {fn.type(constant).floatSemantics(), fn.bits(constant)};
}

/// Whether `v` is that floating-point constant, with that sign.
inline bool isFloat(const Function &fn, Value v, double value) {
  return fn.is(v, Op::Float) && floatValue(fn, v).isExactlyValue(value);
}

} // namespace hone
