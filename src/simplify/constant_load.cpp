// Reads constants out of the initializers of constant globals.
#include "simplify/simplify.h"

#include "ir/address.h"

#include "llvm/Support/SwapByteOrder.h"

namespace hone {

namespace {

/// Larger loads, and those of more scalars, are not folded.
constexpr uint64_t MaxBytes = 256, MaxScalars = 256;

/// The byte at `offset` in a piece that holds plain bits.
uint8_t byteOf(const TypeTable &types, const Piece &piece, uint64_t offset) {
  uint64_t each = types.size(piece.type.scalar());
  if (piece.kind == Piece::Kind::Data) {
    uint64_t within = offset % each;
    return piece
        .data[types.bigEndian == llvm::sys::IsBigEndianHost ? offset : offset - within + (each - 1 - within)];
  }
  uint64_t significance = types.bigEndian ? each - 1 - offset : offset;
  return offset < each && significance < 8 ? piece.bits >> 8 * significance : 0;
}

class Reader {
public:
  Reader(Function &fn, const Global &global) : fn(fn), types(fn.types()), pieces(global.initializer) {}

  Value read(Type type, uint64_t offset) {
    if (budget == 0)
      return {};
    --budget;
    if (type.isAggregate() || type.isVector())
      return readElements(type, offset);
    bool isOrdered = type.isPrimitive() && type != Type::floating(FloatFormat::DoubleDouble);
    return isOrdered ? readScalar(type, offset) : Value();
  }

private:
  Value readElements(Type type, uint64_t offset) {
    if (type.isVector() && types.bitSize(type.scalar()) % 8 != 0)
      return {};
    SmallVector<Value, 16> elements;
    for (uint64_t index = 0; index < (type.isVector() ? type.lanes() : types.memberCount(type)); ++index) {
      TypeTable::Member member = type.isVector()
                                     ? TypeTable::Member{type.scalar(), index * types.size(type.scalar())}
                                     : types.member(type, index);
      elements.push_back(read(member.type, offset + member.offset));
      if (!elements.back())
        return {};
    }
    return fn.constAggregate(type, elements);
  }

  /// A piece that has no bits of its own can be read only as what it is.
  Value readSymbolic(const Piece &piece, Type type, uint64_t offset) {
    if (piece.offset != offset || piece.type != type)
      return {};
    if (piece.kind == Piece::Kind::Carried)
      return fn.constCarried(type, CarriedId(piece.bits));
    auto addend = static_cast<int64_t>(piece.bits);
    bool fits = llvm::isInt<32>(addend) && fn.module().globals[piece.global].type == type;
    return fits ? fn.constGlobal(piece.global, addend) : Value();
  }

  Value readScalar(Type type, uint64_t offset) {
    uint64_t size = types.size(type), end = offset + size, undefined = 0;
    APInt bits(8 * size, 0);
    const Piece *piece =
        llvm::partition_point(pieces, [&](const Piece &p) { return p.offset + p.size <= offset; });
    for (; piece != pieces.end() && piece->offset < end; ++piece) {
      if (piece->kind == Piece::Kind::Carried || piece->global)
        return readSymbolic(*piece, type, offset);
      for (uint64_t at = std::max(offset, piece->offset); at < std::min(end, piece->offset + piece->size);
           ++at) {
        if (piece->kind == Piece::Kind::Undef)
          ++undefined;
        else
          bits.insertBits(byteOf(types, *piece, at - piece->offset),
                          8 * (types.bigEndian ? end - 1 - at : at - offset), 8);
      }
    }
    if (undefined == size)
      return fn.undef(type);
    if (!type.isPointer())
      return type.isFloat() ? fn.constFloat(type, bits) : fn.constInt(type, bits.trunc(type.width()));
    bool isAddress = bits.isZero() || (types.pointerLayout(type).integral && bits.isIntN(64));
    return isAddress ? fn.constAddress(type, bits.getZExtValue()) : Value();
  }

  Function &fn;
  const TypeTable &types;
  ArrayRef<Piece> pieces;
  uint64_t budget = MaxScalars;
};

bool isAllZero(const Global &global, Type loaded) {
  return global.hasKnownContents && global.initializer.empty() && !loaded.isOpaque();
}

} // namespace

Value foldConstantLoad(Function &fn, Type type, GlobalId id, int64_t offset) {
  const Global &global = fn.module().globals[id];
  if (isAllZero(global, type))
    return fn.zero(type);
  uint64_t size = fn.types().size(type);
  if (!global.hasKnownContents || offset < 0 || size > MaxBytes || offset + size > global.size)
    return {};
  return Reader(fn, global).read(type, offset);
}

Value foldConstantLoad(Function &fn, Type type, Value pointer) {
  Value object = underlyingObject(fn, pointer);
  if (!fn.is(object, Op::Global))
    return {};
  if (BaseAndOffset address = stripConstantOffsets(fn, pointer); address.global)
    return foldConstantLoad(fn, type, address.global, address.offset);
  return isAllZero(fn.globalOf(object), type) ? fn.zero(type) : Value();
}

} // namespace hone
