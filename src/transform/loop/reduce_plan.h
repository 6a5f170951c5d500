// Chooses a loop's counters. Each group of uses proposes a few, and is priced against each proposal. What is
// left is facility location: open the counters for which their own cost plus the cheapest way to serve each
// group is least. A local search adds, drops or swaps one counter at a time.
#pragma once

#include "transform/loop/reduce_uses.h"
#include "transform/utils/expander.h"

namespace hone {

/// How a group is served by a counter. The group's base is added as well, unless the counter has it.
struct Formula {
  enum class Kind : uint8_t {
    Sum,        ///< Each use gets `rest + ratio * counter + shift` plus its own offset.
    MovedLimit, ///< The equality compares the counter with its old limit plus `rest`.
    Equality,   ///< The equality compares the counter with the counter's base plus `rest`.
    LastValue,  ///< The same for the latch's test, which ends the loop on equality whatever it was before.
  };
  static constexpr unsigned Impossible = 1 << 20;

  Kind kind = Kind::Sum;
  unsigned counter = 0;
  Expr ratio = {}, rest = {};
  int64_t shift = 0;
  unsigned cost = Impossible, registers = 0;
};

struct CounterPlan {
  SmallVector<Progression, 16> counters; ///< Only those that a formula names are to be made.
  SmallVector<Formula, 8> formulas;      ///< One for each group, or none if no plan was found.
};

CounterPlan planCounters(const Function &fn, ScalarEvolution &evolution, const Expander &expander,
                         const LoopUses &uses);

} // namespace hone
