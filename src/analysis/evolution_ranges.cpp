// What is known about the size of an expression: interval arithmetic, narrowed by the branches that guard a
// loop.
#include "analysis/scalar_evolution.h"

#include "simplify/compare.h"

#include "llvm/Support/SaveAndRestore.h"

namespace hone {

namespace {

/// How far up the dominator tree guards are looked for, and how many are kept.
constexpr unsigned MaxGuardDistance = 24, MaxGuards = 12;
/// How many searches may be under way inside each other. Each at least doubles the work.
constexpr unsigned MaxSearchDepth = 2;

APInt bitsOf(int64_t value, unsigned width) {
  return APInt(width, value, /*isSigned=*/true, /*implicitTrunc=*/true);
}

/// `ConstantRange::multiply` computes in twice the width, on the heap. Most products are seen to fit without.
ConstantRange scaled(const ConstantRange &values, int64_t factor) {
  unsigned bits = values.getBitWidth();
  if (factor == 1 || values.isEmptySet() || values.isFullSet())
    return values;
  int64_t low = 0, high = 0;
  if (llvm::MulOverflow(values.getSignedMin().getSExtValue(), factor, low) ||
      llvm::MulOverflow(values.getSignedMax().getSExtValue(), factor, high) || !llvm::isIntN(bits, low) ||
      !llvm::isIntN(bits, high))
    return values.multiply(bitsOf(factor, bits));
  return ConstantRange::getNonEmpty(bitsOf(std::min(low, high), bits), bitsOf(std::max(low, high), bits) + 1);
}

} // namespace

ArrayRef<ScalarEvolution::Guard> ScalarEvolution::guards(Loop loop) {
  auto [entry, isNew] = guardLists.try_emplace(loop);
  if (!isNew || !loop)
    return entry->second;
  SmallVector<Guard, 4> found;
  SmallVector<std::pair<hone::Term, bool>, 4> conditions;
  // The preheader may be newer than the tree.
  Edge e = forest->entryEdge(loop);
  for (unsigned distance = 0; e && distance < MaxGuardDistance; ++distance) {
    Block b = fn->source(e);
    if (fn->is(fn->terminator(b), Op::Branch))
      conditions.emplace_back(hone::Term(*fn, fn->operand(fn->terminator(b), 0)), fn->outgoingIndex(e) == 0);
    for (unsigned steps = 0; !conditions.empty() && steps < MaxGuards; ++steps) {
      auto [condition, truth] = conditions.pop_back_val();
      Loop where = forest->loopOf(b);
      if (condition.is(Op::ICmp) && widthOf(condition[0].type()) != 0 && found.size() < MaxGuards) {
        IntPredicate p = truth ? condition.predicate() : inverse(condition.predicate());
        found.push_back({p, of(condition[0], where), of(condition[1], where), condition[0], condition[1]});
      } else if (auto parts = logicalOperands(condition, truth)) {
        conditions.append({{parts->first, truth}, {parts->second, truth}});
      }
    }
    conditions.clear();
    for (; fn->incoming(b).size() > 1 && tree->contains(b) && distance < MaxGuardDistance; ++distance)
      b = tree->parent(b);
    e = fn->incoming(b).size() == 1 ? fn->incoming(b)[0] : Edge();
  }
  return entry->second = std::move(found);
}

ConstantRange ScalarEvolution::rangeFromParts(Expr e, Loop loop) {
  const Node &node = (*this)[e];
  unsigned bits = node.width;
  auto operand = [&](unsigned index) { return range(node.terms[index].operand, loop); };
  switch (node.kind) {
  case Kind::Sum: {
    ConstantRange sum(bitsOf(node.constant, bits));
    for (unsigned index = 0; index < node.terms.size() && !sum.isFullSet(); ++index)
      sum = sum.add(scaled(operand(index), node.terms[index].factor));
    return sum;
  }
  case Kind::Product: {
    ConstantRange product = operand(0);
    for (unsigned index = 1; index < node.terms.size(); ++index)
      product = product.multiply(operand(index));
    return product;
  }
  case Kind::Unknown:
    return !fn->is(node.value, Op::None) && fn->type(node.value).isInteger() ? rangeOf(*fn, node.value)
                                                                             : ConstantRange::getFull(bits);
  case Kind::Counter:
    if (uint64_t most = tripCount(node.loop).maximum; most < llvm::maxUIntN(bits))
      return {APInt::getZero(bits), APInt(bits, most + 1)};
    return ConstantRange::getFull(bits);
  case Kind::Pairs:
    return ConstantRange::getFull(bits);
  case Kind::Trunc:
    return operand(0).truncate(bits);
  case Kind::ZExt:
    return operand(0).zeroExtend(bits);
  case Kind::SExt:
    return operand(0).signExtend(bits);
  default:
    break;
  }
  ConstantRange a = operand(0), b = operand(1);
  switch (node.kind) {
  case Kind::UDiv:
    return a.udiv(b);
  case Kind::SMin:
    return a.smin(b);
  case Kind::SMax:
    return a.smax(b);
  case Kind::UMax:
    return a.umax(b);
  default:
    return node.kind == Kind::FirstMin ? a.umin(b.unionWith(APInt::getZero(bits))) : a.umin(b);
  }
}

ScalarEvolution::Extremes ScalarEvolution::extremes(Expr e, Loop loop, bool isSigned) {
  Affine motion = asAffine(e, loop);
  int64_t step = motion ? asConstant(motion.step).value_or(0) : 0;
  if (step == 0 || searchesUnderWay >= MaxSearchDepth)
    return {};
  const TripCount &trips = tripCount(loop);
  llvm::SaveAndRestore search(searchesUnderWay, searchesUnderWay + 1);
  unsigned bits = width(e);
  uint64_t stride = step < 0 ? -static_cast<uint64_t>(step) : step;
  // If the whole way is shorter than the type, the value wraps at most once, and then ends behind its start.
  if (!trips.bound || range(trips.bound, loop).getUnsignedMax().ugt(llvm::maxUIntN(bits) / stride))
    return {};
  Expr last = add(motion.start, extend(trips.bound, bits, false, loop), step);
  Extremes ends = step > 0 ? Extremes{motion.start, last} : Extremes{last, motion.start};
  return isKnown(predicateOf(Less | Equal, isSigned), ends.least, ends.greatest, loop) ? ends : Extremes();
}

bool ScalarEvolution::beforeIteration(Loop loop, Expr limit, llvm::function_ref<bool()> ask) {
  Expr last = add(limit, -1);
  if (!last)
    return false;
  std::ignore = guards(loop);
  // Nothing new is analysed meanwhile, since it would be remembered.
  llvm::SaveAndRestore tooDeep(depth, Nesting::MaxDepth);
  llvm::SaveAndRestore bound(tripCounts[loop].bound, last);
  llvm::SaveAndRestore cache(ranges, decltype(ranges)());
  guardLists[loop].push_back({IntPredicate::Ne, limit, constant(width(limit), 0)});
  bool answer = ask();
  guardLists[loop].pop_back();
  return answer;
}

ConstantRange ScalarEvolution::rangeFromExtremes(Expr e, Loop loop) {
  Loop home = forest->loopOf((*this)[e].latest);
  ConstantRange result = ConstantRange::getFull(width(e));
  if (!home || !loop || !forest->contains(home, loop))
    return result;
  for (bool isSigned : {false, true}) {
    Extremes ends = extremes(e, home, isSigned);
    if (!ends)
      continue;
    llvm::SaveAndRestore search(searchesUnderWay, searchesUnderWay + 1);
    ConstantRange least = range(ends.least, home), greatest = range(ends.greatest, home);
    result = result.intersectWith(satisfyingRange(predicateOf(Greater | Equal, isSigned), least))
                 .intersectWith(satisfyingRange(predicateOf(Less | Equal, isSigned), greatest));
  }
  return result;
}

ConstantRange ScalarEvolution::range(Expr e, Loop loop) {
  const Node &node = (*this)[e];
  if (std::optional<int64_t> value = asConstant(e))
    return bitsOf(*value, node.width);
  if (auto known = ranges.find({e, loop}); known != ranges.end())
    return known->second;
  ConstantRange result = rangeFromParts(e, loop);
  // Intervals lose the link between a start and a count that both vary.
  if (node.kind == Kind::Sum && node.terms.size() > 1)
    result = result.intersectWith(rangeFromExtremes(e, loop));
  // What is `sign * other` plus a constant has a range that follows from that of `other`.
  Term ourself = {e};
  ArrayRef<Term> a = node.kind == Kind::Sum ? node.terms : ArrayRef(ourself);
  auto offsetFrom = [&](Expr other, int64_t sign) -> std::optional<APInt> {
    const Node &theirs = (*this)[other];
    Term theirself = {other};
    ArrayRef<Term> b = theirs.kind == Kind::Sum ? theirs.terms : ArrayRef(theirself);
    auto match = [&](Term x, Term y) {
      return x.operand == y.operand && uint64_t(x.factor) == uint64_t(y.factor) * sign;
    };
    if (!std::ranges::equal(a, b, match))
      return std::nullopt;
    return bitsOf(node.constant - uint64_t(theirs.constant) * sign, node.width);
  };
  auto narrow = [&](Expr subject, llvm::function_ref<ConstantRange()> allowed) {
    if ((*this)[subject].latest != node.latest)
      return;
    if (std::optional<APInt> offset = offsetFrom(subject, 1))
      result = result.intersectWith(allowed().add(*offset));
    else if (std::optional<APInt> mirror = offsetFrom(subject, -1))
      result = result.intersectWith(ConstantRange(*mirror).sub(allowed()));
  };
  for (const Guard &guard : guards(loop)) {
    if (width(guard.a) != node.width)
      continue;
    IntPredicate p = guard.predicate;
    narrow(guard.a, [&] { return satisfyingRange(p, rangeFromParts(guard.b, Loop())); });
    narrow(guard.b, [&] { return satisfyingRange(swapped(p), rangeFromParts(guard.a, Loop())); });
    if (node.terms.size() > 1 && !holdsFor(p, Equal) && !asConstant(guard.b)) {
      if (!guard.gap)
        guard.gap = subtract(guard.a, guard.b);
      narrow(guard.gap, [&] { return ConstantRange(APInt::getZero(node.width)).inverse(); });
    }
  }
  // Guards that contradict each other stand before code that never runs.
  if (result.isEmptySet())
    result = ConstantRange::getFull(node.width);
  if (searchesUnderWay == 0)
    ranges.try_emplace({e, loop}, result);
  return result;
}

/// For `p` that is less, or less or equal, and a guard that is written the same way round.
bool ScalarEvolution::followsFromGuard(const Guard &guard, IntPredicate p, Expr a, Expr b, Loop loop) {
  IntPredicate known = guard.predicate;
  if (guard.a != a && guard.b != b)
    return false;
  if (!shareOrder(known, p)) {
    if (!range(guard.a, loop).isAllNonNegative() || !range(guard.b, loop).isAllNonNegative())
      return false;
    known = withSign(known, isSigned(p));
  }
  if (guard.a == a && guard.b == b)
    return implies(known, p) == true;
  if (!isEquality(p) && implies(known, p) == true && searchesUnderWay < MaxSearchDepth) {
    llvm::SaveAndRestore search(searchesUnderWay, MaxSearchDepth);
    IntPredicate atMost = predicateOf(Less | Equal, isSigned(p));
    if (guard.a == a ? isKnown(atMost, guard.b, b, loop) : isKnown(atMost, a, guard.a, loop))
      return true;
  }
  // x < y leaves room for x + 1 <= y, and for x <= y - 1.
  return outcomes(known) == Less && outcomes(p) == (Less | Equal) &&
         ((guard.b == b && add(guard.a, 1) == a) || (guard.a == a && add(guard.b, -1) == b));
}

bool ScalarEvolution::followsFromGuards(IntPredicate p, Expr a, Expr b, Loop loop) {
  for (Guard guard : guards(loop)) {
    if (isEquality(guard.predicate) && !isEquality(p))
      continue;
    // A counter may have been widened since the guard was made.
    auto canExtend = [&](Value v) {
      return !fn->is(v, Op::None) && fn->type(v).isInteger() && !fn->isConstant(v);
    };
    if (width(guard.a) < width(a) && canExtend(guard.left) && canExtend(guard.right)) {
      guard.a = extend(guard.left, width(a), isSigned(guard.predicate));
      guard.b = extend(guard.right, width(a), isSigned(guard.predicate));
    }
    if (width(guard.a) == width(a) && guard.b &&
        (followsFromGuard(guard, p, a, b, loop) ||
         followsFromGuard({swapped(guard.predicate), guard.b, guard.a}, p, a, b, loop)))
      return true;
  }
  return false;
}

/// For `p` that is less, or less or equal: a minimum is below what one operand is below, and so on.
bool ScalarEvolution::followsFromOperands(IntPredicate p, Expr a, Expr b, Loop loop) {
  if (searchesUnderWay > MaxSearchDepth)
    return false;
  llvm::SaveAndRestore search(searchesUnderWay, searchesUnderWay + 1);
  // x - 1 is less than x, unless it wraps.
  if (const Node &node = (*this)[a]; node.constant == -1 && node.terms.size() == 1) {
    Expr x = add(a, 1);
    APInt lowest = isSigned(p) ? APInt::getSignedMinValue(node.width) : APInt::getZero(node.width);
    if (!range(x, loop).contains(lowest) && isKnown(predicateOf(Less | Equal, isSigned(p)), x, b, loop))
      return true;
  }
  auto anyOperand = [&](Expr e, Kind kind, auto test) {
    return (*this)[e].kind == kind && llvm::any_of((*this)[e].terms, test);
  };
  return anyOperand(a, isSigned(p) ? Kind::SMin : Kind::UMin,
                    [&](Term x) { return isKnown(p, x.operand, b, loop); }) ||
         anyOperand(b, isSigned(p) ? Kind::SMax : Kind::UMax,
                    [&](Term y) { return isKnown(p, a, y.operand, loop); });
}

bool ScalarEvolution::isKnown(IntPredicate p, Expr a, Expr b, Loop loop) {
  if (!a || !b)
    return false;
  if (a == b)
    return holdsFor(p, Equal);
  if (holdsFor(p, Greater) && !isEquality(p))
    return isKnown(swapped(p), b, a, loop);
  if (std::optional<bool> outcome = decide(p, range(a, loop), range(b, loop)))
    return *outcome;
  return followsFromGuards(p, a, b, loop) || (!isEquality(p) && followsFromOperands(p, a, b, loop));
}

Expr ScalarEvolution::extend(Expr e, unsigned bits, bool isSigned, Loop loop) {
  if (!e || width(e) >= bits || asConstant(e))
    return resize(e, bits, isSigned ? Kind::SExt : Kind::ZExt);
  const Node &node = (*this)[e];
  if (node.kind == Kind::Counter && tripCount(node.loop).maximum <= llvm::maxUIntN(node.width - isSigned))
    return counter(node.loop, bits);
  if (node.kind == Kind::Sum) {
    // The sum of the extended terms agrees with `e` in the low bits, so it is the answer if it fits them.
    Expr wide = constant(bits, node.constant);
    for (auto [operand, factor] : node.terms)
      wide = add(wide, extend(operand, bits, isSigned && !(*this)[operand].loop, loop), factor);
    ConstantRange all = ConstantRange::getFull(node.width);
    if (wide && (isSigned ? all.signExtend(bits) : all.zeroExtend(bits)).contains(range(wide, loop)))
      return wide;
    Loop home = forest->loopOf(node.latest);
    if (home && loop && forest->contains(home, loop) && extremes(e, home, isSigned)) {
      Affine motion = asAffine(e, home);
      return add(extend(motion.start, bits, isSigned, loop), counter(home, bits), *asConstant(motion.step));
    }
  }
  // One spelling for what has the same value under both extensions, whichever loop asks.
  return resize(e, bits, isSigned && !range(e, Loop()).isAllNonNegative() ? Kind::SExt : Kind::ZExt);
}

} // namespace hone
