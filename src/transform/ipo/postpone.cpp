#include "transform/ipo/postpone.h"

#include "transform/ipo/inliner.h"

namespace hone {

/// Without loops, a function of at most so many instructions is usually inlined. If it is not, waiting costs
/// nothing.
constexpr unsigned SmallFunction = 80;

void postponeIfInlined(Function &fn, Context &context) {
  const Global &global = fn.global();
  bool isCalledOnce = global.linkage == Linkage::Internal && global.useCount == 1 &&
                      fn.module().globals[global.user].isFunction() && fn.instructionCount() <= OnlyCallSize;
  bool isSmall = global.isDiscardable() && fn.instructionCount() <= SmallFunction && !fn.hasCycles();
  context.skipsRest = fn.isPostponed = (isCalledOnce || isSmall) && !fn.has(Attr::NoInline);
  context.count("postpone.functions", fn.isPostponed);
}

void resumePostponed(Function &fn, Context &context) {
  context.count("postpone.resumed", fn.isPostponed);
  context.skipsRest = !std::exchange(fn.isPostponed, false);
}

} // namespace hone
