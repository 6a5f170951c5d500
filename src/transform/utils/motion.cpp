#include "transform/utils/motion.h"

#include "ir/address.h"
#include "ir/effects.h"

namespace hone {

namespace {

/// Whether poison in an argument is undefined, by attributes that a call cannot drop.
bool calleeRejectsPoison(const Function &fn, Value call) {
  const Attributes &callee = fn.module().globals[fn.directCallee(call)].attributes;
  for (auto [index, argument] : llvm::enumerate(fn.callArguments(call)))
    if (callee.param(index).has(Fact::NoUndef) && (!fn.isConstant(argument) || fn.isUndefOrPoison(argument)))
      return true;
  return false;
}

} // namespace

bool canSpeculate(const Function &fn, Value inst) {
  Effects does = effects(fn, inst);
  switch (fn.op(inst)) {
  case Op::Load:
    return !does.ordered && !fn.has(Attr::Sanitized) &&
           isDereferenceable(fn, fn.operand(inst, 0), fn.types().size(fn.type(inst)), fn.access(inst).align);
  case Op::Call:
    return !does.mayTrap && !does.convergent && !does.touchesMemory() && does.isRemovable() &&
           !calleeRejectsPoison(fn, inst);
  default:
    return isPure(fn.op(inst)) && !does.mayTrap;
  }
}

bool canSpeculateWithBlock(const Function &fn, Value inst) {
  if (fn.is(inst, Op::Load) && fn.block(underlyingObject(fn, fn.operand(inst, 0))) == fn.block(inst))
    return false;
  return canSpeculate(fn, inst);
}

void dropPlaceBoundFacts(Function &fn, Value inst) {
  fn.setFlags(inst, fn.flags(inst).without(Flag::SiteFacts));
  fn.setNotes(inst, {});
  fn.setScopes(inst, {});
  if (fn.is(inst, Op::Load)) {
    Access access = fn.access(inst);
    access.tbaa = {};
    fn.setAccess(inst, access);
  }
}

void hoist(Function &fn, Value inst, Value before, Execution execution) {
  if (execution == Execution::Speculative)
    dropPlaceBoundFacts(fn, inst);
  if (fn.block(inst) != fn.block(before))
    fn.setLoc(inst, fn.loc(inst).withoutLine());
  fn.moveBefore(inst, before);
}

} // namespace hone
