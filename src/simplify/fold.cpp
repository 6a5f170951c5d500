#include "simplify/fold.h"

#include "simplify/compare.h"

#include "llvm/ADT/APSInt.h"

#include <cmath>

namespace hone {

namespace {

using llvm::APFloat;
constexpr auto Nearest = APFloat::rmNearestTiesToEven;

/// Nothing stands for poison.
using IntResult = std::optional<APInt>;
IntResult unless(bool isPoison, APInt value) { return isPoison ? IntResult() : std::move(value); }

IntResult foldDivision(Op op, bool exact, const APInt &a, const APInt &b) {
  bool isSigned = op == Op::SDiv || op == Op::SRem;
  if (b.isZero() || (isSigned && a.isMinSignedValue() && b.isAllOnes()))
    return std::nullopt;
  APInt remainder = isSigned ? a.srem(b) : a.urem(b);
  if (op == Op::URem || op == Op::SRem)
    return remainder;
  return unless(exact && !remainder.isZero(), isSigned ? a.sdiv(b) : a.udiv(b));
}

IntResult foldShift(Op op, Flags flags, const APInt &a, const APInt &b) {
  if (b.uge(a.getBitWidth()))
    return std::nullopt;
  if (op != Op::Shl)
    return unless(flags.has(Flag::Exact) && b.ugt(a.countr_zero()), op == Op::LShr ? a.lshr(b) : a.ashr(b));
  return unless((flags.has(Flag::NoUnsignedWrap) && b.ugt(a.countl_zero())) ||
                    (flags.has(Flag::NoSignedWrap) && b.uge(a.getNumSignBits())),
                a.shl(b));
}

/// For operands and a result that are integers. `b` and `c` repeat the last operand if there are fewer.
IntResult foldIntegers(const Operation &operation, const APInt &a, const APInt &b, const APInt &c) {
  Op op = operation.op;
  Flags flags = operation.flags;
  unsigned width = operation.type.width();
  if (isDivision(op))
    return foldDivision(op, flags.has(Flag::Exact), a, b);
  if (isShift(op))
    return foldShift(op, flags, a, b);
  if (isMinMax(op))
    return holds(pickingPredicate(op), a, b) ? a : b;
  switch (op) {
  case Op::Add:
  case Op::Sub:
  case Op::Mul: {
    auto [result, wraps] = checkedArithmetic(op, false, a, b);
    return unless((wraps && flags.has(Flag::NoUnsignedWrap)) ||
                      (flags.has(Flag::NoSignedWrap) && checkedArithmetic(op, true, a, b).second),
                  result);
  }
  case Op::And:
    return a & b;
  case Op::Or:
    return unless(flags.has(Flag::Disjoint) && a.intersects(b), a | b);
  case Op::Xor:
    return a ^ b;
  case Op::Trunc:
    return unless((flags.has(Flag::NoUnsignedWrap) && !a.isIntN(width)) ||
                      (flags.has(Flag::NoSignedWrap) && !a.isSignedIntN(width)),
                  a.trunc(width));
  case Op::ZExt:
    return unless(flags.has(Flag::NonNegative) && a.isNegative(), a.zext(width));
  case Op::SExt:
    return a.sext(width);
  case Op::ICmp:
    return unless(flags.has(Flag::SameSign) && a.isNegative() != b.isNegative(),
                  APInt(1, holds(operation.intPredicate(), a, b)));
  case Op::Abs:
    return unless(b.isOne() && a.isMinSignedValue(), a.abs());
  case Op::CtPop:
    return APInt(width, a.popcount());
  case Op::Ctlz:
  case Op::Cttz:
    return unless(b.isOne() && a.isZero(), APInt(width, op == Op::Ctlz ? a.countl_zero() : a.countr_zero()));
  case Op::BSwap:
    return a.byteSwap();
  case Op::BitReverse:
    return a.reverseBits();
  case Op::FShl:
    return a.concat(b).extractBits(width, width - c.urem(width));
  case Op::FShr:
    return a.concat(b).extractBits(width, c.urem(width));
  case Op::SCmp:
  case Op::UCmp:
    return (op == Op::SCmp ? a.slt(b) : a.ult(b)) ? APInt::getAllOnes(width) : APInt(width, a != b);
  case Op::SAddSat:
    return a.sadd_sat(b);
  case Op::UAddSat:
    return a.uadd_sat(b);
  case Op::SSubSat:
    return a.ssub_sat(b);
  case Op::USubSat:
    return a.usub_sat(b);
  default:
    llvm_unreachable("no operation on integers");
  }
}

/// The host's square root is correctly rounded, and rounding that of a double again is right for narrower
/// types.
std::optional<APFloat> squareRoot(APFloat a, Type type) {
  if (type.width() > 64 || a.isNaN() || (a.isNegative() && !a.isZero()))
    return std::nullopt;
  bool inexact = false;
  a.convert(APFloat::IEEEdouble(), Nearest, &inexact);
  APFloat root(std::sqrt(a.convertToDouble()));
  root.convert(type.floatSemantics(), Nearest, &inexact);
  return root;
}

/// For operands and a result that are floats.
std::optional<APFloat> foldFloats(const Operation &operation, APFloat a, const APFloat &b, const APFloat &c) {
  bool inexact = false;
  switch (operation.op) {
  case Op::FAdd:
    return a + b;
  case Op::FSub:
    return a - b;
  case Op::FMul:
    return a * b;
  case Op::FDiv:
    return a / b;
  case Op::FRem:
    a.mod(b);
    return a;
  case Op::FNeg:
    return -a;
  case Op::FAbs:
    return llvm::abs(a);
  case Op::CopySign:
    return APFloat::copySign(a, b);
  case Op::FPTrunc:
  case Op::FPExt:
    a.convert(operation.type.floatSemantics(), Nearest, &inexact);
    return a;
  case Op::Sqrt:
    return squareRoot(a, operation.type);
  case Op::Floor:
  case Op::Ceil:
    a.roundToIntegral(operation.op == Op::Floor ? APFloat::rmTowardNegative : APFloat::rmTowardPositive);
    return a;
  case Op::FTrunc:
  case Op::Round:
    a.roundToIntegral(operation.op == Op::FTrunc ? APFloat::rmTowardZero : APFloat::rmNearestTiesToAway);
    return a;
  case Op::RoundEven:
  case Op::Rint:
  case Op::NearbyInt:
    a.roundToIntegral(Nearest);
    return a;
  case Op::Minimum:
    return llvm::minimum(a, b);
  case Op::Maximum:
    return llvm::maximum(a, b);
  case Op::MinimumNum:
    return llvm::minimumnum(a, b);
  case Op::MaximumNum:
    return llvm::maximumnum(a, b);
  case Op::Fma:
  case Op::FMulAdd:
    a.fusedMultiplyAdd(b, c, Nearest);
    return a;
  case Op::MinNum:
  case Op::MaxNum:
    // Targets disagree about a signaling NaN.
    if (a.isSignaling() || b.isSignaling())
      return std::nullopt;
    return operation.op == Op::MinNum ? llvm::minnum(a, b) : llvm::maxnum(a, b);
  default:
    return std::nullopt;
  }
}

/// Whether the target may compute something else than `APFloat` does with this operand or result.
bool isUnreliable(const Function &fn, const APFloat &value) {
  return &value.getSemantics() == &APFloat::PPCDoubleDouble() ||
         (value.isDenormal() && fn.has(Attr::FlushesDenormals));
}

bool breaksPromise(Flags flags, const APFloat &value) {
  return (flags.has(Flag::NoNaNs) && value.isNaN()) || (flags.has(Flag::NoInfs) && value.isInfinity());
}

Value floatResult(Function &fn, const Operation &operation, const APFloat &value) {
  if (isUnreliable(fn, value))
    return {};
  return breaksPromise(operation.flags, value) ? fn.poison(operation.type)
                                               : fn.constFloat(operation.type, value.bitcastToAPInt());
}

Value foldOnFloats(Function &fn, const Operation &operation, ArrayRef<Value> constants) {
  SmallVector<APFloat, 3> values;
  for (Value constant : constants) {
    if (!fn.is(constant, Op::Float) || isUnreliable(fn, values.emplace_back(floatValue(fn, constant))))
      return {};
    if (breaksPromise(operation.flags, values.back()))
      return fn.poison(operation.type);
  }
  const APFloat &a = values[0], &b = values[values.size() > 1];
  if (operation.op == Op::FCmp) {
    APFloat::cmpResult order = a.compare(b);
    unsigned outcome = order == APFloat::cmpEqual         ? Equal
                       : order == APFloat::cmpGreaterThan ? Greater
                       : order == APFloat::cmpLessThan    ? Less
                                                          : static_cast<uint8_t>(FloatPredicate::Uno);
    return fn.constInt(operation.type, (operation.detail & outcome) != 0);
  }
  if (operation.op == Op::FPToUI || operation.op == Op::FPToSI) {
    llvm::APSInt result(operation.type.width(), /*isUnsigned=*/operation.op == Op::FPToUI);
    bool exact = false;
    bool fits = a.convertToInteger(result, APFloat::rmTowardZero, &exact) != APFloat::opInvalidOp;
    return fits ? fn.constInt(operation.type, result) : fn.poison(operation.type);
  }
  std::optional<APFloat> result = foldFloats(operation, a, b, values.back());
  return result ? floatResult(fn, operation, *result) : Value();
}

bool hasSmallAddresses(const Function &fn, Type pointer) {
  return pointer.isPointer() && fn.types().smallWidth(pointer) != 0;
}

Value foldPtrAdd(Function &fn, const Operation &operation, Term base, Term index) {
  std::optional<int64_t> count = fn.smallInt(index);
  if (!count)
    return {};
  uint64_t bytes = *count * operation.scale();
  if (base.is(Op::Address) && hasSmallAddresses(fn, operation.type))
    return fn.constAddress(operation.type, base.operation().payload + bytes);
  if (!base.is(Op::Global))
    return {};
  GlobalAddress address = base.operation().globalAddress();
  int64_t offset =
      llvm::SignExtend64(address.offset + bytes, std::min(fn.types().indexType(operation.type).width(), 64U));
  return llvm::isInt<32>(offset) ? fn.constGlobal(address.global, offset) : Value();
}

Value foldOnAddresses(Function &fn, const Operation &operation, Term a, Term b) {
  if (!b.is(Op::Address) || !hasSmallAddresses(fn, a.type()))
    return {};
  auto address = [&](Term v) { return APInt(fn.types().bitSize(v.type()), v.operation().payload); };
  if (operation.op == Op::ICmp)
    return fn.constBool(holds(operation.intPredicate(), address(a), address(b)));
  return operation.op == Op::AddrSpaceCast
             ? Value()
             : fn.constInt(operation.type, address(a).zextOrTrunc(operation.type.width()));
}

Value fromBits(Function &fn, Type type, const APInt &bits) {
  return type.isFloatOrVector() ? fn.constFloat(type, bits) : fn.constInt(type, bits);
}

} // namespace

std::pair<APInt, bool> checkedArithmetic(Op op, bool isSigned, const APInt &a, const APInt &b) {
  bool overflows = false;
  APInt result = op == Op::Add   ? (isSigned ? a.sadd_ov(b, overflows) : a.uadd_ov(b, overflows))
                 : op == Op::Sub ? (isSigned ? a.ssub_ov(b, overflows) : a.usub_ov(b, overflows))
                                 : (isSigned ? a.smul_ov(b, overflows) : a.umul_ov(b, overflows));
  return {result, overflows};
}

Value foldScalars(Function &fn, const Operation &operation, ArrayRef<Value> constants) {
  Term a(fn, constants[0]), b(fn, constants[constants.size() > 1]), c(fn, constants.back());
  Op op = operation.op;
  Type type = operation.type;
  if (op == Op::PtrAdd)
    return foldPtrAdd(fn, operation, a, b);
  if (a.is(Op::Float))
    return foldOnFloats(fn, operation, constants);
  if (a.is(Op::Address))
    return foldOnAddresses(fn, operation, a, b);
  if (!a.isInt() || !b.isInt() || !c.isInt())
    return {};
  if (op == Op::IntToPtr)
    return hasSmallAddresses(fn, type) ? fn.constAddress(type, a.bits().zextOrTrunc(64).getZExtValue())
                                       : Value();
  if (op == Op::UIToFP || op == Op::SIToFP) {
    APFloat result(type.floatSemantics());
    result.convertFromAPInt(a.bits(), op == Op::SIToFP, Nearest);
    return floatResult(fn, operation, result);
  }
  if (isOverflowCheck(op)) {
    auto [result, overflows] =
        checkedArithmetic(checkedOp(op), isSignedOverflowCheck(op), a.bits(), b.bits());
    return fn.constAggregate(
        type, {fn.constInt(a.type(), result), fn.constInt(a.type().withScalar(Type::boolean()), overflows)});
  }
  IntResult result = foldIntegers(operation, a.bits(), b.bits(), c.bits());
  return result ? fn.constInt(type, *result) : fn.poison(type);
}

Value foldBitCast(Function &fn, Value constant, Type to) {
  Type from = fn.type(constant);
  for (Type type : {from, to})
    if (!type.isPrimitive() || type.isPointerOrVector() ||
        type.scalar() == Type::floating(FloatFormat::DoubleDouble))
      return {};
  // Lane 0 comes first in memory.
  auto position = [&](Type type, unsigned lane) {
    return type.width() * (fn.types().bigEndian ? type.lanes() - 1 - lane : lane);
  };
  APInt bits(fn.types().bitSize(from), 0);
  for (unsigned lane = 0; lane < std::max(from.lanes(), 1U); ++lane) {
    Value element = from.isVector() ? fn.constElement(constant, lane) : constant;
    if (!fn.is(element, Op::Int) && !fn.is(element, Op::Float))
      return {};
    bits.insertBits(fn.bits(element), from.isVector() ? position(from, lane) : 0);
  }
  if (!to.isVector())
    return fromBits(fn, to, bits);
  SmallVector<Value, 16> elements;
  for (unsigned lane = 0; lane < to.lanes(); ++lane)
    elements.push_back(fromBits(fn, to.scalar(), bits.extractBits(to.width(), position(to, lane))));
  return fn.constAggregate(to, elements);
}

} // namespace hone
