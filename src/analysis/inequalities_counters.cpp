// What the prover of inequalities knows about the phis of a loop. One that gains from `a` to `b` in each
// iteration lies, unless it wraps, between `start + a k` and `start + b k`. All phis of a header share the
// variable `k`, which relates them to each other without any induction.
#include "analysis/inequalities_facts.h"

namespace hone {

using Kind = Variables::Kind;

namespace {

/// How many instructions on the way round a loop are looked at, and how many phis inside each other.
constexpr unsigned MaxIncrements = 16, MaxIdlePhis = 3;

} // namespace

/// For a phi that has one edge from outside its loop and one from inside, the values on these; otherwise
/// none.
Value Facts::startOf(Value phi) const {
  Value next = nextOf(phi);
  return next ? fn.operand(phi, variables.isBackEdge(fn.incoming(fn.block(phi))[0])) : next;
}

Value Facts::nextOf(Value phi) const {
  for (unsigned index = 0; index < 2 && fn.operandCount(phi) == 2; ++index)
    if (variables.isBackEdge(fn.incoming(fn.block(phi))[index]))
      return fn.operand(phi, index);
  return {};
}

/// Looks through phis that can only have got one value.
Value Facts::skipIdlePhis(Value v, unsigned level) const {
  if (!fn.is(v, Op::Phi) || level == MaxIdlePhis || fn.operandCount(v) > 3)
    return v;
  if (Value next = nextOf(v))
    return level == 0 && skipIdlePhis(next, 1) == v ? startOf(v) : v;
  Value only;
  for (Edge e : fn.incoming(fn.block(v))) {
    if (variables.isBackEdge(e))
      return v;
    if (!variables.isPossible(e))
      continue;
    Value incoming = skipIdlePhis(fn.incomingValue(v, e), level + 1);
    if (only && only != incoming)
      return v;
    only = incoming;
  }
  return only && variables.tree.isAvailableAt(only, v) ? only : v;
}

/// What was added to `phi` to give `v`, on any path.
std::optional<Facts::Steps> Facts::stepsFrom(Value phi, Term v, bool isSigned, unsigned &stepsLeft) const {
  if (v == phi)
    return Steps();
  if (stepsLeft == 0 || !fn.isInstruction(v) || !variables.tree.dominates(fn.block(phi), fn.block(v)))
    return {};
  --stepsLeft;
  if (v.is(Op::Phi) || v.is(Op::Select)) {
    std::optional<Steps> all;
    for (unsigned index = v.is(Op::Select); index < fn.operandCount(v); ++index) {
      std::optional<Steps> one = stepsFrom(phi, v[index], isSigned, stepsLeft);
      if (!one)
        return {};
      Steps rest = all.value_or(*one);
      all = {
          {std::min(rest.range.least, one->range.least), std::max(rest.range.greatest, one->range.greatest)},
          rest.isExact && one->isExact};
    }
    return all;
  }
  Term checked = checkWithMember(v, 0), sum = checked ? checked : v;
  Op op = checked ? checkedOp(checked.op()) : v.isAddition() ? Op::Add : v.op();
  if (op != Op::Add && op != Op::Sub && op != Op::PtrAdd)
    return {};
  bool isExact =
      op == Op::PtrAdd ? !isSigned && v.has(Flag::NoSignedWrap) : !checked && v.cannotWrap(isSigned);
  Interval amount = {0, 1};
  if (sum[1].isInt()) {
    amount.least = amount.greatest = toWide(sum.rightBits(), isSigned || !isExact || op == Op::PtrAdd);
  } else if (!sum[1].is(Op::ZExt) || !sum[1][0].isBoolean()) {
    return {};
  }
  Wide factor = op == Op::PtrAdd ? Wide{v.operation().scale()} : op == Op::Sub ? -1 : 1;
  std::optional<Steps> steps = stepsFrom(phi, sum[0], isSigned, stepsLeft);
  if (!steps || factor > Linear::MaxFactor)
    return {};
  steps->range.least += factor * (factor > 0 ? amount.least : amount.greatest);
  steps->range.greatest += factor * (factor > 0 ? amount.greatest : amount.least);
  steps->isExact &= isExact;
  return steps;
}

std::optional<Facts::Steps> Facts::stepsOf(Value phi, bool isSigned) const {
  unsigned stepsLeft = MaxIncrements;
  return stepsFrom(phi, {fn, nextOf(phi)}, isSigned, stepsLeft);
}

Linear Facts::afterIterations(Value phi, Wide step, bool isSigned) {
  Linear iterations = introduce(variables.intern({fn.firstPhi(fn.block(phi)), Kind::Iterations}));
  return read(startOf(phi), isSigned).plus(iterations, step);
}

/// For a phi whose next value is another counter plus a constant, and whose start fits that rule.
std::optional<Facts::Steps> Facts::stepsOfFollower(Term phi) const {
  Term next(fn, nextOf(phi)), leader = next, start(fn, startOf(phi));
  for (unsigned steps = 0; steps < MaxIncrements && leader.isByInt(Op::Add); ++steps)
    leader = leader[0];
  if (!start.isInt() || !leader.is(Op::Phi) || fn.block(leader) != fn.block(phi) ||
      !fn.is(startOf(leader), Op::Int))
    return {};
  unsigned stepsLeft = MaxIncrements;
  std::optional<Steps> step = stepsOf(leader, true), lead = stepsFrom(leader, next, true, stepsLeft);
  if (!step || !lead || step->range.least != step->range.greatest ||
      toWide(start.bits(), true) + step->range.least !=
          toWide(fn.bits(startOf(leader)), true) + lead->range.least)
    return {};
  return Steps{step->range, false};
}

void Facts::defineCounter(Variable v, Term phi, bool isSigned) {
  std::optional<Steps> steps = stepsOf(phi, isSigned);
  if (!steps)
    steps = stepsOfFollower(phi);
  if (!steps)
    return;
  // A counter that does not wrap in the other reading starts from that reading.
  std::optional<Steps> other = steps->isExact ? std::nullopt : stepsOf(phi, !isSigned);
  bool startIsSigned = isSigned != (other && other->isExact);
  defineWrapping(v, afterIterations(phi, steps->range.least, startIsSigned),
                 afterIterations(phi, steps->range.greatest, startIsSigned), steps->isExact);
}

} // namespace hone
