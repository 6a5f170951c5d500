#include "analysis/dominators.h"

#include <gtest/gtest.h>

#include <random>

namespace hone {
namespace {

/// The definition: `a` dominates `b` if `b` cannot be reached without passing `a`.
bool dominatesByDefinition(const Function &fn, Block a, Block b) {
  std::vector<bool> seen(fn.blockLimit());
  for (std::vector<Block> stack = {fn.entry()}; !stack.empty();) {
    Block at = stack.back();
    stack.pop_back();
    if (at == a || seen[at.index])
      continue;
    seen[at.index] = true;
    for (Edge e : fn.outgoing(at))
      stack.push_back(fn.target(e));
  }
  return !seen[b.index];
}

TEST(Dominators, MatchTheDefinitionOnRandomGraphs) {
  std::mt19937 random(1);
  for (int round = 0; round < 300; ++round) {
    Module module;
    Function fn(module, module.globals.add({}));
    unsigned size = 2 + random() % 14;
    while (fn.blockLimit() <= size)
      fn.addBlock();
    auto anyTarget = [&] { return Block(2 + random() % (size - 1)); };
    for (unsigned index = 1; index <= size; ++index)
      fn.setBranch(Block(index), fn.constBool(true), anyTarget(), anyTarget());
    fn.compact();
    Context context;
    const Dominators &tree = dominators(fn, context);
    for (Block a : fn.blocks())
      for (Block b : fn.blocks())
        ASSERT_EQ(tree.dominates(a, b), dominatesByDefinition(fn, a, b)) << "round " << round;
  }
}

} // namespace
} // namespace hone
