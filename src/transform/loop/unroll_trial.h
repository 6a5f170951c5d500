// Tries a loop's iterations out on constants, without changing anything. That prices full unrolling by what
// would be left after folding, and counts the trips of loops such as `for (bit = 1; bit != 256; bit *= 2)`.
#pragma once

#include "transform/loop/unroll_copies.h"

namespace hone {

struct Trial {
  unsigned trips = 0;      ///< The most iterations that can run.
  unsigned size = 0;       ///< Of what is left of them, by `copyCost`.
  unsigned rolledSize = 0; ///< Of what they run in the loop as it is.
};

/// Nothing if the loop may run more than `maxTrips` times, or more than `maxSize` is left. Each of `watched`
/// that varies becomes the constant that it is in the last iteration, or none.
std::optional<Trial> tryIterations(Function &fn, const Loops &forest, const UnrollPlan &plan,
                                   unsigned maxTrips, unsigned maxSize,
                                   llvm::MutableArrayRef<Value> watched = {});

} // namespace hone
