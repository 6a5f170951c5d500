// Dead store elimination: removes the stores, memsets and copies whose bytes nothing reads, shortens the
// memsets and copies whose ends nothing reads, and removes the stores that change nothing.
//
// From each write, a budgeted search runs forwards along all paths and carries the set of its bytes that are
// still in memory. A path ends when they are all overwritten, freed or out of their lifetime. Whatever may
// read some of them makes those needed, and so does leaving the function if the caller can see them.
#pragma once

#include "ir/context.h"

namespace hone {

void eliminateDeadStores(Function &fn, Context &context);

} // namespace hone
