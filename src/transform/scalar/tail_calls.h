// Marks the calls that cannot see the caller's stack frame as `tail`, so that the code generator may jump to
// them, and turns tail recursion into a loop. A recursive call whose result goes through one associative and
// commutative operation counts too: the loop gathers the other operands in an accumulator (Burstall and
// Darlington, "A Transformation System for Developing Recursive Programs", 1977).
#pragma once

#include "ir/context.h"

namespace hone {

struct TailCallOptions {
  /// Without this only recursion is removed, which costs nothing in most functions.
  bool markCalls = true;
};

void optimizeTailCalls(Function &fn, Context &context, const TailCallOptions &options = {});

} // namespace hone
