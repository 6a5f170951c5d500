#include "transform/scalar/sroa_rewrite.h"

#include "simplify/reinterpret.h"

namespace hone {

namespace {

using Kind = SlotAccess::Kind;

/// How many lifetime markers the pieces of a slot may get: to start with, and for each use of the slot.
constexpr size_t BaseMarkers = 1024, MarkersPerUse = 16;

/// The bytes that an access and a partition have in common.
struct Overlap {
  const Partition &partition;
  uint64_t size, inPartition, inAccess;

  Overlap(const Partition &partition, const SlotAccess &access) : partition(partition) {
    uint64_t begin = std::max(partition.begin, access.begin);
    size = std::min(partition.end, access.end) - begin;
    inPartition = begin - partition.begin;
    inAccess = begin - access.begin;
  }
  Type integerType() const { return Type::integer(size * 8); }
};

/// Rewrites one access.
class AccessRewriter {
public:
  AccessRewriter(Function &fn, const SlotAccess &access, ArrayRef<Partition> partitions)
      : fn(fn), access(access), user(access.user), touched(overlapping(partitions, access)),
        builder(fn, user) {}

  void run();

private:
  bool fitsOnePartition() const;
  void redirect();
  Value load();
  void store();
  void fillOrCopyValue(const Overlap &overlap);
  void fillOrCopyMemory(const Overlap &overlap);

  Align pieceAlign(const Partition &partition, uint64_t offset) const {
    return llvm::commonAlignment(fn.operation(partition.piece).allocation().align, offset);
  }
  Value pieceAddress(const Overlap &overlap) {
    return builder.ptrAdd(overlap.partition.piece, overlap.inPartition, InBoundsFlags);
  }
  Value farAddress(const Overlap &overlap) {
    return builder.ptrAdd(fn.operand(user, 1 - access.addressIndex()), overlap.inAccess, InBoundsFlags);
  }
  Access farAccess(const Overlap &overlap) const;
  Type movedType(const Overlap &overlap) const;
  Value read(const Overlap &overlap, Type type);
  void write(const Overlap &overlap, Value v);

  Function &fn;
  const SlotAccess &access;
  Value user;
  ArrayRef<Partition> touched;
  Builder builder;
};

void AccessRewriter::run() {
  if (fitsOnePartition())
    return redirect();
  if (access.kind == Kind::Load) {
    fn.replaceAllUses(user, load());
  } else if (access.kind == Kind::Store) {
    store();
  } else {
    for (const Partition &partition : touched) {
      if (!partition.isWritten)
        continue;
      if (partition.inMemory())
        fillOrCopyMemory({partition, access});
      else
        fillOrCopyValue({partition, access});
    }
  }
  fn.erase(user);
}

/// Whether the instruction can stay, with another address.
bool AccessRewriter::fitsOnePartition() const {
  if (touched.size() != 1 || access.begin < touched[0].begin || access.end > touched[0].end)
    return false;
  return touched[0].inMemory() || touched[0].type == access.type;
}

void AccessRewriter::redirect() {
  Overlap overlap(touched[0], access);
  Value address = pieceAddress(overlap);
  // A volatile access keeps its address space.
  if (access.needsMemory)
    address = builder.cast(Op::AddrSpaceCast, address, fn.type(fn.operand(user, access.addressIndex())));
  fn.setOperand(user, access.addressIndex(), address);
  Access how = fn.access(user);
  (access.kind == Kind::CopyOut ? how.sourceAlign : how.align) = pieceAlign(touched[0], overlap.inPartition);
  how.ordering = 0;
  how.syncScope = Access::SystemScope;
  fn.setAccess(user, how);
}

Value AccessRewriter::load() {
  Type bytes = Type::integer((access.end - access.begin) * 8);
  if (touched.size() == 1 && access.type.isInteger())
    return builder.cast(Op::Trunc, read({touched[0], access}, bytes), access.type);
  if (touched.size() == 1)
    return read({touched[0], access}, access.type);
  Value whole = fn.zero(bytes);
  for (const Partition &partition : touched) {
    Overlap overlap(partition, access);
    Value part = read(overlap, overlap.integerType());
    whole = insertBytes(builder, whole, overlap.inAccess, part, PoisonSpread::Harmless);
  }
  return whole;
}

void AccessRewriter::store() {
  Value stored = fn.operand(user, 1);
  for (const Partition &partition : touched) {
    Overlap overlap(partition, access);
    if (!access.type.isInteger())
      return write(overlap, stored);
    Value bytes = builder.cast(Op::ZExt, stored, Type::integer((access.end - access.begin) * 8));
    write(overlap, extractBytes(builder, bytes, overlap.inAccess, overlap.integerType()));
  }
}

/// The type in which a copy or a fill moves the bytes.
Type AccessRewriter::movedType(const Overlap &overlap) const {
  Type whole = overlap.partition.type;
  if (overlap.size == overlap.partition.size())
    return whole;
  if (!whole.isVector())
    return overlap.integerType();
  unsigned lanes = overlap.size / fn.types().size(whole.scalar());
  return lanes == 1 ? whole.scalar() : Type::vector(whole.scalar(), lanes);
}

/// How the part of a copy accesses the memory at its far end.
Access AccessRewriter::farAccess(const Overlap &overlap) const {
  Access copy = fn.access(user);
  Align align = access.kind == Kind::CopyIn ? copy.sourceAlign : copy.align;
  Access result = {.tbaa = copy.tbaa, .align = llvm::commonAlignment(align, overlap.inAccess)};
  for (const Notes::Field &field : fn.notes(user).fields)
    if (field.offset == overlap.inAccess && field.size == overlap.size)
      result.tbaa = field.tbaa;
  return result;
}

void AccessRewriter::fillOrCopyValue(const Overlap &overlap) {
  Type type = movedType(overlap);
  if (access.kind == Kind::Fill)
    return write(overlap, splatByte(builder, fn.operand(user, 1), type));
  Value address = farAddress(overlap), farEnd;
  if (access.kind == Kind::CopyIn) {
    farEnd = builder.load(type, address, farAccess(overlap));
    write(overlap, farEnd);
  } else {
    farEnd = builder.store(address, read(overlap, type), farAccess(overlap));
  }
  fn.setScopes(farEnd, fn.scopesId(user));
}

void AccessRewriter::fillOrCopyMemory(const Overlap &overlap) {
  Value size = fn.constInt(fn.type(fn.operand(user, 2)), overlap.size);
  Value to = pieceAddress(overlap), from = fn.operand(user, 1);
  Access how = {.tbaa = fn.access(user).tbaa, .align = pieceAlign(overlap.partition, overlap.inPartition)};
  if (access.kind != Kind::Fill) {
    from = farAddress(overlap);
    how.sourceAlign = farAccess(overlap).align;
  }
  if (access.kind == Kind::CopyOut) {
    std::swap(to, from);
    std::swap(how.align, how.sourceAlign);
  }
  // The far end of a move is another object, so the two cannot overlap.
  Op op = access.kind == Kind::Fill ? Op::MemSet : Op::MemCopy;
  fn.setScopes(builder.build(Operation::accessing(op, {}, how), {to, from, size}), fn.scopesId(user));
}

Value AccessRewriter::read(const Overlap &overlap, Type type) {
  const Partition &from = overlap.partition;
  if (from.inMemory())
    return builder.load(type, pieceAddress(overlap), {.align = pieceAlign(from, overlap.inPartition)});
  Value whole = builder.load(from.type, from.piece, {.align = pieceAlign(from, 0)});
  return type == from.type ? whole : extractBytes(builder, whole, overlap.inPartition, type);
}

void AccessRewriter::write(const Overlap &overlap, Value v) {
  const Partition &to = overlap.partition;
  if (to.inMemory()) {
    builder.store(pieceAddress(overlap), v, {.align = pieceAlign(to, overlap.inPartition)});
    return;
  }
  Access how = {.align = pieceAlign(to, 0)};
  if (fn.type(v) != to.type) {
    Value old = overlap.size == to.size() ? fn.undef(to.type) : builder.load(to.type, to.piece, how);
    v = insertBytes(builder, old, overlap.inPartition, v);
  }
  builder.store(to.piece, v, how);
}

Value addPiece(Function &fn, Value slot, const Partition &partition) {
  Allocation allocation = {partition.inMemory() ? Type::bytes(partition.size()) : partition.type,
                           llvm::commonAlignment(fn.operation(slot).allocation().align, partition.begin)};
  Value one = fn.constInt(Type::integer(32), 1);
  Value piece = fn.insert(Operation::allocating(fn.type(slot), allocation), one, slot, fn.loc(slot));
  fn.setName(piece, fn.name(slot));
  return piece;
}

void rewriteMarker(Function &fn, Value marker, ArrayRef<Partition> partitions) {
  // To promotion, a marker only says that no value comes round a loop.
  bool helpsPromotion = fn.is(marker, Op::LifetimeStart) && fn.block(marker) != fn.entry();
  for (const Partition &partition : partitions)
    if (partition.inMemory() || helpsPromotion)
      fn.insert(fn.operation(marker), partition.piece, marker, fn.loc(marker));
  fn.erase(marker);
}

} // namespace

void rewriteSlot(Function &fn, const SlotSurvey &survey, llvm::MutableArrayRef<Partition> partitions,
                 SlotVariables &variables, SmallVectorImpl<Value> &partners) {
  for (Partition &partition : partitions) {
    partition.piece = addPiece(fn, survey.slot, partition);
    variables.declarePiece(survey.slot, partition.begin, partition.size(), partition.piece);
  }
  for (const SlotAccess &access : survey.accesses) {
    if (access.kind == Kind::CopyIn || access.kind == Kind::CopyOut)
      partners.push_back(fn.operand(access.user, 1 - access.addressIndex()));
    AccessRewriter(fn, access, partitions).run();
  }
  // Without any markers, the pieces simply live for the whole call.
  bool keepsMarkers = survey.markers.size() * partitions.size() <=
                      BaseMarkers + MarkersPerUse * (survey.markers.size() + survey.accesses.size());
  for (Value marker : survey.markers)
    rewriteMarker(fn, marker, keepsMarkers ? partitions : ArrayRef<Partition>());
  for (Value address : llvm::reverse(survey.addresses))
    fn.erase(address);
  variables.forget(survey.slot);
  fn.erase(survey.slot);
}

} // namespace hone
