#include "analysis/dominators.h"

#include "random_graph.h"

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
    addRandomGraph(fn, 15, random);
    Context context;
    const Dominators &tree = dominators(fn, context);
    for (Block a : fn.blocks())
      for (Block b : fn.blocks())
        ASSERT_EQ(tree.dominates(a, b), dominatesByDefinition(fn, a, b)) << "round " << round;
  }
}

} // namespace
} // namespace hone
