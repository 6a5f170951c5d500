// The dominator tree. One pass in reverse post-order finds it for nearly every function (Cooper, Harvey and
// Kennedy, "A Simple, Fast Dominance Algorithm", 2001). Irreducible graphs, and those on which that pass
// would be quadratic, get the Semi-NCA algorithm (Georgiadis, Tarjan and Werneck, "Finding Dominators in
// Practice", 2006). It is recomputed, never updated: get it from `dominators(fn, context)`.
#pragma once

#include "ir/context.h"

namespace hone {

class Dominators {
public:
  void compute(const Function &fn, Context &context);

  /// The immediate dominator; none for the entry.
  Block parent(Block b) const { return tree[b.index].parent; }
  /// The first child and the next sibling, in reverse post-order.
  Block firstChild(Block b) const { return tree[b.index].firstChild; }
  Block nextSibling(Block b) const { return tree[b.index].nextSibling; }
  /// The entry has depth 0.
  unsigned depth(Block b) const { return tree[b.index].depth; }
  /// All blocks, each before those that it dominates and after the sources of its forward edges.
  ArrayRef<Block> preorder() const { return order; }
  /// `b` and the blocks that it dominates are those from `preorderIndex(b)` up to `subtreeEnd(b)`.
  unsigned preorderIndex(Block b) const { return tree[b.index].index; }
  unsigned subtreeEnd(Block b) const { return tree[b.index].index + tree[b.index].size; }
  /// Whether the block was reachable when the tree was computed. Queries are about such blocks only.
  bool contains(Block b) const { return b.index < tree.size() && tree[b.index].size != 0; }

  /// A block dominates itself.
  bool dominates(Block a, Block b) const {
    return tree[b.index].index - tree[a.index].index < tree[a.index].size;
  }
  /// Whether every path to `b` takes the edge. Takes time for the other edges into its target.
  bool dominates(Edge e, Block b) const;
  /// Whether `v` can be an operand of the instruction `at`; for a phi, whether it precedes the block.
  bool isAvailableAt(Value v, Value at) const;
  /// Whether `v` can be a phi's operand on the edge.
  bool isAvailableOn(Value v, Edge e) const;
  bool isAvailableFor(Value v, Use use) const;

private:
  struct TreeNode {
    Block parent, firstChild, nextSibling;
    uint32_t index = 0, size = 0, depth = 0;
  };
  /// Indexed by the number that the depth-first search gives a block, as are the fields.
  struct SearchNode {
    Block block;
    uint32_t dominator = 0, semi = 0, ancestor = 0, label = 0;
  };

  bool findParentsInOrder();
  void search();
  uint32_t smallestSemi(uint32_t from, uint32_t linkedFrom);
  void findParents();
  void numberTree();

  const Function *fn = nullptr;
  std::vector<TreeNode> tree;
  std::vector<Block> order;
  std::vector<uint32_t> parentIndices; ///< By `Function::orderIndex`, as are the entries.
  std::vector<Edge> backEdges;
  std::vector<SearchNode> found;
  SmallVector<uint32_t, 32> path;
};

inline const Dominators &dominators(const Function &fn, Context &context) {
  return context.cfgAnalysis<Dominators>(fn);
}

} // namespace hone
