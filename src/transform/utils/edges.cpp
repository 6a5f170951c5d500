#include "transform/utils/edges.h"

#include "ir/effects.h"
#include "transform/utils/copier.h"

#include <cmath>

namespace hone {

namespace {

bool isSplittableSource(const Function &fn, Edge e) {
  Op op = fn.op(fn.terminator(fn.source(e)));
  return op != Op::IndirectBr && op != Op::CallBr;
}

/// `splitIncoming` for phis alone.
Block routeThroughNewBlock(Function &fn, Block b, ArrayRef<Edge> edges) {
  Block middle = fn.addBlock();
  SmallVector<Value, 32> arriving; // A row for each phi.
  for (Value phi : fn.phis(b))
    for (Edge e : edges)
      arriving.push_back(fn.incomingValue(phi, e));
  for (Edge e : edges)
    fn.redirect(e, middle);
  Edge onward = fn.setJump(middle, b);
  fn.setLoc(fn.terminator(middle), fn.loc(fn.first(b)).withoutLine());
  ArrayRef<Value> rows = arriving;
  for (Value phi : fn.phis(b)) {
    ArrayRef<Value> row = rows.take_front(edges.size());
    rows = rows.drop_front(edges.size());
    fn.setIncomingValue(phi, onward, llvm::all_equal(row) ? row[0] : fn.addPhi(middle, fn.type(phi), row));
  }
  return middle;
}

Block splitLandingPad(Function &fn, Block pad, ArrayRef<Edge> edges) {
  Block chosen = routeThroughNewBlock(fn, pad, edges);
  SmallVector<Edge, 8> others(fn.incoming(pad).drop_back());
  if (!others.empty())
    routeThroughNewBlock(fn, pad, others);
  Value original = fn.first(pad);
  SmallVector<Value, 2> copies;
  for (Edge e : fn.incoming(pad))
    copies.push_back(Copier(fn).copy(original, fn.terminator(fn.source(e)), /*fold=*/false));
  if (fn.isUsed(original))
    fn.replaceAllUses(original, others.empty() ? copies[0] : fn.addPhi(pad, fn.type(original), copies));
  fn.erase(original);
  return chosen;
}

} // namespace

Edge edgeTakenFor(const Function &fn, Block b, Value value) {
  if (!fn.is(value, Op::Int))
    return {};
  Value terminator = fn.terminator(b);
  if (fn.is(terminator, Op::Branch))
    return fn.outgoing(b)[fn.isZero(value) ? 1 : 0];
  ArrayRef<Value> operands = fn.operands(terminator);
  const Value *match = std::find(operands.begin() + 1, operands.end(), value);
  return fn.outgoing(b)[match == operands.end() ? 0 : match - operands.begin()];
}

bool foldTerminator(Function &fn, Block b) {
  Value terminator = fn.terminator(b);
  Op op = fn.op(terminator);
  Edge taken;
  if (op == Op::Invoke) {
    if (callAttrs(fn, terminator).has(Attr::NoUnwind))
      taken = fn.outgoing(b)[0];
  } else if (op == Op::Branch || op == Op::Switch || op == Op::IndirectBr) {
    Value operand = fn.operand(terminator, 0);
    if (fn.isUndefOrPoison(operand) || fn.outgoing(b).empty() ||
        (op == Op::IndirectBr && fn.isZero(operand))) {
      fn.setUnreachable(b);
      return true;
    }
    if (fn.outgoing(b).size() == 1)
      taken = fn.outgoing(b)[0];
    else if (op != Op::IndirectBr)
      taken = edgeTakenFor(fn, b, operand);
  }
  if (taken)
    fn.foldToJump(taken);
  return static_cast<bool>(taken);
}

void removeUntakenEdge(Function &fn, Edge e) {
  Block from = fn.source(e);
  if (fn.is(fn.terminator(from), Op::Branch))
    fn.foldToJump(otherEdge(fn, e));
  else
    fn.setUnreachable(fn.is(fn.terminator(from), Op::Jump) ? from : fn.splitEdge(e));
}

bool areInterchangeable(const Function &fn, Edge a, Edge b) {
  if (fn.target(a) != fn.target(b))
    return false;
  for (Value phi : fn.phis(fn.target(a)))
    if (fn.incomingValue(phi, a) != fn.incomingValue(phi, b))
      return false;
  return true;
}

bool canSplitIncoming(const Function &fn, ArrayRef<Edge> edges) {
  return llvm::all_of(edges, [&](Edge e) { return isSplittableSource(fn, e); });
}

Block splitIncoming(Function &fn, Block b, ArrayRef<Edge> edges) {
  assert(!edges.empty() && canSplitIncoming(fn, edges));
  SmallVector<Edge, 8> saved(edges); // They may be the block's own list.
  return fn.isLandingPad(b) ? splitLandingPad(fn, b, saved) : routeThroughNewBlock(fn, b, saved);
}

uint64_t totalWeight(const Function &fn, Block b) {
  uint64_t total = 0;
  for (Edge e : fn.outgoing(b)) {
    if (fn.weight(e) == Function::NoWeight)
      return 0;
    total += fn.weight(e);
  }
  return total;
}

double edgeProbability(const Function &fn, Edge e) {
  uint64_t total = totalWeight(fn, fn.source(e));
  return total != 0 ? fn.weight(e) / static_cast<double>(total)
                    : 1 / static_cast<double>(fn.outgoing(fn.source(e)).size());
}

std::optional<double> expectedTrips(const Function &fn, Edge exit) {
  if (!hasWeights(fn, fn.source(exit)))
    return std::nullopt;
  return static_cast<double>(totalWeight(fn, fn.source(exit))) / std::max(fn.weight(exit), 1U);
}

void setWeights(Function &fn, Block b, ArrayRef<uint64_t> weights) {
  uint64_t total = 0;
  for (uint64_t weight : weights)
    total = llvm::SaturatingAdd(total, weight);
  uint64_t divisor = total / Function::NoWeight + 1;
  for (auto [e, weight] : llvm::zip_equal(fn.outgoing(b), weights))
    fn.setWeight(e, llvm::divideCeil(weight, divisor));
}

void setBranchProbability(Function &fn, Block b, double ofTrue) {
  constexpr uint64_t Whole = uint64_t{1} << 31;
  auto share = static_cast<uint64_t>(std::llround(std::clamp(ofTrue, 0.0, 1.0) * Whole));
  setWeights(fn, b, {share, Whole - share});
}

} // namespace hone
