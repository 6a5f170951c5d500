// Global value numbering. It removes the loads whose values are known (loads.h), numbers values
// optimistically (numbering.h) and makes the edits which that justifies, then removes the operations that
// only a phi can replace (scalar_pre.h). `gvn`, `newgvn` and `sccp` are settings of this one pass: see
// docs/redundancy.md.
#pragma once

#include "ir/context.h"

namespace hone {

struct GvnOptions {
  bool pre = true;
  bool loadPre = true;
  bool loadInLoopPre = true;
  bool splitBackedgeLoadPre = false;
  /// The memory oracle. With neither, only the loads of constants go.
  bool memorySsa = true, memDep = false;
  bool findsDuplicates = true, findsSingleTrips = true; ///< See `Numbering::Options`.

  static GvnOptions fullRedundancy() { return {.pre = false, .loadPre = false}; }
  static GvnOptions constantPropagation() {
    return {.pre = false, .loadPre = false, .memorySsa = false, .findsDuplicates = false};
  }
};

void eliminateRedundancy(Function &fn, Context &context, const GvnOptions &options);

} // namespace hone
