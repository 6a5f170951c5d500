#include "transform/gpu/reflect.h"

#include "transform/utils/edges.h"
#include "transform/utils/replace.h"

namespace hone {

namespace {

bool isReflection(const Function &fn, Value inst) {
  if (!fn.is(inst, Op::Call) || !fn.type(inst).isInteger() || fn.callArguments(inst).size() != 1)
    return false;
  const Global &callee = fn.module().globals[fn.directCallee(inst)];
  return callee.isDeclaration && (callee.name == "__nvvm_reflect" || callee.name == "__nvvm_reflect_ocl" ||
                                  callee.name == "llvm.nvvm.reflect");
}

/// The constant string at `pointer`, which may have been cast to another address space.
std::optional<StringRef> stringAt(const Function &fn, Value pointer) {
  if (fn.is(pointer, Op::AddrSpaceCast))
    pointer = fn.operand(pointer, 0);
  GlobalAddress address;
  if (fn.is(pointer, Op::Global))
    address = fn.operation(pointer).globalAddress();
  else if (fn.is(pointer, Op::Carried))
    address = fn.module().carried[fn.operation(pointer).carried()].castFrom;
  const Global &global = fn.module().globals[address.global];
  if (address.offset != 0 || !global.hasKnownContents || global.initializer.size() != 1)
    return std::nullopt;
  const Piece &text = global.initializer[0];
  if (text.kind != Piece::Kind::Data || text.offset != 0)
    return std::nullopt;
  return StringRef(text.data, text.size).split('\0').first;
}

std::optional<int64_t> answerTo(const Function &fn, StringRef question) {
  if (question == "__CUDA_FTZ")
    return fn.module().reflectedFlushToZero;
  if (question != "__CUDA_ARCH")
    return 0;
  // For "sm_90" and "sm_90a" it is 900.
  StringRef cpu = fn.module().subtargets[fn.global().subtarget].cpu;
  uint16_t version = 0;
  if (!cpu.consume_front("sm_") || cpu.consumeInteger(10, version))
    return std::nullopt;
  return version * 10;
}

} // namespace

void foldReflection(Function &fn, Context &context) {
  if (!fn.module().triple.isNVPTX() || fn.count(Op::Call) == 0)
    return;
  SmallVector<Value, 8> calls;
  for (Block b : fn.blocks())
    for (Value inst : fn.body(b))
      if (isReflection(fn, inst))
        calls.push_back(inst);

  SmallVector<Block, 8> affected;
  for (Value call : calls)
    if (std::optional<StringRef> question = stringAt(fn, fn.operand(call, 0)))
      if (std::optional<int64_t> answer = answerTo(fn, *question)) {
        replaceAndFold(fn, call, fn.constInt(fn.type(call), *answer), affected);
        context.count("nvvm-reflect.calls");
      }
  // The other branches may hold instructions that this card does not have.
  for (Block b : affected)
    foldTerminator(fn, b);
  fn.removeUnreachableBlocks();
}

} // namespace hone
