#include "analysis/frequencies.h"

#include "analysis/loops.h"

namespace hone {

namespace {

constexpr float Iterations = 32, MaxFrequency = 1e9F;
/// The weight, beside 1, of an edge to a landing pad or to a doomed block.
constexpr float UnlikelyWeight = 1e-6F;
/// The share of a loop's runs that each ordinary exit is taken to end.
constexpr float ExitShare = 0.5F;

} // namespace

void Frequencies::findDoomed(const Function &fn) {
  doomed.reset(fn.blockLimit());
  if (!fn.count(Op::Unreachable))
    return;
  for (Block b : llvm::reverse(fn.blocks())) {
    ArrayRef<Edge> edges = fn.outgoing(b);
    auto isHopeless = [&](Edge e) { return doomed[fn.target(e)] || fn.isLandingPad(fn.target(e)); };
    doomed[b] = edges.empty() ? fn.is(fn.terminator(b), Op::Unreachable) : llvm::all_of(edges, isHopeless);
  }
}

bool Frequencies::isUnlikely(const Function &fn, Edge e) const {
  return fn.isLandingPad(fn.target(e)) || (doomed.get(fn.target(e)) && !doomed.get(fn.source(e)));
}

void Frequencies::compute(const Function &fn, Context &context) {
  const Loops *forest = fn.hasCycles() ? &loops(fn, context) : nullptr;
  findDoomed(fn);
  frequencies.reset(fn.blockLimit());
  frequencies[fn.entry()] = 1;
  SmallVector<float, 8> weights;
  for (Block b : fn.blocks()) {
    Loop loop = forest ? forest->loopOf(b) : Loop();
    if (loop && forest->header(loop) == b)
      frequencies[b] = std::min(frequencies[b] * Iterations, MaxFrequency);
    ArrayRef<Edge> edges = fn.outgoing(b);
    bool isWeighted = fn.hasWeights(b);
    float total = 0;
    weights.clear();
    for (Edge e : edges) {
      float weight = isUnlikely(fn, e) ? UnlikelyWeight : 1;
      if (loop && weight == 1 && !forest->contains(loop, fn.target(e))) {
        if (!fn.isBackEdge(e))
          frequencies[fn.target(e)] += frequencies[forest->header(loop)] / Iterations * ExitShare;
        weight = 0;
      } else if (isWeighted) {
        weight = static_cast<float>(fn.weight(e));
      }
      weights.push_back(weight);
      total += weight;
    }
    for (auto [e, weight] : llvm::zip(edges, weights))
      if (weight != 0 && !fn.isBackEdge(e))
        frequencies[fn.target(e)] += frequencies[b] * weight / std::max(total, 1.0F);
  }
}

} // namespace hone
