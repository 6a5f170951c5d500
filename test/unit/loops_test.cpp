#include "analysis/loops.h"

#include <gtest/gtest.h>

#include <random>

namespace hone {
namespace {

/// Whether a path of one or more edges, all of which `mayTake`, leads from `from` to `to`.
bool reaches(const Function &fn, Block from, Block to, llvm::function_ref<bool(Edge)> mayTake) {
  std::vector<bool> seen(fn.blockLimit());
  for (SmallVector<Block> stack = {from}; !stack.empty();)
    for (Edge e : fn.outgoing(stack.pop_back_val()))
      if (mayTake(e) && !seen[fn.target(e).index]) {
        seen[fn.target(e).index] = true;
        stack.push_back(fn.target(e));
      }
  return seen[to.index];
}

void expectTheDefinitions(const Function &fn) {
  Context context;
  const Dominators &tree = dominators(fn, context);
  const Loops &forest = loops(fn, context);
  auto isForward = [&](Edge e) { return !tree.dominates(fn.target(e), fn.source(e)); };
  for (Block b : fn.blocks()) {
    unsigned depth = 0;
    bool irreducible = reaches(fn, b, b, isForward);
    for (Block header : fn.blocks()) {
      bool inside = reaches(fn, b, header, [&](Edge e) { return tree.dominates(header, fn.source(e)); });
      EXPECT_EQ(forest.isHeader(header) && forest.contains(forest.loopOf(header), b), inside);
      depth += inside;
      irreducible |= inside && reaches(fn, header, header, isForward);
    }
    EXPECT_EQ(forest.depth(forest.loopOf(b)), depth);
    EXPECT_EQ(forest.isInIrreducibleCycle(b), irreducible);
    for (Edge e : fn.outgoing(b))
      EXPECT_TRUE(fn.isBackEdge(e) || forest.position(b) < forest.position(fn.target(e)));
  }
}

TEST(Loops, MatchTheDefinitionOnRandomGraphs) {
  std::mt19937 random(1);
  for (int round = 0; round < 300 && !HasFailure(); ++round) {
    Module module;
    Function fn(module, module.globals.add({}));
    unsigned size = 2 + random() % 12;
    while (fn.blockLimit() <= size)
      fn.addBlock();
    for (unsigned index = 1; index < size; ++index) {
      if (random() % 3 == 0)
        fn.setJump(Block(index), Block(index + 1));
      else
        fn.setBranch(Block(index), fn.constBool(true), Block(index + 1), Block(2 + random() % (size - 1)));
    }
    SCOPED_TRACE(round);
    expectTheDefinitions(fn);
  }
}

} // namespace
} // namespace hone
