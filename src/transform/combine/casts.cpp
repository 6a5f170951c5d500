// Pairs of casts, and doing at its own width the arithmetic that C promotes to int.
#include "transform/combine/combiner.h"

namespace hone {

namespace {

/// Recomputes the low bits of an expression in a narrower type.
class Narrower {
public:
  Narrower(Function &fn, Type narrow) : fn(fn), narrow(narrow) {}

  /// Whether that removes an extension, and needs no more casts than it removes.
  bool pays(Term root) {
    if (!isInterior(root))
      return false;
    survey(root);
    return sawExtension && newCasts <= 1 && !isBlocked;
  }

  /// What flows into a phi is made where its wide form was, and all else before `before`.
  Value build(Term v, Value before) {
    Builder builder(fn, before);
    if (!llvm::is_contained(interior, Value(v)))
      return v.isExtension() ? builder.resize(v[0], narrow, v.op()) : builder.resize(v, narrow);
    SmallVector<Value, MaxPhiOperands> parts;
    for (unsigned index = v.is(Op::Select); index < fn.operandCount(v); ++index)
      parts.push_back(build(v[index], v.is(Op::Phi) && !v[index].isInt() ? v[index] : before));
    if (v.is(Op::Phi))
      return fn.addPhi(fn.block(v), narrow, parts);
    return v.is(Op::Select) ? builder.select(v[0], parts[0], parts[1])
                            : builder.binary(v.op(), parts[0], parts[1]);
  }

private:
  static constexpr unsigned MaxInterior = 8, MaxPhiOperands = 4;

  bool isInterior(Term v) const {
    if (!v.once() || interior.size() == MaxInterior)
      return false;
    if (isBitwise(v.op()) || v.is(Op::Add) || v.is(Op::Sub) || v.is(Op::Mul) || v.is(Op::Select))
      return true;
    if (v.is(Op::Phi))
      return fn.operandCount(v) <= MaxPhiOperands;
    unsigned amount = isShift(v.op()) ? v.shiftBy(v.op()) : 0;
    if (amount == 0 || amount >= narrow.width())
      return false;
    if (v.is(Op::Shl))
      return true;
    ConstantRange shifted = rangeOf(fn, v[0]);
    return (v.is(Op::LShr) ? shifted.getActiveBits() : shifted.getMinSignedBits()) <= narrow.width();
  }

  void survey(Term v) {
    if (isInterior(v)) {
      interior.push_back(v);
      for (unsigned index = v.is(Op::Select); index < fn.operandCount(v); ++index) {
        // No cast is put on an edge.
        isBlocked |= v.is(Op::Phi) && !v[index].isInt() && !v[index].isExtension() && !isInterior(v[index]);
        survey(v[index]);
      }
    } else if (v.isExtension()) {
      bool vanishes = v[0].type() == narrow;
      sawExtension |= vanishes || v.once();
      newCasts += !vanishes && !v.once();
    } else {
      newCasts += !v.isInt();
    }
  }

  Function &fn;
  Type narrow;
  SmallVector<Value, MaxInterior> interior;
  unsigned newCasts = 0;
  bool sawExtension = false, isBlocked = false;
};

} // namespace

Value Combiner::unextended(Term v, Op extension, Type narrow) {
  if (v.isInt()) {
    bool fits =
        extension == Op::ZExt ? v.bits().isIntN(narrow.width()) : v.bits().isSignedIntN(narrow.width());
    return fits ? fn.constInt(narrow, v.bits().trunc(narrow.width())) : Value();
  }
  bool matches = v.is(extension) || (v.is(Op::ZExt) && v.has(Flag::NonNegative));
  return matches && v[0].type() == narrow ? v[0] : Value();
}

/// ext x op ext y → ext (x op y), for an operation that commutes with the extension `a`
Value Combiner::narrowOperands(Term a, Term b) {
  Type narrow = a[0].type();
  if (!(a.once() || (!b.isConstant() && b.once())) || !mayNarrow(type, narrow))
    return {};
  Value y = op == Op::And && a.is(Op::ZExt) && b.isInt() ? fn.constInt(narrow, b.bits().trunc(narrow.width()))
                                                         : unextended(b, a.op(), narrow);
  return y ? builder.cast(a.op(), make(op, a[0], y, inst.flags()), type) : Value();
}

Value Combiner::truncate(Term a) {
  // trunc (trunc x) → trunc x;  trunc (ext x) → ext x, or trunc x
  if (a.is(Op::Trunc))
    return builder.cast(op, a[0], type, inst.flags() & a.flags());
  if (a.isExtension())
    return builder.resize(a[0], type, a.op());
  if (!isBinary(a.op()) && !a.is(Op::Select) && !a.is(Op::Phi))
    return {};
  if (Value simpler = dropUndemanded(a, APInt::getLowBitsSet(a.width(), type.width()), 0))
    return builder.resize(simpler, type);
  // trunc (x << n) → 0, if n is at least the width
  if (a.shiftBy(Op::Shl) >= type.width())
    return constant(0);
  // trunc (ext x + ext y) → x + y, and the like
  Narrower narrower(fn, type);
  return mayNarrow(a.type(), type) && narrower.pays(a) ? narrower.build(a, inst) : Value();
}

Value Combiner::extend(Term a) {
  // ext (zext x) → zext x;  sext (sext x) → sext x
  if (a.is(Op::ZExt) || a.is(op))
    return builder.cast(a.op(), a[0], type, a.flags());
  // ext (trunc x) → x at that width, if the truncation lost nothing
  if (a.is(Op::Trunc) && a.has(noWrap(op == Op::SExt)))
    return builder.resize(a[0], type, op);
  // sext x → zext nneg x
  if (op == Op::SExt)
    return isKnownNonNegative(fn, a) ? edit(Operation::of(Op::ZExt, type, Flag::NonNegative), {a}) : Value();
  // zext (trunc x) → x & mask
  APInt mask = APInt::getLowBitsSet(type.width(), a.width());
  if (a.is(Op::Trunc) && a[0].type() == type)
    return make(Op::And, a[0], mask);
  // zext (trunc x & C) → x & C
  if (a.isByInt(Op::And) && a[0].is(Op::Trunc) && a[0][0].type() == type)
    return make(Op::And, a[0][0], a.rightBits().zext(type.width()));
  return {};
}

Value Combiner::cast(Term a) {
  switch (op) {
  case Op::Trunc:
    return truncate(a);
  case Op::ZExt:
  case Op::SExt:
    return extend(a);
  case Op::BitCast: // bitcast (bitcast x) → bitcast x
    return a.is(op) ? builder.cast(op, a[0], type) : Value();
  case Op::PtrToInt: { // address (null + i) → i;  address (inttoptr x + i) → x + i
    if (!a.is(Op::PtrAdd) || a.operation().scale() != 1 || a[1].type() != type ||
        fn.types().bitSize(a.type()) != type.width() || !fn.types().pointerLayout(a.type()).integral)
      return {};
    Value start = simplify(fn, inst.operation(), {a[0]});
    return start && (a.once() || a[0].isZero()) ? make(Op::Add, start, a[1]) : Value();
  }
  default:
    return type.isFloatOrVector() ? floatCast(a) : Value();
  }
}

} // namespace hone
