#include "transform/loop/unroll_trial.h"

#include "simplify/simplify.h"
#include "transform/loop/copying.h"
#include "transform/utils/edges.h"

#include "llvm/ADT/DenseSet.h"

namespace hone {

namespace {

class TrialRun {
public:
  TrialRun(Function &fn, const Loops &forest, const UnrollPlan &plan)
      : fn(fn), forest(forest), plan(plan), loop(plan.loop) {}

  /// Returns whether the iteration has any constants to start with, and stays in the loop at an exit.
  bool runIteration() {
    Edge entry = trial.trips == 0 ? forest.entryEdge(loop) : forest.backEdge(loop);
    SmallVector<std::pair<Value, Value>, 8> arriving;
    for (Value phi : fn.phis(forest.header(loop)))
      if (Value constant = constantOf(fn.incomingValue(phi, entry)))
        arriving.emplace_back(phi, constant);
    if (arriving.empty())
      return false;
    constants.clear();
    constants.insert(arriving.begin(), arriving.end());
    taken.clear();
    decidedAnExit = false;
    for (Block b : forest.blocks(loop))
      if (b == forest.header(loop) || enter(b))
        runBlock(b);
    ++trial.trips;
    return decidedAnExit;
  }
  bool mayGoOn() const { return taken.contains(forest.backEdge(loop)); }

  /// Undef may be another number in each place.
  Value constantOf(Value v) const {
    return !fn.isConstant(v) ? constants.lookup(v) : fn.isUndefOrPoison(v) ? Value() : v;
  }

  Trial trial;

private:
  /// Returns whether the block may be reached.
  bool enter(Block b) {
    SmallVector<Edge, 4> edges;
    llvm::copy_if(fn.incoming(b), std::back_inserter(edges), [&](Edge e) { return taken.contains(e); });
    if (edges.size() == 1 && !forest.isHeader(b))
      for (Value phi : fn.phis(b))
        if (Value constant = constantOf(fn.incomingValue(phi, edges[0])))
          constants[phi] = constant;
    return !edges.empty();
  }

  /// Returns whether the instruction would vanish.
  bool fold(Value inst) {
    if (!isPure(fn.op(inst)) && !(fn.is(inst, Op::Load) && fn.access(inst).isSimple()))
      return false;
    SmallVector<Value, 3> operands(fn.operands(inst));
    bool hasNews = false;
    for (Value &operand : operands)
      if (Value constant = constants.lookup(operand))
        operand = constant, hasNews = true;
    if (!hasNews)
      return false;
    Value result = fn.is(inst, Op::Load) ? foldConstantLoad(fn, fn.type(inst), operands[0])
                                         : simplify(fn, fn.operation(inst), operands, Trust::Optimistic);
    if (Value constant = result ? constantOf(result) : Value())
      constants[inst] = constant;
    return result || (fn.is(inst, Op::PtrAdd) && fn.isConstant(operands[1]));
  }

  /// The only edge by which the block can be left in this iteration, or none.
  Edge onlyWayOn(Block b) const {
    for (auto [exit, iteration] : plan.knownExits)
      if (fn.source(exit) == b)
        return iteration == trial.trips ? exit : otherEdge(fn, exit);
    Value end = fn.terminator(b);
    return fn.is(end, Op::Branch) || fn.is(end, Op::Switch)
               ? edgeTakenFor(fn, b, constantOf(fn.operand(end, 0)))
               : Edge();
  }

  void runBlock(Block b) {
    Edge only;
    for (Value inst : fn.body(b)) {
      bool vanishes = inst == fn.terminator(b) ? static_cast<bool>(only = onlyWayOn(b)) : fold(inst);
      unsigned cost = copyCost(fn, inst);
      trial.rolledSize += cost;
      trial.size += vanishes ? 0 : cost;
    }
    for (Edge e : fn.outgoing(b)) {
      if (!only || e == only)
        taken.insert(e);
      decidedAnExit |= only && !forest.contains(loop, fn.target(e));
    }
  }

  Function &fn;
  const Loops &forest;
  const UnrollPlan &plan;
  Loop loop;
  llvm::SmallDenseMap<Value, Value, 16> constants;
  llvm::SmallDenseSet<Edge, 16> taken;
  bool decidedAnExit = false;
};

} // namespace

std::optional<Trial> tryIterations(Function &fn, const Loops &forest, const UnrollPlan &plan,
                                   unsigned maxTrips, unsigned maxSize,
                                   llvm::MutableArrayRef<Value> watched) {
  TrialRun run(fn, forest, plan);
  while (run.trial.trips < maxTrips && run.runIteration() && run.trial.size <= maxSize) {
    if (run.mayGoOn())
      continue;
    for (Value &v : watched)
      if (!forest.isInvariant(plan.loop, v))
        v = run.constantOf(v);
    return run.trial;
  }
  return std::nullopt;
}

} // namespace hone
