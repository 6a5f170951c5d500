#include "transform/scalar/lower_object_size.h"

#include "ir/address.h"
#include "ir/effects.h"
#include "simplify/builder.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/CheckedArithmetic.h"

namespace hone {

namespace {

/// How many pointers one query may visit.
constexpr unsigned MaxSteps = 100;

/// The size of an object: `bytes` times all of `factors`.
struct ObjectSize {
  uint64_t bytes = 1;
  SmallVector<Value, 2> factors;
};

/// The size of the object that starts at `pointer`, or for a global, that contains it.
std::optional<ObjectSize> sizeOfObject(const Function &fn, Value pointer, bool nullIsUnknown) {
  ObjectSize size;
  if (fn.is(pointer, Op::Alloca)) {
    size = {fn.types().size(fn.operation(pointer).allocation().contents), {fn.operand(pointer, 0)}};
  } else if (fn.is(pointer, Op::Global)) {
    const Global &global = fn.globalOf(pointer);
    bool isFinal = global.isVariable() && !global.isDeclaration && !global.isInterposable &&
                   global.linkage != Linkage::Appending;
    size.bytes = isFinal ? global.size : TypeTable::UnknownSize;
  } else if (fn.is(pointer, Op::Argument) && factsOf(fn, pointer).has(Fact::ByVal)) {
    size.bytes = fn.types().size(factsOf(fn, pointer).byValType);
  } else if (isCall(fn.op(pointer))) {
    const Attributes *says = &fn.callSite(pointer).attributes;
    if (says->sizeArgument == Attributes::NoArgument)
      says = &fn.module().globals[fn.directCallee(pointer)].attributes;
    for (uint8_t position : {says->sizeArgument, says->countArgument})
      if (position != Attributes::NoArgument)
        size.factors.push_back(fn.operand(pointer, position));
    if (size.factors.empty())
      return std::nullopt;
  } else if (fn.isUndefOrPoison(pointer) ||
             (fn.isZero(pointer) && !nullIsUnknown && fn.type(pointer).addressSpace() == 0)) {
    size.bytes = 0;
  } else {
    return std::nullopt;
  }
  return size.bytes <= INT64_MAX ? std::optional(size) : std::nullopt;
}

int64_t offsetInObject(const Function &fn, Value object) {
  return fn.is(object, Op::Global) ? fn.operation(object).globalAddress().offset : 0;
}

/// The pointers from which `pointer` is chosen or computed; none for the start of an object.
ArrayRef<Value> sourcesOf(const Function &fn, Value pointer) {
  ArrayRef<Value> operands = fn.operands(pointer);
  if (fn.is(pointer, Op::Select))
    return operands.drop_front();
  if (fn.is(pointer, Op::PtrAdd))
    return operands.take_front();
  if (fn.is(pointer, Op::AddrSpaceCast) && !fn.isConstant(operands[0]) &&
      fn.types().indexType(fn.type(operands[0])) == fn.types().indexType(fn.type(pointer)))
    return operands;
  if (isCall(fn.op(pointer)))
    for (unsigned index = 0; index < fn.callArguments(pointer).size(); ++index)
      if (argumentFacts(fn, pointer, index).has(Fact::Returned))
        return operands.slice(index, 1);
  return fn.is(pointer, Op::Phi) ? operands : ArrayRef<Value>();
}

/// The bytes of an object on both sides of a pointer. One is negative if it points outside.
template <typename Number> struct Extent {
  Number before, after;
  bool operator==(const Extent &) const = default;
};

class ConstantExtents {
public:
  /// What to do where the pointer may be one of several.
  enum class Merge : uint8_t { Exact, Min, Max };

  ConstantExtents(const Function &fn, Merge merge, bool nullIsUnknown)
      : fn(fn), merge(merge), nullIsUnknown(nullIsUnknown) {}

  std::optional<Extent<int64_t>> of(Value pointer) {
    if (++steps > MaxSteps)
      return std::nullopt;
    ArrayRef<Value> sources = sourcesOf(fn, pointer);
    if (sources.empty())
      return ofObject(pointer);
    std::optional<Extent<int64_t>> result = of(sources[0]);
    for (Value source : sources.drop_front()) {
      std::optional<Extent<int64_t>> other = result ? of(source) : std::nullopt;
      if (!other || (merge == Merge::Exact && other != result))
        return std::nullopt;
      auto pick = [&](int64_t a, int64_t b) { return merge == Merge::Min ? std::min(a, b) : std::max(a, b); };
      result = {pick(result->before, other->before), pick(result->after, other->after)};
    }
    if (!result || !fn.is(pointer, Op::PtrAdd))
      return result;
    std::optional<int64_t> index = fn.smallInt(fn.operand(pointer, 1));
    return moved(*result, index ? llvm::checkedMul<int64_t>(*index, fn.operation(pointer).scale()) : index);
  }

private:
  static std::optional<Extent<int64_t>> moved(Extent<int64_t> extent, std::optional<int64_t> offset) {
    if (!offset || llvm::AddOverflow(extent.before, *offset, extent.before) ||
        llvm::SubOverflow(extent.after, *offset, extent.after))
      return std::nullopt;
    return extent;
  }

  std::optional<Extent<int64_t>> ofObject(Value object) const {
    std::optional<ObjectSize> size = sizeOfObject(fn, object, nullIsUnknown);
    if (!size)
      return std::nullopt;
    for (Value factor : size->factors) {
      if (!fn.is(factor, Op::Int))
        return std::nullopt;
      size->bytes = llvm::SaturatingMultiply(size->bytes, fn.bits(factor).getLimitedValue());
    }
    if (!llvm::isUIntN(std::min(fn.types().indexType(fn.type(object)).width(), 64U) - 1, size->bytes))
      return std::nullopt;
    return moved({0, static_cast<int64_t>(size->bytes)}, offsetInObject(fn, object));
  }

  const Function &fn;
  Merge merge;
  bool nullIsUnknown;
  unsigned steps = 0;
};

/// Computes the extent of each pointer just before the pointer itself.
class ComputedExtents {
public:
  ComputedExtents(Function &fn, Type index, bool nullIsUnknown)
      : fn(fn), index(index), nullIsUnknown(nullIsUnknown) {}

  bool canCompute(Value pointer) {
    if (!checked.insert(pointer).second)
      return true;
    ArrayRef<Value> sources = sourcesOf(fn, pointer);
    if (sources.empty())
      return sizeOfObject(fn, pointer, nullIsUnknown).has_value();
    return checked.size() <= MaxSteps &&
           llvm::all_of(sources, [&](Value source) { return canCompute(source); });
  }

  Extent<Value> of(Value pointer) {
    if (!known.contains(pointer)) {
      Extent<Value> extent = fn.is(pointer, Op::Phi) ? ofPhi(pointer) : compute(pointer);
      known[pointer] = extent;
    }
    return known[pointer];
  }

private:
  Extent<Value> ofPhi(Value phi) {
    Extent<Value> phis = known[phi] = {fn.addPhi(fn.block(phi), index), fn.addPhi(fn.block(phi), index)};
    for (unsigned position = 0; position < fn.operandCount(phi); ++position) {
      Extent<Value> incoming = of(fn.operand(phi, position));
      fn.setOperand(phis.before, position, incoming.before);
      fn.setOperand(phis.after, position, incoming.after);
    }
    return phis;
  }

  Extent<Value> compute(Value pointer) {
    SmallVector<Extent<Value>, 2> sources;
    for (Value source : SmallVector<Value, 2>(sourcesOf(fn, pointer)))
      sources.push_back(of(source));
    // Nothing that depends on a source is folded, since that may be a phi whose operands are still to come.
    auto make = [&](Op op, ArrayRef<Value> operands) {
      return fn.insert(Operation::of(op, index), operands, pointer, fn.loc(pointer));
    };
    if (fn.is(pointer, Op::Select)) {
      Value condition = fn.operand(pointer, 0);
      return {make(Op::Select, {condition, sources[0].before, sources[1].before}),
              make(Op::Select, {condition, sources[0].after, sources[1].after})};
    }
    if (fn.is(pointer, Op::PtrAdd)) {
      Value offset =
          Builder(fn, pointer).binary(Op::Mul, fn.operand(pointer, 1), fn.operation(pointer).scale());
      return {make(Op::Add, {sources[0].before, offset}), make(Op::Sub, {sources[0].after, offset})};
    }
    if (!sources.empty())
      return sources[0];
    // For a constant or an argument everything folds.
    Builder builder(fn, fn.isInstruction(pointer) ? pointer : fn.first(fn.entry()));
    ObjectSize size = *sizeOfObject(fn, pointer, nullIsUnknown);
    Value bytes = fn.constInt(index, size.bytes), offset = fn.constInt(index, offsetInObject(fn, pointer));
    for (Value factor : size.factors)
      bytes = builder.binary(Op::Mul, builder.resize(factor, index), bytes);
    return {offset, builder.binary(Op::Sub, bytes, offset)};
  }

  Function &fn;
  Type index;
  bool nullIsUnknown;
  llvm::SmallDenseSet<Value, 8> checked;
  llvm::SmallDenseMap<Value, Extent<Value>, 8> known;
};

} // namespace

Value answerObjectSize(Function &fn, Value query) {
  using Merge = ConstantExtents::Merge;
  Value pointer = fn.operand(query, 0);
  bool wantsMin = fn.isOne(fn.operand(query, 1)), nullIsUnknown = fn.isOne(fn.operand(query, 2));
  Type type = fn.type(query), index = fn.types().indexType(fn.type(pointer));

  bool isDynamic = fn.isOne(fn.operand(query, 3)) && type.width() >= index.width();
  if (isDynamic && !ConstantExtents(fn, Merge::Exact, nullIsUnknown).of(pointer)) {
    if (ComputedExtents extents(fn, index, nullIsUnknown); extents.canCompute(pointer)) {
      auto [before, after] = extents.of(pointer);
      Builder builder(fn, query);
      Value zero = fn.zero(index);
      Value isOutside = builder.icmp(IntPredicate::Slt, builder.binary(Op::Or, before, after), zero);
      return builder.resize(builder.select(isOutside, zero, after), type);
    }
  }
  if (auto extent = ConstantExtents(fn, wantsMin ? Merge::Min : Merge::Max, nullIsUnknown).of(pointer)) {
    int64_t bytes = extent->before < 0 ? 0 : std::max<int64_t>(extent->after, 0);
    if (llvm::isUIntN(type.width(), bytes))
      return fn.constInt(type, bytes);
  }
  return fn.constInt(type, wantsMin ? 0 : -1);
}

} // namespace hone
