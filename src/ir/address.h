// What can be read off an address without any analysis: its base, its object, and how much of it is valid.
#pragma once

#include "ir/function.h"

namespace hone {

/// `base + offset`. For an address inside a global, `base` is that constant and `global` is set, and the
/// offset counts from the global's start.
struct BaseAndOffset {
  Value base;
  GlobalId global;
  int64_t offset = 0;

  bool hasSameBase(const BaseAndOffset &other) const {
    return global ? global == other.global : base == other.base;
  }
};

/// Looks through additions of constants.
BaseAndOffset stripConstantOffsets(const Function &fn, Value pointer);

/// Looks through all address arithmetic. The result is a `PtrAdd` only if the chain is very long.
Value underlyingObject(const Function &fn, Value pointer);

/// The size of an alloca whose size is constant.
std::optional<uint64_t> allocaSize(const Function &fn, Value alloca);

/// Whether `v` is an alloca of constant size in the entry block, which is made once for each call.
bool isStaticAlloca(const Function &fn, Value v);

/// Whether no object can lie at address 0 of the pointer's address space.
bool nullIsInvalid(const Function &fn, Type pointer);

/// The alignment that `pointer` has if it is not poison.
Align knownAlignment(const Function &fn, Value pointer);

/// Whether `size` bytes at `pointer` can be loaded with that alignment, wherever `pointer` is available.
/// With `baseIsNonNull`, it holds where what `stripConstantOffsets` finds is known not to be null.
bool isDereferenceable(const Function &fn, Value pointer, uint64_t size, Align align,
                       bool baseIsNonNull = false);

} // namespace hone
