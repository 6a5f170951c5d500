#include "transform/utils/reweigh.h"

#include "transform/utils/edges.h"

namespace hone {

namespace {

/// The sum of the weights that stand for flows.
constexpr double WholeWeight = 1U << 31;

/// What `v` is the complement of, or none.
Value negatedBy(const Function &fn, Value v) {
  return fn.is(v, Op::Xor) && fn.isAllOnes(fn.operand(v, 1)) ? fn.operand(v, 0) : Value();
}

/// For an edge of a branch. A branch that nothing reaches keeps its weights.
void setFlows(Function &fn, Edge e, double taken, double notTaken) {
  taken = std::max(taken, 0.0);
  if (double total = taken + std::max(notTaken, 0.0); total != 0)
    setBranchProbability(fn, fn.source(e), fn.outgoingIndex(e) == 0 ? taken / total : 1 - taken / total);
}

} // namespace

void divertFlow(Function &fn, Profile &profile, Edge in, Edge out) {
  if (!profile)
    return;
  Block b = fn.target(in);
  double before = profile.frequency(b), moved = profile.frequency(in);
  profile.setFrequency(b, std::max(before - moved, 0.0));
  auto total = static_cast<double>(totalWeight(fn, b));
  if (!out || total == 0 || moved == 0 || moved >= before)
    return;
  double lost = std::min<double>(total * moved / before, fn.weight(out));
  SmallVector<uint64_t, 4> weights;
  for (Edge e : fn.outgoing(b))
    weights.push_back((fn.weight(e) - (e == out ? lost : 0)) / total * WholeWeight);
  if (lost < total)
    setWeights(fn, b, weights);
}

void weighHoistedTest(Function &fn, Block b, Block intoLoop, double runsPerEntry) {
  auto total = static_cast<double>(hasProfile(fn) ? totalWeight(fn, b) : 0);
  double staying = 0;
  for (Edge e : fn.outgoing(b))
    staying += fn.target(e) == intoLoop ? fn.weight(e) : 0;
  if (total == 0 || staying == 0 || staying == total)
    return;
  double leaves = std::min((total - staying) / total * runsPerEntry, 1.0);
  SmallVector<uint64_t, 4> weights;
  for (Edge e : fn.outgoing(b))
    weights.push_back(WholeWeight * fn.weight(e) *
                      (fn.target(e) == intoLoop ? (1 - leaves) / staying : leaves / (total - staying)));
  setWeights(fn, b, weights);
}

void takeOverFlow(Function &fn, Edge early, Edge late, double runsPerEntry) {
  if (!hasProfile(fn) || !hasWeights(fn, fn.source(late)))
    return;
  double taken = edgeProbability(fn, late), moved = taken / 2;
  if (std::optional<double> chance = chanceOf(fn, fn.operand(fn.terminator(fn.source(early)), 0)))
    moved = std::min(taken, fn.outgoingIndex(early) == 0 ? *chance : 1 - *chance);
  setFlows(fn, early, moved * runsPerEntry, 1 - moved * runsPerEntry);
  setFlows(fn, late, taken - moved, 1 - taken);
}

void splitFirstTest(Function &fn, const Profile &profile, Edge exit, Edge first, Edge later,
                    bool alwaysEnters) {
  double runs = profile.frequency(fn.source(exit)), entries = profile.frequency(fn.source(first));
  if (runs == 0 || entries == 0)
    return;
  double failed = profile.frequency(exit), passed = runs - failed;
  // The profile does not say how often the loop is skipped. The longer it runs, the rarer that is.
  double skipped = alwaysEnters ? 0 : entries * failed / runs * entries / std::max(passed, entries);
  setFlows(fn, first, skipped, entries - skipped);
  setFlows(fn, later, failed - skipped, passed - (entries - skipped));
}

void weighLoop(Function &fn, Edge backEdge, double iterations) { setFlows(fn, backEdge, iterations - 1, 1); }

std::optional<double> chanceOf(const Function &fn, Value condition) {
  if (fn.is(condition, Op::Freeze) && !fn.chance(condition))
    condition = fn.operand(condition, 0);
  if (std::optional<float> chance = fn.chance(condition))
    return chance;
  std::optional<float> opposite = fn.chance(negatedBy(fn, condition));
  return opposite ? std::optional(1.0 - *opposite) : std::nullopt;
}

void keepChance(Function &fn, Block b) {
  if (hasProfile(fn) && hasWeights(fn, b))
    fn.setChance(fn.operand(fn.terminator(b), 0), static_cast<float>(edgeProbability(fn, fn.outgoing(b)[0])));
}

void weighByChance(Function &fn, Block b) {
  if (std::optional<double> chance = chanceOf(fn, fn.operand(fn.terminator(b), 0)))
    setBranchProbability(fn, b, *chance);
}

} // namespace hone
