#include "transform/loop/unroll.h"

#include "analysis/profile.h"
#include "ir/effects.h"
#include "transform/loop/copying.h"
#include "transform/loop/peel.h"
#include "transform/loop/unroll_copies.h"
#include "transform/loop/unroll_trial.h"
#include "transform/utils/edges.h"
#include "transform/utils/expander.h"

#include <cmath>

namespace hone {

namespace {

// Sizes are in the units of `copyCost`.

/// Up to which size a loop is unrolled fully, or peeled, and how many times that if its copies fold well.
constexpr unsigned FullSize = 150, MaxSpeedUp = 4;
/// The size for unrolling by a factor: about what a processor's loop buffer holds.
constexpr unsigned PartialSize = 28;
/// The size for any unrolling on request.
constexpr unsigned RequestedSize = 16 * 1024;
/// The compare and the branch, which copies do without.
constexpr unsigned LatchSize = 2;
constexpr unsigned MaxFactor = 8, MaxUpperBound = 8, MaxProfilePeels = 3;
/// The most iterations that are tried out: for a price, and to find a trip count.
constexpr unsigned MaxPricedTrips = 10, MaxSearchedTrips = 32;
/// What computing a trip count at run time may cost.
constexpr unsigned MaxCountCost = 6;

class UnrollPlanner {
public:
  UnrollPlanner(LoopRound &round, UnrollOptions options, Loop loop, bool isCold)
      : round(round), fn(round.fn), forest(round.forest), options(options), loop(loop), isCold(isCold) {}

  /// Looks only at the loop's hints and instructions.
  bool isCandidate() {
    return readHints() && measure() && (options.callingLoops || isRequested || !hasCalls);
  }

  /// For a candidate that is closed.
  std::optional<UnrollPlan> choose(ScalarEvolution &analysis) {
    evolution = &analysis;
    trips = &evolution->tripCount(loop);
    plan.loop = loop;
    for (auto [edge, count] : trips->exits)
      if (std::optional<uint64_t> iteration = constantCount(count))
        plan.knownExits.emplace_back(edge, *iteration);
    if (chooseFull() || choosePeeling() || chooseFactor())
      return std::move(plan);
    if (isRequested && !options.isEarly)
      round.context.remark(Remark::Kind::Missed, "loop-unroll", "NotUnrolled", fn,
                           fn.terminator(forest.latch(loop)),
                           [] { return "the loop cannot be unrolled as requested"; });
    return std::nullopt;
  }

private:
  /// Returns whether the loop may be unrolled.
  bool readHints() {
    if (fn.loopHints(forest.header(loop))) {
      requestedFactor = std::clamp<int64_t>(round.hint(loop, "unroll.count").value_or(0), 0, RequestedSize);
      wantsFull = round.hint(loop, "unroll.full").has_value();
      isRequested = wantsFull || requestedFactor != 0 || round.hint(loop, "unroll.enable");
      if (round.hint(loop, "unroll.disable") || requestedFactor == 1 ||
          (!isRequested && round.hint(loop, "disable_nonforced")))
        return false;
      // The vectorizer was asked for, and needs a loop.
      if (options.isEarly && !isRequested && round.hint(loop, "vectorize.enable").value_or(0) != 0)
        return false;
    }
    sizeLimit = isRequested ? RequestedSize : options.o3 ? 2 * FullSize : FullSize;
    savesSpace = !isRequested && (isCold || fn.has(Attr::OptSize) || fn.has(Attr::MinSize));
    return isRequested || !options.forcedOnly;
  }

  /// Returns whether the loop can be copied, and is small enough for that.
  bool measure() {
    if (!fn.canSplit(forest.backEdge(loop)))
      return false;
    for (Block b : forest.blocks(loop)) {
      std::optional<unsigned> cost = copyCost(fn, b);
      if (!cost) {
        cost = copyCost(fn, b, Convergence::Kept);
        isConvergent = true;
      }
      size += cost.value_or(0);
      if (!cost || forest.isInIrreducibleCycle(b) || size > sizeLimit)
        return false;
      for (Value inst : fn.body(b)) {
        ++instructions;
        hasCalls |= isMemIntrinsic(fn.op(inst)) || isRealCall(fn, inst);
        mayStopMidway |= !isPure(fn.op(inst)) && !effects(fn, inst).alwaysContinues();
      }
    }
    size = std::max({size, LatchSize + 1, instructions / 4});
    return true;
  }

  std::optional<uint64_t> constantCount(Expr count) const {
    std::optional<int64_t> value = evolution->asConstant(count);
    return value ? std::optional(*value & llvm::maxUIntN(evolution->width(count))) : std::nullopt;
  }
  uint64_t sizeOfCopies(uint64_t copies) const { return (size - LatchSize) * copies + LatchSize; }

  /// What is requested is bounded by `RequestedSize` instead of the function's allowance.
  bool adopt(UnrollPlan::Kind kind, unsigned copies, uint64_t growth) {
    plan.kind = kind;
    plan.copies = copies;
    return isRequested || round.tryToGrow(growth);
  }

  bool chooseFull() {
    bool isCounted = llvm::any_of(plan.knownExits, [&](auto exit) { return exit.second == trips->maximum; });
    bool isBounded = trips->maximum < (wantsFull ? sizeLimit : MaxUpperBound) &&
                     (isRequested || (options.upperBound && !hasCalls));
    uint64_t most = std::min(options.fullUnrollMax, requestedFactor != 0 ? requestedFactor : sizeLimit);
    if (isCounted || isBounded || trips->maximum == 0) {
      if (trips->maximum >= most)
        return false;
      uint64_t copies = trips->maximum + 1;
      if (sizeOfCopies(copies) <= (savesSpace ? size : sizeLimit))
        return adopt(UnrollPlan::Full, copies, sizeOfCopies(copies) - size);
      most = copies <= MaxPricedTrips ? copies : 0;
    } else {
      most = trips->exact ? 0 : std::min<uint64_t>(most, MaxSearchedTrips);
    }
    std::optional<Trial> trial = tryIterations(fn, forest, plan, most, MaxSpeedUp * sizeLimit);
    if (!trial)
      return false;
    // The limit grows with the speed-up.
    uint64_t limit = savesSpace ? size : uint64_t{sizeLimit} * trial->rolledSize / std::max(trial->size, 1U);
    return trial->size <= limit &&
           adopt(UnrollPlan::Full, trial->trips, trial->size - std::min(size, trial->size));
  }

  bool choosePeeling() {
    if (!options.peeling || isRequested || savesSpace || isConvergent || !forest.isInnermost(loop) ||
        2 * size > sizeLimit || !latchExit())
      return false;
    unsigned peels = countUsefulPeels(fn, forest, *evolution, loop, sizeLimit / size - 1, plan.settled);
    if (peels == 0 && options.profilePeeling) {
      double expected = expectedTrips(fn, latchExit()).value_or(0);
      if (expected <= MaxProfilePeels && (expected + 1) * size <= sizeLimit)
        peels = std::lround(expected);
    }
    return peels != 0 && peels <= trips->maximum && adopt(UnrollPlan::Peel, peels, peels * size);
  }

  Edge latchExit() const {
    Block latch = forest.latch(loop);
    if (!fn.is(fn.terminator(latch), Op::Branch))
      return {};
    Edge other = otherEdge(fn, forest.backEdge(loop));
    return forest.contains(loop, fn.target(other)) ? Edge() : other;
  }

  /// One that divides a constant trip count if there is one, or else a power of two.
  unsigned bestFactor(std::optional<uint64_t> backEdges) const {
    unsigned most = MaxFactor;
    while (most > 1 && sizeOfCopies(most) > (isRequested ? 4 * FullSize : PartialSize))
      --most;
    for (unsigned factor = most; backEdges && factor > 1; --factor)
      if (*backEdges % factor == factor - 1)
        return factor;
    return std::bit_floor(most);
  }

  bool paysToUnroll(bool isConstant) const {
    if (!(isConstant ? options.partial : options.runtime) || savesSpace || hasCalls ||
        !forest.isInnermost(loop))
      return false;
    return isConstant || (trips->exits.size() == 1 && trips->maximum >= MaxUpperBound &&
                          expectedTrips(fn, latchExit()).value_or(MaxFactor) >= MaxFactor);
  }

  bool chooseFactor() {
    if (options.isEarly || wantsFull)
      return false;
    Expr count = latchExit() ? trips->countOf(latchExit()) : Expr();
    std::optional<uint64_t> constant = constantCount(count);
    if (!isRequested && (!count || !paysToUnroll(constant.has_value())))
      return false;
    unsigned factor = requestedFactor != 0 ? requestedFactor : bestFactor(constant);
    if (factor < 2 || factor > trips->maximum || sizeOfCopies(factor) > sizeLimit)
      return false;
    bool dividesEvenly = constant && *constant % factor == factor - 1;
    if (isConvergent && !dividesEvenly)
      return false;
    Expander expander(fn, *evolution, forest, round.tree);
    Value place = fn.terminator(forest.preheader(loop));
    bool canCount = expander.canExpand(count, place) && factor <= llvm::maxUIntN(evolution->width(count)) &&
                    (constant || (!round.hint(loop, "unroll.runtime.disable") &&
                                  (isRequested || expander.cost(count) <= MaxCountCost)));
    if (!canCount)
      return requestedFactor != 0 && adopt(UnrollPlan::KeepingTests, factor, 0);
    if (!adopt(UnrollPlan::Counted, factor, sizeOfCopies(factor)))
      return false;
    plan.backEdges = expander.expand(count, place);
    // The count may be poison if the latch is never reached.
    if (trips->exits.size() > 1 || mayStopMidway || !forest.isInnermost(loop))
      plan.backEdges = Builder(fn, place).freeze(plan.backEdges);
    return true;
  }

  LoopRound &round;
  Function &fn;
  const Loops &forest;
  ScalarEvolution *evolution = nullptr;
  UnrollOptions options;
  Loop loop;
  bool isCold;
  const TripCount *trips = nullptr;
  UnrollPlan plan;
  unsigned size = 0, instructions = 0, sizeLimit = 0, requestedFactor = 0;
  bool isRequested = false, wantsFull = false, savesSpace = false, isConvergent = false, hasCalls = false;
  bool mayStopMidway = false;
};

void report(LoopRound &round, const UnrollPlan &plan) {
  bool isFull = plan.kind == UnrollPlan::Full, isPeeled = plan.kind == UnrollPlan::Peel;
  round.context.count(isFull     ? "loop-unroll.unrolled-fully"
                      : isPeeled ? "loop-unroll.peeled"
                                 : "loop-unroll.unrolled-by-factor");
  round.context.remark(Remark::Kind::Passed, "loop-unroll",
                       isFull     ? "FullyUnrolled"
                       : isPeeled ? "Peeled"
                                  : "PartialUnrolled",
                       round.fn, round.fn.terminator(round.forest.latch(plan.loop)), [&] {
                         return (isFull     ? "unrolled all iterations: "
                                 : isPeeled ? "peeled iterations: "
                                            : "unrolled by a factor of ") +
                                std::to_string(plan.copies);
                       });
}

} // namespace

void unrollLoops(LoopRound &round, UnrollOptions options) {
  Profile profile(round.fn);
  SmallVector<UnrollPlanner, 2> candidates;
  for (Loop loop : round.members())
    if (UnrollPlanner planner(round, options, loop, profile.isCold(round.forest.header(loop)));
        planner.isCandidate() && round.close(loop))
      candidates.push_back(std::move(planner));
  if (candidates.empty())
    return;
  round.currentTree();
  ScalarEvolution &evolution = round.evolution();
  // Scalar evolution reads the graph, so all plans are made before the first is carried out.
  SmallVector<UnrollPlan, 2> plans;
  for (UnrollPlanner &candidate : candidates) {
    if (std::optional<UnrollPlan> plan = candidate.choose(evolution)) {
      report(round, *plan);
      plans.push_back(std::move(*plan));
    }
  }
  if (!plans.empty())
    carryOut(round.fn, round.forest, plans);
}

} // namespace hone
