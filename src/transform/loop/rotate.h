// Loop rotation turns `while (c) body` into `if (c) do body while (c)`. The body is then certain to run once
// the loop is entered, so that more can be hoisted from it, and an iteration takes one branch instead of two.
//
// The header's instructions are copied to the ends of the preheader and of the latch. The header keeps its
// identity, and with it the loop's hints: phis of the two copies take the place of its instructions.
#pragma once

#include "transform/loop/round.h"

namespace hone {

struct RotateOptions {
  /// Without it, only loops that need no copy are rotated, and those that are marked for vectorization.
  bool duplicateHeader = true;
  unsigned maxHeaderSize = 16;
};

void rotateLoops(LoopRound &round, RotateOptions options);

} // namespace hone
