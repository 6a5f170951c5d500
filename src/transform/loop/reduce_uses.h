// What a loop needs from its counters.
//
// One counter will serve uses that had nothing to do with each other, and poison must not spread from one to
// another. So all atoms in these expressions are frozen, except for base pointers.
#pragma once

#include "analysis/scalar_evolution.h"

namespace hone {

/// `base + start + step * k`. An integer has no base.
struct Progression {
  Value base;
  Expr start, step;
  bool operator==(const Progression &) const = default;
};

/// Uses of one kind whose values differ only by constants.
struct UseGroup {
  enum class Kind : uint8_t {
    Address,  ///< Of a load or a store.
    Equality, ///< An operand of `==` or `!=` whose other operand is invariant.
    Exit,     ///< An operand of a phi after the loop.
    Other,
  };
  struct Member {
    Use use;
    int64_t offset;
    uint64_t accessSize;
  };

  Kind kind;
  /// Whether the uses come at the very end of the latch, after the counters have moved on.
  bool isLate;
  Progression value; ///< Its start has no constant part.
  bool isConditional = true;
  SmallVector<Member, 2> members = {};
  /// Of an `Equality`, which has one member: what the operand exceeds the other by in the first iteration.
  Expr gap = {};
  /// If the only member is in the latch's test: the iteration in which that ends the loop, and a bound on it.
  Expr lastIteration = {};
  uint64_t mostIterations = 0;
};

struct LoopUses {
  SmallVector<UseGroup, 8> groups;
  SmallVector<std::pair<Value, Progression>, 4> counters; ///< The header's phis that are progressions.
  SmallVector<Value, 16> arithmetic;                      ///< Computed from those, each after its operands.
  Value latchTest;                                        ///< A compare that only the latch's branch uses.
  unsigned otherPhis = 0;
  bool hasCalls = false, hasSeveralExits = false;
};

/// `evolution` must be focused on the loop, which is innermost.
LoopUses findUses(const Function &fn, const Loops &forest, const Dominators &tree, ScalarEvolution &evolution,
                  Loop loop);

} // namespace hone
