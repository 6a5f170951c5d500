// What is known about the size of an expression: interval arithmetic, narrowed by the branches that guard a
// loop.
#include "analysis/scalar_evolution.h"

#include "simplify/compare.h"

namespace hone {

namespace {

/// How far up the dominator tree guards are looked for, and how many are kept.
constexpr unsigned MaxGuardDistance = 24, MaxGuards = 12;

APInt bitsOf(int64_t value, unsigned width) {
  return APInt(width, value, /*isSigned=*/true, /*implicitTrunc=*/true);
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
        found.push_back({p, of(condition[0], where), of(condition[1], where)});
      } else if (condition.is(truth ? Op::And : Op::Or)) {
        conditions.append({{condition[0], truth}, {condition[1], truth}});
      } else if (condition.is(Op::Select) && (truth ? condition[2].isZero() : condition[1].isOne())) {
        conditions.append({{condition[0], truth}, {condition[truth ? 1 : 2], truth}});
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
      sum = sum.add(operand(index).multiply(bitsOf(node.terms[index].factor, bits)));
    return sum;
  }
  case Kind::Product: {
    ConstantRange product = operand(0);
    for (unsigned index = 1; index < node.terms.size(); ++index)
      product = product.multiply(operand(index));
    return product;
  }
  case Kind::Unknown:
    return fn->type(node.value).isInteger() ? rangeOf(*fn, node.value) : ConstantRange::getFull(bits);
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

ConstantRange ScalarEvolution::range(Expr e, Loop loop) {
  const Node &node = (*this)[e];
  ConstantRange result = rangeFromParts(e, loop);
  if (node.kind == Kind::Sum && node.terms.empty())
    return result;
  // How far `e` lies from an expression that differs from it by a constant alone.
  auto offsetFrom = [&](Expr other) -> std::optional<APInt> {
    auto split = [&](const Expr &x) {
      const Node &n = (*this)[x];
      return n.kind == Kind::Sum ? std::pair(n.constant, n.terms)
                                 : std::pair(int64_t{0}, SmallVector<Term, 2>{{x}});
    };
    auto ours = split(e), theirs = split(other);
    if (ours.second != theirs.second)
      return std::nullopt;
    return bitsOf(static_cast<uint64_t>(ours.first) - theirs.first, node.width);
  };
  for (const Guard &guard : guards(loop)) {
    if (width(guard.a) != node.width)
      continue;
    for (auto [p, subject, other] : {guard, Guard{swapped(guard.predicate), guard.b, guard.a}}) {
      if (std::optional<APInt> offset = offsetFrom(subject)) {
        ConstantRange allowed = satisfyingRange(p, rangeFromParts(other, Loop()));
        result = result.intersectWith(allowed.add(*offset));
      }
    }
  }
  // Guards that contradict each other stand before code that never runs.
  return result.isEmptySet() ? ConstantRange::getFull(node.width) : result;
}

/// For `p` that is less, or less or equal, and a guard that is written the same way round.
bool ScalarEvolution::followsFromGuard(const Guard &guard, IntPredicate p, Expr a, Expr b, Loop loop) {
  IntPredicate known = guard.predicate;
  if (!shareOrder(known, p)) {
    if (!range(guard.a, loop).isAllNonNegative() || !range(guard.b, loop).isAllNonNegative())
      return false;
    known = withSign(known, isSigned(p));
  }
  if (guard.a == a && guard.b == b)
    return implies(known, p) == true;
  // x < y leaves room for x + 1 <= y, and for x <= y - 1.
  return outcomes(known) == Less && outcomes(p) == (Less | Equal) &&
         ((guard.b == b && add(guard.a, 1) == a) || (guard.a == a && add(guard.b, -1) == b));
}

bool ScalarEvolution::isKnown(IntPredicate p, Expr a, Expr b, Loop loop) {
  if (!a || !b)
    return false;
  if (a == b)
    return holdsFor(p, Equal);
  if (holdsFor(p, Greater) && !isEquality(p))
    return isKnown(swapped(p), b, a, loop);
  for (const Guard &guard : guards(loop)) {
    if (width(guard.a) == width(a) &&
        (followsFromGuard(guard, p, a, b, loop) ||
         followsFromGuard({swapped(guard.predicate), guard.b, guard.a}, p, a, b, loop)))
      return true;
  }
  return decide(p, range(a, loop), range(b, loop)) == true;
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
  }
  // One spelling for what has the same value under both extensions, whichever loop asks.
  return resize(e, bits, isSigned && !range(e, Loop()).isAllNonNegative() ? Kind::SExt : Kind::ZExt);
}

} // namespace hone
