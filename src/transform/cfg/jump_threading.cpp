#include "transform/cfg/jump_threading.h"

#include "ir/effects.h"
#include "simplify/builder.h"
#include "transform/cfg/cost.h"
#include "transform/cfg/path_values.h"
#include "transform/utils/clone_region.h"
#include "transform/utils/edges.h"
#include "transform/utils/replace.h"
#include "transform/utils/reweigh.h"
#include "transform/utils/ssa_repair.h"

namespace hone {

namespace {

/// The most blocks that are copied for one path.
constexpr unsigned MaxPathLength = 4;
/// How many paths of more than one edge are tried for one test.
constexpr unsigned MaxLongPaths = 24;
/// Bounds the instructions and phis of a copied block even if they are free.
constexpr unsigned MaxBlockLength = 64;
/// Bounds the product of incoming and outgoing edges of a block that is threaded.
constexpr size_t MaxEdgePairs = 1 << 14;
constexpr unsigned CallCost = 3, MinSizeThreshold = 2;
/// A function may grow by its own size and this much.
constexpr unsigned BaseGrowth = 64;
/// How many blocks the repair of SSA form may be expected to search: for each instruction, and to start with.
constexpr int64_t RepairStepsPerInstruction = 4, BaseRepairSteps = 1 << 14;

/// Consecutive edges from the last to the first.
using Path = SmallVector<Edge, MaxPathLength>;

class Threader {
public:
  Threader(Function &fn, Context &context, unsigned threshold)
      : fn(fn), context(context), scratch(context.scratch<Scratch>()), profile(fn), threshold(threshold),
        growthLeft(BaseGrowth + fn.instructionCount()),
        repairStepsLeft(BaseRepairSteps + RepairStepsPerInstruction * fn.instructionCount()) {}

  /// One sweep is enough, since what a thread makes decidable lies further on in reverse post-order.
  void run() {
    scratch.order.assign(fn.blocks());
    scratch.places.reset(fn.blockLimit());
    for (Block b : scratch.order)
      scratch.places[b] = {fn.orderIndex(b), headsCycle(fn, b)};
    for (Block b : scratch.order)
      if (b != fn.entry() && fn.isLive(b) && !isHeader(b))
        visit(b);
    fn.removeUnreachableBlocks();
    context.count("jump-threading.edges-threaded", threaded);
  }

private:
  /// As of the start of the sweep. A copy has the rank of its original.
  struct Place {
    uint32_t rank = 0;
    bool isHeader = false;
    bool isAltered = false; ///< Its incoming edges have changed since.
  };
  struct Scratch {
    SmallVector<Block, 0> order;
    SideTable<Block, Place> places;
  };
  /// A path, and the edge by which the test at its end is then left.
  struct Thread {
    Path path;
    Edge exit;
  };

  bool isHeader(Block b) const { return scratch.places.get(b).isHeader; }
  bool endsInTest(Block b) const {
    return fn.is(fn.terminator(b), Op::Branch) || fn.is(fn.terminator(b), Op::Switch);
  }

  void visit(Block b) {
    if (fn.incoming(b).empty()) {
      noteAlteredSuccessors(b);
      return fn.eraseBlock(b);
    }
    if (canMergeIntoPredecessor(fn, b)) {
      Block above = fn.onlyPredecessor(b);
      fn.mergeIntoPredecessor(b);
      scratch.places[above].isAltered = true;
      b = above;
    }
    if (!endsInTest(b) || foldTerminator(fn, b) || b == fn.entry() || isHeader(b) ||
        fn.incoming(b).size() * fn.outgoing(b).size() > MaxEdgePairs || !isPromising(b))
      return;
    longPathsLeft = MaxLongPaths;
    for (bool again = true; again && fn.isLive(b) && endsInTest(b);)
      again = threadShortPaths(b) || threadLongPath(b);
  }

  /// Whether the test can be reached from a join through blocks that are small enough to copy. What dominates
  /// a test is the business of the walk, which has seen it unless it came about in this sweep.
  bool isPromising(Block b) const {
    unsigned cost = 0;
    Block at = b;
    for (unsigned length = 1; length <= MaxPathLength && at && !isHeader(at); ++length) {
      if (scratch.places.get(at).isAltered || fn.incoming(b).size() > 1)
        return true;
      if (fn.incoming(at).size() > 1) {
        for (Block copied = b; cost <= threshold && copied; copied = fn.onlyPredecessor(copied))
          cost += costOfCopy(copied, copied != b).value_or(threshold + 1);
        return cost <= threshold;
      }
      at = fn.onlyPredecessor(at);
    }
    return false;
  }

  void noteAlteredSuccessors(Block b) {
    for (Edge e : fn.outgoing(b))
      scratch.places[fn.target(e)].isAltered = true;
  }

  /// Threads the incoming edges that decide the test by themselves, and notes those that a longer path may.
  bool threadShortPaths(Block b) {
    promising.clear();
    SmallVector<std::pair<Edge, Edge>, 8> decided; // The exit, and the way in.
    for (Edge in : SmallVector<Edge, 8>(fn.incoming(b))) {
      PathValues values(fn, in);
      if (Edge exit = values.exitEdge())
        decided.emplace_back(exit, in);
      else if (values.dependsOnEarlierEdge())
        promising.push_back(in);
    }
    if (decided.empty())
      return false;
    llvm::sort(decided);
    if (decided.size() == fn.incoming(b).size() && decided.front().first == decided.back().first) {
      foldTest(decided.front().first);
      return false;
    }
    std::optional<unsigned> cost = costOfCopy(b, /*keepsTest=*/false);
    if (!cost)
      return false;
    bool changed = false;
    for (auto group = decided.begin(); group != decided.end();) {
      Edge exit = group->first;
      SmallVector<Edge, 8> ways;
      for (; group != decided.end() && group->first == exit; ++group)
        if (canSplitIncoming(fn, group->second))
          ways.push_back(group->second);
      if (ways.size() == fn.incoming(b).size()) {
        foldTest(exit);
        return false;
      }
      if (ways.empty() || !mayThreadTo(exit, *cost))
        continue;
      // Gathering edges into a landing pad moves all the others to a new pad too.
      bool movesOthers = ways.size() > 1 && fn.isLandingPad(b);
      copyFor(ways.size() == 1 ? ways[0] : gather(b, ways), exit, /*keepsTest=*/false);
      threaded += ways.size();
      if (movesOthers) {
        promising.assign(fn.incoming(b));
        return false;
      }
      changed = true;
    }
    // Copies leave the other edges as they were.
    return changed && fn.incoming(b).size() == 1;
  }

  bool threadLongPath(Block b) {
    if (promising.empty() || !endsInTest(b))
      return false;
    std::optional<unsigned> cost = costOfCopy(b, /*keepsTest=*/false);
    if (!cost)
      return false;
    for (Edge in : promising) {
      if (unfoldSelect(in))
        return true;
      Thread thread = {{in}};
      if (!extend(thread, *cost))
        continue;
      // Each copy takes over one edge of the path, and has its own edge for the next.
      Edge way = thread.path.pop_back_val();
      for (Edge onward : llvm::reverse(thread.path))
        way = copyFor(way, onward, /*keepsTest=*/true);
      copyFor(way, thread.exit, /*keepsTest=*/false);
      ++threaded;
      return true;
    }
    return false;
  }

  /// Lengthens the path, which costs `cost` to copy, until it decides the test.
  bool extend(Thread &thread, unsigned cost) {
    Block start = fn.source(thread.path.back());
    Op op = fn.op(fn.terminator(start));
    if (thread.path.size() == MaxPathLength || (op != Op::Jump && op != Op::Branch) || isHeader(start) ||
        start == fn.entry())
      return false;
    cost += costOfCopy(start, /*keepsTest=*/true).value_or(threshold + 1);
    if (cost > threshold)
      return false;
    bool isJoin = fn.incoming(start).size() > 1;
    for (Edge in : fn.incoming(start)) {
      if (longPathsLeft == 0)
        return false;
      --longPathsLeft;
      thread.path.push_back(in);
      PathValues values(fn, thread.path);
      // With one way in, there is nothing to tell apart yet.
      thread.exit = isJoin ? values.exitEdge() : Edge();
      if (thread.exit ? canSplitIncoming(fn, in) && mayThreadTo(thread.exit, cost)
                      : (!isJoin || values.dependsOnEarlierEdge()) && extend(thread, cost))
        return true;
      thread.path.pop_back();
    }
    return false;
  }

  /// If the test is of a phi, and `in` brings a select with an arm that decides it, makes the select a
  /// branch.
  bool unfoldSelect(Edge in) {
    Block from = fn.source(in), b = fn.target(in);
    Value phi = fn.operand(fn.terminator(b), 0);
    if (fn.is(phi, Op::ICmp) && fn.block(phi) == b)
      phi = fn.operand(phi, 0);
    if (!fn.is(phi, Op::Phi) || fn.block(phi) != b || !fn.is(fn.terminator(from), Op::Jump) ||
        longPathsLeft == 0)
      return false;
    Value select = fn.incomingValue(phi, in);
    if (!fn.is(select, Op::Select) || !fn.hasOneUse(select) || fn.block(select) != from ||
        fn.type(select).isBoolean() || fn.notes(select).unpredictable)
      return false;
    auto exitFor = [&](unsigned arm) {
      PathValues values(fn, in);
      values.suppose(select, fn.operand(select, arm));
      return values.exitEdge();
    };
    Edge ifTrue = exitFor(1), ifFalse = exitFor(2);
    if (!ifTrue && !ifFalse)
      return false;
    // Branching on undef or poison is undefined. The test did so too only if the arms take it different ways.
    bool wasBranchedOn = ifTrue && ifFalse && ifTrue != ifFalse;
    for (Value inst : fn.body(b))
      wasBranchedOn &= effects(fn, inst).alwaysContinues();
    Value condition = fn.operand(select, 0);
    if (!wasBranchedOn)
      condition = Builder(fn, fn.terminator(from)).freeze(condition);
    --longPathsLeft;
    fn.reshape(fn.terminator(from), Operation::of(Op::Branch), condition);
    fn.setIncomingValue(phi, fn.addEdge(from, b, in), fn.operand(select, 2));
    fn.setIncomingValue(phi, in, fn.operand(select, 1));
    weighByChance(fn, from);
    fn.erase(select);
    return true;
  }

  /// Nothing if the block must not be copied, or is too large.
  std::optional<unsigned> costOfCopy(Block b, bool keepsTest) const {
    Value terminator = fn.terminator(b);
    Value dying = !keepsTest && fn.hasOneUse(fn.operand(terminator, 0)) ? fn.operand(terminator, 0) : Value();
    unsigned cost = keepsTest && endsInTest(b), length = 0;
    for ([[maybe_unused]] Value phi : fn.phis(b))
      if (++length > MaxBlockLength)
        return std::nullopt;
    for (Value inst = fn.first(b); inst != terminator; inst = fn.next(inst)) {
      bool isCall = fn.is(inst, Op::Call) || fn.is(inst, Op::Opaque);
      cost += isCall ? CallCost : inst != dying && !isFree(fn, inst);
      if (cost > threshold || ++length > MaxBlockLength || fn.is(inst, Op::Alloca) ||
          (isCall && effects(fn, inst).convergent))
        return std::nullopt;
    }
    return canClone(fn, b) ? std::optional(cost) : std::nullopt;
  }

  bool mayThreadTo(Edge exit, unsigned cost) const {
    // Two copies of a latch that steps a counter would hide that it is a counter.
    return growthLeft > 0 && repairStepsLeft > 0 && (cost == 0 || !isHeader(fn.target(exit)));
  }

  void foldTest(Edge exit) {
    Value condition = fn.operand(fn.terminator(fn.source(exit)), 0);
    noteAlteredSuccessors(fn.source(exit));
    fn.foldToJump(exit);
    eraseIfDead(fn, condition);
    context.count("jump-threading.tests-folded");
  }

  /// Joins some ways into `b` in a new block, and returns its edge.
  Edge gather(Block b, ArrayRef<Edge> ways) {
    uint32_t firstNew = fn.blockLimit();
    Block join = splitIncoming(fn, b, ways);
    for (uint32_t index = firstNew; index < fn.blockLimit(); ++index)
      scratch.places[Block(index)] = scratch.places.get(b);
    return fn.outgoing(join)[0];
  }

  /// Gives `in` its own copy of its target, and returns the copy of `out`.
  Edge copyFor(Edge in, Edge out, bool keepsTest) {
    Block b = fn.target(in);
    unsigned sizeBefore = fn.instructionCount();
    RegionClone clone(fn);
    for (Value phi : fn.phis(b))
      clone.substitute(phi, fn.incomingValue(phi, in));
    clone.clone(b, /*fold=*/true);
    Block copy = clone[b];
    scratch.places[copy] = scratch.places.get(b);
    scratch.places[b].isAltered = true;
    Edge onward = clone[out];
    if (!keepsTest)
      fn.foldToJump(onward);
    divertFlow(fn, profile, in, keepsTest ? Edge() : out);
    clone.enterBy(in);
    for (auto list : {fn.phis(b), fn.body(b)})
      for (Value v : list)
        if (fn.isUsed(v))
          repair(v, copy, clone[v]);
    eraseDeadIn(fn, copy);
    if (fn.is(fn.terminator(fn.source(in)), Op::Jump))
      fn.mergeIntoPredecessor(copy);
    if (fn.incoming(b).empty())
      fn.eraseBlock(b);
    growthLeft -= 1 + static_cast<int64_t>(fn.instructionCount()) - sizeBefore;
    return onward;
  }

  /// Makes the uses of `original` outside its block choose between it and `twin`.
  void repair(Value original, Block copy, Value twin) {
    Block b = fn.block(original);
    SmallVector<Use, 8> outside;
    uint32_t rank = scratch.places.get(b).rank, farthest = rank;
    for (Use use : fn.uses(original)) {
      if (Block at = fn.blockOfUse(use); at != b) {
        outside.push_back(use);
        farthest = std::max(farthest, scratch.places.get(at).rank);
      }
    }
    if (outside.empty())
      return;
    repairStepsLeft -= farthest - rank + outside.size();
    SsaRepair variable(fn, fn.type(original));
    variable.define(b, original);
    variable.define(copy, twin);
    for (Use use : outside)
      variable.rewrite(use);
  }

  Function &fn;
  Context &context;
  Scratch &scratch;
  Profile profile;
  unsigned threshold, threaded = 0, longPathsLeft = 0;
  int64_t growthLeft, repairStepsLeft;
  SmallVector<Edge, 8> promising; ///< The edges into the current test that a longer path may decide.
};

} // namespace

void threadJumps(Function &fn, Context &context, const ThreadingOptions &options) {
  unsigned tests = fn.count(Op::Branch) + fn.count(Op::Switch);
  if (tests == 0 || fn.module().isGpu())
    return;
  unsigned limit = fn.has(Attr::MinSize) ? MinSizeThreshold : options.threshold;
  Threader(fn, context, std::min(options.threshold, limit)).run();
}

} // namespace hone
