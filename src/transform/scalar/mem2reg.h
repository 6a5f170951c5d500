// Turns stack slots that are only loaded and stored, whole and as one type, into SSA values.
//
// One walk over the function removes the stores and markers of all slots, and every load whose value comes
// from its own block or from the entry. That is most of them, and takes no analysis. For each slot with other
// loads, phis may be needed on the iterated dominance frontier of its stores (Cytron et al., 1991). They are
// made only when a load asks for them, which prunes them without computing liveness.
//
// The phis of all slots together can be quadratic in the function's size. A slot whose phis are out of
// proportion to its accesses draws on an allowance, and stays in memory once that is spent.
#pragma once

#include "ir/context.h"
#include "transform/scalar/slot_variables.h"

namespace hone {

/// The pass `mem2reg`.
void promoteStackSlots(Function &fn, Context &context);

/// The allocas of the entry block.
SmallVector<Value, 32> entryAllocas(const Function &fn);

/// Whether a slot that is accessed as a struct or an array is promoted too, or left to be split first.
enum class Aggregates : bool { Leave, Promote };

/// Promotes those of `slots` that can be, and leaves the others in the list.
void promoteSlots(Function &fn, Context &context, SlotVariables &variables, SmallVectorImpl<Value> &slots,
                  Aggregates aggregates);

} // namespace hone
