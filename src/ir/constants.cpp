// A function's constants. Each has one spelling and is interned, so comparing ids compares values.
#include "ir/function.h"

namespace hone {

uint64_t Function::constantHash(const Operation &operation, ArrayRef<Value> operands) const {
  if (!operation.hasWideBits())
    return operation.hash(operands);
  const APInt &value = wideBits[operation.payload];
  uint64_t hash = operation.type.raw();
  for (uint64_t word : ArrayRef(value.getRawData(), value.getNumWords()))
    hash = mixHash(hash, word);
  return hash;
}

void Function::indexConstants() {
  constantIndex.assign(std::bit_ceil(4 * constantList.size() + 16), Value());
  constantList.reserve(constantIndex.size() / 2);
  size_t mask = constantIndex.size() - 1;
  for (Value constant : constantList) {
    size_t bucket = constantHash(operation(constant), operands(constant)) & mask;
    while (constantIndex[bucket])
      bucket = (bucket + 1) & mask;
    constantIndex[bucket] = constant;
  }
}

Value Function::intern(const Operation &wanted, ArrayRef<Value> elements) {
  if (2 * constantList.size() >= constantIndex.size())
    indexConstants();
  size_t mask = constantIndex.size() - 1;
  size_t bucket = constantHash(wanted, elements) & mask;
  for (; Value known = constantIndex[bucket]; bucket = (bucket + 1) & mask) {
    const Operation &have = nodes[known].operation;
    if (have.op != wanted.op || have.type != wanted.type)
      continue;
    if (wanted.hasWideBits() ? wideBits[have.payload] == wideBits[wanted.payload]
                             : have.payload == wanted.payload && operands(known) == elements)
      return known;
  }
  constantList.push_back(elements.empty() ? nodes.add({.operation = wanted}) : addNode(wanted, elements));
  return constantIndex[bucket] = constantList.back();
}

Value Function::internBits(Op op, Type type, const APInt &value) {
  assert(value.getBitWidth() == type.width());
  if (value.isSingleWord())
    return intern({op, 0, {}, type, value.getZExtValue()});
  uint64_t index = wideBits.size();
  wideBits.push_back(value);
  Value constant = intern({op, 0, {}, type, index});
  if (operation(constant).payload != index)
    wideBits.pop_back();
  return constant;
}

Value Function::constInt(Type type, int64_t value) {
  assert(type.isIntegerOrVector());
  if (type.width() > 64)
    return constInt(type, APInt(type.width(), value, /*isSigned=*/true));
  return intern({Op::Int, 0, {}, type, value & llvm::maskTrailingOnes<uint64_t>(type.width())});
}

Value Function::constInt(Type type, const APInt &value) {
  assert(type.isIntegerOrVector());
  return internBits(Op::Int, type, value);
}

Value Function::constFloat(Type type, const APInt &bits) {
  assert(type.isFloatOrVector());
  return internBits(Op::Float, type, bits);
}

Value Function::constAddress(Type pointer, uint64_t address) {
  assert(pointer.isPointer());
  address &= llvm::maskTrailingOnes<uint64_t>(std::min(types().pointerLayout(pointer).width, 64U));
  return intern({Op::Address, 0, {}, pointer, address});
}

Value Function::constGlobal(GlobalId global, int32_t offset) {
  auto payload = std::bit_cast<uint64_t>(GlobalAddress{global, offset});
  return intern({Op::Global, 0, {}, owner->globals[global].type, payload});
}

Value Function::zero(Type type) {
  if (type.isIntegerOrVector() || type.isFloatOrVector())
    return internBits(type.isFloatOrVector() ? Op::Float : Op::Int, type, APInt::getZero(type.width()));
  return intern(Operation::of(type.isPointer() ? Op::Address : Op::Zero, type));
}

Value Function::constAggregate(Type type, ArrayRef<Value> elements) {
  assert(elements.size() == (type.isVector() ? type.lanes() : types().memberCount(type)));
  if (llvm::all_of(elements, [&](Value v) { return isZero(v); }))
    return zero(type);
  for (Op filler : {Op::Poison, Op::Undef})
    if (llvm::all_of(elements, [&](Value v) { return is(v, filler); }))
      return intern(Operation::of(filler, type));
  Op first = op(elements[0]);
  if (type.isVector() && (first == Op::Int || first == Op::Float) && llvm::all_equal(elements))
    return internBits(first, type, bits(elements[0]));
  return intern(Operation::of(Op::Aggregate, type), elements);
}

Value Function::copyConstant(const Function &source, Value constant) {
  assert(source.isConstant(constant));
  Operation operation = source.operation(constant);
  if (operation.hasWideBits())
    return internBits(operation.op, operation.type, source.bits(constant));
  if (source.operandCount(constant) == 0)
    return intern(operation);
  SmallVector<Value, 8> elements(source.operands(constant));
  for (Value &element : elements)
    element = copyConstant(source, element);
  return intern(operation, elements);
}

Value Function::constElement(Value constant, uint64_t index) {
  Type whole = type(constant);
  Type element = whole.isVector() ? whole.scalar() : types().member(whole, index).type;
  switch (op(constant)) {
  case Op::Aggregate:
    return operand(constant, index);
  case Op::Int:
  case Op::Float:
    return internBits(op(constant), element, bits(constant));
  case Op::Zero:
    return zero(element);
  case Op::Undef:
  case Op::Poison:
    return intern(Operation::of(op(constant), element));
  default:
    return {};
  }
}

} // namespace hone
