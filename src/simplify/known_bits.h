// What a value's definition says about it wherever it is used. Each query looks at a few instructions and
// keeps nothing. An answer holds for every lane of a vector, and for every value that is not poison.
#pragma once

#include "simplify/simplify.h"

#include "llvm/IR/ConstantRange.h"
#include "llvm/Support/KnownBits.h"

namespace hone {

using llvm::ConstantRange;
using llvm::KnownBits;

/// Of an integer, or of a pointer's address.
KnownBits knownBits(const Function &fn, Value v, Trust trust = Trust::Full);
/// Of an integer. Never empty.
ConstantRange rangeOf(const Function &fn, Value v, Trust trust = Trust::Full);
/// Of an integer or a pointer.
bool isKnownNonZero(const Function &fn, Value v, Trust trust = Trust::Full);
inline bool isKnownNonNegative(const Function &fn, Value v) { return rangeOf(fn, v).isAllNonNegative(); }

/// Whether no bit of `v` is poison or undef.
bool isNeverPoison(const Function &fn, Value v);
/// Whether the instruction may give poison or undef although its operands are neither, and it has no flags.
bool makesPoisonWithoutFlags(const Function &fn, Value inst);
/// Whether `effect` is poison whenever `cause` is.
bool poisonImplies(const Function &fn, Value cause, Value effect);

/// The values of `a op b` for add, sub or mul, given `NoUnsignedWrap` and `NoSignedWrap` among `flags`.
ConstantRange arithmeticRange(Op op, Flags flags, const ConstantRange &a, const ConstantRange &b);
/// Whether add, sub or mul stays within its type for all such operands.
bool neverOverflows(Op op, bool isSigned, const ConstantRange &a, const ConstantRange &b);

} // namespace hone
