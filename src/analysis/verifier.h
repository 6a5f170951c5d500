// Checks the invariants of hone's IR: links, use lists, edges, types and dominance.
#pragma once

#include "ir/context.h"

namespace hone {

/// The first fault that it finds; empty if the function is sound.
std::string verify(const Function &fn, Context &context);

} // namespace hone
