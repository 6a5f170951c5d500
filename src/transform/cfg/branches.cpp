// Rules that trade a conditional branch for a little speculation: if-conversion, and the joining of two
// conditions with a common destination.
#include "ir/effects.h"
#include "simplify/builder.h"
#include "simplify/known_bits.h"
#include "transform/cfg/cost.h"
#include "transform/cfg/simplifier.h"
#include "transform/utils/edges.h"
#include "transform/utils/motion.h"
#include "transform/utils/replace.h"
#include "transform/utils/reweigh.h"

namespace hone {

namespace {

/// What both arms of a branch together may cost to speculate, and how many selects may replace it.
constexpr unsigned ArmBudget = 4, MaxSelects = 3;
/// Both are multiplied by this where a branch is known to be unpredictable, or may diverge.
constexpr unsigned CostlyBranchFactor = 3;
/// Bounds an arm even if its instructions are free.
constexpr unsigned MaxArmLength = 16;
/// How far before a branch a store is looked for that makes a conditional one safe.
constexpr unsigned MaxStepsToStore = 8;
/// An edge that is taken this often is predicted well, and better left to the branch predictor.
constexpr double PredictableProbability = 0.99;

bool isPredictablyTaken(const Function &fn, Edge e) {
  return edgeProbability(fn, e) > PredictableProbability && !isUnpredictable(fn, fn.source(e));
}

/// The cost of running the body of `b`, without the terminator and without `exempt`, ahead of its time.
std::optional<unsigned> costOfBody(const Function &fn, Block b, unsigned budget, Value exempt = {}) {
  unsigned cost = 0, length = 0;
  for (Value inst = fn.first(b); inst != fn.terminator(b); inst = fn.next(inst)) {
    if (inst == exempt)
      continue;
    if (++length > MaxArmLength || !canSpeculateWithBlock(fn, inst))
      return std::nullopt;
    cost += speculationCost(fn, inst);
    if (cost > budget)
      return std::nullopt;
  }
  return cost;
}

void speculateBody(Function &fn, Block b, Value before) {
  while (fn.first(b) != fn.terminator(b))
    hoist(fn, fn.first(b), before, Execution::Speculative);
}

/// The store before `branch` whose value is still at the address that `store` writes; otherwise none.
Value earlierStoreToSamePlace(const Function &fn, Value store, Value branch) {
  if (!fn.is(store, Op::Store) || !fn.access(store).isSimple())
    return {};
  Value inst = fn.previous(branch);
  for (unsigned steps = 0; inst && steps < MaxStepsToStore; ++steps, inst = fn.previous(inst)) {
    if (isCall(fn.op(inst)) || effects(fn, inst).writes) {
      bool matches = fn.is(inst, Op::Store) && fn.access(inst).isSimple() &&
                     fn.operand(inst, 0) == fn.operand(store, 0) &&
                     fn.type(fn.operand(inst, 1)) == fn.type(fn.operand(store, 1));
      return matches ? inst : Value();
    }
  }
  return {};
}

/// One way from a branch to the block where both ways meet.
struct Arm {
  Block block; ///< None if the branch leads there directly.
  Edge last;
  /// A store that ends the arm, and the store before the branch that it overwrites.
  Value store, overwritten;
};

/// Makes the branch of `b` test the opposite condition, with its edges exchanged.
void invertBranch(Function &fn, Block b) {
  Value branch = fn.terminator(b), condition = fn.operand(branch, 0);
  Operation compare = fn.operation(condition);
  if (compare.op == Op::ICmp && fn.hasOneUse(condition)) {
    compare.detail = static_cast<uint8_t>(inverse(compare.intPredicate()));
    fn.reshape(condition, compare, fn.operands(condition));
  } else {
    fn.setOperand(branch, 0, Builder(fn, branch).bitwiseNot(condition));
    eraseIfDead(fn, condition);
  }
  fn.swapEdges(b);
}

} // namespace

bool CfgSimplifier::simplifyBranch(Block b) {
  Edge ifTrue = fn.outgoing(b)[0], ifFalse = fn.outgoing(b)[1];
  if (areInterchangeable(fn, ifTrue, ifFalse)) {
    jumpAlong(ifTrue);
    return applied("simplifycfg.terminators-folded");
  }
  return bypassDecidedBranch(b) || formSwitchFromCondition(b) || absorbCompareChain(b) ||
         (options.hoistCommonCode && hoistCommonCode(b)) || (options.speculate && convertToSelects(b)) ||
         foldIntoCommonDestination(b, 0) || foldIntoCommonDestination(b, 1);
}

bool CfgSimplifier::convertToSelects(Block b) {
  Arm arms[2];
  for (unsigned side : {0, 1}) {
    Block next = fn.successor(b, side);
    bool isArm = fn.is(fn.terminator(next), Op::Jump) && isExtension(next) && !fn.firstPhi(next);
    arms[side] = isArm ? Arm{next, fn.outgoing(next)[0]} : Arm{{}, fn.outgoing(b)[side]};
  }
  Block join = fn.target(arms[0].last);
  if (join != fn.target(arms[1].last))
    return false;

  Value branch = fn.terminator(b);
  unsigned factor = isUnpredictable(fn, b) || fn.module().isGpu() ? CostlyBranchFactor : 1;
  unsigned budget = ArmBudget * factor, selects = 0;
  bool isPredictable = isPredictablyTaken(fn, fn.outgoing(b)[0]) || isPredictablyTaken(fn, fn.outgoing(b)[1]);
  for (unsigned side : {0, 1}) {
    Arm &arm = arms[side];
    if (!arm.block)
      continue;
    Value last = fn.previous(fn.terminator(arm.block));
    if (!arms[1 - side].block && !isPredictable)
      arm.overwritten = earlierStoreToSamePlace(fn, last, branch);
    if (arm.overwritten) {
      arm.store = last;
      ++selects;
    }
    bool isRare = isPredictablyTaken(fn, fn.outgoing(b)[1 - side]);
    std::optional<unsigned> cost = costOfBody(fn, arm.block, isRare ? 0 : budget, arm.store);
    if (!cost)
      return false;
    budget -= *cost;
  }
  for (Value phi : fn.phis(join)) {
    Value ifTrue = fn.incomingValue(phi, arms[0].last), ifFalse = fn.incomingValue(phi, arms[1].last);
    if (fn.isUndefOrPoison(ifTrue))
      std::swap(ifTrue, ifFalse);
    if (ifTrue == ifFalse || fn.is(ifFalse, Op::Poison) ||
        (fn.is(ifFalse, Op::Undef) && isNeverPoison(fn, ifTrue)))
      continue;
    // This is the payload of an optional value. Threading the test of its tag gets rid of the phi, but would
    // leave a select behind.
    if (fn.is(ifFalse, Op::Undef) && !options.isLast())
      return false;
    // A branch that is predicted well need not wait for its condition, as a select must.
    bool isArithmetic = fn.type(phi).isBoolean() || (fn.isConstant(ifTrue) && fn.isConstant(ifFalse));
    if (++selects > MaxSelects * factor || (isPredictable && !isArithmetic))
      return false;
  }

  keepChance(fn, b);
  Builder builder(fn, branch);
  auto select = [&](Value ifTrue, Value ifFalse, Flags flags) {
    uint32_t firstNew = fn.valueLimit();
    Value result = builder.build(Operation::of(Op::Select, fn.type(ifTrue), flags),
                                 {fn.operand(branch, 0), ifTrue, ifFalse});
    if (result.index >= firstNew && fn.isInstruction(result) && isUnpredictable(fn, b))
      fn.setNotes(result, fn.notesId(branch));
    return result;
  };
  for (unsigned side : {0, 1}) {
    const Arm &arm = arms[side];
    if (arm.block)
      speculateBody(fn, arm.block, branch);
    if (arm.store) {
      Value stored = fn.operand(arm.store, 1), old = fn.operand(arm.overwritten, 1);
      fn.setOperand(arm.store, 1, side == 0 ? select(stored, old, {}) : select(old, stored, {}));
      fn.moveBefore(arm.store, branch);
      mergeInto(fn, arm.store, arm.overwritten);
    }
  }
  for (Value phi : fn.phis(join)) {
    Value ifTrue = fn.incomingValue(phi, arms[0].last), ifFalse = fn.incomingValue(phi, arms[1].last);
    if (ifTrue != ifFalse)
      fn.setIncomingValue(phi, arms[0].last, select(ifTrue, ifFalse, fn.flags(phi)));
  }
  touch(join);
  jumpAlong(fn.outgoing(b)[0]);
  if (arms[1].block)
    fn.eraseBlock(arms[1].block);
  return applied("simplifycfg.branches-made-selects");
}

/// `if (x) { if (y) A; else C; } else C;` becomes `if (x && y) A; else C;`. `side` leads to the second test.
bool CfgSimplifier::foldIntoCommonDestination(Block b, unsigned side) {
  Edge toInner = fn.outgoing(b)[side], toCommon = fn.outgoing(b)[1 - side];
  Block inner = fn.target(toInner);
  Value outerBranch = fn.terminator(b), innerBranch = fn.terminator(inner);
  if (!fn.is(innerBranch, Op::Branch) || !isExtension(inner) || fn.firstPhi(inner))
    return false;
  bool isAligned = areInterchangeable(fn, toCommon, fn.outgoing(inner)[1 - side]);
  if (!isAligned && !areInterchangeable(fn, toCommon, fn.outgoing(inner)[side]))
    return false;
  Value second = fn.operand(innerBranch, 0);
  unsigned budget = options.bonusInstructions + (fn.block(second) == inner);
  if (isPredictablyTaken(fn, toCommon) || !costOfBody(fn, inner, budget))
    return false;

  speculateBody(fn, inner, outerBranch);
  if (!isAligned)
    invertBranch(fn, inner);
  keepChance(fn, b);
  keepChance(fn, inner);
  if (hasWeights(fn, b) || hasWeights(fn, inner)) {
    double throughBoth = edgeProbability(fn, toInner) * edgeProbability(fn, fn.outgoing(inner)[side]);
    setBranchProbability(fn, inner, side == 0 ? throughBoth : 1 - throughBoth);
  }
  // A select, since the second condition may be poison where the first one decides.
  Builder builder(fn, innerBranch);
  Value first = fn.operand(outerBranch, 0);
  second = fn.operand(innerBranch, 0);
  fn.setOperand(innerBranch, 0,
                side == 0 ? builder.select(first, second, fn.constBool(false))
                          : builder.select(first, fn.constBool(true), second));
  if (profile)
    profile.setFrequency(inner, profile.frequency(b));
  jumpAlong(toInner);
  return applied("simplifycfg.conditions-joined");
}

} // namespace hone
