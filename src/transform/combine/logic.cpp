// Two conditions that become one. An `or` is treated as the `and` of the opposite conditions.
#include "transform/combine/combiner.h"

namespace hone {

using enum IntPredicate;

namespace {

/// `x & mask == bits`.
struct MaskTest {
  Term x;
  APInt mask, bits;
};

/// Reads the condition, or its opposite, as such a test.
std::optional<MaskTest> asMaskTest(Term condition, bool truth) {
  if (!condition.isByInt(Op::ICmp) || !isEquality(condition.predicate()) || !condition[0].isByInt(Op::And))
    return std::nullopt;
  MaskTest test = {condition[0][0], condition[0].rightBits(), condition.rightBits()};
  if ((condition.predicate() == Eq) != truth) {
    if (!test.mask.isPowerOf2())
      return std::nullopt;
    test.bits ^= test.mask;
  }
  return test.bits.isSubsetOf(test.mask) ? std::optional(test) : std::nullopt;
}

} // namespace

/// For what `isFreeToInvert`.
Value Combiner::invert(Term v) {
  if (!v.is(Op::ICmp) && !v.is(Op::FCmp))
    return builder.bitwiseNot(v);
  Operation opposite = v.operation();
  opposite.detail = v.is(Op::ICmp) ? static_cast<uint8_t>(inverse(opposite.intPredicate()))
                                   : static_cast<uint8_t>(inverse(opposite.floatPredicate()));
  return builder.build(opposite, {v[0], v[1]});
}

Value Combiner::joinRangeTests(bool isAnd, Term a, Term b) {
  std::optional<RangeTest> left = asRangeTest(a), right = left ? asRangeTest(b) : std::nullopt;
  if (!right || left->subject != right->subject)
    return {};
  ConstantRange first = isAnd ? left->range.inverse() : left->range,
                second = isAnd ? right->range.inverse() : right->range;
  Value x = left->subject;
  // x == 3 || x == 4 → x - 3 <u 2
  std::optional<ConstantRange> either = first.exactUnionWith(second);
  if (!either) {
    // x == 'A' || x == 'a' → x & ~32 == 'A', and likewise for two ranges
    APInt bit = first.getLower() ^ second.getLower(), size = first.getUpper() - first.getLower();
    if (!bit.isPowerOf2() || size != second.getUpper() - second.getLower() || size.ugt(bit) ||
        (!size.isOne() && !(a.once() && b.once())))
      return {};
    ConstantRange cleared = first.getLower().intersects(bit) ? second : first;
    if ((cleared.getUpper() - 1).intersects(bit))
      return {};
    return testRange(make(Op::And, x, ~bit), isAnd ? cleared.inverse() : cleared);
  }
  return testRange(x, isAnd ? either->inverse() : *either);
}

/// x & M1 == C1 && x & M2 == C2 → x & (M1 | M2) == C1 | C2
Value Combiner::joinMaskTests(bool isAnd, Term a, Term b) {
  std::optional<MaskTest> left = asMaskTest(a, isAnd), right = asMaskTest(b, isAnd);
  if (!left || !right || left->x != right->x)
    return {};
  if ((left->bits ^ right->bits).intersects(left->mask & right->mask))
    return constant(!isAnd);
  return icmp(isAnd ? Eq : Ne, make(Op::And, left->x, left->mask | right->mask), left->bits | right->bits);
}

/// The rules that read nothing but what `a` reads, and so also hold where `b` is evaluated lazily.
Value Combiner::joinConditions(bool isAnd, Term a, Term b) {
  if (!a.is(Op::ICmp) || !b.is(Op::ICmp))
    return {};
  // x < y || x == y → x <= y
  if (std::optional<IntPredicate> q = predicateOn(b, a[0], a[1]); q && shareOrder(a.predicate(), *q)) {
    unsigned accepted =
        isAnd ? outcomes(a.predicate()) & outcomes(*q) : outcomes(a.predicate()) | outcomes(*q);
    if (accepted == 0 || accepted == AnyOutcome)
      return constant(accepted != 0);
    return icmp(predicateOf(accepted, isSigned(a.predicate()) || isSigned(*q)), a[0], a[1]);
  }
  if (!a.once() && !b.once())
    return {};
  Value joined = joinRangeTests(isAnd, a, b);
  return joined ? joined : joinMaskTests(isAnd, a, b);
}

/// For `and` and `or`, which are poison if either side is.
Value Combiner::joinEagerly(bool isAnd, Term a, Term b) {
  if (Value joined = joinConditions(isAnd, a, b))
    return joined;
  if (!a.is(Op::ICmp) || !b.is(Op::ICmp) || a[0].type() != b[0].type() || !a[0].type().isIntegerOrVector())
    return {};
  // x == 0 && y == 0 → x | y == 0;  x < 0 || y < 0 → x | y < 0
  IntPredicate p = a.predicate();
  bool testsForZeros = isAnd ? (p == Eq && a[1].isZero()) || (p == Sgt && a[1].isAllOnes())
                             : (p == Ne || p == Slt) && a[1].isZero();
  if (testsForZeros && b.predicate() == p && a[1] == b[1] && a.once() && b.once())
    return icmp(p, make(Op::Or, a[0], b[0]), a[1]);
  // x >= 0 && x < n → x <u n, if n is not negative
  for (auto [sign, bound] : {std::pair(a, b), std::pair(b, a)}) {
    bool testsSign =
        isAnd ? sign.predicate() == Sgt && sign[1].isAllOnes() : sign.predicate() == Slt && sign[1].isZero();
    if (Term n = testsSign ? bound.otherOperand(Op::ICmp, sign[0]) : sign.none()) {
      IntPredicate q = *predicateOn(bound, sign[0], n);
      if (isSigned(q) && holdsFor(q, isAnd ? Less : Greater) && isKnownNonNegative(fn, n))
        return icmp(withSign(q, false), sign[0], n);
    }
  }
  return {};
}

} // namespace hone
