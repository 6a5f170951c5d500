#include "transform/scalar/tail_calls.h"

#include "analysis/profile.h"
#include "ir/address.h"
#include "ir/effects.h"
#include "simplify/builder.h"
#include "simplify/term.h"
#include "transform/utils/algebra.h"
#include "transform/utils/edges.h"
#include "transform/utils/motion.h"

#include "llvm/ADT/APFloat.h"

namespace hone {

namespace {

/// How many instructions may stand between a recursive call and the return.
constexpr unsigned MaxStepsToReturn = 16;

/// Finds the calls that may see the frame: those that are given a pointer into it, and all that may run after
/// such a pointer has escaped.
class FrameUses {
public:
  void compute(const Function &fn) {
    this->fn = &fn;
    roles.reset();
    isExposed.reset();
    for (unsigned position = 0; position < fn.argumentCount(); ++position)
      if (fn.global().attributes.param(position).has(Fact::ByVal))
        notePointer(fn.argument(position));
    unsigned allocasLeft = fn.count(Op::Alloca);
    for (Block b : fn.blocks())
      for (Value inst = fn.first(b); inst && allocasLeft != 0; inst = fn.next(inst))
        if (fn.is(inst, Op::Alloca)) {
          notePointer(inst);
          --allocasLeft;
        }
    while (!pointers.empty())
      for (Use use : fn.uses(pointers.pop_back_val()))
        classify(use);
    while (!leaking.empty())
      for (Edge e : fn.outgoing(leaking.pop_back_val()))
        if (!std::exchange(isExposed[fn.target(e)], true))
          leaking.push_back(fn.target(e));
  }

  /// Whether a pointer may have escaped when the block starts.
  bool hasEscapedAt(Block b) const { return isExposed.get(b); }
  bool leaksPointer(Value inst) const { return roles.get(inst).leaks; }
  bool takesPointer(Value call) const { return roles.get(call).takesPointer; }

private:
  struct Role {
    bool isPointer : 1 = false, takesPointer : 1 = false, leaks : 1 = false;
  };

  void notePointer(Value v) {
    if (!roles[v].isPointer)
      pointers.push_back(v);
    roles[v].isPointer = true;
  }

  void classify(Use use) {
    Op op = fn->op(use.user);
    if (op == Op::PtrAdd || op == Op::Phi || op == Op::Select || op == Op::AddrSpaceCast)
      return notePointer(use.user);
    if (op == Op::ICmp || isLifetimeMarker(op) || isMemIntrinsic(op) ||
        (hasTrait(op, op_traits::Accesses) && use.index == 0))
      return;
    roles[use.user].takesPointer = true;
    if (isCall(op) && use.index < fn->callArguments(use.user).size() &&
        argumentFacts(*fn, use.user, use.index).capturesNothing())
      return;
    roles[use.user].leaks = true;
    leaking.push_back(fn->block(use.user));
  }

  const Function *fn = nullptr;
  SideTable<Value, Role> roles;
  SideTable<Block, bool> isExposed;
  SmallVector<Value, 0> pointers;
  SmallVector<Block, 0> leaking;
};

bool isAccumulation(const Function &fn, Value v) {
  Op op = fn.op(v);
  if (op == Op::FAdd || op == Op::FMul)
    return fn.flags(v).has(Regroupable);
  return op == Op::Add || op == Op::Mul || isBitwise(op) || isMinMax(op);
}

/// A recursive call after which the function only returns.
struct Recursion {
  Value call;
  Value accumulation; ///< What is returned, if that is not the call's own result.
};

/// What the function returns right after `b`: `Value()` for void. Nothing if it does anything else.
std::optional<Value> returnedAfter(const Function &fn, Block b) {
  Value end = fn.terminator(b);
  Edge last;
  if (fn.is(end, Op::Jump)) {
    last = fn.outgoing(b)[0];
    for (end = fn.first(fn.target(last)); fn.is(end, Op::LifetimeEnd);)
      end = fn.next(end);
  }
  if (!fn.is(end, Op::Return))
    return std::nullopt;
  Value result = fn.operandCount(end) != 0 ? fn.operand(end, 0) : Value();
  return last ? valueArrivingBy(fn, result, last) : result;
}

/// What follows the call stays where it is, and so comes to run before the next level of the recursion.
std::optional<Recursion> asRecursion(const Function &fn, Value call) {
  Block b = fn.block(call);
  std::optional<Value> result = returnedAfter(fn, b);
  if (!result || fn.callSite(call).hasBundles || callAttrs(fn, call).has(Attr::Convergent))
    return std::nullopt;
  Recursion recursion = {call};
  if (*result && *result != call && !fn.is(*result, Op::Poison)) {
    if (!isAccumulation(fn, *result) || !fn.hasOneUse(*result) || !fn.hasOneUse(call) ||
        fn.firstUser(call) != *result)
      return std::nullopt;
    recursion.accumulation = *result;
  } else if (fn.useCount(call) != (*result == call)) {
    return std::nullopt;
  }
  unsigned steps = 0;
  for (Value inst = fn.next(call); inst != fn.terminator(b); inst = fn.next(inst)) {
    bool isHarmless = fn.is(inst, Op::LifetimeEnd) || (isPure(fn.op(inst)) && canSpeculate(fn, inst));
    if (!isHarmless || ++steps > MaxStepsToReturn)
      return std::nullopt;
  }
  return recursion;
}

/// One frame has to serve all levels.
bool canReuseFrame(const Function &fn) {
  unsigned staticAllocas = 0;
  for (Value inst : fn.body(fn.entry()))
    staticAllocas += isStaticAlloca(fn, inst);
  return staticAllocas == fn.count(Op::Alloca) && fn.count(Op::TailCall) == 0 &&

         llvm::none_of(fn.global().attributes.params, [](const ValueFacts &p) { return p.has(Fact::ByVal); });
}

/// Has the debug records that show an argument show its phi instead.
void redirectRecords(Function &fn, ArrayRef<Value> phis) {
  for (Block b : fn.blocks().drop_front()) {
    for (Value inst : fn.body(b)) {
      SmallVector<DebugRecord, 4> records;
      for (RecordId id = fn.firstRecord(inst); id; id = fn.nextRecord(id)) {
        records.push_back(fn.resolvedRecord(id));
        fn.dropRecord(id);
      }
      for (DebugRecord &record : records) {
        for (Value &operand : record.operands)
          if (fn.is(operand, Op::Argument))
            operand = phis[fn.operation(operand).payload];
        fn.addRecord(std::move(record), inst);
      }
    }
  }
}

/// Splits the entry after its allocas.
Block makeLoopHeader(Function &fn) {
  Value start = fn.first(fn.entry());
  while (fn.is(start, Op::Alloca))
    start = fn.next(start);
  Block header = fn.splitBefore(start);
  for (Value inst : fn.body(header))
    if (fn.is(inst, Op::Alloca))
      fn.moveBefore(inst, fn.terminator(fn.entry()));
  return header;
}

/// All accumulations are of one opcode.
void turnIntoLoop(Function &fn, ArrayRef<Recursion> recursions, std::optional<Operation> accumulate) {
  Block header = makeLoopHeader(fn);
  SmallVector<Value, 8> phis;
  for (unsigned position = 0; position < fn.argumentCount(); ++position) {
    Value argument = fn.argument(position), phi = phis.emplace_back(fn.addPhi(header, fn.type(argument)));
    fn.replaceAllUses(argument, phi);
    fn.setOperand(phi, 0, argument);
  }
  Value total;
  if (accumulate) {
    // The sign of zero does not matter to a sum that may be regrouped.
    Type type = accumulate->type;
    total = fn.addPhi(header, type,
                      accumulate->op == Op::FAdd ? fn.zero(type) : neutralElement(fn, accumulate->op, type));
  }

  for (auto [call, accumulation] : recursions) {
    Edge back = fn.setJump(fn.block(call), header);
    for (auto [position, phi] : llvm::enumerate(phis))
      fn.setIncomingValue(phi, back, fn.operand(call, position));
    if (accumulation) {
      fn.replaceAllUses(call, total);
      fn.setFlags(accumulation, accumulate->flags);
    }
    if (total)
      fn.setIncomingValue(total, back, accumulation ? accumulation : total);
    fn.erase(call);
  }
  fn.removeUnreachableBlocks();
  if (total)
    for (Block b : fn.blocks())
      if (Value end = fn.terminator(b); fn.is(end, Op::Return))
        fn.setOperand(end, 0, Builder(fn, end).build(*accumulate, {total, fn.operand(end, 0)}));
  if (fn.hasRecords())
    redirectRecords(fn, phis);
  for (Value phi : phis)
    if (Value only = simplifyPhi(fn, phi))
      fn.replaceAndErase(phi, only);
}

void eliminateRecursion(Function &fn, Context &context, ArrayRef<Value> selfCalls) {
  SmallVector<Recursion, 4> recursions;
  std::optional<Operation> accumulate;
  for (Value call : selfCalls) {
    std::optional<Recursion> recursion = asRecursion(fn, call);
    if (!recursion)
      continue;
    if (Value step = recursion->accumulation) {
      if (!accumulate)
        accumulate = fn.operation(step);
      if (!fn.is(step, accumulate->op))
        continue;
      // The partial results differ from the original ones, and may overflow where those did not.
      accumulate->flags &= fn.flags(step) & FastMathFlags.without(RangeFlags);
    }
    recursions.push_back(*recursion);
    context.remark(Remark::Kind::Passed, "tailcallelim", "tailcall-recursion", fn, call,
                   [] { return "turned tail recursion into a loop"; });
  }
  context.count("tailcallelim.recursions-removed", recursions.size());
  if (recursions.empty())
    return;
  if (Profile profile(fn); profile) {
    double calls = 0;
    for (const Recursion &recursion : recursions)
      calls += profile.count(fn.block(recursion.call));
    loseEntries(fn.global(), calls);
  }
  turnIntoLoop(fn, recursions, accumulate);
}

} // namespace

void optimizeTailCalls(Function &fn, Context &context, const TailCallOptions &options) {
  auto isSelf = [&](Value v) {
    return fn.is(v, Op::Global) && fn.operation(v).globalAddress().global == fn.id();
  };
  if (fn.count(Op::Call) == 0 || (!options.markCalls && llvm::none_of(fn.constants(), isSelf)))
    return;
  // A `va_list` points into the frame, and may be kept anywhere.
  if (fn.module().signatures[fn.global().signature].isVarArg)
    return;
  FrameUses &frame = context.scratch<FrameUses>();
  frame.compute(fn);
  SmallVector<Value, 32> calls;
  for (Block b : fn.blocks()) {
    bool hasEscaped = frame.hasEscapedAt(b);
    for (Value inst : fn.body(b)) {
      hasEscaped |= frame.leaksPointer(inst);
      if (!isCall(fn.op(inst)))
        continue;
      // A longjmp comes back to this frame, and to what was stored in it after any call.
      if (callAttrs(fn, inst).has(Attr::ReturnsTwice))
        return;
      if (fn.is(inst, Op::Call) && (fn.operation(inst).tailKind() == TailKind::Tail ||
                                    (fn.operation(inst).tailKind() == TailKind::None && !hasEscaped &&
                                     !frame.takesPointer(inst) && !fn.callSite(inst).hasBundles)))
        calls.push_back(inst);
    }
  }
  SmallVector<Value, 4> selfCalls;
  for (Value call : calls) {
    if (Operation marked = fn.operation(call); options.markCalls && marked.tailKind() != TailKind::Tail) {
      marked.detail = static_cast<uint8_t>(TailKind::Tail);
      fn.reshape(call, marked, fn.operands(call));
      context.count("tailcallelim.calls-marked");
    }
    if (fn.directCallee(call) == fn.id())
      selfCalls.push_back(call);
  }
  if (!selfCalls.empty() && canReuseFrame(fn))
    eliminateRecursion(fn, context, selfCalls);
}

} // namespace hone
