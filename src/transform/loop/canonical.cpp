#include "transform/loop/canonical.h"

#include "transform/utils/edges.h"
#include "transform/utils/ssa_repair.h"

namespace hone {

namespace {

/// How many operands the phis that close a loop may have: to start with, and for each value and exit edge.
constexpr size_t BaseOperands = 1 << 14, OperandsPerValueOrEdge = 32;

/// Each step looks at the edges into one block. New blocks lead only to that block, so the forest stays right
/// for the sources of all other edges.
class LoopSimplifier {
public:
  LoopSimplifier(Function &fn, const Loops &forest) : fn(fn), forest(forest) {}

  void run() {
    for (Block b : forest.blocks(Loop())) {
      if (fn.incoming(b).size() < 2)
        continue;
      if (forest.isHeader(b))
        simplifyHeader(forest.loopOf(b));
      else
        dedicate(b, forest.loopOf(b));
    }
  }

private:
  Loop sourceLoop(Edge e) const { return forest.loopOf(fn.source(e)); }

  void simplifyHeader(Loop loop) {
    Block header = forest.header(loop);
    SmallVector<Edge, 4> entries, backEdges;
    for (Edge e : fn.incoming(header))
      (forest.contains(loop, fn.source(e)) ? backEdges : entries).push_back(e);
    // Splitting a landing pad reroutes the back edges as well. The next sweep sees to those.
    bool isPad = fn.isLandingPad(header);
    if (!forest.preheader(loop) && canSplit(header, entries))
      dedicate(splitIncoming(fn, header, entries), forest.parent(loop));
    if (!isPad && (backEdges.size() > 1 || sourceLoop(backEdges[0]) != loop) && canSplit(header, backEdges))
      dedicate(splitIncoming(fn, header, backEdges), loop);
  }

  bool canSplit(Block b, ArrayRef<Edge> edges) const {
    return canSplitIncoming(fn, edges) && (!fn.isLandingPad(b) || canSplitIncoming(fn, fn.incoming(b)));
  }

  /// Gives each loop that exits to `b`, which lies in `home`, a block of its own on the way.
  void dedicate(Block b, Loop home) {
    SmallVector<Edge, 8> exits;
    for (Edge e : fn.incoming(b))
      if (Loop from = sourceLoop(e); from && from != home && !(home && forest.contains(from, home)))
        exits.push_back(e);
    if (exits.empty())
      return;
    llvm::sort(exits,
               [&](Edge a, Edge b) { return std::pair(sourceLoop(a), a) < std::pair(sourceLoop(b), b); });
    if (exits.size() == fn.incoming(b).size() && sourceLoop(exits.front()) == sourceLoop(exits.back()))
      return;
    SmallVector<ArrayRef<Edge>, 4> groups;
    for (ArrayRef<Edge> rest = exits; !rest.empty(); rest = rest.drop_front(groups.back().size()))
      groups.push_back(rest.take_while([&](Edge e) { return sourceLoop(e) == sourceLoop(rest[0]); }));
    // A landing pad splits only in two. Halving it keeps the number of sweeps logarithmic.
    if (fn.isLandingPad(b))
      groups = {ArrayRef(exits.data(), groups[(groups.size() - 1) / 2].end())};
    for (ArrayRef<Edge> group : groups)
      if (canSplit(b, group))
        splitIncoming(fn, b, group);
  }

  Function &fn;
  const Loops &forest;
};

/// A use outside the loop is dominated by one of the loop's gates: the outside blocks whose immediate
/// dominator is inside. What the value is at that gate serves the use, so the distance to the use costs
/// nothing.
class LoopCloser {
public:
  LoopCloser(Function &fn, Context &context, const Loops &forest, Loop loop, SmallVectorImpl<Value> &newPhis)
      : fn(fn), context(context), forest(forest), loop(loop), newPhis(newPhis) {}

  /// Notes which of a block's values are used outside the loop.
  void addValuesOf(Block b) {
    for (Value phi : fn.phis(b))
      add(phi);
    for (Value inst : fn.body(b))
      add(inst);
  }

  /// Whether the phis are in proportion to the values and the exits, whose product they may reach.
  bool isAffordable() {
    size_t allEdges = 0;
    for (Block exit : exits)
      allEdges += fn.incoming(exit).size();
    size_t limit = BaseOperands + OperandsPerValueOrEdge * (leaving.size() + allEdges), operands = 0;
    if (leaving.size() * allEdges <= limit)
      return true;
    const Dominators &tree = dominators(fn, context);
    for (Value v : leaving) {
      findOutsideUses(v);
      if (!findOwnExits(tree))
        operands += allEdges;
      for (Block exit : ownExits)
        operands += fn.incoming(exit).size();
    }
    return operands <= limit;
  }

  /// Returns false if a use remains that cannot go through a phi.
  bool close() {
    for (Value v : leaving) {
      findOutsideUses(v);
      rewriteOutsideUses(v);
    }
    return !hasOpenUse;
  }

private:
  void add(Value v) {
    findOutsideUses(v);
    if (outside.empty())
      return;
    leaving.push_back(v);
    if (exits.empty())
      exits = forest.exitBlocks(loop);
  }

  void findOutsideUses(Value v) {
    outside.clear();
    for (Use use : fn.uses(v)) {
      if (forest.contains(loop, fn.block(use.user)) || forest.contains(loop, fn.blockOfUse(use)))
        continue;
      if (fn.type(v).isOpaque() || isLifetimeMarker(fn.op(use.user)))
        hasOpenUse = true;
      else
        outside.push_back(use);
    }
  }

  void findGates(const Dominators &tree) {
    for (Block b : forest.blocks(loop))
      for (Block child = tree.firstChild(b); child; child = tree.nextSibling(child))
        if (!forest.contains(loop, child))
          gates.push_back(child);
    llvm::sort(gates, [&](Block a, Block b) { return tree.preorderIndex(a) < tree.preorderIndex(b); });
    dedicatedGates.insert_range(
        llvm::make_filter_range(gates, [&](Block gate) { return isDedicated(gate); }));
  }

  Block gateAbove(const Dominators &tree, Block b) const {
    return *llvm::partition_point(gates,
                                  [&](Block gate) { return tree.subtreeEnd(gate) <= tree.preorderIndex(b); });
  }

  bool isFromLoop(Edge e) const { return forest.contains(loop, fn.source(e)); }

  bool isDedicated(Block b) const {
    return llvm::all_of(fn.incoming(b), [&](Edge e) { return isFromLoop(e); });
  }

  /// Lists the gates of the outside uses if each is a dedicated exit, so that no other exit matters.
  bool findOwnExits(const Dominators &tree) {
    if (gates.empty())
      findGates(tree);
    ownExits.clear();
    for (Use use : outside)
      ownExits.push_back(gateAbove(tree, fn.blockOfUse(use)));
    llvm::sort(ownExits);
    ownExits.erase(llvm::unique(ownExits), ownExits.end());
    if (llvm::any_of(ownExits, [&](Block gate) { return !dedicatedGates.contains(gate); }))
      ownExits.clear();
    return !ownExits.empty();
  }

  void rewriteOutsideUses(Value v) {
    if (exits.size() == 1 && isDedicated(exits[0])) {
      Value phi = newPhis.emplace_back(addExitPhi(fn, exits[0], v));
      for (Use use : outside)
        fn.setOperand(use.user, use.index, phi);
    } else if (const Dominators &tree = dominators(fn, context); findOwnExits(tree)) {
      size_t firstPhi = newPhis.size();
      for (Block exit : ownExits)
        newPhis.push_back(addExitPhi(fn, exit, v));
      for (Use use : outside) {
        const Block *exit = llvm::lower_bound(ownExits, gateAbove(tree, fn.blockOfUse(use)));
        fn.setOperand(use.user, use.index, newPhis[firstPhi + (exit - ownExits.begin())]);
      }
    } else {
      rewriteAcrossExits(v, tree);
    }
  }

  void rewriteAcrossExits(Value v, const Dominators &tree) {
    SsaRepair repair(fn, fn.type(v));
    size_t firstPhi = newPhis.size();
    for (Block exit : exits) {
      if (!llvm::all_of(fn.incoming(exit), [&](Edge e) { return tree.isAvailableOn(v, e); }))
        continue;
      Value phi = newPhis.emplace_back(addExitPhi(fn, exit, v));
      repair.define(exit, phi);
      for (Edge e : fn.incoming(exit))
        if (!isFromLoop(e))
          outside.push_back({phi, fn.incomingIndex(e)});
    }
    for (Use use : outside)
      fn.setOperand(use.user, use.index, repair.atEnd(gateAbove(tree, fn.blockOfUse(use))));
    for (Value phi : llvm::drop_begin(newPhis, firstPhi))
      if (!fn.isUsed(phi))
        fn.erase(phi);
    llvm::append_range(newPhis, repair.newPhis());
  }

  Function &fn;
  Context &context;
  const Loops &forest;
  Loop loop;
  SmallVectorImpl<Value> &newPhis;
  SmallVector<Use, 8> outside;
  SmallVector<Value, 8> leaving;
  SmallVector<Block, 4> gates, exits, ownExits;
  llvm::SmallDenseSet<Block, 4> dedicatedGates;
  bool hasOpenUse = false;
};

} // namespace

void simplifyLoops(Function &fn, Context &context) {
  for (uint32_t version = 0; fn.hasCycles() && version != fn.cfgVersion();) {
    version = fn.cfgVersion();
    LoopSimplifier(fn, loops(fn, context)).run();
  }
}

bool isSimple(const Function &fn, const Loops &forest, Loop loop) {
  if (fn.count(Op::IndirectBr) + fn.count(Op::CallBr) == 0)
    return true;
  return forest.preheader(loop) && forest.loopOf(forest.latch(loop)) == loop &&
         llvm::all_of(forest.exitBlocks(loop), [&](Block exit) {
           return llvm::all_of(fn.incoming(exit),
                               [&](Edge e) { return forest.contains(loop, fn.source(e)); });
         });
}

bool closeLoop(Function &fn, Context &context, const Loops &forest, Loop loop, ArrayRef<Block> blocks,
               SmallVectorImpl<Value> &newPhis) {
  LoopCloser closer(fn, context, forest, loop, newPhis);
  for (Block b : blocks)
    closer.addValuesOf(b);
  return closer.isAffordable() && closer.close();
}

void closeLoops(Function &fn, Context &context) {
  if (!fn.hasCycles())
    return;
  simplifyLoops(fn, context);
  const Loops &forest = loops(fn, context);

  SmallVector<Value> newPhis;
  // Inner loops go first, and their values then leave the outer ones by phis in those loops' own blocks.
  for (Loop loop(forest.limit() - 1); loop; --loop.index) {
    LoopCloser closer(fn, context, forest, loop, newPhis);
    forest.forEachOwnBlock(loop, [&](Block b) { closer.addValuesOf(b); });
    closer.close();
  }
}

} // namespace hone
