// A value together with its function, so that a pattern reads like the expression that it matches:
// `x.isByInt(Op::Shl) && x[0].is(Op::ZExt)`.
#pragma once

#include "ir/function.h"

namespace hone {

/// Whatever does not match gives the empty term, which tests false and is of no opcode.
class Term {
public:
  Term(const Function &fn, Value value) : fn(&fn), value(value) {}

  operator Value() const { return value; }
  explicit operator bool() const { return static_cast<bool>(value); }
  bool operator==(const Term &other) const { return value == other.value; }
  bool operator==(Value other) const { return value == other; }
  Term operator[](unsigned index) const { return {*fn, fn->operand(value, index)}; }
  const Function &function() const { return *fn; }

  Op op() const { return fn->op(value); }
  Operation operation() const { return fn->operation(value); }
  Type type() const { return fn->type(value); }
  unsigned width() const { return type().width(); }
  Flags flags() const { return fn->flags(value); }
  bool has(Flags wanted) const { return flags().has(wanted); }
  IntPredicate predicate() const { return operation().intPredicate(); }
  /// Whether it dies with its user.
  bool once() const { return fn->hasOneUse(value); }

  bool is(Op wanted) const { return op() == wanted; }
  bool isConstant() const { return fn->isConstant(value); }
  bool isInt() const { return is(Op::Int); }
  bool isZero() const { return fn->isZero(value); }
  bool isOne() const { return fn->isOne(value); }
  bool isAllOnes() const { return fn->isAllOnes(value); }
  /// An i1 or a vector of them.
  bool isBoolean() const { return type().scalar().isBoolean(); }
  bool isExtension() const { return is(Op::ZExt) || is(Op::SExt); }
  APInt bits() const { return fn->bits(value); }

  /// Whether it is `x op C` for an integer `C`, which `rightBits` then gives.
  bool isByInt(Op wanted) const { return is(wanted) && (*this)[1].isInt(); }
  APInt rightBits() const { return (*this)[1].bits(); }
  /// The amount if it is that shift by a constant from 1 to the width less 1; otherwise 0.
  unsigned shiftBy(Op shift) const {
    return isByInt(shift) ? rightBits().getLimitedValue(width()) % width() : 0;
  }
  /// `x` if it is `~x`.
  Term notOf() const { return is(Op::Xor) && (*this)[1].isAllOnes() ? (*this)[0] : none(); }
  /// `x` if it is `0 - x`.
  Term negationOf() const { return is(Op::Sub) && (*this)[0].isZero() ? (*this)[1] : none(); }
  /// `x` if it is `x op known` or `known op x`.
  Term otherOperand(Op wanted, Value known) const {
    if (!is(wanted))
      return none();
    return (*this)[1] == known ? (*this)[0] : (*this)[0] == known ? (*this)[1] : none();
  }
  Term none() const { return {*fn, Value()}; }

private:
  const Function *fn;
  Value value;
};

/// The operands of an `and` (if `both` is true) or an `or`, also one that is written as a select.
inline std::optional<std::pair<Term, Term>> logicalOperands(Term condition, bool both) {
  if (condition.is(both ? Op::And : Op::Or))
    return {{condition[0], condition[1]}};
  if (condition.is(Op::Select) && (both ? condition[2].isZero() : condition[1].isOne()))
    return {{condition[0], condition[both ? 1 : 2]}};
  return {};
}

constexpr bool isBitwise(Op op) { return op >= Op::And && op <= Op::Xor; }
constexpr bool isMinMax(Op op) { return op >= Op::SMin && op <= Op::UMax; }
constexpr bool isOverflowCheck(Op op) { return op >= Op::SAddOverflow && op <= Op::UMulOverflow; }
constexpr bool isSignedOverflowCheck(Op op) {
  return op == Op::SAddOverflow || op == Op::SSubOverflow || op == Op::SMulOverflow;
}
/// The arithmetic that a `with.overflow` intrinsic does.
constexpr Op checkedOp(Op op) {
  return op <= Op::UAddOverflow ? Op::Add : op <= Op::USubOverflow ? Op::Sub : Op::Mul;
}
/// Whether each lane of the result depends on that lane of the operands alone, and is poison if one of them
/// is.
constexpr bool isStrictLanewise(Op op) {
  return (op >= Op::Add && op <= Op::FCmp && op != Op::BitCast) || op == Op::PtrAdd ||
         (op >= Op::SMin && op <= Op::MaxNum);
}
/// The comparison by which a minimum or a maximum picks its first operand.
constexpr IntPredicate pickingPredicate(Op minMax) {
  using enum IntPredicate;
  return minMax == Op::SMin ? Sle : minMax == Op::SMax ? Sge : minMax == Op::UMin ? Ule : Uge;
}

inline constexpr Flags NoWrapFlags = {Flag::NoUnsignedWrap, Flag::NoSignedWrap};
constexpr Flag noWrap(bool isSigned) { return isSigned ? Flag::NoSignedWrap : Flag::NoUnsignedWrap; }

/// Whether it rounds a float to a whole number.
constexpr bool isRounding(Op op) { return op >= Op::Floor && op <= Op::NearbyInt; }

} // namespace hone
