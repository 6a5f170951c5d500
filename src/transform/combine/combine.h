// The peephole rules: every local rewrite that makes or reshapes instructions. A rule is found by a switch on
// the opcode, and lives in the file of its theme.
//
// Canonical forms, on which the rules and other passes rely:
//  - A constant is the right operand of a comparison or a commutative operation.
//  - `x - C` is `x + -C`. Multiplying and unsigned dividing by a power of two are shifts and masks.
//  - An order comparison with a constant is strict. One that a single value passes or fails is an equality.
//  - `lo <= x && x < hi` is `x - lo <u hi - lo`.
//  - What is known not to be negative is extended, shifted and divided as unsigned.
//  - Arithmetic on i1 is logic. `a && b` is `select a, b, false` only while `b` may bring in poison.
//  - A constant offset has scale 1, and the constant factor of an index is part of the scale.
//
// Policy:
//  - A rule is a refinement: it keeps only the flags that stay true, and never reads undef more often.
//    The one exception, which LLVM makes too, is marked in effects.cpp.
//  - It moves toward the canonical forms, so rewriting ends.
//  - It makes no more instructions than it leaves dead, except in splitting a small aggregate or copy.
//  - It edits no instruction but its own, whose result it keeps.
//  - It asks for known bits or ranges only after the shape has matched.
//  - It earns its place by occurring in real programs, and has a shape in test/unit/rules_test.cpp.
#pragma once

#include "ir/function.h"

namespace hone {

/// Applies one rule to an instruction that `simplify` cannot replace. Returns
///  - none, if no rule applies;
///  - `inst`, if it was edited in place, or was erased because it has no result and is no longer needed.
///    What only its old operands kept alive is erased too;
///  - or a value by which the caller replaces it, erasing what dies.
/// New instructions lie just before `inst`, or beside the phi or the choice for which they stand in.
/// The control-flow graph changes only by `swapEdges`.
Value combine(Function &fn, Value inst);

} // namespace hone
