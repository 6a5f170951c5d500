// What instructions do to locations: the half of `AliasAnalysis` that knows opcodes and call attributes.
#include "analysis/alias.h"

#include "ir/address.h"
#include "ir/effects.h"

namespace hone {

using llvm::IRMemLocation;

namespace {

/// No target's `errno` is larger.
constexpr uint64_t ErrnoSize = 4;
/// How many additions to a pointer the quick test of a store looks through.
constexpr unsigned MaxQuickSteps = 4;

bool synchronizes(Access access) {
  return llvm::isStrongerThanMonotonic(access.atomicOrdering()) ||
         llvm::isStrongerThanMonotonic(static_cast<llvm::AtomicOrdering>(access.failureOrdering));
}

Location argumentLocation(const Function &fn, Value call, Value argument) {
  return {argument, Location::WholeObject, {}, fn.scopesId(call)};
}

} // namespace

bool AliasAnalysis::isThreadPrivate(const Footprint &location) {
  return llvm::all_of(objectsOf(location.address.base),
                      [&](Object object) { return isThreadPrivate(object.value); });
}

/// Whether nothing but its type tag can protect the location from a write through another pointer.
bool AliasAnalysis::isExposed(const Footprint &location) {
  return !location.scopes && !location.isInvariant && location.size != 0 &&
         isNameless(location.address.base) && !fn->module().tbaaTags[location.tbaa].immutable;
}

/// Answers the commonest questions without decomposing an address or reading attributes.
bool AliasAnalysis::mayWrite(Value inst, const Footprint &location, Repetition repetition) {
  Op op = fn->op(inst);
  if (op == Op::Store && !fn->access(inst).isAtomic() && !location.mayChangeType) {
    Value base = fn->operand(inst, 0);
    for (unsigned steps = 0; steps < MaxQuickSteps && fn->is(base, Op::PtrAdd); ++steps)
      base = fn->operand(base, 0);
    if (base != location.address.base && !fn->is(base, Op::PtrAdd) && !fn->is(base, Op::Global)) {
      if (!types.mayAlias(fn->access(inst).tbaa, location.tbaa))
        return false;
      if (isNameless(base) && isExposed(location) && fn->type(base) == fn->type(location.address.base))
        return true;
    }
  } else if (isCall(op) && isExposed(location)) {
    bool &known = writesAnything[inst];
    known = known || isModSet(callMemory(*fn, inst).getModRef(IRMemLocation::Other));
    if (known)
      return true;
  }
  return isModSet(effectOn(inst, location, repetition, ModRefInfo::Mod));
}

ModRefInfo AliasAnalysis::effectOn(Value inst, const Footprint &location, Repetition repetition,
                                   ModRefInfo asked) {
  ModRefInfo result = ModRefInfo::NoModRef;
  Op op = fn->op(inst);
  if (hasTrait(op, op_traits::Accesses))
    return accessEffect(inst, location, repetition, asked);
  if (isCall(op)) {
    result = callEffect(inst, location, repetition, asked);
  } else if (isLifetimeMarker(op)) {
    if (isModSet(asked) && !objectsAreDistinct(footprint(locationOf(*fn, inst)), location))
      result = ModRefInfo::Mod;
  } else if (op == Op::StackRestore) {
    // It frees dynamic allocas, whether they have escaped or not.
    for (Object object : objectsOf(location.address.base))
      if (fn->is(object.value, Op::Alloca) ? !isStaticAlloca(*fn, object.value)
                                           : object.kind >= Kind::Fetched)
        result = ModRefInfo::Mod;
  } else if (op == Op::Opaque || isMaskedAccess(op)) {
    result = ModRefInfo::ModRef;
  }
  result &= asked;
  return isModSet(result) && isConstant(location) ? result & ModRefInfo::Ref : result;
}

ModRefInfo AliasAnalysis::accessEffect(Value inst, const Footprint &location, Repetition repetition,
                                       ModRefInfo asked) {
  Op op = fn->op(inst);
  Access access = fn->access(inst);
  auto unlessConstant = [&](ModRefInfo effect) {
    return isModSet(effect) && isConstant(location) ? effect & ModRefInfo::Ref : effect;
  };
  if (synchronizes(access) && !isThreadPrivate(location))
    return unlessConstant(asked);
  if (op == Op::Fence)
    return ModRefInfo::NoModRef;

  // Even a volatile load may change the memory at its address.
  ModRefInfo own = ModRefInfo::ModRef;
  if (!access.isVolatile && !llvm::isStrongerThanUnordered(access.atomicOrdering()))
    own = op == Op::Load ? ModRefInfo::Ref : ModRefInfo::Mod;
  ModRefInfo result = ModRefInfo::NoModRef;
  if (isModOrRefSet(own & asked)) {
    AliasResult overlap = alias(footprint(locationOf(*fn, inst)), location, repetition);
    if (overlap != AliasResult::No)
      result = overlap == AliasResult::May ? unlessConstant(own & asked) : own & asked;
  }
  if (isMemTransfer(op) && isRefSet(asked) &&
      alias(footprint(sourceOf(*fn, inst)), location, repetition) != AliasResult::No)
    result |= ModRefInfo::Ref;
  return result;
}

/// What the call may do to the object without being handed a pointer to it.
ModRefInfo AliasAnalysis::ambientEffect(Value call, MemoryEffects memory, Object object,
                                        const Location &location) {
  if (object.value == call)
    return ModRefInfo::ModRef;
  ModRefInfo effect = memory.getModRef(IRMemLocation::Other);
  if (GlobalId variable = secludedVariable(object.value)) {
    const Global &callee =
        fn->module().globals[fn->callSite(call).hasBundles ? GlobalId() : fn->directCallee(call)];
    if (!(callee.secludedReads & secludedBit(variable)))
      effect &= ModRefInfo::Mod;
    return callee.secludedWrites & secludedBit(variable) ? effect : effect & ModRefInfo::Ref;
  }
  if (!isLocal(object.kind)) {
    bool mayBeErrno = !location.hasSize() || location.size <= ErrnoSize;
    return mayBeErrno ? effect | memory.getModRef(IRMemLocation::ErrnoMem) : effect;
  }
  if (isNoModRef(effect))
    return effect;
  if (fn->is(object.value, Op::Alloca) && fn->operation(call).tailKind() == TailKind::Tail)
    return ModRefInfo::NoModRef;

  // At a barrier, other threads work on what their copies of a noalias argument point to.
  bool isShared = object.kind == Kind::PrivateArgument && callAttrs(*fn, call).has(Attr::Convergent);
  return isShared ? effect : effect & escapeInfo.exposureBefore(object.value, call);
}

ModRefInfo AliasAnalysis::callEffect(Value call, const Footprint &location, Repetition repetition,
                                     ModRefInfo asked) {
  // By its second return, the function itself may have done anything. Only its variables need not show that.
  if (Value base = location.address.base; callAttrs(*fn, call).has(Attr::ReturnsTwice))
    return fn->is(base, Op::Alloca) && isThreadPrivate(base) ? ModRefInfo::Ref : ModRefInfo::ModRef;
  if (scopesExclude(fn->scopesId(call), location.scopes, repetition))
    return ModRefInfo::NoModRef;
  MemoryEffects memory = callMemory(*fn, call);
  // This one claims to write only so that no store moves past it.
  if (const Global &callee = fn->module().globals[fn->directCallee(call)];
      callee.isIntrinsic && callee.name.starts_with("llvm.invariant.start"))
    memory &= MemoryEffects::readOnly();
  ModRefInfo result = ModRefInfo::NoModRef;
  for (Object object : objectsOf(location.address.base))
    result |= ambientEffect(call, memory, object, location) & asked;

  ModRefInfo throughArguments = memory.getModRef(IRMemLocation::ArgMem) & asked;
  size_t argumentCount = fn->callArguments(call).size();
  for (auto [index, operand] : llvm::enumerate(fn->operands(call).drop_back())) {
    if (isNoModRef(throughArguments & ~result))
      break;
    if (!fn->type(operand).isPointerOrVector())
      continue;
    ModRefInfo effect = throughArguments;
    if (index < argumentCount)
      effect &= argumentFacts(*fn, call, index).access;
    if (isModOrRefSet(effect & ~result) &&
        alias(footprint(argumentLocation(*fn, call, operand)), location, repetition) != AliasResult::No)
      result |= effect;
  }
  return result;
}

bool AliasAnalysis::mayWriteInputOf(Value inst, Value call, Repetition repetition) {
  Op op = fn->op(inst);
  bool writesOnePlace =
      isLifetimeMarker(op) || ((op == Op::Store || isMemIntrinsic(op)) && fn->access(inst).isSimple());
  if (writesOnePlace)
    return mayRead(call, footprint(locationOf(*fn, inst)), repetition);
  if (!effects(*fn, inst).writes)
    return false;
  MemoryEffects read = callMemory(*fn, call) & MemoryEffects::readOnly();
  auto anyArgument = [&](Value of, auto test) {
    return llvm::any_of(fn->operands(of).drop_back(), [&](Value argument) {
      return fn->type(argument).isPointerOrVector() && test(footprint(argumentLocation(*fn, of, argument)));
    });
  };
  if (read.onlyAccessesArgPointees())
    return !read.doesNotAccessMemory() &&
           anyArgument(call, [&](const Footprint &input) { return mayWrite(inst, input, repetition); });
  if (!isCall(op) || !(callMemory(*fn, inst) & MemoryEffects::writeOnly()).onlyAccessesArgPointees() ||
      callMemory(*fn, inst).onlyReadsMemory() || callAttrs(*fn, inst).has(Attr::ReturnsTwice))
    return true;
  return anyArgument(inst, [&](const Footprint &output) { return mayRead(call, output, repetition); });
}

} // namespace hone
