#include "analysis/frontiers.h"

#include "support/hash.h"

namespace hone {

/// No two keys have the same.
static uint64_t priority(uint64_t key) { return mixHash(mixHash(0, key), 0); }

Frontiers::Set Frontiers::withChildren(Set top, Set less, Set greater) {
  if (nodes[top].less == less && nodes[top].greater == greater)
    return top;
  nodes.push_back({nodes[top].key, less, greater});
  return nodes.size() - 1;
}

Frontiers::Set Frontiers::keysBelow(Set set, Key bound) {
  while (set && nodes[set].key >= bound)
    set = nodes[set].less;
  Node top = nodes[set];
  return top.greater ? withChildren(set, top.less, keysBelow(top.greater, bound)) : set;
}

Frontiers::Set Frontiers::keysAbove(Set set, Key bound) {
  while (set && nodes[set].key <= bound)
    set = nodes[set].greater;
  Node top = nodes[set];
  return top.less ? withChildren(set, keysAbove(top.less, bound), top.greater) : set;
}

Frontiers::Set Frontiers::unite(Set a, Set b) {
  if (!a || !b || a == b)
    return a ? a : b;
  if (priority(nodes[a].key) < priority(nodes[b].key))
    std::swap(a, b);
  Node top = nodes[a];
  Set less = unite(top.less, keysBelow(b, top.key));
  return withChildren(a, less, unite(top.greater, keysAbove(b, top.key)));
}

void Frontiers::compute(const Function &fn, Context &context) {
  tree = &dominators(fn, context);
  states.assign(fn.blockLimit(), {});
  nodes.assign(1, {});
  query = 0;
  for (Block b : llvm::reverse(tree->preorder().drop_front())) {
    Set &frontier = states[b.index].frontier;
    for (Edge e : fn.outgoing(b)) {
      Block join = fn.target(e);
      if (tree->parent(join) == b)
        continue;
      Set &itself = states[join.index].itself;
      if (!itself) {
        itself = nodes.size();
        nodes.push_back({firstKeyAt(tree->depth(join)) + join.index});
      }
      frontier = unite(frontier, itself);
    }
    Set &above = states[tree->parent(b).index].frontier;
    above = unite(above, keysBelow(frontier, firstKeyAt(tree->depth(b))));
  }
}

bool Frontiers::iterate(SmallVectorImpl<Block> &blocks, Block root, size_t limit) {
  ++query;
  pending.clear();
  for (Block b : blocks)
    pending.push_back(states[b.index].frontier);
  blocks.clear();
  Key least = firstKeyAt(tree->depth(root) + 1);
  while (!pending.empty()) {
    for (Set at = pending.pop_back_val(); at && std::exchange(nodes[at].seenBy, query) != query;
         at = nodes[at].greater) {
      if (nodes[at].key < least)
        continue;
      pending.push_back(nodes[at].less);
      Block join(static_cast<uint32_t>(nodes[at].key));
      if (std::exchange(states[join.index].foundBy, query) == query)
        continue;
      if (blocks.size() == limit)
        return false;
      blocks.push_back(join);
      pending.push_back(states[join.index].frontier);
    }
  }
  return true;
}

} // namespace hone
