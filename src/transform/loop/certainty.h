// Which instructions of a loop are certain to run once it is entered: in the first iteration, before control
// can leave the loop in any way or spin for ever.
//
// The blocks are scanned in order. One is certain if no earlier block has an edge that leads past it.
#pragma once

#include "transform/loop/round.h"

namespace hone {

class Certainty {
public:
  /// Scans up to the first instruction that may leave the loop.
  Certainty(LoopRound &round, Loop loop);

  /// It stays right while instructions that always continue are hoisted, sunk or erased.
  bool isCertain(Value inst) const;

  /// Whether nothing is certain in the loop's block `b`, nor in those after it.
  bool endsBefore(Block b) const { return indexOf(b) >= certain.size(); }

  /// Whether `inst` is the first that may not continue, and nothing that runs before it would be missed if it
  /// ran first and did not. Call `passBarrier` just before hoisting it.
  bool isLeadingBarrier(Value inst) const;
  void passBarrier();

private:
  uint32_t indexOf(Block b) const { return forest.position(b) - forest.position(forest.header(loop)); }
  void scanFrom(Value inst);
  bool scanInstructions(Value first);
  bool scanEdges(Block b);
  Edge edgeTakenFirst(Block b);
  bool isFinite(Loop inner) const;

  LoopRound &round;
  Function &fn;
  const Loops &forest;
  Loop loop;
  SmallVector<bool, 32> certain; ///< By position in the loop.
  uint32_t farthest = 0;         ///< The highest position that an edge of the scanned blocks leads to.
  Value barrier;                 ///< What ended the scan, if an instruction did.
  bool sawWrite = false;
  bool sawProgress = false; ///< Whether something ran that lets a loop go on for ever.
};

} // namespace hone
