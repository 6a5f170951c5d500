#include "ir/address.h"

#include "ir/effects.h"

namespace hone {

namespace {

/// How many steps of address arithmetic are looked through.
constexpr unsigned MaxChain = 32;

Align baseAlignment(const Function &fn, const BaseAndOffset &address) {
  if (address.global)
    return fn.module().globals[address.global].align;
  if (fn.is(address.base, Op::Alloca))
    return fn.operation(address.base).allocation().align;
  return factsOf(fn, address.base).align;
}

uint64_t dereferenceableBytes(const Function &fn, const BaseAndOffset &address, bool isNonNull) {
  if (address.global) {
    const Global &global = fn.module().globals[address.global];
    bool exists = global.isVariable() && global.linkage != Linkage::ExternalWeak;
    return exists && global.size != TypeTable::UnknownSize ? global.size : 0;
  }
  if (fn.is(address.base, Op::Alloca))
    return isStaticAlloca(fn, address.base) ? *allocaSize(fn, address.base) : 0;
  ValueFacts facts = factsOf(fn, address.base);
  if (facts.has(Fact::ByVal) && fn.types().size(facts.byValType) != TypeTable::UnknownSize)
    return fn.types().size(facts.byValType);
  bool certainlyNonNull = isNonNull || facts.flags.has({Fact::NonNull, Fact::NoUndef});
  return std::max(facts.dereferenceable, certainlyNonNull ? facts.dereferenceableOrNull : 0);
}

} // namespace

BaseAndOffset stripConstantOffsets(const Function &fn, Value pointer) {
  uint64_t offset = 0;
  for (unsigned steps = 0; steps < MaxChain && fn.is(pointer, Op::PtrAdd); ++steps) {
    std::optional<int64_t> index = fn.smallInt(fn.operand(pointer, 1));
    if (!index)
      break;
    offset += *index * fn.operation(pointer).scale();
    pointer = fn.operand(pointer, 0);
  }
  GlobalAddress inside = fn.is(pointer, Op::Global) ? fn.operation(pointer).globalAddress() : GlobalAddress();
  offset += inside.offset;
  unsigned width = offset == 0 ? 64 : std::min(fn.types().indexType(fn.type(pointer)).width(), 64U);
  return {pointer, inside.global, llvm::SignExtend64(offset, width)};
}

Value underlyingObject(const Function &fn, Value pointer) {
  for (unsigned steps = 0; steps < MaxChain; ++steps) {
    if (!fn.is(pointer, Op::PtrAdd) && !fn.is(pointer, Op::AddrSpaceCast))
      break;
    pointer = fn.operand(pointer, 0);
  }
  return pointer;
}

std::optional<uint64_t> allocaSize(const Function &fn, Value alloca) {
  Value count = fn.operand(alloca, 0);
  if (!fn.is(count, Op::Int))
    return std::nullopt;
  uint64_t each = fn.types().size(fn.operation(alloca).allocation().contents);
  uint64_t size = llvm::SaturatingMultiply(each, fn.bits(count).getLimitedValue());
  return size <= INT64_MAX ? std::optional(size) : std::nullopt;
}

bool isStaticAlloca(const Function &fn, Value v) {
  return fn.is(v, Op::Alloca) && fn.block(v) == fn.entry() && allocaSize(fn, v);
}

bool nullIsInvalid(const Function &fn, Type pointer) {
  return pointer.addressSpace() == 0 && !fn.has(Attr::NullPointerIsValid);
}

Align knownAlignment(const Function &fn, Value pointer) {
  BaseAndOffset address = stripConstantOffsets(fn, pointer);
  return llvm::commonAlignment(baseAlignment(fn, address), address.offset);
}

bool isDereferenceable(const Function &fn, Value pointer, uint64_t size, Align align, bool baseIsNonNull) {
  BaseAndOffset address = stripConstantOffsets(fn, pointer);
  uint64_t bytes = dereferenceableBytes(fn, address, baseIsNonNull);
  if (address.offset < 0 || size > bytes || static_cast<uint64_t>(address.offset) > bytes - size)
    return false;
  // A step out of the object and back makes an inbounds address poison.
  for (Value step = pointer; step != address.base; step = fn.operand(step, 0)) {
    uint64_t index = *fn.smallInt(fn.operand(step, 1));
    if (!fn.flags(step).empty() && llvm::SaturatingMultiply(index, fn.operation(step).scale()) > bytes)
      return false;
  }
  return llvm::commonAlignment(baseAlignment(fn, address), address.offset) >= align;
}

} // namespace hone
