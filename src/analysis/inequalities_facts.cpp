#include "analysis/inequalities_facts.h"

#include "simplify/compare.h"

namespace hone {

using Kind = Variables::Kind;

namespace {

/// How many facts one place holds, and how deep values and conditions are taken apart.
constexpr unsigned MaxFacts = 64, MaxDepth = 10;
/// The search for branches and assumes ends after so many dominators, instructions, or facts.
constexpr unsigned MaxPathBlocks = 32, MaxPathInstructions = 256, MaxPathFacts = 48;

} // namespace

//===--- Variables ---===//

Variable Variables::intern(Meaning meaning) {
  for (unsigned index = 1; index < entries.size(); ++index)
    if (entries[index].meaning == meaning)
      return Variable(index);
  entries.push_back({meaning, {}});
  return Variable(entries.size() - 1);
}

Interval Variables::range(Variable v) {
  auto &[meaning, known] = entries[v.index];
  if (known)
    return *known;
  // Iterations have no bound. This one outweighs any constant and all other terms, so it proves nothing.
  if (meaning.kind == Kind::Iterations)
    return known.emplace(Interval{0, Linear::MaxConstant * 4});
  bool isSigned = meaning.kind == Kind::Signed;
  Interval result = Interval::ofType(widthOf(fn.type(meaning.value)), isSigned);
  if (fn.type(meaning.value).isInteger()) {
    ConstantRange values = rangeOf(fn, meaning.value);
    result = {toWide(isSigned ? values.getSignedMin() : values.getUnsignedMin(), isSigned),
              toWide(isSigned ? values.getSignedMax() : values.getUnsignedMax(), isSigned)};
  }
  return known.emplace(Interval{result.least / meaning.divisor, result.greatest / meaning.divisor});
}

Interval Variables::range(const Linear &form) {
  Interval sum = {form.constant(), form.constant()};
  for (auto [variable, factor] : form.terms()) {
    Interval part = range(variable);
    sum.least += factor * (factor > 0 ? part.least : part.greatest);
    sum.greatest += factor * (factor > 0 ? part.greatest : part.least);
  }
  return sum;
}

bool Variables::comesBefore(Variable a, Variable b) const {
  Meaning x = (*this)[a], y = (*this)[b];
  Block first = fn.block(x.value), second = fn.block(y.value);
  if (first != second)
    return !first || (second && tree.depth(first) < tree.depth(second));
  if (!first || x.value == y.value || (fn.is(x.value, Op::Phi) && fn.is(y.value, Op::Phi)))
    return x.kind < y.kind;
  return fn.comesBefore(x.value, y.value);
}

//===--- Reading values ---===//

Linear Facts::read(Value v, bool isSigned) {
  if (variables.widthOf(fn.type(v)) == 0)
    return {};
  Term inst(fn, skipIdlePhis(v == variables.untaken.load ? variables.untaken.loaded : v));
  if (inst.isInt())
    return toWide(inst.bits(), isSigned);
  if (readsLeft == 0)
    return {};
  --readsLeft;
  ++depth;
  Linear form = depth <= MaxDepth ? expand(inst, isSigned) : Linear();
  --depth;
  return form ? form : introduce(variables.intern({inst, isSigned ? Kind::Signed : Kind::Unsigned}));
}

/// What may wrap takes its constant as signed: `x + -1` is a subtraction.
Linear Facts::arithmetic(Op op, Term a, Term b, bool isSigned, bool isExact) {
  if (!b.isInt())
    return op == Op::Mul || op == Op::Shl ? Linear()
                                          : read(a, isSigned).plus(read(b, isSigned), op == Op::Sub ? -1 : 1);
  Wide constant = toWide(b.bits(), isSigned || !isExact);
  if (op == Op::Shl)
    return b.bits().ult(b.width()) ? read(a, isSigned) * (Wide{1} << b.bits().getZExtValue()) : Linear();
  return op == Op::Mul ? read(a, isSigned) * constant
                       : read(a, isSigned) + (op == Op::Sub ? -constant : constant);
}

Linear Facts::readIdeal(Term checked) {
  if (variables.widthOf(checked[0].type()) == 0)
    return {};
  return arithmetic(checkedOp(checked.op()), checked[0], checked[1], isSignedOverflowCheck(checked.op()),
                    true);
}

Linear Facts::quotient(Term dividend, const APInt &divisor, bool isExact) {
  if (divisor.isZero() || divisor.ugt(Linear::MaxFactor))
    return {};
  auto by = static_cast<uint32_t>(divisor.getZExtValue());
  Linear result = introduce(variables.intern({dividend, Kind::Quotient, by}));
  if (isExact)
    assume(result * by - read(dividend, false));
  return result;
}

/// The form that equals `v` without any proviso, if there is one.
Linear Facts::expand(Term v, bool isSigned) {
  switch (v.op()) {
  case Op::Or:
    return v.isAddition() ? arithmetic(Op::Add, v[0], v[1], isSigned, true) : Linear();
  case Op::Add:
  case Op::Sub:
  case Op::Mul:
  case Op::Shl:
    return v.cannotWrap(isSigned) ? arithmetic(v.op(), v[0], v[1], isSigned, true) : Linear();
  case Op::PtrAdd:
    if (isSigned || !(v.has(Flag::NoUnsignedWrap) || v.has(Flag::NoSignedWrap)))
      return {};
    return read(v[0], false).plus(read(v[1], !v.has(Flag::NoUnsignedWrap)), v.operation().scale());
  case Op::Xor:
    return v.notOf()
               ? Linear(isSigned ? -1 : Interval::ofType(v.width(), false).greatest) - read(v[0], isSigned)
               : Linear();
  case Op::ZExt: {
    Linear narrow = read(v[0], v.has(Flag::NonNegative));
    if (v.has(Flag::NonNegative))
      assume(narrow);
    return narrow;
  }
  case Op::SExt:
    return isSigned ? read(v[0], true) : Linear();
  case Op::Trunc:
    return v.has(noWrap(isSigned)) ? read(v[0], isSigned) : Linear();
  case Op::PtrToInt:
  case Op::PtrToAddr:
    return variables.widthOf(v[0].type()) == v.width() ? read(v[0], isSigned) : Linear();
  case Op::LShr:
    if (unsigned shift = v.shiftBy(Op::LShr))
      return quotient(v[0], APInt::getOneBitSet(v.width(), shift), v.has(Flag::Exact));
    return {};
  case Op::UDiv:
    return v[1].isInt() && v.rightBits().ugt(1) ? quotient(v[0], v.rightBits(), v.has(Flag::Exact))
                                                : Linear();
  case Op::And:
    if (isSigned || !v[1].isInt() || !v.rightBits().isNegatedPowerOf2())
      return {};
    return quotient(v[0], -v.rightBits(), false) * toWide(-v.rightBits(), false);
  case Op::Phi:
    if (std::optional<Steps> steps = stepsOf(v, isSigned);
        steps && steps->isExact && steps->range.least == steps->range.greatest)
      return afterIterations(v, steps->range.least, isSigned);
    return {};
  default:
    return {};
  }
}

Linear Facts::introduce(Variable v) {
  if (v.index >= states.size())
    states.resize(v.index + 1);
  if (std::exchange(states[v.index].isIntroduced, true) || depth > MaxDepth)
    return v;
  auto [value, kind, divisor] = variables[v];
  ++depth;
  if (kind == Kind::Quotient) {
    Linear remainder = read(value, false).plus(v, -Wide{divisor});
    assumeFamily({{remainder, {}, 0}, {Linear(divisor - 1) - remainder, {}, 0}});
  } else if (kind != Kind::Iterations) {
    define(v, {fn, value}, kind == Kind::Signed);
  }
  --depth;
  return v;
}

bool Facts::covers(const Linear &form) const {
  return llvm::all_of(form.terms(), [&](Linear::Term term) { return isIntroduced(term.variable); });
}

/// `v` is congruent to some number from `least` to `greatest`, or with `isExact` is such a number.
void Facts::defineWrapping(Variable v, const Linear &least, const Linear &greatest, bool isExact) {
  if (!least || !greatest)
    return;
  unsigned width = variables.widthOf(fn.type(variables[v].value));
  Interval type = Interval::ofType(width, variables[v].kind == Kind::Signed);
  Linear staysAbove = least - type.least, staysBelow = Linear(type.greatest) - greatest;
  if (!staysAbove || !staysBelow)
    return;
  assumeFamily({{greatest - v, isExact ? Linear() : staysAbove, 0},
                {Linear(v) - least, isExact ? Linear() : staysBelow, 0}});
  if (least == greatest)
    congruences.push_back({v, width, least});
}

void Facts::define(Variable v, Term inst, bool isSigned) {
  auto wrapsTo = [&](const Linear &ideal) { defineWrapping(v, ideal, ideal); };
  switch (inst.op()) {
  case Op::Add:
  case Op::Sub:
  case Op::Mul:
  case Op::Shl:
    wrapsTo(arithmetic(inst.op(), inst[0], inst[1], isSigned != inst.cannotWrap(!isSigned), false));
    break;
  case Op::ExtractValue:
    if (Term checked = checkWithMember(inst, 0))
      wrapsTo(readIdeal(checked));
    break;
  case Op::PtrAdd:
    wrapsTo(
        read(inst[0], isSigned).plus(read(inst[1], true), static_cast<int64_t>(inst.operation().scale())));
    break;
  case Op::SExt:
    wrapsTo(read(inst[0], true));
    break;
  case Op::Trunc:
    wrapsTo(read(inst[0], inst.has(Flag::NoSignedWrap)));
    break;
  case Op::AShr:
    defineShift(v, inst);
    break;
  case Op::Phi:
    defineCounter(v, inst, isSigned);
    break;
  case Op::And:
  case Op::URem:
  case Op::UMin:
  case Op::UMax:
  case Op::USubSat:
    if (isSigned)
      read(inst, false);
    [[fallthrough]];
  default:
    defineBounds(v, inst, isSigned);
    break;
  }
  // The two readings of one value are equal unless its top bit is set.
  Variable twin = variables.intern({inst, isSigned ? Kind::Unsigned : Kind::Signed});
  if (isIntroduced(twin)) {
    Linear asSigned = isSigned ? v : twin, asUnsigned = isSigned ? twin : v;
    Linear room = Linear(Interval::ofType(variables.widthOf(inst.type()), true).greatest) - asUnsigned;
    assumeFamily({{asUnsigned - asSigned, {}, 0},
                  {asSigned - asUnsigned, asSigned, 0},
                  {asSigned - asUnsigned, room, 0}});
  }
}

void Facts::defineBounds(const Linear &self, Term inst, bool isSigned) {
  Op op = inst.op();
  if (isSigned != (op == Op::SMin || op == Op::SMax || op == Op::SDiv || op == Op::SRem))
    return;
  auto operand = [&](unsigned index) { return read(inst[index], isSigned); };
  if (bool isMask = inst.isByInt(Op::And) && inst.rightBits().isMask(); isMask || inst.isByInt(Op::URem)) {
    APInt divisor = inst.rightBits() + isMask;
    if (Linear whole = quotient(inst[0], divisor, false))
      return assumeEqual(self, operand(0) - whole * toWide(divisor, false));
  }
  switch (op) {
  case Op::And:
  case Op::UMin:
  case Op::SMin:
  case Op::URem:
    assume(operand(0) - self);
    return assume(operand(1) - self - (op == Op::URem));
  case Op::Or:
  case Op::UMax:
  case Op::SMax:
    assume(self - operand(0));
    return assume(self - operand(1));
  case Op::UDiv:
  case Op::LShr:
  case Op::USubSat:
    return assume(operand(0) - self);
  case Op::SDiv:
    if (inst[1].isInt() && inst.rightBits().isStrictlyPositive()) {
      Wide divisor = toWide(inst.rightBits(), true);
      Linear dividend = operand(0), remainder = dividend - self * divisor;
      assumeFamily({{remainder, dividend, 0}, {Linear(divisor - 1) - remainder, {}, 0}});
    }
    return;
  case Op::SRem:
    if (Linear dividend = operand(0), divisor = operand(1); dividend && divisor)
      assumeFamily({{self, dividend, 0}, {divisor - self - 1, divisor, 0}});
    return;
  default:
    return;
  }
}

/// An arithmetic shift is how C++ gets a length from two pointers.
void Facts::defineShift(Variable v, Term inst) {
  unsigned shift = inst.shiftBy(Op::AShr);
  if (shift == 0)
    return;
  if (variables[v].kind == Kind::Signed) {
    Wide divisor = Wide{1} << shift;
    Linear remainder = read(inst[0], true) - Linear(v) * divisor;
    return assumeFamily(
        {{remainder, {}, 0}, {Linear(inst.has(Flag::Exact) ? 0 : divisor - 1) - remainder, {}, 0}});
  }
  Linear operand = read(inst[0], false);
  Linear room = Linear(Interval::ofType(inst.width(), true).greatest) - operand;
  if (!room)
    return;
  Linear logical = quotient(inst[0], APInt::getOneBitSet(inst.width(), shift), inst.has(Flag::Exact));
  assumeFamily({{Linear(v) - logical, {}, 0}, {logical - v, room, 0}});
  // It keeps the unsigned order.
  for (unsigned index = 1; index < states.size(); ++index) {
    Variable other(index);
    Term peer(fn, variables[other].value);
    if (other == v || !isIntroduced(other) || variables[other].kind != Kind::Unsigned ||
        peer.type() != inst.type() || peer.shiftBy(Op::AShr) != shift)
      continue;
    if (Linear lead = operand - read(peer[0], false))
      assumeFamily({{Linear(v) - other, lead, 0}, {Linear(other) - v, lead * -1, 0}});
  }
}

//===--- Assumptions ---===//

void Facts::assumeFamily(ArrayRef<Fact> family) {
  unsigned first = facts.size();
  for (const Fact &fact : family) {
    Linear form = fact.form.tightened();
    if (form.terms().empty() || facts.size() == MaxFacts || llvm::any_of(facts, [&](const Fact &old) {
          return old.form == form && (!old.proviso || old.proviso == fact.proviso);
        }))
      continue;
    for (auto [variable, factor] : form.terms())
      states[variable.index].bounds[factor > 0] |= Set{1} << facts.size();
    facts.push_back({form, fact.proviso, 0});
  }
  for (Fact &fact : llvm::drop_begin(facts, first))
    fact.family = llvm::maskTrailingOnes<Set>(facts.size() - first) << first;
}

Linear Facts::slack(IntPredicate p, Value a, Value b) {
  if (holdsFor(p, Less))
    std::swap(a, b);
  Linear greater = read(a, isSigned(p));
  return greater - read(b, isSigned(p)) - !holdsFor(p, Equal);
}

/// A form that is congruent to `form` modulo 2^width, without variables for arithmetic that wraps.
Linear Facts::unwrapped(Linear form, unsigned width) const {
  for (const Congruence &congruence : llvm::reverse(congruences))
    if (congruence.width >= width && form.factorOf(congruence.variable) != 0)
      form = form.replacing(congruence.variable, congruence.ideal);
  return form;
}

void Facts::assumeDifferent(const Linear &difference) {
  if (Linear negated = difference * -1)
    assumeFamily({{difference - 1, difference, 0}, {negated - 1, negated, 0}});
}

bool Facts::isRead(Value v) const {
  for (unsigned index = 1; index < states.size(); ++index)
    if (states[index].isIntroduced && variables[Variable(index)].value == v)
      return true;
  return false;
}

void Facts::assumeOrder(IntPredicate p, Term a, Term b) {
  Linear form = slack(p, a, b);
  assume(form);
  // A counter that may wrap hides its stride, by which the fact could be rounded.
  if (congruences.empty())
    return;
  unsigned width = variables.widthOf(a.type());
  Linear lesser = read(holdsFor(p, Less) ? a : b, isSigned(p)), ideal = unwrapped(lesser, width);
  Linear strided = form + lesser - ideal,
         room = Linear(Interval::ofType(width, isSigned(p)).greatest) - ideal;
  if (room && strided != form && strided.tightened() != strided)
    assumeFamily({{strided, room, 0}});
}

void Facts::assumeCompare(IntPredicate p, Term a, Term b) {
  unsigned width = variables.widthOf(a.type());
  if (width == 0 || (b.isConstant() && !b.isInt()))
    return;
  // Most tests on the way are of a loaded value that has nothing to do with the goal.
  if (b.isInt() && !isPure(a.op()) && !a.is(Op::Phi) && !isRead(a))
    return postponed.push_back({p, a, b});
  if (!isEquality(p))
    return assumeOrder(p, a, b);
  // The flags tell which reading the counter lives in.
  bool isSigned = a.type().isInteger() && llvm::any_of(std::array{a, b}, [](Term side) {
                    return side.has(Flag::NoSignedWrap) && !side.has(Flag::NoUnsignedWrap);
                  });
  Linear left = read(a, isSigned), right = read(b, isSigned);
  if (p == IntPredicate::Eq)
    return assumeEqual(left, right);
  Linear ideal = unwrapped(left - right, width);
  assumeDifferent(left - right);
  assumeDifferent(ideal);
  for (const Congruence &congruence : congruences)
    if (congruence.width == width && (congruence.ideal == ideal || congruence.ideal == ideal * -1))
      assumeDifferent(congruence.variable);
}

void Facts::assumeCondition(Term condition, bool holds) {
  if (depth > MaxDepth || readsLeft == 0)
    return;
  --readsLeft;
  ++depth;
  outcomes.emplace_back(condition, holds);
  if (condition.is(Op::ICmp)) {
    assumeCompare(holds ? condition.predicate() : inverse(condition.predicate()), condition[0], condition[1]);
  } else if (Term opposite = condition.notOf()) {
    assumeCondition(opposite, !holds);
  } else if (auto parts = logicalOperands(condition, holds)) {
    assumeCondition(parts->first, holds);
    assumeCondition(parts->second, holds);
  } else if (Term checked = checkWithMember(condition, 1); checked && !holds) {
    if (Linear ideal = readIdeal(checked)) {
      Interval type = Interval::ofType(checked[0].width(), isSignedOverflowCheck(checked.op()));
      assumeFamily({{ideal - type.least, {}, 0}, {Linear(type.greatest) - ideal, {}, 0}});
    }
  }
  --depth;
}

void Facts::assumeEdge(Edge e) {
  if (Term branch(fn, fn.terminator(fn.source(e))); branch.is(Op::Branch))
    assumeCondition(branch[0], fn.outgoingIndex(e) == 0);
}

void Facts::assumePathTo(Value inst) {
  unsigned instructionsLeft = fn.count(Op::Assume) != 0 ? MaxPathInstructions : 0;
  for (unsigned blocks = 0; blocks < MaxPathBlocks && facts.size() < MaxPathFacts; ++blocks) {
    Block b = fn.block(inst), parent = variables.tree.parent(b);
    for (Value v = fn.previous(inst); v && instructionsLeft != 0; v = fn.previous(v), --instructionsLeft)
      if (fn.is(v, Op::Assume))
        assumeCondition({fn, fn.operand(v, 0)}, true);
    if (!parent)
      break;
    inst = fn.terminator(parent);
    if (fn.is(inst, Op::Branch) && fn.incoming(b).size() <= 2)
      for (Edge e : fn.outgoing(parent))
        if (fn.target(e) == b && variables.tree.dominates(e, b))
          assumeEdge(e);
  }
  for (auto [p, a, b] : std::exchange(postponed, {}))
    if (isRead(a))
      assumeCompare(p, {fn, a}, {fn, b});
}

} // namespace hone
