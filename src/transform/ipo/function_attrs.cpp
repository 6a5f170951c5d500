#include "transform/ipo/function_attrs.h"

#include "ir/address.h"
#include "ir/effects.h"
#include "simplify/known_bits.h"
#include "transform/ipo/pointer_origins.h"

#include "llvm/ADT/DenseMap.h"

namespace hone {

using llvm::CaptureComponents;
using llvm::CaptureInfo;
using llvm::IRMemLocation;

namespace {

/// How many values are looked at to show that a result is a fresh allocation.
constexpr unsigned FreshResultBudget = 32;
constexpr uint64_t AnyVariable = ~uint64_t{0};

/// Whether no exception gets past the landing pad, not even the search for a handler.
bool catchesAll(const Function &fn, Block pad) {
  Value landingPad = fn.first(pad);
  bool isCleanup = fn.operation(landingPad).detail != 0;
  return !isCleanup && llvm::any_of(fn.operands(landingPad), [&](Value clause) {
    return fn.type(clause).isAggregate() ? fn.types().memberCount(fn.type(clause)) == 0 : fn.isZero(clause);
  });
}

SmallVector<Value, 4> returnedValues(const Function &fn) {
  SmallVector<Value, 4> values;
  for (Block b : fn.blocks())
    if (fn.is(fn.terminator(b), Op::Return))
      values.push_back(fn.operand(fn.terminator(b), 0));
  return values;
}

/// Whether each result is null or an allocation that nobody else has a pointer to.
bool returnsFreshMemory(const Function &fn, SmallVector<Value, 4> pending) {
  SmallVector<Value, 8> sources, derived;
  while (!pending.empty()) {
    Value v = pending.pop_back_val();
    if (fn.isZero(v) || fn.isUndefOrPoison(v) || llvm::is_contained(sources, v))
      continue;
    sources.push_back(v);
    if (fn.is(v, Op::Phi))
      llvm::append_range(pending, fn.operands(v));
    else if (isCall(fn.op(v)) && factsOf(fn, v).has(Fact::NoAlias))
      derived.push_back(v);
    else
      return false;
    if (sources.size() > FreshResultBudget)
      return false;
  }
  for (size_t next = 0; next < derived.size(); ++next) {
    for (Use use : fn.uses(derived[next])) {
      CaptureComponents escapes = findPointerUse(fn, use).captures.getOtherComponents();
      if (llvm::capturesAnyProvenance(escapes) || derived.size() > FreshResultBudget)
        return false;
      if (forwardsPointers(fn, use.user) && !llvm::is_contained(derived, use.user))
        derived.push_back(use.user);
    }
  }
  return !derived.empty();
}

void inferResult(const Function &fn, ValueFacts &facts) {
  if (!fn.module().signatures[fn.global().signature].result.isPointer() || fn.count(Op::TailCall))
    return;
  SmallVector<Value, 4> results = returnedValues(fn);
  if (!results.empty() && llvm::all_of(results, [&](Value v) { return isKnownNonZero(fn, v); }))
    facts.flags |= Fact::NonNull;
  if (returnsFreshMemory(fn, results))
    facts.flags |= Fact::NoAlias;
}

class Inference {
public:
  Inference(Module &module, ArrayRef<GlobalId> scc, Context &context)
      : module(module), context(context), origins(context.scratch<PointerOrigins>()) {
    for (GlobalId id : scc) {
      const Global &global = module.globals[id];
      if (!global.isExact || global.attributes.has(Attr::Naked))
        continue;
      firstArguments[id] = arguments.size();
      members.push_back({id});
      arguments.resize(arguments.size() + global.body->argumentCount());
    }
  }

  void run() {
    for (Member &member : members)
      walk(member);
    memory |= passedWithin & MemoryEffects(memory.getModRef(IRMemLocation::ArgMem));
    passBackArgumentUses();
    for (const Member &member : members)
      write(member);
  }

private:
  struct Member {
    GlobalId id;
    Attrs promises = {Attr::WillReturn, Attr::NoRecurse};
  };
  struct Argument {
    ModRefInfo access = ModRefInfo::NoModRef;
    CaptureInfo captures = CaptureInfo::none();
    SmallVector<uint32_t, 1> sources; ///< The arguments that calls within the component pass for this one.
  };

  void walk(Member &member) {
    const Function &fn = *module.globals[member.id].body;
    origins.compute(fn);
    current = &member;
    firstArgument = firstArguments[member.id];
    mayHang |= !fn.has(Attr::MustProgress);
    if (fn.hasCycles())
      member.promises.set(Attr::WillReturn, false);
    if (!fn.count(Op::Return) && !fn.count(Op::TailCall))
      member.promises |= Attr::NoReturn;
    for (Block b : fn.blocks()) {
      for (Value phi : fn.phis(b))
        if (fn.type(phi).isVector())
          visitPointers(fn, phi, {});
      for (Value inst : fn.body(b))
        visit(fn, inst);
    }
  }

  void visit(const Function &fn, Value inst) {
    Op op = fn.op(inst);
    if (isCall(op))
      return visitCall(fn, inst);
    visitPointers(fn, inst, {});
    if (isPure(op))
      return;
    Effects what = effects(fn, inst);
    if (what.mayUnwind)
      shared.set(Attr::NoUnwind, false);
    if (what.mayNotReturn)
      current->promises.set(Attr::WillReturn, false);
    if (!what.ordered)
      return;
    shared.set(Attr::NoSync, false);
    if (op == Op::Opaque || llvm::isStrongerThanMonotonic(fn.access(inst).atomicOrdering()) ||
        fn.access(inst).failureOrdering > static_cast<unsigned>(llvm::AtomicOrdering::Monotonic)) {
      memory = MemoryEffects::unknown(); // What other threads do becomes visible here.
      noteSecluded(AnyVariable, ModRefInfo::ModRef);
      return;
    }
    if (fn.access(inst).isVolatile)
      memory |= MemoryEffects::inaccessibleMemOnly();
    for (const PointerUse &use : uses)
      if (isModOrRefSet(use.access)) {
        memory |= effectsThrough(fn, fn.operand(inst, use.operand), ModRefInfo::ModRef);
        noteSecluded(secludedBehind(fn, fn.operand(inst, use.operand)), ModRefInfo::ModRef);
      }
  }

  void visitCall(const Function &fn, Value call) {
    Attrs attrs = callAttrs(fn, call);
    GlobalId callee = fn.directCallee(call);
    if (effects(fn, call).mayNotReturn)
      current->promises.set(Attr::WillReturn, false);
    bool cannotCallBack = module.globals[callee].attributes.has(Attr::NoRecurse) ||
                          (module.globals[callee].isDeclaration && attrs.has(Attr::NoCallback));
    if (!cannotCallBack || callee == fn.id())
      current->promises.set(Attr::NoRecurse, false);
    bool isWithin = firstArguments.contains(callee) && !fn.callSite(call).hasBundles;
    visitPointers(fn, call, isWithin ? callee : GlobalId());
    if (isWithin)
      return;
    mayHang |= !attrs.has(Attr::WillReturn);

    MemoryEffects touched = callMemory(fn, call);
    if (touched.onlyReadsMemory() && effects(fn, call).writes) // Volatile inline asm.
      touched |= MemoryEffects::inaccessibleMemOnly();
    const Global &summary = module.globals[fn.callSite(call).hasBundles ? GlobalId() : callee];
    noteSecluded(summary.secludedReads, touched.getModRef(IRMemLocation::Other) & ModRefInfo::Ref);
    noteSecluded(summary.secludedWrites, touched.getModRef(IRMemLocation::Other) & ModRefInfo::Mod);
    // Other memory includes that of arguments which have escaped.
    memory |= touched.getWithoutLoc(IRMemLocation::ArgMem) |
              MemoryEffects::argMemOnly(touched.getModRef(IRMemLocation::Other));
    if (touched.onlyReadsMemory())
      attrs |= Attr::NoFree;
    if (touched.doesNotAccessMemory() && !attrs.has(Attr::Convergent))
      attrs |= Attr::NoSync;
    if (fn.is(call, Op::Invoke) && catchesAll(fn, fn.successor(fn.block(call), 1)))
      attrs |= Attr::NoUnwind;
    shared &= attrs;
  }

  void noteSecluded(uint64_t variables, ModRefInfo access) {
    secludedReads |= isRefSet(access) ? variables : 0;
    secludedWrites |= isModSet(access) ? variables : 0;
  }

  /// The secluded variables that `pointer` may point into.
  uint64_t secludedBehind(const Function &fn, Value pointer) const {
    if (!(origins[pointer] & origin::Global))
      return 0;
    Operation object = fn.operation(underlyingObject(fn, pointer));
    if (object.op != Op::Global)
      return AnyVariable;
    GlobalId variable = object.globalAddress().global;
    return module.globals[variable].isSecluded ? secludedBit(variable) : 0;
  }

  static MemoryEffects effectsOn(Origins from, ModRefInfo access) {
    MemoryEffects result = MemoryEffects::none();
    if (from & (origin::AnyArgument | origin::Unknown))
      result |= MemoryEffects::argMemOnly(access);
    if (from & (origin::Global | origin::Unknown))
      result |= MemoryEffects::otherMemOnly(access) | MemoryEffects::errnoMemOnly(access);
    return result;
  }

  MemoryEffects effectsThrough(const Function &fn, Value pointer, ModRefInfo access) const {
    if (origins[pointer] == origin::Global) {
      Operation object = fn.operation(underlyingObject(fn, pointer));
      if (object.op == Op::Global && module.globals[object.globalAddress().global].isConstant)
        return MemoryEffects::none();
    }
    return effectsOn(origins[pointer], access);
  }

  /// `member` is the function of the component that `inst` calls, if any.
  void visitPointers(const Function &fn, Value inst, GlobalId member) {
    findPointerUses(fn, inst, uses);
    for (const PointerUse &use : uses) {
      Value pointer = fn.operand(inst, use.operand);
      bool isPassedWithin =
          member && fn.type(pointer).isPointer() &&
          use.operand < std::min(module.globals[member].body->argumentCount(), origin::MaxArguments) &&
          !argumentFacts(fn, inst, use.operand).has(Fact::ByVal);
      (isPassedWithin ? passedWithin : memory) |= effectsThrough(fn, pointer, use.access);
      noteSecluded(secludedBehind(fn, pointer), use.access);
      for (Origins left = origins[pointer] & origin::AnyArgument; left; left &= left - 1) {
        uint32_t index = firstArgument + std::countr_zero(left);
        if (isPassedWithin) {
          arguments[firstArguments[member] + use.operand].sources.push_back(index);
        } else {
          arguments[index].access |= use.access;
          arguments[index].captures |= widened(fn, pointer, use.captures);
        }
      }
    }
  }

  /// Whether a pointer at some distance from an argument is null tells more than whether the argument is.
  static CaptureInfo widened(const Function &fn, Value pointer, CaptureInfo captures) {
    if (llvm::capturesAddressIsNullOnly(captures.getOtherComponents()) && !fn.is(pointer, Op::Argument))
      captures |= CaptureInfo(CaptureComponents::Address);
    return captures;
  }

  void passBackArgumentUses() {
    SmallVector<uint32_t, 8> pending;
    for (uint32_t index = 0; index < arguments.size(); ++index)
      if (!arguments[index].sources.empty())
        pending.push_back(index);
    while (!pending.empty()) {
      const Argument &passed = arguments[pending.pop_back_val()];
      CaptureComponents captured = passed.captures;
      if (llvm::capturesAddress(captured))
        captured |= CaptureComponents::Address;
      for (uint32_t index : passed.sources) {
        Argument &source = arguments[index];
        auto before = std::pair(source.access, source.captures);
        source.access |= passed.access;
        source.captures |= captured;
        if (before != std::pair(source.access, source.captures))
          pending.push_back(index);
      }
    }
  }

  static ValueFacts factsFrom(const Argument &argument) {
    ValueFacts facts = {.access = argument.access, .captures = argument.captures};
    // A copy that has escaped may be used for whatever its provenance allows.
    CaptureComponents escaped = argument.captures.getOtherComponents();
    if (llvm::capturesAnyProvenance(escaped))
      facts.access |= llvm::capturesFullProvenance(escaped) ? ModRefInfo::ModRef : ModRefInfo::Ref;
    return facts;
  }

  void write(const Member &member) {
    Global &global = module.globals[member.id];
    const Function &fn = *global.body;
    Attributes &attributes = global.attributes;
    auto before = std::tuple(attributes.flags, attributes.memory, attributes.result);
    attributes.memory &= memory;
    global.secludedReads = secludedReads;
    global.secludedWrites = secludedWrites;
    attributes.flags |= shared | member.promises;
    if (!mayHang && attributes.memory.onlyReadsMemory() && !attributes.has(Attr::NoReturn))
      attributes.flags |= Attr::WillReturn;
    if (attributes.has(Attr::WillReturn))
      attributes.flags |= Attr::MustProgress;
    inferResult(fn, attributes.result);
    bool changed = before != std::tuple(attributes.flags, attributes.memory, attributes.result);

    for (unsigned position = 0; position < std::min(fn.argumentCount(), origin::MaxArguments); ++position) {
      if (!fn.type(fn.argument(position)).isPointer())
        continue;
      ValueFacts facts = attributes.param(position);
      facts.add(factsFrom(arguments[firstArguments[member.id] + position]));
      // No later pass may invent a store.
      if (!isModSet(facts.access & attributes.memory.getModRef(IRMemLocation::ArgMem)))
        facts.flags.set(Fact::Writable, false);
      if (facts != attributes.param(position)) {
        attributes.editParam(position) = facts;
        changed = true;
      }
    }
    context.count("function-attrs.functions", changed);
    global.attributesChanged |= changed;
  }

  Module &module;
  Context &context;
  PointerOrigins &origins;
  SmallVector<Member, 1> members;
  llvm::SmallDenseMap<GlobalId, uint32_t, 4> firstArguments; ///< Each member's, in `arguments`.
  SmallVector<Argument, 8> arguments;
  Attrs shared = {Attr::NoUnwind, Attr::NoSync, Attr::NoFree};
  MemoryEffects memory = MemoryEffects::none();
  /// What is touched in addition if the members touch the memory of their arguments.
  MemoryEffects passedWithin = MemoryEffects::none();
  uint64_t secludedReads = 0, secludedWrites = 0;
  /// Whether a member or a callee may spin for ever. `mustprogress` says nothing of a function's callees.
  bool mayHang = false;
  Member *current = nullptr;
  uint32_t firstArgument = 0;
  SmallVector<PointerUse, 4> uses;
};

} // namespace

void inferAttributes(Module &module, ArrayRef<GlobalId> scc, Context &context) {
  Inference(module, scc, context).run();
}

} // namespace hone
