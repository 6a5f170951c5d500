// `infer-address-spaces`. CUDA and HIP have one kind of pointer, the generic one, and an access through it
// has to find out which memory it means. This pass proves where pointers point, and accesses that memory
// directly, which is faster and shows alias analysis that shared and global memory are apart.
//
// The memory is known for a cast from it, and for what the host hands to a kernel. That is propagated
// optimistically through address arithmetic, phis and selects, so a pointer that a loop advances is found
// too. Each pointer that an access needs then gets a twin in its own address space (Wu et al., "gpucc: An
// Open-Source GPGPU Compiler", 2016).
#pragma once

#include "ir/context.h"

namespace hone {

void inferAddressSpaces(Function &fn, Context &context);

} // namespace hone
