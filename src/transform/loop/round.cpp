#include "transform/loop/round.h"

#include "analysis/scalar_evolution.h"

namespace hone {

namespace {

/// A function may double in size, and a small one grow by this many instructions more.
constexpr unsigned BaseGrowth = 500;

} // namespace

LoopRound::LoopRound(Function &fn, Context &context)
    : fn(fn), context(context), forest(loops(fn, context)), tree(context.staleCfgAnalysis<Dominators>()),
      growthLeft(BaseGrowth + fn.instructionCount()) {
  for (Loop loop : forest.all())
    depth = std::max(depth, forest.depth(loop));
  depth = std::min(depth, MaxDepth) + 1;
}

void LoopRound::refresh() {
  hasTree = false;
  if (listedAt == fn.cfgVersion())
    return;
  if (simplifiedAt != fn.cfgVersion()) {
    fn.removeUnreachableBlocks();
    simplifyLoops(fn, context);
    loops(fn, context);
    simplifiedAt = fn.cfgVersion();
  }
  current.clear();
  for (Loop loop : forest.all())
    if (forest.depth(loop) == depth && isSimple(fn, forest, loop))
      current.push_back(loop);
  listedAt = fn.cfgVersion();
}

const Dominators &LoopRound::preparedTree() {
  return std::exchange(hasTree, true) ? tree : dominators(fn, context);
}

bool LoopRound::prepare(Loop loop, ArrayRef<Block> blocks) {
  return closeLoop(fn, context, forest, loop, blocks, closingPhis);
}

SmallVector<Loop, 8> LoopRound::prepareMembers(llvm::function_ref<bool(Loop)> wanted) {
  SmallVector<Loop, 8> prepared;
  llvm::copy_if(current, std::back_inserter(prepared),
                [&](Loop loop) { return wanted(loop) && prepare(loop); });
  if (!prepared.empty())
    preparedTree();
  return prepared;
}

ScalarEvolution &LoopRound::evolution() {
  if (std::exchange(evolvedAt, fn.version()) == fn.version())
    return context.scratch<ScalarEvolution>();
  return scalarEvolution(fn, forest, tree, context);
}

bool LoopRound::tryToGrow(unsigned instructions) {
  if (instructions > growthLeft)
    return false;
  growthLeft -= instructions;
  return true;
}

bool LoopRound::advance() {
  listedAt = 0;
  if (--depth != 0)
    return true;
  for (Value phi : closingPhis)
    if (fn.is(phi, Op::Phi) && llvm::all_equal(fn.operands(phi)))
      fn.replaceAndErase(phi, fn.operand(phi, 0));
  return false;
}

void LoopRound::run(llvm::function_ref<void(LoopRound &)> pass) {
  refresh();
  if (current.empty())
    return;
  pass(*this);
  fn.removeUnreachableBlocks();
}

} // namespace hone
