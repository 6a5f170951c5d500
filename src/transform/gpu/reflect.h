// `nvvm-reflect`. NVIDIA's libdevice is one bitcode file for all cards and floating-point modes, and asks
// which it is compiled for by calling `__nvvm_reflect("NAME")`. Answering early lets the inliner see the one
// branch that counts. (LLVM's "User Guide for NVPTX Back-end", "Reflection Parameters".)
#pragma once

#include "ir/context.h"

namespace hone {

/// A call whose answer is not known stays, for llc.
void foldReflection(Function &fn, Context &context);

} // namespace hone
