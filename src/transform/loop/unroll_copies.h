// Carries out the unroller's plans. All are made of one step, peeling: a copy of the loop's blocks is put on
// an edge into the header, and the copy's back edge leads to the header in its place. After some steps that
// edge is left as it is (peeling), removed (full unrolling), or led back to the first copy (unrolling by a
// factor).
#pragma once

#include "transform/loop/peel.h"

namespace hone {

struct UnrollPlan {
  enum Kind : uint8_t {
    Full,
    Peel,
    KeepingTests, ///< By a factor; each copy tests whether to go on.
    Counted,      ///< By a factor; a new counter replaces the latch's test, and the original does the rest.
  };
  Loop loop;
  Kind kind = Full;
  unsigned copies = 0;
  /// Exits, and the iteration in which each is taken.
  SmallVector<std::pair<Edge, uint64_t>, 2> knownExits = {};
  SettledValues settled = {}; ///< For `Peel`.
  Value backEdges = {};       ///< For `Counted`: the count of the latch's exit, in the preheader.
};

void carryOut(Function &fn, const Loops &forest, ArrayRef<UnrollPlan> plans);

} // namespace hone
