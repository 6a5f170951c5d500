#include "analysis/profile.h"

#include "llvm/ADT/MapVector.h"

#include <atomic>
#include <cmath>

namespace hone {

namespace {

/// Beyond these, which only deep nests and tangles reach, flow is taken to leave the function.
constexpr size_t MaxWaysBack = 32, StepsPerEdge = 64;
/// How often a loop is taken to run that the profile has never seen left.
constexpr double EndlessIterations = 4096;
constexpr double MaxFrequency = 1e18;
/// Beyond this many edges of a block, a question about one of them takes all to be equally likely.
constexpr size_t MaxSummedEdges = 1024;
/// How many edges are looked at to find what flows into a new block.
constexpr unsigned MaxInflowSteps = 256;

/// The probability of each outgoing edge. Without weights, those that throw or end the program have none.
SmallVector<double, 4> sharesOf(const Function &fn, Block b) {
  ArrayRef<Edge> edges = fn.outgoing(b);
  SmallVector<double, 4> shares;
  auto shareBy = [&](auto weigh) {
    shares.clear();
    double total = 0;
    for (Edge e : edges)
      total += shares.emplace_back(weigh(e));
    for (double &share : shares)
      share /= std::max(total, 1.0);
    return total != 0;
  };
  auto isOrdinary = [&](Edge e) {
    return !fn.isLandingPad(fn.target(e)) && !fn.is(fn.terminator(fn.target(e)), Op::Unreachable);
  };
  if (!(fn.hasWeights(b) && shareBy([&](Edge e) { return fn.weight(e); })) && !shareBy(isOrdinary))
    shareBy([](Edge) { return 1; });
  return shares;
}

/// States are the positions in reverse post-order, from 1. State 0 is outside the function.
class Chain {
public:
  explicit Chain(const Function &fn)
      : states(fn.blocks().size() + 1), stepsLeft(StepsPerEdge * fn.edgeLimit()) {
    for (Block b : fn.blocks()) {
      if (fn.outgoing(b).empty())
        add(fn.orderIndex(b), 0, 1);
      for (auto [e, share] : llvm::zip_equal(fn.outgoing(b), sharesOf(fn, b)))
        add(fn.orderIndex(b), fn.orderIndex(fn.target(e)), share);
    }
  }

  /// How often each state is visited.
  SmallVector<double, 16> solve() {
    for (uint32_t state = states.size() - 1; state != 0; --state)
      eliminate(state);
    SmallVector<double, 16> visits(states.size());
    visits[1] = 1;
    for (uint32_t state = 2; state < states.size(); ++state) {
      for (auto [from, probability] : states[state].waysIn)
        visits[state] += visits[from] * probability;
      visits[state] = std::min(visits[state] / states[state].leaves, MaxFrequency);
    }
    return visits;
  }

private:
  struct State {
    /// Transitions from earlier states, and to earlier states. One to itself is left out.
    llvm::SmallMapVector<uint32_t, double, 2> waysIn, waysBack;
    double leaves = 0; ///< The probability of going back to an earlier state before coming here again.
  };

  void add(uint32_t from, uint32_t to, double probability) {
    if (probability == 0 || from == to)
      return;
    if (to > from) {
      states[to].waysIn[from] += probability;
      return;
    }
    auto &ways = states[from].waysBack;
    ways[ways.size() < MaxWaysBack || ways.contains(to) ? to : 0] += probability;
  }

  /// Gives the ways through the last state that is left to the states before it.
  void eliminate(uint32_t index) {
    State &state = states[index];
    for (auto [to, probability] : state.waysBack)
      state.leaves += probability;
    size_t steps = state.waysIn.size() * state.waysBack.size();
    if (state.leaves == 0 || steps > stepsLeft) {
      state.leaves = state.leaves != 0 ? state.leaves : 1 / EndlessIterations;
      state.waysBack.clear();
      state.waysBack[0] = state.leaves;
    }
    stepsLeft -= std::min(steps, stepsLeft);
    for (auto [from, arrives] : state.waysIn)
      for (auto [to, departs] : state.waysBack)
        add(from, to, arrives * departs / state.leaves);
  }

  std::vector<State> states;
  size_t stepsLeft;
};

} // namespace

uint64_t entryCount(const Function &fn) {
  uint64_t recorded = fn.global().entryCount.value_or(0);
  return recorded - std::min(recorded, fn.global().lostEntries);
}

void loseEntries(const Global &function, double calls) {
  // Whole numbers add up to the same in any order.
  if (function.entryCount)
    std::atomic_ref(function.lostEntries) += std::llround(std::min(calls, MaxFrequency));
}

void Profile::compute() {
  SmallVector<double, 16> visits = Chain(*fn).solve();
  frequencies.reset(fn->blockLimit());
  for (Block b : fn->blocks())
    frequencies[b] = visits[fn->orderIndex(b)];
}

double Profile::share(Edge e) const {
  size_t ways = fn->outgoing(fn->source(e)).size();
  return ways > MaxSummedEdges ? 1 / static_cast<double>(ways)
                               : sharesOf(*fn, fn->source(e))[fn->outgoingIndex(e)];
}

double Profile::frequency(Block b) const {
  unsigned stepsLeft = MaxInflowSteps;
  return frequency(b, stepsLeft);
}

double Profile::frequency(Block b, unsigned &stepsLeft) const {
  if (std::optional<double> known = frequencies.get(b))
    return *known;
  double inflow = 0;
  for (Edge e : fn->incoming(b)) {
    if (stepsLeft == 0)
      break;
    inflow += frequency(fn->source(e), --stepsLeft) * share(e);
  }
  return inflow;
}

} // namespace hone
