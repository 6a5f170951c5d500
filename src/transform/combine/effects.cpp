// Loads, stores, memory intrinsics and terminators.
#include "ir/address.h"
#include "simplify/reinterpret.h"
#include "transform/combine/combiner.h"

namespace hone {

namespace {

/// Larger aggregates are loaded and stored whole.
constexpr uint64_t MaxSplitMembers = 4;
/// The widest memset or copy that becomes one store, in bytes.
constexpr uint64_t MaxStoreBytes = 8;

bool isSplit(const Function &fn, Type type, Access access) {
  return type.isAggregate() && access.isSimple() && fn.types().memberCount(type) <= MaxSplitMembers &&
         fn.types().size(type) != TypeTable::UnknownSize;
}

Access memberAccess(Access whole, uint64_t offset) {
  return {.align = llvm::commonAlignment(whole.align, offset)};
}

/// The offset of a member stays within the object that the whole access touches.
constexpr Flags MemberFlags = InBoundsFlags | Flag::NoUnsignedWrap;

bool cannotOverlap(const Function &fn, Value to, Value from) {
  Term written(fn, underlyingObject(fn, to)), read(fn, underlyingObject(fn, from));
  if (read.is(Op::Global))
    return written.is(Op::Alloca) || fn.module().globals[read.operation().globalAddress().global].isConstant;
  return read.is(Op::Alloca) && read != written && (written.is(Op::Alloca) || written.is(Op::Global));
}

} // namespace

/// load {a, b} → {load a, load b}
Value Combiner::load() {
  if (!type.isAggregate() || !isSplit(fn, type, fn.access(inst)))
    return {};
  Value whole = fn.poison(type);
  for (uint64_t index = 0; index < fn.types().memberCount(type); ++index) {
    auto [memberType, offset] = fn.types().member(type, index);
    Value member = builder.load(memberType, builder.ptrAdd(inst[0], offset, MemberFlags),
                                memberAccess(fn.access(inst), offset));
    fn.setScopes(member, fn.scopesId(inst));
    whole = builder.insertValue(whole, member, index);
  }
  return whole;
}

Value Combiner::store(Term address, Term value) {
  Access access = fn.access(inst);
  if (!access.isSimple())
    return {};
  // store poison → nothing. A store of undef stays, since it may overwrite poison.
  if (value.is(Op::Poison))
    return erase();
  // store {a, b} → store a, store b
  if (!isSplit(fn, value.type(), access) || value.is(Op::Carried))
    return {};
  for (uint64_t index = 0; index < fn.types().memberCount(value.type()); ++index) {
    uint64_t offset = fn.types().member(value.type(), index).offset;
    Value member = builder.extractValue(value, index);
    fn.setScopes(
        builder.store(builder.ptrAdd(address, offset, MemberFlags), member, memberAccess(access, offset)),
        fn.scopesId(inst));
  }
  return erase();
}

/// `source` is an address, or the byte of a memset.
Value Combiner::memIntrinsic(Term to, Term source, Term size) {
  Access access = fn.access(inst);
  if (!access.isSimple())
    return {};
  // Nothing is moved, or only onto itself → nothing
  if (size.isZero() || to == source || (op == Op::MemSet && source.is(Op::Poison)))
    return erase();
  // memmove → memcpy
  if (op == Op::MemMove && cannotOverlap(fn, to, source))
    return edit(Operation::accessing(Op::MemCopy, type, access), {to, source, size});
  uint64_t bytes = size.isInt() ? size.bits().getLimitedValue() : 0;
  if (!llvm::isPowerOf2_64(bytes) || bytes > MaxStoreBytes)
    return {};
  // A few bytes → a store, and a load unless they are known. An exception: one poison byte spoils them all.
  Type word = Type::integer(8 * bytes);
  if (ArrayRef<Notes::Field> fields = fn.notes(inst).fields; fields.size() == 1 && fields[0].size == bytes)
    access.tbaa = fields[0].tbaa;
  if (op == Op::MemSet && !source.isInt() && bytes > 1)
    return {};
  Value contents = op == Op::MemSet ? splatByte(builder, source, word) : foldConstantLoad(fn, word, source);
  if (!contents) {
    // What could be a pointer moves as one: an integer survives that, but provenance not the reverse.
    if (Type pointer = Type::pointer(); bytes == fn.types().size(pointer) && access.sourceAlign >= bytes &&
                                        hasPlainBytes(fn.types(), pointer))
      word = pointer;
    contents = builder.load(word, source, {.tbaa = access.tbaa, .align = access.sourceAlign});
    fn.setScopes(contents, fn.scopesId(inst));
  }
  fn.setScopes(builder.store(to, contents, {.tbaa = access.tbaa, .align = access.align}), fn.scopesId(inst));
  return erase();
}

/// branch ~c, a, b → branch c, b, a
Value Combiner::branch(Term condition) {
  if (!condition.notOf())
    return {};
  fn.swapEdges(fn.block(inst));
  return editOperand(0, condition[0]);
}

/// switch (x + C), switch (ext x) → switch x, with other cases
Value Combiner::switchOn(Term value) {
  bool isOffset = value.isByInt(Op::Add);
  if (!isOffset && !(value.isExtension() && mayNarrow(value.type(), value[0].type())))
    return {};
  SmallVector<Value, 16> operands = {value[0]};
  for (unsigned index = 1; index < fn.operandCount(inst); ++index) {
    operands.push_back(isOffset ? make(Op::Sub, inst[index], value[1])
                                : unextended(inst[index], value.op(), value[0].type()));
    if (!operands.back())
      return {};
  }
  return edit(inst.operation(), operands);
}

} // namespace hone
