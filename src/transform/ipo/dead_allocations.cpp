#include "transform/ipo/dead_allocations.h"

#include "ir/address.h"
#include "target/library.h"
#include "transform/utils/replace.h"

namespace hone {

namespace {

bool namesAllocator(const Function &fn) {
  return llvm::any_of(fn.constants(), [&](Value constant) {
    return fn.is(constant, Op::Global) && fn.isUsed(constant) && mayAllocate(fn.globalOf(constant));
  });
}

bool isHarmless(const Function &fn, Value allocation, Use use) {
  Op op = fn.op(use.user);
  if (op == Op::PtrAdd)
    return fn.type(use.user).isPointer();
  if (op == Op::Store || isMemIntrinsic(op))
    return use.index == 0 && fn.access(use.user).isSimple();
  if (fn.operand(use.user, use.index) != allocation)
    return false;
  if (op == Op::ICmp)
    return isEquality(fn.operation(use.user).intPredicate()) &&
           fn.isZero(fn.operand(use.user, 1 - use.index)) && nullIsInvalid(fn, fn.type(allocation));
  return isCall(op) && fn.type(use.user).isVoid() && freedPointer(fn, use.user) == allocation;
}

/// Lists the allocation and all that depends on it, each before its users. Returns false if it is needed.
bool findUsers(const Function &fn, Value allocation, SmallVectorImpl<Value> &users) {
  users.assign(1, allocation);
  for (size_t next = 0; next < users.size(); ++next) {
    if (fn.is(users[next], Op::ICmp))
      continue;
    for (Use use : fn.uses(users[next])) {
      if (!isHarmless(fn, allocation, use))
        return false;
      users.push_back(use.user);
    }
  }
  return true;
}

void eraseAll(Function &fn, ArrayRef<Value> users) {
  SmallVector<Value, 16> operands;
  for (Value inst : llvm::reverse(users)) {
    if (fn.is(inst, Op::ICmp))
      fn.replaceAllUses(inst, fn.constBool(fn.operation(inst).intPredicate() == IntPredicate::Ne));
    if (fn.is(inst, Op::Invoke))
      fn.foldToJump(fn.outgoing(fn.block(inst))[0]);
    llvm::append_range(operands, fn.operands(inst));
    if (fn.isInstruction(inst))
      fn.erase(inst);
  }
  for (Value operand : operands)
    eraseIfDead(fn, operand);
}

} // namespace

void removeDeadAllocations(Function &fn, Context &context) {
  if (!namesAllocator(fn))
    return;
  SmallVector<Value, 8> allocations, users;
  for (Block b : fn.blocks())
    for (Value inst : fn.body(b))
      if (isCall(fn.op(inst)) && isRemovableAllocation(fn, inst))
        allocations.push_back(inst);
  // One that is stored only in another becomes dead with that, which mostly comes first.
  for (Value allocation : allocations) {
    if (fn.isInstruction(allocation) && findUsers(fn, allocation, users)) {
      eraseAll(fn, users);
      context.count("dead-allocations.removed");
    }
  }
  fn.removeUnreachableBlocks();
}

} // namespace hone
