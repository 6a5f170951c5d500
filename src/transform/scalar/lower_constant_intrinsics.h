// Gives `llvm.is.constant` and `llvm.objectsize` their final answers, and removes the code that these rule
// out. It runs late, since inlining and propagation can only improve the answers.
#pragma once

#include "ir/context.h"

namespace hone {

void lowerConstantIntrinsics(Function &fn, Context &context);

} // namespace hone
