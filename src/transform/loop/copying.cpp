#include "transform/loop/copying.h"

#include "ir/effects.h"
#include "transform/utils/clone_region.h"

namespace hone {

std::optional<unsigned> copyCost(const Function &fn, Block b) {
  if (!canClone(fn, b))
    return std::nullopt;
  unsigned cost = 0;
  for (Value inst : fn.body(b)) {
    switch (fn.op(inst)) {
    case Op::Alloca:
    case Op::Opaque:
      return std::nullopt;
    case Op::Call:
    case Op::Invoke:
      if (fn.type(inst).isOpaque() || callAttrs(fn, inst).has(Attr::Convergent))
        return std::nullopt;
      cost += fn.operandCount(inst);
      break;
    case Op::Switch:
      cost += fn.operandCount(inst);
      break;
    case Op::PtrAdd:
      cost += fn.isConstant(fn.operand(inst, 1)) ? 0 : 1;
      break;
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
      break;
    default:
      ++cost;
    }
  }
  return cost;
}

} // namespace hone
