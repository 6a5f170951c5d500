// Integer comparisons. Most rules undo the operation that made the left side, on both sides.
#include "transform/combine/combiner.h"

namespace hone {

using enum IntPredicate;

namespace {

/// `x predicate bound`.
struct Test {
  IntPredicate predicate;
  APInt bound;
};

/// The canonical comparison that holds just for the values of `range`, if one is enough.
std::optional<Test> singleTest(const ConstantRange &range) {
  const APInt &lower = range.getLower(), &upper = range.getUpper();
  if (range.isSingleElement())
    return Test{Eq, lower};
  if (range.getSingleMissingElement())
    return Test{Ne, upper};
  if (lower.isMinSignedValue())
    return Test{Slt, upper};
  if (upper.isMinSignedValue())
    return Test{Sgt, lower - 1};
  if (lower.isZero())
    return Test{Ult, upper};
  if (upper.isZero())
    return Test{Ugt, lower - 1};
  return std::nullopt;
}

/// Whether adding or multiplying with these flags keeps the order that `p` asks about.
bool keepsOrder(IntPredicate p, Flags flags) { return flags.has(noWrap(isSigned(p))); }

} // namespace

/// One comparison, or an addition and a comparison.
Value Combiner::testRange(Value x, const ConstantRange &range) {
  if (range.isEmptySet() || range.isFullSet())
    return constant(range.isFullSet());
  if (std::optional<Test> test = singleTest(range))
    return icmp(test->predicate, x, test->bound);
  return icmp(Ult, make(Op::Add, x, -range.getLower()), range.getUpper() - range.getLower());
}

/// x * C1 < C2 → x < C2 / C1, if the product does not wrap
Value Combiner::compareMultiple(IntPredicate p, Term a, const APInt &c) {
  Multiple m(a);
  if (m.x == a || !m.factor.isStrictlyPositive() ||
      !(isEquality(p) ? m.flags.hasAny(NoWrapFlags) : keepsOrder(p, m.flags)))
    return {};
  bool isSignedProduct = isEquality(p) ? m.flags.has(Flag::NoSignedWrap) : isSigned(p);
  APInt::Rounding rounding = holdsFor(p, Less) ? APInt::Rounding::UP : APInt::Rounding::DOWN;
  APInt bound = isSignedProduct ? llvm::APIntOps::RoundingSDiv(c, m.factor, rounding)
                                : llvm::APIntOps::RoundingUDiv(c, m.factor, rounding);
  if (isEquality(p) && (isSignedProduct ? c.srem(m.factor) : c.urem(m.factor)) != 0)
    return constant(p == Ne);
  return icmp(p, m.x, bound);
}

/// x / C1 < C2 → x < C1 * C2
Value Combiner::compareQuotient(IntPredicate p, const Quotient &quotient, const APInt &c) {
  // An exact division keeps the unsigned order too.
  if (!isEquality(p) && isSigned(p) != quotient.isSigned && !(quotient.isSigned && quotient.isExact))
    return {};
  auto [lowest, overflows] = checkedArithmetic(Op::Mul, quotient.isSigned, c, quotient.divisor);
  if (overflows)
    return {};
  if (quotient.isExact || p == Ult || p == Slt)
    return icmp(p, quotient.x, lowest);
  auto [highest, beyond] = checkedArithmetic(Op::Add, quotient.isSigned, lowest, quotient.divisor - 1);
  if (!isEquality(p))
    return beyond ? Value() : icmp(p, quotient.x, highest);
  return c.isZero() ? icmp(p == Eq ? Ult : Uge, quotient.x, quotient.divisor) : Value();
}

Value Combiner::equalsConstant(IntPredicate p, Term a, const APInt &c) {
  // b == false → ~b
  if (a.isBoolean())
    return (p == Eq) == c.isOne() ? a : builder.bitwiseNot(a);
  switch (a.op()) {
  case Op::Xor: // x ^ C1 == C2 → x == C1 ^ C2;  x ^ y == 0 → x == y
    return a[1].isInt() ? icmp(p, a[0], c ^ a.rightBits()) : c.isZero() ? icmp(p, a[0], a[1]) : Value();
  case Op::Sub: // C1 - x == C2 → x == C1 - C2;  x - y == 0 → x == y
    return a[0].isInt() ? icmp(p, a[1], a[0].bits() - c) : c.isZero() ? icmp(p, a[0], a[1]) : Value();
  case Op::USubSat: // x -sat y == 0 → x <= y
    return c.isZero() ? icmp(p == Eq ? Ule : Ugt, a[0], a[1]) : Value();
  case Op::BSwap: // bswap x == C → x == bswap C
    return icmp(p, a[0], c.byteSwap());
  case Op::Abs: // |x| == 0 → x == 0
  case Op::CtPop:
    return c.isZero() ? icmpZero(p, a[0]) : Value();
  case Op::PtrToInt: // address p == 0 → p == null
    return c.isZero() && a.type().isInteger() && a.type() == fn.types().indexType(a[0].type()) &&
                   fn.types().bitSize(a[0].type()) == a.width()
               ? icmpZero(p, a[0])
               : Value();
  case Op::SRem: // x %s 2^n == 0 → x & (2^n - 1) == 0
    return c.isZero() && a.once() && a[1].isInt() && a.rightBits().isPowerOf2()
               ? icmpZero(p, make(Op::And, a[0], a.rightBits() - 1))
               : Value();
  case Op::And:
    break;
  default:
    return {};
  }
  if (!a[1].isInt())
    return {};
  APInt mask = a.rightBits();
  // x & bit == bit → x & bit != 0
  if (mask.isPowerOf2() && c == mask)
    return icmpZero(inverse(p), a);
  // x & -2^n == 0 → x <u 2^n
  if (mask.isNegatedPowerOf2() && c.isZero())
    return icmp(p == Eq ? Ult : Uge, a[0], -mask);
  // (x >> n) & C1 == C2 → x & (C1 << n) == C2 << n
  unsigned amount = a[0].shiftBy(Op::LShr);
  if (amount && a.once() && (mask | c).countl_zero() >= amount)
    return icmp(p, make(Op::And, a[0][0], mask.shl(amount)), c.shl(amount));
  return {};
}

Value Combiner::compareWithConstant(IntPredicate p, Term a, const APInt &c) {
  if (isEquality(p)) {
    if (Value simpler = equalsConstant(p, a, c))
      return simpler;
  } else {
    // x <= C → x < C + 1;  x <u 1 → x == 0
    ConstantRange region = satisfyingRange(p, c);
    std::optional<Test> test = singleTest(region);
    if (region.isEmptySet() || region.isFullSet() || test->predicate != p)
      return testRange(a, region);
  }
  // From here on an order is strict.
  switch (a.op()) {
  case Op::Add: {
    // A loop's exit test stays on the value that goes round, so that the old one need not live on.
    if (!a[1].isInt() || (!a.once() && a[0].is(Op::Phi)))
      return {};
    // x + C1 < C2 → x < C2 - C1
    if (auto [bound, overflows] = checkedArithmetic(Op::Sub, isSigned(p), c, a.rightBits());
        isEquality(p) || (keepsOrder(p, a.flags()) && !overflows))
      return icmp(p, a[0], bound);
    ConstantRange region = satisfyingRange(p, c).subtract(a.rightBits());
    return singleTest(region) ? testRange(a[0], region) : Value();
  }
  case Op::Sub: // x -nsw y < 0 → x < y
    if (!isSigned(p) || !a.has(Flag::NoSignedWrap) || !a.once())
      return {};
    if (c.isZero())
      return icmp(p, a[0], a[1]);
    return (p == Sgt ? c.isAllOnes() : c.isOne()) ? icmp(p == Sgt ? Sge : Sle, a[0], a[1]) : Value();
  case Op::Xor: // ~x < C → x > ~C
    return a.notOf() ? icmp(swapped(p), a[0], ~c) : Value();
  case Op::Mul:
  case Op::Shl:
    return compareMultiple(p, a, c);
  case Op::Trunc: // trunc x < C → x < C, if the truncation loses nothing
    if (a.has(Flag::NoSignedWrap))
      return icmp(p, a[0], c.sext(a[0].width()));
    return a.has(Flag::NoUnsignedWrap) && !isSigned(p) ? icmp(p, a[0], c.zext(a[0].width())) : Value();
  case Op::SCmp:
  case Op::UCmp:
  case Op::Select:
  case Op::Phi:
    return testOrderings(a);
  default:
    // max(x, C1) < C2 → x < C2, if C1 < C2
    if (isMinMax(a.op()) && a[1].isInt()) {
      IntPredicate picks = pickingPredicate(a.op());
      bool isBeyond = holds(picks, c, a.rightBits()) && (c != a.rightBits() || implies(p, picks) == true);
      return shareOrder(p, picks) && isBeyond && (p != Eq || c != a.rightBits()) ? icmp(p, a[0], c) : Value();
    }
    std::optional<Quotient> quotient = Quotient::of(a);
    return quotient ? compareQuotient(p, *quotient, c) : Value();
  }
}

/// f(x) < f(y) → x < y, for an `f` that keeps the order
Value Combiner::compareAlike(IntPredicate p, Term a, Term b) {
  Flags both = a.flags() & b.flags();
  switch (a.op()) {
  case Op::Add:
  case Op::Xor:
    if (a.notOf() && b.notOf())
      return icmp(p, b[0], a[0]);
    if (isEquality(p) || keepsOrder(p, both))
      for (unsigned side : {0, 1})
        if (Term y = b.otherOperand(a.op(), a[side]))
          return icmp(p, a[1 - side], y);
    return {};
  case Op::Sub:
    if (!isEquality(p) && !keepsOrder(p, both))
      return {};
    return a[1] == b[1] ? icmp(p, a[0], b[0]) : a[0] == b[0] ? icmp(p, b[1], a[1]) : Value();
  case Op::Mul:
  case Op::Shl: {
    Multiple left(a), right(b);
    both = left.flags & right.flags;
    bool scales = left.x != a && a[1] == b[1] && left.factor.isStrictlyPositive();
    return scales && (isEquality(p) ? both.hasAny(NoWrapFlags) : keepsOrder(p, both))
               ? icmp(p, left.x, right.x)
               : Value();
  }
  case Op::Trunc:
    return a[0].type() == b[0].type() && (both.has(Flag::NoSignedWrap) || keepsOrder(p, both))
               ? icmp(p, a[0], b[0])
               : Value();
  case Op::PtrToInt: {
    Type pointer = a[0].type();
    bool isWhole = pointer == b[0].type() && a.type() == fn.types().indexType(pointer) &&
                   fn.types().bitSize(pointer) == a.width();
    return isWhole ? icmp(p, a[0], b[0]) : Value();
  }
  default:
    std::optional<Quotient> quotient = both.has(Flag::Exact) && a[1] == b[1] ? Quotient::of(a) : std::nullopt;
    return quotient && (quotient->isSigned || !isSigned(p)) ? icmp(p, a[0], b[0]) : Value();
  }
}

/// The rules for a left side that is made from the right side, or is one off.
Value Combiner::compareWithPart(IntPredicate p, Term a, Term b) {
  // x + y < x → y < 0
  if (Term y = a.otherOperand(Op::Add, b)) {
    if (isEquality(p) || keepsOrder(p, a.flags()))
      return icmpZero(p, y);
    // x + C <u x → x >u ~C
    if (y.isInt() && (p == Ult || p == Uge))
      return icmp(p == Ult ? Ugt : Ule, b, ~y.bits());
  }
  // x - y == x → y == 0;  x - y >u x → y >u x
  if (a.is(Op::Sub) && a[0] == b)
    return isEquality(p) ? icmpZero(p, a[1]) : p == Ugt || p == Ule ? icmp(p, a[1], b) : Value();
  // x + 1 <= y → x < y;  x - 1 < y → x <= y
  if (a.isByInt(Op::Add) && a.once() && !isEquality(p) && keepsOrder(p, a.flags()) && !a.isBoolean()) {
    bool splitsAbove = holdsFor(p, Less) == holdsFor(p, Equal);
    if (splitsAbove ? a[1].isOne() : isSigned(p) && a[1].isAllOnes())
      return icmp(predicateOf(outcomes(p) ^ Equal, isSigned(p)), a[0], b);
  }
  // min(x, y) == x → x <= y
  if (Term y = isMinMax(a.op()) && isEquality(p) ? a.otherOperand(a.op(), b) : a.none())
    return icmp(p == Eq ? pickingPredicate(a.op()) : inverse(pickingPredicate(a.op())), b, y);
  return {};
}

Value Combiner::compare(IntPredicate p, Term a, Term b) {
  if (a.type().isPointerOrVector())
    return a.type().isPointer() ? comparePointers(p, a, b) : Value();
  // ext x < ext y → x < y
  if (a.isExtension()) {
    Op extension = b.is(Op::SExt) && a.has(Flag::NonNegative) ? Op::SExt : a.op();
    if (Value y = unextended(b, extension, a[0].type()))
      return icmp(extension == Op::ZExt ? withSign(p, false) : p, a[0], y);
  }
  if (b.isInt())
    return compareWithConstant(p, a, b.bits());
  // a != b → a ^ b
  if (a.isBoolean() && p == Ne)
    return make(Op::Xor, a, b);
  if (Value simpler = a.op() == b.op() ? compareAlike(p, a, b) : Value())
    return simpler;
  Value simpler = compareWithPart(p, a, b);
  return simpler ? simpler : compareWithPart(swapped(p), b, a);
}

} // namespace hone
