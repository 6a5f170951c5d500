#include "transform/utils/ssa_repair.h"

#include "random_graph.h"

#include <gtest/gtest.h>

#include <random>
#include <set>

namespace hone {
namespace {

bool isTrivial(const Function &fn, Value phi) {
  std::set<Value> merged(fn.operands(phi).begin(), fn.operands(phi).end());
  merged.erase(phi);
  return merged.size() < 2;
}

// If each edge delivers what its target says that it receives, then every path sees the last definition.
TEST(SsaRepair, EveryEdgeDeliversTheAnswerOnRandomGraphs) {
  std::mt19937 random(1);
  const Type type = Type::integer(32);
  size_t phiTotal = 0;
  for (int round = 0; round < 1000; ++round) {
    Module module;
    Function fn(module, module.globals.add({}));
    addRandomGraph(fn, 15, random);

    SsaRepair repair(fn, type);
    std::vector<Block> blocks = fn.blocks();
    for (Block b : blocks)
      if (random() % 4 == 0)
        repair.define(b, fn.constInt(type, random() % 3));
    std::shuffle(blocks.begin(), blocks.end(), random);
    for (Block b : blocks) {
      Value entering = repair.atStart(b);
      for (Edge e : fn.incoming(b)) {
        Value delivered = fn.block(entering) == b ? fn.incomingValue(entering, e) : entering;
        ASSERT_EQ(delivered, repair.atEnd(fn.source(e))) << "round " << round;
      }
    }
    ASSERT_EQ(repair.atStart(fn.entry()), fn.undef(type));
    ASSERT_EQ(repair.newPhis().size(), fn.count(Op::Phi));
    for (Value phi : repair.newPhis())
      ASSERT_FALSE(isTrivial(fn, phi)) << "round " << round;
    phiTotal += repair.newPhis().size();
  }
  EXPECT_GT(phiTotal, 1000U);
}

} // namespace
} // namespace hone
