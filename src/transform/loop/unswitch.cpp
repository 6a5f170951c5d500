#include "transform/loop/unswitch.h"

#include "analysis/uniformity.h"
#include "simplify/builder.h"
#include "transform/loop/certainty.h"
#include "transform/loop/copying.h"
#include "transform/loop/unswitch_parts.h"
#include "transform/utils/clone_region.h"
#include "transform/utils/edges.h"
#include "transform/utils/reweigh.h"

#include "llvm/ADT/SmallVectorExtras.h"

namespace hone {

namespace {

/// How many conditions of one loop are unswitched in turn. Each halves what the next may add.
constexpr unsigned MaxSweeps = 4;
/// The largest loop that is copied, be most of each copy dead, and the most edges of a switch.
constexpr unsigned MaxLoopCost = 1000, MaxSwitchEdges = 16;

/// Finds the condition that costs least to decide before the loop, and makes a copy for each outcome.
class Unswitcher {
public:
  Unswitcher(LoopRound &round, const Uniformity &uniformity, Loop loop)
      : round(round), fn(round.fn), forest(round.forest), uniformity(uniformity), loop(loop),
        blocks(forest.blocks(loop)) {}

  /// Returns whether there is a condition that adds at most `threshold`. Edits no edge.
  bool choose(unsigned threshold) {
    best.growth = threshold + 1;
    for (Block b : blocks)
      for (Value inst : fn.body(b))
        if (!consider(inst))
          return false;
    return best.condition && round.close(loop) && round.tryToGrow(best.growth);
  }

  void apply() {
    round.context.count("unswitch.nontrivial");
    round.context.remark(Remark::Kind::Passed, "simple-loop-unswitch", "NonTrivial", fn, best.user,
                         [] { return "loop copied for the outcomes of an invariant condition"; });
    Block test = forest.preheader(loop);
    bool isWhole = isTerminator(fn.op(best.user)) && fn.operand(best.user, 0) == best.condition;
    // Branching on poison is undefined, so the test must not be the first to do so.
    bool needsFreeze = !isWhole || !Certainty(round, loop).isCertain(best.user);
    Value tested = needsFreeze ? Builder(fn, fn.terminator(test)).freeze(best.condition) : best.condition;
    region = {fn.splitEdge(forest.entryEdge(loop))};
    llvm::append_range(region, blocks);
    DebugLoc loc = fn.loc(best.user);
    if (fn.is(best.user, Op::Switch)) {
      fn.setTerminator(test, fn.operation(best.user), tested);
      applyToSwitch(test);
    } else {
      RegionClone clone = copyRegion();
      fn.setBranch(test, tested, clone[region[0]], region[0]);
      if (isWhole) {
        for (unsigned index : {0, 1})
          fn.setWeight(fn.outgoing(test)[index], fn.weight(fn.outgoing(fn.block(best.user))[index]));
      } else if (best.decided) {
        unsigned side = fn.outgoingIndex(best.decided);
        takeOverFlow(fn, fn.outgoing(test)[side], side == 0 ? best.decided : clone[best.decided], 1);
      } else {
        weighByChance(fn, test);
      }
      specializeCopy(clone, fn.constBool(true));
      specialize(fn, region, {{best.condition, fn.constBool(false)}});
    }
    fn.setLoc(fn.terminator(test), loc);
  }

private:
  struct Candidate {
    Value user, condition;
    unsigned growth = 0;
    Edge decided; ///< The edge that `user` takes for the first outcome.
  };

  /// Returns false if the loop cannot be copied at all.
  bool consider(Value inst) {
    Op op = fn.op(inst);
    if (op != Op::Branch && op != Op::Switch && op != Op::Select)
      return true;
    Value condition = fn.operand(inst, 0);
    Block b = fn.block(inst);
    if (forest.isInvariant(loop, condition)) {
      if (fn.isConstant(condition) || fn.type(condition).isVector() || fn.type(inst).isBoolean() ||
          fn.outgoing(b).size() > MaxSwitchEdges)
        return true;
      if (!measure())
        return false;
      SmallVector<Edge, 4> outcomes = op == Op::Select ? SmallVector<Edge, 4>(2) : distinctEdges(b);
      if (outcomes.size() > 1)
        offer(inst, condition, outcomes);
    } else if (op == Op::Branch) {
      InvariantParts parts = invariantPartsOf(fn, forest, loop, condition);
      if (!parts.leaves.empty() && !measure())
        return false;
      for (Value leaf : parts.leaves)
        offer(inst, leaf, {fn.outgoing(b)[parts.decisive ? 0 : 1], Edge()});
    }
    return true;
  }

  SmallVector<Edge, 4> distinctEdges(Block b) const {
    SmallVector<Edge, 4> distinct;
    for (Edge e : fn.outgoing(b))
      if (llvm::none_of(distinct, [&](Edge other) { return areInterchangeable(fn, e, other); }))
        distinct.push_back(e);
    return distinct;
  }

  /// Each outcome is the edge that `user` takes in one copy, or none if it keeps all.
  void offer(Value user, Value condition, ArrayRef<Edge> outcomes) {
    unsigned avoidable = 0, total = 0;
    if (outcomes[0])
      for (Edge e : distinctEdges(fn.block(user)))
        avoidable += costOnlyThrough(e);
    for (Edge e : outcomes)
      total += e ? loopCost() - avoidable + costOnlyThrough(e) : loopCost();
    unsigned growth = total - std::min(total, loopCost());
    if (growth < best.growth && allThreadsAgreeOn(condition))
      best = {user, condition, growth, outcomes[0]};
  }

  /// Threads of a GPU that disagree on the condition would run the copies one after the other.
  bool allThreadsAgreeOn(Value condition) const { return uniformity.isUniform(condition, blocks[0]); }

  uint32_t indexOf(Block b) const { return forest.position(b) - forest.position(blocks[0]); }
  unsigned loopCost() const { return dominatedCosts[0]; }

  /// Of the blocks that are reached only by this edge, and by others like it.
  unsigned costOnlyThrough(Edge e) const {
    Block to = fn.target(e);
    bool isOnlyWay =
        forest.contains(loop, to) && to != blocks[0] && llvm::all_of(fn.incoming(to), [&](Edge other) {
          return fn.source(other) == fn.source(e) && areInterchangeable(fn, e, other);
        });
    return isOnlyWay ? dominatedCosts[indexOf(to)] : 0;
  }

  /// Returns whether the loop can be copied.
  bool measure() {
    if (!dominatedCosts.empty())
      return true;
    dominatedCosts.resize(blocks.size());
    for (Block b : llvm::reverse(blocks)) {
      std::optional<unsigned> cost = copyCost(fn, b);
      if (!cost)
        return false;
      dominatedCosts[indexOf(b)] += *cost;
      if (b != blocks[0])
        dominatedCosts[indexOf(round.currentTree().parent(b))] += dominatedCosts[indexOf(b)];
    }
    return loopCost() <= MaxLoopCost;
  }

  RegionClone copyRegion() {
    RegionClone clone(fn);
    clone.keepScopes();
    clone.clone(region);
    return clone;
  }

  void specializeCopy(RegionClone &clone, Value constant) {
    specialize(fn, llvm::map_to_vector<16>(region, [&](Block b) { return clone[b]; }),
               {{best.condition, constant}});
  }

  /// The original serves the default.
  void applyToSwitch(Block test) {
    Block b = fn.block(best.user);
    SmallVector<Edge, 8> edges(fn.outgoing(b));
    fn.setWeight(fn.addEdge(test, region[0]), fn.weight(edges[0]));
    for (Edge outcome : distinctEdges(b)) {
      SmallVector<Edge, 4> cases;
      for (Edge e : llvm::drop_begin(edges))
        if (areInterchangeable(fn, e, outcome))
          cases.push_back(e);
      auto valueOf = [&](Edge e) { return fn.operand(best.user, fn.outgoingIndex(e)); };
      Block entry = region[0];
      if (outcome != edges[0]) {
        RegionClone clone = copyRegion();
        entry = clone[region[0]];
        if (cases.size() == 1)
          specializeCopy(clone, valueOf(outcome));
        else
          fn.foldToJump(clone[outcome]);
      }
      for (Edge e : cases)
        fn.setWeight(fn.addCase(test, valueOf(e), entry), fn.weight(e));
    }
    fn.foldToJump(edges[0]);
  }

  LoopRound &round;
  Function &fn;
  const Loops &forest;
  const Uniformity &uniformity;
  Loop loop;
  ArrayRef<Block> blocks;
  SmallVector<unsigned, 0> dominatedCosts; ///< For each block, its cost and that of the blocks it dominates.
  SmallVector<Block, 0> region;            ///< A new preheader, and the loop.
  Candidate best;
};

bool wantsCopies(const LoopRound &round, Loop loop) {
  return !round.fn.global().attributes.flags.hasAny({Attr::OptSize, Attr::MinSize, Attr::Cold}) &&
         !round.hint(loop, "unswitch.nontrivial.disable") && !round.hint(loop, "disable_nonforced");
}

bool sweep(LoopRound &round, UnswitchOptions options) {
  // All choices come before any edit, so that they may ask analyses of the whole function.
  Uniformity uniformity(round.fn, round.forest);
  Profile profile(round.fn);
  SmallVector<Unswitcher, 0> chosen;
  for (Loop loop : round.members())
    if (Unswitcher unswitcher(round, uniformity, loop); wantsCopies(round, loop) &&
                                                        !profile.isCold(round.forest.header(loop)) &&
                                                        unswitcher.choose(options.threshold))
      chosen.push_back(std::move(unswitcher));
  for (Unswitcher &unswitcher : chosen)
    unswitcher.apply();
  return !chosen.empty();
}

} // namespace

void unswitchLoops(LoopRound &round, UnswitchOptions options) {
  for (unsigned sweeps = 0;; options.threshold /= 2) {
    if (options.trivial)
      unswitchTrivially(round);
    if (!options.nontrivial || sweeps++ == MaxSweeps)
      return;
    round.refresh();
    if (!sweep(round, options))
      return;
    round.refresh();
  }
}

} // namespace hone
