// What an instruction may do, and what is promised about a value. Every pass asks here, and the answers come
// from the opcode table and from attributes, so an intrinsic that hone has never heard of is handled rightly.
#pragma once

#include "ir/function.h"

namespace hone {

struct Effects {
  bool reads : 1 = false;
  bool writes : 1 = false; ///< Also set for whatever is `ordered`.
  /// Volatile, atomic beyond `unordered`, or a call that may do such things.
  bool ordered : 1 = false;
  bool mayTrap : 1 = false; ///< May be undefined where it did not run before.
  bool mayUnwind : 1 = false;
  bool mayNotReturn : 1 = false;
  bool convergent : 1 = false;
  bool pinned : 1 = false; ///< Has a meaning by its place alone, as terminators and assumes do.

  bool touchesMemory() const { return reads || writes; }
  /// Whether it may go when its result is unused.
  bool isRemovable() const { return !writes && !mayUnwind && !mayNotReturn && !pinned; }
  /// Whether the next instruction is certain to run after it.
  bool alwaysContinues() const { return !mayUnwind && !mayNotReturn; }
};

Effects callEffects(const Function &fn, Value call);
bool divisionMayTrap(const Function &fn, Value division);

/// Inline, since most callers ask one thing and most instructions need only the opcode table.
inline Effects effects(const Function &fn, Value inst) {
  Op op = fn.op(inst);
  if (isPure(op))
    return {.mayTrap = isDivision(op) && divisionMayTrap(fn, inst)};
  if (isCall(op))
    return callEffects(fn, inst);
  if (op == Op::Opaque)
    return {true, true, true, true, /*mayUnwind=*/false, true, true, true};
  using namespace op_traits;
  Effects result = {.reads = hasTrait(op, Reads),
                    .writes = hasTrait(op, Writes),
                    .mayTrap = hasTrait(op, Traps),
                    .mayUnwind = op == Op::Resume,
                    .pinned = hasTrait(op, Pinned | Terminator)};
  if (hasTrait(op, Accesses)) {
    Access access = fn.access(inst);
    result.ordered = access.isVolatile || llvm::isStrongerThanUnordered(access.atomicOrdering());
    // A volatile write may be the last thing that the program does.
    result.mayNotReturn = access.isVolatile && result.writes;
    result.reads |= result.ordered;
    result.writes |= result.ordered;
  }
  return result;
}

/// Whether `v` is an unused instruction that may be erased.
inline bool isDead(const Function &fn, Value v) {
  return !fn.isUsed(v) && fn.isInstruction(v) && (isPure(fn.op(v)) || effects(fn, v).isRemovable());
}

/// Whether the instruction may be copied within its function. Convergent calls may, but see `Effects`.
bool isDuplicable(const Function &fn, Value inst);

/// Such an assume is an ordinary call, not an `Op::Assume`.
bool isAssumeWithBundles(const Function &fn, Value call);

/// What the call site and the callee say together.
Attrs callAttrs(const Function &fn, Value call);
/// The same for memory. It includes the read that copies a byval argument.
MemoryEffects callMemory(const Function &fn, Value call);
/// The same for one of `callArguments`. A byval argument is only read, and not captured.
ValueFacts argumentFacts(const Function &fn, Value call, unsigned index);

/// What is promised about an argument, the result of a call or a loaded value.
ValueFacts factsOf(const Function &fn, Value v);

} // namespace hone
