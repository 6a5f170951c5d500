#include "transform/vector/loop_body.h"

#include "simplify/term.h"
#include "transform/utils/algebra.h"
#include "transform/utils/motion.h"
#include "transform/vector/lanes.h"

namespace hone {

using Form = LoopPlan::Form;

Value inductionAfter(Builder &builder, Value start, Value stride, Value done) {
  Function &fn = builder.fn;
  if (Type type = fn.type(start); type.isFloatOrVector()) {
    // The first value does not depend on the stride, which may be infinite or poison.
    Value travel = builder.binary(Op::FMul, builder.cast(Op::UIToFP, done, type), stride);
    return builder.select(builder.icmp(IntPredicate::Eq, done, fn.zero(fn.type(done))), start,
                          builder.binary(Op::FAdd, start, travel));
  }
  Value travel = builder.binary(Op::Mul, builder.resize(done, fn.type(stride)), stride);
  return fn.type(start).isPointer() ? builder.ptrAdd(start, travel, 1)
                                    : builder.binary(Op::Add, start, travel);
}

VectorLoop::VectorLoop(Function &fn, const Loops &forest, const LoopPlan &plan, const LoopInputs &inputs,
                       LoopPlan::Shape shape, Block setupBlock, Block bodyBlock, Block afterBlock,
                       const Progress &start, Value end)
    : fn(fn), forest(forest), plan(plan), inputs(inputs), shape(shape), setup(fn, fn.terminator(setupBlock)),
      body(fn, fn.terminator(bodyBlock)), after(fn, fn.terminator(afterBlock)), start(start), end(end),
      made(plan.steps.size()), foundMarks(plan.carried.size()), streamAddresses(plan.streams.size()),
      recurrencePhis(plan.carried.size()), totals(plan.carried.size()) {
  DebugLoc loopLoc = body.loc;
  counter = addPhi(start.done);
  for (const Step &step : plan.steps) {
    body.loc = fn.is(step.inst, Op::Phi) ? loopLoc : fn.loc(step.inst);
    emit(step);
  }
  body.loc = loopLoc;
  for (auto [carried, recurrence] : llvm::zip(plan.carried, recurrencePhis)) {
    if (carried.form == Form::Recurrence)
      closePhi(recurrence, vector(carried.next, shape.parts - 1));
    if (carried.form == Form::Reduction)
      for (auto [phi, next] :
           llvm::zip(piecesOf(*plan.stepOf(carried.phi)), piecesOf(*plan.stepOf(carried.next))))
        closePhi(phi, next);
  }
  Value next = body.binary(Op::Add, counter, shape.iterations(), Flag::NoUnsignedWrap);
  closePhi(counter, next);
  fn.setOperand(body.before, 0, body.icmp(IntPredicate::Eq, next, end));
  for (const Step &step : plan.steps)
    if (step.op == Op::Store && plan.accesses[step.index].pattern == LoopPlan::Pattern::Invariant)
      emitInvariantAccess(step);
}

Value VectorLoop::addPhi(Value initial) {
  Value phi = fn.addPhi(fn.block(body.before), fn.type(initial));
  fn.setIncomingValue(phi, fn.outgoing(fn.block(setup.before))[0], initial);
  return phi;
}

//===--- Operands ---===//

Value VectorLoop::uniform(Value v) { return plan.stepOf(v) ? piecesOf(*plan.stepOf(v))[0] : v; }

Value VectorLoop::vector(Value v, unsigned part, Type element) {
  bool isUniform = plan.isUniform(v);
  const Step *step = plan.stepOf(v);
  if (!isUniform && step->type == element && !step->hasScalarLanes())
    return piecesOf(*step)[part];
  Value &known = conversions[{v, isUniform ? 0 : part, element.raw()}];
  if (known)
    return known;
  if (isUniform)
    return known = splat(setup, element.isInteger() ? setup.resize(uniform(v), element) : uniform(v),
                         shape.lanes);
  if (step->hasScalarLanes())
    return known = buildVector(body, ArrayRef(piecesOf(*step)).slice(part * shape.lanes, shape.lanes));
  return known = body.resize(piecesOf(*step)[part], wide(element), step->extension);
}

Value VectorLoop::scalar(Builder &builder, Value v, unsigned lane) {
  if (plan.isUniform(v))
    return uniform(v);
  const Step &step = *plan.stepOf(v);
  if (step.hasScalarLanes())
    return piecesOf(step)[lane];
  Value element = extractLane(builder, piecesOf(step)[lane / shape.lanes], lane % shape.lanes);
  return builder.cast(step.extension, element, fn.type(v));
}

Value VectorLoop::operandFor(const Step &user, Value v, unsigned part) {
  if (const LoopPlan::Carried *reduction = plan.reductionOf(user.inst); reduction && reduction->found == v)
    return foundMarks[reduction - plan.carried.data()][part];
  return vector(v, part, user.inputs.isVoid() ? user.type : user.inputs);
}

//===--- Masks ---===//

/// The lanes that take the edge if they reach its source.
Value VectorLoop::takes(Edge e, unsigned part) {
  Term terminator(fn, fn.terminator(fn.source(e)));
  Value tested = vector(terminator[0], part);
  unsigned index = fn.outgoingIndex(e);
  if (terminator.is(Op::Branch))
    return index == 0 ? tested : body.bitwiseNot(tested);
  if (index != 0)
    return body.icmp(IntPredicate::Eq, tested, vector(terminator[index], part));
  Value none = fn.constInt(wide(Type::boolean()), 1);
  for (index = 1; index < fn.operandCount(terminator); ++index)
    none = body.binary(Op::And, none, body.icmp(IntPredicate::Ne, tested, vector(terminator[index], part)));
  return none;
}

Value VectorLoop::mask(Edge e, unsigned part) {
  if (Value known = edgeMasks.lookup({e, part}))
    return known;
  Value result = mask(fn.source(e), part);
  // The condition may be poison in lanes that do not reach it, so `and` will not do.
  if (splitsLanes(fn, forest, plan.loop, fn.source(e)))
    result = body.select(result, takes(e, part), fn.zero(wide(Type::boolean())));
  return edgeMasks[{e, part}] = result;
}

Value VectorLoop::mask(Block b, unsigned part) {
  if (!plan.isConditional(b))
    return fn.constInt(wide(Type::boolean()), 1);
  if (Value known = blockMasks.lookup({b, part}))
    return known;
  Value result = fn.zero(wide(Type::boolean()));
  for (Edge e : fn.incoming(b))
    result = body.binary(Op::Or, result, mask(e, part));
  return blockMasks[{b, part}] = result;
}

//===--- Steps ---===//

void VectorLoop::emit(const Step &step) {
  switch (step.form) {
  case Form::Uniform:
    return emitUniform(step);
  case Form::Induction:
    return emitInduction(step);
  case Form::Reduction:
    return emitReduction(step);
  case Form::Recurrence:
    return emitRecurrence(step);
  case Form::Memory:
    return emitAccess(step);
  case Form::PerLane:
    for (unsigned lane = 0; lane < shape.iterations(); ++lane) {
      Value base = scalar(body, fn.operand(step.inst, 0), lane),
            index = scalar(body, fn.operand(step.inst, 1), lane);
      piecesOf(step).push_back(body.build(fn.operation(step.inst), {base, index}));
    }
    return;
  case Form::Blend:
  case Form::Wide:
    for (unsigned part = 0; part < shape.parts; ++part)
      piecesOf(step).push_back(step.form == Form::Blend ? emitBlend(step, part) : emitWide(step, part));
  }
}

void VectorLoop::emitUniform(const Step &step) {
  if (step.op == Op::Load)
    return emitInvariantAccess(step);
  SmallVector<Value, 3> operands;
  for (Value operand : fn.operands(step.inst))
    operands.push_back(uniform(operand));
  piecesOf(step) = {setup.build(fn.operation(step.inst), operands)};
}

void VectorLoop::emitInduction(const Step &step) {
  Value first = plan.carried[step.index].start, stride = inputs.strides[step.index];
  if (step.hasScalarLanes()) {
    Value pointer = inductionAfter(body, first, stride, counter);
    for (unsigned lane = 0; lane < shape.iterations(); ++lane)
      piecesOf(step).push_back(body.ptrAdd(pointer, setup.binary(Op::Mul, stride, lane), 1));
    return;
  }
  if (step.type.isInteger())
    first = setup.resize(first, step.type), stride = setup.resize(stride, step.type);
  piecesOf(step) = countFrom(first, stride);
}

VectorLoop::Pieces VectorLoop::countFrom(Value first, Value stride) {
  first = inductionAfter(setup, first, stride, start.done);
  Type type = fn.type(first);
  Op add = type.isInteger() ? Op::Add : Op::FAdd, multiply = type.isInteger() ? Op::Mul : Op::FMul;
  auto number = [&](unsigned n) {
    return type.isInteger() ? fn.constInt(type, n)
                            : setup.cast(Op::UIToFP, fn.constInt(Type::integer(32), n), type);
  };
  SmallVector<Value, 16> numbers;
  for (unsigned lane = 0; lane < shape.lanes; ++lane)
    numbers.push_back(number(lane));
  Value offsets = setup.binary(multiply, splat(setup, stride, shape.lanes), buildVector(setup, numbers));
  Value perPart = splat(setup, setup.binary(multiply, stride, number(shape.lanes)), shape.lanes);
  Value firsts = setup.binary(add, splat(setup, first, shape.lanes), offsets);
  Value phi = addPhi(type.isInteger() ? firsts : insertLane(setup, firsts, first, 0)), current = phi;
  Pieces pieces;
  for (unsigned part = 0; part < shape.parts; ++part) {
    pieces.push_back(current);
    current = body.binary(add, current, perPart);
  }
  closePhi(phi, current);
  return pieces;
}

void VectorLoop::emitReduction(const Step &step) {
  const LoopPlan::Carried &reduction = plan.carried[step.index];
  Value initial = start.carried[step.index];
  if (Value one = reduction.found ? fn.constInt(step.type, 1) : Value())
    foundMarks[step.index] =
        reduction.foundMotion ? countFrom(one, one) : Pieces(shape.parts, splat(setup, one, shape.lanes));
  // A minimum or a maximum may start from the initial value in every lane.
  Value neutral = reduction.found                ? fn.zero(step.type)
                  : isMinMax(reduction.combiner) ? Value()
                                                 : neutralElement(fn, reduction.combiner, step.type);
  Value filler = splat(setup, neutral ? neutral : initial, shape.lanes);
  piecesOf(step) = {addPhi(neutral && !reduction.found ? insertLane(setup, filler, initial, 0) : filler)};
  for (unsigned part = 1; part < shape.parts; ++part)
    piecesOf(step).push_back(addPhi(filler));
}

void VectorLoop::emitRecurrence(const Step &step) {
  Value previous =
      addPhi(insertLane(setup, fn.poison(wide(step.type)), start.carried[step.index], shape.lanes - 1));
  recurrencePhis[step.index] = previous;
  for (unsigned part = 0; part < shape.parts; ++part) {
    Value next = vector(plan.carried[step.index].next, part);
    piecesOf(step).push_back(
        shuffleEvenly(body, previous, next, shape.lanes, static_cast<int>(shape.lanes) - 1, 1));
    previous = next;
  }
}

Value VectorLoop::emitBlend(const Step &step, unsigned part) {
  Value result;
  for (Edge e : fn.incoming(fn.block(step.inst))) {
    Value incoming = operandFor(step, fn.incomingValue(step.inst, e), part);
    result = result ? body.select(mask(e, part), incoming, result) : incoming;
  }
  return result;
}

Value VectorLoop::emitWide(const Step &step, unsigned part) {
  Term inst(fn, step.inst);
  Operation operation = inst.operation();
  operation.op = step.op;
  operation.type = wide(step.type);
  operation.flags = step.flags;
  if ((inst.is(Op::Trunc) || inst.isExtension()) && step.type.width() <= inst[0].width())
    return vector(inst[0], part, step.type);
  SmallVector<Value, 3> operands;
  for (unsigned index = 0; index < fn.operandCount(inst); ++index) {
    Value operand = inst[index];
    if (staysScalar(step.op, index))
      operands.push_back(step.type == inst.type() ? operand : fn.constBool(false));
    else if (inst.is(Op::Select) && index == 0)
      operands.push_back(plan.isUniform(operand) ? uniform(operand) : vector(operand, part));
    else if (isCast(step.op) || inst.is(Op::SCmp) || inst.is(Op::UCmp))
      operands.push_back(vector(operand, part));
    else
      operands.push_back(operandFor(step, operand, part));
  }
  // Choosing `found` replaces the poison of any earlier iteration, not just that in the same lane.
  if (plan.reductionOf(inst) && plan.reductionOf(inst)->found)
    operands[0] = body.freeze(operands[0]);
  // The lanes that do not reach a division divide by 1.
  if (plan.isConditional(fn.block(inst)) && !canSpeculate(fn, inst))
    operands[1] = body.select(mask(fn.block(inst), part), operands[1], fn.constInt(operation.type, 1));
  return body.build(operation, operands);
}

//===--- After the loop ---===//

Value VectorLoop::finishReduction(const LoopPlan::Carried &reduction) {
  size_t index = &reduction - plan.carried.data();
  if (totals[index])
    return totals[index];
  Op op = reduction.foundMotion ? Op::UMax : reduction.found ? Op::Or : reduction.combiner;
  Flags flags = reduction.found ? Flags() : reduction.flags;
  Value all;
  for (Value piece : piecesOf(*plan.stepOf(reduction.next)))
    all = all ? after.binary(op, all, piece, flags) : piece;
  Value total = reduceLanes(after, op, all, flags);
  if (reduction.foundMotion) {
    Value found = inductionAfter(after, inputs.foundStarts[index], inputs.foundStrides[index],
                                 after.binary(Op::Add, total, -1));
    Value any = after.icmp(IntPredicate::Ne, total, fn.zero(fn.type(total)));
    return totals[index] = after.select(any, found, start.carried[index]);
  }
  return totals[index] = reduction.found ? after.select(total, reduction.found, start.carried[index]) : total;
}

Value VectorLoop::lastValue(Value v) {
  if (const LoopPlan::Carried *reduction = plan.reductionOf(v))
    return finishReduction(*reduction);
  if (const LoopPlan::Carried *induction = plan.inductionOf(v))
    return inductionAfter(after, induction->start, inputs.strides[induction - plan.carried.data()],
                          v == induction->next ? end : after.binary(Op::Add, end, -1));
  return scalar(after, v, shape.iterations() - 1);
}

Progress VectorLoop::progress() {
  Progress result = {end};
  for (const LoopPlan::Carried &carried : plan.carried)
    result.carried.push_back(carried.form == Form::Induction ? Value() : lastValue(carried.next));
  return result;
}

} // namespace hone
