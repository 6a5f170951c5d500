#include "transform/loop/unswitch_parts.h"

#include "simplify/term.h"
#include "transform/utils/edges.h"
#include "transform/utils/replace.h"

#include "llvm/ADT/DenseSet.h"

namespace hone {

namespace {

constexpr unsigned MaxTreeSize = 16;

} // namespace

InvariantParts invariantPartsOf(const Function &fn, const Loops &forest, Loop loop, Value condition) {
  InvariantParts parts = {.decisive = logicalOperands({fn, condition}, /*both=*/false).has_value()};
  SmallVector<Value, MaxTreeSize + 2> nodes = {condition};
  for (unsigned next = 0; next < nodes.size() && next < MaxTreeSize; ++next) {
    Value node = nodes[next];
    if (forest.isInvariant(loop, node)) {
      if (!fn.isConstant(node) && !llvm::is_contained(parts.leaves, node))
        parts.leaves.push_back(node);
    } else if (auto operands = logicalOperands({fn, node}, !parts.decisive)) {
      nodes.append({operands->first, operands->second});
    }
  }
  return parts;
}

void specialize(Function &fn, ArrayRef<Block> blocks, const KnownValues &known) {
  llvm::SmallDenseSet<Value, 8> touched;
  auto substitute = [&](Value inst) {
    for (unsigned index = 0; index < fn.operandCount(inst); ++index)
      if (Value constant = known.lookup(fn.operand(inst, index))) {
        fn.setOperand(inst, index, constant);
        touched.insert(inst);
      }
  };
  for (Block b : blocks) {
    for (Value phi : fn.phis(b))
      substitute(phi);
    for (Value inst : fn.body(b)) {
      substitute(inst);
      if (!isPure(fn.op(inst)) || !touched.contains(inst))
        continue;
      if (Value folded = simplifyInstruction(fn, inst)) {
        for (Use use : fn.uses(inst))
          touched.insert(use.user);
        fn.replaceAndErase(inst, folded);
      }
    }
  }
  // Only now, since `simplify` must not meet code that is cut off.
  for (Block b : blocks)
    if (touched.contains(fn.terminator(b)) && !fn.is(fn.terminator(b), Op::Invoke))
      foldTerminator(fn, b);
}

} // namespace hone
