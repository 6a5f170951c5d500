#include "transform/scalar/lower_constant_intrinsics.h"

#include "transform/scalar/lower_object_size.h"
#include "transform/utils/edges.h"
#include "transform/utils/replace.h"

namespace hone {

namespace {

/// An address is constant too, but only the linker knows it.
bool isKnownNow(const Function &fn, Value v) {
  if (fn.is(v, Op::Aggregate))
    return llvm::all_of(fn.operands(v), [&](Value member) { return isKnownNow(fn, member); });
  return fn.isConstant(v) && !fn.is(v, Op::Global) && !fn.is(v, Op::Carried);
}

} // namespace

void lowerConstantIntrinsics(Function &fn, Context &context) {
  if (fn.count(Op::IsConstant) + fn.count(Op::ObjectSize) == 0)
    return;
  SmallVector<Value, 8> queries;
  for (Block b : fn.blocks())
    for (Value inst : fn.body(b))
      if (fn.is(inst, Op::IsConstant) || fn.is(inst, Op::ObjectSize))
        queries.push_back(inst);
  context.count("lower-constant-intrinsics.lowered", queries.size());

  SmallVector<Block, 8> affected;
  for (Value query : queries) {
    if (!fn.isInstruction(query))
      continue;
    Value subject = fn.operand(query, 0);
    Value answer =
        fn.is(query, Op::ObjectSize) ? answerObjectSize(fn, query) : fn.constBool(isKnownNow(fn, subject));
    replaceAndFold(fn, query, answer, affected);
    eraseIfDead(fn, subject);
  }
  // What a false answer guards may not even compile, as with inline asm that needs a constant.
  for (Block b : affected)
    foldTerminator(fn, b);
  fn.removeUnreachableBlocks();
}

} // namespace hone
