#include "simplify/reinterpret.h"

#include "target/address_spaces.h"

namespace hone {

namespace {

Type integerLike(const TypeTable &types, Type type) { return Type::integer(types.bitSize(type)); }

/// `type` with integers in the place of pointers.
Type withoutPointers(const TypeTable &types, Type type) {
  return type.isPointerOrVector() ? type.withScalar(integerLike(types, type.scalar())) : type;
}

/// How far up in the integer form of `whole` the bits of `part` lie.
int64_t bitPosition(const TypeTable &types, Type whole, uint64_t offset, Type part) {
  return 8 * (types.bigEndian ? types.size(whole) - types.size(part) - offset : offset);
}

struct Lanes {
  unsigned first, count;
  Type type; ///< Of those lanes together: a scalar if there is one.
};

/// The lanes of `whole` that `part` covers exactly, if there are such.
std::optional<Lanes> coveredLanes(const TypeTable &types, Type whole, uint64_t offset, Type part) {
  if (!whole.isVector() || types.bitSize(whole.scalar()) % 8 != 0)
    return std::nullopt;
  uint64_t each = types.size(whole.scalar());
  if (offset % each != 0 || types.size(part) % each != 0)
    return std::nullopt;
  unsigned first = offset / each, count = types.size(part) / each;
  Type type = count == 1 ? whole.scalar() : Type::vector(whole.scalar(), count);
  return canReinterpret(types, type, part) ? std::optional(Lanes{first, count, type}) : std::nullopt;
}

/// A shuffle whose lane `i` is lane `pick(i)` of `a` and `b`, or poison if that is negative.
template <typename Pick> Value shuffle(Builder &builder, Value a, Value b, unsigned lanes, Pick pick) {
  Function &fn = builder.fn;
  Type index = Type::integer(32);
  SmallVector<Value, 16> mask;
  for (unsigned lane = 0; lane < lanes; ++lane) {
    int64_t picked = pick(lane);
    mask.push_back(picked < 0 ? fn.poison(index) : fn.constInt(index, picked));
  }
  return builder.build(Operation::of(Op::Shuffle, Type::vector(fn.type(a).scalar(), lanes)),
                       {a, b, fn.constAggregate(Type::vector(index, lanes), mask)});
}

Value toInteger(Builder &builder, Value v) {
  return reinterpret(builder, v, integerLike(builder.fn.types(), builder.fn.type(v)));
}

/// Through an integer, so that a pointer may come from one of another address space.
Value viaInteger(Builder &builder, Value v, Type to) {
  if (castKeepsBits(builder.fn.module(), builder.fn.type(v), to))
    return builder.cast(Op::AddrSpaceCast, v, to);
  bool direct = canReinterpret(builder.fn.types(), builder.fn.type(v), to);
  return reinterpret(builder, direct ? v : toInteger(builder, v), to);
}

} // namespace

bool hasPlainBytes(const TypeTable &types, Type type) {
  if (!type.isPrimitive() || types.bitSize(type) % 8 != 0 || types.bitSize(type) > Type::MaxWidth)
    return false;
  // The two halves of a ppc_fp128 are not in the target's byte order.
  if (type.isFloatOrVector())
    return type.floatFormat() != FloatFormat::DoubleDouble;
  return !type.isPointerOrVector() || types.pointerLayout(type).integral;
}

bool canReinterpret(const TypeTable &types, Type from, Type to) {
  if (from == to)
    return true;
  if (from.isPointerOrVector() && to.isPointerOrVector() && from.addressSpace() != to.addressSpace())
    return false;
  return hasPlainBytes(types, from) && hasPlainBytes(types, to) && types.bitSize(from) == types.bitSize(to);
}

Value reinterpret(Builder &builder, Value v, Type to) {
  const TypeTable &types = builder.fn.types();
  Type from = builder.fn.type(v);
  assert(canReinterpret(types, from, to));
  if (from.isPointerOrVector() && to.isPointerOrVector())
    return builder.cast(Op::BitCast, v, to);
  v = builder.cast(Op::PtrToInt, v, withoutPointers(types, from));
  return builder.cast(Op::IntToPtr, builder.cast(Op::BitCast, v, withoutPointers(types, to)), to);
}

Value extractBytes(Builder &builder, Value whole, uint64_t offset, Type part) {
  Function &fn = builder.fn;
  const TypeTable &types = fn.types();
  Type type = fn.type(whole);
  assert(offset + types.size(part) <= types.size(type));
  if (type == part)
    return whole;
  if (types.bitSize(type) == types.bitSize(part))
    return viaInteger(builder, whole, part);
  if (std::optional<Lanes> lanes = coveredLanes(types, type, offset, part)) {
    Value picked = lanes->count == 1 ? builder.build(Operation::of(Op::ExtractElement, lanes->type),
                                                     {whole, fn.constInt(Type::integer(64), lanes->first)})
                                     : shuffle(builder, whole, fn.poison(type), lanes->count,
                                               [&](unsigned lane) { return lanes->first + lane; });
    return reinterpret(builder, picked, part);
  }
  // One poison lane would spoil the whole integer.
  Value bits = toInteger(builder, type.isVector() ? builder.freeze(whole) : whole);
  bits = builder.binary(Op::LShr, bits, bitPosition(types, type, offset, part));
  return reinterpret(builder, builder.resize(bits, integerLike(types, part)), part);
}

Value insertBytes(Builder &builder, Value whole, uint64_t offset, Value part, PoisonSpread spread) {
  Function &fn = builder.fn;
  const TypeTable &types = fn.types();
  Type type = fn.type(whole), partType = fn.type(part);
  assert(offset + types.size(partType) <= types.size(type));
  auto contain = [&](Value v) { return spread == PoisonSpread::Prevented ? builder.freeze(v) : v; };
  if (type == partType)
    return part;
  if (types.bitSize(type) == types.bitSize(partType))
    return viaInteger(builder, partType.isVector() ? contain(part) : part, type);
  if (std::optional<Lanes> lanes = coveredLanes(types, type, offset, partType)) {
    part = reinterpret(builder, partType.lanes() > lanes->count ? contain(part) : part, lanes->type);
    if (lanes->count == 1)
      return builder.build(Operation::of(Op::InsertElement, type),
                           {whole, part, fn.constInt(Type::integer(64), lanes->first)});
    auto isNew = [&](unsigned lane) { return lane - lanes->first < lanes->count; };
    Value widened = shuffle(builder, part, fn.poison(lanes->type), type.lanes(),
                            [&](unsigned lane) { return isNew(lane) ? int64_t{lane - lanes->first} : -1; });
    return shuffle(builder, whole, widened, type.lanes(),
                   [&](unsigned lane) { return isNew(lane) ? type.lanes() + lane : lane; });
  }
  Type wide = integerLike(types, type);
  int64_t position = bitPosition(types, type, offset, partType);
  APInt kept = ~APInt::getBitsSet(wide.width(), position, position + types.bitSize(partType));
  Value rest = toInteger(builder, fn.isUndefOrPoison(whole) ? fn.zero(type) : contain(whole));
  rest = builder.binary(Op::And, rest, fn.constInt(wide, kept));
  Value placed = builder.binary(Op::Shl, builder.resize(toInteger(builder, contain(part)), wide), position);
  return reinterpret(builder, builder.binary(Op::Or, rest, placed), type);
}

Value splatByte(Builder &builder, Value byte, Type type) {
  Function &fn = builder.fn;
  if (fn.isZero(byte))
    return fn.zero(type);
  Type wide = integerLike(fn.types(), type);
  Value ones = fn.constInt(wide, APInt::getSplat(wide.width(), APInt(8, 1)));
  return reinterpret(builder, builder.binary(Op::Mul, builder.resize(byte, wide), ones), type);
}

Value repeatedByte(Function &fn, Value v) {
  Type byte = Type::integer(8);
  if (fn.type(v) == byte)
    return v;
  if (fn.isZero(v))
    return fn.zero(byte);
  if ((fn.is(v, Op::Int) || fn.is(v, Op::Float)) && fn.type(v).width() % 8 == 0 && fn.bits(v).isSplat(8))
    return fn.constInt(byte, fn.bits(v).trunc(8));
  return {};
}

} // namespace hone
