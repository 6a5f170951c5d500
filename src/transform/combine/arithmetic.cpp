// Sums, products, quotients and the integer intrinsics.
#include "transform/combine/combiner.h"
#include "transform/utils/algebra.h"

namespace hone {

namespace {

/// Whether the range of `v` is likely to be small by its shape alone.
bool looksBounded(Term v) {
  return v.isExtension() || v.isByInt(Op::And) || v.isByInt(Op::LShr) || v.is(Op::URem);
}

/// Whether `(x inner y) outer (x inner z)` is `x inner (y outer z)`.
bool distributes(Op inner, Op outer) {
  if (inner == Op::Mul)
    return outer == Op::Add || outer == Op::Sub;
  return (inner == Op::And && isBitwise(outer)) || (inner == Op::Or && outer == Op::And);
}

} // namespace

Multiple::Multiple(Term v) : x(v), factor(v.width(), 1) {
  unsigned amount = v.shiftBy(Op::Shl);
  if (!amount && !v.isByInt(Op::Mul)) {
    flags.set(Flag::NoSignedWrap, !v.isBoolean());
    return;
  }
  x = v[0];
  factor = amount ? factor.shl(amount) : v.rightBits();
  // A shift into the sign multiplies by a positive number that the type cannot hold.
  flags = amount == v.width() - 1 ? v.flags().without(Flag::NoSignedWrap) : v.flags();
}

std::optional<Quotient> Quotient::of(Term v) {
  bool isSigned = v.is(Op::AShr) || v.is(Op::SDiv), isExact = v.has(Flag::Exact);
  APInt divisor;
  if (unsigned amount = v.shiftBy(isSigned ? Op::AShr : Op::LShr))
    divisor = APInt::getOneBitSet(v.width(), amount);
  else if (v.isByInt(Op::UDiv) || (v.isByInt(Op::SDiv) && isExact))
    divisor = v.rightBits();
  if (divisor.isZero() || (isSigned && divisor.isNegative()))
    return std::nullopt;
  return Quotient{v[0], divisor, isSigned, isExact};
}

/// (x op C1) op C2 → x op (C1 op C2)
Value Combiner::mergeConstants(Term a, Term b) {
  std::optional<Flags> inner = op == Op::Add ? additionFlags(a)
                               : a.is(op)    ? std::optional(a.flags())
                                             : std::nullopt;
  if (!inner || !b.isConstant() || !a[1].isConstant())
    return {};
  Value merged = simplify(fn, Operation::of(op, type), {a[1], b});
  if (!merged)
    return {};
  Flags flags = b.isInt() && a[1].isInt() ? inst.flags() & *inner : Flags();
  if (flags.has(Flag::NoSignedWrap) && checkedArithmetic(op, true, a.rightBits(), b.bits()).second)
    flags = flags.without(Flag::NoSignedWrap);
  return make(op, a[0], merged, flags);
}

Value Combiner::factorOut(Term a, Term b) {
  if (a.op() != b.op() || !isBinary(a.op()))
    return {};
  bool bothDie = a.once() && b.once();
  // (x << n) op (y << n) → (x op y) << n
  if (isShift(a.op()) && a[1] == b[1] && bothDie && (isBitwise(op) || a.is(Op::Shl)))
    return make(a.op(), make(op, a[0], b[0]), a[1]);
  // (x * y) + (x * z) → x * (y + z), and the like
  if (distributes(a.op(), op))
    for (unsigned side : {0, 1})
      if (Term z = b.otherOperand(a.op(), a[side]); z && (bothDie || (z.isInt() && a[1 - side].isInt())))
        return make(a.op(), a[side], make(op, a[1 - side], z));
  return {};
}

/// x * C1 ± x * C2 → x * (C1 ± C2)
Value Combiner::mergeMultiples(Term a, Term b) {
  auto isScaled = [](Term v) { return v.isByInt(Op::Mul) || v.isByInt(Op::Shl); };
  if (!(isScaled(a) && a.once()) && !(isScaled(b) && b.once()))
    return {};
  Multiple left(a), right(b);
  if (left.x != right.x)
    return {};
  auto [factor, overflows] = checkedArithmetic(op, true, left.factor, right.factor);
  bool staysSigned = !overflows && (inst.flags() & left.flags & right.flags).has(Flag::NoSignedWrap);
  return make(Op::Mul, left.x, factor, staysSigned ? Flag::NoSignedWrap : Flags());
}

/// a op b → a op nuw nsw b, if the operands are small enough
Value Combiner::inferNoWrap(Term a, Term b) {
  if (inst.has(NoWrapFlags) || !looksBounded(a) || !(b.isInt() || looksBounded(b)))
    return {};
  ConstantRange left = range(a), right = op == Op::Shl ? Multiple(inst).factor : range(b);
  Flags proven = provenNoWrap(op == Op::Shl ? Op::Mul : op, NoWrapFlags.without(inst.flags()), left, right);
  if (proven.empty())
    return {};
  fn.setFlags(inst, inst.flags() | proven);
  return inst;
}

Value Combiner::add(Term a, Term b) {
  if (inst.isBoolean())
    return make(Op::Xor, a, b);
  if (Value merged = mergeConstants(a, b))
    return merged;
  if (b.isInt()) {
    // ~x + C → (C - 1) - x
    if (Term x = a.notOf())
      return make(Op::Sub, constant(b.bits() - 1), x);
    // (C1 - x) + C2 → (C1 + C2) - x
    if (a.is(Op::Sub) && a[0].isInt())
      return make(Op::Sub, constant(a[0].bits() + b.bits()), a[1]);
    // ext (x + C1) + C2 → ext x + (C1 + C2), if the inner sum does not wrap
    if (a.isExtension() && a.once() && a[0].isByInt(Op::Add) && a[0].has(noWrap(a.is(Op::SExt))))
      return make(Op::Add, builder.cast(a.op(), a[0][0], type),
                  make(Op::Add, builder.cast(a.op(), a[0][1], type), b));
    return inferNoWrap(a, b);
  }
  // x + x → x << 1
  if (a == b)
    return make(Op::Shl, a, 1, inst.flags());
  for (auto [x, y] : {std::pair(a, b), std::pair(b, a)}) {
    // x + -y → x - y
    if (Term negated = y.negationOf())
      return make(Op::Sub, x, negated, inst.flags() & y.flags() & Flag::NoSignedWrap);
    // (p - q) + (q - r) → p - r
    if (x.is(Op::Sub) && y.is(Op::Sub) && x[1] == y[0])
      return make(Op::Sub, x[0], y[1]);
  }
  // (x + C1) + (y + C2) → (x + y) + (C1 + C2)
  if (a.isByInt(Op::Add) && b.isByInt(Op::Add) && a.once() && b.once()) {
    Flags flags = inst.flags() & a.flags() & b.flags() & Flag::NoUnsignedWrap;
    return make(Op::Add, make(Op::Add, a[0], b[0], flags), a.rightBits() + b.rightBits(), flags);
  }
  if (Value merged = mergeMultiples(a, b))
    return merged;
  if (Value factored = factorOut(a, b))
    return factored;
  if (Value funnel = funnelShift(a, b))
    return funnel;
  if (Value word = a.is(Op::Shl) || b.is(Op::Shl) || b.is(Op::ZExt) ? assembleBytes(a, b) : Value())
    return word;
  return inferNoWrap(a, b);
}

/// The differences in which a term cancels.
Value Combiner::cancelTerms(Term a, Term b) {
  // x - (x + y) → -y
  if (Term y = b.otherOperand(Op::Add, a))
    return negate(y);
  // (x + y) - (x + z) → y - z
  if (a.is(Op::Add))
    for (unsigned side : {0, 1})
      if (Term z = b.otherOperand(Op::Add, a[side]))
        return make(Op::Sub, a[1 - side], z, inst.flags() & a.flags() & b.flags());
  if (!a.is(Op::Sub))
    return {};
  // (x - y) - x → -y
  if (a[0] == b)
    return negate(a[1]);
  // (x - y) - (x - z) → z - y;  (y - x) - (z - x) → y - z
  if (b.is(Op::Sub) && (a[0] == b[0] || a[1] == b[1]))
    return a[0] == b[0] ? make(Op::Sub, b[1], a[1]) : make(Op::Sub, a[0], b[0]);
  return {};
}

Value Combiner::sub(Term a, Term b) {
  if (inst.isBoolean())
    return make(Op::Xor, a, b);
  // x - C → x + -C
  if (b.isInt())
    return edit(Operation::of(Op::Add, type,
                              b.bits().isMinSignedValue() ? Flags() : inst.flags() & Flag::NoSignedWrap),
                {a, constant(-b.bits())});
  if (a.isInt()) {
    // -1 - x → ~x
    if (a.isAllOnes())
      return builder.bitwiseNot(b);
    // C1 - (x + C2) → (C1 - C2) - x
    if (b.isByInt(Op::Add))
      return make(Op::Sub, constant(a.bits() - b.rightBits()), b[0]);
    // C1 - (C2 - x) → x + (C1 - C2);  C - ~x → x + (C + 1)
    if (b.is(Op::Sub) && b[0].isInt())
      return make(Op::Add, b[1], a.bits() - b[0].bits());
    if (Term x = b.notOf())
      return make(Op::Add, x, a.bits() + 1);
  }
  if (a.isZero()) {
    // -(x - y) → y - x
    if (b.is(Op::Sub) && b.once())
      return make(Op::Sub, b[1], b[0], inst.flags() & b.flags() & Flag::NoSignedWrap);
    // -zext c → sext c;  -sext c → zext c
    if (b.isExtension() && b[0].isBoolean())
      return builder.cast(b.is(Op::ZExt) ? Op::SExt : Op::ZExt, b[0], type);
  }
  // x - -y → x + y
  if (Term y = b.negationOf())
    return make(Op::Add, a, y);
  // x - (x & C) → x & ~C
  if (b.isByInt(Op::And) && b[0] == a)
    return make(Op::And, a, ~b.rightBits());
  // x - x / y * y → x % y
  if (b.is(Op::Mul) && b.once() && (b[0].is(Op::UDiv) || b[0].is(Op::SDiv)) && b[0].once() && b[0][0] == a &&
      b[0][1] == b[1])
    return make(b[0].is(Op::UDiv) ? Op::URem : Op::SRem, a, b[1]);
  if (a.is(Op::PtrToInt) && b.is(Op::PtrToInt))
    return pointerDifference(a[0], b[0]);
  // (x > y) - (x < y) → x <=> y
  if (Value ordering = a.is(Op::ZExt) && b.is(Op::ZExt) ? threeWayCompare(a[0]) : Value())
    return ordering;
  if (Value cancelled = cancelTerms(a, b))
    return cancelled;
  if (Value merged = mergeMultiples(a, b))
    return merged;
  if (Value factored = factorOut(a, b))
    return factored;
  return inferNoWrap(a, b);
}

Value Combiner::mul(Term a, Term b) {
  if (inst.isBoolean())
    return make(Op::And, a, b);
  if (Value merged = mergeConstants(a, b))
    return merged;
  if (!b.isInt()) {
    for (auto [x, y] : {std::pair(a, b), std::pair(b, a)}) {
      // x * zext c → c ? x : 0
      if (y.is(Op::ZExt) && y[0].isBoolean())
        return builder.select(y[0], x, constant(0));
      // x * (1 << n) → x << n
      if (y.is(Op::Shl) && y[0].isOne())
        return make(Op::Shl, x, y[1], inst.flags() & Flag::NoUnsignedWrap);
    }
    return inferNoWrap(a, b);
  }
  APInt factor = b.bits();
  // x * -1 → -x
  if (factor.isAllOnes())
    return negate(a, inst.flags() & Flag::NoSignedWrap);
  // x * 2^n → x << n
  if (factor.isPowerOf2())
    return make(Op::Shl, a, factor.logBase2(),
                factor.isNegative() ? inst.flags().without(Flag::NoSignedWrap) : inst.flags());
  // (x << n) * C → x * (C << n)
  if (a.shiftBy(Op::Shl)) {
    Multiple inner(a);
    auto [product, overflows] = checkedArithmetic(Op::Mul, true, inner.factor, factor);
    return make(Op::Mul, inner.x, product,
                (inst.flags() & inner.flags).without(overflows ? Flag::NoSignedWrap : Flags()));
  }
  // -x * C → x * -C
  if (Term x = a.negationOf())
    return make(Op::Mul, x, -factor);
  // (x /exact C1) * (C1 * C2) → x * C2
  if (std::optional<Quotient> q = Quotient::of(a); q && q->isExact && factor.urem(q->divisor) == 0)
    return make(Op::Mul, q->x, factor.udiv(q->divisor));
  return inferNoWrap(a, b);
}

Value Combiner::divideByConstant(Term a, const APInt &divisor) {
  Flags exact = inst.flags() & Flag::Exact;
  // x /u 2^n → x >> n;  x %u 2^n → x & (2^n - 1)
  if (divisor.isPowerOf2() && (op == Op::UDiv || op == Op::URem))
    return op == Op::UDiv ? make(Op::LShr, a, divisor.logBase2(), exact) : make(Op::And, a, divisor - 1);
  // x /s -1 → -x
  if (op == Op::SDiv && divisor.isAllOnes())
    return negate(a, Flag::NoSignedWrap);
  if (op == Op::URem || op == Op::SRem || !divisor.isStrictlyPositive())
    return {};
  bool isSigned = op == Op::SDiv;
  // x /s exact 2^n → x >>s n
  if (divisor.isPowerOf2() && !exact.empty())
    return make(Op::AShr, a, divisor.logBase2(), exact);
  // (x / C1) / C2 → x / (C1 * C2)
  if (a.isByInt(op) && a.rightBits().isStrictlyPositive())
    if (auto [product, overflows] = checkedArithmetic(Op::Mul, isSigned, a.rightBits(), divisor); !overflows)
      return make(op, a[0], product, exact & a.flags());
  // (x * C1) / C2 → x * (C1 / C2), or x / (C2 / C1), if the product does not wrap
  if (Multiple m(a); m.x != a && m.flags.has(noWrap(isSigned)) && m.factor.isStrictlyPositive()) {
    if (m.factor.urem(divisor) == 0)
      return make(Op::Mul, m.x, m.factor.udiv(divisor), noWrap(isSigned));
    if (divisor.urem(m.factor) == 0)
      return make(op, m.x, divisor.udiv(m.factor), exact);
  }
  return {};
}

Value Combiner::divide(Term a, Term b) {
  if (Value cheaper = b.isInt() ? divideByConstant(a, b.bits()) : Value())
    return cheaper;
  // x /s y → x /u y, if neither is negative
  if (op == Op::SDiv || op == Op::SRem)
    return isKnownNonNegative(fn, b) && isKnownNonNegative(fn, a)
               ? make(op == Op::SDiv ? Op::UDiv : Op::URem, a, b, inst.flags())
               : Value();
  // x /u (1 << n) → x >> n
  if (op == Op::UDiv && b.is(Op::Shl) && b[0].isOne())
    return make(Op::LShr, a, b[1], inst.flags());
  return a.is(Op::ZExt) ? narrowOperands(a, b) : Value();
}

/// A member of the result of a `with.overflow` intrinsic.
Value Combiner::overflowResult(Term check, bool wantsFlag) {
  Op arithmetic = checkedOp(check.op());
  bool isSigned = isSignedOverflowCheck(check.op());
  Term a = check[0], b = check[1];
  // An operation that cannot overflow → the plain one, and false
  if (neverOverflows(arithmetic, isSigned, range(a), range(b)))
    return wantsFlag ? constant(0) : make(arithmetic, a, b, noWrap(isSigned));
  if (!check.once())
    return {};
  // The result alone → the plain operation
  if (!wantsFlag)
    return make(arithmetic, a, b);
  // The flag alone → a comparison
  if (check.is(Op::USubOverflow))
    return icmp(IntPredicate::Ult, a, b);
  if (isSigned || !b.isInt())
    return {};
  return icmp(IntPredicate::Ugt, a,
              arithmetic == Op::Add ? ~b.bits() : APInt::getAllOnes(a.width()).udiv(b.bits()));
}

Value Combiner::intrinsic(Term a, Term b) {
  // min(max(sext x + sext y, MIN), MAX) → sext (x +sat y), and the like
  if (b.isInt() && (op == Op::SMin ? a.isByInt(Op::SMax) : op == Op::SMax && a.isByInt(Op::SMin)))
    if (Term sum = a[0]; (sum.is(Op::Add) || sum.is(Op::Sub)) && sum[0].is(Op::SExt) && sum[1].is(Op::SExt) &&
                         sum[0][0].type() == sum[1][0].type()) {
      APInt high = APInt::getSignedMaxValue(sum[0][0].width()).sext(type.width());
      if ((op == Op::SMin ? b.bits() : a.rightBits()) == high &&
          (op == Op::SMin ? a.rightBits() : b.bits()) == ~high)
        return builder.cast(Op::SExt, make(sum.is(Op::Add) ? Op::SAddSat : Op::SSubSat, sum[0][0], sum[1][0]),
                            type);
    }
  if (isMinMax(op)) {
    Value merged = mergeConstants(a, b);
    // Signed and unsigned order agree on what is sign-extended.
    bool narrows = a.is(Op::SExt) || (a.is(Op::ZExt) && !isSigned(pickingPredicate(op)));
    return merged || !narrows ? merged : narrowOperands(a, b);
  }
  switch (op) {
  case Op::Abs: // |-x| → |x|
    return a.negationOf() ? editOperand(0, a[1]) : Value();
  case Op::Ctlz: // A count of what is not zero need not be defined for zero.
  case Op::Cttz:
    return b.isZero() && isKnownNonZero(fn, a) ? editOperand(1, fn.constBool(true)) : Value();
  case Op::FShl:
  case Op::FShr: {
    Term amount = inst[2];
    unsigned width = type.width();
    // A funnel shift masks its amount itself.
    if (amount.isByInt(Op::And) && llvm::isPowerOf2_32(width) &&
        amount.rightBits().countr_one() >= llvm::Log2_32(width))
      return editOperand(2, amount[0]);
    return byteSwap();
  }
  default:
    return {};
  }
}

} // namespace hone
