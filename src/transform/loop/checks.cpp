#include "transform/loop/checks.h"

#include "analysis/inequalities.h"
#include "analysis/memory_oracle.h"
#include "ir/effects.h"
#include "simplify/builder.h"
#include "simplify/compare.h"
#include "simplify/term.h"
#include "transform/gvn/fact_rules.h"
#include "transform/utils/accesses.h"
#include "transform/utils/edges.h"
#include "transform/utils/replace.h"

namespace hone {

namespace {

/// How far to look for the end of a failure path, for a call at the start of a block, and for a counter.
constexpr unsigned MaxFailureBlocks = 3, MaxLeadingInstructions = 8, MaxCounterDepth = 4;
/// The most instructions of a loop that are searched for writes to a capacity.
constexpr unsigned MaxScannedInstructions = 256;
/// An edge that a profile gives less than this is cold.
constexpr double ColdProbability = 0.01;

Value leadingCall(const Function &fn, Block b) {
  Value inst = fn.first(b);
  for (unsigned seen = 0; inst && seen < MaxLeadingInstructions; ++seen, inst = fn.next(inst))
    if (isCall(fn.op(inst)))
      return inst;
  return {};
}

bool isCold(const Function &fn, Edge e) {
  Block b = fn.target(e);
  if (edgeProbability(fn, e) < ColdProbability)
    return true;
  if (Value call = leadingCall(fn, b); call && callAttrs(fn, call).has(Attr::Cold))
    return true;
  for (unsigned seen = 1;
       seen < MaxFailureBlocks && (fn.is(fn.terminator(b), Op::Jump) || fn.is(fn.terminator(b), Op::Invoke));
       ++seen)
    b = fn.successor(b, 0);
  return fn.is(fn.terminator(b), Op::Unreachable);
}

/// Whether an edge of a branch looks like that of `if (size == capacity) grow();`.
bool leadsToGrowth(const Function &fn, Edge e) {
  Term test(fn, fn.operand(fn.terminator(fn.source(e)), 0));
  auto isState = [](Term v) { return v.is(Op::Phi) || v.is(Op::Load); };
  if (!test.is(Op::ICmp) || !test[0].type().isInteger() || !isState(test[0]) || !isState(test[1]) ||
      (test[0].is(Op::Load) && test[1].is(Op::Load)))
    return false;
  return holdsFor(fn.outgoingIndex(e) == 0 ? test.predicate() : inverse(test.predicate()), Equal) &&
         fn.onlyPredecessor(fn.target(e)) && leadingCall(fn, fn.target(e));
}

class CheckRemover {
public:
  CheckRemover(Function &fn, Context &context, const Loops &forest, const Dominators &tree)
      : fn(fn), context(context), forest(forest), tree(tree), aliases(fn, context) {
    for (Op op : {Op::SAddOverflow, Op::UAddOverflow, Op::SSubOverflow, Op::USubOverflow, Op::SMulOverflow,
                  Op::UMulOverflow})
      hasOverflowChecks |= fn.count(op) != 0;
  }

  void examine(Block b) {
    if (hasOverflowChecks)
      for (Value inst : fn.body(b))
        if (isOverflowCheck(fn.op(inst)) && proveNoOverflow(fn, tree, inst))
          safeArithmetic.push_back(inst);
    if (!fn.is(fn.terminator(b), Op::Branch))
      return;
    for (Edge e : fn.outgoing(b))
      if (isCheck(e) && examine(e))
        return;
  }

  bool examine(Edge failure) {
    Term branch(fn, fn.terminator(fn.source(failure)));
    bool passes = fn.outgoingIndex(failure) != 0;
    if (proveNeverTaken(fn, tree, whileUntaken(failure))) {
      simplerConditions.emplace_back(branch, fn.constBool(passes));
      return true;
    }
    // Two checks may have been merged into one branch.
    if (auto parts = logicalOperands(branch[0], passes)) {
      for (auto [one, other] : {*parts, std::pair(parts->second, parts->first)}) {
        if (proveCondition(fn, tree, one, passes, branch)) {
          simplerConditions.emplace_back(branch, other);
          return true;
        }
      }
    }
    return false;
  }

  /// Edits come last, since each check is a fact for those after it. Returns whether there were any.
  bool removeAll() {
    SmallVector<Value, 8> oldConditions;
    SmallVector<Block, 8> affected;
    for (auto [branch, condition] : simplerConditions) {
      context.remark(Remark::Kind::Passed, "constraint-elimination", "CheckRemoved", fn, branch,
                     [] { return "removed a check that cannot fail"; });
      oldConditions.push_back(fn.operand(branch, 0));
      fn.setOperand(branch, 0, condition);
      affected.push_back(fn.block(branch));
    }
    for (Value checked : safeArithmetic)
      if (isOverflowCheck(fn.op(checked))) // It may have been folded with an earlier one.
        removeOverflowCheck(checked, affected);
    for (Block b : affected)
      if (fn.is(fn.terminator(b), Op::Branch))
        foldTerminator(fn, b);
    for (Value condition : oldConditions)
      eraseIfDead(fn, condition);
    context.count("checks.branches-decided", simplerConditions.size());
    context.count("checks.overflows-excluded", safeArithmetic.size());
    return !simplerConditions.empty() || !safeArithmetic.empty();
  }

private:
  /// A capacity in memory keeps what was stored before the loop, if only the path that grows writes it.
  Untaken whileUntaken(Edge e) {
    Loop loop = forest.loopOf(fn.source(e));
    if (!loop || !forest.entryEdge(loop) || !leadsToGrowth(fn, e))
      return {e};
    Term test(fn, fn.operand(fn.terminator(fn.source(e)), 0)), load = test[test[1].is(Op::Load)];
    if (!load.is(Op::Load) || !fn.access(load).isSimple() || forest.isInvariant(loop, load) ||
        !forest.isInvariant(loop, load[0]))
      return {e};
    Footprint capacity = aliases().footprint(locationOf(fn, load));
    MemoryOracle &oracle = memoryOracle(OracleKind::MemDep, fn, context, aliases());
    Term store(fn, oracle.clobberAtEnd(fn.source(forest.entryEdge(loop)), capacity).instruction());
    if (!store.is(Op::Store) || store[0] != load[0] || store[1].type() != load.type())
      return {e};
    unsigned scanned = 0;
    for (Block b : forest.blocks(loop))
      for (Value inst : fn.body(b))
        if (++scanned > MaxScannedInstructions ||
            (!tree.dominates(fn.target(e), b) &&
             aliases().mayWrite(inst, capacity, aliases().acrossIterations(forest.header(loop)))))
          return {e};
    return {e, load, store[1]};
  }

  /// Whether `v` is arithmetic on a phi of the loop's header.
  bool dependsOnCounter(Term v, Loop loop, unsigned depth = 0) const {
    if (v.is(Op::Phi))
      return v.type().isInteger() && fn.block(v) == forest.header(loop);
    return depth < MaxCounterDepth && isPure(v.op()) && !forest.isInvariant(loop, v) &&
           llvm::any_of(
               fn.operands(v),
               [&](Value operand) { return dependsOnCounter({fn, operand}, loop, depth + 1); });
  }

  /// The exit at the latch is what ends a loop. One that tests a counter before that may be a check.
  bool isCheck(Edge e) const {
    Block b = fn.source(e);
    Loop loop = forest.loopOf(b);
    if (isCold(fn, e) || (loop && leadsToGrowth(fn, e)))
      return true;
    if (!loop || forest.contains(loop, fn.target(e)))
      return false;
    Block latch = forest.latch(loop);
    return latch && latch != b && fn.outgoing(latch).size() > 1 &&
           dependsOnCounter({fn, fn.operand(fn.terminator(b), 0)}, loop);
  }

  void removeOverflowCheck(Value checked, SmallVectorImpl<Block> &affected) {
    Value pair = withoutOverflowCheck(fn, checked);
    SmallVector<Value, 2> members;
    for (Use use : fn.uses(checked))
      if (fn.is(use.user, Op::ExtractValue))
        members.push_back(use.user);
    for (Value member : members)
      replaceAndFold(fn, member, Builder(fn, member).extractValue(pair, fn.operation(member).member()),
                     affected);
    fn.replaceAndErase(checked, pair);
    if (!fn.isUsed(pair) && fn.isInstruction(pair))
      fn.erase(pair);
  }

  Function &fn;
  Context &context;
  const Loops &forest;
  const Dominators &tree;
  LazyAliases aliases;
  bool hasOverflowChecks = false;
  SmallVector<std::pair<Value, Value>, 8> simplerConditions; ///< For branches.
  SmallVector<Value, 4> safeArithmetic;
};

} // namespace

void removeLoopChecks(LoopRound &round) {
  CheckRemover remover(round.fn, round.context, round.forest, round.currentTree());
  for (Loop loop : round.members())
    round.forest.forEachOwnBlock(loop, [&](Block b) { remover.examine(b); });
  if (remover.removeAll())
    round.refresh();
}

void removeChecks(Function &fn, Context &context, CheckOptions options) {
  if (options.onlyLoops && !fn.hasCycles())
    return;
  const Loops &forest = loops(fn, context);
  auto needsLook = [&](Block b) {
    return !options.onlyLoops ||
           (forest.loopOf(b) && fn.is(fn.terminator(b), Op::Branch) &&
            llvm::any_of(fn.outgoing(b), [&](Edge e) { return isCold(fn, e) || leadsToGrowth(fn, e); }));
  };
  auto blocks = llvm::to_vector<16>(llvm::make_filter_range(fn.blocks(), needsLook));
  if (blocks.empty())
    return;
  CheckRemover remover(fn, context, forest, dominators(fn, context));
  for (Block b : blocks)
    remover.examine(b);
  if (remover.removeAll())
    fn.removeUnreachableBlocks();
}

} // namespace hone
