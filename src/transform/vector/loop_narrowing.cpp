// C widens bytes and shorts to `int` before it computes, but a narrow lane is a fraction of the work. A value
// needs no more bits than its users read, which is found backwards, and no more than its range takes, which
// is found forwards.
#include "transform/vector/loop_plan.h"

#include "simplify/compare.h"
#include "simplify/known_bits.h"
#include "simplify/term.h"

namespace hone {

using Form = LoopPlan::Form;

namespace {

unsigned roundToLane(unsigned bits) { return std::max(8U, llvm::bit_ceil(bits)); }
unsigned bitsToHold(const ConstantRange &range) {
  return range.isAllNonNegative() ? range.getActiveBits() : range.getMinSignedBits();
}

/// What a signed operation is on operands that are not negative.
Op asUnsigned(Op op) {
  constexpr std::pair<Op, Op> Pairs[] = {{Op::AShr, Op::LShr},
                                         {Op::SDiv, Op::UDiv},
                                         {Op::SRem, Op::URem},
                                         {Op::SMin, Op::UMin},
                                         {Op::SMax, Op::UMax}};
  for (auto [withSign, without] : Pairs)
    if (op == withSign)
      return without;
  return op;
}

class LaneNarrower {
public:
  LaneNarrower(const Function &fn, LoopPlan &plan) : fn(fn), plan(plan), facts(plan.steps.size()) {}

  void run(ArrayRef<Block> blocks) {
    for (auto [step, known] : llvm::zip(plan.steps, facts))
      if (fn.type(step.inst).isInteger())
        lookForwards(step, known);
    for (const LoopPlan::Carried &carried : plan.carried)
      if (carried.form != Form::Induction)
        demand(carried.next, AllBits);
    for (Block b : blocks)
      for (Value tested : fn.operands(fn.terminator(b)))
        demand(tested, AllBits);
    if (plan.exit)
      for (Value phi : fn.phis(fn.target(plan.exit)))
        if (Value result = fn.incomingValue(phi, plan.exit); !plan.inductionOf(result))
          demand(result, AllBits);
    for (auto [step, known] : llvm::reverse(llvm::zip(plan.steps, facts)))
      lookBackwards(step, known);
  }

private:
  static constexpr unsigned AllBits = 64;

  struct Facts {
    ConstantRange range = ConstantRange::getFull(1);
    unsigned exactBits = 0;    ///< Lanes of this width give the whole value. 0 if it is not to be narrowed.
    unsigned demandedBits = 0; ///< How many of the low bits are read.
  };

  Facts *factsOf(Value v) { return plan.stepOf(v) ? &facts[plan.places.lookup(v)] : nullptr; }
  ConstantRange rangeIn(Value v) { return factsOf(v) ? factsOf(v)->range : rangeOf(fn, v); }
  void demand(Value v, unsigned bits) {
    if (Facts *known = factsOf(v))
      known->demandedBits = std::max(known->demandedBits, std::min(bits, known->range.getBitWidth()));
  }
  /// The width in which an operand arrives anyway. Going below it would take conversions there and back.
  unsigned arrivingBits(Value v) {
    if (plan.isUniform(v))
      return 0;
    return factsOf(v)->exactBits ? factsOf(v)->exactBits : fn.type(v).width();
  }
  /// The operands that have the type of the result, or for a cast or a comparison all of them.
  ArrayRef<Value> dataOperands(Term inst) const {
    return fn.operands(inst).drop_front(inst.is(Op::Select)).drop_back(inst.is(Op::Abs));
  }

  /// The back end turns sums of products and of absolute differences into single instructions, but only if it
  /// finds them in their full width.
  bool isSummedIdiom(Term inst) const {
    if (!inst.once())
      return false;
    Term user(fn, fn.firstUser(inst));
    if (inst.is(Op::Sub))
      return user.is(Op::Abs) && isSummedIdiom(user);
    return (inst.is(Op::Abs) || inst.is(Op::Mul)) && user.is(Op::Add) && plan.reductionOf(user);
  }

  ConstantRange rangeOfResult(Term inst) {
    auto operand = [&](unsigned index) { return rangeIn(inst[index]); };
    switch (inst.op()) {
    case Op::ZExt:
      return operand(0).zeroExtend(inst.width());
    case Op::SExt:
      return operand(0).signExtend(inst.width());
    case Op::Trunc:
      return operand(0).truncate(inst.width());
    case Op::Add:
    case Op::Sub:
    case Op::Mul:
      return arithmeticRange(inst.op(), {}, operand(0), operand(1));
    case Op::And:
      return operand(0).binaryAnd(operand(1));
    case Op::Or:
      return operand(0).binaryOr(operand(1));
    case Op::Xor:
      return operand(0).binaryXor(operand(1));
    case Op::Shl:
      return operand(0).multiply({APInt::getOneBitSet(inst.width(), inst.shiftBy(Op::Shl))});
    case Op::LShr:
      return operand(0).lshr(operand(1));
    case Op::AShr:
      return operand(0).ashr(operand(1));
    case Op::UDiv:
      return operand(0).udiv(operand(1));
    case Op::SDiv:
      return operand(0).sdiv(operand(1));
    case Op::URem:
      return operand(0).urem(operand(1));
    case Op::SRem:
      return operand(0).srem(operand(1));
    case Op::SMin:
      return operand(0).smin(operand(1));
    case Op::SMax:
      return operand(0).smax(operand(1));
    case Op::UMin:
      return operand(0).umin(operand(1));
    case Op::UMax:
      return operand(0).umax(operand(1));
    case Op::Abs:
      return operand(0).abs();
    default:
      ConstantRange all = ConstantRange::getEmpty(inst.width());
      for (Value choice : dataOperands(inst))
        all = all.unionWith(rangeIn(choice), ConstantRange::Signed);
      return all;
    }
  }

  /// Whether the low bits of the result follow from the low bits of the operands.
  static bool isModular(Term inst) {
    return inst.is(Op::Add) || inst.is(Op::Sub) || inst.is(Op::Mul) || isBitwise(inst.op()) ||
           inst.shiftBy(Op::Shl) || inst.is(Op::Select) || inst.is(Op::Phi) || inst.is(Op::Trunc) ||
           inst.isExtension();
  }
  static unsigned rightShift(Term inst) { return inst.shiftBy(Op::LShr) + inst.shiftBy(Op::AShr); }
  /// Whether it works in any lanes that hold its operands and its result.
  static bool worksOnWholeNumbers(Term inst) {
    return rightShift(inst) || isMinMax(inst.op()) || inst.is(Op::Abs) || inst.is(Op::ICmp) ||
           (isDivision(inst.op()) && inst[1].isInt() && inst.rightBits().isStrictlyPositive());
  }

  /// The bits that hold the operands and the result as the operation reads them. It may become unsigned.
  unsigned bitsForWholeNumbers(LoopPlan::Step &step, const ConstantRange &result) {
    Term inst(fn, step.inst);
    unsigned unsignedBits = 0, signedBits = 0;
    auto hold = [&](const ConstantRange &range) {
      unsignedBits = std::max(unsignedBits, range.getActiveBits());
      signedBits = std::max(signedBits, range.getMinSignedBits());
    };
    for (Value operand : dataOperands(inst))
      hold(rangeIn(operand));
    if (inst.is(Op::ICmp))
      return isSigned(inst.predicate()) ? signedBits : std::min(signedBits, unsignedBits);
    hold(result);
    if (unsignedBits < inst.width())
      step.op = asUnsigned(step.op);
    return asUnsigned(step.op) != step.op || inst.is(Op::Abs) ? signedBits : unsignedBits;
  }

  void lookForwards(LoopPlan::Step &step, Facts &known) {
    Term inst(fn, step.inst);
    known.range = step.form == Form::Uniform ? rangeOf(fn, inst) : ConstantRange::getFull(inst.width());
    if (step.form == Form::Induction && inst.width() > 8)
      known.exactBits = inst.width();
    if ((step.form != Form::Wide && step.form != Form::Blend) || plan.reductionOf(inst) ||
        !(isModular(inst) || worksOnWholeNumbers(inst)))
      return;
    Type computed = inst.is(Op::ICmp) ? step.inputs : inst.type();
    if (!computed.isInteger() || computed.isBoolean())
      return;
    if (ConstantRange range = inst.is(Op::ICmp) ? known.range : rangeOfResult(inst); !range.isEmptySet())
      known.range = range;
    unsigned bits = isModular(inst) ? bitsToHold(known.range) : bitsForWholeNumbers(step, known.range);
    bits = std::max(bits, inst.shiftBy(Op::Shl) + rightShift(inst) + 1);
    unsigned arriving = 0;
    for (Value operand : dataOperands(inst))
      arriving = std::max(arriving, arrivingBits(operand));
    // What is made from masks and constants alone is as cheap in any width.
    bits =
        arriving <= 1 ? computed.width() : std::min(roundToLane(std::max(bits, arriving)), computed.width());
    if (inst.is(Op::ICmp))
      step.inputs = Type::integer(bits);
    else if (!isSummedIdiom(inst))
      known.exactBits = bits;
    step.extension = known.range.isAllNonNegative() ? Op::ZExt : Op::SExt;
  }

  void lookBackwards(LoopPlan::Step &step, const Facts &known) {
    Term inst(fn, step.inst);
    if (step.form == Form::Induction) {
      if (known.exactBits)
        step.type = Type::integer(std::min(known.exactBits, roundToLane(known.demandedBits)));
      return;
    }
    unsigned read = AllBits;
    if (known.exactBits) {
      if (isModular(inst) || rightShift(inst))
        read = std::max(known.demandedBits + rightShift(inst), inst.shiftBy(Op::Shl) + rightShift(inst) + 1);
      step.type = Type::integer(std::min(known.exactBits, roundToLane(read)));
      if (inst.isByInt(Op::And))
        read = std::min(read, inst.rightBits().getActiveBits());
      if (step.type != inst.type() || read < inst.width() || inst.is(Op::Trunc))
        step.flags = {};
    }
    for (Value operand : fn.operands(inst))
      demand(operand, read);
    if (inst.is(Op::ICmp) && step.inputs != inst[0].type())
      step.flags = {};
  }

  const Function &fn;
  LoopPlan &plan;
  SmallVector<Facts, 0> facts;
};

} // namespace

void LoopPlanner::narrow() {
  if (llvm::any_of(plan.steps, [](const LoopPlan::Step &step) {
        return step.form == Form::Wide &&
               (step.op == Op::Trunc || step.op == Op::ZExt || step.op == Op::SExt);
      }))
    LaneNarrower(fn, plan).run(forest.blocks(plan.loop));
}

} // namespace hone
