// The forest of natural loops. A loop is a header and all that reaches one of its back edges, which are the
// edges into it from blocks that it dominates. Inner loops are found first and collapsed with union-find, so
// depth costs nothing (Tarjan, "Testing Flow Graph Reducibility", 1974). Only a function with an irreducible
// cycle needs dominators for that.
//
// The blocks are laid out in a reverse post-order in which each loop is one run, so `contains` is a
// comparison. The forest is recomputed, never updated: get it from `loops(fn, context)`. One that is held
// across an edit of the graph sees new blocks as outside every loop.
#pragma once

#include "analysis/dominators.h"

namespace hone {

/// Loops are numbered in preorder. "None" stands for the whole function, the parent of the outermost loops.
using Loop = Id<struct LoopTag>;

class Loops {
public:
  void compute(const Function &fn, Context &context);

  bool empty() const { return forest.size() == 1; }
  /// Each loop comes before those inside it, and after those that run before it.
  IdRange<Loop> all() const { return {limit()}; }
  /// One more than the highest id.
  uint32_t limit() const { return forest.size(); }

  /// The innermost loop around the block, or none.
  Loop loopOf(Block b) const { return places.get(b).loop; }
  Loop parent(Loop loop) const { return forest[loop.index].parent; }
  /// 1 for an outermost loop, and 0 for none.
  unsigned depth(Loop loop) const { return forest[loop.index].depth; }
  bool isInnermost(Loop loop) const {
    return loop.index + 1 == limit() || parent(Loop(loop.index + 1)) != loop;
  }

  /// False for no block.
  bool contains(Loop loop, Block b) const {
    const Node &node = forest[loop.index];
    return places.get(b).position - node.begin < node.size;
  }
  /// A loop contains itself.
  bool contains(Loop outer, Loop inner) const { return contains(outer, header(inner)); }
  /// Whether `v` is defined outside the loop.
  bool isInvariant(Loop loop, Value v) const { return !contains(loop, fn->block(v)); }
  bool hasInvariantOperands(Loop loop, Value inst) const {
    for (Value operand : fn->operands(inst))
      if (!isInvariant(loop, operand))
        return false;
    return true;
  }

  Block header(Loop loop) const { return layout[forest[loop.index].begin]; }
  bool isHeader(Block b) const { return loopOf(b) && header(loopOf(b)) == b; }
  /// In reverse post-order, with those of inner loops.
  ArrayRef<Block> blocks(Loop loop) const {
    return ArrayRef(layout).slice(forest[loop.index].begin, forest[loop.index].size);
  }
  /// Visits the blocks that lie in no inner loop, in reverse post-order, and takes no time for the others.
  template <typename Visit> void forEachOwnBlock(Loop loop, Visit visit) const {
    for (ArrayRef<Block> rest = blocks(loop); !rest.empty();) {
      Loop around = loopOf(rest[0]);
      if (around == loop)
        visit(rest[0]);
      rest = rest.drop_front(around == loop ? 1 : blocks(around).size());
    }
  }
  /// Rises along `blocks`.
  uint32_t position(Block b) const { return places.get(b).position; }

  // These read the edges as they are now.

  /// The only edge into the header from outside, and from inside; none if there are several.
  Edge entryEdge(Loop loop) const { return onlyEdgeIntoHeader(loop, /*fromInside=*/false); }
  Edge backEdge(Loop loop) const { return onlyEdgeIntoHeader(loop, /*fromInside=*/true); }
  /// The source of `entryEdge` if it ends in a jump, or none.
  Block preheader(Loop loop) const;
  /// The source of `backEdge`, or none.
  Block latch(Loop loop) const { return fn->source(backEdge(loop)); }
  /// The edges that leave the loop, in the order of `blocks`.
  SmallVector<Edge, 4> exitEdges(Loop loop) const;
  /// Their targets, each once.
  SmallVector<Block, 4> exitBlocks(Loop loop) const;

  /// Whether the function has a cycle with several entries. Such a cycle is no loop, but may lie in one and
  /// may hold some.
  bool hasIrreducibleCycles() const { return irreducible; }
  bool isInIrreducibleCycle(Block b) const { return places.get(b).isInIrreducibleCycle; }

private:
  struct Node {
    Loop parent;
    uint32_t depth = 0, begin = 0, size = 0;
  };
  struct Place {
    Loop loop;
    uint32_t position = 0; ///< In `layout`.
    bool isInIrreducibleCycle = false;
  };
  /// What the search knows of a block.
  struct Member {
    Block header;      ///< Of the innermost loop around it, other than the one that it heads.
    Block collapsedTo; ///< The link of union-find.
    uint32_t size = 0; ///< Of the loop that it heads.
    uint32_t nextFree = 0;
  };

  Edge onlyEdgeIntoHeader(Loop loop, bool fromInside) const;
  Block outermostFound(Block b);
  bool collapseLoops(const Dominators *tree);
  bool collapseLoopAt(Block header);
  void layOut();
  void markIrreducibleCycles(const Dominators &tree);

  const Function *fn = nullptr;
  std::vector<Node> forest;
  std::vector<Block> layout; ///< From position 1.
  SideTable<Block, Place> places;
  std::vector<Member> members;
  SmallVector<Block, 16> pending;
  bool irreducible = false;
};

inline const Loops &loops(const Function &fn, Context &context) { return context.cfgAnalysis<Loops>(fn); }

/// The pass `print<loops>`.
void printLoops(Function &fn, Context &context);

} // namespace hone
