#include "transform/combine/combine.h"

#include "transform/combine/combiner.h"
#include "transform/combine/library_calls.h"
#include "transform/utils/replace.h"

namespace hone {

namespace {

template <typename Change> Value changeAndSweep(Function &fn, Value inst, Change change) {
  SmallVector<Value, 4> oldOperands(fn.operands(inst));
  change();
  for (Value operand : oldOperands)
    eraseIfDead(fn, operand);
  return inst;
}

/// Recognizes in a few steps the commonest instructions for which there is no rule.
bool isPlain(Term inst) {
  switch (inst.op()) {
  case Op::Jump:
  case Op::Return:
    return true;
  case Op::Load:
    return !inst.type().isAggregate();
  case Op::Branch:
    return !inst[0].is(Op::Xor);
  case Op::PtrAdd:
    return inst[1].isInt() && inst.operation().scale() == 1 &&
           (inst[0].is(Op::Load) || inst[0].is(Op::Argument));
  default:
    return false;
  }
}

} // namespace

Value Combiner::edit(const Operation &operation, ArrayRef<Value> operands) {
  return changeAndSweep(fn, inst, [&] { fn.reshape(inst, operation, operands); });
}

Value Combiner::editOperand(unsigned index, Value operand) {
  return changeAndSweep(fn, inst, [&] { fn.setOperand(inst, index, operand); });
}

Value Combiner::erase() {
  eraseWithOperands(fn, inst);
  return inst;
}

/// `b` is `a` again if there is only one operand.
Value Combiner::pure(Term a, Term b) {
  // C op x → x op C
  if (a.isConstant() && !b.isConstant() && (isCommutative(op) || op == Op::ICmp || op == Op::FCmp)) {
    Operation mirrored = inst.operation();
    if (!isCommutative(op))
      mirrored.detail = swapped(mirrored.detail);
    return edit(mirrored, {b, a});
  }
  if (Term variable = a.isConstant() ? b : a; a.isConstant() || b.isConstant() || a == b) {
    if (Value folded = variable.is(Op::Select) ? foldIntoSelect(variable)
                       : variable.is(Op::Phi)  ? foldIntoPhi(variable)
                                               : Value())
      return folded;
  }
  switch (op) {
  case Op::Add:
    return add(a, b);
  case Op::Sub:
    return sub(a, b);
  case Op::Mul:
    return mul(a, b);
  case Op::ICmp:
    return compare(inst.predicate(), a, b);
  case Op::FCmp:
    return compareFloats(a, b);
  case Op::PtrAdd:
    return ptrAdd(a, b);
  case Op::ExtractValue:
    if (isOverflowCheck(a.op()))
      return overflowResult(a, inst.operation().member() == 1);
    // extract (insert x, other member) → extract x
    return a.is(Op::InsertValue) && a.operation().member() != inst.operation().member() ? editOperand(0, a[0])
                                                                                        : Value();
  default:
    if (isCast(op))
      return cast(a);
    if (isBitwise(op))
      return bitwise(a, b);
    if (isShift(op))
      return shift(a, b);
    if (isDivision(op))
      return divide(a, b);
    return type.isFloatOrVector() ? floating(a, b) : intrinsic(a, b);
  }
}

Value Combiner::run() {
  switch (op) {
  case Op::Phi:
    return phiOfAlike();
  case Op::Select:
    return select(inst[0], inst[1], inst[2]);
  case Op::Load:
    return load();
  case Op::Store:
    return store(inst[0], inst[1]);
  case Op::MemCopy:
  case Op::MemMove:
  case Op::MemSet:
    return memIntrinsic(inst[0], inst[1], inst[2]);
  case Op::Assume: // assume true → nothing
    return inst[0].isOne() ? erase() : Value();
  case Op::Call:
    return foldLibraryCall(fn, inst);
  case Op::Branch:
    return branch(inst[0]);
  case Op::Switch:
    return switchOn(inst[0]);
  case Op::BitCast:
  case Op::ExtractValue:
    return pure(inst[0], inst[0]);
  default:
    return isStrictLanewise(op) ? pure(inst[0], inst[fn.operandCount(inst) > 1]) : Value();
  }
}

Value combine(Function &fn, Value inst) { return isPlain({fn, inst}) ? Value() : Combiner(fn, inst).run(); }

} // namespace hone
