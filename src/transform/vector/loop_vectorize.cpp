#include "transform/vector/loop_vectorize.h"

#include "transform/utils/accesses.h"
#include "transform/utils/edges.h"
#include "transform/utils/reweigh.h"
#include "transform/vector/loop_body.h"

#include "llvm/Support/FormatVariadic.h"

#include <cmath>

namespace hone {

namespace {

constexpr llvm::StringLiteral PassName = "loop-vectorize";
constexpr unsigned MaxLanes = 64, MaxParts = 16;

/// Builds the blocks around the vector loops of one plan.
class Rewriter {
public:
  Rewriter(Function &fn, const Loops &forest, LoopPlan plan)
      : fn(fn), forest(forest), plan(std::move(plan)) {}

  /// Computes in the preheader all that takes scalar evolution, which needs the graph as it was.
  void expandInputs(ScalarEvolution &evolution, Expander &expander) {
    Value end = fn.terminator(fn.source(plan.entry));
    Builder builder(fn, end);
    // A stride may be poison where the first value is not.
    auto expandFrozen = [&](Expr e) { return e ? builder.freeze(expander.expand(e, end)) : Value(); };
    // The count wraps to 0 only for a loop that never ends in practice, and that one stays scalar.
    Expr iterations = evolution.add(plan.backEdgesTaken, plan.exit ? 1 : 0);
    count = expander.expand(iterations, end);
    if (plan.reservedIterations > 1)
      count = builder.binary(Op::USubSat, count, plan.reservedIterations - 1);
    for (const LoopPlan::Carried &carried : plan.carried) {
      Value stride = carried.floatStride ? carried.floatStride : expandFrozen(carried.stride);
      bool subtracts = carried.floatStride && fn.is(carried.next, Op::FSub);
      inputs.strides.push_back(subtracts ? builder.unary(Op::FNeg, stride) : stride);
      inputs.foundStarts.push_back(expandFrozen(carried.foundMotion.start));
      inputs.foundStrides.push_back(expandFrozen(carried.foundMotion.step));
    }
    isShort = builder.icmp(IntPredicate::Ult, count, fn.constInt(fn.type(count), plan.fewestIterations));

    Value lastEarly = fn.previous(end);
    for (const LoopPlan::Stream &stream : plan.streams) {
      inputs.streamStarts.push_back(expander.expandPointer(stream.start, stream.base, end));
      inputs.streamStrides.push_back(expander.expand(stream.stride, end));
    }
    isUnsafe = fn.constBool(false);
    for (auto [value, limit] : plan.checks) {
      Value left = expander.expand(value, end);
      Value fails = builder.icmp(IntPredicate::Ult, left, expander.expand(limit, end));
      // The address of an access that never runs may be poison.
      isUnsafe =
          builder.binary(Op::Or, isUnsafe, plan.conditionalBlocks.empty() ? fails : builder.freeze(fails));
    }
    firstLate = lastEarly ? fn.next(lastEarly) : fn.first(fn.block(end));
  }

  void rewrite() {
    loc = fn.loc(fn.terminator(fn.source(plan.backEdge)));
    Block first = fn.source(plan.entry), checks = fn.splitBefore(firstLate);
    Junction scalar = {fn.splitEdge(plan.entry)};
    Edge intoScalarLoop = fn.outgoing(scalar.block)[0];
    Progress progress = {fn.zero(fn.type(count))};
    for (const LoopPlan::Carried &carried : plan.carried)
      progress.carried.push_back(carried.form == LoopPlan::Form::Induction ? Value() : carried.start);

    Block current = addBlock();
    expectedLeft = static_cast<double>(plan.profiledIterations.value_or(0));
    leaveIf(first, isShort, scalar, progress, checks, Rarely);
    leaveIf(checks, isUnsafe, scalar, progress, current, Rarely);
    for (const LoopPlan::Shape &shape : plan.shapes) {
      bool isLast = &shape == &plan.shapes.back();
      Junction next = {isLast ? Block() : addBlock()};
      addVectorLoop(shape, current, progress, isLast ? scalar : next);
      if (!isLast)
        progress = merge(next), current = next.block;
    }

    progress = merge(scalar);
    Builder builder(fn, fn.terminator(scalar.block));
    for (auto [carried, stride, value] : llvm::zip(plan.carried, inputs.strides, progress.carried))
      fn.setIncomingValue(carried.phi, intoScalarLoop,
                          stride ? inductionAfter(builder, carried.start, stride, progress.done) : value);
    markDone(plan.header);
    if (plan.profiledIterations)
      weighLoop(fn, plan.backEdge, expectedLeft);
  }

private:
  /// The probability of a check that is expected to pass.
  static constexpr double Rarely = 1.0 / 1024;

  /// A block at which ways meet that have made different progress.
  struct Junction {
    Block block;
    SmallVector<Progress, 4> arrivals; ///< One for each incoming edge.
  };

  Block addBlock() {
    Block b = fn.addBlock();
    fn.setLoc(fn.terminator(b), loc);
    return b;
  }

  void leaveIf(Block from, Value condition, Junction &to, const Progress &progress, Block otherwise,
               double probability) {
    if (fn.isZero(condition)) {
      fn.setJump(from, otherwise);
      return;
    }
    fn.setBranch(from, condition, to.block, otherwise);
    if (plan.profiledIterations)
      setBranchProbability(fn, from, probability);
    to.arrivals.push_back(progress);
  }

  Progress merge(const Junction &junction) {
    auto mergeField = [&](auto field) {
      SmallVector<Value, 4> incoming;
      for (const Progress &arrival : junction.arrivals)
        incoming.push_back(field(arrival));
      return llvm::all_equal(incoming) ? incoming[0]
                                       : fn.addPhi(junction.block, fn.type(incoming[0]), incoming);
    };
    Progress merged = {mergeField([](const Progress &arrival) { return arrival.done; })};
    for (size_t index = 0; index < plan.carried.size(); ++index)
      merged.carried.push_back(mergeField([&](const Progress &arrival) { return arrival.carried[index]; }));
    return merged;
  }

  void addVectorLoop(LoopPlan::Shape shape, Block guard, const Progress &start, Junction &next) {
    Block setup = addBlock(), body = addBlock(), after = addBlock();
    // Each shape's iterations divide those of the one before, so all rounds are aligned.
    Builder builder(fn, fn.terminator(guard));
    Value end = builder.binary(Op::And, count, -static_cast<int64_t>(shape.iterations()));
    bool isCertain = fn.isZero(start.done) && plan.fewestIterations >= shape.iterations();
    auto [rounds, endsEvenly] = expectRounds(shape.iterations());
    leaveIf(guard, isCertain ? fn.constBool(false) : builder.icmp(IntPredicate::Eq, end, start.done), next,
            start, setup, isCertain ? 0 : std::max(1 - rounds, Rarely));
    fn.setJump(setup, body);
    fn.setBranch(body, fn.constBool(true), after, body);
    markDone(body);
    if (plan.profiledIterations)
      weighLoop(fn, fn.outgoing(body)[1], rounds);

    VectorLoop loop(fn, forest, plan, inputs, shape, setup, body, after, start, end);
    next.arrivals.push_back(loop.progress());
    if (!plan.exit) {
      fn.setJump(after, next.block);
      return;
    }
    Block exit = fn.target(plan.exit);
    SmallVector<Value, 4> results;
    for (Value phi : fn.phis(exit))
      results.push_back(loop.lastValue(fn.incomingValue(phi, plan.exit)));
    fn.setBranch(after, Builder(fn, fn.terminator(after)).icmp(IntPredicate::Eq, end, count), exit,
                 next.block);
    if (plan.profiledIterations)
      setBranchProbability(fn, after, endsEvenly);
    const Value *result = results.begin();
    for (Value phi : fn.phis(exit))
      fn.setIncomingValue(phi, fn.outgoing(after)[0], *result++);
  }

  void markDone(Block header) {
    fn.addLoopHint(header, AddedHint::IsVectorized);
    fn.addLoopHint(header, AddedHint::UnrollRuntimeDisable);
  }

  /// Takes from `expectedLeft` what a loop with rounds of `size` iterations does. Returns how many rounds
  /// that is, and how likely it is to leave nothing. Unless the count is known, all remainders are equally
  /// likely.
  std::pair<double, double> expectRounds(double size) {
    bool isKnown = fn.isConstant(count);
    double rest = isKnown ? std::fmod(expectedLeft, size) : std::min((size - 1) / 2, expectedLeft);
    double rounds = (expectedLeft - rest) / size;
    double endsEvenly = !plan.exit ? 0 : isKnown ? rest == 0 : 1 / size;
    expectedLeft = endsEvenly < 1 ? rest / (1 - endsEvenly) : 0;
    return {rounds, endsEvenly};
  }

  Function &fn;
  const Loops &forest;
  LoopPlan plan;
  LoopInputs inputs;
  Value count; ///< Of the iterations that vector loops may run.
  Value isShort, isUnsafe;
  Value firstLate; ///< From here on, the preheader computes what a short loop does not need.
  DebugLoc loc;
  double expectedLeft = 0; ///< By the profile: the iterations that the loops so far leave, if any.
};

/// Nothing if the loop is to stay as it is.
std::optional<ShapeRequest> requestFor(const LoopRound &round, Loop loop, const VectorizeOptions &options) {
  auto number = [&](StringRef hint, unsigned otherwise, unsigned limit) {
    int64_t value = round.hint(loop, hint).value_or(otherwise);
    return value <= limit && llvm::isPowerOf2_64(value) ? static_cast<unsigned>(value) : 0;
  };
  std::optional<int64_t> enable = round.hint(loop, "vectorize.enable");
  ShapeRequest request = {number("vectorize.width", options.width, MaxLanes),
                          number("interleave.count", options.interleave, MaxParts)};
  request.isForced = enable == 1 || request.lanes > 1;
  if (request.parts == 0 && (options.interleaveForcedOnly || round.hint(loop, "unroll.disable")))
    request.parts = 1;
  bool needsForce = options.vectorizeForcedOnly || round.hint(loop, "disable_nonforced");
  if (enable == 0 || request.lanes == 1 || round.hint(loop, "isvectorized").value_or(0) ||
      (needsForce && !request.isForced))
    return std::nullopt;
  return request;
}

Obstacle makePlan(LoopPlanner planner, ShapeRequest request, LazyAliases &aliases) {
  for (auto stage : {&LoopPlanner::countIterations, &LoopPlanner::classifyPhis,
                     &LoopPlanner::classifyAccesses, &LoopPlanner::schedule})
    if (Obstacle obstacle = (planner.*stage)(); !obstacle.empty())
      return obstacle;
  if (Obstacle obstacle = planner.findDependences(aliases()); !obstacle.empty())
    return obstacle;
  planner.narrow();
  Obstacle obstacle = planner.chooseShapes(request);
  return obstacle.empty() ? planner.addOverlapChecks() : obstacle;
}

} // namespace

void vectorizeLoops(LoopRound &round, const VectorizeOptions &options) {
  Function &fn = round.fn;
  Context &context = round.context;
  Costs costs(fn);
  if (!costs.allowsVectors())
    return;
  auto reportMissed = [&](Loop loop, Obstacle obstacle) {
    context.remark(Remark::Kind::Missed, PassName, "MissedDetails", fn,
                   fn.terminator(round.forest.latch(loop)),
                   [&] { return "loop not vectorized: " + obstacle.str(); });
  };
  Profile profile(fn);
  SmallVector<Loop, 8> candidates = round.closeMembers([&](Loop loop) {
    std::optional<ShapeRequest> request =
        round.forest.isInnermost(loop) ? requestFor(round, loop, options) : std::nullopt;
    if (!request || !(request->isForced || costs.favoursVectors()))
      return false;
    bool isCold = !request->isForced && profile.isCold(round.forest.header(loop));
    Obstacle obstacle =
        isCold ? Obstacle("the profile shows that it is cold") : LoopPlanner::screen(fn, round.forest, loop);
    if (!obstacle.empty())
      reportMissed(loop, obstacle);
    return obstacle.empty();
  });

  ScalarEvolution &evolution = round.evolution();
  LazyAliases aliases(fn, context);
  std::vector<Rewriter> chosen;
  for (Loop loop : candidates) {
    Expander expander(fn, evolution, round.forest, round.tree);
    LoopPlan plan;
    plan.loop = loop;
    Obstacle obstacle = makePlan({fn, round.forest, round.tree, evolution, expander, costs, plan},
                                 requestFor(round, loop, options).value_or(ShapeRequest()), aliases);
    if (!obstacle.empty()) {
      reportMissed(loop, obstacle);
      continue;
    }
    context.remark(
        Remark::Kind::Passed, PassName, "Vectorized", fn, fn.terminator(round.forest.latch(loop)), [&] {
          return llvm::formatv("vectorized loop (vectorization width: {0}, interleaved count: {1})",
                               plan.shapes[0].lanes, plan.shapes[0].parts)
              .str();
        });
    chosen.emplace_back(fn, round.forest, std::move(plan)).expandInputs(evolution, expander);
  }
  for (Rewriter &rewriter : chosen)
    rewriter.rewrite();
  fn.hasUntidyCopies |= !chosen.empty();
  context.count("loop-vectorize.loops", chosen.size());
}

} // namespace hone
