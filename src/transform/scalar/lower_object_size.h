// Answers `llvm.objectsize`: how many bytes lie between a pointer and the end of its object.
//
// The pointer is traced back to allocas, globals, byval arguments and `allocsize` calls, through offsets,
// selects and phis. A constant answer is tried first. Where the query allows it, code is made that computes
// the answer beside the pointer.
#pragma once

#include "ir/function.h"

namespace hone {

/// The value that may replace `query`; its bound for "unknown" if nothing better is found.
Value answerObjectSize(Function &fn, Value query);

} // namespace hone
