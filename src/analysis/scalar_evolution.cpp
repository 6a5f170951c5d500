// From instructions to expressions.
#include "analysis/scalar_evolution.h"

#include "ir/printer.h"
#include "simplify/compare.h"

namespace hone {

namespace {

/// The most instructions that a search for increments, or for flags to extend by, looks at.
constexpr unsigned MaxSteps = 24;

} // namespace

void ScalarEvolution::reset(const Function &function, const Loops &loops, const Dominators &dominators) {
  Polynomials::reset(function, loops);
  tree = &dominators;
  focus = {};
  while (!analyzed.empty())
    expressions[analyzed.pop_back_val()] = {};
  ranges.clear();
  tripCounts.clear();
  guardLists.clear();
}

bool ScalarEvolution::isInFocus(Value v) const {
  hone::Term inst(*fn, v);
  return !focus || !forest->isInvariant(focus, v) || inst.isInt() || inst.isByInt(Op::Add) ||
         inst.isByInt(Op::PtrAdd);
}

Expr ScalarEvolution::of(Value v) {
  if (Expr known = expressions.get(v))
    return known;
  unsigned bits = widthOf(fn->type(v));
  if (bits == 0)
    return {};
  Nesting nesting(*this);
  if (nesting.isTooDeep() || !isInFocus(v))
    return unknown(v, bits);
  analyzed.push_back(v);
  // What depends on a phi while that is being analysed sees an atom, which is true, if weak.
  if (fn->is(v, Op::Phi))
    expressions[v] = unknown(v, bits);
  Expr result = analyze(v, bits);
  if (!result)
    result = unknown(v, bits);
  return expressions[v] = result;
}

Expr ScalarEvolution::of(Value v, Loop loop) {
  Loop home = forest->loopOf(fn->block(v));
  if (!home || (loop && forest->contains(home, loop)) || widthOf(fn->type(v)) == 0)
    return of(v);
  Expr last;
  if (forest->parent(home) == loop && tripCount(home).exits.size() == 1)
    last = valueOnExit(v, home, tripCount(home).exits[0].edge);
  return last ? last : unknown(v, widthOf(fn->type(v)));
}

Expr ScalarEvolution::analyze(Value v, unsigned bits) {
  hone::Term inst(*fn, v);
  Loop loop = forest->loopOf(fn->block(v));
  auto operand = [&](unsigned index) { return of(inst[index], loop); };
  auto combine = [&](auto make) {
    Expr a = operand(0), b = operand(1);
    return make(a, b);
  };
  auto extreme = [&](Kind kind) { return combine([&](Expr a, Expr b) { return minMax(kind, a, b); }); };
  switch (inst.op()) {
  case Op::Int:
    return constant(bits, *fn->smallInt(v));
  case Op::Or:
    if (!inst.has(Flag::Disjoint))
      return {};
    [[fallthrough]];
  case Op::Add:
    return combine([&](Expr a, Expr b) { return add(a, b); });
  case Op::Sub:
    return combine([&](Expr a, Expr b) { return subtract(a, b); });
  case Op::PtrAdd:
    return combine([&](Expr a, Expr b) { return add(a, b, inst.operation().scale()); });
  case Op::Mul:
    return combine([&](Expr a, Expr b) { return multiply(a, b); });
  case Op::Xor:
    return inst.notOf() ? add(scale(operand(0), -1), -1) : Expr();
  case Op::Shl:
    return inst.shiftBy(Op::Shl) ? scale(operand(0), uint64_t{1} << inst.shiftBy(Op::Shl)) : Expr();
  case Op::LShr:
    if (unsigned shift = inst.shiftBy(Op::LShr))
      return combine([&](Expr a, Expr) { return divide(a, constant(bits, uint64_t{1} << shift)); });
    return {};
  case Op::UDiv: // Another divisor may be 0 where the division is not reached.
    return inst[1].isInt() ? combine([&](Expr a, Expr b) { return divide(a, b); }) : Expr();
  case Op::SMin:
    return extreme(Kind::SMin);
  case Op::SMax:
    return extreme(Kind::SMax);
  case Op::UMin:
    return extreme(Kind::UMin);
  case Op::UMax:
    return extreme(Kind::UMax);
  case Op::Select:
    if (std::optional<IntPredicate> p = predicateOn(inst[0], inst[1], inst[2]);
        p && !isEquality(*p) && inst.type().isInteger()) {
      Expr a = operand(1), b = operand(2);
      return minMax(holdsFor(*p, Less) ? (isSigned(*p) ? Kind::SMin : Kind::UMin)
                                       : (isSigned(*p) ? Kind::SMax : Kind::UMax),
                    a, b);
    }
    return {};
  case Op::Trunc:
  case Op::PtrToInt:
  case Op::PtrToAddr:
    return resize(operand(0), bits);
  case Op::ZExt:
  case Op::SExt: {
    unsigned stepsLeft = MaxSteps;
    return extendOperand(v, inst[0], bits, inst.is(Op::SExt) || inst.has(Flag::NonNegative), stepsLeft);
  }
  case Op::Phi:
    return analyzePhi(v);
  default:
    return {};
  }
}

Loop ScalarEvolution::loopHeadedBy(Value phi) const {
  Block b = fn->block(phi);
  return fn->is(phi, Op::Phi) && forest->isHeader(b) && fn->incoming(b).size() == 2 &&
                 forest->backEdge(forest->loopOf(b))
             ? forest->loopOf(b)
             : Loop();
}

bool ScalarEvolution::findIncrements(Value from, Value phi, SmallVectorImpl<Increment> &found,
                                     unsigned &stepsLeft) const {
  if (from == phi)
    return true;
  hone::Term inst(*fn, from);
  bool adds = inst.isAddition();
  if ((!adds && !inst.is(Op::Sub) && !inst.is(Op::PtrAdd)) || stepsLeft == 0 ||
      forest->loopOf(fn->block(from)) != forest->loopOf(fn->block(phi)))
    return false;
  --stepsLeft;
  for (unsigned side = 0; side <= adds; ++side) {
    if (findIncrements(inst[side], phi, found, stepsLeft)) {
      int64_t factor = inst.is(Op::PtrAdd) ? inst.operation().scale() : adds ? 1 : -1;
      found.push_back({from, inst[1 - side], factor});
      return true;
    }
  }
  return false;
}

SmallVector<ScalarEvolution::Increment, 2> ScalarEvolution::incrementsOf(Value phi) const {
  SmallVector<Increment, 2> found;
  unsigned stepsLeft = MaxSteps;
  if (Loop loop = loopHeadedBy(phi))
    findIncrements(fn->incomingValue(phi, forest->backEdge(loop)), phi, found, stepsLeft);
  return found;
}

Expr ScalarEvolution::analyzePhi(Value phi) {
  Loop loop = forest->loopOf(fn->block(phi));
  if (fn->operandCount(phi) == 1) {
    Edge e = fn->incoming(fn->block(phi))[0];
    Loop left = forest->loopOf(fn->source(e));
    // An atom that is defined in a loop must not be named outside it, past the phi that closes the loop.
    if (left == loop)
      return of(fn->operand(phi, 0), loop);
    return left && forest->parent(left) == loop ? valueOnExit(fn->operand(phi, 0), left, e) : Expr();
  }
  if (!loopHeadedBy(phi))
    return {};
  Expr start = of(fn->incomingValue(phi, forest->entryEdge(loop)), forest->parent(loop));
  SmallVector<Increment, 2> increments = incrementsOf(phi);
  if (increments.empty()) {
    // It may trail another recurrence by one iteration.
    Value next = fn->incomingValue(phi, forest->backEdge(loop));
    Expr earlier = fn->type(phi).isInteger() ? oneIterationEarlier(of(next, loop), loop) : Expr();
    return earlier && asAffine(earlier, loop).start == start ? earlier : Expr();
  }
  Expr step = constant(width(start), 0);
  for (const Increment &increment : increments)
    step = add(step, of(increment.amount, loop), increment.factor);
  return add(start, sumOverIterations(step, loop));
}

Value ScalarEvolution::baseOf(Value pointer) {
  for (unsigned steps = 0; steps < MaxSteps && (*this)[of(pointer)].value != pointer; ++steps) {
    Loop loop = loopHeadedBy(pointer);
    if (!loop && !fn->is(pointer, Op::PtrAdd) &&
        !(fn->is(pointer, Op::Phi) && fn->operandCount(pointer) == 1))
      break;
    pointer = loop ? fn->incomingValue(pointer, forest->entryEdge(loop)) : fn->operand(pointer, 0);
  }
  return pointer;
}

Expr ScalarEvolution::extend(Value v, unsigned bits, bool isSigned) {
  unsigned stepsLeft = MaxSteps;
  return extendOperand(v, v, bits, isSigned, stepsLeft);
}

Expr ScalarEvolution::extendOperand(Value user, Value v, unsigned bits, bool isSigned, unsigned &stepsLeft) {
  Loop loop = forest->loopOf(fn->block(user)), home = forest->loopOf(fn->block(v));
  if (stepsLeft != 0 && isInFocus(v) && (!home || forest->contains(home, fn->block(user)))) {
    --stepsLeft;
    // Both extensions of a value that is not negative are the same.
    for (bool asSigned : {isSigned, !isSigned})
      if (asSigned == isSigned || (fn->isInstruction(v) && isKnownNonNegative(*fn, v)))
        if (Expr inward = extendByFlags(v, bits, asSigned, stepsLeft))
          return inward;
  }
  return extend(of(v, loop), bits, isSigned, loop);
}

Expr ScalarEvolution::extendByFlags(Value v, unsigned bits, bool isSigned, unsigned &stepsLeft) {
  hone::Term inst(*fn, v);
  auto extended = [&](Value operand) { return extendOperand(v, operand, bits, isSigned, stepsLeft); };
  if (inst.is(Op::ZExt) || (inst.is(Op::SExt) && isSigned))
    return extendOperand(v, inst[0], bits, inst.is(Op::SExt) || inst.has(Flag::NonNegative), stepsLeft);
  if (inst.is(Op::Trunc) && inst.has(noWrap(isSigned)) && widthOf(inst[0].type()) >= bits)
    return resize(of(inst[0], forest->loopOf(fn->block(v))), bits);
  if (Loop loop = loopHeadedBy(v)) {
    SmallVector<Increment, 2> increments = incrementsOf(v);
    Expr step = increments.empty() ? Expr() : constant(bits, 0);
    for (const Increment &increment : increments)
      if (step)
        step = hone::Term(*fn, increment.inst).cannotWrap(isSigned)
                   ? add(step, extended(increment.amount), increment.factor)
                   : Expr();
    Value start = fn->incomingValue(v, forest->entryEdge(loop));
    Expr total = sumOverIterations(step, loop);
    return total ? add(total, extended(start)) : Expr();
  }
  if (!inst.is(Op::Phi) && fn->operandCount(v) == 2 && inst.cannotWrap(isSigned)) {
    if (unsigned shift = inst.shiftBy(Op::Shl))
      return scale(extended(inst[0]), uint64_t{1} << shift);
    if (inst.is(Op::Add) || inst.is(Op::Or) || inst.is(Op::Sub) || inst.is(Op::Mul)) {
      Expr a = extended(inst[0]), b = extended(inst[1]);
      return inst.is(Op::Mul) ? multiply(a, b) : add(a, b, inst.is(Op::Sub) ? -1 : 1);
    }
  }
  return {};
}

bool ScalarEvolution::neverWraps(Value v, Loop loop, bool isSigned) {
  auto isExact = [&](hone::Term inst) {
    // An address that stays in bounds does not cross the end of the address space.
    return inst.is(Op::PtrAdd) ? !isSigned && inst.has(Flag::NoSignedWrap) : inst.cannotWrap(isSigned);
  };
  for (unsigned steps = 0; steps < MaxSteps && !fn->is(v, Op::Phi); ++steps) {
    hone::Term inst(*fn, v);
    bool shifts = inst.is(Op::Add) || inst.is(Op::Or) || inst.is(Op::Sub) || inst.is(Op::PtrAdd);
    if (!shifts || !isExact(inst) || !forest->isInvariant(loop, inst[1]))
      return false;
    v = inst[0];
  }
  SmallVector<Increment, 2> increments = incrementsOf(v);
  if (loopHeadedBy(v) != loop || increments.size() != 1 || !isExact({*fn, increments[0].inst}))
    return false;
  // The step, read as a signed number, must be the distance that the flag speaks of.
  auto [inst, amount, factor] = increments[0];
  if (!isInvariant(of(amount, loop), loop))
    return false;
  ConstantRange amounts = range(of(amount, loop), loop);
  return fn->is(inst, Op::PtrAdd) || (isSigned && factor == 1) || amounts.isAllNonNegative();
}

ScalarEvolution &scalarEvolution(const Function &fn, const Loops &loops, const Dominators &tree,
                                 Context &context) {
  auto &evolution = context.scratch<ScalarEvolution>();
  evolution.reset(fn, loops, tree);
  return evolution;
}

void printScalarEvolution(Function &fn, Context &context) {
  const Loops &forest = loops(fn, context);
  ScalarEvolution &evolution = scalarEvolution(fn, forest, dominators(fn, context), context);
  llvm::raw_string_ostream out(context.printed);
  out << "Scalar evolution of @" << fn.global().name << ":\n";
  for (Block b : fn.blocks())
    for (auto list : {fn.phis(b), fn.body(b)})
      for (Value inst : list)
        if (Expr e = evolution.of(inst); e && evolution[e].value != inst)
          out << "  " << toString(fn, inst) << " = " << evolution.toString(e) << " in "
              << evolution.range(e, forest.loopOf(b)) << "\n";
  for (Loop loop : forest.all()) {
    const TripCount &trips = evolution.tripCount(loop);
    out << "  loop " << toString(fn, forest.header(loop)) << ": back edges taken "
        << evolution.toString(trips.exact);
    if (trips.maximum != UINT64_MAX)
      out << ", at most " << trips.maximum;
    out << "\n";
    for (auto [exit, count] : trips.exits)
      out << "    exit from " << toString(fn, fn.source(exit)) << ": " << evolution.toString(count) << "\n";
  }
}

} // namespace hone
