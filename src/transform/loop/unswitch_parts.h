// What trivial and non-trivial unswitching share.
#pragma once

#include "transform/loop/round.h"

#include "llvm/ADT/DenseMap.h"

namespace hone {

/// The invariant parts of a branch's condition. If any of them is `decisive`, so is the condition.
struct InvariantParts {
  SmallVector<Value, 2> leaves;
  bool decisive = false;
};

/// For a condition that varies, and is a tree of ands or a tree of ors.
InvariantParts invariantPartsOf(const Function &fn, const Loops &forest, Loop loop, Value condition);

/// Values, and the constants that they are known to be.
using KnownValues = llvm::SmallDenseMap<Value, Value, 4>;

/// Puts the constants into the blocks, which come in reverse post-order, and folds what that decides.
void specialize(Function &fn, ArrayRef<Block> blocks, const KnownValues &known);

void unswitchTrivially(LoopRound &round);

} // namespace hone
