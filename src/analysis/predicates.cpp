// Turns conditions into facts. predicates_decide.cpp draws the conclusions.
#include "analysis/predicates.h"

#include "ir/address.h"
#include "simplify/compare.h"

#include "llvm/ADT/APFloat.h"

namespace hone {

namespace {

/// How deep a condition is taken apart.
constexpr unsigned MaxConditionDepth = 5;
/// How many cases the default edge of a switch rules out.
constexpr unsigned MaxExcludedCases = 8;
constexpr unsigned MaxEqualityChain = 4;
constexpr unsigned MaxAddressSteps = 4;

/// Whether only these very bits compare equal to the constant.
bool hasOneSpelling(const Function &fn, Value constant) {
  Type type = fn.type(constant);
  if (!fn.is(constant, Op::Float) || type.floatFormat() == FloatFormat::DoubleDouble)
    return false;
  llvm::APFloat value(type.floatSemantics(), fn.bits(constant));
  return value.isNormal() || value.isInfinity();
}

template <typename Predicate> uint8_t code(Predicate p) { return static_cast<uint8_t>(p); }

} // namespace

void Predicates::reset(Function &function, const SideTable<Value, Value> *leaderTable) {
  if (facts.empty())
    facts.emplace_back();
  rewind(1);
  fn = &function;
  leaders = leaderTable;
  booleans = {};
}

void Predicates::push(Relation fact) {
  if (fn->isConstant(fact.subject))
    return;
  uint32_t &head = newest[fact.subject];
  fact.previous = head;
  if (!fact.equal)
    fact.equal = facts[head].equal;
  head = facts.size();
  facts.push_back(fact);
}

Value Predicates::followEqualities(Value v) const {
  Value found;
  for (unsigned step = 0; step < MaxEqualityChain; ++step) {
    v = facts[newest.get(v)].equal;
    if (fn->is(v, Op::None))
      break;
    found = v;
  }
  return found;
}

Value Predicates::representative(Value v) const {
  Value equal = equalTo(v);
  return equal ? equal : v;
}

void Predicates::assumeEdge(Edge e) {
  Value terminator = fn->terminator(fn->source(e));
  unsigned index = fn->outgoingIndex(e);
  if (fn->is(terminator, Op::Branch)) {
    assume(fn->operand(terminator, 0), index == 0);
  } else if (fn->is(terminator, Op::Switch)) {
    Value tested = operand(terminator, 0);
    if (index != 0)
      return assumeIntegers(IntPredicate::Eq, tested, fn->operand(terminator, index), MaxConditionDepth);
    unsigned limit = std::min(fn->operandCount(terminator), MaxExcludedCases + 1);
    for (unsigned excluded = 1; excluded < limit; ++excluded)
      assumeIntegers(IntPredicate::Ne, tested, fn->operand(terminator, excluded), MaxConditionDepth);
  }
}

void Predicates::assume(Value condition, bool holds) {
  assumeCondition(leaderOf(condition), holds, MaxConditionDepth);
}

void Predicates::assumeCondition(Value condition, bool holds, unsigned depth) {
  if (fn->isConstant(condition))
    return;
  if (!booleans[holds])
    booleans[holds] = fn->constBool(holds);
  if (Value equal = equalTo(condition); equal && depth != 0)
    assumeCondition(equal, holds, depth - 1);
  assumeConstant(condition, booleans[holds], /*mayBePoison=*/false);
  if (depth-- == 0)
    return;

  Operation what = fn->operation(condition);
  switch (what.op) {
  case Op::ICmp:
    return assumeIntegers(holds ? what.intPredicate() : inverse(what.intPredicate()), operand(condition, 0),
                          operand(condition, 1), depth);
  case Op::FCmp:
    return assumeFloats(holds ? what.floatPredicate() : inverse(what.floatPredicate()), operand(condition, 0),
                        operand(condition, 1));
  case Op::Xor:
    return assumeIntegers(holds ? IntPredicate::Ne : IntPredicate::Eq, operand(condition, 0),
                          operand(condition, 1), depth);
  case Op::And:
  case Op::Or:
    if (holds == (what.op == Op::And))
      for (unsigned side : {0, 1})
        assumeCondition(operand(condition, side), holds, depth);
    return;
  case Op::Select:
    // An arm that is the wrong constant was not chosen.
    for (unsigned arm : {1, 2})
      if (Value v = operand(condition, arm); fn->is(v, Op::Int) && fn->isZero(v) == holds) {
        assumeCondition(operand(condition, 0), arm == 2, depth);
        return assumeCondition(operand(condition, 3 - arm), holds, depth);
      }
    return;
  case Op::Trunc: {
    Value wide = operand(condition, 0);
    if (trust() == Trust::Full && what.flags.has(Flag::NoUnsignedWrap))
      assumeIntegers(IntPredicate::Eq, wide, fn->constInt(fn->type(wide), holds), depth);
    else if (holds)
      assumeIntegers(IntPredicate::Ne, wide, fn->zero(fn->type(wide)), depth);
    return;
  }
  default:
    return;
  }
}

void Predicates::assumeIntegers(IntPredicate p, Value a, Value b, unsigned depth) {
  if (fn->isConstant(a)) {
    std::swap(a, b);
    p = swapped(p);
  }
  if (fn->isConstant(a) || a == b || fn->isUndefOrPoison(b))
    return;
  bool testsEquality = isEquality(p) && fn->is(b, Op::Int);
  if (testsEquality && fn->type(a).isBoolean())
    return assumeCondition(a, fn->isZero(b) == (p == IntPredicate::Ne), depth);

  if (p == IntPredicate::Eq) {
    joinClasses(a, b, depth);
  } else {
    push({a, b, {}, code(p)});
    push({b, a, {}, code(swapped(p))});
  }
  if (!fn->is(b, Op::Int) || depth == 0)
    return;

  // What the compare says about the value that `a` is made of.
  Op op = fn->op(a);
  if (op == Op::ZExt || op == Op::SExt) {
    Value narrow = operand(a, 0);
    APInt bound = fn->bits(b);
    unsigned width = fn->type(narrow).width();
    if (op == Op::SExt ? bound.isSignedIntN(width) : bound.isIntN(width)) {
      // Both sides of a compare with a zero extension are non-negative.
      IntPredicate narrowed = op == Op::ZExt ? withSign(p, false) : p;
      assumeIntegers(narrowed, narrow, fn->constInt(fn->type(narrow), bound.trunc(width)), depth - 1);
    }
  } else if (op == Op::Add && fn->is(operand(a, 1), Op::Int)) {
    Value offset = operand(a, 1);
    if (isEquality(p))
      assumeIntegers(p, operand(a, 0), fn->constInt(fn->type(a), fn->bits(b) - fn->bits(offset)), depth - 1);
    else
      push({operand(a, 0), b, offset, code(p)});
  } else if (op == Op::Or && p == IntPredicate::Eq && fn->isZero(b)) {
    for (unsigned side : {0, 1})
      assumeIntegers(p, operand(a, side), b, depth - 1);
  }
}

void Predicates::joinClasses(Value a, Value b, unsigned depth) {
  // The class that gives way has no constant, and the higher id. But a counter never stands for its limit,
  // which would make what follows a loop wait for it.
  auto rank = [&](Value v) {
    return std::pair((fn->is(v, Op::Add) || fn->is(v, Op::PtrAdd)) && fn->is(fn->operand(v, 0), Op::Phi), v);
  };
  Value younger = representative(a), older = representative(b);
  if (fn->isConstant(younger) || (!fn->isConstant(older) && rank(younger) < rank(older)))
    std::swap(younger, older);
  if (younger == older)
    return;
  if (fn->type(younger).isBoolean() && fn->is(older, Op::Int))
    return assumeCondition(younger, !fn->isZero(older), depth);
  push({younger, older, {}, code(IntPredicate::Eq), 0, older});
}

void Predicates::assumeFloats(FloatPredicate p, Value a, Value b) {
  if (fn->isUndefOrPoison(a) || fn->isUndefOrPoison(b))
    return;
  auto substitute = [&](Value v) { return p == FloatPredicate::Oeq && hasOneSpelling(*fn, v) ? v : Value(); };
  push({a, b, {}, code(p), 0, substitute(b)});
  push({b, a, {}, code(swapped(p)), 0, substitute(a)});
}

void Predicates::assumeNonNull(Value pointer) {
  // An address that is in bounds of null is null or poison, so the fact is best kept about the base.
  if (trust() == Trust::Full && nullIsInvalid(*fn, fn->type(pointer)))
    for (unsigned step = 0;
         step < MaxAddressSteps && fn->is(pointer, Op::PtrAdd) && fn->flags(pointer).has(Flag::InBounds);
         ++step)
      pointer = fn->operand(pointer, 0);
  pointer = leaderOf(pointer);
  if (!fn->isConstant(pointer) && !fn->is(pointer, Op::Alloca) && !isNonNull(pointer))
    push({pointer, fn->zero(fn->type(pointer)), {}, code(IntPredicate::Ne)});
}

} // namespace hone
