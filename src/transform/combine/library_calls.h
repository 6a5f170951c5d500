// Rewrites calls of the C library into constants and instructions, which the other passes understand.
#pragma once

#include "ir/function.h"

namespace hone {

/// As `combine`, for an `Op::Call`. A call whose result is replaced may be erased, whatever its effects.
Value foldLibraryCall(Function &fn, Value call);

} // namespace hone
