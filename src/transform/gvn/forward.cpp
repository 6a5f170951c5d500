#include "transform/gvn/forward.h"

#include "ir/address.h"
#include "ir/effects.h"
#include "simplify/reinterpret.h"
#include "transform/utils/accesses.h"
#include "transform/utils/replace.h"

#include "llvm/ADT/Sequence.h"

namespace hone {

namespace {

using Piece = Forwarding::Piece;

/// How many copies are looked through.
constexpr unsigned MaxCopies = 3;
/// How many writes are put together, how many of them may be variable, and how large the result may be.
constexpr unsigned MaxPieces = 16, MaxVariablePieces = 4, MaxAssembledBytes = 32;

/// How far into `outer` the read starts, if it lies wholly inside.
std::optional<uint64_t> offsetInside(const Read &read, const Footprint &outer) {
  if (!read.location.address.isParallelTo(outer.address) || !outer.hasSize() ||
      read.location.size > outer.size)
    return std::nullopt;
  uint64_t offset = read.location.address.distanceFrom(outer.address);
  return offset <= outer.size - read.location.size ? std::optional(offset) : std::nullopt;
}

bool hasOddWidth(const TypeTable &types, Type type) {
  return type.isIntegerOrVector() && types.bitSize(type) % 8 != 0 &&
         types.bitSize(type) + 8 <= Type::MaxWidth;
}

bool canExtract(const TypeTable &types, Type whole, uint64_t offset, Type part) {
  while (whole != part && whole.isAggregate() && types.memberCount(whole) != 0) {
    TypeTable::Member member = types.member(whole, memberAt(types, whole, offset));
    whole = member.type;
    offset -= member.offset;
  }
  if (whole == part)
    return offset == 0;
  return hasPlainBytes(types, whole) && (hasPlainBytes(types, part) || hasOddWidth(types, part)) &&
         offset + types.size(part) <= types.size(whole);
}

Value buildPiece(Builder &builder, const Piece &piece, Type type) {
  if (piece.isRepeatedByte)
    return splatByte(builder, piece.source, type);
  const TypeTable &types = builder.fn.types();
  Value whole = piece.source;
  uint64_t offset = piece.from;
  for (Type outer; (outer = builder.fn.type(whole)) != type && outer.isAggregate();) {
    uint64_t index = memberAt(types, outer, offset);
    offset -= types.member(outer, index).offset;
    whole = builder.extractValue(whole, index);
  }
  if (builder.fn.type(whole) == type)
    return whole;
  if (!hasOddWidth(types, type))
    return extractBytes(builder, whole, offset, type);
  // The LangRef leaves this value open. Code generators read the low bits.
  Value bytes = extractBytes(builder, whole, offset, Type::integer(8 * types.size(type)));
  return builder.cast(Op::BitCast, builder.resize(bytes, Type::integer(types.bitSize(type))), type);
}

/// The type in which a piece goes into a result that is put together.
Type typeOf(const Function &fn, const Piece &piece) {
  Type source = fn.type(piece.source);
  return !piece.isRepeatedByte && fn.types().size(source) == piece.size ? source
                                                                        : Type::integer(8 * piece.size);
}

Forwarding fromAccess(Function &fn, AliasAnalysis &aliases, const Read &read, Value access) {
  bool isLoaded = fn.is(access, Op::Load);
  Value value = accessedValue(fn, access);
  Footprint accessed = aliases.footprint(locationOf(fn, access));
  if (fn.access(access).isVolatile ||
      (read.isAtomic && (!fn.access(access).isAtomic() || accessed.size != read.location.size)))
    return {};
  if (fn.type(value) == read.type && accessed.address == read.location.address)
    return Forwarding::of(value, isLoaded);
  std::optional<uint64_t> offset = offsetInside(read, accessed);
  if (!offset)
    return {};
  if (fn.isZero(value) && hasPlainBytes(fn.types(), fn.type(value)) && !read.type.isOpaque())
    return Forwarding::of(fn.zero(read.type));
  if (!canExtract(fn.types(), fn.type(value), *offset, read.type) ||
      (isLoaded && !keepsBytesApart(fn, access, *offset, read.type)))
    return {};
  return {{{.source = value, .from = *offset, .isLoaded = isLoaded}}};
}

Forwarding fromMemSet(Function &fn, AliasAnalysis &aliases, const Read &read, Value set) {
  Value byte = fn.operand(set, 1);
  if (read.isAtomic || read.type.isOpaque() || fn.access(set).isVolatile ||
      !offsetInside(read, aliases.footprint(destinationOf(fn, set))))
    return {};
  if (fn.isZero(byte))
    return Forwarding::of(fn.zero(read.type));
  return hasPlainBytes(fn.types(), read.type) ? Forwarding{{{.source = byte, .isRepeatedByte = true}}}
                                              : Forwarding();
}

/// The same read in the source of the copy, if that wrote all of it.
std::optional<Read> throughCopy(const Function &fn, AliasAnalysis &aliases, const Read &read, Value copy) {
  if (!isMemTransfer(fn.op(copy)) || fn.access(copy).isVolatile || read.isAtomic)
    return std::nullopt;
  std::optional<uint64_t> offset = offsetInside(read, aliases.footprint(destinationOf(fn, copy)));
  if (!offset)
    return std::nullopt;
  Read result = {aliases.footprint({fn.operand(copy, 1), read.location.size}), read.type};
  result.location.address.advance(*offset);
  return result;
}

Forwarding fromConstant(Function &fn, const Read &read) {
  const LinearAddress &address = read.location.address;
  if (fn.isUndefOrPoison(address.base))
    return Forwarding::of(fn.poison(read.type));
  if (!address.global || !address.terms().empty())
    return {};
  Value constant = foldConstantLoad(fn, read.type, address.global, address.offset);
  return constant ? Forwarding::of(constant) : Forwarding();
}

/// What `earlier` leaves in all of the object that the read is from: undef, zero, or nothing known. No
/// instruction stands for the function's entry.
Value freshContents(Function &fn, const Read &read, Value earlier, Type type) {
  Value object = read.location.address.base;
  if (fn.is(object, Op::Alloca)) {
    bool starts = !earlier || earlier == object ||
                  (fn.is(earlier, Op::LifetimeStart) && fn.operand(earlier, 0) == object);
    return starts ? fn.undef(type) : Value();
  }
  if (earlier != object || !isCall(fn.op(object)))
    return {};
  Attrs attrs = callAttrs(fn, object);
  if (!attrs.has(Attr::Allocates))
    return {};
  if (attrs.has(Attr::AllocatesUninitialized))
    return fn.undef(type);
  return attrs.has(Attr::AllocatesZeroed) && !type.isOpaque() ? fn.zero(type) : Value();
}

/// The bytes that a store or a memset gives to the read, if they are known.
std::optional<Piece> overlapOf(Function &fn, AliasAnalysis &aliases, const Read &read, Value write) {
  bool isSet = fn.is(write, Op::MemSet);
  if (!isSet && !(fn.is(write, Op::Store) && hasPlainBytes(fn.types(), fn.type(fn.operand(write, 1)))))
    return std::nullopt;
  Footprint written = aliases.footprint(locationOf(fn, write));
  if (!fn.access(write).isSimple() || written.size > INT32_MAX ||
      !written.address.isParallelTo(read.location.address))
    return std::nullopt;
  int64_t start = written.address.distanceFrom(read.location.address);
  if (start >= static_cast<int64_t>(read.location.size) || start <= -static_cast<int64_t>(written.size))
    return std::nullopt;
  uint64_t first = std::max<int64_t>(start, 0), end = std::min(start + written.size, read.location.size);
  return Piece{fn.operand(write, 1), first - start, first, end - first, isSet};
}

Forwarding fromSeveralWrites(Function &fn, AliasAnalysis &aliases, const Read &read, MemoryState state,
                             MemoryOracle &oracle) {
  if (read.isAtomic || !hasPlainBytes(fn.types(), read.type) || read.location.size > MaxAssembledBytes)
    return {};
  Forwarding result;
  auto missing = llvm::maskTrailingOnes<uint64_t>(read.location.size);
  unsigned variablePieces = 0;
  for (unsigned steps = 0; steps < MaxPieces && !state.merge(); ++steps) {
    Value write = state.instruction();
    if (Value rest = freshContents(fn, read, write, read.type)) {
      result.pieces.push_back({.source = rest, .size = read.location.size});
      return result;
    }
    std::optional<Piece> piece = overlapOf(fn, aliases, read, write);
    if (!piece)
      break;
    if (uint64_t bytes = llvm::maskTrailingOnes<uint64_t>(piece->size) << piece->to; missing & bytes) {
      missing &= ~bytes;
      variablePieces += fn.isConstant(piece->source) ? 0 : 1;
      // Pointers are not taken apart or put together.
      bool cutsPointer = read.type.isPointerOrVector() || fn.type(piece->source).isPointerOrVector();
      if (variablePieces > MaxVariablePieces || (cutsPointer && !fn.isZero(piece->source)))
        break;
      result.pieces.push_back(*piece);
    }
    if (missing == 0)
      return result.pieces.size() > 1 ? result : Forwarding();
    state = oracle.clobberBefore(write, read.location);
  }
  return {};
}

} // namespace

bool keepsBytesApart(const Function &fn, Value load, uint64_t offset, Type part) {
  Type whole = fn.type(load);
  if (!whole.isPrimitive() || !part.isPrimitive() || (part.isPointerOrVector() && !whole.isPointerOrVector()))
    return false;
  if (const ValueFacts &facts = fn.notes(load).facts; facts.has(Fact::NoUndef) || facts.dereferenceable != 0)
    return true;
  uint64_t lane = fn.types().bitSize(whole.scalar());
  return whole.isPointerOrVector() == part.isPointerOrVector() && 8 * offset % lane == 0 &&
         fn.types().bitSize(part.scalar()) % lane == 0;
}

bool isPlainLoad(const Function &fn, Value inst) {
  if (!fn.is(inst, Op::Load))
    return false;
  Access access = fn.access(inst);
  return !access.isVolatile && !llvm::isStrongerThanUnordered(access.atomicOrdering());
}

Read readOf(const Function &fn, AliasAnalysis &aliases, Value load) {
  return {aliases.footprint(locationOf(fn, load)), fn.type(load), fn.access(load).isAtomic(),
          fn.access(load).align};
}

Value Forwarding::existing(const Function &fn, Type type) const {
  return pieces.size() == 1 && fn.type(pieces[0].source) == type ? pieces[0].source : Value();
}

Value Forwarding::build(Builder &builder, Type type, Value replaced) const {
  Function &fn = builder.fn;
  if (pieces.size() == 1) {
    if (pieces[0].isLoaded && fn.is(pieces[0].source, Op::Load))
      weakenToMatch(fn, pieces[0].source, existing(fn, type) ? replaced : Value());
    return buildPiece(builder, pieces[0], type);
  }
  Value result = fn.undef(type);
  for (const Piece &piece : llvm::reverse(pieces)) {
    Type part = typeOf(fn, piece);
    // Some byte of each piece shows, so a scalar result is poison anyway if a scalar piece is.
    bool isHarmless = !type.isVector() && !fn.type(piece.source).isVector();
    result = insertBytes(builder, result, piece.to, buildPiece(builder, piece, part),
                         isHarmless ? PoisonSpread::Harmless : PoisonSpread::Prevented);
  }
  return result;
}

Forwarding forwardFrom(Function &fn, AliasAnalysis &aliases, const Read &read, Value earlier) {
  if (fn.is(earlier, Op::Load) || fn.is(earlier, Op::Store))
    return fromAccess(fn, aliases, read, earlier);
  if (fn.is(earlier, Op::MemSet))
    return fromMemSet(fn, aliases, read, earlier);
  if (std::optional<Read> copied = throughCopy(fn, aliases, read, earlier))
    return fromConstant(fn, *copied);
  Value contents = earlier ? freshContents(fn, read, earlier, read.type) : Value();
  return contents ? Forwarding::of(contents) : Forwarding();
}

Forwarding forwardFrom(Function &fn, AliasAnalysis &aliases, const Read &read, MemoryState state,
                       MemoryOracle &oracle) {
  if (Forwarding constant = fromConstant(fn, read))
    return constant;
  Read current = read;
  for (unsigned copies = 0; !state.merge(); ++copies) {
    Value write = state.instruction();
    if (Forwarding whole = forwardFrom(fn, aliases, current, write))
      return whole;
    std::optional<Read> copied = copies < MaxCopies ? throughCopy(fn, aliases, current, write) : std::nullopt;
    if (!copied)
      return fromSeveralWrites(fn, aliases, current, state, oracle);
    current = *copied;
    state = oracle.clobberBefore(write, current.location);
  }
  return {};
}

} // namespace hone
