// What scalar evolution says of random loops is expanded into them, and compared with what they really do.
#include "random_loops.h"

#include "ir/printer.h"
#include "transform/utils/expander.h"

#include <gtest/gtest.h>

namespace hone::test {
namespace {

class Claims {
public:
  explicit Claims(RandomLoops &program)
      : program(program), fn(program.fn), forest(loops(fn, context)), tree(dominators(fn, context)),
        evolution(scalarEvolution(fn, forest, tree, context)), expander(fn, evolution, forest, tree) {
    for (Loop loop : forest.all()) {
      const TripCount &trips = evolution.tripCount(loop);
      exactCounts += static_cast<bool>(trips.exact);
      Value place = fn.terminator(forest.preheader(loop));
      Counts &counts =
          loopCounts[loop] = {expand(trips.exact, place), expand(trips.bound, place), trips.maximum};
      for (auto [exit, count] : trips.exits)
        counts.ofExits.emplace_back(exit, expand(count, place));
    }
    for (Value inst : IdRange<Value>{originals})
      if (fn.isInstruction(inst) && fn.type(inst).isInteger())
        claimFor(inst);
  }

  /// The first claim that a defined run refutes, or nothing.
  std::string refute(const RandomLoops::Input &input) {
    refuted.clear();
    return program.run(input, 600, [&](Edge e) { check(e); }) ? refuted : "";
  }

  unsigned exactCounts = 0;

private:
  struct Counts {
    Value exact, bound;
    uint64_t maximum = 0;
    SmallVector<std::pair<Edge, Value>, 2> ofExits = {};
    int64_t taken = 0;
  };
  struct Claim {
    Value inst, expansion;
    llvm::ConstantRange range;
  };

  Value expand(Expr e, Value before) {
    return expander.canExpand(e, before) ? expander.expand(e, before) : Value();
  }

  void claimFor(Value inst) {
    Block b = fn.block(inst);
    Expr e = evolution.of(inst);
    claims[b].push_back({inst, expand(e, fn.terminator(b)), evolution.range(e, forest.loopOf(b))});
  }

  void expect(bool holds, const char *what, Block b, Value v = {}) {
    if (!holds && refuted.empty())
      refuted = what + (" in " + toString(fn, b)) +
                (v ? " of " + toString(fn, v) + " = " + evolution.toString(evolution.of(v)) : "");
  }

  void check(Edge e) {
    Block b = fn.source(e), to = fn.target(e);
    for (const Claim &claim : claims[b]) {
      int64_t value = program.valueOf(claim.inst);
      if (value == Poison)
        continue;
      expect(claim.range.contains(APInt(claim.range.getBitWidth(), value)), "range", b, claim.inst);
      expect(!claim.expansion || program.valueOf(claim.expansion) == value, "closed form", b, claim.inst);
    }
    if (Loop loop = forest.loopOf(b)) {
      Counts &counts = loopCounts[loop];
      for (auto [exit, count] : counts.ofExits)
        if (count && fn.source(exit) == b)
          expect((program.valueOf(count) == counts.taken) == (exit == e), "count of the exit", b);
      expect(static_cast<uint64_t>(counts.taken) <= counts.maximum, "maximum", b);
      expect(!counts.bound || counts.taken == 0 || counts.taken <= program.valueOf(counts.bound), "bound", b);
      expect(!counts.exact || forest.contains(loop, to) || counts.taken == program.valueOf(counts.exact),
             "exact count", b);
    }
    if (Loop loop = forest.loopOf(to); forest.isHeader(to))
      loopCounts[loop].taken = forest.contains(loop, b) ? loopCounts[loop].taken + 1 : 0;
  }

  RandomLoops &program;
  Function &fn;
  uint32_t originals = fn.valueLimit();
  Context context;
  const Loops &forest;
  const Dominators &tree;
  ScalarEvolution &evolution;
  Expander expander;
  SideTable<Loop, Counts> loopCounts;
  SideTable<Block, std::vector<Claim>> claims;
  std::string refuted;
};

TEST(ScalarEvolution, AgreesWithRunningRandomLoops) {
  unsigned rounds = loopRounds(500), exactCounts = 0;
  for (unsigned seed = 0; seed < rounds; ++seed) {
    RandomLoops program(seed);
    Claims claims(program);
    exactCounts += claims.exactCounts;
    for (int attempt = 0; attempt < 12; ++attempt) {
      RandomLoops::Input input = program.randomInput();
      ASSERT_EQ(claims.refute(input), "")
          << "seed " << seed << ", input " << testing::PrintToString(input) << "\n"
          << program.text();
    }
  }
  EXPECT_GT(exactCounts, rounds / 5);
}

} // namespace
} // namespace hone::test
