// Scalar replacement of aggregates: cuts each stack slot into the byte ranges that are accessed apart, and
// promotes those to SSA values (Muchnick, "Advanced Compiler Design and Implementation", 1997, section 12.2).
//
// A slot goes through four steps: its uses are surveyed (sroa_survey), those that are not plain accesses are
// made so (sroa_prepare), its partitions are chosen (sroa_partition), and the accesses are rewritten to a new
// slot for each (sroa_rewrite). A copy that is cut up tells the slot at its other end where to cut, so that
// one is looked at again, as is a slot whose address escaped only into a promoted one.
#pragma once

#include "ir/context.h"

namespace hone {

struct SroaOptions {
  /// Without this, an access through a select of addresses may become a branch.
  bool preserveCfg = false;
};

/// The pass `sroa`.
void splitStackSlots(Function &fn, Context &context, SroaOptions options = {});

} // namespace hone
