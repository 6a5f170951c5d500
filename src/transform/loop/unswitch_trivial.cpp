// Follows the first iteration from the header for as long as it has no effect and no choice. An invariant
// test on that path that leaves the loop does so in the first iteration or never, so the preheader can make
// it.
#include "ir/effects.h"
#include "simplify/builder.h"
#include "transform/loop/unswitch_parts.h"
#include "transform/utils/edges.h"
#include "transform/utils/reweigh.h"

namespace hone {

namespace {

class TrivialUnswitcher {
public:
  TrivialUnswitcher(LoopRound &round, const Profile &profile, Loop loop)
      : round(round), fn(round.fn), forest(round.forest), profile(profile), loop(loop) {}

  /// Whether the first test on the path is at least in part invariant.
  bool isPromising() const {
    for (Block b = forest.header(loop); b && hasNoEffect(b); b = nextOnPath(b)) {
      Op op = fn.op(fn.terminator(b));
      if ((op == Op::Branch || op == Op::Switch) && !fn.isConstant(conditionOf(b)))
        return llvm::any_of(fn.outgoing(b), [&](Edge e) { return isEarlyExit(e); }) &&
               !invariantPartsOf(fn, forest, loop, conditionOf(b)).leaves.empty();
    }
    return false;
  }

  void run() {
    for (Block b = forest.header(loop); b && hasNoEffect(b); b = nextOnPath(b)) {
      if (fn.is(fn.terminator(b), Op::Branch))
        visitBranch(b);
      else if (fn.is(fn.terminator(b), Op::Switch))
        visitSwitch(b);
    }
    if (!known.empty())
      specialize(fn, forest.blocks(loop), known);
  }

private:
  /// Threads that leave early would be missed at a convergent operation, so that counts as an effect.
  bool hasNoEffect(Block b) const {
    for (Value inst : fn.body(b)) {
      if (isPure(fn.op(inst)))
        continue;
      Effects does = effects(fn, inst);
      if (does.writes || does.convergent || !does.alwaysContinues())
        return false;
    }
    return true;
  }

  Value conditionOf(Block b) const {
    Value condition = fn.operand(fn.terminator(b), 0);
    return known.lookup_or(condition, condition);
  }

  Edge onlyWayOn(Block b) const {
    Op op = fn.op(fn.terminator(b));
    if (op == Op::Branch || op == Op::Switch)
      return edgeTakenFor(fn, b, conditionOf(b));
    return op == Op::Jump ? fn.outgoing(b)[0] : Edge();
  }

  Block nextOnPath(Block b) const {
    Block next = fn.target(onlyWayOn(b));
    return forest.contains(loop, next) && forest.position(next) > forest.position(b) ? next : Block();
  }

  /// What `v` is in the first iteration, if that is known before the loop.
  Value beforeLoop(Value v) const {
    if (fn.is(v, Op::Phi) && fn.block(v) == forest.header(loop))
      return fn.incomingValue(v, forest.entryEdge(loop));
    return forest.isInvariant(loop, v) ? v : Value();
  }

  bool isEarlyExit(Edge e) const {
    if (forest.contains(loop, fn.target(e)))
      return false;
    for (Value phi : fn.phis(fn.target(e)))
      if (!beforeLoop(fn.incomingValue(phi, e)))
        return false;
    return true;
  }

  /// Makes a new preheader, and gives the old one a terminator without edges, like that of `b`.
  Block startTest(Block b, Value condition) {
    Block test = forest.preheader(loop);
    preheader = fn.splitEdge(forest.entryEdge(loop));
    fn.setTerminator(test, fn.operation(fn.terminator(b)), condition);
    fn.setLoc(fn.terminator(test), fn.loc(fn.terminator(b)));
    round.context.count("unswitch.trivial");
    round.context.remark(Remark::Kind::Passed, "simple-loop-unswitch", "Trivial", fn, fn.terminator(b),
                         [] { return "invariant exit test moved before the loop"; });
    return test;
  }

  /// Gives `test` an edge that does for `original`: to the same exit if it `leaves`, or else into the loop.
  void addTestEdge(Block test, Edge original, bool leaves, Value caseValue = {}) {
    Block to = leaves ? fn.target(original) : preheader;
    Edge e = caseValue ? fn.addCase(test, caseValue, to) : fn.addEdge(test, to);
    fn.setWeight(e, fn.weight(original));
    for (Value phi : fn.phis(to))
      fn.setIncomingValue(phi, e, beforeLoop(fn.incomingValue(phi, original)));
  }

  void visitBranch(Block b) {
    Value condition = conditionOf(b);
    unsigned exitIndex = forest.contains(loop, fn.successor(b, 0)) ? 1 : 0;
    bool exitsIf = exitIndex == 0;
    if (fn.isConstant(condition) || !isEarlyExit(fn.outgoing(b)[exitIndex]))
      return;
    bool isWhole = forest.isInvariant(loop, condition);
    if (isWhole)
      known[condition] = fn.constBool(!exitsIf);
    else
      condition = combineInvariantParts(condition, exitsIf);
    if (!condition)
      return;
    Block test = startTest(b, condition);
    for (unsigned index : {0, 1})
      addTestEdge(test, fn.outgoing(b)[index], index == exitIndex);
    if (isWhole) {
      weighHoistedTest(fn, test, preheader, runsPerEntry(b, test));
      fn.foldToJump(fn.outgoing(b)[1 - exitIndex]);
    } else {
      fn.setWeight(fn.outgoing(test)[0], Function::NoWeight); // A hint does not tell the parts apart.
      takeOverFlow(fn, fn.outgoing(test)[exitIndex], fn.outgoing(b)[exitIndex], runsPerEntry(b, test));
    }
  }

  double runsPerEntry(Block b, Block test) const {
    double entries = profile ? profile.frequency(test) : 0;
    return entries != 0 ? profile.frequency(b) / entries : 1;
  }

  /// The test of those parts of the condition that alone make it `exitsIf`, or none.
  Value combineInvariantParts(Value condition, bool exitsIf) {
    InvariantParts parts = invariantPartsOf(fn, forest, loop, condition);
    if (parts.decisive != exitsIf)
      return {};
    Builder builder(fn, fn.terminator(forest.preheader(loop)));
    Value combined;
    for (Value leaf : parts.leaves) {
      if (!known.try_emplace(leaf, fn.constBool(!exitsIf)).second)
        continue;
      Value frozen = builder.freeze(leaf);
      combined = combined ? builder.binary(exitsIf ? Op::Or : Op::And, combined, frozen) : frozen;
    }
    return combined;
  }

  void visitSwitch(Block b) {
    Value condition = conditionOf(b);
    // An edge to `unreachable` is no way out, and is better left to tell the switch so.
    auto leaves = [&](Edge e) { return !isDeadEnd(fn, fn.target(e)) && isEarlyExit(e); };
    SmallVector<Edge, 8> edges(fn.outgoing(b));
    if (fn.isConstant(condition) || !forest.isInvariant(loop, condition) || llvm::none_of(edges, leaves))
      return;
    SmallVector<bool, 8> leaving(llvm::map_range(edges, leaves));
    Block test = startTest(b, condition);
    addTestEdge(test, edges[0], leaving[0]);
    uint64_t intoLoop = fn.weight(edges[0]);
    for (unsigned index = 1; index < edges.size(); ++index) {
      if (leaving[0] || leaving[index])
        addTestEdge(test, edges[index], leaving[index], fn.operand(fn.terminator(b), index));
      else
        intoLoop += fn.weight(edges[index]);
    }
    fn.setWeight(fn.outgoing(test)[0], std::min<uint64_t>(intoLoop, Function::NoWeight));
    weighHoistedTest(fn, test, preheader, runsPerEntry(b, test));
    for (unsigned index = 1; index < edges.size(); ++index)
      if (leaving[index])
        fn.removeCase(edges[index]);
    if (leaving[0]) {
      // The default can no longer be taken, so it stands in for the last case.
      Edge last = fn.outgoing(b).back();
      if (fn.outgoing(b).size() == 2)
        known[condition] = fn.operand(fn.terminator(b), 1);
      fn.redirect(edges[0], fn.target(last), last);
      fn.setWeight(edges[0], fn.weight(last));
      fn.removeCase(last);
    }
    Edge first = edges[0];
    if (llvm::all_of(fn.outgoing(b), [&](Edge e) { return areInterchangeable(fn, e, first); }))
      fn.foldToJump(first);
  }

  LoopRound &round;
  Function &fn;
  const Loops &forest;
  const Profile &profile;
  Loop loop;
  Block preheader;
  KnownValues known;
};

} // namespace

void unswitchTrivially(LoopRound &round) {
  Profile profile(round.fn);
  SmallVector<Loop, 4> promising;
  for (Loop loop : round.members())
    if (TrivialUnswitcher(round, profile, loop).isPromising() && round.close(loop))
      promising.push_back(loop);
  for (Loop loop : promising)
    TrivialUnswitcher(round, profile, loop).run();
}

} // namespace hone
