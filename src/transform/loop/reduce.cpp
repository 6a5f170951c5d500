#include "transform/loop/reduce.h"

#include "simplify/known_bits.h"
#include "transform/loop/reduce_plan.h"

#include "llvm/ADT/MapVector.h"

#include <map>

namespace hone {

namespace {

/// Instructions that compute a value for one exit. They move onto its edge once all loops are done, since
/// scalar evolution reads the graph.
using ExitCode = llvm::MapVector<Edge, SmallVector<Value, 4>>;

class LoopRewriter {
public:
  LoopRewriter(LoopRound &round, ScalarEvolution &evolution, Loop loop, ExitCode &exitCode)
      : fn(round.fn), forest(round.forest), tree(round.tree), evolution(evolution), loop(loop),
        exitCode(exitCode), expander(fn, evolution, forest, tree),
        beforeLoop(fn.terminator(forest.preheader(loop))), endOfLatch(fn.terminator(forest.latch(loop))),
        uses(findUses(fn, forest, tree, evolution, loop)) {}

  bool run() {
    if (uses.groups.empty())
      return false;
    plan = planCounters(fn, evolution, expander, uses);
    if (plan.formulas.empty())
      return false;
    addCounters();
    for (auto [group, formula] : llvm::zip(uses.groups, plan.formulas)) {
      if (formula.kind == Formula::Kind::Sum)
        rewriteValues(group, formula);
      else
        rewriteTest(group, formula);
    }
    eraseOldCounters();
    return true;
  }

private:
  struct Counter {
    Value base, phi;
  };

  Value expand(Expr e) { return expander.expand(e, beforeLoop); }
  Value offsetFrom(Value base, Expr e) { return expander.expand({base, e}, beforeLoop); }

  /// The increments come at the end of the latch, and only its test follows. So no counter needs a second
  /// register for its old value.
  void addCounters() {
    counters.resize(plan.counters.size());
    for (const Formula &formula : plan.formulas)
      counters[formula.counter].base = plan.counters[formula.counter].base;
    // A pointer that may be poison must not decide a test in which it had no part.
    for (const Formula &formula : plan.formulas)
      if (Value &base = counters[formula.counter].base; base && formula.kind >= Formula::Kind::Equality)
        base = Builder(fn, beforeLoop).freeze(base);
    for (const Formula &formula : plan.formulas) {
      if (auto &[base, phi] = counters[formula.counter]; !phi) {
        Value start = offsetFrom(base, plan.counters[formula.counter].start);
        phi = expander.addRecurrence(loop, start, expand(plan.counters[formula.counter].step));
      }
    }
    if (uses.latchTest)
      fn.moveBefore(uses.latchTest, endOfLatch);
  }

  Value counterFor(const UseGroup &group, const Formula &formula) const {
    Value phi = counters[formula.counter].phi;
    return group.isLate ? fn.incomingValue(phi, forest.backEdge(loop)) : phi;
  }

  /// The formula without the offsets.
  Value buildCommonPart(const UseGroup &group, const Formula &formula, Builder &builder) {
    Value counter = counterFor(group, formula), base = group.value.base;
    if (fn.type(counter).isPointer())
      return builder.ptrAdd(counter, expand(formula.rest), 1);
    counter = builder.resize(counter, Type::integer(evolution.width(formula.rest)));
    int64_t scale = evolution.asConstant(formula.ratio).value_or(0);
    if (base && scale > 0)
      return builder.ptrAdd(offsetFrom(base, formula.rest), counter, scale);
    if (!base && scale == -1)
      return builder.binary(Op::Sub, expand(formula.rest), counter);
    Value product = builder.binary(Op::Mul, counter, expand(formula.ratio));
    Value rest = offsetFrom(base, formula.rest);
    return base ? builder.ptrAdd(rest, product, 1) : builder.binary(Op::Add, product, rest);
  }

  void rewriteValues(const UseGroup &group, const Formula &formula) {
    Value common;
    std::map<int64_t, Value> byOffset; // DenseMap reserves the extreme numbers
    for (auto [use, offset, size] : group.members) {
      bool isPhi = fn.is(use.user, Op::Phi), isExit = group.kind == UseGroup::Kind::Exit;
      Builder builder(fn, isPhi ? fn.terminator(fn.blockOfUse(use)) : use.user);
      Value previous = fn.previous(builder.before), &value = byOffset[offset];
      auto isMissing = [&](Value v) { return isExit || !v || !tree.isAvailableAt(v, builder.before); };
      if (isMissing(value)) {
        if (isMissing(common))
          common = buildCommonPart(group, formula, builder);
        auto total = static_cast<int64_t>(static_cast<uint64_t>(offset) + formula.shift);
        value = group.value.base ? builder.ptrAdd(common, total) : builder.binary(Op::Add, common, total);
      }
      fn.setOperand(use.user, use.index, value);
      if (isExit)
        for (Value inst = previous ? fn.next(previous) : fn.first(fn.blockOfUse(use)); inst != builder.before;
             inst = fn.next(inst))
          exitCode[fn.incoming(fn.block(use.user))[use.index]].push_back(inst);
    }
  }

  void rewriteTest(const UseGroup &group, const Formula &formula) {
    auto [compare, index] = group.members[0].use;
    Value counter = counterFor(group, formula);
    Value limit = offsetFrom(formula.kind == Formula::Kind::MovedLimit ? fn.operand(compare, 1 - index)
                                                                       : counters[formula.counter].base,
                             formula.rest);
    if (fn.type(counter).isInteger())
      counter = Builder(fn, compare).resize(counter, fn.type(limit));
    IntPredicate p = fn.operation(compare).intPredicate();
    if (formula.kind == Formula::Kind::LastValue)
      p = fn.outgoingIndex(forest.backEdge(loop)) == 0 ? IntPredicate::Ne : IntPredicate::Eq;
    fn.reshape(compare, Operation::icmp(p, fn.type(counter)), {counter, limit});
  }

  void eraseOldCounters() {
    for (auto [phi, value] : uses.counters)
      fn.setIncomingValue(phi, forest.backEdge(loop), phi);
    for (Value inst : llvm::reverse(uses.arithmetic))
      fn.erase(inst);
    for (auto [phi, value] : uses.counters) {
      // Debug records follow a counter that lives on.
      size_t index = llvm::find(plan.counters, value) - plan.counters.begin();
      Value heir = index < counters.size() ? counters[index].phi : Value();
      fn.replaceAndErase(phi, heir ? heir : fn.poison(fn.type(phi)));
    }
  }

  Function &fn;
  const Loops &forest;
  const Dominators &tree;
  ScalarEvolution &evolution;
  Loop loop;
  ExitCode &exitCode;
  Expander expander;
  Value beforeLoop, endOfLatch;
  LoopUses uses;
  CounterPlan plan;
  SmallVector<Counter, 16> counters; ///< For those of the plan.
};

} // namespace

void reduceStrength(LoopRound &round) {
  Function &fn = round.fn;
  ExitCode exitCode;
  for (Loop loop : round.closeMembers([&](Loop loop) { return round.forest.isInnermost(loop); })) {
    ScalarEvolution &evolution = scalarEvolution(fn, round.forest, round.tree, round.context);
    evolution.focusOn(loop);
    round.context.count("loop-reduce.loops-rewritten", LoopRewriter(round, evolution, loop, exitCode).run());
  }
  for (auto &[exit, instructions] : exitCode) {
    if (!fn.canSplit(exit))
      continue;
    Value end = fn.terminator(fn.splitEdge(exit));
    for (Value inst : instructions)
      fn.moveBefore(inst, end);
  }
}

} // namespace hone
