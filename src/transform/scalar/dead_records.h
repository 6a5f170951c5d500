// Drops the debug records that no debugger would see: those of an inlined call of which no instruction is
// left, and those that a later record overrides before the next instruction. Inlining would copy them from
// caller to caller, and in C++ and Rust they are about half of all records.
#pragma once

#include "ir/context.h"

namespace hone {

/// The pass `dead-records`.
void dropDeadRecords(Function &fn, Context &context);

} // namespace hone
