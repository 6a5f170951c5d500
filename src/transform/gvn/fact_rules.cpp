#include "transform/gvn/fact_rules.h"

#include "simplify/builder.h"
#include "simplify/compare.h"
#include "transform/utils/algebra.h"

namespace hone {

namespace {

class FactRules {
public:
  FactRules(Function &fn, Value inst, Predicates &facts) : fn(fn), inst(fn, inst), facts(facts) {}

  Value run() {
    switch (inst.op()) {
    case Op::Add:
    case Op::Sub:
    case Op::Mul:
      return hasBoundedOperand() ? addWrapFlags() : Value();
    case Op::SExt:
      return isNonNegative(0) ? become(Op::ZExt, Flag::NonNegative) : Value();
    case Op::AShr:
      return isNonNegative(0) ? become(Op::LShr, inst.flags()) : Value();
    case Op::SDiv:
    case Op::SRem:
      if (isNonNegative(0) && isNonNegative(1))
        return become(inst.is(Op::SDiv) ? Op::UDiv : Op::URem, inst.flags());
      return {};
    case Op::UDiv:
      return holds(IntPredicate::Ult) == true ? fn.zero(inst.type()) : Value();
    case Op::URem:
      return holds(IntPredicate::Ult) == true ? inst[0] : Value();
    case Op::And:
      return hasBoundedOperand() && inst[1].isInt() && inst.rightBits().isMask() &&
                     holds(IntPredicate::Ule) == true
                 ? inst[0]
                 : Value();
    case Op::Abs:
      return isNonNegative(0) ? inst[0] : Value();
    case Op::SMin:
    case Op::SMax:
    case Op::UMin:
    case Op::UMax:
      if (holds(pickingPredicate(inst.op())) == true)
        return inst[0];
      return holds(swapped(pickingPredicate(inst.op()))) == true ? inst[1] : Value();
    case Op::USubSat:
      return holds(IntPredicate::Uge) == true ? become(Op::Sub, Flag::NoUnsignedWrap) : Value();
    case Op::Ctlz:
    case Op::Cttz:
      if (inst[1].isOne() || range(0).contains(APInt::getZero(inst.width())))
        return {};
      fn.setOperand(inst, 1, fn.constBool(true));
      return inst;
    default:
      return isOverflowCheck(inst.op()) ? dropOverflowCheck() : Value();
    }
  }

private:
  /// The most frequent opcodes are worth a range query only then.
  bool hasBoundedOperand() const { return facts.knowsAbout(inst[0]) || facts.knowsAbout(inst[1]); }
  ConstantRange range(unsigned operand) { return facts.range(inst[operand]); }
  bool isNonNegative(unsigned operand) { return range(operand).isAllNonNegative(); }
  std::optional<bool> holds(IntPredicate p) {
    return facts.decide(Operation::icmp(p, inst[0].type()), inst[0], inst[1]);
  }
  Value become(Op op, Flags flags) {
    fn.reshape(inst, Operation::of(op, inst.type(), flags), fn.operands(inst));
    return inst;
  }

  /// Which of `wanted` hold for the arithmetic on the two operands.
  Flags provenWrapFlags(Op op, Flags wanted) {
    ConstantRange a = range(0), b = range(1);
    Flags proven = provenNoWrap(op, wanted, a, b);
    if (op == Op::Sub && wanted.without(proven).has(Flag::NoUnsignedWrap) && holds(IntPredicate::Uge) == true)
      proven |= Flag::NoUnsignedWrap;
    return proven;
  }

  /// New flags enable no rule on the instruction itself, so this does not count as a change.
  Value addWrapFlags() {
    if (Flags missing = NoWrapFlags.without(inst.flags()); !missing.empty())
      fn.setFlags(inst, inst.flags() | provenWrapFlags(inst.op(), missing));
    return {};
  }

  Value dropOverflowCheck() {
    Flags proven = provenWrapFlags(checkedOp(inst.op()), noWrap(isSignedOverflowCheck(inst.op())));
    return proven.empty() ? Value() : withoutOverflowCheck(fn, inst);
  }

  Function &fn;
  Term inst;
  Predicates &facts;
};

} // namespace

Value rewriteByFacts(Function &fn, Value inst, Predicates &facts) {
  bool isAboutIntegers = fn.operandCount(inst) != 0 && fn.type(fn.operand(inst, 0)).isInteger();
  return isAboutIntegers ? FactRules(fn, inst, facts).run() : Value();
}

Value withoutOverflowCheck(Function &fn, Value checked) {
  Term inst(fn, checked);
  Builder builder(fn, inst);
  Value result =
      builder.binary(checkedOp(inst.op()), inst[0], inst[1], noWrap(isSignedOverflowCheck(inst.op())));
  Value noOverflow = fn.constAggregate(inst.type(), {fn.poison(inst[0].type()), fn.constBool(false)});
  return builder.insertValue(noOverflow, result, 0);
}

void removeExcludedCases(Function &fn, Block b, Predicates &facts) {
  Value choice = fn.terminator(b);
  ConstantRange possible = facts.range(fn.operand(choice, 0));
  for (unsigned index = fn.operandCount(choice) - 1; index != 0 && !possible.isFullSet(); --index)
    if (!possible.contains(fn.bits(fn.operand(choice, index))))
      fn.removeCase(fn.outgoing(b)[index]);
}

} // namespace hone
