// Selects that are logic, extensions, minima and other intrinsics. A select hides the poison of the side that
// it does not pick, and most other instructions do not.
#include "ir/address.h"
#include "transform/combine/combiner.h"

namespace hone {

using enum IntPredicate;

namespace {

/// How deep an expression for a three-way comparison may be.
constexpr unsigned MaxOrderingDepth = 3;

/// Evaluates an expression that depends on nothing but how `x` compares with `y`.
struct Ordering {
  Term x, y;
  std::optional<bool> isSignedOrder;

  std::optional<APInt> valueFor(Term v, Outcome outcome, unsigned depth = 0) {
    if (v.isInt())
      return v.bits();
    if (std::optional<IntPredicate> p = predicateOn(v, x, y)) {
      if (!isEquality(*p) && std::exchange(isSignedOrder, isSigned(*p)) == !isSigned(*p))
        return std::nullopt;
      return APInt(1, holdsFor(*p, outcome));
    }
    if (depth == MaxOrderingDepth || !(v.is(Op::Select) || v.isExtension() || v.is(Op::Sub)))
      return std::nullopt;
    std::optional<APInt> first = valueFor(v[0], outcome, depth + 1);
    if (!first)
      return std::nullopt;
    if (v.isExtension())
      return v.is(Op::ZExt) ? first->zext(v.width()) : first->sext(v.width());
    std::optional<APInt> second =
        valueFor(v[v.is(Op::Select) && first->isZero() ? 2 : 1], outcome, depth + 1);
    return second && v.is(Op::Sub) ? *first - *second : second;
  }
};

} // namespace

/// x < y ? -1 : x > y → x <=> y, however it is written
Value Combiner::threeWayCompare(Term condition) {
  if (!condition.is(Op::ICmp) || !condition[0].type().isInteger() || !type.isInteger() || type.isBoolean())
    return {};
  Ordering ordering = {condition[0], condition[1]};
  std::optional<APInt> less = ordering.valueFor(inst, Less),
                       equal = less ? ordering.valueFor(inst, Equal) : less;
  if (!equal || !equal->isZero() || !less->abs().isOne() || ordering.valueFor(inst, Greater) != -*less ||
      !ordering.isSignedOrder)
    return {};
  return builder.build(Operation::of(*ordering.isSignedOrder ? Op::SCmp : Op::UCmp, type),
                       {condition[less->isOne()], condition[!less->isOne()]});
}

Value Combiner::swapArms(Value oppositeCondition) {
  if (std::optional<float> chance = fn.chance(inst[0]))
    fn.setChance(oppositeCondition, 1 - *chance);
  // Its hint would now be the wrong way round.
  if (!fn.notes(inst).unpredictable)
    fn.setNotes(inst, {});
  return edit(inst.operation(), {oppositeCondition, inst[2], inst[1]});
}

/// For a select of booleans by as many.
Value Combiner::selectToLogic(Term condition, Term a, Term b) {
  // c ? c : x → c || x;  c ? x : c → c && x
  if (a == condition || b == condition)
    return editOperand(a == condition ? 1 : 2, constant(a == condition));
  // c ? false : true → ~c
  if (a.isZero() && b.isOne())
    return builder.bitwiseNot(condition);
  if (bool isAnd = b.isZero(); isAnd || a.isOne()) {
    Term second = isAnd ? a : b;
    if (Value joined = joinConditions(isAnd, condition, second))
      return joined;
    // c && x → c & x, if x brings no poison of its own
    return poisonImplies(fn, second, condition) ? make(isAnd ? Op::And : Op::Or, condition, second) : Value();
  }
  // c ? false : x → ~c && x;  c ? x : true → ~c || x
  if ((a.isZero() || b.isOne()) && isFreeToInvert(condition))
    return swapArms(invert(condition));
  return {};
}

/// `inst` is `x p y ? a : b`.
Value Combiner::selectToIntrinsic(IntPredicate p, Term x, Term y, Term a, Term b) {
  bool isBelow = holdsFor(p, Less);
  // x < C ? max(x, B) : C → min(max(x, B), C), if B < C
  bool clamps = isMinMax(a.op()) && a[0] == x && a[1].isInt() && b.isInt() && !isEquality(p) &&
                isSigned(pickingPredicate(a.op())) == isSigned(p) &&
                holdsFor(pickingPredicate(a.op()), Less) != isBelow && holds(p, a.rightBits(), b.bits());
  if ((a == x || clamps) && !isEquality(p)) {
    // x < y ? x : y → min(x, y);  x < C ? x : C - 1 → min(x, C - 1)
    auto isSameTest = [&] {
      return satisfyingRange(p, y.bits()) ==
             satisfyingRange(predicateOf(outcomes(p) ^ Equal, isSigned(p)), b.bits());
    };
    if (b == y || (b.isInt() && y.isInt() && isSameTest()))
      return make(isSigned(p) ? (isBelow ? Op::SMin : Op::SMax) : (isBelow ? Op::UMin : Op::UMax), a, b);
  }
  // x != 0 ? x : 1 → umax(x, 1)
  if (p == Ne && a == x && y.isZero() && b.isOne())
    return make(Op::UMax, x, b);
  // x < 0 ? -x : x → |x|. Either side will do for 0.
  if (isSigned(p) && isBelow && b == x && a.negationOf() == x &&
      (y.isZero() || (p == Slt ? y.isOne() : y.isAllOnes())))
    return builder.build(Operation::of(Op::Abs, type), {x, fn.constBool(a.has(Flag::NoSignedWrap))});
  // x > y ? x - y : 0 → x -sat y
  if ((p == Ugt || p == Uge) && b.isZero() && a.is(Op::Sub) && a[0] == x && a[1] == y)
    return make(Op::USubSat, x, y);
  if (b.isZero() && y.isInt() && a.isByInt(Op::Add) && a[0] == x) {
    ConstantRange taken = satisfyingRange(p, y.bits());
    if (taken == satisfyingRange(Ugt, -a.rightBits()) || taken == satisfyingRange(Uge, -a.rightBits()))
      return make(Op::USubSat, x, -a.rightBits());
  }
  // y + z < y ? -1 : y + z → y +sat z
  if (Term z = p == Ult && a.isAllOnes() && b == x ? x.otherOperand(Op::Add, y) : x.none())
    return make(Op::UAddSat, y, z);
  return {};
}

Value Combiner::selectOfAlike(Term condition, Term a, Term b) {
  // c ? x + C : x → x + (c ? C : 0)
  for (auto [changed, x] : {std::pair(a, b), std::pair(b, a)})
    if ((changed.isByInt(Op::Add) || changed.isByInt(Op::Or) || changed.isByInt(Op::Xor)) &&
        changed[0] == x && changed.once()) {
      Value step = changed[1], zero = constant(0);
      return make(changed.op(), x,
                  x == b ? builder.select(condition, step, zero) : builder.select(condition, zero, step),
                  changed.flags());
    }
  // c ? f(x, z) : f(y, z) → f(c ? x : y, z)
  Op inner = a.op();
  if (!a.operation().sameWork(b.operation()) || !a.once() || !b.once() || isDivision(inner) ||
      !(isBinary(inner) || a.isExtension() || inner == Op::PtrAdd))
    return {};
  // Two constant offsets stay apart, so that the members which they name can still go to registers.
  if (inner == Op::PtrAdd && (a[0] != b[0] || (a[1].isInt() && b[1].isInt())))
    return {};
  SmallVector<Value, 2> operands(fn.operands(a));
  unsigned differing = operands.size() == 2 && a[0] == b[0];
  if ((operands.size() == 2 && a[1 - differing] != b[1 - differing]) ||
      a[differing].type() != b[differing].type())
    return {};
  Operation merged = a.operation();
  merged.flags &= b.flags();
  operands[differing] = builder.select(condition, a[differing], b[differing]);
  return builder.build(merged, operands);
}

Value Combiner::select(Term condition, Term a, Term b) {
  // p == null ? null : p → p, which may access all that null may
  if (type.isPointer() && condition.is(Op::ICmp) && isEquality(condition.predicate()) &&
      condition[1].isZero()) {
    auto [ifNull, otherwise] = condition.predicate() == IntPredicate::Eq ? std::pair(a, b) : std::pair(b, a);
    if (ifNull.isZero() && otherwise == condition[0] && nullIsInvalid(fn, type))
      return otherwise;
  }
  bool isLanewise = condition.type() == type.withScalar(Type::boolean());
  // c ? (d ? x : y) : z → c ? x : z, if c implies d
  for (unsigned side : {1, 2})
    if (Term arm = inst[side]; arm.is(Op::Select))
      if (std::optional<bool> inner = impliedBy(condition, side == 1, arm[0]))
        return editOperand(side, arm[*inner ? 1 : 2]);
  if (condition.type() == type) {
    if (Value logic = selectToLogic(condition, a, b))
      return logic;
    if (a.isInt() || b.isInt())
      return {};
  }
  // ~c ? x : y → c ? y : x
  if (Term c = condition.notOf())
    return swapArms(c);
  // x < y ? x : y → minnum(x, y), without NaNs and signed zeros
  if (condition.is(Op::FCmp) && condition.has(Flag::NoNaNs) && inst.has(Flag::NoSignedZeros) && a != b &&
      condition.otherOperand(Op::FCmp, a) == b && isPlainFloat(fn, type)) {
    FloatPredicate p = condition.operation().floatPredicate();
    unsigned order = static_cast<unsigned>(condition[0] == a ? p : swapped(p)) & (Less | Greater);
    if (order == Less || order == Greater)
      return make(order == Less ? Op::MinNum : Op::MaxNum, a, b,
                  (inst.flags() & condition.flags()) | Flag::NoNaNs | Flag::NoSignedZeros);
  }
  if (!type.isIntegerOrVector() || !isLanewise)
    return selectOfAlike(condition, a, b);
  // c ? 1 : 0 → zext c;  c ? -1 : 0 → sext c
  if (b.isZero() && (a.isOne() || a.isAllOnes()))
    return builder.cast(a.isOne() ? Op::ZExt : Op::SExt, condition, type);
  if (a.isZero() && (b.isOne() || b.isAllOnes()) && isFreeToInvert(condition))
    return builder.cast(b.isOne() ? Op::ZExt : Op::SExt, invert(condition), type);
  if (condition.is(Op::ICmp) && condition[0].type() == type) {
    for (auto [p, x, y] : {std::tuple(condition.predicate(), condition[0], condition[1]),
                           std::tuple(swapped(condition.predicate()), condition[1], condition[0])}) {
      if (Value intrinsic = selectToIntrinsic(p, x, y, a, b))
        return intrinsic;
      if (Value intrinsic = selectToIntrinsic(inverse(p), x, y, b, a))
        return intrinsic;
    }
  }
  // overflows ? -1 : sum → x +sat y;  overflows ? 0 : difference → x -sat y
  if (condition.is(Op::ExtractValue) && b.is(Op::ExtractValue) && condition[0] == b[0] && b != condition &&
      !inst.isBoolean())
    if (Term check = b[0];
        check.is(Op::UAddOverflow) ? a.isAllOnes() : check.is(Op::USubOverflow) && a.isZero())
      return make(check.is(Op::UAddOverflow) ? Op::UAddSat : Op::USubSat, check[0], check[1]);
  if (Value ordering = a.isInt() != b.isInt() ? threeWayCompare(condition) : Value())
    return ordering;
  return selectOfAlike(condition, a, b);
}

} // namespace hone
