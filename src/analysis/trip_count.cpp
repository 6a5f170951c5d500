// Trip counts. An exit that is tested in every iteration, by comparing an affine value with an invariant one,
// is taken in an iteration that can be solved for. The loop ends at the earliest of these.
#include "analysis/scalar_evolution.h"

#include "ir/effects.h"
#include "simplify/compare.h"

#include "llvm/Support/SaveAndRestore.h"

namespace hone {

using Kind = Polynomials::Kind;

class ExitCounter {
public:
  ExitCounter(ScalarEvolution &evolution, Loop loop, bool hasOneExit)
      : se(evolution), fn(*evolution.fn), forest(*evolution.forest), loop(loop), hasOneExit(hasOneExit) {}

  Expr count(Edge exit) {
    Block b = fn.source(exit);
    if (forest.loopOf(b) != loop || forest.isInIrreducibleCycle(b) || !fn.is(fn.terminator(b), Op::Branch) ||
        !se.tree->dominates(b, forest.latch(loop)) ||
        !forest.contains(loop, fn.successor(b, 1 - fn.outgoingIndex(exit))))
      return {};
    return countUntil({fn, fn.operand(fn.terminator(b), 0)}, fn.outgoingIndex(exit) == 0, 0);
  }

  /// Whether `count` left out a part of the condition, and so gave only a bound.
  bool isPartial = false;

  /// The earlier of two counts.
  Expr earlier(Expr a, Expr b) {
    if (!a || !b)
      return {};
    unsigned bits = std::max(se.width(a), se.width(b));
    a = se.extend(a, bits, false, loop);
    b = se.extend(b, bits, false, loop);
    if (se.isKnown(IntPredicate::Ule, a, b, loop))
      return a;
    return se.minMax(Kind::FirstMin, a, b);
  }

private:
  /// The first iteration in which `condition` is `truth`.
  Expr countUntil(Term condition, bool truth, unsigned depth) {
    constexpr unsigned MaxDepth = 3;
    if (condition.isInt())
      return condition.isOne() == truth ? se.constant(1, 0) : Expr();
    if (condition.is(Op::ICmp))
      return countWhile(truth ? inverse(condition.predicate()) : condition.predicate(), condition);
    if (depth == MaxDepth)
      return {};
    if (Term negated = condition.notOf())
      return countUntil(negated, !truth, depth + 1);
    auto parts = logicalOperands(condition, !truth);
    if (!parts)
      return {};
    hasOneExit = false;
    Expr first = countUntil(parts->first, truth, depth + 1);
    Expr second = countUntil(parts->second, truth, depth + 1);
    if (Expr both = earlier(first, second))
      return both;
    isPartial = true;
    return first ? first : second;
  }

  Expr countWhile(IntPredicate p, Term compare) {
    Value moving = compare[0];
    Expr a = se.of(moving, loop), limit = se.of(compare[1], loop);
    if (se.isInvariant(a, loop)) {
      std::swap(a, limit);
      moving = compare[1];
      p = swapped(p);
    }
    // A limit that fits the type from which the other side is extended may be compared in that type.
    if (Term extended(fn, moving);
        extended.isExtension() && !se.asAffine(a, loop) && se.isInvariant(limit, loop)) {
      ConstantRange all = ConstantRange::getFull(extended[0].width());
      bool sign = extended.is(Op::SExt);
      if ((sign ? all.signExtend(extended.width()) : all.zeroExtend(extended.width()))
              .contains(se.range(limit, loop))) {
        moving = extended[0];
        a = se.of(moving, loop);
        limit = se.resize(limit, extended[0].width());
        p = sign ? p : withSign(p, false);
      }
    }
    if (p == IntPredicate::Ne)
      return countUntilZero(se.asAffine(se.subtract(a, limit), loop),
                            se.isInvariant(limit, loop) ? moving : Value());
    Polynomials::Affine motion = se.asAffine(a, loop);
    if (!motion || !se.isInvariant(limit, loop) || p == IntPredicate::Eq)
      return {};
    Expr result = countWhileShort(p, moving, motion, limit);
    if (!result && compare.has(Flag::SameSign) && se.width(a) == se.widthOf(compare[0].type()))
      result = countWhileShort(withSign(p, !isSigned(p)), moving, motion, limit);
    return result;
  }

  /// Whether nothing but this exit can end the loop, so that a value that misses it runs on until it wraps.
  bool isOnlyWayOut() const {
    return hasOneExit && llvm::all_of(forest.blocks(loop), [&](Block b) {
             for (Value inst : fn.body(b))
               if (!effects(fn, inst).alwaysContinues())
                 return false;
             return forest.loopOf(b) == loop && !forest.isInIrreducibleCycle(b);
           });
  }

  /// Whether a value that moves by `stride` must meet its limit before it wraps: a power of two would bring
  /// it back to the same values for ever, which this loop may not do.
  bool mustNotCycle(const ConstantRange &stride) const {
    return stride.isSingleElement() && stride.getLower().isPowerOf2() && se.mustProgress(loop) &&
           isOnlyWayOut() && llvm::all_of(forest.blocks(loop), [&](Block b) {
             for (Value inst : fn.body(b))
               if (Effects does = effects(fn, inst); does.ordered || (does.writes && isCall(fn.op(inst))))
                 return false;
             return true;
           });
  }

  /// Solves `start + step * k = 0` modulo 2^width.
  Expr countUntilZero(Polynomials::Affine gap, Value moving) {
    std::optional<int64_t> step = gap ? se.asConstant(gap.step) : std::nullopt;
    if (step.value_or(0) == 0)
      return {};
    unsigned bits = se.width(gap.start);
    APInt stride = APInt(bits, *step, /*isSigned=*/true).abs();
    Expr distance = *step < 0 ? gap.start : se.scale(gap.start, -1);
    if (stride.isOne())
      return distance;
    bool cannotWrap = moving && (se.neverWraps(moving, loop, true) || se.neverWraps(moving, loop, false));
    if ((cannotWrap && isOnlyWayOut()) || mustNotCycle(stride))
      return se.divide(distance, se.constant(bits, stride.getZExtValue()));
    unsigned twos = stride.countr_zero();
    if (!distance || se.trailingZeros(distance) < twos)
      return {};
    Expr reduced = se.divide(distance, se.constant(bits, uint64_t{1} << twos));
    if (stride.isPowerOf2())
      return reduced;
    APInt inverse = stride.lshr(twos).trunc(bits - twos).multiplicativeInverse();
    return se.scale(se.resize(reduced, bits - twos), inverse.getSExtValue());
  }

  /// The loop goes on while `moving p limit`, for an ordering `p`.
  Expr countWhileShort(IntPredicate p, Value moving, Polynomials::Affine motion, Expr limit) {
    bool up = holdsFor(p, Less), inclusive = holdsFor(p, Equal), sign = isSigned(p);
    unsigned bits = se.width(limit);
    int64_t direction = up ? 1 : -1;
    Expr stride = se.scale(motion.step, direction);
    if (!stride)
      return {};
    ConstantRange strides = se.range(stride, loop), limits = se.range(limit, loop);
    if (!strides.getSignedMin().isStrictlyPositive())
      return {};
    // The last value lies less than a stride past the limit, or a whole one if the limit is included.
    APInt room =
        up ? (sign ? APInt::getSignedMaxValue(bits) - limits.getSignedMax() : ~limits.getUnsignedMax())
           : (sign ? limits.getSignedMin() - APInt::getSignedMinValue(bits) : limits.getUnsignedMin());
    bool hasRoom = room.uge(strides.getSignedMax() - !inclusive);
    bool hasFlags = !hasRoom && se.neverWraps(moving, loop, sign);
    if (!hasRoom && !hasFlags && !mustNotCycle(strides))
      return {};
    auto distanceFrom = [&](Expr from, Expr to) { return se.scale(se.subtract(to, from), direction); };

    // A rotated loop is guarded by the same test of the value one step before the first.
    Expr before = se.subtract(motion.start, motion.step);
    if (se.isKnown(p, before, limit, loop) && (!hasFlags || isStepAfter(moving, before)))
      return se.divide(se.add(distanceFrom(before, limit), inclusive ? 0 : -1), stride);

    if (inclusive) {
      if (room.isZero() && !isOnlyWayOut())
        return {};
      limit = se.add(limit, direction);
    }
    IntPredicate strict = predicateOf(up ? Less : Greater, sign);
    if (!se.isKnown(predicateOf(outcomes(strict) | Equal, sign), motion.start, limit, loop))
      limit = se.minMax(up ? (sign ? Kind::SMax : Kind::UMax) : (sign ? Kind::SMin : Kind::UMin), limit,
                        motion.start);
    Expr distance = distanceFrom(motion.start, limit);
    if (!distance || se.asConstant(stride) == 1)
      return distance;
    // Rounds up without overflow.
    Expr one = se.constant(bits, 1);
    Expr any = se.isKnown(strict, motion.start, limit, loop) ? one : se.minMax(Kind::UMin, distance, one);
    return se.add(any, se.divide(se.subtract(distance, any), stride));
  }

  /// Whether `moving` is the next value of a phi that starts at `before`, so that its flags cover the first
  /// step.
  bool isStepAfter(Value moving, Expr before) {
    Value phi = fn.operandCount(moving) == 2 ? fn.operand(moving, 0) : Value();
    return se.loopHeadedBy(phi) == loop && fn.incomingValue(phi, forest.backEdge(loop)) == moving &&
           se.asAffine(se.of(phi), loop).start == before;
  }

  ScalarEvolution &se;
  const Function &fn;
  const Loops &forest;
  Loop loop;
  bool hasOneExit;
};

Expr TripCount::countOf(Edge exit) const {
  const Exit *found = llvm::find_if(exits, [&](const Exit &each) { return each.edge == exit; });
  return found == exits.end() ? Expr() : found->count;
}

const TripCount &ScalarEvolution::tripCount(Loop loop) {
  // What asks while the count is being worked out is told that nothing is known.
  Nesting nesting(*this);
  if (nesting.isTooDeep() && !tripCounts.contains(loop))
    return tripCounts[Loop()];
  auto [entry, isNew] = tripCounts.try_emplace(loop);
  if (!isNew)
    return entry->second;
  llvm::SaveAndRestore freshSearch(searchesUnderWay, 0U);
  SmallVector<Edge, 4> exits = forest->exitEdges(loop);
  bool isSimple = forest->entryEdge(loop) && forest->backEdge(loop), knowsAll = true;
  TripCount trips;
  for (Edge exit : exits) {
    ExitCounter counter(*this, loop, exits.size() == 1);
    Expr count = isSimple ? counter.count(exit) : Expr();
    trips.exits.push_back({exit, counter.isPartial ? Expr() : count});
    trips.exitBounds.push_back(count);
    Expr bound = trips.bound ? counter.earlier(trips.bound, count) : count;
    knowsAll &= bound && !counter.isPartial;
    if (bound)
      trips.bound = bound;
    if (count)
      trips.maximum = std::min(trips.maximum, range(count, loop).getUnsignedMax().getZExtValue());
  }
  trips.exact = knowsAll ? trips.bound : Expr();
  ranges.clear();
  return entry->second = std::move(trips);
}

bool ScalarEvolution::mustProgress(Loop loop) const {
  return fn->has(Attr::MustProgress) ||
         fn->loopHints(forest->header(loop)).find(fn->module(), "mustprogress");
}

Expr ScalarEvolution::valueOnExit(Value v, Loop loop, Edge exit) {
  Expr e = of(v, loop);
  if (!e || isInvariant(e, loop))
    return e;
  // There may be a value for each of thousands of exits, which are listed in the order of their blocks.
  ArrayRef<TripCount::Exit> exits = tripCount(loop).exits;
  const TripCount::Exit *found = llvm::partition_point(exits, [&](const TripCount::Exit &each) {
    return std::pair(forest->position(fn->source(each.edge)), fn->outgoingIndex(each.edge)) <
           std::pair(forest->position(fn->source(exit)), fn->outgoingIndex(exit));
  });
  Expr count = found != exits.end() && found->edge == exit ? found->count : Expr();
  if (!count)
    return {};
  // A step that is never taken may be poison.
  if (SmallVector<Expr, 4> trusted; range(count, loop).getUnsignedMin().isZero()) {
    collectUnknowns(atIteration(e, loop, constant(width(e), 0)), trusted);
    e = freezeAtoms(e, trusted);
  }
  // A wider counter sees the count extended, which often simplifies.
  return atIteration(e, loop, width(e) > width(count) ? extend(count, width(e), false, loop) : count);
}

} // namespace hone
