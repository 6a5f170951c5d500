// Gives each partition of a stack slot its own alloca, and rewrites the slot's accesses to those.
#pragma once

#include "transform/scalar/slot_variables.h"
#include "transform/scalar/sroa_partition.h"

namespace hone {

/// Erases the slot, and sets each partition's `piece`. A piece that has a type is then only loaded and stored
/// whole, as that type. The addresses at the far ends of the slot's copies are added to `partners`.
void rewriteSlot(Function &fn, const SlotSurvey &survey, llvm::MutableArrayRef<Partition> partitions,
                 SlotVariables &variables, SmallVectorImpl<Value> &partners);

} // namespace hone
