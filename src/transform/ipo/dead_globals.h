// Deletes globals, and definitions, that the program does not need.
#pragma once

#include "ir/context.h"

namespace hone {

/// Erases all that cannot be reached from a definition that must be kept. A comdat lives or goes as a whole.
void eraseUnreachableGlobals(Module &module, Context &context);

/// Once inlining is over, a definition that another module provides is of no more use.
void dropAvailableDefinitions(Module &module, Context &context);

/// The pass `strip-dead-prototypes`.
void eraseUnusedDeclarations(Module &module, Context &context);

} // namespace hone
