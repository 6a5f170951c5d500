// Dominance frontiers: the blocks in which what a block defines meets other definitions (Cytron et al.,
// "Efficiently Computing Static Single Assignment Form and the Control Dependence Graph", 1991).
//
// A block's frontier is its successors and its children's frontiers, without what lies deeper in the
// dominator tree than the block itself. Written out, these sets can take quadratic space, so they are treaps
// that share their nodes (Seidel and Aragon, "Randomized Search Trees", 1996), ordered by depth.
#pragma once

#include "analysis/dominators.h"

namespace hone {

class Frontiers {
public:
  void compute(const Function &fn, Context &context);

  /// Replaces `blocks`, which `root` dominates, by the part of their iterated frontier that `root` strictly
  /// dominates: where a variable that they define may need phis. Nothing else is visited. Returns false once
  /// there are more than `limit`.
  bool iterate(SmallVectorImpl<Block> &blocks, Block root, size_t limit);

private:
  /// The index of a treap's top node; 0 if it is empty. The recursions go as deep as a treap, which is
  /// logarithmic.
  using Set = uint32_t;
  /// A block's depth, then its id.
  using Key = uint64_t;

  struct Node {
    Key key = 0;
    Set less = 0, greater = 0;
    uint32_t seenBy = 0; ///< The last query that visited it.
  };
  struct BlockState {
    Set frontier = 0;
    Set itself = 0;       ///< The set of this block alone, once it is needed.
    uint32_t foundBy = 0; ///< The last query whose answer it was in.
  };

  static Key firstKeyAt(unsigned depth) { return Key{depth} << 32; }
  Set withChildren(Set top, Set less, Set greater);
  Set keysBelow(Set set, Key bound);
  Set keysAbove(Set set, Key bound);
  Set unite(Set a, Set b);

  const Dominators *tree = nullptr;
  std::vector<BlockState> states;
  std::vector<Node> nodes;
  SmallVector<Set, 32> pending;
  uint32_t query = 0;
};

inline Frontiers &frontiers(const Function &fn, Context &context) {
  return context.cfgAnalysis<Frontiers>(fn);
}

} // namespace hone
