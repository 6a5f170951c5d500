#include "transform/scalar/sroa_survey.h"

#include "ir/address.h"
#include "ir/effects.h"
#include "transform/utils/accesses.h"

namespace hone {

namespace {

using Kind = SlotAccess::Kind;

/// How many selects, phis and offsets may lie between a select or phi and its accesses.
constexpr unsigned MaxMergeDepth = 4;
/// How many uses are examined beyond one select or phi.
constexpr unsigned MaxMergeSteps = 64;
/// Aggregates and copies within the slot are taken apart up to this size.
constexpr uint64_t MaxExpandedBytes = 256;

} // namespace

bool SlotSurvey::run(const Function &function, Value alloca) {
  fn = &function;
  slot = alloca;
  obstacle = {};
  std::optional<uint64_t> bytes = allocaSize(*fn, alloca);
  if (!bytes || *bytes > Type::MaxBytes) {
    obstacle = fn->operand(alloca, 0);
    return false;
  }
  size = *bytes;
  isRead = false;
  accesses.clear(), markers.clear(), addresses.clear(), needless.clear();
  indirect.clear(), aggregates.clear(), innerCopies.clear(), unplacedWrites.clear();

  pending.assign(1, {alloca, 0});
  while (!pending.empty()) {
    auto [address, offset] = pending.pop_back_val();
    for (Use use : fn->uses(address)) {
      if (!visit(use, offset) || (isRead && !unplacedWrites.empty())) {
        obstacle = obstacle ? obstacle : use.user;
        return false;
      }
    }
  }
  if (isRead) {
    findInnerCopies();
    return true;
  }
  llvm::append_range(needless, unplacedWrites);
  for (const SlotAccess &access : accesses)
    needless.push_back(access.user);
  accesses.clear();
  aggregates.clear();
  return true;
}

bool SlotSurvey::visit(Use use, Offset offset) {
  Value user = use.user;
  switch (fn->op(user)) {
  case Op::PtrAdd:
  case Op::AddrSpaceCast:
    addresses.push_back(user);
    pending.emplace_back(user, fn->is(user, Op::PtrAdd) ? offsetAfter(user, offset) : offset);
    return fn->type(user).isPointer();
  case Op::Load:
  case Op::Store:
    return use.index == 0 && visitLoadOrStore(user, offset);
  case Op::MemCopy:
  case Op::MemMove:
  case Op::MemSet:
    return visitMemIntrinsic(use, offset);
  case Op::LifetimeStart:
  case Op::LifetimeEnd:
    markers.push_back(user);
    return true;
  case Op::Select:
  case Op::Phi:
    isRead = true;
    mergeSteps = 0;
    return offset && visitMerge(user, 0);
  case Op::Call:
    needless.push_back(user);
    return isAssumeWithBundles(*fn, user);
  default:
    return false;
  }
}

SlotSurvey::Offset SlotSurvey::offsetAfter(Value ptrAdd, Offset offset) {
  Value index = fn->operand(ptrAdd, 1);
  std::optional<int64_t> steps = fn->smallInt(index);
  if (!steps && !obstacle)
    obstacle = index;
  if (!steps || !offset)
    return std::nullopt;
  unsigned width = std::min(fn->types().indexType(fn->type(ptrAdd)).width(), 64U);
  return llvm::SignExtend64(*offset + *steps * fn->operation(ptrAdd).scale(), width);
}

bool SlotSurvey::visitLoadOrStore(Value inst, Offset offset) {
  bool isLoad = fn->is(inst, Op::Load);
  Access how = fn->access(inst);
  if (isLoad && !how.isVolatile && !fn->isUsed(inst)) {
    needless.push_back(inst);
    return true;
  }
  Type type = accessedType(*fn, inst);
  uint64_t length = fn->types().size(type);
  if (length == TypeTable::UnknownSize || (how.isVolatile && how.isAtomic()))
    return false;
  if (type.isAggregate() && !how.isVolatile && length <= MaxExpandedBytes)
    aggregates.push_back(inst);
  return place({0, 0, inst, type, isLoad ? Kind::Load : Kind::Store, how.isVolatile != 0}, offset, length);
}

bool SlotSurvey::visitMemIntrinsic(Use use, Offset offset) {
  Kind kind = fn->is(use.user, Op::MemSet) ? Kind::Fill : use.index == 0 ? Kind::CopyIn : Kind::CopyOut;
  Value count = fn->operand(use.user, 2);
  std::optional<uint64_t> length;
  if (fn->is(count, Op::Int))
    length = fn->bits(count).getLimitedValue();
  else if (!obstacle)
    obstacle = count;
  return place({0, 0, use.user, {}, kind, fn->access(use.user).isVolatile != 0}, offset, length);
}

/// Whether `address`, which comes from a select or a phi, is used only by plain loads and stores.
bool SlotSurvey::visitMerge(Value address, unsigned depth) {
  if (!fn->isUsed(address))
    indirect.push_back(address);
  for (Use use : fn->uses(address)) {
    Op op = fn->op(use.user);
    if (++mergeSteps > MaxMergeSteps)
      return false;
    if (op == Op::Load || (op == Op::Store && use.index == 0)) {
      indirect.push_back(use.user);
      if (fn->access(use.user).isSimple())
        continue;
    }
    bool isOffset =
        op == Op::PtrAdd && fn->type(use.user).isPointer() && fn->smallInt(fn->operand(use.user, 1));
    if ((!isOffset && op != Op::Select && op != Op::Phi) || depth == MaxMergeDepth ||
        !visitMerge(use.user, depth + 1)) {
      obstacle = obstacle ? obstacle : use.user;
      return false;
    }
  }
  return true;
}

bool SlotSurvey::place(SlotAccess access, Offset offset, std::optional<uint64_t> length) {
  // An access that misses the slot is undefined. One that sticks out is too, but keeps the slot as it is.
  bool startsInside = offset && *offset >= 0 && static_cast<uint64_t>(*offset) < size;
  if (length == 0U || (offset && length && !startsInside)) {
    needless.push_back(access.user);
    return !access.needsMemory;
  }
  isRead |= access.reads() || access.needsMemory;
  if (!startsInside || !length || *length > size - *offset) {
    unplacedWrites.push_back(access.user);
    return !isRead;
  }
  access.begin = *offset;
  access.end = *offset + *length;
  accesses.push_back(access);
  return true;
}

void SlotSurvey::findInnerCopies() {
  copies.clear();
  for (auto [index, access] : llvm::enumerate(accesses)) {
    if (access.kind != Kind::CopyIn && access.kind != Kind::CopyOut)
      continue;
    auto [entry, isFirst] = copies.try_emplace(access.user, index);
    if (isFirst)
      continue;
    if (!access.needsMemory && access.end - access.begin <= MaxExpandedBytes)
      innerCopies.push_back(access.user);
    access.needsMemory = accesses[entry->second].needsMemory = true;
  }
}

} // namespace hone
