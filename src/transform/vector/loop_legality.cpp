// Whether the control flow and the values of a loop allow vectors, and in which order to compute them.
#include "transform/vector/loop_plan.h"

#include "simplify/term.h"
#include "transform/utils/accesses.h"
#include "transform/utils/motion.h"
#include "transform/vector/lanes.h"

namespace hone {

using Form = LoopPlan::Form;

namespace {

/// These bound the time for a loop, and the depth of the scheduler's recursion.
constexpr unsigned MaxInstructions = 500, MaxBlocks = 24, MaxCases = 8;

Obstacle screenInstruction(const Function &fn, Value inst) {
  switch (Op op = fn.op(inst)) {
  case Op::Jump:
  case Op::Branch:
  case Op::Assume:
  case Op::ScopeDecl:
    return {};
  case Op::Switch:
    return fn.operandCount(inst) <= MaxCases + 1 && isLaneType(fn.type(fn.operand(inst, 0)))
               ? ""
               : "it has a large switch";
  case Op::Load:
  case Op::Store:
    if (!fn.access(inst).isSimple())
      return "it has a volatile or atomic access";
    if (fn.type(fn.operand(inst, 0)) == Type::pointer() && isStorableLaneType(accessedType(fn, inst)))
      return {};
    break;
  case Op::Phi:
  case Op::PtrAdd:
    if (isLaneType(fn.type(inst)))
      return {};
    break;
  default:
    if (hasVectorForm(fn, inst))
      return {};
    if (isCall(op) || isMemIntrinsic(op))
      return "it has a call";
  }
  return "an instruction has no vector form";
}

/// Follows the uses of a header's phi, to see whether all of them just accumulate.
class ReductionFinder {
public:
  ReductionFinder(const Function &fn, const Loops &forest, Loop loop, LoopPlan::Carried &carried)
      : fn(fn), forest(forest), loop(loop), carried(carried) {}

  bool find() {
    members = {carried.phi};
    carried.flags = FastMathFlags;
    for (size_t at = 0; at < members.size(); ++at)
      for (Use use : fn.uses(members[at]))
        if (!follow(members[at], use))
          return false;
    if (!isMember(carried.next) ||
        !llvm::all_of(llvm::drop_begin(members), [&](Value member) { return accumulates({fn, member}); }))
      return false;
    lacksFlags = !carried.flags.has(flagsToRegroup(carried.combiner));
    return carried.combiner != Op::None && !lacksFlags;
  }

  SmallVector<Value, 8> members;
  bool leaksPartialResult = false; ///< Something other than the total is used after the loop.
  bool lacksFlags = false;

private:
  static constexpr unsigned MaxMembers = 40;

  bool isMember(Value v) const { return llvm::is_contained(members, v); }

  bool follow(Value member, Use use) {
    Block b = fn.block(use.user);
    if (!forest.contains(loop, b)) {
      leaksPartialResult |= member != carried.next;
      return true;
    }
    if (fn.is(use.user, Op::Store))
      return member == carried.next && use.index == 1;
    if (isMember(use.user))
      return true;
    members.push_back(use.user);
    return members.size() <= MaxMembers && !(fn.is(use.user, Op::Phi) && b == fn.block(carried.phi));
  }

  bool combinesBy(Op op) {
    if (carried.combiner == Op::None)
      carried.combiner = op;
    return carried.combiner == op;
  }

  bool accumulates(Term member) {
    if (member.is(Op::Select) || member.is(Op::Phi)) {
      if (member.is(Op::Select) && isMember(member[0]))
        return false;
      return llvm::all_of(fn.operands(member).drop_front(member.is(Op::Select)), [&](Value choice) {
        if (isMember(choice))
          return true;
        if (!carried.found)
          carried.found = choice;
        return choice == carried.found && combinesBy(Op::Select);
      });
    }
    carried.flags &= member.flags();
    if (llvm::count_if(fn.operands(member), [&](Value operand) { return isMember(operand); }) != 1)
      return false;
    if (member.is(Op::Sub) || member.is(Op::FSub))
      return isMember(member[0]) && combinesBy(member.is(Op::Sub) ? Op::Add : Op::FAdd);
    if (member.is(Op::FMulAdd))
      return isMember(member[2]) && combinesBy(Op::FAdd);
    return reductionBy(member.op()) != Op::None && combinesBy(member.op());
  }

  const Function &fn;
  const Loops &forest;
  Loop loop;
  LoopPlan::Carried &carried;
};

/// Whether what a reduction has found, if anything, can be computed after the loop.
bool canRecompute(LoopPlanner &planner, LoopPlan::Carried &reduction) {
  const LoopPlan &plan = planner.plan;
  if (planner.forest.isInvariant(plan.loop, reduction.found))
    return true;
  Type type = planner.fn.type(reduction.found);
  if (!type.isInteger() || plan.mostIterations > llvm::maxUIntN(type.width()))
    return false;
  reduction.foundMotion = planner.evolution.asAffine(planner.evolution.of(reduction.found), plan.loop);
  return planner.canExpand(reduction.foundMotion.start) && planner.canExpand(reduction.foundMotion.step);
}

/// Lists what the vector loop needs, operands first. A recurrence needs its next value, so that may move up.
class Scheduler {
public:
  explicit Scheduler(LoopPlanner &planner) : fn(planner.fn), forest(planner.forest), plan(planner.plan) {}

  void need(Value v) {
    if (forest.isInvariant(plan.loop, v) || plan.stepOf(v))
      return;
    if (!started.insert(v).second) {
      foundCycle = true;
      return;
    }
    LoopPlan::Step step = {.inst = v, .op = fn.op(v), .type = fn.type(v), .flags = fn.flags(v)};
    step.form = step.op == Op::Phi                            ? needPhi(step)
                : step.op == Op::Load || step.op == Op::Store ? needAccess(step)
                                                              : needOperands(v);
    if (step.op == Op::ICmp || step.op == Op::FCmp)
      step.inputs = fn.type(fn.operand(v, 0));
    if (const LoopPlan::Carried *reduction = plan.reductionOf(v)) {
      // A sum that does not overflow may do so in another order.
      step.flags &= FastMathFlags;
      if (reduction->found && !reduction->foundMotion)
        step.type = Type::boolean(), step.flags = {};
    }
    plan.places[v] = plan.steps.size();
    plan.steps.push_back(step);
  }

  bool foundCycle = false;

private:
  void needMask(Edge e) {
    Block from = fn.source(e);
    needMask(from);
    if (splitsLanes(fn, forest, plan.loop, from))
      need(fn.operand(fn.terminator(from), 0));
  }

  void needMask(Block b) {
    if (!plan.isConditional(b) || masked.contains(b))
      return;
    for (Edge e : fn.incoming(b))
      needMask(e);
    masked.insert(b);
  }

  Form needPhi(LoopPlan::Step &step) {
    Block b = fn.block(step.inst);
    if (b != plan.header) {
      for (Edge e : fn.incoming(b)) {
        need(fn.incomingValue(step.inst, e));
        if (fn.incomingIndex(e) != 0)
          needMask(e);
      }
      return Form::Blend;
    }
    while (plan.carried[step.index].phi != step.inst)
      ++step.index;
    const LoopPlan::Carried &carried = plan.carried[step.index];
    if (carried.form == Form::Recurrence)
      need(carried.next);
    return carried.form;
  }

  Form needAccess(LoopPlan::Step &step) {
    while (plan.accesses[step.index].inst != step.inst)
      ++step.index;
    const LoopPlan::MemoryAccess &access = plan.accesses[step.index];
    if (access.pattern == LoopPlan::Pattern::Indexed)
      need(fn.operand(step.inst, 0));
    if (access.isStore)
      need(fn.operand(step.inst, 1));
    if (access.isMasked)
      needMask(fn.block(step.inst));
    return access.pattern == LoopPlan::Pattern::Invariant && !access.isStore ? Form::Uniform : Form::Memory;
  }

  Form needOperands(Value inst) {
    bool isUniform = true;
    for (Value operand : fn.operands(inst)) {
      need(operand);
      isUniform &= plan.isUniform(operand);
    }
    if (plan.isConditional(fn.block(inst)) && !canSpeculate(fn, inst)) {
      needMask(fn.block(inst));
      return Form::Wide;
    }
    return isUniform ? Form::Uniform : fn.is(inst, Op::PtrAdd) ? Form::PerLane : Form::Wide;
  }

  const Function &fn;
  const Loops &forest;
  LoopPlan &plan;
  llvm::SmallDenseSet<Value, 32> started;
  llvm::SmallDenseSet<Block, 4> masked;
};

} // namespace

const LoopPlan::Carried *LoopPlan::inductionOf(Value v) const {
  for (const Carried &each : carried)
    if (each.form == Form::Induction && (each.phi == v || each.next == v))
      return &each;
  return nullptr;
}

Obstacle LoopPlanner::screen(const Function &fn, const Loops &forest, Loop loop) {
  if (forest.blocks(loop).size() > MaxBlocks)
    return "it has too many blocks";
  unsigned size = 0;
  for (Block b : forest.blocks(loop)) {
    auto goesBack = [&](Edge e) { return forest.position(fn.source(e)) >= forest.position(b); };
    if (b != forest.header(loop) && llvm::any_of(fn.incoming(b), goesBack))
      return "its control flow is irreducible";
    for (auto list : {fn.body(b), fn.phis(b)})
      for (Value inst : list) {
        if (Obstacle obstacle = screenInstruction(fn, inst); !obstacle.empty())
          return obstacle;
        if (++size > MaxInstructions)
          return "it is too large";
      }
  }
  return {};
}

Obstacle LoopPlanner::countIterations() {
  plan.header = forest.header(plan.loop);
  plan.entry = forest.entryEdge(plan.loop);
  plan.backEdge = forest.backEdge(plan.loop);
  const TripCount &trips = evolution.tripCount(plan.loop);
  unsigned addressBits = evolution.widthOf(Type::pointer());
  if (trips.exact && evolution.width(trips.exact) <= addressBits)
    plan.backEdgesTaken = evolution.width(trips.exact) == addressBits
                              ? trips.exact
                              : evolution.extend(trips.exact, addressBits, /*isSigned=*/false, plan.loop);
  if (!canExpand(plan.backEdgesTaken))
    return "the number of iterations is not known when it starts";
  plan.mostIterations = llvm::SaturatingAdd<uint64_t>(trips.maximum, 1);
  Block latch = fn.source(plan.backEdge);
  plan.exit = trips.exits[0].edge;
  plan.mayEndMidway = trips.exits.size() > 1 || fn.source(plan.exit) != latch;
  if (plan.mayEndMidway)
    plan.reserveIterations(1);
  for (Block b : forest.blocks(plan.loop))
    if (!tree.dominates(b, latch))
      plan.conditionalBlocks.insert(b);
  return {};
}

Obstacle LoopPlanner::classifyPhis() {
  for (Value phi : fn.phis(plan.header)) {
    LoopPlan::Carried plain = {phi, fn.incomingValue(phi, plan.entry), fn.incomingValue(phi, plan.backEdge)};
    LoopPlan::Carried &carried = plan.carried.emplace_back(plain);
    Expr value = evolution.of(phi);
    if (Polynomials::Affine motion = value ? evolution.asAffine(value, plan.loop) : Polynomials::Affine();
        motion && canExpand(motion.step)) {
      carried.form = Form::Induction;
      carried.stride = motion.step;
      continue;
    }
    if (Term next(fn, carried.next); next.has(Flag::Reassociate)) {
      Value stride = next.is(Op::FSub) && next[0] == phi ? next[1] : next.otherOperand(Op::FAdd, phi);
      if (stride && forest.isInvariant(plan.loop, stride)) {
        carried.form = Form::Induction;
        carried.floatStride = stride;
        continue;
      }
    }
    ReductionFinder finder(fn, forest, plan.loop, carried);
    if (!finder.find() || !canRecompute(*this, carried)) {
      if (finder.lacksFlags)
        return "the fast-math flags do not allow regrouping a floating-point reduction";
      carried = plain;
      continue;
    }
    carried.form = Form::Reduction;
    if (finder.leaksPartialResult)
      plan.reserveIterations(1);
    for (Value member : finder.members)
      if (!plan.partialResults.try_emplace(member, plan.carried.size() - 1).second)
        return "two reductions depend on each other";
  }
  return {};
}

Obstacle LoopPlanner::schedule() {
  Scheduler scheduler(*this);
  for (const LoopPlan::MemoryAccess &access : plan.accesses)
    scheduler.need(access.inst);
  for (const LoopPlan::Carried &carried : plan.carried)
    if (carried.form != Form::Induction) {
      scheduler.need(carried.phi);
      scheduler.need(carried.next);
    }
  if (plan.exit)
    for (Value phi : fn.phis(fn.target(plan.exit)))
      if (Value result = fn.incomingValue(phi, plan.exit); !plan.inductionOf(result))
        scheduler.need(result);
  return scheduler.foundCycle ? "a value depends on its own value in the iteration before" : "";
}

} // namespace hone
