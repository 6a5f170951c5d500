// The kinds of memory of NVPTX and AMDGCN, which number them alike.
#pragma once

#include "ir/module.h"

namespace hone {

enum class GpuMemory : uint8_t {
  Generic = 0, ///< Any of the others. Each access has to find out which.
  Global = 1,
  Shared = 3, ///< By the threads of a block.
  Constant = 4,
  Private = 5, ///< One address names another place in each thread.
};

/// Where a pointer of this type points. On other targets, and for other address spaces, `Generic`.
inline GpuMemory gpuMemoryOf(const Module &module, Type pointer) {
  unsigned space = pointer.addressSpace();
  bool isKnown = space == 1 || (space >= 3 && space <= 5);
  return isKnown && (module.triple.isNVPTX() || module.triple.isAMDGCN()) ? static_cast<GpuMemory>(space)
                                                                          : GpuMemory::Generic;
}

/// Whether an addrspacecast is certain to change no bit. HIP passes a kernel's pointers as global ones, and
/// reads them back from memory as generic ones.
inline bool castKeepsBits(const Module &module, Type from, Type to) {
  return module.triple.isAMDGCN() && from == Type::pointer(1) && to == Type::pointer(0);
}

/// Whether pointers of these types never reach the same byte. Constant memory may be a view of global memory.
inline bool areDisjointMemories(const Module &module, Type a, Type b) {
  GpuMemory ours = gpuMemoryOf(module, a), theirs = gpuMemoryOf(module, b);
  auto isApart = [](GpuMemory memory) { return memory == GpuMemory::Shared || memory == GpuMemory::Private; };
  return ours != theirs && ours != GpuMemory::Generic && theirs != GpuMemory::Generic &&
         (isApart(ours) || isApart(theirs));
}

} // namespace hone
