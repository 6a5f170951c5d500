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
  /// An `add`, or an `or disjoint`.
  bool isAddition() const { return is(Op::Add) || (is(Op::Or) && has(Flag::Disjoint)); }
  /// Whether the arithmetic gives the same result on extended operands, unless it is poison.
  bool cannotWrap(bool isSigned) const {
    return has(noWrap(isSigned)) || (is(Op::Or) && has(Flag::Disjoint));
  }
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

} // namespace hone
