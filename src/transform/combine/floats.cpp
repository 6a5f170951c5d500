// Floating point. A rule gives the same bits, apart from those of a NaN, unless a flag allows otherwise.
#include "transform/combine/combiner.h"
#include "transform/utils/algebra.h"

namespace hone {

using llvm::APFloat;

Value Combiner::narrowFloat(Term v, Type narrow) {
  if (!v.is(Op::Float))
    return v.is(Op::FPExt) && v[0].type() == narrow ? v[0] : Value();
  APFloat value = floatValue(fn, v);
  bool inexact = false;
  value.convert(narrow.floatSemantics(), APFloat::rmNearestTiesToEven, &inexact);
  return inexact || value.isNaN() ? Value() : fn.constFloat(narrow, value.bitcastToAPInt());
}

Value Combiner::floatCast(Term a) {
  // float (ext x) → float x
  if ((op == Op::SIToFP && a.isExtension()) || (op == Op::UIToFP && a.is(Op::ZExt)))
    return builder.cast(a.is(Op::ZExt) ? Op::UIToFP : Op::SIToFP, a[0], type);
  if (!isPlainFloat(fn, type))
    return {};
  // fpext (fpext x) → fpext x
  if (op == Op::FPExt && a.is(op))
    return builder.cast(op, a[0], type);
  // float (double x + double y) → x + y: a double has over twice the digits, so rounding twice does no harm
  bool isRoundedTwice = op == Op::FPTrunc && type.floatFormat() == FloatFormat::Single &&
                        a.type().floatFormat() == FloatFormat::Double;
  if (isRoundedTwice && a.op() >= Op::FAdd && a.op() <= Op::FDiv && a.once())
    if (Value x = narrowFloat(a[0], type), y = narrowFloat(a[1], type); x && y)
      return make(a.op(), x, y, a.flags() & inst.flags());
  return {};
}

Value Combiner::compareFloats(Term a, Term b) {
  if (!isPlainFloat(fn, a.type()))
    return {};
  // fpext x < fpext y → x < y
  if (Value y = a.is(Op::FPExt) ? narrowFloat(b, a[0].type()) : Value())
    return builder.build(inst.operation(), {a[0], y});
  // -x < C → -C < x
  if (a.is(Op::FNeg) && (b.is(Op::Float) || b.is(Op::FNeg)))
    return builder.build(inst.operation(), {builder.unary(Op::FNeg, b), a[0]});
  return {};
}

Value Combiner::floating(Term a, Term b) {
  if (!isPlainFloat(fn, type))
    return {};
  Flags flags = inst.flags();
  auto negated = [&](Value v) { return builder.unary(Op::FNeg, v); };
  // (x + C1) + C2 → x + (C1 + C2), if both may be reassociated
  if ((op == Op::FAdd || op == Op::FMul) && a.is(op) && b.is(Op::Float) && a[1].is(Op::Float) &&
      (flags & a.flags()).has(Regroupable))
    if (Term merged = term(simplify(fn, Operation::of(op, type), {a[1], b}));
        merged.is(Op::Float) && floatValue(fn, merged).isNormal())
      return make(op, a[0], merged, flags & a.flags());
  switch (op) {
  case Op::FAdd: // x + -y → x - y
    return b.is(Op::FNeg)   ? make(Op::FSub, a, b[0], flags)
           : a.is(Op::FNeg) ? make(Op::FSub, b, a[0], flags)
                            : Value();
  case Op::FSub:
    // -0 - x → -x
    if (isFloat(fn, a, -0.0) || (a.isZero() && flags.has(Flag::NoSignedZeros)))
      return builder.unary(Op::FNeg, b, flags);
    // x - C → x + -C;  x - -y → x + y
    return b.is(Op::Float) || b.is(Op::FNeg) ? make(Op::FAdd, a, negated(b), flags) : Value();
  case Op::FMul:
  case Op::FDiv: {
    // x * -1 → -x
    if (isFloat(fn, b, -1.0))
      return builder.unary(Op::FNeg, a, flags);
    // -x * -y → x * y;  -x * C → x * -C
    if (a.is(Op::FNeg) && (b.is(Op::Float) || b.is(Op::FNeg)))
      return make(op, a[0], negated(b), flags);
    if (op == Op::FMul || !b.is(Op::Float))
      return {};
    // x / C → x * (1 / C), if that is exact or allowed
    APFloat divisor = floatValue(fn, b), reciprocal = APFloat::getOne(type.floatSemantics()) / divisor;
    bool allowed = divisor.getExactInverse(nullptr) || flags.has(Flag::Reciprocal);
    return allowed && reciprocal.isNormal()
               ? make(Op::FMul, a, fn.constFloat(type, reciprocal.bitcastToAPInt()), flags)
               : Value();
  }
  case Op::FAbs: // |-x| → |x|
    return a.is(Op::FNeg) ? editOperand(0, a[0]) : Value();
  case Op::Fma: // x * 1 + y → x + y
  case Op::FMulAdd:
    return isFloat(fn, a, 1.0) || isFloat(fn, b, 1.0)
               ? make(Op::FAdd, isFloat(fn, a, 1.0) ? b : a, inst[2], flags)
               : Value();
  default:
    return {};
  }
}

} // namespace hone
