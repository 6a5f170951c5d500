// Global value numbering: numbers values optimistically (numbering.h), makes the edits which that justifies,
// then removes the loads (loads.h) and the operations (scalar_pre.h) that only a phi can replace. `gvn`,
// `newgvn` and `sccp` are settings of this one pass. See docs/redundancy.md.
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
  bool findsDuplicates = true; ///< See `Numbering::Options`.
  bool doubtsCounters = false;

  /// Only full redundancy, but every assumption is tried.
  static GvnOptions optimistic() { return {.pre = false, .loadPre = false, .doubtsCounters = true}; }
  static GvnOptions constantPropagation() {
    return {
        .pre = false, .loadPre = false, .memorySsa = false, .findsDuplicates = false, .doubtsCounters = true};
  }
};

void eliminateRedundancy(Function &fn, Context &context, const GvnOptions &options);

} // namespace hone
