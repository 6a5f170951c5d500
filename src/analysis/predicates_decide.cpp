// Decides compares from the facts: first by what is known about the order of the same two values, then by
// ranges.
#include "analysis/predicates.h"

#include "ir/address.h"
#include "simplify/compare.h"
#include "simplify/known_bits.h"

namespace hone {

namespace {

/// How many of the newest facts about a value are read.
constexpr unsigned MaxFactsRead = 12;
/// How far, and through how many values in all, a range is traced.
constexpr unsigned MaxRangeDepth = 3, MaxRangeSteps = 16;
/// For how many facts of one query the range of a bound that is no constant is computed.
constexpr unsigned MaxVariableBounds = 4;
/// The largest join that is looked through, and how many edges are followed back from it.
constexpr unsigned MaxJoinEdges = 8, MaxPathLength = 3;

constexpr auto AnyFloatOutcome = static_cast<unsigned>(FloatPredicate::True);

/// Whether a predicate holds, given the outcomes that are `possible`.
std::optional<bool> verdict(unsigned predicate, unsigned possible) {
  if ((possible & ~predicate) == 0)
    return true;
  if ((possible & predicate) == 0)
    return false;
  return std::nullopt;
}

using RangeOperation = ConstantRange (ConstantRange::*)(const ConstantRange &) const;

RangeOperation rangeOperation(Op op) {
  switch (op) {
    // clang-format off
  case Op::UDiv: return &ConstantRange::udiv;
  case Op::URem: return &ConstantRange::urem;
  case Op::SRem: return &ConstantRange::srem;
  case Op::Shl:  return &ConstantRange::shl;
  case Op::LShr: return &ConstantRange::lshr;
  case Op::AShr: return &ConstantRange::ashr;
  case Op::And:  return &ConstantRange::binaryAnd;
  case Op::Or:   return &ConstantRange::binaryOr;
  case Op::SMin: return &ConstantRange::smin;
  case Op::SMax: return &ConstantRange::smax;
  case Op::UMin: return &ConstantRange::umin;
  case Op::UMax: return &ConstantRange::umax;
  default:       return nullptr;
    // clang-format on
  }
}

} // namespace

template <typename Visit> void Predicates::forEachFact(Value v, Visit visit) const {
  uint32_t at = newest.get(v);
  for (unsigned read = 0; at != 0 && read < MaxFactsRead; ++read, at = facts[at].previous)
    if (Relation fact = facts[at]; !fn->is(fact.other, Op::None))
      visit(fact);
}

std::optional<bool> Predicates::decideByOrder(const Operation &compare, Value a, Value b) const {
  bool floats = compare.op == Op::FCmp;
  unsigned possible = floats ? AnyFloatOutcome : unsigned{AnyOutcome};
  bool askedSigned = isSigned(compare.intPredicate());
  Value same = representative(b);
  forEachFact(a, [&](const Relation &fact) {
    if (fact.offset || (fact.other != b && representative(fact.other) != same))
      return;
    auto known = IntPredicate(fact.predicate);
    if (floats || isEquality(known) || isSigned(known) == askedSigned)
      possible &= fact.predicate;
    else if (!holdsFor(known, Equal))
      possible &= ~Equal; // All that an order of the other signedness says.
  });
  return verdict(compare.detail, possible);
}

bool Predicates::isNonNull(Value pointer) const {
  bool found = false;
  forEachFact(pointer, [&](const Relation &fact) {
    auto p = IntPredicate(fact.predicate);
    found |= p == IntPredicate::Ugt || (p == IntPredicate::Ne && fn->isZero(fact.other));
  });
  return found;
}

ConstantRange Predicates::complete(Value v, const MaybeRange &narrowed) const {
  if (fn->is(v, Op::Int))
    return fn->bits(v);
  ConstantRange anywhere = rangeOf(*fn, v, trust());
  return narrowed ? narrowed->intersectWith(anywhere) : anywhere;
}

/// Each operand is narrowed by the test on its own edge alone: the facts here may be about a later round of a
/// loop.
Predicates::MaybeRange Predicates::rangeOfPhi(Value phi) {
  unsigned count = fn->operandCount(phi);
  if (count > MaxJoinEdges)
    return std::nullopt;
  ConstantRange all = ConstantRange::getEmpty(fn->type(phi).width());
  for (unsigned index = 0; index < count && !all.isFullSet(); ++index) {
    Value v = fn->operand(phi, index);
    if (v == phi)
      continue;
    ConstantRange one = complete(v, std::nullopt);
    Edge e = fn->incoming(fn->block(phi))[index];
    Value branch = fn->terminator(fn->source(e));
    Value test = fn->is(branch, Op::Branch) ? fn->operand(branch, 0) : Value();
    if (fn->is(test, Op::ICmp) && fn->operand(test, 0) == v) {
      IntPredicate p = fn->operation(test).intPredicate();
      one = one.intersectWith(satisfyingRange(fn->outgoingIndex(e) == 0 ? p : inverse(p),
                                              complete(fn->operand(test, 1), std::nullopt)));
    }
    all = all.unionWith(one);
  }
  return all.isFullSet() ? MaybeRange() : all;
}

Predicates::MaybeRange Predicates::rangeFromOperands(Value v, unsigned depth) {
  Op op = fn->op(v);
  if (op == Op::Phi)
    return rangeOfPhi(v);
  if (op == Op::ZExt || op == Op::SExt || op == Op::Trunc) {
    Value source = operand(v, 0);
    MaybeRange narrowed = narrowedRange(source, depth);
    if (!narrowed)
      return std::nullopt;
    ConstantRange whole = complete(source, narrowed);
    unsigned width = fn->type(v).width();
    return op == Op::SExt ? whole.signExtend(width) : whole.zextOrTrunc(width);
  }
  RangeOperation apply = rangeOperation(op);
  bool mayWrap = op == Op::Add || op == Op::Sub || op == Op::Mul;
  if (!apply && !mayWrap && op != Op::Select)
    return std::nullopt;
  Value a = operand(v, op == Op::Select ? 1 : 0), b = operand(v, op == Op::Select ? 2 : 1);
  MaybeRange narrowedA = narrowedRange(a, depth), narrowedB = narrowedRange(b, depth);
  if (!narrowedA && !narrowedB)
    return std::nullopt;
  ConstantRange left = complete(a, narrowedA), right = complete(b, narrowedB);
  if (op == Op::Select)
    return left.unionWith(right);
  if (mayWrap)
    return arithmeticRange(op, trust() == Trust::Full ? fn->flags(v) : Flags(), left, right);
  return (left.*apply)(right);
}

/// What the facts add to `rangeOf`. Mostly that is nothing, and then no range is ever computed.
Predicates::MaybeRange Predicates::narrowedRange(Value v, unsigned depth) {
  if (fn->isConstant(v) || stepsLeft == 0)
    return std::nullopt;
  --stepsLeft;
  MaybeRange result = depth != 0 ? rangeFromOperands(v, depth - 1) : std::nullopt;
  SmallVector<Value, MaxFactsRead> excluded;
  forEachFact(v, [&](const Relation &fact) {
    auto p = IntPredicate(fact.predicate);
    if (p == IntPredicate::Ne) {
      if (fn->is(fact.other, Op::Int))
        excluded.push_back(fact.other);
      return;
    }
    if (!fn->isConstant(fact.other)) {
      if (boundsLeft == 0)
        return;
      --boundsLeft;
    }
    MaybeRange other = depth != 0 ? narrowedRange(fact.other, 0) : std::nullopt;
    ConstantRange allowed = satisfyingRange(p, complete(fact.other, other));
    if (fact.offset)
      allowed = allowed.subtract(fn->bits(fact.offset));
    result = result ? result->intersectWith(allowed) : allowed;
  });
  if (excluded.empty())
    return result;
  // A value can only be cut from the end of a range, so these come last, and oldest first.
  ConstantRange cut = complete(v, result);
  for (Value constant : llvm::reverse(excluded))
    cut = cut.difference(fn->bits(constant));
  return cut;
}

void Predicates::startQuery() {
  stepsLeft = MaxRangeSteps;
  boundsLeft = MaxVariableBounds;
}

ConstantRange Predicates::range(Value v) {
  startQuery();
  ConstantRange narrowed = complete(v, narrowedRange(v, MaxRangeDepth));
  // Facts contradict each other only in code that never runs.
  return narrowed.isEmptySet() ? complete(v, std::nullopt) : narrowed;
}

std::optional<bool> Predicates::decide(const Operation &compare, Value a, Value b) {
  Type type = fn->type(a);
  if (!type.isPrimitive() || type.isVector())
    return std::nullopt;
  if (knowsAbout(a) || knowsAbout(b)) {
    Operation mirrored = compare;
    mirrored.detail = static_cast<uint8_t>(swapped(compare.floatPredicate()));
    if (std::optional<bool> known = decideByOrder(compare, a, b))
      return known;
    if (std::optional<bool> known = decideByOrder(mirrored, b, a))
      return known;
  }
  if (type.isFloat())
    return std::nullopt;

  IntPredicate p = compare.intPredicate();
  if (type.isPointer()) {
    if (!isEquality(p) || !fn->isZero(b))
      return std::nullopt;
    for (unsigned step = 0; step <= MaxRangeDepth; ++step, a = fn->operand(a, 0)) {
      if (isNonNull(a))
        return p == IntPredicate::Ne;
      if (!fn->is(a, Op::PtrAdd) || trust() != Trust::Full || !fn->flags(a).has(Flag::InBounds) ||
          !nullIsInvalid(*fn, type))
        break;
    }
    return std::nullopt;
  }

  startQuery();
  MaybeRange left = narrowedRange(a, MaxRangeDepth), right = narrowedRange(b, MaxRangeDepth);
  if (!left && !right)
    return std::nullopt;
  return hone::decide(p, complete(a, left), complete(b, right));
}

/// Assumes `e`, and the edges that must have been taken between `top` and it.
void Predicates::assumePathTo(Edge e, Block top) {
  SmallVector<Edge, MaxPathLength> path = {e};
  for (Block b = fn->source(e); path.size() < MaxPathLength && b != top && fn->onlyPredecessor(b);
       b = fn->onlyPredecessor(b))
    path.push_back(fn->incoming(b)[0]);
  for (Edge taken : llvm::reverse(path))
    assumeEdge(taken);
}

std::optional<bool> Predicates::decideAtJoin(const Operation &compare, Value a, Value b, Block join,
                                             const Dominators &tree) {
  size_t count = fn->incoming(join).size();
  if (count < 2 || count > MaxJoinEdges || fn->type(a).isVector())
    return std::nullopt;
  auto isOwnPhi = [&](Value v) { return fn->is(v, Op::Phi) && fn->block(v) == join; };
  for (Value v : {a, b})
    if (Block home = fn->block(v);
        home && !isOwnPhi(v) && (!tree.contains(home) || tree.dominates(join, home)))
      return std::nullopt;
  // A back edge speaks of the round before, and the facts here speak of this one.
  for (Edge e : fn->incoming(join))
    if (!tree.contains(fn->source(e)) || tree.dominates(join, fn->source(e)))
      return std::nullopt;

  std::optional<bool> agreed;
  for (size_t index = 0; index < count; ++index) {
    auto onEdge = [&](Value v) { return isOwnPhi(v) ? operand(v, index) : v; };
    unsigned before = mark();
    assumePathTo(fn->incoming(join)[index], tree.parent(join));
    std::optional<bool> result = decide(compare, onEdge(a), onEdge(b));
    if (!result && (isOwnPhi(a) || isOwnPhi(b) || equalTo(a) || equalTo(b))) {
      Value folded = simplify(*fn, compare, {representative(onEdge(a)), representative(onEdge(b))}, trust());
      if (fn->is(folded, Op::Int))
        result = !fn->isZero(folded);
    }
    rewind(before);
    if (!result || (agreed && agreed != result))
      return std::nullopt;
    agreed = result;
  }
  return agreed;
}

} // namespace hone
