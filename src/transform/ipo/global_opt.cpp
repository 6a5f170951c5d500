#include "transform/ipo/global_opt.h"

#include "ir/effects.h"
#include "transform/ipo/direct_calls.h"
#include "transform/ipo/pointer_origins.h"
#include "transform/utils/replace.h"

namespace hone {

namespace {

class GlobalOptimizer {
public:
  GlobalOptimizer(Module &module, Context &context) : module(module), context(context) {}

  void run() {
    findCandidates();
    for (GlobalId id : module.globals.ids())
      if (Function *fn = module.globals[id].body.get(); fn && namesCandidate(*fn))
        scan(*fn);
    for (GlobalId id : module.globals.ids()) {
      if (usages[id].isCandidate)
        describe(module.globals[id], usages[id]);
    }
    // What was inferred of functions says nothing of the variables that were not secluded then.
    for (GlobalId id : module.globals.ids())
      if (Global &global = module.globals[id]; hasSecluded && global.isFunction())
        global.secludedReads = global.secludedWrites = ~uint64_t{0};
    for (auto [variable, fn, write] : plainWrites)
      if (usages[variable].isCandidate && !usages[variable].isNeeded)
        eraseWrite(*fn, write);
  }

private:
  struct Usage {
    bool isCandidate = false; ///< An internal variable whose address has not escaped.
    bool isWritten = false;
    bool isNeeded = false; ///< It is read, or written by something that must stay.
    bool isCompared = false, isPassed = false;
  };

  void describe(Global &variable, Usage usage) {
    variable.hasUnnamedAddress |= !usage.isCompared;
    if (!usage.isWritten) {
      variable.isConstant = variable.hasKnownContents = true;
      context.count("globalopt.made-constant");
    } else if (!usage.isCompared && !usage.isPassed && !variable.isSecluded && !module.isGpu()) {
      variable.isSecluded = hasSecluded = true;
      context.count("globalopt.secluded");
    }
  }

  void findCandidates() {
    usages.reset(module.globals.limit());
    for (GlobalId id : module.globals.ids()) {
      const Global &global = module.globals[id];
      usages[id].isCandidate =
          global.linkage == Linkage::Internal && global.startsAsInitialized && !global.isConstant;
    }
    for (GlobalId id : module.globals.ids())
      noteEscapes(module.globals[id].references);
    for (CarriedId id : module.carried.ids())
      noteEscapes(module.carried[id].references);
  }

  void noteEscapes(ArrayRef<GlobalId> globals) {
    for (GlobalId id : globals)
      usages[id].isCandidate = false;
  }

  static GlobalId globalOf(const Function &fn, Value v) {
    return fn.is(v, Op::Global) ? fn.operation(v).globalAddress().global : GlobalId();
  }

  /// The function that a call of `alias` is certain to run, and that may be named instead; or none.
  GlobalId functionBehind(GlobalId alias) const {
    const Global &global = module.globals[alias], &target = module.globals[global.aliasee];
    // The linker may discard a comdat, and only its own members may name what is internal to it.
    bool isHidden = target.linkage == Linkage::Internal && target.comdat;
    return target.isFunction() && !global.isInterposable && !target.isInterposable && !isHidden
               ? global.aliasee
               : GlobalId();
  }

  /// Whether the body is worth scanning. Addresses inside aggregate constants escape on the way.
  bool namesCandidate(const Function &fn) {
    bool found = false;
    for (Value constant : fn.constants()) {
      for (Value element : fn.operands(constant))
        noteEscapes(globalOf(fn, element));
      if (GlobalId id = globalOf(fn, constant); id && fn.isUsed(constant))
        found |= usages[id].isCandidate || functionBehind(id);
    }
    return found;
  }

  void scan(Function &fn) {
    for (Block b : fn.blocks()) {
      for (Value phi : fn.phis(b))
        scanOperands(fn, phi);
      for (Value inst : fn.body(b)) {
        scanOperands(fn, inst);
        if (isCall(fn.op(inst)))
          bypassAlias(fn, inst);
      }
    }
  }

  void bypassAlias(Function &fn, Value call) {
    Value called = fn.calledValue(call);
    GlobalId target = functionBehind(globalOf(fn, called));
    if (!target || fn.operation(called).globalAddress().offset != 0 || fn.has(Attr::OptNone))
      return;
    fn.setOperand(call, fn.operandCount(call) - 1, fn.constGlobal(target));
    context.count("globalopt.aliases-bypassed");
  }

  void scanOperands(Function &fn, Value inst) {
    for (unsigned index = 0; index < fn.operandCount(inst); ++index)
      if (GlobalId id = globalOf(fn, fn.operand(inst, index)); usages[id].isCandidate)
        follow(fn, id, {inst, index});
  }

  /// Looks at a use of the variable's address, and at all the addresses that are computed from that alone.
  void follow(Function &fn, GlobalId variable, Use root) {
    for (SmallVector<Use, 8> pending = {root}; !pending.empty();) {
      Use use = pending.pop_back_val();
      if (!forwardsPointers(fn, use.user)) {
        noteUse(fn, variable, use);
      } else if (fn.is(use.user, Op::Phi) || fn.is(use.user, Op::Select)) {
        return noteEscapes(variable);
      } else {
        for (Use next : fn.uses(use.user))
          pending.push_back(next);
      }
    }
  }

  void noteUse(Function &fn, GlobalId variable, Use use) {
    PointerUse what = findPointerUse(fn, use);
    Op op = fn.op(use.user);
    if (llvm::capturesAnyProvenance(what.captures) || (!isCall(op) && effects(fn, use.user).ordered))
      return noteEscapes(variable);
    Usage &usage = usages[variable];
    usage.isCompared |= llvm::capturesAnything(what.captures);
    usage.isPassed |= isCall(op);
    usage.isWritten |= isModSet(what.access);
    if (what.access == ModRefInfo::Mod && isErasable(fn, use.user))
      plainWrites.emplace_back(variable, &fn, use.user);
    else
      usage.isNeeded |= isModOrRefSet(what.access);
  }

  /// A pointer that is stored in a global tells a leak checker that the memory is still in use.
  static bool isErasable(const Function &fn, Value write) {
    if (fn.has(Attr::OptNone) || isCall(fn.op(write)))
      return false;
    Value stored = fn.operand(write, 1);
    return !fn.is(write, Op::Store) || !fn.type(stored).isPointer() || fn.isConstant(stored);
  }

  void eraseWrite(Function &fn, Value write) {
    eraseWithOperands(fn, write);
    context.count("globalopt.writes-erased");
  }

  Module &module;
  Context &context;
  SideTable<GlobalId, Usage> usages;
  std::vector<std::tuple<GlobalId, Function *, Value>> plainWrites;
  bool hasSecluded = false;
};

/// A function that is only ever called needs neither an address of its own nor the platform's convention.
void relaxFunctions(Module &module, Context &context) {
  DirectCalls calls(module);
  for (GlobalId id : module.globals.ids()) {
    if (!calls.areAllUses(id))
      continue;
    Global &function = module.globals[id];
    function.hasUnnamedAddress = true;
    if (function.callingConv == CConvention && !module.signatures[function.signature].isVarArg &&
        !calls.hasTailCalls(id) && !module.isGpu() && !std::exchange(function.takesFastCalls, true))
      context.count("globalopt.fast-calls");
  }
}

} // namespace

void optimizeGlobals(Module &module, Context &context, const GlobalOptions &options) {
  GlobalOptimizer(module, context).run();
  if (options.functions)
    relaxFunctions(module, context);
}

} // namespace hone
