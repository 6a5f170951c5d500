#include "transform/loop/copying.h"

#include "ir/effects.h"
#include "transform/utils/clone_region.h"

namespace hone {

unsigned copyCost(const Function &fn, Value inst) {
  switch (fn.op(inst)) {
  case Op::Call:
  case Op::Invoke:
  case Op::Switch:
    return fn.operandCount(inst);
  case Op::PtrAdd:
    return fn.isConstant(fn.operand(inst, 1)) ? 0 : 1;
  case Op::Assume:
  case Op::BitCast:
  case Op::ExtractValue:
  case Op::Freeze:
  case Op::IntToPtr:
  case Op::Jump:
  case Op::LifetimeEnd:
  case Op::LifetimeStart:
  case Op::PtrToInt:
  case Op::ScopeDecl:
  case Op::Trunc:
    return 0;
  default:
    return 1;
  }
}

bool isRealCall(const Function &fn, Value inst) {
  return isCall(fn.op(inst)) && !fn.module().globals[fn.directCallee(inst)].isIntrinsic;
}

std::optional<unsigned> copyCost(const Function &fn, Block b, Convergence convergence) {
  if (!canClone(fn, b))
    return std::nullopt;
  unsigned cost = 0;
  for (Value inst : fn.body(b)) {
    if (fn.is(inst, Op::Alloca) || fn.is(inst, Op::Opaque))
      return std::nullopt;
    if (isCall(fn.op(inst)) && (fn.type(inst).isOpaque() || (convergence == Convergence::Lost &&
                                                             callAttrs(fn, inst).has(Attr::Convergent))))
      return std::nullopt;
    cost += copyCost(fn, inst);
  }
  return cost;
}

} // namespace hone
