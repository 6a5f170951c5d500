#include "transform/loop/round.h"

#include "analysis/scalar_evolution.h"

namespace hone {

namespace {

/// A function may double in size, and a small one grow by this many instructions more.
constexpr unsigned BaseGrowth = 500;

/// How many levels of loops each has inside.
SideTable<Loop, unsigned> findHeights(const Loops &forest) {
  SideTable<Loop, unsigned> heights;
  heights.reset(forest.limit());
  for (Loop loop(forest.limit() - 1); loop; --loop.index)
    heights[forest.parent(loop)] = std::max(heights[forest.parent(loop)], heights[loop] + 1);
  return heights;
}

} // namespace

LoopRound::LoopRound(Function &fn, Context &context)
    : fn(fn), context(context), forest(loops(fn, context)), tree(context.staleCfgAnalysis<Dominators>()),
      growthLeft(BaseGrowth + fn.instructionCount()) {
  for (Loop loop : forest.all())
    depth = std::max(depth, forest.depth(loop));
  depth = (depth > MaxDepth ? MaxDepth + MaxHeight : depth) + 1;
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
  SideTable<Loop, unsigned> heights = depth > MaxDepth ? findHeights(forest) : SideTable<Loop, unsigned>();
  for (Loop loop : forest.all()) {
    bool isDue = depth > MaxDepth
                     ? forest.depth(loop) > MaxDepth && heights[loop] + depth == MaxDepth + MaxHeight
                     : forest.depth(loop) == depth;
    if (isDue && isSimple(fn, forest, loop))
      current.push_back(loop);
  }
  listedAt = fn.cfgVersion();
}

const Dominators &LoopRound::currentTree() {
  return std::exchange(hasTree, true) ? tree : dominators(fn, context);
}

bool LoopRound::close(Loop loop, ArrayRef<Block> blocks) {
  return closeLoop(fn, context, forest, loop, blocks, closingPhis);
}

SmallVector<Loop, 8> LoopRound::closeMembers(llvm::function_ref<bool(Loop)> wanted) {
  SmallVector<Loop, 8> closed;
  llvm::copy_if(current, std::back_inserter(closed), [&](Loop loop) { return wanted(loop) && close(loop); });
  if (!closed.empty())
    currentTree();
  return closed;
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
