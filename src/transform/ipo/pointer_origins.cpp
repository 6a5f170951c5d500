#include "transform/ipo/pointer_origins.h"

#include "ir/address.h"
#include "ir/effects.h"

namespace hone {

using llvm::CaptureComponents;
using llvm::CaptureInfo;

namespace {

Origins originOfConstant(const Function &fn, Value constant) {
  if (fn.is(constant, Op::Global))
    return origin::Global;
  bool isInvalid =
      fn.isUndefOrPoison(constant) || (fn.isZero(constant) && nullIsInvalid(fn, fn.type(constant)));
  return isInvalid ? 0 : origin::Unknown;
}

PointerUse useByCall(const Function &fn, Value call, unsigned index) {
  if (index < fn.callArguments(call).size()) {
    ValueFacts facts = argumentFacts(fn, call, index);
    if (fn.callSite(call).hasBundles)
      facts.access = ModRefInfo::ModRef;
    else if (!facts.has(Fact::ByVal))
      facts.access &= callMemory(fn, call).getModRef(llvm::IRMemLocation::ArgMem);
    // What the callee returns is not followed, so that counts as any other capture.
    return {index, facts.access, CaptureComponents(facts.captures)};
  }
  if (index + 1 == fn.operandCount(call))
    return {index, ModRefInfo::Ref, CaptureInfo::none()};
  if (isAssumeWithBundles(fn, call))
    return {index, ModRefInfo::NoModRef, CaptureInfo::none()};
  return {index, ModRefInfo::ModRef, CaptureInfo::all()};
}

/// What a memory instruction does through an operand: nothing if that is no address.
ModRefInfo accessThrough(Op op, unsigned operand) {
  if (operand != 0)
    return operand == 1 && isMemTransfer(op) ? ModRefInfo::Ref : ModRefInfo::NoModRef;
  if (op == Op::Load)
    return ModRefInfo::Ref;
  return op == Op::Store || isMemIntrinsic(op) ? ModRefInfo::Mod : ModRefInfo::ModRef;
}

} // namespace

bool forwardsPointers(const Function &fn, Value inst) {
  Op op = fn.op(inst);
  return (op == Op::PtrAdd || op == Op::Phi || op == Op::Select || op == Op::AddrSpaceCast) &&
         fn.type(inst).isPointer();
}

PointerUse findPointerUse(const Function &fn, Use use) {
  auto [inst, index] = use;
  Op op = fn.op(inst);
  if (isCall(op))
    return useByCall(fn, inst, index);
  if (forwardsPointers(fn, inst) || isLifetimeMarker(op))
    return {index, ModRefInfo::NoModRef, CaptureInfo::none()};
  Value pointer = fn.operand(inst, index);
  if (hasTrait(op, op_traits::Accesses)) {
    ModRefInfo access = accessThrough(op, index);
    bool captures = isNoModRef(access) || fn.access(inst).isVolatile;
    return {index, access, captures ? CaptureInfo::all() : CaptureInfo::none()};
  }
  if (op == Op::ICmp) {
    bool testsNull = fn.is(pointer, Op::Argument) && fn.isZero(fn.operand(inst, 1 - index)) &&
                     isEquality(fn.operation(inst).intPredicate());
    return {index, ModRefInfo::NoModRef,
            testsNull ? CaptureComponents::AddressIsNull : CaptureComponents::Address};
  }
  if (op == Op::Return)
    return {index, ModRefInfo::NoModRef, CaptureInfo::retOnly()};
  return {index, op == Op::Opaque || isMaskedAccess(op) ? ModRefInfo::ModRef : ModRefInfo::NoModRef,
          CaptureInfo::all()};
}

void findPointerUses(const Function &fn, Value inst, SmallVectorImpl<PointerUse> &uses) {
  uses.clear();
  if (forwardsPointers(fn, inst))
    return;
  unsigned count = fn.operandCount(inst) - (isCall(fn.op(inst)) && fn.isConstant(fn.calledValue(inst)));
  for (unsigned index = 0; index < count; ++index)
    if (fn.type(fn.operand(inst, index)).isPointerOrVector())
      uses.push_back(findPointerUse(fn, {inst, index}));
}

/// Returns whether the set has grown.
bool PointerOrigins::update(const Function &fn, Value inst) {
  Origins found = 0;
  if (!forwardsPointers(fn, inst)) {
    found = fn.is(inst, Op::Alloca) ? origin::Stack : origin::Unknown;
  } else {
    for (Value operand : fn.operands(inst))
      found |= origins[operand.index];
  }
  return std::exchange(origins[inst.index], found) != found;
}

void PointerOrigins::compute(const Function &fn) {
  origins.assign(fn.valueLimit(), 0);
  for (Value constant : fn.constants())
    if (fn.type(constant).isPointerOrVector())
      origins[constant.index] = originOfConstant(fn, constant);
  for (unsigned position = 0; position < fn.argumentCount(); ++position) {
    Type type = fn.type(fn.argument(position));
    if (type.isPointerOrVector())
      origins[fn.argument(position).index] = type.isVector() ? origin::Unknown : origin::argument(position);
  }
  SmallVector<Value, 16> stale;
  for (Block b : fn.blocks()) {
    for (Value phi : fn.phis(b)) {
      if (!fn.type(phi).isPointerOrVector())
        continue;
      update(fn, phi);
      if (fn.hasCycles())
        stale.push_back(phi);
    }
    for (Value inst : fn.body(b))
      if (fn.type(inst).isPointerOrVector())
        update(fn, inst);
  }
  // What arrives by back edges. A set grows at most 64 times.
  while (!stale.empty()) {
    Value inst = stale.pop_back_val();
    if (update(fn, inst))
      for (Use use : fn.uses(inst))
        if (forwardsPointers(fn, use.user))
          stale.push_back(use.user);
  }
}

} // namespace hone
