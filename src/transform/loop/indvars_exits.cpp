#include "transform/loop/indvars_exits.h"

#include "ir/effects.h"
#include "simplify/compare.h"
#include "transform/loop/deletion.h"
#include "transform/loop/unroll_trial.h"
#include "transform/utils/replace.h"

namespace hone {

namespace {

/// What an expansion may cost: in any case, if it takes a test out of the loop, and if the loop can then go.
constexpr unsigned CheapCost = 4, CostToHoistTest = 12, CostToFreeLoop = 48;
/// How many users `hasLastingUse` follows, and how many uses it looks at.
constexpr unsigned MaxUsers = 16, MaxUses = 256;
/// With more exits than this, they are not compared with each other.
constexpr unsigned MaxComparedExits = 16;
/// How many exits `holdsInIterationsOf` tries.
constexpr unsigned MaxEarlierExits = 3;
/// How many parts of a condition are looked at.
constexpr unsigned MaxConditionSize = 8;
/// How many iterations of a loop without a closed form are run on constants.
constexpr unsigned MaxEvaluatedTrips = 100;

} // namespace

bool staysTrue(ScalarEvolution &evolution, Loop loop, IntPredicate p, Value v) {
  Polynomials::Affine motion = evolution.asAffine(evolution.of(v, loop), loop);
  if (isEquality(p) || !motion)
    return false;
  ConstantRange steps = evolution.range(motion.step, loop);
  return (holdsFor(p, Greater) ? steps.isAllNonNegative() : steps.isAllNegative()) &&
         evolution.neverWraps(v, loop, isSigned(p));
}

bool holdsInIterationsOf(LoopRound &round, ScalarEvolution &evolution, Loop loop, Block b,
                         llvm::function_ref<bool()> ask) {
  const TripCount &trips = evolution.tripCount(loop);
  if (!trips.bound)
    return false;
  if (ask())
    return true;
  for (auto [exit, bound] : llvm::zip(ArrayRef(trips.exits).take_front(MaxEarlierExits), trips.exitBounds))
    if (Block test = round.fn.source(exit.edge);
        bound && test != b && round.tree.dominates(test, b) && evolution.beforeIteration(loop, bound, ask))
      return true;
  return false;
}

bool hasLastingUse(const Function &fn, const Loops &forest, Loop loop, Value v) {
  SmallVector<Value, MaxUsers> reached = {v};
  for (unsigned index = 0, uses = 0; index < reached.size(); ++index) {
    uses += fn.useCount(reached[index]);
    if (uses > MaxUses)
      return true;
    for (Use use : fn.uses(reached[index])) {
      if ((loop && !forest.contains(loop, fn.block(use.user))) || llvm::is_contained(reached, use.user))
        continue;
      if (reached.size() == MaxUsers || !effects(fn, use.user).isRemovable())
        return true;
      reached.push_back(use.user);
    }
  }
  return false;
}

ExitRewriter::ExitRewriter(LoopRound &round, ScalarEvolution &evolution, Loop loop)
    : round(round), fn(round.fn), forest(round.forest), evolution(evolution), loop(loop),
      trips(evolution.tripCount(loop)), expander(fn, evolution, forest, round.tree),
      beforeLoop(fn.terminator(forest.preheader(loop))) {}

/// Past the exit if that has a block of its own, so that other exits do not pay.
Value ExitRewriter::placeFor(Edge exit) const {
  Block to = fn.target(exit);
  return fn.onlyPredecessor(to) ? fn.insertionPoint(to) : beforeLoop;
}

void ExitRewriter::rewriteValues() {
  if (!trips.bound)
    return;
  SmallVector<ExitValue, 4> found;
  bool foundAll = true;
  for (auto [edge, count] : trips.exits) {
    for (Value phi : fn.phis(fn.target(edge))) {
      Value v = fn.incomingValue(phi, edge);
      if (forest.isInvariant(loop, v))
        continue;
      Expr last = count ? evolution.valueOnExit(v, loop, edge) : Expr();
      Expander::Recipe recipe = expander.recipeFor(last, v, beforeLoop);
      foundAll &= static_cast<bool>(recipe);
      if (recipe)
        found.push_back({phi, edge, recipe});
    }
  }
  if (found.empty())
    return;
  bool isIdle = foundAll && trips.exact && hasNoEffects(fn, forest, loop);
  for (auto [phi, edge, recipe] : found) {
    Value v = fn.incomingValue(phi, edge), place = placeFor(edge);
    unsigned cost = expander.cost(recipe);
    if (isIdle ? cost > CostToFreeLoop
               : cost != 0 && (cost > CheapCost || hasLastingUse(fn, forest, loop, v)))
      continue;
    if (!expander.canExpand(recipe.offset, place))
      place = beforeLoop;
    Value last = expander.expand(recipe, place);
    if (fn.operandCount(phi) == 1)
      fn.replaceAndErase(phi, last);
    else
      fn.setIncomingValue(phi, edge, last);
    eraseIfDead(fn, v);
    round.context.count("indvars.exit-values");
  }
}

void ExitRewriter::setCondition(Edge exit, Value condition) {
  Value old = conditionOf(exit);
  fn.setOperand(fn.terminator(fn.source(exit)), 0, condition);
  eraseIfDead(fn, old);
  round.context.count("indvars.exit-tests");
}

/// Whether another exit is always taken before this one. Exits with counts are listed in the order of their
/// tests.
bool ExitRewriter::isPreempted(const TripCount::Exit &exit) {
  return trips.exits.size() <= MaxComparedExits &&
         llvm::any_of(trips.exits, [&](const TripCount::Exit &other) {
           if (&other == &exit || !other.count)
             return false;
           unsigned bits = std::max(evolution.width(exit.count), evolution.width(other.count));
           return evolution.isKnown(&other < &exit ? IntPredicate::Ule : IntPredicate::Ult,
                                    evolution.extend(other.count, bits, false, loop),
                                    evolution.extend(exit.count, bits, false, loop), loop);
         });
}

/// Visits the compares that must all come out one way for the loop to pass the exit.
void ExitRewriter::hoistTests(Edge exit) {
  Block b = fn.source(exit);
  if (!fn.is(fn.terminator(b), Op::Branch) || forest.loopOf(b) != loop ||
      !round.tree.dominates(b, forest.latch(loop)))
    return;
  bool passes = fn.outgoingIndex(exit) != 0;
  SmallVector<Use, 8> parts = {{fn.terminator(b), 0}};
  for (unsigned index = 0; index < parts.size() && index < MaxConditionSize; ++index) {
    Use use = parts[index];
    Term part(fn, fn.operand(use.user, use.index));
    if (part.is(Op::ICmp) && part[0].type().isInteger())
      testOnlyFirstIteration(use, b, passes);
    else if (part.once() && part.is(passes ? Op::And : Op::Or))
      parts.append({{part, 0}, {part, 1}});
    else if (part.once() && part.is(Op::Select) && (passes ? part[2].isZero() : part[1].isOne()))
      parts.append({{part, 0}, {part, passes ? 1U : 2U}});
  }
}

/// A compare that always gives `passes` in `b` once it has may as well test the counter's first value.
void ExitRewriter::testOnlyFirstIteration(Use use, Block b, bool passes) {
  Term compare(fn, fn.operand(use.user, use.index));
  unsigned side = forest.isInvariant(loop, compare[0]);
  IntPredicate p = side == 0 ? compare.predicate() : swapped(compare.predicate());
  Value moving = compare[side], fixed = compare[1 - side];
  if (!forest.isInvariant(loop, fixed) || isEquality(p))
    return;
  IntPredicate stays = passes ? p : inverse(p);
  Expr value = evolution.of(moving, loop), start = evolution.asAffine(value, loop).start;
  auto movesAway = [&] {
    ScalarEvolution::Extremes ends = evolution.extremes(value, loop, isSigned(p));
    return ends && start == (holdsFor(stays, Greater) ? ends.least : ends.greatest) &&
           ends.least != ends.greatest;
  };
  if (!start || (!staysTrue(evolution, loop, stays, moving) &&
                 !holdsInIterationsOf(round, evolution, loop, b, movesAway)))
    return;
  if (!expander.canExpand(start, beforeLoop) || expander.cost(start) > CheapCost)
    return;
  fn.setOperand(use.user, use.index,
                Builder(fn, beforeLoop).icmp(p, expander.expand(start, beforeLoop), fixed));
  eraseIfDead(fn, compare);
  round.context.count("indvars.exit-tests");
}

/// If the loop has no effects, an exit that carries no value out may be taken in the first iteration rather
/// than in the last. That takes bounds checks out of loops that only read.
void ExitRewriter::leaveAtOnce() {
  if (!trips.exact || !forest.isInnermost(loop) || !hasNoEffects(fn, forest, loop) ||
      llvm::any_of(forest.blocks(loop), [&](Block b) { return forest.isInIrreducibleCycle(b); }))
    return;
  for (auto [edge, count] : trips.exits) {
    // An exit must not overtake an earlier one that is taken in the same iteration.
    for (Value phi : fn.phis(fn.target(edge)))
      if (!forest.isInvariant(loop, fn.incomingValue(phi, edge)))
        return;
    if (fn.isConstant(conditionOf(edge)))
      continue;
    if (edge == trips.exits.back().edge)
      return setCondition(edge, fn.constBool(fn.outgoingIndex(edge) == 0));
    if (!expander.canExpand(trips.exact, beforeLoop) || expander.cost(trips.exact) > CostToHoistTest)
      return;
    Expr own = evolution.extend(count, evolution.width(trips.exact), false, loop);
    if (!expander.canExpand(own, beforeLoop))
      return;
    Value ours = expander.expand(own, beforeLoop), least = expander.expand(trips.exact, beforeLoop);
    IntPredicate p = fn.outgoingIndex(edge) == 0 ? IntPredicate::Eq : IntPredicate::Ne;
    setCondition(edge, Builder(fn, beforeLoop).icmp(p, ours, least));
  }
}

/// Runs a loop that only computes, if it works on constants alone.
void ExitRewriter::evaluate() {
  if (trips.exits.size() != 1 || !forest.isInnermost(loop) || forest.hasIrreducibleCycles())
    return;
  Edge exit = trips.exits[0].edge;
  if (!fn.is(fn.terminator(fn.source(exit)), Op::Branch) || fn.isConstant(conditionOf(exit)) ||
      !hasNoEffects(fn, forest, loop) || !round.tree.dominates(fn.source(exit), forest.latch(loop)))
    return;
  SmallVector<Value, 4> results;
  for (Value phi : fn.phis(fn.target(exit)))
    results.push_back(fn.incomingValue(phi, exit));
  if (!tryIterations(fn, forest, {.loop = loop}, MaxEvaluatedTrips, ~0U, results) ||
      llvm::is_contained(results, Value()))
    return;
  const Value *result = results.begin();
  for (Value phi : fn.phis(fn.target(exit)))
    fn.setIncomingValue(phi, exit, *result++);
  setCondition(exit, fn.constBool(fn.outgoingIndex(exit) == 0));
}

void ExitRewriter::simplifyTests() {
  for (const TripCount::Exit &exit : trips.exits) {
    bool leavesIfTrue = fn.outgoingIndex(exit.edge) == 0;
    if (!exit.count)
      hoistTests(exit.edge);
    else if (fn.isConstant(conditionOf(exit.edge)))
      continue;
    else if (evolution.isZero(exit.count))
      setCondition(exit.edge, fn.constBool(leavesIfTrue));
    else if (isPreempted(exit))
      setCondition(exit.edge, fn.constBool(!leavesIfTrue));
  }
  leaveAtOnce();
  evaluate();
}

void ExitRewriter::testForEquality() {
  if (trips.exits.empty())
    return;
  auto [edge, count] = trips.exits.back();
  if (!count)
    return;
  Term compare(fn, conditionOf(edge));
  if (!compare.is(Op::ICmp) || !compare.once() || !compare[0].type().isInteger())
    return;
  unsigned side = forest.isInvariant(loop, compare[0]);
  Term tested = compare[side], oldLimit = compare[1 - side];
  bool isResized = tested.is(Op::Trunc) || tested.isExtension();
  if (isEquality(compare.predicate()) && !isResized)
    return;
  Value moving = isResized ? tested[0] : tested, limit = oldLimit;
  Polynomials::Affine motion = evolution.asAffine(evolution.of(moving, loop), loop);
  std::optional<int64_t> step = motion ? evolution.asConstant(motion.step) : std::nullopt;
  if ((step != 1 && step != -1) || evolution.width(count) > evolution.width(motion.step))
    return;
  Expr last =
      evolution.add(motion.start, evolution.extend(count, evolution.width(motion.step), false, loop), *step);
  if (last != evolution.of(limit, loop)) {
    // A test against a constant such as 0 is as cheap as it gets.
    unsigned budget = isResized ? CostToHoistTest : oldLimit.isConstant() ? 0 : CheapCost;
    if (!expander.canExpand(last, beforeLoop) || expander.cost(last) > budget)
      return;
    limit = expander.expand(last, beforeLoop);
  }
  IntPredicate p = fn.outgoingIndex(edge) == 0 ? IntPredicate::Eq : IntPredicate::Ne;
  fn.reshape(compare, Operation::icmp(p, fn.type(moving)), {moving, limit});
  eraseIfDead(fn, tested);
  eraseIfDead(fn, oldLimit);
}

} // namespace hone
