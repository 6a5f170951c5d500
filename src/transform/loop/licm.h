// Loop-invariant code motion. For each loop it
//  - sinks what is used only after the loop into the exits (licm_sink.cpp);
//  - hoists what is the same in each iteration to the preheader (licm.cpp), and regroups expressions to
//    expose such parts (licm_regroup.cpp);
//  - keeps locations with an invariant address in registers (licm_promote.cpp).
// Questions about memory go to a summary of the loop's effects (licm_summary.h), so no memory SSA is built.
#pragma once

#include "transform/loop/round.h"

namespace hone {

struct LicmOptions {
  /// Without it, only what is certain to run is hoisted, and so no metadata is lost.
  bool allowSpeculation = true;
};

void moveInvariants(LoopRound &round, LicmOptions options);

} // namespace hone
