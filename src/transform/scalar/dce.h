// Removes instructions whose results nothing needs. Control flow stays as it is, and with it every loop that
// may not end; `simplifyCfg` removes the branches whose arms have become empty.
#pragma once

#include "ir/context.h"

namespace hone {

/// Erases unused instructions, and all that only they used.
void eraseUnusedCode(Function &fn, Context &context);

/// Marks what effects depend on and sweeps the rest, so cycles of phis go as well (Cytron et al.,
/// "Efficiently Computing Static Single Assignment Form and the Control Dependence Graph", 1991,
/// section 7.1).
void eraseDeadCode(Function &fn, Context &context);

} // namespace hone
