#include "transform/ipo/inline_summary.h"

#include "analysis/dominators.h"
#include "ir/address.h"
#include "ir/effects.h"
#include "simplify/simplify.h"
#include "target/free_code.h"

namespace hone {

namespace {

/// What a call costs beyond its instructions: saved registers, and all that cannot move across it.
constexpr int CallPenalty = 5 * InstructionCost;
/// The gain when a call through a pointer becomes direct.
constexpr int DirectCallBonus = 20 * InstructionCost;
/// A switch with more cases is taken to be a jump table.
constexpr int MaxComparedCases = 3;
constexpr unsigned UsualDependents = 16;

bool isTiedToItsFrame(StringRef intrinsic) {
  return intrinsic.starts_with("llvm.va_start") || intrinsic == "llvm.localescape" ||
         intrinsic == "llvm.icall.branch.funnel" || intrinsic == "llvm.gcroot" ||
         intrinsic == "llvm.experimental.convergence.entry" || intrinsic.starts_with("llvm.coro.");
}

StringRef obstacleInCall(const Function &fn, Value call) {
  if (fn.is(call, Op::TailCall))
    return "it has a musttail call";
  GlobalId target = fn.directCallee(call);
  if (target == fn.id())
    return "it is recursive";
  Attrs attrs = callAttrs(fn, call);
  if (attrs.has(Attr::ReturnsTwice))
    return "it calls a function that returns twice";
  if (attrs.has(Attr::NoDuplicate))
    return "it has a call that may not be duplicated";
  // Few intrinsics can be invoked.
  const Global &callee = fn.module().globals[target];
  if (callee.isIntrinsic && (!attrs.has(Attr::NoUnwind) || isTiedToItsFrame(callee.name)))
    return "it calls an intrinsic that is tied to its frame";
  return {};
}

int costOf(const Function &fn, Value inst) {
  switch (fn.op(inst)) {
  case Op::InsertValue: // The caller may have to move the members.
  case Op::LandingPad:  // It grows the caller's tables.
    return InstructionCost;
  case Op::Alloca:
  case Op::Jump:
  case Op::Return:
  case Op::Unreachable:
    return 0;
  case Op::ZExt:
  case Op::SExt: {
    Value source = fn.operand(inst, 0);
    bool isImplicit = fn.is(inst, Op::ZExt) && fn.type(source) == Type::integer(32);
    return isImplicit || fn.is(source, Op::Load) ? 0 : InstructionCost;
  }
  case Op::PtrAdd: {
    uint64_t scale = fn.operation(inst).scale();
    bool fitsAddressMode = fn.isConstant(fn.operand(inst, 1)) || (scale <= 8 && std::has_single_bit(scale));
    return fitsAddressMode ? 0 : InstructionCost;
  }
  case Op::ICmp: // One that only an assumption needs makes no code.
    return fn.hasOneUse(inst) && fn.is(fn.firstUser(inst), Op::Assume) ? 0 : InstructionCost;
  case Op::Switch: {
    int cases = fn.operandCount(inst) - 1;
    return (cases <= MaxComparedCases ? 2 * cases : cases + 4) * InstructionCost;
  }
  case Op::Call:
  case Op::Invoke:
  case Op::CallBr:
    return costOfCall(fn, inst);
  default:
    return isFree(fn, inst) ? 0 : InstructionCost;
  }
}

class Summarizer {
public:
  Summarizer(const Function &fn, Context &context)
      : fn(fn), context(context), traits(context.scratch<std::vector<Traits>>()) {}

  InlineSummary run() && {
    result.version = fn.version();
    traits.assign(fn.valueLimit(), {});
    result.blocks.reserve(fn.blocks().size());
    result.dependents.reserve(std::min(fn.instructionCount(), UsualDependents));
    for (unsigned position = 0; position < fn.argumentCount(); ++position) {
      Value argument = fn.argument(position);
      traits[argument.index] = {.base = fn.type(argument).isPointer() ? argument : Value(), .mayFold = true};
    }
    if (fn.has(Attr::Naked))
      result.obstacle = "it is naked";
    for (Block b : fn.blocks())
      if (result.obstacle.empty())
        visit(b);
    if (!result.obstacle.empty())
      return {.version = result.version, .obstacle = result.obstacle};
    for (InlineSummary::Dependent &dependent : result.dependents)
      if (traits[dependent.accessedArgument.index].escapes)
        dependent.accessedArgument = {};
    result.scopes = findParameterScopes(fn, context);
    return std::move(result);
  }

private:
  struct Traits {
    Value base;           ///< The argument from which it is a constant distance away.
    bool mayFold = false; ///< It is computed from arguments and constants alone.
    bool escapes = false; ///< Of an argument: SROA could not split an alloca that was passed for it.
  };

  void visit(Block b) {
    if (fn.label(b))
      result.obstacle = "the address of one of its blocks is taken";
    result.hasBranches |= fn.outgoing(b).size() > 1;
    if (fn.hasCycles())
      for (Edge e : fn.outgoing(b))
        if (fn.isBackEdge(e) && !dominators(fn, context).dominates(fn.target(e), b))
          result.isReducible = false;
    for (Value phi : fn.phis(b))
      noteEscapes(fn.operands(phi));
    int fixed = 0, dependent = 0, length = 0;
    for (Value inst : fn.body(b)) {
      noteProperties(inst);
      int cost = costOf(fn, inst);
      Value accessed = followArguments(inst);
      if (accessed || dependsOnArguments(inst)) {
        result.dependents.push_back({inst, cost, accessed});
        dependent += cost;
      } else {
        fixed += cost;
      }
      ++length;
    }
    // Instructions that make no code still take compile time, so they cannot multiply without bound.
    fixed = std::max(fixed, length / 2);
    result.blocks.push_back({fixed, static_cast<uint32_t>(result.dependents.size())});
    result.cost += fixed + dependent;
  }

  void noteProperties(Value inst) {
    result.vectorInstructions += fn.type(inst).isVector();
    if (fn.is(inst, Op::IndirectBr))
      result.obstacle = "it has an indirect branch";
    if (isStaticAlloca(fn, inst))
      result.stackBytes = llvm::SaturatingAdd(result.stackBytes, *allocaSize(fn, inst));
    else if (fn.is(inst, Op::Alloca))
      result.hasDynamicAllocas = true;
    if (!isCall(fn.op(inst)))
      return;
    if (result.obstacle.empty())
      result.obstacle = obstacleInCall(fn, inst);
    auto mayHoldVector = [&](Value v) { return fn.type(v).isVector() || fn.type(v).isAggregate(); };
    if (!fn.module().globals[fn.directCallee(inst)].isIntrinsic && !fn.is(fn.calledValue(inst), Op::Carried))
      result.passesVectors |= mayHoldVector(inst) || llvm::any_of(fn.operands(inst), mayHoldVector);
  }

  void noteEscapes(ArrayRef<Value> operands) {
    for (Value operand : operands)
      traits[traits[operand.index].base.index].escapes = true;
  }

  /// Returns the argument through which `inst` loads or stores, if any.
  Value followArguments(Value inst) {
    Op op = fn.op(inst);
    ArrayRef<Value> operands = fn.operands(inst);
    if (op == Op::PtrAdd && fn.isConstant(operands[1])) {
      traits[inst.index].base = traits[operands[0].index].base;
    } else if ((op == Op::Load || op == Op::Store) && fn.access(inst).isSimple()) {
      noteEscapes(operands.drop_front());
      return traits[operands[0].index].base;
    } else if (op != Op::ICmp && !isMemIntrinsic(op)) {
      noteEscapes(operands);
    }
    return {};
  }

  bool dependsOnArguments(Value inst) {
    Op op = fn.op(inst);
    auto mayFold = [&](Value v) { return traits[v.index].mayFold; };
    if (op == Op::Branch || op == Op::Switch)
      return mayFold(fn.operand(inst, 0));
    if (isCall(op))
      return mayFold(fn.calledValue(inst));
    if (!isPure(op) || op == Op::PtrAdd)
      return false;
    return traits[inst.index].mayFold =
               llvm::all_of(fn.operands(inst), [&](Value v) { return mayFold(v) || fn.isConstant(v); });
  }

  const Function &fn;
  Context &context;
  std::vector<Traits> &traits;
  InlineSummary result;
};

class Pricer {
public:
  Pricer(Function &caller, Value call, const Function &callee, const InlineSummary &summary)
      : caller(caller), callee(callee), summary(summary),
        isLive(summary.blocks.size(), !summary.isReducible) {
    for (unsigned position = 0; position < callee.argumentCount(); ++position)
      known[callee.argument(position)] = caller.operand(call, position);
    isLive[0] = true;
  }

  Price run(int limit) {
    Price price = {0, false};
    for (size_t index = 0; index < isLive.size() && price.cost <= limit; ++index) {
      if (!isLive[index])
        continue;
      taken = {};
      price.cost += summary.blocks[index].fixed;
      uint32_t next = index == 0 ? 0 : summary.blocks[index - 1].dependentsEnd;
      for (; next != summary.blocks[index].dependentsEnd && price.cost <= limit; ++next)
        price.cost += costOf(summary.dependents[next]);
      ArrayRef<Edge> edges = taken ? ArrayRef(taken) : callee.outgoing(callee.blocks()[index]);
      price.hasBranches |= edges.size() > 1;
      for (Edge e : edges)
        isLive[callee.orderIndex(callee.target(e)) - 1] = true;
    }
    return price;
  }

private:
  int costOf(const InlineSummary::Dependent &dependent) {
    Value inst = dependent.inst;
    Op op = callee.op(inst);
    if (isPure(op))
      return fold(inst) ? 0 : dependent.cost;
    if (isCall(op))
      return dependent.cost -
             (caller.is(known.lookup(callee.calledValue(inst)), Op::Global) ? DirectCallBonus : 0);
    if (isTerminator(op)) {
      taken = edgeTakenInCallee(callee, inst, caller, known.lookup(callee.operand(inst, 0)));
      return taken ? 0 : dependent.cost;
    }
    Value actual = known.lookup(dependent.accessedArgument);
    return actual && caller.is(stripConstantOffsets(caller, actual).base, Op::Alloca) ? 0 : dependent.cost;
  }

  bool fold(Value inst) {
    SmallVector<Value, 4> operands(callee.operands(inst));
    if (!llvm::all_of(operands, [&](Value v) { return callee.isConstant(v) || known.contains(v); }))
      return false;
    for (Value &operand : operands)
      operand = callee.isConstant(operand) ? caller.copyConstant(callee, operand) : known[operand];
    Value folded = simplify(caller, callee.operation(inst), operands);
    if (folded)
      known[inst] = folded;
    return static_cast<bool>(folded);
  }

  Function &caller;
  const Function &callee;
  const InlineSummary &summary;
  llvm::SmallDenseMap<Value, Value, 16> known; ///< The caller's values for the callee's.
  SmallVector<bool, 64> isLive;
  Edge taken; ///< The only way out of the current block, if its terminator folds.
};

} // namespace

InlineSummary summarize(const Function &fn, Context &context) { return Summarizer(fn, context).run(); }

int costOfCall(const Function &fn, Value call) {
  if (fn.module().globals[fn.directCallee(call)].isIntrinsic)
    return InstructionCost;
  bool isAsm = fn.is(fn.calledValue(call), Op::Carried);
  return fn.operandCount(call) * InstructionCost + (isAsm ? 0 : CallPenalty);
}

Price priceAt(Function &caller, Value call, const Function &callee, const InlineSummary &summary, int limit) {
  auto tellsSomething = [&](Value v) {
    return caller.isConstant(v) || caller.is(stripConstantOffsets(caller, v).base, Op::Alloca);
  };
  if (summary.dependents.empty() || llvm::none_of(caller.callArguments(call), tellsSomething))
    return {summary.cost, summary.hasBranches};
  return Pricer(caller, call, callee, summary).run(limit);
}

Edge edgeTakenInCallee(const Function &callee, Value terminator, const Function &caller, Value condition) {
  if (!caller.is(condition, Op::Int))
    return {};
  ArrayRef<Edge> edges = callee.outgoing(callee.block(terminator));
  if (callee.is(terminator, Op::Branch))
    return edges[caller.isZero(condition)];
  APInt value = caller.bits(condition);
  for (size_t index = 1; index < edges.size(); ++index)
    if (callee.bits(callee.operand(terminator, index)) == value)
      return edges[index];
  return edges[0];
}

} // namespace hone
