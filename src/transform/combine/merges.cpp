// Moving an operation across a select or a phi: up when it folds on every path, down when every path does it.
#include "transform/combine/combiner.h"

namespace hone {

namespace {

/// Phis with more operands are left alone, since each of their users would pay for all of them.
constexpr unsigned MaxPhiOperands = 32;

/// The operands of `inst` with `to` in the place of `from`.
SmallVector<Value, 3> substituted(Term inst, Value from, Value to) {
  SmallVector<Value, 3> operands(inst.function().operands(inst));
  llvm::replace(operands, from, to);
  return operands;
}

/// Whether `inst` has no other operand than `variable`, apart from constants.
bool dependsOnlyOn(Term inst, Value variable) {
  const Function &fn = inst.function();
  return llvm::all_of(fn.operands(inst), [&](Value v) { return v == variable || fn.isConstant(v); });
}

/// Whether `v` is a choice among constants and three-way comparisons, which nothing else uses.
bool isChoiceOfOrderings(Term v, unsigned depth = 0) {
  constexpr unsigned MaxDepth = 3, MaxChoices = 4;
  if (v.isInt() || !v.once())
    return v.isInt();
  if (v.is(Op::SCmp) || v.is(Op::UCmp))
    return true;
  const Function &fn = v.function();
  if (depth == MaxDepth || !(v.is(Op::Select) || v.is(Op::Phi)) || fn.operandCount(v) > MaxChoices)
    return false;
  return llvm::all_of(fn.operands(v).drop_front(v.is(Op::Select)),
                      [&](Value choice) { return isChoiceOfOrderings({fn, choice}, depth + 1); });
}

/// The outcomes for which `(x <=> y) p c` holds.
unsigned acceptedOutcomes(IntPredicate p, const APInt &c) {
  auto accepts = [&](int64_t result, Outcome outcome) {
    return holds(p, APInt(c.getBitWidth(), result, true), c) ? outcome : 0;
  };
  return accepts(-1, Less) | accepts(0, Equal) | accepts(1, Greater);
}

/// Makes `test` on each of the choices, where that is made.
Value testEachChoice(Function &fn, Term test, Term v) {
  if (v.isInt())
    return simplify(fn, test.operation(), {v, test[1]});
  Builder builder(fn, test[0] == v ? test : v);
  if (!v.is(Op::Select) && !v.is(Op::Phi)) {
    unsigned accepted = acceptedOutcomes(test.predicate(), test.rightBits());
    if (accepted == 0 || accepted == AnyOutcome)
      return fn.constInt(test.type(), accepted != 0);
    return builder.icmp(predicateOf(accepted, v.is(Op::SCmp)), v[0], v[1]);
  }
  SmallVector<Value, 4> results;
  for (unsigned index = v.is(Op::Select); index < fn.operandCount(v); ++index)
    results.push_back(testEachChoice(fn, test, v[index]));
  return v.is(Op::Select) ? builder.select(v[0], results[0], results[1])
                          : fn.addPhi(fn.block(v), test.type(), results);
}

} // namespace

/// (x <=> y) < 0 → x < y;  (c ? x <=> y : z <=> w) < 0 → c ? x < y : z < w
Value Combiner::testOrderings(Term v) {
  return v.is(Op::SCmp) || v.is(Op::UCmp) || isChoiceOfOrderings(v) ? testEachChoice(fn, inst, v) : Value();
}

/// f(c ? C1 : C2) → c ? f(C1) : f(C2)
Value Combiner::foldIntoSelect(Term choice) {
  bool isTest = op == Op::ICmp, takesApart = op == Op::ExtractValue;
  if (!(choice.once() || isTest || takesApart) ||
      (choice[0].type().isVector() && (op == Op::BitCast || !type.isVector())) ||
      !dependsOnlyOn(inst, choice))
    return {};
  if (!choice[1].isConstant() && !choice[2].isConstant() && !takesApart)
    return {};
  Operation operation = inst.operation();
  SmallVector<Value, 3> first = substituted(inst, choice, choice[1]),
                        second = substituted(inst, choice, choice[2]);
  Value a = simplify(fn, operation, first), b = simplify(fn, operation, second);
  // (c ? C1 : x) < C2 → c && x < C2
  if (isTest && choice.once() && (fn.isConstant(a) || fn.isConstant(b))) {
    a = a ? a : builder.build(operation, first);
    b = b ? b : builder.build(operation, second);
  }
  return a && b ? builder.select(choice[0], a, b) : Value();
}

/// f(phi(x, y)) → phi(f(x), f(y)), if each of those is a constant or exists already
Value Combiner::foldIntoPhi(Term phi) {
  unsigned count = fn.operandCount(phi);
  if (!(phi.once() || op == Op::ExtractValue) || count > MaxPhiOperands || count == 0 ||
      !dependsOnlyOn(inst, phi))
    return {};
  SmallVector<Value, 8> results;
  for (unsigned index = 0; index < count; ++index) {
    Value result = phi[index] == phi || phi[index] == inst
                       ? Value()
                       : simplify(fn, inst.operation(), substituted(inst, phi, phi[index]));
    if (!result || phi == result)
      return {};
    results.push_back(result);
  }
  if (llvm::all_equal(results) && !fn.isInstruction(results[0]))
    return results[0];
  Value folded = fn.addPhi(fn.block(phi), type, results);
  fn.setLoc(folded, fn.loc(phi));
  return folded;
}

/// phi(f(x, z), f(y, z)) → f(phi(x, y), z)
Value Combiner::phiOfAlike() {
  unsigned count = fn.operandCount(inst);
  if (count < 2 || count > MaxPhiOperands)
    return {};
  Term model = inst[0];
  // An address is left where its base is plain to see, and a cast where it would make a wider phi.
  bool isMember = model.is(Op::ExtractValue) && !isOverflowCheck(model[0].op());
  if (!(isBinary(model.op()) || model.isExtension() || model.is(Op::ICmp) || isMember) ||
      isDivision(model.op()))
    return {};
  Operation merged = model.operation();
  unsigned arity = fn.operandCount(model);
  if (!merged.sameWork(inst[1].operation()))
    return {};
  unsigned differing = arity == 2 && model[0] == inst[1][0];
  SmallVector<Value, 8> inputs;
  for (unsigned index = 0; index < count; ++index) {
    Term arm = inst[index];
    if (!merged.sameWork(arm.operation()) || !arm.once() || arm[differing].isConstant() ||
        arm[differing].type() != model[differing].type())
      return {};
    if (arity == 2 && (arm[1 - differing] != model[1 - differing] || arm[1 - differing] == inst))
      return {};
    merged.flags &= arm.flags();
    inputs.push_back(arm[differing]);
  }
  if (model.isExtension() && !mayNarrow(type, model[0].type()))
    return {};
  SmallVector<Value, 2> operands(fn.operands(model));
  operands[differing] = fn.addPhi(fn.block(inst), model[differing].type(), inputs);
  builder.loc = fn.loc(model).withoutLine();
  return builder.build(merged, operands);
}

} // namespace hone
