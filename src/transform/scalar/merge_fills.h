// Joins the stores and memsets that give neighbouring bytes one value, as constructors do field by field.
//
// A run is a stretch of a block in which nothing touches memory but writes at constant distances from one
// pointer. If those do not overlap their order is free, so they are sorted by address and joined. It is meant
// to run late, since a memset has no type tag.
#pragma once

#include "ir/context.h"

namespace hone {

/// The pass `merge-fills`.
void mergeFills(Function &fn, Context &context);

} // namespace hone
