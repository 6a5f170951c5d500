#include "transform/scalar/dead_bits.h"

#include "simplify/term.h"
#include "transform/scalar/dce.h"

namespace hone {

namespace {

/// The bits of an integer, or of each lane. A mask only grows, so a value is visited at most 64 times.
using Mask = uint64_t;
constexpr Mask Everything = ~Mask{0};

bool fitsMask(Type type) { return type.isIntegerOrVector() && type.width() <= 64; }
Mask allBits(Type type) { return llvm::maskTrailingOnes<Mask>(type.width()); }

class DeadBits {
public:
  DeadBits(Function &fn, Context &context) : fn(fn), context(context), scratch(context.scratch<Scratch>()) {}

  void run() {
    findDemands();
    uint32_t version = fn.version();
    for (Value v : IdRange<Value>{fn.valueLimit()})
      if (isTracked(v) && fn.isUsed(v) && trim({fn, v}))
        context.count("bdce.instructions-simplified");
    if (fn.version() != version)
      eraseDeadCode(fn, context);
  }

private:
  struct Scratch {
    SideTable<Value, Mask> demanded;
    SideTable<Value, bool> isWeakened;
    SmallVector<Value, 0> open;
  };

  /// Whether it is an instruction that needs nothing of its operands but what its users need of it.
  bool isTracked(Value v) const {
    switch (fn.op(v)) {
    case Op::Trunc:
      return fitsMask(fn.type(fn.operand(v, 0)));
    case Op::Add:
    case Op::Sub:
    case Op::Mul:
    case Op::And:
    case Op::Or:
    case Op::Xor:
    case Op::Shl:
    case Op::LShr:
    case Op::AShr:
    case Op::ZExt:
    case Op::SExt:
    case Op::Select:
    case Op::Phi:
      return fitsMask(fn.type(v));
    default:
      return false;
    }
  }

  /// The bits of an operand that the `wanted` bits of a tracked instruction depend on.
  static Mask neededOf(Term inst, unsigned index, Mask wanted) {
    Mask andBelow = Everything >> std::countl_zero(wanted);
    Mask sign = Mask{1} << (inst[index].width() - 1);
    switch (inst.op()) {
    case Op::Add:
    case Op::Sub:
    case Op::Mul:
      return andBelow;
    case Op::And:
    case Op::Or: {
      if (index == 1 || !inst[1].isInt())
        return wanted;
      Mask constant = inst.rightBits().getZExtValue();
      return wanted & (inst.is(Op::And) ? constant : ~constant);
    }
    case Op::Shl:
    case Op::LShr:
    case Op::AShr: {
      unsigned by = inst.shiftBy(inst.op());
      if (index == 1 || by == 0)
        return index == 0 && inst.is(Op::Shl) ? andBelow : Everything;
      if (inst.is(Op::Shl))
        return wanted >> by;
      return wanted << by | (inst.is(Op::AShr) && wanted >= sign >> by ? sign : 0);
    }
    case Op::SExt:
      return wanted | (wanted >= sign ? sign : 0);
    case Op::Select:
      return index == 0 ? Everything : wanted;
    default:
      return wanted;
    }
  }

  void demand(Value v, Mask bits) {
    if (!isTracked(v))
      return;
    Mask &known = scratch.demanded[v];
    if (Mask more = bits & allBits(fn.type(v)) & ~known) {
      known |= more;
      scratch.open.push_back(v);
    }
  }

  void findDemands() {
    scratch.demanded.reset(fn.valueLimit());
    scratch.isWeakened.reset(fn.valueLimit());
    for (Value v : IdRange<Value>{fn.valueLimit()})
      if (fn.isInstruction(v) && !isTracked(v))
        for (Value operand : fn.operands(v))
          demand(operand, Everything);
    while (!scratch.open.empty()) {
      Term inst(fn, scratch.open.pop_back_val());
      for (unsigned index = 0; index < fn.operandCount(inst); ++index)
        if (isTracked(inst[index]))
          demand(inst[index], neededOf(inst, index, scratch.demanded[inst]));
    }
  }

  /// Bits of `v` that are not demanded are about to change. Flags speak of all bits, so those of the
  /// instructions that see the change must go.
  void weakenUsers(Value v) {
    for (scratch.open = {v}; !scratch.open.empty();) {
      for (Use use : fn.uses(scratch.open.pop_back_val())) {
        if (std::exchange(scratch.isWeakened[use.user], true))
          continue;
        fn.setFlags(use.user, {});
        if (scratch.demanded[use.user] != allBits(fn.type(use.user)))
          scratch.open.push_back(use.user);
      }
    }
  }

  /// Debug records keep to `v`, since the replacement has another value.
  bool replace(Value v, Value replacement) {
    weakenUsers(v);
    for (Use use : fn.uses(v))
      fn.setOperand(use.user, use.index, replacement);
    return true;
  }

  bool trim(Term inst) {
    Mask wanted = scratch.demanded[inst];
    if (wanted == allBits(inst.type()))
      return false;
    if (wanted == 0)
      return replace(inst, fn.zero(inst.type()));
    // x op C → x, if C changes no demanded bit
    if (inst.isByInt(Op::And) || inst.isByInt(Op::Or) || inst.isByInt(Op::Xor)) {
      Mask constant = inst.rightBits().getZExtValue();
      return (wanted & (inst.is(Op::And) ? ~constant : constant)) == 0 && replace(inst, inst[0]);
    }
    // sext x → zext x, if no copy of the sign is demanded
    if (!inst.is(Op::SExt) || wanted > allBits(inst[0].type()))
      return false;
    return replace(inst, fn.insert(Operation::of(Op::ZExt, inst.type()), {inst[0]}, inst, fn.loc(inst)));
  }

  Function &fn;
  Context &context;
  Scratch &scratch;
};

} // namespace

void removeDeadBits(Function &fn, Context &context) {
  // Only these ignore bits of an operand.
  constexpr Op Readers[] = {Op::Trunc, Op::And, Op::Or, Op::Shl, Op::LShr, Op::AShr};
  if (llvm::any_of(Readers, [&](Op op) { return fn.count(op) != 0; }))
    DeadBits(fn, context).run();
}

} // namespace hone
