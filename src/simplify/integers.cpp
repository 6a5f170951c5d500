// The identities of integer arithmetic. The constant operand of a commutative operation is `b`.
#include "simplify/simplifier.h"

#include "ir/address.h"

namespace hone {

namespace {

bool areComplements(Term a, Term b) { return a.notOf() == b || b.notOf() == a; }

/// `v` as a value plus a constant.
std::pair<Term, APInt> splitAddend(Term v) {
  return v.isByInt(Op::Add) ? std::pair(v[0], v.rightBits()) : std::pair(v, APInt::getZero(v.width()));
}

} // namespace

Value Simplifier::add(Term a, Term b) {
  // x + 0 → x
  if (b.isZero())
    return a;
  // (x + C) + -C → x
  if (b.isInt() && a.isByInt(Op::Add) && a.rightBits() == -b.bits())
    return a[0];
  // (x - y) + y → x
  if (a.is(Op::Sub) && a[1] == b)
    return a[0];
  if (b.is(Op::Sub) && b[1] == a)
    return b[0];
  // x + ~x → -1
  return areComplements(a, b) ? constant(-1) : Value();
}

Value Simplifier::sub(Term a, Term b) {
  // x - 0 → x;  0 -nuw x → 0
  if (b.isZero() || (a.isZero() && has(Flag::NoUnsignedWrap)))
    return a;
  // (x + y) - y → x
  if (Term x = a.otherOperand(Op::Add, b))
    return x;
  // x - (x - y) → y
  if (b.is(Op::Sub) && b[0] == a)
    return b[1];
  // (x + C1) - (x + C2) → C1 - C2
  if (auto left = splitAddend(a), right = splitAddend(b); left.first == right.first)
    return fn.constInt(type, left.second - right.second);
  // address (p + C1) - address (p + C2) → C1 - C2
  if (a.is(Op::PtrToInt) && b.is(Op::PtrToInt) && type.isInteger() &&
      type.width() <= std::min(fn.types().indexType(a[0].type()).width(), 64U)) {
    BaseAndOffset left = stripConstantOffsets(fn, a[0]), right = stripConstantOffsets(fn, b[0]);
    if (left.hasSameBase(right))
      return constant(static_cast<int64_t>(static_cast<uint64_t>(left.offset) - right.offset));
  }
  return {};
}

Value Simplifier::mul(Term a, Term b) {
  // x * 0 → 0;  x * 1 → x
  if (b.isZero() || b.isOne())
    return b.isZero() ? b : a;
  // (x /exact y) * y → x
  for (auto [quotient, y] : {std::pair(a, b), std::pair(b, a)})
    if ((quotient.is(Op::UDiv) || quotient.is(Op::SDiv)) && has(quotient, Flag::Exact) && quotient[1] == y)
      return quotient[0];
  return {};
}

Value Simplifier::divide(Term a, Term b) {
  bool isSigned = op == Op::SDiv || op == Op::SRem, isRemainder = op == Op::URem || op == Op::SRem;
  auto result = [&](Value quotient, Value remainder) { return isRemainder ? remainder : quotient; };
  // x / 0 is undefined.
  if (b.isZero())
    return poison();
  // x / 1 → x;  0 / x → 0
  if (b.isOne() || a.isZero() || a.isBoolean())
    return result(a, constant(0));
  // x / x → 1
  if (a == b)
    return constant(isRemainder ? 0 : 1);
  // x %s -1 → 0
  if (op == Op::SRem && b.isAllOnes())
    return constant(0);
  // (x * y) / y → x, if the product does not wrap
  if (Term x = a.otherOperand(Op::Mul, b); x && has(a, noWrap(isSigned)))
    return result(x, constant(0));
  // x / y → 0, if x is the smaller
  bool isSmaller = a.is(isSigned ? Op::SRem : Op::URem) && a[1] == b;
  if (!isSmaller && b.isInt())
    isSmaller = isSigned ? range(a).abs().getUnsignedMax().ult(b.bits().abs())
                         : range(a).getUnsignedMax().ult(b.bits());
  return isSmaller ? result(constant(0), a) : Value();
}

Value Simplifier::shift(Term a, Term b) {
  // x << 0 → x;  0 << x → 0;  -1 >>s x → -1
  if (b.isZero() || a.isZero() || a.isBoolean() || (op == Op::AShr && a.isAllOnes()))
    return a;
  if (b.isInt() && b.bits().uge(type.width()))
    return poison();
  // (x >>exact y) << y → x
  if (op == Op::Shl)
    return isShift(a.op()) && has(a, Flag::Exact) && a[1] == b ? a[0] : Value();
  // (x << y) >> y → x, if no bit is lost
  if (a.is(Op::Shl) && a[1] == b && has(a, noWrap(op == Op::AShr)))
    return a[0];
  // x >> C → 0, if x is small
  if (b.isInt() && !a.is(Op::Phi) && b.bits().uge(range(a).getActiveBits()))
    return constant(0);
  return {};
}

Value Simplifier::andOrOneWay(Term a, Term b) {
  Op dual = op == Op::And ? Op::Or : Op::And;
  // (x | y) & x → x
  if (a.otherOperand(dual, b))
    return b;
  // (x & y) & x → x & y
  if (a.otherOperand(op, b))
    return a;
  // (x & y) & ~x → 0
  if (Term x = b.notOf(); x && a.otherOperand(op, x))
    return constant(op == Op::And ? 0 : -1);
  // a & b → a if a implies b, and false if it implies the opposite
  if (a.isBoolean())
    if (std::optional<bool> implied = impliedBy(a, op == Op::And, b))
      return *implied == (op == Op::And) ? a : constant(implied);
  return {};
}

Value Simplifier::andOr(Term a, Term b) {
  bool isAnd = op == Op::And;
  // x & x → x
  if (a == b)
    return a;
  if (b.isInt()) {
    // The bits that the constant decides, and those that it lets through.
    APInt forced = isAnd ? ~b.bits() : b.bits();
    if (forced.isZero() || forced.isAllOnes())
      return forced.isZero() ? a : b;
    KnownBits known = knownBits(fn, a, trust);
    // x & C → x, if it clears no bit that may be set
    if (forced.isSubsetOf(isAnd ? known.Zero : known.One))
      return a;
    // x & C → a constant, if all bits that pass are known
    if ((forced | known.Zero | known.One).isAllOnes())
      return fn.constInt(type, isAnd ? known.One & b.bits() : known.One | b.bits());
    // (x | y) & C → y, if C keeps all of y and nothing of x
    if (isAnd && a.is(Op::Or))
      for (unsigned side : {0, 1})
        if (b.bits().isSubsetOf(knownBits(fn, a[side], trust).Zero) &&
            forced.isSubsetOf(knownBits(fn, a[1 - side], trust).Zero))
          return a[1 - side];
    return {};
  }
  // x & ~x → 0
  if (areComplements(a, b))
    return constant(isAnd ? 0 : -1);
  Value result = andOrOneWay(a, b);
  return result ? result : andOrOneWay(b, a);
}

Value Simplifier::exclusiveOr(Term a, Term b) {
  // x ^ 0 → x
  if (b.isZero())
    return a;
  // x ^ x → 0;  x ^ ~x → -1
  if (a == b || areComplements(a, b))
    return constant(a == b ? 0 : -1);
  // (x ^ y) ^ y → x
  Term x = a.otherOperand(Op::Xor, b);
  return x ? x : b.otherOperand(Op::Xor, a);
}

Value Simplifier::minMax(Term a, Term b) {
  // max(x, y) → x, if x >= y
  IntPredicate p = pickingPredicate(op);
  if (std::optional<bool> first = compare(p, a, b))
    return *first ? a : b;
  return compare(swapped(p), a, b) == true ? b : Value();
}

Value Simplifier::intrinsic(Term a, Term b, Term c) {
  switch (op) {
  case Op::Abs: // |x| → x, if x >= 0
    return (a.is(Op::Abs) || range(a).isAllNonNegative()) ? a : Value();
  case Op::BSwap: // These undo themselves.
  case Op::BitReverse:
    return a.is(op) ? a[0] : Value();
  case Op::FShl: // A funnel shift by 0 picks one half.
  case Op::FShr:
    return c.isInt() && c.bits().urem(type.width()) == 0 ? (op == Op::FShl ? a : b) : Value();
  case Op::SCmp: // x <=> x → 0
  case Op::UCmp:
    return a == b ? constant(0) : Value();
  case Op::SAddSat: // x + 0 → x
  case Op::UAddSat:
    return b.isZero() ? a : Value();
  case Op::SSubSat: // x - 0 → x;  x - x → 0;  0 -u x → 0
  case Op::USubSat:
    return b.isZero() || (op == Op::USubSat && a.isZero()) ? a : a == b ? constant(0) : Value();
  case Op::SSubOverflow: // x - x → {0, false}
  case Op::USubOverflow:
    return a == b ? fn.zero(type) : Value();
  case Op::SMulOverflow: // x * 0 → {0, false}
  case Op::UMulOverflow:
    return b.isZero() ? fn.zero(type) : Value();
  default:
    return {};
  }
}

} // namespace hone
