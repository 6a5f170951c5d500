// The state of one call of `combine`, and what the rules share. `a` and `b` are the operands of `inst`.
#pragma once

#include "simplify/builder.h"
#include "simplify/compare.h"
#include "simplify/fold.h"

namespace hone {

/// `x * factor`, written as a multiplication or as a shift. Any other value is itself times 1.
struct Multiple {
  explicit Multiple(Term v);
  Term x;
  APInt factor;
  Flags flags = NoWrapFlags; ///< As those of a multiplication.
};

/// `x / divisor` for a positive divisor, rounded down, written as a division or as a shift.
struct Quotient {
  static std::optional<Quotient> of(Term v);
  Term x;
  APInt divisor;
  bool isSigned, isExact;
};

/// Whether `v` adds, as an `add` or as an `or disjoint`, and with which of `NoWrapFlags`.
inline std::optional<Flags> additionFlags(Term v) {
  if (v.is(Op::Add))
    return v.flags();
  return v.is(Op::Or) && v.has(Flag::Disjoint) ? std::optional(NoWrapFlags) : std::nullopt;
}

/// Whether `~v` takes no more instructions than `v`.
inline bool isFreeToInvert(Term v) {
  return v.isInt() || v.notOf() || ((v.is(Op::ICmp) || v.is(Op::FCmp)) && v.once());
}

/// Whether the type computes as IEEE 754 says, in this function.
inline bool isPlainFloat(const Function &fn, Type type) {
  return type.floatFormat() != FloatFormat::DoubleDouble && !fn.has(Attr::FlushesDenormals);
}

class Combiner {
public:
  Combiner(Function &fn, Value inst)
      : fn(fn), inst(fn, inst), op(fn.op(inst)), type(fn.type(inst)), builder(fn, inst) {}

  Value run();

private:
  // combine.cpp
  Value pure(Term a, Term b);
  // These three change `inst` itself, erase what only its old operands kept alive, and return it.
  Value edit(const Operation &operation, ArrayRef<Value> operands);
  Value editOperand(unsigned index, Value operand);
  Value erase();

  // arithmetic.cpp
  Value mergeConstants(Term a, Term b);
  Value factorOut(Term a, Term b);
  Value mergeMultiples(Term a, Term b);
  Value inferNoWrap(Term a, Term b);
  Value add(Term a, Term b);
  Value sub(Term a, Term b);
  Value cancelTerms(Term a, Term b);
  Value mul(Term a, Term b);
  Value divide(Term a, Term b);
  Value divideByConstant(Term a, const APInt &divisor);
  Value overflowResult(Term check, bool wantsFlag);
  Value intrinsic(Term a, Term b);

  // bits.cpp
  Value bitwise(Term a, Term b);
  Value bitwiseOneWay(Term a, Term b);
  Value complement(Term a);
  Value shift(Term a, Term b);
  Value shiftOfShift(Term a, unsigned amount);
  Value funnelShift(Term a, Term b);

  // bytes.cpp
  Value assembleBytes(Term a, Term b);
  Value byteSwap();
  Value wideLoad();

  // demanded_bits.cpp
  Value dropUndemanded(Term v, const APInt &demanded, unsigned depth);

  // casts.cpp
  Value cast(Term a);
  Value truncate(Term a);
  Value extend(Term a);
  Value narrowOperands(Term a, Term b);
  /// `v` without the extension, if it is one from `narrow` or a constant that would survive it; or none.
  Value unextended(Term v, Op extension, Type narrow);

  // compares.cpp
  Value compare(IntPredicate p, Term a, Term b);
  Value compareWithConstant(IntPredicate p, Term a, const APInt &c);
  Value equalsConstant(IntPredicate p, Term a, const APInt &c);
  Value compareMultiple(IntPredicate p, Term a, const APInt &c);
  Value compareQuotient(IntPredicate p, const Quotient &quotient, const APInt &c);
  Value compareAlike(IntPredicate p, Term a, Term b);
  Value compareWithPart(IntPredicate p, Term a, Term b);
  Value testRange(Value x, const ConstantRange &range);

  // logic.cpp
  Value invert(Term v);
  Value joinConditions(bool isAnd, Term a, Term b);
  Value joinRangeTests(bool isAnd, Term a, Term b);
  Value joinMaskTests(bool isAnd, Term a, Term b);
  Value joinEagerly(bool isAnd, Term a, Term b);

  // selects.cpp
  Value select(Term condition, Term a, Term b);
  Value swapArms(Value oppositeCondition);
  Value selectToLogic(Term condition, Term a, Term b);
  Value selectToIntrinsic(IntPredicate p, Term x, Term y, Term a, Term b);
  Value selectOfAlike(Term condition, Term a, Term b);
  Value threeWayCompare(Term condition);

  // merges.cpp
  Value foldIntoSelect(Term choice);
  Value foldIntoPhi(Term phi);
  Value phiOfAlike();
  Value testOrderings(Term v);

  // addresses.cpp
  Value ptrAdd(Term base, Term index);
  Value pointerDifference(Term a, Term b);
  Value comparePointers(IntPredicate p, Term a, Term b);

  // floats.cpp
  Value floating(Term a, Term b);
  Value compareFloats(Term a, Term b);
  Value floatCast(Term a);
  /// `v` as the narrower float from which it is extended, or which holds it exactly; or none.
  Value narrowFloat(Term v, Type narrow);

  // effects.cpp
  Value load();
  Value store(Term address, Term value);
  Value memIntrinsic(Term to, Term source, Term size);
  Value branch(Term condition);
  Value switchOn(Term value);

  Term term(Value v) const { return {fn, v}; }
  Value constant(const APInt &value) { return fn.constInt(type, value); }
  Value constant(int64_t value) { return fn.constInt(type, value); }
  Value make(Op opcode, Value a, Value b, Flags flags = {}) { return builder.binary(opcode, a, b, flags); }
  Value make(Op opcode, Value a, int64_t b, Flags flags = {}) { return builder.binary(opcode, a, b, flags); }
  Value make(Op opcode, Value a, const APInt &b, Flags flags = {}) {
    return make(opcode, a, fn.constInt(fn.type(a), b), flags);
  }
  Value negate(Value a, Flags flags = {}) { return make(Op::Sub, fn.zero(fn.type(a)), a, flags); }
  Value icmp(IntPredicate p, Value a, Value b) { return builder.icmp(p, a, b); }
  Value icmp(IntPredicate p, Value a, const APInt &b) { return icmp(p, a, fn.constInt(fn.type(a), b)); }
  Value icmpZero(IntPredicate p, Value a) { return icmp(p, a, fn.zero(fn.type(a))); }
  ConstantRange range(Value v) const { return rangeOf(fn, v); }
  /// Whether computing in `to` is no worse for the target than computing in the wider `from`.
  bool mayNarrow(Type from, Type to) const {
    unsigned width = to.width();
    return to.isVector() || width == 1 || width == 8 || width == 16 || width == 32 ||
           fn.types().isLegalInteger(width) || !fn.types().isLegalInteger(from.width());
  }

  Function &fn;
  Term inst;
  Op op;
  Type type;
  Builder builder;
};

} // namespace hone
