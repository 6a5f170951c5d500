#include "transform/combine/library_calls.h"

#include "ir/address.h"
#include "ir/effects.h"
#include "simplify/builder.h"
#include "simplify/fold.h"
#include "target/library.h"

#include "llvm/ADT/APFloat.h"

namespace hone {

namespace {

/// How many bytes of a constant string are read.
constexpr uint64_t MaxStringLength = 4096;
constexpr uint64_t Unbounded = ~uint64_t{0};

class LibraryFolder {
public:
  LibraryFolder(Function &fn, Value call) : fn(fn), call(call), type(fn.type(call)), builder(fn, call) {}

  Value fold(Builtin builtin) {
    switch (builtin) {
    case Builtin::Strlen:
      return foldLength();
    case Builtin::Strcpy:
      return foldStringCopy();
    case Builtin::Strcmp:
      return foldComparison(Unbounded, /*stopsAtZero=*/true);
    case Builtin::Strncmp:
    case Builtin::Memcmp:
      return fn.is(argument(2), Op::Int)
                 ? foldComparison(fn.bits(argument(2)).getZExtValue(), builtin == Builtin::Strncmp)
                 : Value();
    case Builtin::Memcpy:
      return foldToIntrinsic(Op::MemCopy);
    case Builtin::Memmove:
      return foldToIntrinsic(Op::MemMove);
    case Builtin::Memset:
      return foldToIntrinsic(Op::MemSet);
    case Builtin::Abs:
      return fn.type(argument(0)) == type ? builder.binary(Op::Abs, argument(0), fn.constBool(true))
                                          : Value();
    default:
      return type.isFloat() && !callAttrs(fn, call).has(Attr::StrictFP) ? foldMath(builtin) : Value();
    }
  }

private:
  Value argument(unsigned position) const { return fn.operand(call, position); }

  /// The byte at some distance from a pointer into a constant global, or nothing.
  std::optional<uint8_t> byteAt(Value pointer, uint64_t distance) {
    BaseAndOffset address = stripConstantOffsets(fn, pointer);
    int64_t offset = address.offset + static_cast<int64_t>(distance);
    if (!fn.module().globals[address.global].hasKnownContents || distance > MaxStringLength ||
        !llvm::isInt<32>(offset))
      return std::nullopt;
    std::optional<int64_t> byte =
        fn.smallInt(foldConstantLoad(fn, Type::integer(8), fn.constGlobal(address.global, offset)));
    return byte ? std::optional(static_cast<uint8_t>(*byte)) : std::nullopt;
  }

  std::optional<uint64_t> lengthOf(Value string) {
    for (uint64_t length = 0; std::optional<uint8_t> byte = byteAt(string, length); ++length)
      if (*byte == 0)
        return length;
    return std::nullopt;
  }

  Value loadByte(Value pointer) {
    return builder.cast(Op::ZExt, builder.load(Type::integer(8), pointer, {}), type);
  }

  bool isOnlyComparedWithZero() const {
    for (Use use : fn.uses(call))
      if (!fn.is(use.user, Op::ICmp) || !isEquality(fn.operation(use.user).intPredicate()) ||
          !fn.isZero(fn.operand(use.user, 1 - use.index)))
        return false;
    return fn.isUsed(call);
  }

  Value foldLength() {
    if (std::optional<uint64_t> length = lengthOf(argument(0)))
      return fn.constInt(type, *length);
    return isOnlyComparedWithZero() ? loadByte(argument(0)) : Value();
  }

  Value foldStringCopy() {
    std::optional<uint64_t> length = lengthOf(argument(1));
    if (!length)
      return {};
    Value size = fn.constInt(fn.types().indexType(type), *length + 1);
    builder.build(Operation::accessing(Op::MemCopy, {}, {}), {argument(0), argument(1), size});
    return argument(0);
  }

  /// The sign of the comparison of two constants, or nothing.
  std::optional<int> compareConstants(uint64_t size, bool stopsAtZero) {
    for (uint64_t index = 0; index < size; ++index) {
      std::optional<uint8_t> a = byteAt(argument(0), index), b = a ? byteAt(argument(1), index) : a;
      if (!b)
        return std::nullopt;
      if (*a != *b)
        return *a < *b ? -1 : 1;
      if (stopsAtZero && *a == 0)
        break;
    }
    return 0;
  }

  Value foldComparison(uint64_t size, bool stopsAtZero) {
    Value a = argument(0), b = argument(1);
    if (a == b)
      return fn.zero(type);
    if (std::optional<int> sign = compareConstants(size, stopsAtZero))
      return fn.constInt(type, *sign);
    if (size == 1 || (stopsAtZero && (byteAt(a, 0) == 0 || byteAt(b, 0) == 0))) {
      Value first = loadByte(a);
      return builder.binary(Op::Sub, first, loadByte(b));
    }
    // One wide load would be spoiled by a poison byte after the first difference. llc makes that load.
    return {};
  }

  /// Whether the check of a `_chk` function is certain to pass.
  bool fitsObject() const {
    Value size = argument(2), room = argument(3);
    return size == room || fn.isAllOnes(room) ||
           (fn.is(size, Op::Int) && fn.is(room, Op::Int) && fn.bits(size).ule(fn.bits(room)));
  }

  Value foldToIntrinsic(Op op) {
    if (fn.callArguments(call).size() == 4 && !fitsObject())
      return {};
    Value source = op == Op::MemSet ? builder.cast(Op::Trunc, argument(1), Type::integer(8)) : argument(1);
    builder.build(Operation::accessing(op, {}, {}), {argument(0), source, argument(2)});
    return argument(0);
  }

  Value foldMath(Builtin builtin) {
    if (llvm::any_of(fn.callArguments(call), [&](Value v) { return fn.type(v) != type; }))
      return {};
    Flags flags = fn.flags(call) & FastMathFlags;
    switch (builtin) {
    case Builtin::Fabs:
      return builder.unary(Op::FAbs, argument(0), flags);
    case Builtin::Floor:
      return builder.unary(Op::Floor, argument(0), flags);
    case Builtin::Ceil:
      return builder.unary(Op::Ceil, argument(0), flags);
    case Builtin::CopySign:
      return builder.binary(Op::CopySign, argument(0), argument(1), flags);
    case Builtin::Sqrt:
      return !maySetErrno() || isNeverNegative(argument(0)) ? builder.unary(Op::Sqrt, argument(0), flags)
                                                            : Value();
    case Builtin::Pow:
      return foldPower(flags);
    default:
      return {};
    }
  }

  bool maySetErrno() const { return !callMemory(fn, call).onlyReadsMemory(); }

  bool isNeverNegative(Value v) const {
    return fn.is(v, Op::FAbs) || fn.is(v, Op::UIToFP) ||
           (fn.is(v, Op::Float) && !floatValue(fn, v).isNegative());
  }

  Value foldPower(Flags flags) {
    Value base = argument(0);
    if (!fn.is(argument(1), Op::Float))
      return {};
    llvm::APFloat exponent = floatValue(fn, argument(1));
    Value one = fn.constFloat(type, llvm::APFloat::getOne(type.floatSemantics()).bitcastToAPInt());
    if (exponent.isZero())
      return one;
    if (exponent.isExactlyValue(1))
      return base;
    // These two can overflow, which the library would report.
    if (maySetErrno())
      return {};
    if (exponent.isExactlyValue(2))
      return builder.binary(Op::FMul, base, base, flags);
    return exponent.isExactlyValue(-1) ? builder.binary(Op::FDiv, one, base, flags) : Value();
  }

  Function &fn;
  Value call;
  Type type;
  Builder builder;
};

} // namespace

Value foldLibraryCall(Function &fn, Value call) {
  Builtin builtin = builtinCalled(fn, call);
  return builtin == Builtin::None ? Value() : LibraryFolder(fn, call).fold(builtin);
}

} // namespace hone
