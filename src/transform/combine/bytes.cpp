// Values that are put together byte by byte: byte swaps, and wide loads in either byte order.
#include "ir/address.h"
#include "ir/effects.h"
#include "transform/combine/combiner.h"

#include "llvm/ADT/Sequence.h"

namespace hone {

namespace {

/// How many instructions before their use the loads of a word's bytes are looked for.
constexpr unsigned MaxLoadDistance = 48;

/// Finds out from which byte of one source each byte of a value comes. The source is a value, or memory.
class ByteTracer {
public:
  static constexpr int8_t Zero = -1;
  using Bytes = SmallVector<int8_t, 8>;

  ByteTracer(unsigned resultWidth, bool readsMemory) : resultWidth(resultWidth), readsMemory(readsMemory) {}

  /// Empty if the value is no such shuffle.
  Bytes trace(Term v) {
    if (steps == 0 || v.width() % 8 != 0 || v.width() > 64)
      return {};
    // Bytes that are needed on their own as well would be loaded twice.
    if (steps-- != MaxSteps && readsMemory && !v.once())
      return {};
    int count = v.width() / 8;
    if (v.is(Op::Or) || v.is(Op::Add))
      return join(v, 0, 0);
    if ((v.is(Op::FShl) || v.is(Op::FShr)) && v[2].isInt() && v[2].bits().urem(8) == 0) {
      int amount = v[2].bits().urem(v.width()) / 8, left = v.is(Op::FShl) ? amount : count - amount;
      return join(v, left, left - count);
    }
    if (unsigned amount = v.shiftBy(Op::Shl) + v.shiftBy(Op::LShr); amount && amount % 8 == 0)
      return moved(v[0], (v.is(Op::Shl) ? 1 : -1) * static_cast<int>(amount / 8), count);
    if (v.is(Op::ZExt) || (v.is(Op::Trunc) && v[0].width() <= resultWidth))
      return moved(v[0], 0, count);
    if (v.isByInt(Op::And))
      return masked(trace(v[0]), v.rightBits());
    if (readsMemory)
      return v.is(Op::Load) ? loaded(v) : Bytes();
    if (source && source != v)
      return {};
    source = v;
    return llvm::to_vector<8>(llvm::seq<int8_t>(0, count));
  }

  /// The number of the first byte that a load reads; the first load that was met starts at `MaxReach`.
  std::optional<int8_t> positionOf(Term load) const {
    BaseAndOffset address = stripConstantOffsets(load.function(), load[0]);
    uint64_t position = static_cast<uint64_t>(address.offset) - anchor.offset + MaxReach;
    return address.hasSameBase(anchor) && position < 2 * MaxReach ? std::optional<int8_t>(position)
                                                                  : std::nullopt;
  }

  Value source;
  SmallVector<Value, 8> loads;

private:
  /// Enough for eight bytes that are each shifted twice, masked and extended.
  static constexpr unsigned MaxSteps = 64;
  static constexpr uint64_t MaxReach = 8;

  Bytes loaded(Term load) {
    const Function &fn = load.function();
    if (loads.empty())
      anchor = stripConstantOffsets(fn, load[0]);
    loads.push_back(load);
    std::optional<int8_t> start = positionOf(load);
    if (!start || !fn.access(load).isSimple())
      return {};
    Bytes bytes = llvm::to_vector<8>(llvm::seq<int8_t>(*start, *start + load.width() / 8));
    if (fn.types().bigEndian)
      std::ranges::reverse(bytes);
    return bytes;
  }
  /// `count` bytes of `v` after a shift to the left by `distance` bytes.
  Bytes moved(Term v, int distance, int count) {
    Bytes from = trace(v), to(from.empty() ? 0 : count, Zero);
    for (int at = 0; at < std::ssize(to); ++at)
      if (at >= distance && at - distance < std::ssize(from))
        to[at] = from[at - distance];
    return to;
  }
  Bytes join(Term v, int firstDistance, int secondDistance) {
    Bytes first = moved(v[0], firstDistance, v.width() / 8);
    Bytes second = first.empty() ? first : moved(v[1], secondDistance, v.width() / 8);
    for (size_t at = 0; at < second.size(); ++at) {
      if (first[at] != Zero && second[at] != Zero)
        return {};
      second[at] = std::max(first[at], second[at]);
    }
    return second;
  }
  static Bytes masked(Bytes bytes, const APInt &mask) {
    for (size_t at = 0; at < bytes.size(); ++at) {
      uint64_t part = mask.extractBitsAsZExtValue(8, 8 * at);
      if (part == 0)
        bytes[at] = Zero;
      else if (part != 0xFF)
        return {};
    }
    return bytes;
  }

  unsigned resultWidth;
  bool readsMemory;
  BaseAndOffset anchor;
  unsigned steps = MaxSteps;
};

bool isStep(Term v) {
  return v.is(Op::Or) || v.is(Op::Add) || v.isByInt(Op::And) || v.isByInt(Op::Shl) || v.isByInt(Op::LShr) ||
         v.is(Op::FShl) || v.is(Op::ZExt);
}

/// Whether all `loads` lie shortly before `inst` in its block, and what they read is still there.
bool areFresh(const Function &fn, ArrayRef<Value> loads, Value inst) {
  size_t left = loads.size();
  for (unsigned steps = 0; steps < MaxLoadDistance && left != 0; ++steps) {
    inst = fn.previous(inst);
    if (!inst || effects(fn, inst).writes)
      return false;
    left -= llvm::is_contained(loads, inst);
  }
  return left == 0;
}

} // namespace

/// Bytes of x, put together in reverse → bswap x
Value Combiner::byteSwap() {
  if (type.width() % 16 != 0)
    return {};
  ByteTracer tracer(type.width(), /*readsMemory=*/false);
  ByteTracer::Bytes bytes = tracer.trace(inst);
  for (int at = 0; at < std::ssize(bytes); ++at)
    if (bytes[at] != std::ssize(bytes) - 1 - at)
      return {};
  return bytes.empty() || fn.type(tracer.source) != type ? Value() : builder.unary(Op::BSwap, tracer.source);
}

/// p[0] | p[1] << 8 → load p;  p[0] << 8 | p[1] → bswap (load p)
Value Combiner::wideLoad() {
  if (type.isVector() || fn.module().isGpu())
    return {};
  ByteTracer tracer(type.width(), /*readsMemory=*/true);
  ByteTracer::Bytes bytes = tracer.trace(inst);
  while (!bytes.empty() && bytes.back() == ByteTracer::Zero)
    bytes.pop_back();
  if (tracer.loads.size() < 2 || bytes.size() < 2 || !fn.types().isLegalInteger(8 * bytes.size()) ||
      bytes[0] == ByteTracer::Zero)
    return {};
  bool ascends = bytes[0] < bytes[1];
  if (!ascends)
    std::ranges::reverse(bytes);
  for (int at = 0; at < std::ssize(bytes); ++at)
    if (bytes[at] == ByteTracer::Zero || bytes[at] != bytes[0] + at)
      return {};
  const Value *first =
      llvm::find_if(tracer.loads, [&](Value load) { return tracer.positionOf(term(load)) == bytes[0]; });
  if (first == tracer.loads.end() || !areFresh(fn, tracer.loads, inst))
    return {};
  Access access = fn.access(*first);
  // A type tag describes one scalar, so it does not cover its neighbours.
  access.tbaa = {};
  Value word = builder.load(Type::integer(8 * bytes.size()), fn.operand(*first, 0), access);
  return builder.cast(Op::ZExt, ascends == fn.types().bigEndian ? builder.unary(Op::BSwap, word) : word,
                      type);
}

/// `inst` is an or or an add.
Value Combiner::assembleBytes(Term a, Term b) {
  // Only the root of a tree is traced.
  if (!isStep(a) || !isStep(b) || (inst.once() && fn.is(fn.firstUser(inst), Op::Or) && type.width() > 16))
    return {};
  Value swapped = op == Op::Or ? byteSwap() : Value();
  return swapped ? swapped : wideLoad();
}

} // namespace hone
