// The state of one call of `simplify`, shared by the files that hold its identities.
#pragma once

#include "simplify/compare.h"
#include "simplify/fold.h"

namespace hone {

class Simplifier {
public:
  Simplifier(Function &fn, const Operation &operation, Trust trust)
      : fn(fn), operation(operation), op(operation.op), type(operation.type), trust(trust) {
    if (!hasFullTrust())
      this->operation.flags = {};
  }

  Value run(ArrayRef<Value> operands);

private:
  // simplify.cpp
  Value lanewise(ArrayRef<Value> operands);
  Value foldLanes(ArrayRef<Value> constants);
  Value withUndef(ArrayRef<Value> operands);
  Value cast(Term a);
  Value ptrAdd(Term base, Term index);
  Value floating(Term a, Term b);
  Value freeze(Term a);

  // integers.cpp
  Value add(Term a, Term b);
  Value sub(Term a, Term b);
  Value mul(Term a, Term b);
  Value divide(Term a, Term b);
  Value shift(Term a, Term b);
  Value andOr(Term a, Term b);
  Value andOrOneWay(Term a, Term b);
  Value exclusiveOr(Term a, Term b);
  Value minMax(Term a, Term b);
  Value intrinsic(Term a, Term b, Term c);

  // conditions.cpp
  std::optional<bool> compare(IntPredicate p, Term a, Term b);
  std::optional<bool> comparePointers(IntPredicate p, Term a, Term b);
  std::optional<IntPredicate> relation(Term a, Term b);
  Value testedBoolean(Term a, Term b);
  std::optional<bool> compareFloats(Term a, Term b);
  Value select(Term condition, Term a, Term b);
  Value selectOnEquality(Term x, Term y, Term ifEqual, Term otherwise);

  // elements.cpp
  Value extractValue(Term aggregate);
  Value insertValue(Term aggregate, Term element);
  Value extractElement(Term vector, Term lane);
  Value insertElement(Term vector, Term element, Term lane);
  Value shuffle(Term a, Term b, Term mask);
  Value withElement(Term constant, uint64_t count, uint64_t index, Value element);

  bool hasFullTrust() const { return trust == Trust::Full; }
  bool has(Flags flags) const { return operation.flags.has(flags); }
  bool has(Term v, Flags flags) const { return hasFullTrust() && v.has(flags); }
  bool neverPoison(Value v) const { return hasFullTrust() && isNeverPoison(fn, v); }
  /// Whether `v` may be taken to be `other`.
  bool canBecome(Term v, Value other) const {
    return v.is(Op::Poison) || (v.is(Op::Undef) && neverPoison(other));
  }
  ConstantRange range(Value v) const { return rangeOf(fn, v, trust); }
  Value constant(int64_t value) { return fn.constInt(type, value); }
  Value constant(std::optional<bool> truth) { return truth ? constant(*truth ? 1 : 0) : Value(); }
  Value poison() { return fn.poison(type); }

  Function &fn;
  Operation operation;
  Op op;
  Type type;
  Trust trust;
};

} // namespace hone
