// The entry point: poison, undef and constants first, then the identities of each opcode.
//
// An identity may make the result less poisonous or less undefined, never more.
#include "simplify/simplifier.h"

namespace hone {

namespace {

/// Whether its bits are known before linking.
bool isManifest(const Function &fn, Value v) {
  auto isPlain = [&](Value part) {
    return fn.is(part, Op::Int) || fn.is(part, Op::Float) || fn.is(part, Op::Address) ||
           fn.is(part, Op::Zero);
  };
  return isPlain(v) || (fn.is(v, Op::Aggregate) && llvm::all_of(fn.operands(v), isPlain));
}

} // namespace

Value Simplifier::foldLanes(ArrayRef<Value> constants) {
  Operation scalar = operation;
  scalar.type = type.scalar();
  SmallVector<Value, 16> results;
  for (unsigned lane = 0; lane < type.lanes(); ++lane) {
    SmallVector<Value, 3> elements(constants);
    for (Value &element : elements) {
      if (fn.type(element).isVector())
        element = fn.constElement(element, lane);
      if (!element)
        return {};
    }
    results.push_back(simplify(fn, scalar, elements, trust));
    if (!results.back())
      return {};
  }
  return fn.constAggregate(type, results);
}

Value Simplifier::withUndef(ArrayRef<Value> operands) {
  // These can give any value, whatever the other operand is.
  if (op == Op::Add || op == Op::Sub || op == Op::Xor || op == Op::Trunc ||
      (op == Op::PtrAdd && fn.is(operands[0], Op::Undef)))
    return fn.undef(type);
  SmallVector<Value, 3> picked(operands);
  for (Value &operand : picked)
    if (fn.isUndefOrPoison(operand))
      operand = fn.zero(fn.type(operand));
  return lanewise(picked);
}

Value Simplifier::cast(Term a) {
  if (a.type() == type)
    return a;
  if (!isCast(a.op()) || a[0].type() != type)
    return {};
  bool undoes = false;
  switch (op) {
  case Op::Trunc:
    undoes = a.isExtension();
    break;
  case Op::ZExt:
    undoes = a.is(Op::Trunc) && (has(a, Flag::NoUnsignedWrap) || range(a[0]).getActiveBits() <= a.width());
    break;
  case Op::SExt:
    undoes = a.is(Op::Trunc) && (has(a, Flag::NoSignedWrap) || range(a[0]).getMinSignedBits() <= a.width());
    break;
  case Op::BitCast:
    undoes = a.is(Op::BitCast);
    break;
  case Op::FPTrunc:
    undoes = a.is(Op::FPExt) && !fn.has(Attr::FlushesDenormals);
    break;
  case Op::PtrToInt:
  case Op::PtrToAddr: {
    const TypeTable::PointerLayout &layout = fn.types().pointerLayout(a.type());
    undoes = a.is(Op::IntToPtr) && layout.integral && type.width() <= layout.width;
    break;
  }
  default: // Not even `inttoptr (ptrtoint p)`, which may point into another object than `p` does.
    break;
  }
  return undoes ? a[0] : Value();
}

Value Simplifier::ptrAdd(Term base, Term index) {
  if (index.isZero() || operation.scale() == 0)
    return base;
  // (p + C) - C → p
  if (index.isInt() && base.isByInt(Op::PtrAdd) &&
      (index.bits() * operation.scale() + base.rightBits() * base.operation().scale()).isZero())
    return base[0];
  return {};
}

Value Simplifier::floating(Term a, Term b) {
  bool anySign = has(Flag::NoSignedZeros), noNaNs = has(Flag::NoNaNs);
  auto isEitherZero = [&](Term v) { return v.isZero() || isFloat(fn, v, -0.0); };
  // A converted integer is never -0.
  bool zeroSignIsMoot = anySign || a.is(Op::SIToFP) || a.is(Op::UIToFP);
  // Where denormals count as zero, even an addition of nothing changes them.
  Value same = fn.has(Attr::FlushesDenormals) ? Value() : a;
  switch (op) {
  case Op::FAdd: // x + -0 → x
    return isFloat(fn, b, -0.0) || (b.isZero() && zeroSignIsMoot) ? same : Value();
  case Op::FSub: // x - 0 → x;  x - x → 0
    if (b.isZero() || (zeroSignIsMoot && isEitherZero(b)))
      return same;
    return a == b && noNaNs ? fn.zero(type) : Value();
  case Op::FMul: // x * 1 → x;  x * 0 → 0
    if (isFloat(fn, b, 1.0))
      return same;
    return noNaNs && anySign && isEitherZero(b) ? fn.zero(type) : Value();
  case Op::FDiv: // x / 1 → x
    return isFloat(fn, b, 1.0) ? same : Value();
  case Op::FNeg: // - -x → x
    return a.is(Op::FNeg) ? a[0] : Value();
  case Op::FAbs: // ||x|| → |x|
    return a.is(Op::FAbs) || a.is(Op::UIToFP) ? a : Value();
  case Op::CopySign:
    return a == b ? a : Value();
  case Op::MinNum:
  case Op::MaxNum:
    return a == b ? same : Value();
  default: // Whole numbers stay as they are.
    return isRounding(op) && (isRounding(a.op()) || a.is(Op::SIToFP) || a.is(Op::UIToFP)) ? a : Value();
  }
}

Value Simplifier::freeze(Term a) {
  if (!hasFullTrust())
    return isManifest(fn, a) ? a : Value();
  if (fn.isUndefOrPoison(a) && !type.isOpaque())
    return fn.zero(type);
  if (a.is(Op::Aggregate) && type.isVector())
    return foldLanes({a});
  return neverPoison(a) ? a : Value();
}

Value Simplifier::lanewise(ArrayRef<Value> operands) {
  bool allConstant = true, anyUndef = false;
  for (Value operand : operands) {
    // A small copy moves as one integer, in which a poison member must not spoil the others.
    if (fn.is(operand, Op::Poison) && op != Op::ZExt)
      return poison();
    allConstant &= fn.isConstant(operand);
    anyUndef |= fn.isUndefOrPoison(operand);
  }
  if (anyUndef)
    return hasFullTrust() ? withUndef(operands) : Value();
  Term a(fn, operands[0]), b(fn, operands[operands.size() > 1]), c(fn, operands.back());
  if (allConstant) {
    std::array<Value, 3> copy = {a, b, c};
    ArrayRef<Value> constants(copy.data(), operands.size());
    if (Value folded = foldScalars(fn, operation, constants))
      return folded;
    if (Value folded = type.isVector() ? foldLanes(constants) : Value())
      return folded;
  }
  if (a.isConstant() && isCommutative(op))
    std::swap(a, b);
  switch (op) {
  case Op::Add:
    return add(a, b);
  case Op::Sub:
    return sub(a, b);
  case Op::Mul:
    return mul(a, b);
  case Op::And:
  case Op::Or:
    return andOr(a, b);
  case Op::Xor:
    return exclusiveOr(a, b);
  case Op::ICmp:
    if (Value tested = testedBoolean(a, b))
      return tested;
    return constant(a.isConstant() && (!b.isConstant() || a.isZero())
                        ? compare(swapped(operation.intPredicate()), b, a)
                        : compare(operation.intPredicate(), a, b));
  case Op::FCmp:
    return constant(compareFloats(a, b));
  case Op::PtrAdd:
    return ptrAdd(a, b);
  default:
    if (isCast(op))
      return cast(a);
    if (isShift(op))
      return shift(a, b);
    if (isDivision(op))
      return divide(a, b);
    if (isMinMax(op))
      return minMax(a, b);
    return type.isFloatOrVector() ? floating(a, b) : intrinsic(a, b, c);
  }
}

Value Simplifier::run(ArrayRef<Value> operands) {
  if (isStrictLanewise(op))
    return lanewise(operands);
  auto operand = [&](unsigned index) { return Term(fn, operands[index]); };
  switch (op) {
  case Op::Select:
    return select(operand(0), operand(1), operand(2));
  case Op::Freeze:
    return freeze(operand(0));
  case Op::BitCast:
    if (fn.isUndefOrPoison(operands[0]))
      return operand(0).is(Op::Undef) ? fn.undef(type) : poison();
    return operand(0).isConstant() ? foldBitCast(fn, operands[0], type) : cast(operand(0));
  case Op::ExtractValue:
    return extractValue(operand(0));
  case Op::InsertValue:
    return insertValue(operand(0), operand(1));
  case Op::ExtractElement:
    return extractElement(operand(0), operand(1));
  case Op::InsertElement:
    return insertElement(operand(0), operand(1), operand(2));
  case Op::Shuffle:
    return shuffle(operand(0), operand(1), operand(2));
  case Op::IsConstant:
    return isManifest(fn, operands[0]) ? constant(1) : Value();
  default:
    return {};
  }
}

Value simplify(Function &fn, const Operation &operation, ArrayRef<Value> operands, Trust trust) {
  // The commonest pure instruction by far is the address of a member.
  if (operation.op == Op::PtrAdd && operation.scale() != 0 &&
      (fn.is(operands[0], Op::Load) || fn.is(operands[0], Op::Argument)) &&
      fn.smallInt(operands[1]).value_or(0) != 0)
    return {};
  return Simplifier(fn, operation, trust).run(operands);
}

Value simplifyPhi(Function &fn, Value phi) {
  Value only;
  bool sawUndef = false, sawPoison = false;
  for (Value operand : fn.operands(phi)) {
    if (operand == phi)
      continue;
    if (fn.isUndefOrPoison(operand))
      (fn.is(operand, Op::Undef) ? sawUndef : sawPoison) = true;
    else if (!operand || (only && operand != only))
      return {};
    else
      only = operand;
  }
  if (!only)
    return sawUndef ? fn.undef(fn.type(phi)) : fn.poison(fn.type(phi));
  if ((sawUndef || sawPoison) && fn.isInstruction(only))
    return {};
  return sawUndef && !isNeverPoison(fn, only) ? Value() : only;
}

} // namespace hone
