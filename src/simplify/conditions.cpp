// The identities of comparisons and selects.
#include "simplify/simplifier.h"

#include "ir/address.h"

namespace hone {

namespace {

/// The size of the object at the base of an address, if that is a variable or a stack slot.
std::optional<uint64_t> objectSize(const Function &fn, const BaseAndOffset &address) {
  if (!address.global)
    return isStaticAlloca(fn, address.base) ? allocaSize(fn, address.base) : std::nullopt;
  const Global &global = fn.module().globals[address.global];
  if (global.linkage == Linkage::ExternalWeak || global.isInterposable)
    return std::nullopt;
  if (global.isFunction())
    return 1;
  return global.isVariable() && global.size != TypeTable::UnknownSize ? std::optional(global.size)
                                                                      : std::nullopt;
}

/// Whether the address lies in its object, or with `slack` 1 also just past it.
bool isInside(const Function &fn, const BaseAndOffset &address, uint64_t slack) {
  std::optional<uint64_t> size = objectSize(fn, address);
  return size && address.offset >= 0 && static_cast<uint64_t>(address.offset) < *size + slack;
}

bool mayBeMerged(const Function &fn, GlobalId a, GlobalId b) {
  return a && b && (fn.module().globals[a].hasUnnamedAddress || fn.module().globals[b].hasUnnamedAddress);
}

bool isInBoundsFrom(Term pointer, Value base) {
  while (pointer != base && pointer.has(Flag::InBounds))
    pointer = pointer[0];
  return pointer == base;
}

} // namespace

std::optional<bool> Simplifier::comparePointers(IntPredicate p, Term a, Term b) {
  if (isSigned(p) || fn.types().indexType(a.type()).width() > 64)
    return std::nullopt;
  if (b.isZero())
    return implies(isKnownNonZero(fn, a, trust) ? IntPredicate::Ugt : IntPredicate::Uge, p);
  BaseAndOffset left = stripConstantOffsets(fn, a), right = stripConstantOffsets(fn, b);
  if (left.hasSameBase(right)) {
    bool isOrdered = isEquality(p) || (isInside(fn, left, 1) && isInside(fn, right, 1)) ||
                     (hasFullTrust() && left.base == right.base && !left.global &&
                      isInBoundsFrom(a, left.base) && isInBoundsFrom(b, right.base));
    if (isOrdered)
      return holdsFor(p, left.offset == right.offset ? Equal : left.offset < right.offset ? Less : Greater);
  } else if (isInside(fn, left, 0) && isInside(fn, right, 0) && !mayBeMerged(fn, left.global, right.global)) {
    return implies(IntPredicate::Ne, p);
  }
  return std::nullopt;
}

/// How `a` compares with `b` by the way in which it is made from `b`.
std::optional<IntPredicate> Simplifier::relation(Term a, Term b) {
  using enum IntPredicate;
  if (!isBinary(a.op()) && !isMinMax(a.op()) && !a.is(Op::USubSat))
    return std::nullopt;
  if (a.is(Op::URem) && a[1] == b)
    return Ult;
  Term other = isCommutative(a.op()) || a[0] == b ? a.otherOperand(a.op(), b) : a.none();
  if (!other)
    return std::nullopt;
  if (isMinMax(a.op()))
    return pickingPredicate(a.op());
  bool changes = other.isInt() && !other.isZero();
  switch (a.op()) {
  case Op::And:
  case Op::LShr:
  case Op::UDiv:
  case Op::URem:
  case Op::USubSat:
    return Ule;
  case Op::Or:
    return Uge;
  case Op::Add:
    if (changes && has(a, Flag::NoSignedWrap) &&
        (!has(a, Flag::NoUnsignedWrap) || isSigned(operation.intPredicate())))
      return other.bits().isNegative() ? Slt : Sgt;
    if (has(a, Flag::NoUnsignedWrap))
      return changes ? Ugt : Uge;
    return changes ? std::optional(Ne) : std::nullopt;
  case Op::Sub:
    return has(a, Flag::NoUnsignedWrap) ? std::optional(Ule) : std::nullopt;
  case Op::Xor:
    return changes ? std::optional(Ne) : std::nullopt;
  default:
    return std::nullopt;
  }
}

/// If only one operand is a constant, it is `b`.
std::optional<bool> Simplifier::compare(IntPredicate p, Term a, Term b) {
  if (a == b)
    return holdsFor(p, Equal);
  if (!a.type().isIntegerOrVector())
    return a.type().isPointer() ? comparePointers(p, a, b) : std::nullopt;
  if (!b.isInt()) {
    if (std::optional<IntPredicate> known = relation(a, b))
      return implies(*known, p);
    if (std::optional<IntPredicate> known = relation(b, a))
      return implies(swapped(*known), p);
    return std::nullopt;
  }
  if (isEquality(p)) {
    if (b.isZero())
      return isKnownNonZero(fn, a, trust) ? implies(IntPredicate::Ne, p) : std::nullopt;
    // (x & 6) == 1 → false
    if ((isBitwise(a.op()) || a.is(Op::Shl)) &&
        KnownBits::eq(knownBits(fn, a, trust), KnownBits::makeConstant(b.bits())) == false)
      return p == IntPredicate::Ne;
    return range(a).contains(b.bits()) ? std::nullopt : implies(IntPredicate::Ne, p);
  }
  // An order holds throughout a range if it does at both ends.
  ConstantRange values = range(a);
  bool atLowest = holds(p, isSigned(p) ? values.getSignedMin() : values.getUnsignedMin(), b.bits());
  bool atHighest = holds(p, isSigned(p) ? values.getSignedMax() : values.getUnsignedMax(), b.bits());
  return atLowest == atHighest ? std::optional(atLowest) : std::nullopt;
}

/// zext c != 0 → c;  zext c == 1 → c
Value Simplifier::testedBoolean(Term a, Term b) {
  IntPredicate p = operation.intPredicate();
  Term c = a.is(Op::ZExt) ? a[0] : a;
  return c.isBoolean() && (p == IntPredicate::Ne ? b.isZero() : p == IntPredicate::Eq && b.isOne()) ? c
                                                                                                    : Value();
}

std::optional<bool> Simplifier::compareFloats(Term a, Term b) {
  constexpr auto Unordered = static_cast<unsigned>(FloatPredicate::Uno);
  auto isNumber = [&](Term v) {
    return v.is(Op::SIToFP) || v.is(Op::UIToFP) || (v.is(Op::Float) && !floatValue(fn, v).isNaN());
  };
  unsigned possible = (a == b ? Equal : AnyOutcome) | Unordered;
  if (b.is(Op::Float) && !isNumber(b))
    possible = Unordered;
  else if (has(Flag::NoNaNs) || (isNumber(a) && isNumber(b)))
    possible &= ~Unordered;
  if (b.isZero() && (a.is(Op::FAbs) || a.is(Op::UIToFP)))
    possible &= ~Less;
  unsigned accepted = possible & operation.detail;
  return accepted == 0 || accepted == possible ? std::optional(accepted != 0) : std::nullopt;
}

/// x == y ? ifEqual : otherwise → otherwise, if that gives `ifEqual` when x is y
Value Simplifier::selectOnEquality(Term x, Term y, Term ifEqual, Term otherwise) {
  if ((ifEqual == x && otherwise == y) || (ifEqual == y && otherwise == x))
    return otherwise;
  // With its flags, if any, `otherwise` must fold to that very constant. Folding ignores a promised range.
  if (!hasFullTrust() || !y.isInt() || !ifEqual.isInt() || !isStrictLanewise(otherwise.op()) ||
      fn.notes(otherwise).facts.range)
    return {};
  SmallVector<Value, 3> operands(fn.operands(otherwise));
  llvm::replace(operands, Value(x), Value(y));
  bool folds = llvm::all_of(operands, [&](Value v) { return fn.is(v, Op::Int); }) &&
               ifEqual == foldScalars(fn, otherwise.operation(), operands);
  return folds ? otherwise : Value();
}

Value Simplifier::select(Term condition, Term a, Term b) {
  if (condition.isInt())
    return condition.isZero() ? b : a;
  if (condition.is(Op::Poison))
    return poison();
  if (condition.is(Op::Undef) && hasFullTrust())
    return b.isConstant() ? b : a;
  if (a == b || canBecome(b, a))
    return a;
  if (canBecome(a, b))
    return b;
  if (condition.is(Op::Aggregate) && a.isConstant() && b.isConstant())
    return foldLanes({condition, a, b});
  if (condition.type() == type) {
    // c ? true : false → c
    if ((a.isOne() || a == condition) && (b.isZero() || b == condition))
      return condition;
    // c && x → c if c implies x, and false if it implies the opposite; c || x likewise
    if (bool isAnd = b.isZero(); isAnd || a.isOne())
      if (std::optional<bool> implied = impliedBy(condition, isAnd, isAnd ? a : b))
        return *implied == isAnd ? condition : constant(implied);
  }
  if (condition.is(Op::ICmp) && isEquality(condition.predicate()) && type.isIntegerOrVector() &&
      condition[0].type().isInteger()) {
    bool isEqual = condition.predicate() == IntPredicate::Eq;
    return selectOnEquality(condition[0], condition[1], isEqual ? a : b, isEqual ? b : a);
  }
  return {};
}

} // namespace hone
