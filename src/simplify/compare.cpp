#include "simplify/compare.h"

namespace hone {

bool holds(IntPredicate p, const APInt &a, const APInt &b) {
  return holdsFor(p, a == b ? Equal : (isSigned(p) ? a.slt(b) : a.ult(b)) ? Less : Greater);
}

ConstantRange satisfyingRange(IntPredicate p, const ConstantRange &other) {
  unsigned width = other.getBitWidth();
  if (p == IntPredicate::Eq || other.isEmptySet())
    return other;
  if (p == IntPredicate::Ne)
    return other.isSingleElement() ? other.inverse() : ConstantRange::getFull(width);
  APInt lowest = isSigned(p) ? APInt::getSignedMinValue(width) : APInt::getZero(width);
  bool below = holdsFor(p, Less), orEqual = holdsFor(p, Equal);
  APInt bound = below ? (isSigned(p) ? other.getSignedMax() : other.getUnsignedMax())
                      : (isSigned(p) ? other.getSignedMin() : other.getUnsignedMin());
  if (below == orEqual)
    ++bound;
  if (bound == lowest)
    return ConstantRange(width, /*isFullSet=*/orEqual);
  return below ? ConstantRange(lowest, bound) : ConstantRange(bound, lowest);
}

std::optional<bool> decide(IntPredicate p, const ConstantRange &a, const ConstantRange &b) {
  if (satisfyingRange(p, b).inverse().contains(a))
    return false;
  if (satisfyingRange(inverse(p), b).inverse().contains(a))
    return true;
  return std::nullopt;
}

std::optional<bool> implies(IntPredicate known, IntPredicate asked) {
  unsigned common = outcomes(known) & outcomes(asked);
  if (!shareOrder(known, asked) || (common != 0 && common != outcomes(known)))
    return std::nullopt;
  return common != 0;
}

std::optional<IntPredicate> predicateOn(Term v, Value a, Value b) {
  if (v.is(Op::ICmp) && v[0] == a && v[1] == b)
    return v.predicate();
  if (v.is(Op::ICmp) && v[0] == b && v[1] == a)
    return swapped(v.predicate());
  return std::nullopt;
}

static RangeTest rangeTest(IntPredicate p, Term subject, const APInt &bound) {
  ConstantRange range = satisfyingRange(p, bound);
  if (subject.isByInt(Op::Add))
    return RangeTest{subject[0], range.subtract(subject.rightBits())};
  return RangeTest{subject, range};
}

std::optional<RangeTest> asRangeTest(Term condition) {
  if (!condition.isByInt(Op::ICmp))
    return std::nullopt;
  return rangeTest(condition.predicate(), condition[0], condition.rightBits());
}

std::optional<bool> impliedBy(Term known, bool truth, Term asked) {
  if (known == asked)
    return truth;
  if (known.notOf() == asked || asked.notOf() == known)
    return !truth;
  return asked.is(Op::ICmp) ? impliedBy(known, truth, asked.predicate(), asked[0], asked[1]) : std::nullopt;
}

std::optional<bool> impliedBy(Term known, bool truth, IntPredicate asked, Term a, Term b) {
  if (std::optional<IntPredicate> p = predicateOn(known, a, b))
    if (std::optional<bool> answer = implies(truth ? *p : inverse(*p), asked))
      return answer;
  auto subjectOf = [](Term x) { return x.isByInt(Op::Add) ? x[0] : x; };
  if (!b.isInt() || !known.isByInt(Op::ICmp) || subjectOf(known[0]) != subjectOf(a))
    return std::nullopt;
  ConstantRange values = asRangeTest(known)->range, accepted = rangeTest(asked, a, b.bits()).range;
  if (!truth)
    values = values.inverse();
  if (accepted.contains(values))
    return true;
  if (accepted.inverse().contains(values))
    return false;
  return std::nullopt;
}

} // namespace hone
