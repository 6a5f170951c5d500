// Prices a plan at each number of lanes, and chooses the shapes of the vector loops.
#include "transform/vector/loop_plan.h"

#include "simplify/term.h"
#include "transform/utils/edges.h"
#include "transform/vector/lanes.h"

namespace hone {

using Form = LoopPlan::Form;
using Pattern = LoopPlan::Pattern;

namespace {

/// How often a loop is taken to run if nothing says.
constexpr uint64_t UsualIterations = 256;
/// Vectors must bring the cost down to this share, since they cost code and the tables are rough. More lanes
/// must beat fewer by the same margin.
constexpr double RequiredShare = 0.88;
constexpr unsigned MaxChecks = 16, MaxForcedChecks = 128, CheckCost = 4, SetUpCost = 4;
/// What an iteration pays for the counter, given unrolling, and for each further branch.
constexpr double CounterCost = 0.25, BranchCost = 1.5;
/// A loop cheaper than this is interleaved, to spread its overhead.
constexpr unsigned SmallLoopCost = 20;
/// A load stalls if it straddles stores from the last few vector iterations.
constexpr unsigned StallCost = 12, IterationsInFlight = 8;
/// From so many iterations at once, what is left over gets a vector loop of its own.
constexpr unsigned EpilogueThreshold = 16;

class Pricer {
public:
  Pricer(const LoopPlanner &planner, unsigned lanes)
      : fn(planner.fn), costs(planner.costs), plan(planner.plan), lanes(lanes) {}

  /// Of one iteration of the vector loop, without its counter.
  unsigned total() {
    unsigned sum = plan.conditionalBlocks.size() * costs.registersFor(wide(Type::boolean()));
    for (const LoopPlan::Step &step : plan.steps)
      sum += price(step);
    for (unsigned distance : plan.reloadDistances)
      if (distance % lanes != 0 && distance / lanes < IterationsInFlight)
        sum += StallCost;
    return sum;
  }

private:
  Type wide(Type element) const { return Type::vector(element, lanes); }
  Type laneType(Value v) const { return plan.stepOf(v) ? plan.stepOf(v)->type : fn.type(v); }

  /// Of getting `v` as a vector of `element`. A conversion is paid for once.
  unsigned asVector(Value v, Type element) {
    if (plan.isUniform(v) || !converted.insert({v, element.raw()}).second)
      return 0;
    const LoopPlan::Step &step = *plan.stepOf(v);
    if (step.hasScalarLanes())
      return lanes + costs.eachLane(wide(element));
    if (step.type == element)
      return 0;
    return costs.cast(element.width() < step.type.width() ? Op::Trunc : step.extension, wide(step.type),
                      wide(element));
  }

  unsigned asScalars(Value v) {
    if (plan.isUniform(v) || plan.stepOf(v)->hasScalarLanes() || !converted.insert({v, 0}).second)
      return 0;
    return costs.eachLane(wide(laneType(v)));
  }

  unsigned price(const LoopPlan::Step &step) {
    unsigned sum = 0;
    switch (step.form) {
    case Form::Uniform:
    case Form::Reduction:
      return 0;
    case Form::Induction:
      return step.hasScalarLanes() ? 0 : costs.registersFor(wide(step.type));
    case Form::Recurrence:
      return 2 * costs.registersFor(wide(step.type)) + asVector(plan.carried[step.index].next, step.type);
    case Form::PerLane:
      return asScalars(fn.operand(step.inst, 0)) + asScalars(fn.operand(step.inst, 1));
    case Form::Blend:
      for (Value incoming : fn.operands(step.inst))
        sum += asVector(incoming, step.type);
      return sum + (fn.operandCount(step.inst) - 1) * costs.lanewise(Op::Select, wide(step.type));
    case Form::Memory:
      return priceAccess(plan.accesses[step.index]);
    case Form::Wide:
      return priceWide(step);
    }
    return 0;
  }

  unsigned priceWide(const LoopPlan::Step &step) {
    Term inst(fn, step.inst);
    if (isCast(step.op)) {
      if (inst.is(Op::Trunc) || inst.isExtension()) {
        Type from = laneType(inst[0]);
        return costs.cast(step.type.width() < from.width() ? Op::Trunc : step.op, wide(from),
                          wide(step.type));
      }
      return asVector(inst[0], inst[0].type()) + costs.cast(step.op, wide(inst[0].type()), wide(step.type));
    }
    auto isShort = [&](Term v) { return v.isInt() ? v.bits().isSignedIntN(16) : laneType(v).width() <= 16; };
    if (inst.is(Op::Mul) && step.type == Type::integer(32) && isShort(inst[0]) && isShort(inst[1]))
      return costs.wideningMultiply(wide(step.type));
    Type computed = step.inputs.isVoid() ? step.type : step.inputs;
    unsigned sum = 0;
    for (unsigned index = inst.is(Op::Select); index < fn.operandCount(inst); ++index)
      sum += asVector(inst[index], computed);
    Value last = fn.operands(inst).back();
    OperandKind kind = fn.isConstant(last)    ? kindOfConstant(fn, last)
                       : plan.isUniform(last) ? OperandKind::Uniform
                                              : OperandKind::Varying;
    return sum + costs.lanewise(step.op, wide(computed), kind);
  }

  unsigned priceAccess(const LoopPlan::MemoryAccess &access) {
    Type vector = wide(access.type);
    Value stored = access.isStore ? fn.operand(access.inst, 1) : Value();
    if (access.pattern == Pattern::Invariant)
      return 0;
    if (access.pattern != Pattern::Contiguous)
      return lanes + (stored ? asScalars(stored) : costs.eachLane(vector)) +
             (access.pattern == Pattern::Indexed ? asScalars(fn.operand(access.inst, 0)) : 0);
    const LoopPlan::Group &group = plan.groups[access.group];
    unsigned sum = stored ? asVector(stored, access.type) : 0;
    if (group.factor > 1)
      sum += costs.interleave(vector, group.factor, access.isStore);
    else if (group.isReversed && !(stored && plan.isUniform(stored)))
      sum += costs.shuffle(vector);
    if (access.isMasked)
      return sum + costs.maskedAccess(vector, access.isStore);
    bool paysForGroup = plan.accesses[group.members[0]].inst == access.inst;
    return sum + (paysForGroup ? costs.access(Type::vector(access.type, lanes * group.factor)) : 0);
  }

  const Function &fn;
  const Costs &costs;
  const LoopPlan &plan;
  unsigned lanes;
  llvm::SmallDenseSet<std::pair<Value, uint32_t>, 32> converted;
};

class ShapeChooser {
public:
  explicit ShapeChooser(LoopPlanner &planner)
      : planner(planner), fn(planner.fn), costs(planner.costs), plan(planner.plan) {
    // What is no step, strength reduction and unrolling would mostly remove from the scalar loop too.
    for (const LoopPlan::Step &step : plan.steps)
      scalarCost += step.form == Form::Induction
                        ? 1
                        : costs.ofScalar(step.inst) * (plan.isConditional(fn.block(step.inst)) ? 0.5 : 1);
    for (Block b : planner.forest.blocks(plan.loop))
      if (fn.outgoing(b).size() > 1 && b != fn.source(plan.backEdge))
        scalarCost += BranchCost;
    if (Block latch = fn.source(plan.backEdge); hasWeights(fn, latch) && fn.outgoing(latch).size() > 1)
      plan.profiledIterations = 1 / std::max(1 - edgeProbability(fn, plan.backEdge), 1e-6) + 0.5;
    isCountKnown = planner.evolution.asConstant(plan.backEdgesTaken).has_value();
    expected = std::min(plan.mostIterations,
                        isCountKnown ? UINT32_MAX : plan.profiledIterations.value_or(UsualIterations));
    checkCost = CheckCost * (plan.checks.size() + plan.overlapChecks);
  }

  Obstacle choose(ShapeRequest request) {
    uint64_t limit = std::min<uint64_t>(plan.safeIterations, vectorizable(plan.mostIterations));
    if (limit < 2)
      return "it runs too few iterations";
    if (plan.checks.size() + plan.overlapChecks > (request.isForced ? MaxForcedChecks : MaxChecks))
      return "it needs too many checks for overlap";
    limit = llvm::bit_floor(limit);
    unsigned lanes =
        request.lanes ? std::min<uint64_t>(request.lanes, limit) : bestLanes(limit, request.isForced);
    if (lanes == 0)
      return "vectors would not be faster";
    unsigned cost = Pricer(planner, lanes).total();
    unsigned parts =
        std::min<uint64_t>(request.parts ? request.parts : bestParts(lanes, cost), limit / lanes);
    plan.shapes = {{lanes, parts}};
    if (!request.lanes)
      addEpilogue();
    plan.fewestIterations = plan.shapes.back().iterations();
    if (!request.isForced)
      plan.fewestIterations =
          std::max<uint64_t>(plan.fewestIterations, checkCost / (scalarCost - double(cost) / lanes));
    return {};
  }

private:
  uint64_t vectorizable(uint64_t iterations) const {
    return iterations - std::min<uint64_t>(iterations, plan.reservedIterations);
  }

  /// The bits of the narrowest and of the widest lanes.
  std::pair<unsigned, unsigned> laneWidths() const {
    unsigned narrowest = 64, widest = 8;
    for (const LoopPlan::Step &step : plan.steps) {
      Type type = step.form == Form::Memory ? plan.accesses[step.index].type : step.type;
      if (step.form == Form::Uniform || step.form == Form::PerLane || type.isBoolean())
        continue;
      unsigned bits = fn.types().bitSize(type);
      narrowest = std::min(narrowest, bits);
      widest = std::max(widest, bits);
    }
    return {narrowest, widest};
  }

  /// How many registers the phis take.
  unsigned carriedRegisters(unsigned lanes) const {
    unsigned registers = 0;
    for (const LoopPlan::Step &step : plan.steps)
      if (step.form >= Form::Induction)
        registers += costs.registersFor(Type::vector(step.type, lanes));
    return registers;
  }

  unsigned reductionCost(unsigned lanes) const {
    unsigned sum = 0;
    for (const LoopPlan::Carried &carried : plan.carried)
      if (carried.form == Form::Reduction)
        sum += costs.reduce(carried.combiner, Type::vector(plan.stepOf(carried.phi)->type, lanes));
    return sum;
  }

  /// 0 if scalars are best.
  unsigned bestLanes(uint64_t limit, bool isForced) const {
    auto [narrowest, widest] = laneWidths();
    // Up to a register of the narrowest lanes, as long as the widest take no more than four.
    unsigned bits = costs.registerBits();
    limit = std::min<uint64_t>({limit, bits / narrowest, 4 * bits / widest});
    unsigned best = 0;
    double lowest = isForced ? std::numeric_limits<double>::max() : scalarCost * expected;
    for (unsigned lanes = std::max<unsigned>(2, std::min<uint64_t>(limit, bits / widest) / 4); lanes <= limit;
         lanes *= 2) {
      if (best != 0 && carriedRegisters(lanes) > costs.registerCount() / 2)
        break;
      uint64_t rounds = vectorizable(expected) / lanes;
      // An unknown count leaves half a vector over, unless an epilogue takes most of that.
      double leftOver =
          isCountKnown || expected < UsualIterations ? expected - rounds * lanes : std::min(lanes, 8U) / 2;
      double total = double(rounds) * (Pricer(planner, lanes).total() + CounterCost) + leftOver * scalarCost +
                     checkCost + reductionCost(lanes) + (isCountKnown ? 0 : SetUpCost);
      if (total < lowest * RequiredShare)
        best = lanes, lowest = total;
    }
    return best;
  }

  unsigned bestParts(unsigned lanes, unsigned cost) const {
    unsigned parts = costs.maxInterleave();
    // Reductions wait for their own results, so they gain however large the loop is.
    if (plan.partialResults.empty() || cost > 2 * SmallLoopCost)
      parts = std::min(parts, std::max(SmallLoopCost / std::max(cost, 1U), 1U));
    parts = std::min(parts, costs.registerCount() / 2 / std::max(carriedRegisters(lanes), 1U));
    parts = std::min<uint64_t>(parts, expected / lanes / (isCountKnown && expected % lanes == 0 ? 1 : 2));
    return std::max(llvm::bit_floor(parts), 1U);
  }

  void addEpilogue() {
    LoopPlan::Shape main = plan.shapes[0];
    if (main.iterations() < EpilogueThreshold)
      return;
    unsigned lanes = std::min({main.lanes, main.iterations() / (main.iterations() < 64 ? 4 : 8), 16U});
    if (isCountKnown && vectorizable(expected) % main.iterations() < lanes)
      return;
    if (Pricer(planner, lanes).total() + 1 < scalarCost * lanes * RequiredShare)
      plan.shapes.push_back({lanes, 1});
  }

  const LoopPlanner &planner;
  const Function &fn;
  const Costs &costs;
  LoopPlan &plan;
  double scalarCost = CounterCost; ///< Of one iteration.
  uint64_t expected;
  bool isCountKnown;
  unsigned checkCost;
};

/// Whether several stores that would go lane by lane lie side by side within one iteration.
bool storesRunOfNeighbours(const LoopPlan &plan) {
  auto stores = llvm::make_filter_range(plan.accesses, [](const LoopPlan::MemoryAccess &access) {
    return access.isStore && access.pattern == Pattern::Strided;
  });
  return llvm::count_if(stores, [&](const LoopPlan::MemoryAccess &store) {
           return llvm::any_of(stores, [&](const LoopPlan::MemoryAccess &next) {
             return next.stream == store.stream && next.offset == store.offset + store.size;
           });
         }) >= 3;
}

} // namespace

Obstacle LoopPlanner::chooseShapes(ShapeRequest request) {
  bool usesVectors = !plan.groups.empty() || llvm::any_of(plan.steps, [](const LoopPlan::Step &step) {
    return step.form == Form::Wide || step.form == Form::Blend;
  });
  if (!usesVectors)
    return "nothing in it would become a vector";
  if (!request.isForced && storesRunOfNeighbours(plan))
    return "its stores suit the SLP vectorizer better";
  return ShapeChooser(*this).choose(request);
}

} // namespace hone
