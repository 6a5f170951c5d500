// What `indvars` does to the exits of one loop. It leaves the graph alone: a test that is decided gets a
// constant condition.
#pragma once

#include "transform/loop/round.h"
#include "transform/utils/expander.h"

namespace hone {

class ExitRewriter {
public:
  ExitRewriter(LoopRound &round, ScalarEvolution &evolution, Loop loop);

  /// Computes values that leave the loop without it, where that is cheap or leaves the loop nothing to do.
  void rewriteValues();
  /// Decides the exits that the counts rule out, and makes tests invariant.
  void simplifyTests();
  /// Turns `i < n` into `i != last`, which the code generator can count down to zero.
  void testForEquality();

private:
  struct ExitValue {
    Value phi;
    Edge edge;
    Expander::Recipe recipe;
  };

  Value placeFor(Edge exit) const;
  Value conditionOf(Edge exit) const { return fn.operand(fn.terminator(fn.source(exit)), 0); }
  void setCondition(Edge exit, Value condition);
  bool isPreempted(const TripCount::Exit &exit);
  void evaluate();
  void hoistTests(Edge exit);
  void testOnlyFirstIteration(Use use, Block b, bool passes);
  void leaveAtOnce();

  LoopRound &round;
  Function &fn;
  const Loops &forest;
  ScalarEvolution &evolution;
  Loop loop;
  const TripCount &trips;
  Expander expander;
  Value beforeLoop;
};

/// Whether `v p x`, for any invariant `x`, stays true once it is, since `v` moves away from `x`.
bool staysTrue(ScalarEvolution &evolution, Loop loop, IntPredicate p, Value v);

/// Whether `ask` is true for the whole loop, or for the iterations in which `b` is reached: an exit that is
/// tested before it keeps it from the last. See `ScalarEvolution::beforeIteration`.
bool holdsInIterationsOf(LoopRound &round, ScalarEvolution &evolution, Loop loop, Block b,
                         llvm::function_ref<bool()> ask);

/// False only if all that is computed from `v` inside `loop` (or anywhere, for none) has no effect.
bool hasLastingUse(const Function &fn, const Loops &forest, Loop loop, Value v);

} // namespace hone
