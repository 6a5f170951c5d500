// Random loops must do after each pass what they did before.
#include "random_loops.h"

#include "analysis/verifier.h"
#include "transform/loop/deletion.h"
#include "transform/loop/indvars.h"
#include "transform/loop/unroll.h"

#include <gtest/gtest.h>

namespace hone::test {
namespace {

using Trace = std::vector<int64_t>;

bool refines(const Trace &after, const Trace &before) {
  return std::ranges::equal(after, before, [](int64_t a, int64_t b) { return a == b || b == Poison; });
}

void expectSameBehaviour(llvm::function_ref<void(LoopRound &)> passes) {
  constexpr unsigned MaxEdges = 400;
  unsigned rounds = loopRounds(300), changed = 0;
  for (unsigned seed = 0; seed < rounds; ++seed) {
    RandomLoops program(seed);
    std::vector<std::pair<RandomLoops::Input, Trace>> runs;
    for (int attempt = 0; attempt < 12; ++attempt) {
      RandomLoops::Input input = program.randomInput();
      if (std::optional<Trace> trace = program.run(input, MaxEdges))
        runs.emplace_back(input, *trace);
    }
    Context context;
    program.fn.markUnchanged();
    for (LoopRound round(program.fn, context); round.advance();)
      passes(round);
    changed += program.fn.changed();
    ASSERT_EQ(verify(program.fn, context), "") << "seed " << seed << "\n"
                                               << RandomLoops(seed).text() << program.text();
    for (const auto &[input, before] : runs) {
      std::optional<Trace> after = program.run(input, 8 * MaxEdges);
      ASSERT_TRUE(after && refines(*after, before))
          << "seed " << seed << ", input " << testing::PrintToString(input) << "\n"
          << RandomLoops(seed).text() << program.text();
    }
  }
  EXPECT_GT(changed, rounds / 5);
}

void unroll(LoopRound &round) {
  round.run([](LoopRound &each) { unrollLoops(each, {}); });
}

TEST(LoopPasses, IndvarsKeepsBehaviour) {
  expectSameBehaviour(
      [](LoopRound &round) { round.run([](LoopRound &each) { simplifyCounters(each, {}); }); });
}

TEST(LoopPasses, UnrollingKeepsBehaviour) { expectSameBehaviour(unroll); }

TEST(LoopPasses, AllInARowKeepBehaviour) {
  expectSameBehaviour([](LoopRound &round) {
    round.run([](LoopRound &each) { simplifyCounters(each, {}); });
    round.run([](LoopRound &each) { deleteLoops(each, {}); });
    round.run([](LoopRound &each) { simplifyCounters(each, {}); });
    unroll(round);
  });
}

} // namespace
} // namespace hone::test
