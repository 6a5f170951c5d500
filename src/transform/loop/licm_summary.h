// What one loop does, as the parts of LICM ask about it. Nothing is gathered before it is first needed.
#pragma once

#include "ir/effects.h"
#include "transform/loop/certainty.h"
#include "transform/utils/accesses.h"

#include "llvm/ADT/DenseSet.h"

namespace hone {

class LoopSummary {
public:
  /// The instructions that touch memory, inner loops' included. Some may since have been moved out or erased.
  struct Accesses {
    SmallVector<Value, 16> writers, readers; ///< What does both is a writer.
    bool mayLeaveUnseen = false;             ///< A call may unwind, or not return.
    bool maySynchronize = false;
  };

  LoopSummary(LoopRound &round, Loop loop, LazyAliases &sharedAliases)
      : round(round), fn(round.fn), forest(round.forest), loop(loop), sharedAliases(sharedAliases) {}

  bool isInvariant(Value v) const { return forest.isInvariant(loop, v); }
  /// Whether one iteration is short enough that a conditional store in it matters.
  bool isSmall() const { return forest.blocks(loop).size() <= 16; }
  Value preheaderEnd() const { return fn.terminator(forest.preheader(loop)); }
  /// As `effects`, but a guard writes nothing: it does so only once it has failed, and so has left the loop.
  Effects effectsOnLoop(Value inst) const;
  Certainty &certainty();
  bool isCertain(Value inst) { return certainty().isCertain(inst); }
  const Accesses &accesses();
  AliasAnalysis &aliases() { return sharedAliases(); }
  Repetition repetition() { return aliases().acrossIterations(forest.header(loop)); }

  /// Whether `test` holds for one of the writers or the readers that are still in the loop, or the budget for
  /// such tests has run out.
  bool anyWriter(llvm::function_ref<bool(Value)> test) { return accesses(), any(gathered->writers, test); }
  bool anyReader(llvm::function_ref<bool(Value)> test) { return accesses(), any(gathered->readers, test); }

  /// Whether `inst`, a load or a call that writes nothing, finds the same in memory throughout the loop.
  /// `fromThereOn` asks whether it could run at the end of its iteration instead.
  bool readsTheSame(Value inst, bool fromThereOn = false);
  /// Whether the preheader may make a load that the loop might not.
  bool canLoadEarly(Value address, uint64_t size, Align align) const;
  /// For an access that leaves the loop: a scope that the loop declares means nothing outside.
  void dropInnerScopes(Value inst);

  /// Counts and remarks on something that was done to `inst`, as in "hoisted".
  void report(StringRef counter, StringRef name, StringRef done, Value inst) const;

  LoopRound &round;
  Function &fn;
  const Loops &forest;
  const Loop loop;
  /// The invariant addresses that hoisting found worth promoting.
  llvm::SmallDenseSet<Value, 4> promotionCandidates;

private:
  bool isNonNullOnEntry(Value pointer) const;
  bool any(SmallVectorImpl<Value> &list, llvm::function_ref<bool(Value)> test);

  LazyAliases &sharedAliases; ///< With the other loops of the round.
  std::optional<Certainty> knownCertainty;
  std::optional<Accesses> gathered;
  SmallVector<Scope, 4> declaredScopes; ///< Sorted.
  size_t testsLeft = 0;
};

// The other parts of LICM, each in a file of its own: see licm.h.

/// Whether something is used only after the loop. Erases what is not used at all.
bool maySink(LoopRound &round, Loop loop);
/// For a closed loop.
void sinkIntoExits(LoopSummary &summary);
/// Rewrites `inst` so that a part of it is computed in the preheader, if it can.
void regroup(LoopSummary &summary, Value inst);
void promoteLocations(LoopSummary &summary, bool allowSpeculation);

} // namespace hone
