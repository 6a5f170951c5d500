// Searches backwards for the value of a load on every path, and builds it with phis and selects.
//
// The search makes a graph. A leaf is a value that can be forwarded. A merge stands for the phi that a block
// would need, and has an operand for each incoming edge, on which the address is translated through the
// block's phis. A choice stands for a select, where the address is computed from one. Cycles are assumed to
// succeed: if any path fails, all that was found for its edge of the first merge is dropped. A block is
// searched for only one address, which keeps a search round a loop finite.
#pragma once

#include "transform/gvn/load_index.h"

namespace hone {

class LoadSearch {
public:
  LoadSearch(Function &fn, const Dominators &tree, AliasAnalysis &aliases, MemoryOracle &oracle,
             LoadIndex &index);

  /// Whether the value is known on all paths, but for those through at most one edge: `missingEdge`.
  bool run(Value load, llvm::function_ref<bool(Edge)> mayBeMissing);
  Edge missingEdge() const { return missing; }

  /// What last stood in the way of a search: an instruction that may write the location, or none.
  Value obstacle() const { return lastObstacle; }
  /// Replaces and erases the load, given its value on the missing edge. Returns the replacement.
  Value replace(Value load, Value onMissingEdge);

private:
  using NodeId = Id<struct LoadSearchTag>;
  struct Node {
    Forwarding forwarding; ///< Of a leaf.
    Value condition;       ///< Of a choice.
    Block merge;
    /// Of a merge: the address at the start of its block, and the state there.
    LinearAddress address;
    MemoryState state;
    uint32_t firstOperand = 0;
    Value phi;
  };

  /// The deepest block that defines a part of an address, and whether only its phis do.
  struct Home {
    Block block;
    bool hasOnlyPhis;
  };

  Home homeOf(const LinearAddress &address) const;
  NodeId mergeAt(Block b);
  bool isHopeless();
  Node &node(NodeId id) { return nodes[id.index - 1]; }
  NodeId addNode(Node node, size_t operandCount);
  MemoryState stateAt(Place place);
  MemoryState pastHarmlessWrites(MemoryState state);
  bool isHarmless(Value write);
  NodeId findInInvariantGroup(Value load);
  std::optional<LinearAddress> translate(const LinearAddress &address, Edge e) const;
  NodeId findDirectly(Place place, MemoryState state, unsigned choices);
  NodeId findChoice(Place place, Value select, unsigned choices);
  NodeId findMerge(Block below, MemoryState state);
  NodeId findOnEdge(NodeId merge, Edge e);
  bool findAllOnEdge(Edge e);
  Value build(NodeId id, Builder &builder, Value replaced);
  Value equivalentOf(Value phi) const;
  void removeNeedlessPhis();

  Function &fn;
  const Dominators &tree;
  AliasAnalysis &aliases;
  MemoryOracle &oracle;
  LoadIndex &index;
  /// The nearest dominator with several incoming edges, or the block itself.
  SideTable<Block, Block> nearestMerge;
  SideTable<Block, NodeId> nodeAt; ///< Stale entries show by their node's block.

  Value sought;
  Read read; ///< Of `sought`. Its address changes as the search moves.
  NodeId root;
  Edge missing;
  Value lastObstacle;
  int budget = 0;
  SmallVector<Node, 8> nodes;
  SmallVector<NodeId, 16> operands;
};

} // namespace hone
