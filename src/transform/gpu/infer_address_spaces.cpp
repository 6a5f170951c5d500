#include "transform/gpu/infer_address_spaces.h"

#include "ir/effects.h"
#include "simplify/builder.h"
#include "target/address_spaces.h"
#include "transform/utils/replace.h"

#include "llvm/ADT/SmallVectorExtras.h"

namespace hone {

namespace {

constexpr Type GenericPointer = Type::pointer(0);

/// What is known of a generic pointer.
struct Home {
  std::optional<GpuMemory> memory; ///< Nothing while any memory would do.
  /// Whether twins compare as the generic pointers do. A null pointer may not, nor one outside its object.
  bool keepsOrder = true;

  bool isSpecific() const { return memory && memory != GpuMemory::Generic; }
  Type pointerType() const {
    return Type::pointer(static_cast<unsigned>(memory.value_or(GpuMemory::Generic)));
  }
  void meet(Home other) {
    if (other.memory)
      memory = !memory || memory == other.memory ? other.memory : GpuMemory::Generic;
    keepsOrder &= other.keepsOrder;
  }
  bool operator==(const Home &) const = default;
};

class AddressSpaceInference {
public:
  AddressSpaceInference(Function &fn, Context &context) : fn(fn), module(fn.module()), context(context) {}

  void run() {
    for (Block b : fn.blocks()) {
      for (Value phi : fn.phis(b))
        collect(phi);
      for (Value inst : fn.body(b))
        collect(inst);
    }
    propagate();
    SmallVector<Use, 32> uses;
    for (Value user : users)
      for (unsigned index = 0; index < fn.operandCount(user); ++index)
        if (canUseTwin({user, index}))
          uses.push_back({user, index});
    context.count("infer-address-spaces.uses", uses.size());
    if (uses.empty())
      return;
    makeTwins(uses);
    for (Use use : uses)
      fn.setOperand(use.user, use.index, twinOf(fn.operand(use.user, use.index), use.user));
    eraseUnusedOriginals();
  }

private:
  /// Whether it is a generic pointer that points where some of its operands do.
  bool isDerived(Value v) const {
    return fn.type(v) == GenericPointer &&
           (fn.is(v, Op::PtrAdd) || fn.is(v, Op::Phi) || fn.is(v, Op::Select));
  }
  SmallVector<Value, 4> sourcesOf(Value derived) const {
    return llvm::filter_to_vector<4>(fn.operands(derived),
                                     [&](Value v) { return fn.type(v) == GenericPointer; });
  }

  void collect(Value inst) {
    if (isDerived(inst))
      derived.push_back(inst);
    else if (hasTrait(fn.op(inst), op_traits::Accesses) || fn.is(inst, Op::ICmp))
      users.push_back(inst);
  }

  //===--- Inference ---===//

  Home homeOf(Value pointer) const { return isDerived(pointer) ? homes.get(pointer) : homeOfRoot(pointer); }

  Home homeOfRoot(Value pointer) const {
    switch (fn.op(pointer)) {
    case Op::Undef:
    case Op::Poison:
      return {};
    case Op::AddrSpaceCast: {
      Value source = fn.operand(pointer, 0);
      return {gpuMemoryOf(module, fn.type(source)), fn.is(source, Op::Global) || fn.is(source, Op::Alloca)};
    }
    case Op::Carried:
      if (GlobalId global = castFrom(pointer).global)
        return {gpuMemoryOf(module, module.globals[global].type)};
      break;
    default:
      if (comesFromHost(pointer))
        return {GpuMemory::Global};
    }
    return {GpuMemory::Generic};
  }

  GlobalAddress castFrom(Value carried) const {
    return module.carried[fn.operation(carried).carried()].castFrom;
  }

  /// The host can name only global memory. On AMDGCN, the structs that it passes lie in constant memory.
  bool comesFromHost(Value pointer) const {
    if (fn.is(pointer, Op::Argument))
      return fn.global().isKernel && !factsOf(fn, pointer).has(Fact::ByVal) &&
             (module.triple.isAMDGCN() || module.triple.getOS() == llvm::Triple::CUDA);
    return module.triple.isAMDGCN() && fn.is(pointer, Op::Load) &&
           gpuMemoryOf(module, fn.type(fn.operand(pointer, 0))) == GpuMemory::Constant;
  }

  /// A home only ever sinks, three times at most.
  void propagate() {
    SmallVector<Value, 32> changed;
    auto lower = [&](Value pointer, Home to) {
      Home before = homes[pointer];
      to.keepsOrder &= !fn.is(pointer, Op::PtrAdd) || fn.flags(pointer).has(Flag::InBounds);
      homes[pointer].meet(to);
      if (homes[pointer] != before)
        changed.push_back(pointer);
    };
    auto settle = [&] {
      while (!changed.empty()) {
        Value source = changed.pop_back_val();
        for (Use use : fn.uses(source))
          if (isDerived(use.user))
            lower(use.user, homes.get(source));
      }
    };
    for (Value pointer : derived)
      for (Value source : sourcesOf(pointer))
        lower(pointer, homeOf(source));
    settle();
    // What is made from undef alone gets no twin, so nothing that is made from it can have one.
    for (Value pointer : derived)
      if (!homes[pointer].memory)
        lower(pointer, {GpuMemory::Generic});
    settle();
  }

  bool canUseTwin(Use use) const {
    Value pointer = fn.operand(use.user, use.index);
    if (fn.type(pointer) != GenericPointer)
      return false;
    Home home = homeOf(pointer);
    if (!home.isSpecific())
      return false;
    Op op = fn.op(use.user);
    if (op == Op::ICmp) {
      // A generic address of global memory has the same bits as its twin.
      Home other = homeOf(fn.operand(use.user, 1 - use.index));
      return home.memory == other.memory &&
             (home.memory == GpuMemory::Global || (home.keepsOrder && other.keepsOrder));
    }
    bool isSource = use.index == 1 && isMemTransfer(op);
    if (use.index != 0 && !isSource)
      return false;
    // The other memories lack some of the volatile, atomic or writing instructions.
    if (home.memory == GpuMemory::Global || home.memory == GpuMemory::Shared)
      return true;
    return fn.access(use.user).isSimple() &&
           (home.memory == GpuMemory::Private || op == Op::Load || isSource);
  }

  //===--- Rewriting ---===//

  /// Makes the twins of the derived pointers that `uses` need.
  void makeTwins(ArrayRef<Use> uses) {
    SmallVector<Value, 32> pending;
    for (Use use : uses)
      pending.push_back(fn.operand(use.user, use.index));
    markDerivedFrom(pending, isNeeded);
    llvm::erase_if(derived, [&](Value pointer) { return !isNeeded.get(pointer); });

    for (Value pointer : derived) {
      Value twin = makeTwin(pointer);
      twins[pointer] = twin;
    }
    for (Value phi : derived)
      for (unsigned index = 0; fn.is(phi, Op::Phi) && index < fn.operandCount(phi); ++index) {
        Value incoming = twinOf(fn.operand(phi, index), phi);
        fn.setOperand(twins[phi], index, incoming);
      }
  }

  /// Marks the derived ones of `pointers`, and those that they are derived from.
  void markDerivedFrom(SmallVectorImpl<Value> &pointers, SideTable<Value, bool> &marks) const {
    while (!pointers.empty())
      if (Value pointer = pointers.pop_back_val(); isDerived(pointer) && !std::exchange(marks[pointer], true))
        llvm::append_range(pointers, sourcesOf(pointer));
  }

  Value makeTwin(Value pointer) {
    Operation operation = fn.operation(pointer);
    operation.type = homes[pointer].pointerType();
    Value twin;
    if (operation.op == Op::Phi) {
      twin = fn.addPhi(fn.block(pointer), operation.type);
      fn.setLoc(twin, fn.loc(pointer));
    } else {
      SmallVector<Value, 3> operands(fn.operands(pointer));
      for (Value &operand : operands)
        if (fn.type(operand) == GenericPointer)
          operand = twinOf(operand, pointer);
      if (Type index = fn.types().indexType(operation.type);
          operation.op == Op::PtrAdd && index != fn.type(operands[1])) {
        // Only an offset within an object is certain to fit a narrower index.
        operands[1] = Builder(fn, pointer).resize(operands[1], index, Op::SExt);
        if (!operation.flags.has(Flag::InBounds))
          operation.flags = {};
      }
      twin = fn.insert(operation, operands, pointer, fn.loc(pointer));
      fn.setNotes(twin, fn.notesId(pointer));
    }
    fn.setName(twin, fn.name(pointer));
    return twin;
  }

  /// `user` matters only if `pointer` is undef, and is then a derived pointer.
  Value twinOf(Value pointer, Value user) {
    if (Value known = twins.get(pointer))
      return known;
    if (fn.isUndefOrPoison(pointer)) {
      Type type = homes[user].pointerType();
      return fn.is(pointer, Op::Undef) ? fn.undef(type) : fn.poison(type);
    }
    if (fn.is(pointer, Op::Carried))
      return fn.constGlobal(castFrom(pointer).global, castFrom(pointer).offset);
    if (fn.is(pointer, Op::AddrSpaceCast)) {
      casts.push_back(pointer);
      return twins[pointer] = fn.operand(pointer, 0);
    }
    Value before = fn.is(pointer, Op::Argument) ? fn.first(fn.entry()) : fn.next(pointer);
    Operation cast = Operation::of(Op::AddrSpaceCast, homeOfRoot(pointer).pointerType());
    Value twin = fn.insert(cast, pointer, before, fn.loc(pointer));
    return twins[pointer] = twin;
  }

  /// Those that have twins and now serve only each other, perhaps in a cycle.
  void eraseUnusedOriginals() {
    SmallVector<Value, 32> pending;
    for (Value pointer : derived)
      for (Use use : fn.uses(pointer))
        if (!isNeeded.get(use.user))
          pending.push_back(pointer);
    SideTable<Value, bool> isUsed;
    markDerivedFrom(pending, isUsed);
    for (Value pointer : llvm::reverse(derived))
      if (!isUsed.get(pointer)) {
        if (fn.isUsed(pointer))
          fn.replaceAllUses(pointer, fn.poison(GenericPointer));
        fn.erase(pointer);
      }
    for (Value cast : casts)
      eraseIfDead(fn, cast);
  }

  Function &fn;
  const Module &module;
  Context &context;
  SmallVector<Value, 32> derived, users; ///< In reverse post-order.
  SmallVector<Value, 8> casts;
  SideTable<Value, Home> homes;
  SideTable<Value, bool> isNeeded;
  SideTable<Value, Value> twins;
};

} // namespace

void inferAddressSpaces(Function &fn, Context &context) {
  if (fn.module().triple.isNVPTX() || fn.module().triple.isAMDGCN())
    AddressSpaceInference(fn, context).run();
}

} // namespace hone
