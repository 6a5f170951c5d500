// Unswitching decides an invariant condition once, before the loop (Allen and Cocke, "A Catalogue of
// Optimizing Transformations", 1971).
//
// It is trivial if one outcome leaves the loop before anything has happened: the test just moves to the
// preheader (unswitch_trivial.cpp). Otherwise each outcome gets a copy of the loop (unswitch.cpp).
#pragma once

#include "transform/loop/round.h"

namespace hone {

struct UnswitchOptions {
  bool trivial = true, nontrivial = false;
  /// How many instructions one unswitching may add.
  unsigned threshold = 100;
};

void unswitchLoops(LoopRound &round, UnswitchOptions options);

} // namespace hone
