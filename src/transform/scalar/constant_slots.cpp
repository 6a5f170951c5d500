#include "transform/scalar/constant_slots.h"

#include "ir/address.h"
#include "ir/effects.h"
#include "transform/ipo/pointer_origins.h"

#include "llvm/ADT/SetVector.h"

namespace hone {

namespace {

/// How many uses of a slot, and of the addresses in it, are looked at.
constexpr unsigned MaxUses = 256;

bool onlyReads(const Function &fn, Use use) {
  PointerUse what = findPointerUse(fn, use);
  if (isModSet(what.access) || llvm::capturesAnything(what.captures) || isLifetimeMarker(fn.op(use.user)))
    return false;
  if (!isCall(fn.op(use.user)))
    return !effects(fn, use.user).ordered;
  return use.index < fn.callArguments(use.user).size() &&
         !argumentFacts(fn, use.user, use.index)
              .flags.hasAny({Fact::Writable, Fact::DeadOnUnwind, Fact::DeadOnReturn});
}

} // namespace

bool readConstantInPlace(Function &fn, Value copy) {
  Value slot = fn.operand(copy, 0), source = fn.operand(copy, 1);
  if (!fn.is(source, Op::Global) || !fn.is(slot, Op::Alloca) || fn.type(slot) != fn.type(source))
    return false;
  const Global &global = fn.globalOf(source);
  std::optional<uint64_t> size = allocaSize(fn, slot);
  if (!global.isConstant || global.isThreadLocal || !size ||
      !isDereferenceable(fn, source, *size, fn.operation(slot).allocation().align))
    return false;

  // Unrolling and threading may have made several copies.
  auto isNeedless = [&](Value user) {
    return isLifetimeMarker(fn.op(user)) ||
           (isMemTransfer(fn.op(user)) && fn.operand(user, 1) == source && fn.access(user).isSimple());
  };
  SmallVector<Value, 8> needless;
  llvm::SmallSetVector<Value, 8> addresses;
  addresses.insert(slot);
  unsigned steps = 0;
  for (size_t next = 0; next < addresses.size(); ++next) {
    for (Use use : fn.uses(addresses[next])) {
      if (next == 0 && isNeedless(use.user))
        needless.push_back(use.user);
      else if (forwardsPointers(fn, use.user))
        addresses.insert(use.user);
      else if (!onlyReads(fn, use))
        return false;
      if (++steps > MaxUses)
        return false;
    }
  }
  for (Value inst : needless)
    fn.erase(inst);
  fn.replaceAndErase(slot, source);
  return true;
}

} // namespace hone
