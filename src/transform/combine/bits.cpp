// Bitwise operations, shifts and rotations.
#include "transform/combine/combiner.h"

namespace hone {

/// `inst` is an or, an add or a xor.
Value Combiner::funnelShift(Term a, Term b) {
  if (b.is(Op::Shl))
    std::swap(a, b);
  if (!a.is(Op::Shl) || !b.is(Op::LShr) || !a.once() || !b.once())
    return {};
  unsigned width = type.width();
  auto isMasked = [&](Term n) {
    return n.isByInt(Op::And) && n.rightBits() == width - 1 && llvm::isPowerOf2_32(width);
  };
  auto isWidthLess = [&](Term rest, Term n) {
    return rest.is(Op::Sub) && rest[0].isInt() && rest[0].bits() == width && rest[1] == n;
  };
  auto isRest = [&](Term rest, Term n) {
    // (x << n) | (y >> (width - n)) → fshl x, y, n
    if (isWidthLess(rest, n))
      return true;
    // (x << (n & mask)) | (x >> (-n & mask)) → fshl x, x, n
    if (op != Op::Or || a[0] != b[0] || !isMasked(rest))
      return false;
    return rest[0].negationOf() == n || isWidthLess(rest[0], n) ||
           (isMasked(n) && (rest[0].negationOf() == n[0] || isWidthLess(rest[0], n[0])));
  };
  if (a.shiftBy(Op::Shl) + b.shiftBy(Op::LShr) == width || isRest(b[1], a[1]))
    return builder.build(Operation::of(Op::FShl, type), {a[0], b[0], a[1]});
  return isRest(a[1], b[1]) ? builder.build(Operation::of(Op::FShr, type), {a[0], b[0], b[1]}) : Value();
}

/// `inst` is `~a`.
Value Combiner::complement(Term a) {
  // ~(x < y) → x >= y
  if (isFreeToInvert(a))
    return invert(a);
  // ~(x + C) → ~C - x;  ~(C - x) → x + ~C
  if (a.isByInt(Op::Add))
    return make(Op::Sub, constant(~a.rightBits()), a[0]);
  if (a.is(Op::Sub) && a[0].isInt())
    return make(Op::Add, a[1], ~a[0].bits());
  if (!a.once())
    return {};
  // ~(x & y) → ~x | ~y, if that is free
  if ((a.is(Op::And) || a.is(Op::Or)) && isFreeToInvert(a[0]) && isFreeToInvert(a[1])) {
    Value x = invert(a[0]);
    return make(a.is(Op::And) ? Op::Or : Op::And, x, invert(a[1]));
  }
  if (a.is(Op::Select) && a[0].type() == type && (a[2].isZero() || a[1].isOne()))
    if (Term y = a[a[2].isZero() ? 1 : 2]; isFreeToInvert(a[0]) && isFreeToInvert(y)) {
      Value x = invert(a[0]), notY = invert(y);
      return a[2].isZero() ? builder.select(x, constant(1), notY) : builder.select(x, notY, constant(0));
    }
  return {};
}

Value Combiner::bitwiseOneWay(Term a, Term b) {
  if (op == Op::Xor) {
    // (x | y) ^ (x & y) → x ^ y
    return a.is(Op::Or) && b.otherOperand(Op::And, a[0]) == a[1] ? make(Op::Xor, a[0], a[1]) : Value();
  }
  // (~x | y) & x → y & x;  (~x & y) | x → y | x
  if (a.is(op == Op::And ? Op::Or : Op::And))
    for (unsigned side : {0, 1})
      if (a[side].notOf() == b || b.notOf() == a[side])
        return make(op, a[1 - side], b);
  // sext c & x → c ? x : 0
  if (op == Op::And && a.is(Op::SExt) && a[0].isBoolean() && a.once())
    return builder.select(a[0], b, constant(0));
  return {};
}

Value Combiner::bitwise(Term a, Term b) {
  if (Value merged = mergeConstants(a, b))
    return merged;
  if (op == Op::Xor && b.isAllOnes())
    return complement(a);
  if (b.isInt() && op != Op::Xor)
    if (Value simpler = dropUndemanded(a, op == Op::And ? b.bits() : ~b.bits(), 0))
      return make(op, simpler, b);
  if (Value narrow = a.is(Op::ZExt) || (a.is(Op::SExt) && !b.isInt()) ? narrowOperands(a, b) : Value())
    return narrow;
  if (b.isConstant())
    return {};
  if (Value joined = op != Op::Xor && inst.isBoolean() ? joinEagerly(op == Op::And, a, b) : Value())
    return joined;
  // ~x & ~y → ~(x | y);  ~x ^ ~y → x ^ y
  if (a.notOf() && b.notOf() && op == Op::Xor)
    return make(op, a[0], b[0]);
  if (a.notOf() && b.notOf() && a.once() && b.once())
    return builder.bitwiseNot(make(op == Op::And ? Op::Or : Op::And, a[0], b[0]));
  for (auto [x, y] : {std::pair(a, b), std::pair(b, a)}) {
    if (Value simpler = bitwiseOneWay(x, y))
      return simpler;
    // (x op C) op y → (x op y) op C
    if (x.isByInt(op) && x.once() && !x.notOf())
      return make(op, make(op, x[0], y), x[1]);
  }
  if (Value factored = factorOut(a, b))
    return factored;
  if (Value funnel = op == Op::And ? Value() : funnelShift(a, b))
    return funnel;
  return op == Op::Or ? assembleBytes(a, b) : Value();
}

Value Combiner::shiftOfShift(Term a, unsigned amount) {
  unsigned inner = a.shiftBy(a.op()), width = type.width();
  if (inner == 0)
    return {};
  Term x = a[0];
  // (x << m) << n → x << (m + n)
  if (a.is(op)) {
    if (inner + amount < width)
      return make(op, x, inner + amount, inst.flags() & a.flags());
    return op == Op::AShr ? make(op, x, width - 1) : constant(0);
  }
  // (x >>s m) >>u (width - 1) → x >>u (width - 1)
  if (a.is(Op::AShr) && op == Op::LShr)
    return amount == width - 1 ? make(op, x, amount) : Value();
  if (!a.is(Op::Shl) && op != Op::Shl)
    return {};
  // There and back again is one shift, if the first loses nothing.
  auto net = [&](Flags innerFlags, Flags outerFlags) {
    return inner > amount ? make(a.op(), x, inner - amount, innerFlags)
                          : make(op, x, amount - inner, outerFlags);
  };
  if (a.has(op == Op::Shl ? Flag::Exact : noWrap(op == Op::AShr)))
    return net(a.flags(), op == Op::Shl ? Flags() : inst.flags());
  // (zext x << n) >>s n → sext x, if x then fills the top
  if (op == Op::AShr)
    return inner == amount && x.is(Op::ZExt) && x[0].width() + amount == width
               ? builder.cast(Op::SExt, x[0], type)
               : Value();
  // Otherwise it is one shift and a mask.
  if (inner != amount && !a.once())
    return {};
  APInt ones = APInt::getAllOnes(width);
  return make(Op::And, net({}, {}), op == Op::Shl ? ones.shl(amount) : ones.lshr(amount));
}

Value Combiner::shift(Term a, Term b) {
  // x >>s n → x >>u n, if x is not negative
  if (op == Op::AShr && !a.is(Op::Phi) && isKnownNonNegative(fn, a))
    return make(Op::LShr, a, b, inst.flags());
  unsigned amount = inst.shiftBy(op), width = type.width();
  if (amount == 0)
    return {};
  if (Value merged = isShift(a.op()) ? shiftOfShift(a, amount) : Value())
    return merged;
  APInt ones = APInt::getAllOnes(width);
  if (Value simpler = dropUndemanded(a, op == Op::Shl ? ones.lshr(amount) : ones.shl(amount), 0))
    return make(op, simpler, b);
  // (x & C) >> n → (x >> n) & (C >> n), if that brings two shifts together
  if (isBitwise(a.op()) && a[1].isInt() && a.once() && isShift(a[0].op()) && a[0][1].isInt() && a[0].once())
    return make(a.op(), make(op, a[0], b), make(op, a[1], b));
  if (op == Op::Shl) {
    // (x * C) << n → x * (C << n)
    if (a.isByInt(Op::Mul) && a.once()) {
      auto [product, overflows] = checkedArithmetic(Op::Mul, true, a.rightBits(), Multiple(inst).factor);
      return make(Op::Mul, a[0], product,
                  (Multiple(inst).flags & a.flags()).without(overflows ? Flag::NoSignedWrap : Flags()));
    }
    return amount + 1 < width ? inferNoWrap(a, b) : Value();
  }
  // sext c >>u (width - 1) → zext c;  sext c >>s n → sext c
  if (a.is(Op::SExt) && a[0].isBoolean() && (op == Op::AShr || amount == width - 1))
    return op == Op::AShr ? a : builder.cast(Op::ZExt, a[0], type);
  // zext x >>u n → zext (x >>u n);  sext x >>s n → sext (x >>s n)
  if (a.is(op == Op::LShr ? Op::ZExt : Op::SExt) && a.once() && amount < a[0].width() &&
      mayNarrow(type, a[0].type()))
    return builder.cast(a.op(), make(op, a[0], amount, inst.flags()), type);
  // (x * (C << n)) >> n → x * C, if the product does not wrap
  if (Flag whole = noWrap(op == Op::AShr);
      a.isByInt(Op::Mul) && a.has(whole) && a.rightBits().countr_zero() >= amount)
    return make(Op::Mul, a[0], make(op, a[1], b), whole);
  return {};
}

} // namespace hone
