#include "ir/effects.h"

namespace hone {

namespace {

/// Without a known callee these are the attributes of "no global", which promise nothing.
const Attributes &calleeAttributes(const Function &fn, Value call) {
  return fn.module().globals[fn.directCallee(call)].attributes;
}

MemoryEffects memoryOf(const Function &fn, Value call, const CallSite &site, const Attributes &callee) {
  if (site.hasBundles && !isAssumeWithBundles(fn, call))
    return MemoryEffects::unknown();
  MemoryEffects memory = site.attributes.memory & callee.memory;
  auto isByVal = [](const ValueFacts &param) { return param.has(Fact::ByVal); };
  if (!isRefSet(memory.getModRef(llvm::IRMemLocation::ArgMem)) &&
      (llvm::any_of(site.attributes.params, isByVal) || llvm::any_of(callee.params, isByVal)))
    memory |= MemoryEffects::argMemOnly(ModRefInfo::Ref);
  // The rounding mode and the status flags, whatever the callee says of itself.
  if (site.attributes.has(Attr::StrictFP))
    memory |= MemoryEffects::inaccessibleMemOnly();
  return memory;
}

} // namespace

bool divisionMayTrap(const Function &fn, Value division) {
  Value divisor = fn.operand(division, 1);
  if (!fn.is(divisor, Op::Int) || fn.isZero(divisor))
    return true;
  return (fn.is(division, Op::SDiv) || fn.is(division, Op::SRem)) && fn.isAllOnes(divisor);
}

Effects callEffects(const Function &fn, Value call) {
  const CallSite &site = fn.callSite(call);
  const Attributes &promised = calleeAttributes(fn, call);
  Attrs attrs = site.attributes.flags | promised.flags;
  MemoryEffects memory = memoryOf(fn, call, site, promised);
  Operation callee = fn.operation(fn.calledValue(call));
  bool volatileAsm = callee.op == Op::Carried && fn.module().carried[callee.carried()].hasSideEffects;
  Effects result;
  result.reads = memory.toIntValue() & MemoryEffects::readOnly().toIntValue();
  result.writes = (memory.toIntValue() & MemoryEffects::writeOnly().toIntValue()) || volatileAsm;
  result.ordered = result.writes && !attrs.has(Attr::NoSync);
  result.mayTrap = !attrs.has(Attr::Speculatable);
  result.mayUnwind = !attrs.has(Attr::NoUnwind);
  result.mayNotReturn = !attrs.has(Attr::WillReturn) || attrs.has(Attr::NoReturn);
  result.convergent = attrs.has(Attr::Convergent);
  result.pinned = !fn.is(call, Op::Call) || attrs.has(Attr::ReturnsTwice);
  return result;
}

bool isDuplicable(const Function &fn, Value inst) {
  Op op = fn.op(inst);
  if (op == Op::IndirectBr || op == Op::CallBr)
    return false;
  return !isCall(op) || !callAttrs(fn, inst).hasAny({Attr::NoDuplicate, Attr::ReturnsTwice});
}

bool isAssumeWithBundles(const Function &fn, Value call) {
  return fn.callSite(call).hasBundles && fn.module().globals[fn.directCallee(call)].name == "llvm.assume";
}

Attrs callAttrs(const Function &fn, Value call) {
  return fn.callSite(call).attributes.flags | calleeAttributes(fn, call).flags;
}

MemoryEffects callMemory(const Function &fn, Value call) {
  return memoryOf(fn, call, fn.callSite(call), calleeAttributes(fn, call));
}

ValueFacts argumentFacts(const Function &fn, Value call, unsigned index) {
  ValueFacts facts = fn.callSite(call).attributes.param(index);
  facts.add(calleeAttributes(fn, call).param(index));
  if (facts.has(Fact::ByVal)) {
    // The other promises are about the callee's copy.
    return {.flags = Fact::ByVal,
            .align = facts.align,
            .access = ModRefInfo::Ref,
            .captures = llvm::CaptureInfo::none(),
            .byValType = facts.byValType};
  }
  return facts;
}

ValueFacts factsOf(const Function &fn, Value v) {
  if (fn.is(v, Op::Argument))
    return fn.global().attributes.param(fn.operation(v).payload);
  ValueFacts facts = fn.notes(v).facts;
  if (isCall(fn.op(v))) {
    facts.add(fn.callSite(v).attributes.result);
    facts.add(calleeAttributes(fn, v).result);
  }
  return facts;
}

} // namespace hone
