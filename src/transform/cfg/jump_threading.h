// Jump threading: where the way into a block decides its branch or switch, that way gets a copy of the block
// without the test (Mueller and Whalley, "Avoiding Conditional Branches by Code Replication", 1995).
//
// The search goes back from each test through a few small blocks, and evaluates the condition along each
// path. No loop header is copied, so no loop is peeled or made irreducible. The pass does nothing for GPUs,
// where the copies would keep threads apart that could have run together.
#pragma once

#include "ir/context.h"

namespace hone {

struct ThreadingOptions {
  /// How many instructions may be copied to remove one test.
  unsigned threshold = 6;
};

void threadJumps(Function &fn, Context &context, const ThreadingOptions &options = {});

} // namespace hone
