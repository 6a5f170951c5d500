// Dominance frontiers: the blocks in which what a block defines meets other definitions (Cytron et al.,
// "Efficiently Computing Static Single Assignment Form and the Control Dependence Graph", 1991). They are
// found by climbing the dominator tree from the predecessors of each join (Cooper, Harvey and Kennedy, "A
// Simple, Fast Dominance Algorithm", 2001).
#pragma once

#include "analysis/dominators.h"

namespace hone {

class Frontiers {
public:
  void compute(const Function &fn, Context &context);

  /// Replaces `blocks`, which `root` dominates, by the part of their iterated frontier that `root` strictly
  /// dominates: where a variable that they define may need phis. Nothing else is visited.
  void iterate(SmallVectorImpl<Block> &blocks, Block root);

private:
  struct Member {
    Block join;
    uint32_t next = 0;
  };
  struct BlockState {
    uint32_t firstMember = 0;
    uint32_t foundBy = 0; ///< The last query whose answer it was in.
  };

  const Dominators *tree = nullptr;
  std::vector<BlockState> states;
  std::vector<Member> members; ///< Linked lists, which end at index 0.
  SmallVector<Block, 32> pending;
  uint32_t query = 0;
};

inline Frontiers &frontiers(const Function &fn, Context &context) {
  return context.cfgAnalysis<Frontiers>(fn);
}

} // namespace hone
