#include "transform/scalar/sroa_partition.h"

#include "simplify/reinterpret.h"
#include "transform/utils/accesses.h"

#include "llvm/ADT/Sequence.h"

#include <numeric>

namespace hone {

namespace {

using Kind = SlotAccess::Kind;

/// The accesses of a slot may be cut into this many parts, and into so many more for each access.
constexpr uint64_t MaxParts = 1024, MaxPartsPerAccess = 8;
/// The largest integer that is made up for accesses of mixed types, and for bytes that are only copied.
constexpr uint64_t MaxMixedBytes = 16, MaxUntypedBytes = 8;
/// Bytes that are only copied follow the slot's own type if that makes no more scalars than this.
constexpr unsigned MaxDeclaredScalars = 4;

/// The bytes between two neighbouring cuts, and how they are accessed.
struct Range {
  uint64_t begin, end;
  bool isRead = false, isWritten = false, needsMemory = false;
  bool hasByteAccess = false; ///< By a copy or a fill.
  bool isUniform = true;      ///< Every access covers it all, and every load and store has `firstType`.
  bool isPlain = true;        ///< Every access can be turned into bytes.
  Type firstType;
  Type wholeType;     ///< The best pointer or vector type that covers it exactly.
  uint64_t grain = 0; ///< Divides every offset, size and lane size of its accesses.

  uint64_t size() const { return end - begin; }
};

bool canCut(const SlotAccess &access) {
  if (access.needsMemory)
    return false;
  return access.type.isVoid() || (access.type.isInteger() && access.type.width() % 8 == 0);
}

class Partitioner {
public:
  Partitioner(const Function &fn, const SlotSurvey &survey, Untyped untyped,
              SmallVectorImpl<Partition> &result)
      : fn(fn), types(fn.types()), survey(survey), untyped(untyped), result(result) {}

  bool run();

private:
  void cut();
  void note(Range &range, const SlotAccess &access) const;
  Type chooseType(const Range &range) const;
  Type declaredScalarAt(uint64_t offset) const;
  bool addDeclaredScalars(const Range &range);
  void addUntyped(const Range &range);

  const Function &fn;
  const TypeTable &types;
  const SlotSurvey &survey;
  Untyped untyped;
  SmallVectorImpl<Partition> &result;
  SmallVector<Range, 16> ranges;
};

bool Partitioner::run() {
  result.clear();
  cut();
  uint64_t parts = 0;
  for (const SlotAccess &access : survey.accesses) {
    ArrayRef<Range> touched = overlapping<Range>(ranges, access);
    parts += touched.size();
    if (parts > MaxParts + MaxPartsPerAccess * survey.accesses.size())
      return false;
    for (Range &range : llvm::MutableArrayRef(ranges).slice(touched.data() - ranges.data(), touched.size()))
      note(range, access);
  }
  for (const Range &range : ranges) {
    if (!range.isRead)
      continue;
    if (range.needsMemory)
      result.push_back({range.begin, range.end, {}, true});
    else if (!range.firstType.isVoid())
      result.push_back({range.begin, range.end, chooseType(range), range.isWritten});
    else if (range.isWritten)
      addUntyped(range);
  }
  return true;
}

void Partitioner::cut() {
  // Each offset at which an access begins or ends, with how far an access that must stay whole reaches.
  SmallVector<std::pair<uint32_t, uint32_t>, 64> offsets;
  for (const SlotAccess &access : survey.accesses) {
    offsets.emplace_back(access.begin, canCut(access) ? 0 : access.end);
    offsets.emplace_back(access.end, 0);
  }
  llvm::sort(offsets);
  uint32_t begin = 0, reach = 0;
  for (auto [offset, wholeUntil] : offsets) {
    if (offset > begin && offset >= reach) {
      ranges.push_back({begin, offset});
      begin = offset;
    }
    reach = std::max(reach, wholeUntil);
  }
}

void Partitioner::note(Range &range, const SlotAccess &access) const {
  (access.reads() ? range.isRead : range.isWritten) = true;
  range.isRead |= access.needsMemory;
  range.needsMemory |= access.needsMemory;
  uint64_t begin = std::max(access.begin, range.begin), end = std::min(access.end, range.end);
  bool coversAll = end - begin == range.size();
  range.isUniform &= coversAll;
  range.grain = std::gcd(range.grain, std::gcd(begin - range.begin, end - begin));
  if (access.type.isVoid()) {
    range.hasByteAccess |= access.kind != Kind::Fill || !fn.isZero(fn.operand(access.user, 1)) || !coversAll;
    return;
  }
  Type type = canCut(access) ? Type::integer((end - begin) * 8) : access.type;
  if (range.firstType.isVoid())
    range.firstType = type;
  range.isUniform &= type == range.firstType;
  range.isPlain &= hasPlainBytes(types, type) || (type.isInteger() && type.width() < Type::MaxWidth / 2);
  if (type.isVector())
    range.grain = std::gcd(range.grain, types.size(type.scalar()));
  bool isBetter =
      type.isPointer() ? !range.wholeType.isPointer() : type.isVector() && range.wholeType.isVoid();
  if (coversAll && isBetter)
    range.wholeType = type;
}

Type Partitioner::chooseType(const Range &range) const {
  // A copy must keep the bits that such types as i1 leave out.
  bool holdsCopies = hasPlainBytes(types, range.firstType) || !range.hasByteAccess;
  if (range.isUniform && holdsCopies)
    return range.firstType;
  if (!range.isPlain)
    return {};
  Type whole = range.wholeType;
  if (whole.isPointer())
    return whole;
  if (whole.isVector()) {
    // With lanes no wider than any access, each lane is poison by itself, as in memory.
    uint64_t lanes = range.size() / range.grain;
    if (lanes == whole.lanes())
      return whole;
    return lanes <= Type::MaxLanes ? Type::vector(Type::integer(range.grain * 8), lanes) : Type();
  }
  return range.size() <= MaxMixedBytes ? Type::integer(range.size() * 8) : Type();
}

/// The scalar that begins at `offset` in the type of the alloca, or void. An i8 counts as no type.
Type Partitioner::declaredScalarAt(uint64_t offset) const {
  Type type = fn.operation(survey.slot).allocation().contents;
  while (type.isAggregate() && offset < types.size(type)) {
    TypeTable::Member member = types.member(type, memberAt(types, type, offset));
    type = member.type;
    offset -= member.offset;
  }
  return offset == 0 && hasPlainBytes(types, type) && type != Type::integer(8) ? type : Type();
}

bool Partitioner::addDeclaredScalars(const Range &range) {
  size_t before = result.size();
  uint64_t at = range.begin;
  while (at < range.end && result.size() - before < MaxDeclaredScalars) {
    Type type = declaredScalarAt(at);
    if (type.isVoid())
      break;
    result.push_back({at, at + types.size(type), type, true});
    at = result.back().end;
  }
  if (at != range.end)
    result.truncate(before);
  return at == range.end;
}

void Partitioner::addUntyped(const Range &range) {
  if (addDeclaredScalars(range))
    return;
  bool isSmall = range.size() <= MaxUntypedBytes;
  Partition partition = {range.begin, range.end, {}, true, isSmall && untyped == Untyped::Wait};
  if (isSmall && untyped == Untyped::Guess) {
    // What could be a pointer moves as one: an integer survives that, but provenance not the reverse.
    Type pointer = Type::pointer();
    Align align = llvm::commonAlignment(fn.operation(survey.slot).allocation().align, range.begin);
    bool couldBePointer = range.size() == types.size(pointer) && align.value() >= range.size();
    if (!couldBePointer)
      partition.type = Type::integer(range.size() * 8);
    else if (hasPlainBytes(types, pointer))
      partition.type = pointer;
  }
  result.push_back(partition);
}

} // namespace

bool partitionSlot(const Function &fn, const SlotSurvey &survey, Untyped untyped,
                   SmallVectorImpl<Partition> &partitions) {
  return Partitioner(fn, survey, untyped, partitions).run();
}

} // namespace hone
