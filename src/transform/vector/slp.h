// The vectorizer of straight-line code (Larsen and Amarasinghe, "Exploiting Superword Level Parallelism with
// Multimedia Instruction Sets", 2000). Stores to neighbouring addresses, and the terms of long sums, are
// seeds. From a seed a tree of vector operations grows towards the operands (slp_tree.h), and is kept if it
// is cheaper.
#pragma once

#include "ir/context.h"

namespace hone {

struct SlpOptions {
  bool force = false; ///< Vectorize whatever is legal, at any cost and for any processor. For testing.
};

/// The pass `slp-vectorizer`.
void vectorizeBlocks(Function &fn, Context &context, const SlpOptions &options);

} // namespace hone
