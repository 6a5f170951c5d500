// Rewrites the uses of a stack slot that hide plain accesses: loads and stores of aggregates, accesses
// through a select or a phi of addresses, and copies within the slot.
#pragma once

#include "transform/scalar/sroa_survey.h"

namespace hone {

/// Turns the `indirect` accesses into accesses of each address that may be chosen. Does nothing and returns
/// false unless all can be. Each branch that this takes is paid from `branchesLeft`.
bool unfoldIndirectAccesses(Function &fn, const SlotSurvey &survey, unsigned &branchesLeft);

/// Turns a load or a store of an aggregate into one for each scalar in it.
void expandAggregateAccess(Function &fn, Value access);

/// Sends a copy within a slot through a new slot, which it returns, or erases it if it copies onto itself.
Value detourInnerCopy(Function &fn, Value copy);

} // namespace hone
