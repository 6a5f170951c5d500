// The rules for putting one value in the place of another, and for deleting what that leaves unused.
#pragma once

#include "ir/effects.h"

namespace hone {

/// Weakens `kept` so that it promises nothing that `duplicate`, which computes the same value, does not. They
/// may have different opcodes. `kept` stays where it is, so it keeps the promises that are undefined to
/// break.
void weakenToMatch(Function &fn, Value kept, Value duplicate);

/// The same, for when `kept` runs in the place of both (it was hoisted or sunk): also the alignment, the type
/// tag, the scopes and the location become what the two have in common.
void mergeInto(Function &fn, Value kept, Value duplicate);

/// Whether a call, whose effects are `does`, may be left out after an equal one that read the same. If that
/// did not unwind or hang, this would not either.
bool isRepeatableCall(const Function &fn, Value call, Effects does);

/// Replaces and erases `duplicate`, given that `kept` does the same work and is available there.
void replaceDuplicate(Function &fn, Value duplicate, Value kept);

/// `simplify` for a pure instruction as it stands.
Value simplifyInstruction(Function &fn, Value inst);

/// Replaces and erases `inst`. If `replacement` is a constant, so are the pure users that then simplify, and
/// theirs. Appends the blocks whose terminator or phis get a constant operand.
void replaceAndFold(Function &fn, Value inst, Value replacement, SmallVectorImpl<Block> &affected);

/// Whether a use of `from` may become one of `to`, given that they compare equal. Equal pointers may belong
/// to different objects.
bool canSubstituteEqual(const Function &fn, Value from, Value to, Use use);

/// Erases `v` if it is dead, and then all that only it kept alive. Returns whether it was.
bool eraseIfDead(Function &fn, Value v);
/// Erases an unused instruction whatever it does, and then all that only it kept alive.
void eraseWithOperands(Function &fn, Value inst);
/// Erases what is dead in the body of `b`, and nothing elsewhere.
void eraseDeadIn(Function &fn, Block b);

} // namespace hone
