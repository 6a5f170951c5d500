#include "analysis/frontiers.h"

namespace hone {

void Frontiers::compute(const Function &fn, Context &context) {
  tree = &dominators(fn, context);
  states.assign(fn.blockLimit(), {});
  members.assign(1, {});
  query = 0;
  for (Block join : fn.blocks()) {
    if (fn.incoming(join).size() < 2)
      continue;
    for (Edge e : fn.incoming(join)) {
      if (!tree->contains(fn.source(e)))
        continue;
      for (Block b = fn.source(e); b != tree->parent(join); b = tree->parent(b)) {
        uint32_t &first = states[b.index].firstMember;
        if (members[first].join == join)
          break;
        members.push_back({join, first});
        first = members.size() - 1;
      }
    }
  }
}

void Frontiers::iterate(SmallVectorImpl<Block> &blocks, Block root) {
  ++query;
  pending.assign(blocks);
  blocks.clear();
  while (!pending.empty()) {
    for (uint32_t at = states[pending.pop_back_val().index].firstMember; at; at = members[at].next) {
      Block join = members[at].join;
      if (join == root || !tree->dominates(root, join))
        continue;
      if (std::exchange(states[join.index].foundBy, query) != query) {
        blocks.push_back(join);
        pending.push_back(join);
      }
    }
  }
}

} // namespace hone
