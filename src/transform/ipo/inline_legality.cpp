#include "transform/ipo/inline_legality.h"

#include "ir/effects.h"

namespace hone {

namespace {

bool handlesExceptions(const Function &fn) { return fn.count(Op::LandingPad) || fn.count(Op::Resume); }

StringRef obstacleInSubtargets(const llvm::Triple &triple, const Subtarget &caller, const Subtarget &callee,
                               const InlineSummary &summary, bool isMandatory) {
  auto includes = [](const auto &all, const auto &some) {
    return llvm::all_of(some, [&](const std::string &name) { return llvm::is_contained(all, name); });
  };
  // Only on x86 do the features include all that the CPU implies.
  bool cpusDiffer = caller.cpu != callee.cpu && !triple.isX86();
  if ((cpusDiffer && !callee.cpu.empty() && callee.cpu != "generic") ||
      !std::ranges::includes(caller.features, callee.features))
    return "it needs target features that the caller lacks";
  if (summary.passesVectors && (cpusDiffer || caller.features != callee.features))
    return "the caller's target features would change how it passes vectors";
  // Such a function may have no definition to call, so it takes on the caller's settings.
  if (isMandatory)
    return {};
  if (caller.inlineKey != callee.inlineKey)
    return "it is compiled with other settings";
  if (!caller.noBuiltins &&
      (callee.noBuiltins || !includes(caller.disabledBuiltins, callee.disabledBuiltins)))
    return "it disables builtins that the caller does not";
  return {};
}

} // namespace

StringRef findObstacle(const Function &caller, Value call, const InlineSummary &summary) {
  const Module &module = caller.module();
  const Global &inner = module.globals[caller.directCallee(call)], &outer = caller.global();
  if (!summary.obstacle.empty())
    return summary.obstacle;
  if (inner.isInterposable)
    return "the linker may replace it";
  if (caller.callSite(call).hasBundles)
    return "the call has operand bundles";
  if (callAttrs(caller, call).has(Attr::ReturnsTwice))
    return "it returns twice";
  if (inner.attributes.has(Attr::StrictFP) != caller.has(Attr::StrictFP))
    return "only one of the two is strictfp";
  if (inner.attributes.has(Attr::NullPointerIsValid) && !caller.has(Attr::NullPointerIsValid))
    return "null is a valid address in it";
  if (handlesExceptions(*inner.body) && outer.personality && outer.personality != inner.personality)
    return "it has another personality";
  if (inner.subtarget == outer.subtarget)
    return {};
  return obstacleInSubtargets(module.triple, module.subtargets[outer.subtarget],
                              module.subtargets[inner.subtarget], summary,
                              callAttrs(caller, call).has(Attr::AlwaysInline));
}

void mergeAttributes(Global &caller, const Global &callee) {
  if (handlesExceptions(*callee.body) && !caller.personality)
    caller.personality = callee.personality;
  for (AttributeSetId set : callee.attributeSets)
    if (!llvm::is_contained(caller.attributeSets, set))
      caller.attributeSets.push_back(set);
  Attrs &flags = caller.attributes.flags;
  flags |= callee.attributes.flags & Attr::NoJumpTables;
  // The callee's loops may run for ever.
  if (flags.has(Attr::MustProgress) && callee.body->hasCycles() &&
      !callee.attributes.flags.hasAny({Attr::MustProgress, Attr::WillReturn})) {
    flags.set(Attr::MustProgress, false);
    caller.attributesChanged = true;
  }
}

} // namespace hone
