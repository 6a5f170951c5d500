#include "analysis/dominators.h"

#include "analysis/frontiers.h"
#include "random_graph.h"

#include <gtest/gtest.h>

#include <random>
#include <set>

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
    addRandomGraph(fn, 25, random);
    Context context;
    const Dominators &tree = dominators(fn, context);
    for (Block a : fn.blocks())
      for (Block b : fn.blocks())
        ASSERT_EQ(tree.dominates(a, b), dominatesByDefinition(fn, a, b)) << "round " << round;
  }
}

/// The definition: the blocks that a block leads to from where it dominates, and does not strictly dominate.
std::set<Block> iteratedFrontierByDefinition(const Function &fn, const Dominators &tree,
                                             std::vector<Block> open, Block root) {
  std::set<Block> found;
  while (!open.empty()) {
    Block b = open.back();
    open.pop_back();
    for (Block join : fn.blocks()) {
      bool isReached =
          llvm::any_of(fn.incoming(join), [&](Edge e) { return tree.dominates(b, fn.source(e)); });
      if (isReached && (join == b || !tree.dominates(b, join)) && join != root &&
          tree.dominates(root, join) && found.insert(join).second)
        open.push_back(join);
    }
  }
  return found;
}

TEST(Frontiers, MatchTheDefinitionOnRandomGraphs) {
  std::mt19937 random(2);
  for (int round = 0; round < 100; ++round) {
    Module module;
    Function fn(module, module.globals.add({}));
    addRandomGraph(fn, 40, random);
    Context context;
    const Dominators &tree = dominators(fn, context);
    for (Block root : fn.blocks()) {
      ArrayRef<Block> below =
          tree.preorder().take_front(tree.subtreeEnd(root)).drop_front(tree.preorderIndex(root));
      std::vector<Block> definitions = {below[random() % below.size()], below[random() % below.size()]};
      std::set<Block> expected = iteratedFrontierByDefinition(fn, tree, definitions, root);
      SmallVector<Block> found(llvm::ArrayRef<Block>{definitions}), cut = found;
      ASSERT_TRUE(frontiers(fn, context).iterate(found, root, expected.size())) << "round " << round;
      llvm::sort(found);
      ASSERT_TRUE(llvm::equal(found, expected)) << "round " << round;
      ASSERT_TRUE(expected.empty() || !frontiers(fn, context).iterate(cut, root, expected.size() - 1));
    }
  }
}

} // namespace
} // namespace hone
