// The rules for running an instruction where it did not run before.
#pragma once

#include "ir/function.h"

namespace hone {

/// Whether running `inst` on more paths is harmless, wherever its operands are available. For what reads
/// memory, the caller still has to show that it reads the same there.
bool canSpeculate(const Function &fn, Value inst);

/// The same for an instruction that moves together with all before it in its block. Those lose their promises
/// on the way, so it must not rely on them.
bool canSpeculateWithBlock(const Function &fn, Value inst);

/// Drops the attributes and metadata of `inst`, which may have held only at its old place. Its flags stay,
/// since they merely give poison.
void dropPlaceBoundFacts(Function &fn, Value inst);

enum class Execution : bool {
  Certain,     ///< Whenever the new place is reached, the old one would have been.
  Speculative, ///< It may not have been: needs `canSpeculate`.
};

/// Moves `inst` up to just before `before`.
void hoist(Function &fn, Value inst, Value before, Execution execution);

} // namespace hone
