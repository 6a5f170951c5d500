#include "transform/loop/round.h"

namespace hone {

namespace {

/// A function may double in size, and a small one grow by this many instructions more.
constexpr unsigned BaseGrowth = 500;

} // namespace

LoopRound::LoopRound(Function &fn, Context &context)
    : fn(fn), context(context), forest(loops(fn, context)), tree(dominators(fn, context)),
      growthLeft(BaseGrowth + fn.instructionCount()) {
  for (Loop loop : forest.all())
    depth = std::max(depth, forest.depth(loop));
  depth = std::min(depth, MaxDepth) + 1;
}

void LoopRound::refresh() {
  if (closedAt == fn.version())
    return;
  if (simplifiedAt != fn.cfgVersion()) {
    fn.removeUnreachableBlocks();
    simplifyLoops(fn, context);
    loops(fn, context);
    dominators(fn, context);
    simplifiedAt = fn.cfgVersion();
  }
  current.clear();
  for (Loop loop : forest.all())
    if (forest.depth(loop) == depth && isSimple(fn, forest, loop) &&
        closeLoop(fn, forest, tree, loop, closingPhis))
      current.push_back(loop);
  closedAt = fn.version();
}

bool LoopRound::tryToGrow(unsigned instructions) {
  if (instructions > growthLeft)
    return false;
  growthLeft -= instructions;
  return true;
}

bool LoopRound::advance() {
  closedAt = 0;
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
