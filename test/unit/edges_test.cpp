#include "transform/utils/clone_region.h"
#include "transform/utils/edges.h"

#include <gtest/gtest.h>

namespace hone {
namespace {

constexpr Type Word = Type::integer(32);

struct Edges : testing::Test {
  Value number(int64_t value) { return fn.constInt(Word, value); }

  /// Makes the entry a switch whose three edges bring 10, 11 and 12 to a phi, which it returns.
  Value fanInto(Block join) {
    fn.setTerminator(fn.entry(), Operation::of(Op::Switch), number(2));
    fn.addEdge(fn.entry(), join);
    fn.addCase(fn.entry(), number(1), join);
    fn.addCase(fn.entry(), number(2), join);
    return fn.addPhi(join, Word, {number(10), number(11), number(12)});
  }

  Module module;
  Function fn{module, module.globals.add({})};
};

TEST_F(Edges, FoldingASwitchKeepsTheOperandOfItsCase) {
  Value phi = fanInto(fn.addBlock());
  ASSERT_TRUE(foldTerminator(fn, fn.entry()));
  EXPECT_EQ(fn.operands(phi), ArrayRef(number(12)));
}

TEST_F(Edges, SplittingALandingPadGivesEachPartItsOwn) {
  Block pad = fn.addBlock();
  Value phi = fanInto(pad);
  Value exception = fn.insert(Operation::of(Op::LandingPad, Word), {}, fn.first(pad));
  fn.setTerminator(pad, Operation::of(Op::Resume), exception);
  Block part = splitIncoming(fn, pad, fn.incoming(pad).drop_front());
  Block rest = fn.successor(fn.entry(), 0);
  EXPECT_TRUE(fn.isLandingPad(part) && fn.isLandingPad(rest) && !fn.isLandingPad(pad));
  EXPECT_EQ(fn.incomingValue(phi, fn.outgoing(rest)[0]), number(10));
  EXPECT_EQ(fn.incomingValue(fn.firstPhi(part), fn.outgoing(fn.entry())[2]), number(12));
  EXPECT_EQ(fn.incomingValue(fn.operand(fn.terminator(pad), 0), fn.outgoing(part)[0]), fn.first(part));
}

TEST_F(Edges, LargeWeightsKeepTheirRatio) {
  fanInto(fn.addBlock());
  EXPECT_FALSE(hasWeights(fn, fn.entry()));
  setWeights(fn, fn.entry(), {uint64_t{1} << 40, uint64_t{3} << 40, 0});
  EXPECT_NEAR(edgeProbability(fn, fn.outgoing(fn.entry())[1]), 0.75, 1e-6);
}

TEST_F(Edges, AClonedLoopHasItsOwnCycleAndSharesTheExit) {
  Block loop = fn.addBlock(), exit = fn.addBlock();
  Edge entering = fn.setJump(fn.entry(), loop);
  fn.setBranch(loop, fn.constBool(true), loop, exit);
  Value counter = fn.addPhi(loop, Word, {number(0), number(0)});
  Value next = fn.insert(Operation::of(Op::Add, Word), {counter, number(1)}, fn.terminator(loop));
  fn.setOperand(counter, 1, next);
  Value result = fn.addPhi(exit, Word, next);

  RegionClone copy(fn);
  copy.clone(loop);
  copy.enterBy(entering);
  EXPECT_EQ(fn.successor(copy[loop], 0), copy[loop]);
  EXPECT_EQ(fn.operand(copy[next], 0), copy[counter]);
  EXPECT_EQ(fn.incomingValue(copy[counter], entering), number(0));
  EXPECT_EQ(fn.incomingValue(copy[counter], copy[fn.outgoing(loop)[0]]), copy[next]);
  EXPECT_EQ(fn.incomingValue(result, copy[fn.outgoing(loop)[1]]), copy[next]);
}

} // namespace
} // namespace hone
