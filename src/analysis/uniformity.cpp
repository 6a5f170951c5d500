#include "analysis/uniformity.h"

#include "ir/effects.h"
#include "ir/printer.h"
#include "target/divergence.h"

#include <map>

namespace hone {

namespace {

/// All searches for joins and for uses outside loops may take this many steps for each instruction.
constexpr int64_t StepsPerInstruction = 64;

/// The loads from a struct that is passed by value; none if anything else is done with it.
SmallVector<Value, 8> loadsIfOnlyRead(const Function &fn, Value argument) {
  SmallVector<Value, 8> loads;
  for (SmallVector<Value, 8> addresses = {argument}; !addresses.empty();)
    for (Use use : fn.uses(addresses.pop_back_val())) {
      if (fn.is(use.user, Op::PtrAdd))
        addresses.push_back(use.user);
      else if (fn.is(use.user, Op::Load))
        loads.push_back(use.user);
      else
        return {};
    }
  return loads;
}

} // namespace

class DivergenceSpreader {
public:
  explicit DivergenceSpreader(Uniformity &result)
      : fn(result.fn), forest(result.forest), result(result),
        stepsLeft(StepsPerInstruction * fn.instructionCount()) {}

  void run() {
    findSources();
    while (!divergent.empty() || !partedLoops.empty()) {
      if (divergent.empty()) {
        spreadFromLoop(partedLoops.pop_back_val());
        continue;
      }
      Value v = divergent.pop_back_val();
      for (Use use : fn.uses(v))
        infect(use.user);
      if (isTerminator(fn.op(v)))
        findJoins(fn.outgoing(fn.block(v)), fn.block(v));
    }
  }

private:
  /// A place that a label has reached: a block, or the next iteration of a loop that it heads.
  struct Arrival {
    Block block;
    Edge label; ///< Of the first path that led here.
    bool isJoin = false;
  };
  /// A topological order. A loop's next iteration comes after its blocks and those of its inner loops.
  using Rank = std::pair<uint32_t, uint32_t>;

  template <typename Visit> void forEachInstruction(Block b, Visit visit) {
    for (Value phi : fn.phis(b))
      visit(phi);
    for (Value inst : fn.body(b))
      visit(inst);
  }

  void findSources() {
    kinds.reset(fn.valueLimit());
    result.uniform.reset(fn.valueLimit());
    // Each thread has a copy of a kernel's struct, but those that nobody writes stay equal.
    SideTable<Value, bool> readsLaunchParameter;
    for (unsigned position = 0; position < fn.argumentCount(); ++position)
      if (fn.global().isKernel && factsOf(fn, fn.argument(position)).has(Fact::ByVal))
        for (Value load : loadsIfOnlyRead(fn, fn.argument(position)))
          readsLaunchParameter[load] = true;
    auto classify = [&](Value v) {
      kinds[v] = readsLaunchParameter.get(v) ? Divergence::ByOperands : divergenceOf(fn, v);
      result.uniform[v] = true;
      if (kinds[v] == Divergence::Always)
        markDivergent(v);
    };
    for (unsigned position = 0; position < fn.argumentCount(); ++position)
      classify(fn.argument(position));
    for (Block b : fn.blocks())
      forEachInstruction(b, classify);
  }

  void markDivergent(Value v) {
    if (std::exchange(result.uniform[v], false))
      divergent.push_back(v);
  }

  /// For the user of a divergent value.
  void infect(Value user) {
    if (kinds[user] != Divergence::Never)
      markDivergent(user);
  }

  void markJoin(Block b) {
    if (std::exchange(isJoin[b], true))
      return;
    for (Value phi : fn.phis(b))
      if (!llvm::all_equal(fn.operands(phi)))
        markDivergent(phi);
  }

  /// Threads may part at `from`, or in the loop that it heads, and take different ones of `edges`.
  void findJoins(ArrayRef<Edge> edges, Block from) {
    if (edges.size() < 2)
      return;
    front.clear();
    for (Edge e : edges)
      follow(e, e, from);
    while (front.size() > 1 && !gaveUp) {
      auto [rank, arrival] = *front.begin();
      front.erase(front.begin());
      if (rank.second != 0) {
        // Some go round again while others are outside. The search from the loop's exits covers both.
        Loop loop = forest.loopOf(arrival.block);
        if (!std::exchange(result.isLeftApart[loop], true))
          partedLoops.push_back(loop);
        return;
      }
      // The paths that leave a join share a new label.
      for (Edge e : fn.outgoing(arrival.block))
        follow(e, arrival.isJoin ? fn.outgoing(arrival.block)[0] : arrival.label, from);
    }
  }

  void follow(Edge e, Edge label, Block from) {
    Block to = fn.target(e);
    if (--stepsLeft; stepsLeft < 0 || forest.isInIrreducibleCycle(to))
      return giveUpOnControlFlow();
    Rank rank = {forest.position(to), 0};
    if (rank.first <= forest.position(fn.source(e))) {
      Loop loop = forest.loopOf(to);
      // A loop that was entered since has one label all over.
      if (!forest.contains(loop, from))
        return;
      rank = {forest.position(forest.blocks(loop).back()), UINT32_MAX - forest.depth(loop)};
    }
    Arrival &arrival = front.try_emplace(rank, Arrival{to, label}).first->second;
    if (arrival.label != label) {
      arrival.isJoin = true;
      markJoin(to);
    }
  }

  void spreadFromLoop(Loop loop) {
    if (gaveUp)
      return;
    for (Block b : forest.blocks(loop))
      forEachInstruction(b, [&](Value inst) {
        stepsLeft -= 1 + fn.useCount(inst);
        for (Use use : fn.uses(inst))
          if (!forest.contains(loop, fn.block(use.user)))
            infect(use.user);
      });
    if (stepsLeft < 0)
      return giveUpOnControlFlow();
    findJoins(forest.exitEdges(loop), forest.header(loop));
  }

  void giveUpOnControlFlow() {
    if (std::exchange(gaveUp, true))
      return;
    for (Block b : fn.blocks()) {
      markJoin(b);
      if (forest.loopOf(b) || forest.isInIrreducibleCycle(b))
        forEachInstruction(b, [&](Value inst) { markDivergent(inst); });
    }
  }

  const Function &fn;
  const Loops &forest;
  Uniformity &result;
  SideTable<Value, Divergence> kinds;
  SideTable<Block, bool> isJoin;
  /// Those that have yet to spread.
  SmallVector<Value, 32> divergent;
  SmallVector<Loop, 4> partedLoops;
  std::map<Rank, Arrival> front;
  int64_t stepsLeft;
  bool gaveUp = false;
};

Uniformity::Uniformity(const Function &fn, const Loops &forest) : fn(fn), forest(forest) {
  if (fn.module().isGpu())
    DivergenceSpreader(*this).run();
}

bool Uniformity::isUniform(Value v, Block at) const {
  if (!fn.module().isGpu() || fn.isConstant(v))
    return true;
  if (!uniform.get(v))
    return false;
  for (Loop loop = forest.loopOf(fn.block(v)); loop && !forest.contains(loop, at); loop = forest.parent(loop))
    if (isLeftApart.get(loop))
      return false;
  return true;
}

void printUniformity(Function &fn, Context &context) {
  Uniformity uniformity(fn, loops(fn, context));
  llvm::raw_string_ostream out(context.printed);
  out << "Uniformity of @" << fn.global().name << ":\n";
  auto report = [&](Value v, const std::string &subject) {
    out << (uniformity.isUniform(v, fn.block(v)) ? "  uniform " : "  divergent ") << subject << '\n';
  };
  auto reportValue = [&](Value v) {
    if (!fn.type(v).isVoid())
      report(v, toString(fn, v));
  };
  for (unsigned position = 0; position < fn.argumentCount(); ++position)
    reportValue(fn.argument(position));
  for (Block b : fn.blocks()) {
    for (Value phi : fn.phis(b))
      reportValue(phi);
    for (Value inst : fn.body(b))
      reportValue(inst);
    if (fn.outgoing(b).size() > 1)
      report(fn.terminator(b), "branch in " + toString(fn, b));
  }
}

} // namespace hone
