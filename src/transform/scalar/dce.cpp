#include "transform/scalar/dce.h"

#include "ir/effects.h"

namespace hone {

namespace {

struct Marks {
  SideTable<Value, bool> isLive;
  SmallVector<Value, 0> open;
};

/// Erases what `isDoomed` picks, users before their operands, apart from uses on back edges.
template <typename Predicate> void sweep(Function &fn, Context &context, Predicate isDoomed) {
  unsigned before = fn.instructionCount();
  for (Block b : llvm::reverse(fn.blocks())) {
    for (Value inst = fn.previous(fn.terminator(b)); inst;)
      if (Value current = std::exchange(inst, fn.previous(inst)); isDoomed(current))
        fn.erase(current);
    for (Value phi : fn.phis(b))
      if (isDoomed(phi))
        fn.erase(phi);
  }
  context.count("dce.instructions-erased", before - fn.instructionCount());
}

} // namespace

void eraseUnusedCode(Function &fn, Context &context) {
  sweep(fn, context, [&](Value inst) { return isDead(fn, inst); });
}

void eraseDeadCode(Function &fn, Context &context) {
  if (!fn.hasCycles() || fn.count(Op::Phi) == 0)
    return eraseUnusedCode(fn, context);
  auto &[isLive, open] = context.scratch<Marks>();
  isLive.reset(fn.valueLimit());
  auto mark = [&](Value v) {
    if (fn.isInstruction(v) && !std::exchange(isLive[v], true))
      open.push_back(v);
  };
  for (Block b : fn.blocks())
    for (Value inst : fn.body(b))
      if (!isPure(fn.op(inst)) && !effects(fn, inst).isRemovable())
        mark(inst);
  while (!open.empty())
    for (Value operand : fn.operands(open.pop_back_val()))
      mark(operand);

  for (Block b : fn.blocks())
    for (Value phi : fn.phis(b))
      if (!isLive[phi])
        for (unsigned index = 0; index < fn.operandCount(phi); ++index)
          fn.setOperand(phi, index, {});
  sweep(fn, context, [&](Value inst) { return !isLive[inst]; });
}

} // namespace hone
