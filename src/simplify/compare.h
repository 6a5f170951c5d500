// What integer comparisons mean for ranges, and for each other.
#pragma once

#include "simplify/known_bits.h"
#include "simplify/term.h"

namespace hone {

/// The outcomes of which a predicate is made.
enum Outcome : uint8_t { Equal = 1, Greater = 2, Less = 4, AnyOutcome = 7 };
constexpr unsigned outcomes(IntPredicate p) { return static_cast<unsigned>(p) & AnyOutcome; }
constexpr bool holdsFor(IntPredicate p, Outcome outcome) { return outcomes(p) & outcome; }
/// The predicate of some outcomes, but not all.
constexpr IntPredicate predicateOf(unsigned outcomes, bool isSigned) {
  auto p = IntPredicate(outcomes);
  return isSigned && !isEquality(p) ? IntPredicate(outcomes | 8) : p;
}
constexpr IntPredicate withSign(IntPredicate p, bool isSigned) { return predicateOf(outcomes(p), isSigned); }
/// Whether the two speak of the same order.
constexpr bool shareOrder(IntPredicate a, IntPredicate b) {
  return isEquality(a) || isEquality(b) || isSigned(a) == isSigned(b);
}

bool holds(IntPredicate p, const APInt &a, const APInt &b);

/// The values `x` for which `x p y` holds for some `y` of `other`. Exact if `other` is one value.
ConstantRange satisfyingRange(IntPredicate p, const ConstantRange &other);

/// `x p y`, if that is the same for all `x` of `a` and `y` of `b`.
std::optional<bool> decide(IntPredicate p, const ConstantRange &a, const ConstantRange &b);

/// `x asked y`, if that follows from `x known y`.
std::optional<bool> implies(IntPredicate known, IntPredicate asked);

/// The predicate of `v` if that is a comparison of `a` with `b`, written either way round.
std::optional<IntPredicate> predicateOn(Term v, Value a, Value b);

/// A condition that is true exactly if `subject` lies in `range`.
struct RangeTest {
  Term subject;
  ConstantRange range;
};
/// Reads `icmp x, C` and `icmp (x + C1), C2` as tests of `x`.
std::optional<RangeTest> asRangeTest(Term condition);

/// What the condition `asked` is, unless it is poison, when the condition `known` is `truth`.
std::optional<bool> impliedBy(Term known, bool truth, Term asked);
/// The same for a comparison that need not exist.
std::optional<bool> impliedBy(Term known, bool truth, IntPredicate asked, Term a, Term b);

} // namespace hone
