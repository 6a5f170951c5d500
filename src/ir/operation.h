// What an instruction does, apart from its operands and its place: 16 bytes that can be hashed, copied to
// another function, or given to `simplify` before any instruction exists.
#pragma once

#include "ir/ids.h"
#include "ir/type.h"
#include "support/flags.h"
#include "support/hash.h"

#include "llvm/Support/AtomicOrdering.h"

#include <bit>

namespace hone {

enum class Op : uint8_t {
#define HONE_OP(name, spelling, traits) name,
#include "ir/opcodes.def"
};

namespace op_traits {
enum : uint16_t {
  Constant = 1 << 0,
  Pure = 1 << 1, ///< A function of its operands alone.
  Commutative = 1 << 2,
  Cast = 1 << 3,
  Intrinsic = 1 << 4,
  Reads = 1 << 5,
  Writes = 1 << 6,
  Traps = 1 << 7,    ///< Undefined for some operands.
  Accesses = 1 << 8, ///< The payload is an `Access`.
  Pinned = 1 << 9,   ///< Touches no memory, but must stay where it is, even if unused.
  Calls = 1 << 10,
  Terminator = 1 << 11,
};
inline constexpr uint16_t Table[] = {
#define HONE_OP(name, spelling, traits) traits,
#include "ir/opcodes.def"
};
} // namespace op_traits

inline constexpr unsigned OpCount = std::size(op_traits::Table);
constexpr bool hasTrait(Op op, uint16_t trait) { return op_traits::Table[static_cast<unsigned>(op)] & trait; }
constexpr bool isConstant(Op op) { return op >= Op::Int && op <= Op::Carried; }
constexpr bool isInstruction(Op op) { return op > Op::Argument; }
constexpr bool isBinary(Op op) { return op >= Op::Add && op <= Op::FRem; }
constexpr bool isDivision(Op op) { return op >= Op::UDiv && op <= Op::SRem; }
constexpr bool isShift(Op op) { return op >= Op::Shl && op <= Op::AShr; }
constexpr bool isPure(Op op) { return hasTrait(op, op_traits::Pure); }
constexpr bool isCommutative(Op op) { return hasTrait(op, op_traits::Commutative); }
constexpr bool isCast(Op op) { return hasTrait(op, op_traits::Cast); }
constexpr bool isCall(Op op) { return hasTrait(op, op_traits::Calls); }
constexpr bool isTerminator(Op op) { return hasTrait(op, op_traits::Terminator); }
constexpr bool isLifetimeMarker(Op op) { return op == Op::LifetimeStart || op == Op::LifetimeEnd; }
constexpr bool isMemTransfer(Op op) { return op == Op::MemCopy || op == Op::MemMove; }
constexpr bool isMemIntrinsic(Op op) { return isMemTransfer(op) || op == Op::MemSet; }
constexpr bool isMaskedAccess(Op op) { return op == Op::MaskedLoad || op == Op::MaskedStore; }
/// Whether it rounds a float to a whole number.
constexpr bool isRounding(Op op) { return op >= Op::Floor && op <= Op::NearbyInt; }
constexpr bool isBitwise(Op op) { return op >= Op::And && op <= Op::Xor; }
constexpr bool isMinMax(Op op) { return op >= Op::SMin && op <= Op::UMax; }
constexpr bool isOverflowCheck(Op op) { return op >= Op::SAddOverflow && op <= Op::UMulOverflow; }
constexpr bool isSignedOverflowCheck(Op op) {
  return op == Op::SAddOverflow || op == Op::SSubOverflow || op == Op::SMulOverflow;
}
/// The arithmetic that a `with.overflow` intrinsic does.
constexpr Op checkedOp(Op op) {
  return op <= Op::UAddOverflow ? Op::Add : op <= Op::USubOverflow ? Op::Sub : Op::Mul;
}
/// Whether each lane of the result depends on that lane of the operands alone, and is poison if any is.
constexpr bool isStrictLanewise(Op op) {
  return (op >= Op::Add && op <= Op::FCmp && op != Op::BitCast) || op == Op::PtrAdd ||
         (op >= Op::SMin && op <= Op::MaxNum);
}
StringRef spelling(Op op);

/// Promises that an instruction makes. Dropping one is always right, and merged instructions keep those that
/// both had.
enum class Flag : uint8_t {
  NoUnsignedWrap,
  NoSignedWrap, ///< `nusw` on a `PtrAdd`.
  InBounds,     ///< Comes with `NoSignedWrap`.
  Exact,
  Disjoint,
  NonNegative,
  SameSign,
  Reassociate,
  NoNaNs,
  NoInfs,
  NoSignedZeros,
  Reciprocal,
  Contract,
  Approximate,
  SiteFacts, ///< What a call's `CallSite` promises about its arguments, result and effects holds.
};
using Flags = FlagSet<Flag, uint16_t>;
inline constexpr Flags NoWrapFlags = {Flag::NoUnsignedWrap, Flag::NoSignedWrap};
constexpr Flag noWrap(bool isSigned) { return isSigned ? Flag::NoSignedWrap : Flag::NoUnsignedWrap; }
inline constexpr Flags InBoundsFlags = {Flag::InBounds, Flag::NoSignedWrap};
inline constexpr Flags FastMathFlags = {Flag::Reassociate,   Flag::NoNaNs,     Flag::NoInfs,
                                        Flag::NoSignedZeros, Flag::Reciprocal, Flag::Contract,
                                        Flag::Approximate};

/// A predicate is the set of outcomes for which it holds: bit 0 equal, bit 1 greater, bit 2 less. Bit 3 says
/// that the order is signed.
enum class IntPredicate : uint8_t { Eq = 1, Ugt, Uge, Ult, Ule, Ne, Sgt = 10, Sge, Slt, Sle };
/// As `IntPredicate`, but bit 3 is the outcome "unordered".
// clang-format off
enum class FloatPredicate : uint8_t {
  False, Oeq, Ogt, Oge, Olt, Ole, One, Ord, Uno, Ueq, Ugt, Uge, Ult, Ule, Une, True
};
// clang-format on

constexpr bool isSigned(IntPredicate p) { return p >= IntPredicate::Sgt; }
constexpr bool isEquality(IntPredicate p) { return p == IntPredicate::Eq || p == IntPredicate::Ne; }
constexpr IntPredicate inverse(IntPredicate p) { return IntPredicate(static_cast<unsigned>(p) ^ 7); }
constexpr FloatPredicate inverse(FloatPredicate p) { return FloatPredicate(static_cast<unsigned>(p) ^ 15); }
/// The predicate that holds for (b, a) when `p` holds for (a, b).
template <typename Predicate> constexpr Predicate swapped(Predicate p) {
  auto bits = static_cast<unsigned>(p);
  return Predicate((bits & 9) | (bits & 2) << 1 | (bits & 4) >> 1);
}
/// The comparison by which a minimum or a maximum picks its first operand.
constexpr IntPredicate pickingPredicate(Op minMax) {
  using enum IntPredicate;
  return minMax == Op::SMin ? Sle : minMax == Op::SMax ? Sge : minMax == Op::UMin ? Ule : Uge;
}
StringRef spelling(IntPredicate p);
StringRef spelling(FloatPredicate p);

enum class TailKind : uint8_t { None, Tail, NoTail };

/// How a memory instruction accesses memory.
struct Access {
  /// LLVM's id of the synchronization scope "system".
  static constexpr uint8_t SystemScope = 1;

  TbaaTag tbaa;
  Align align;
  Align sourceAlign;               ///< Of the second address of a memcpy or memmove.
  uint8_t ordering : 3 = 0;        ///< An `llvm::AtomicOrdering`.
  uint8_t failureOrdering : 3 = 0; ///< Of a cmpxchg.
  uint8_t isVolatile : 1 = 0;
  uint8_t isWeak : 1 = 0;
  uint8_t syncScope = SystemScope;

  llvm::AtomicOrdering atomicOrdering() const { return static_cast<llvm::AtomicOrdering>(ordering); }
  bool isAtomic() const { return ordering != 0; }
  /// Neither volatile nor atomic.
  bool isSimple() const { return !isVolatile && !isAtomic(); }
};

/// What an alloca reserves, `count` times.
struct Allocation {
  Type contents;
  Align align;
  uint8_t padding[3] = {};
};

/// The payload of `Op::Global`.
struct GlobalAddress {
  GlobalId global;
  int32_t offset = 0;
};

struct Operation {
  Op op = Op::None;
  uint8_t detail = 0;
  Flags flags;
  Type type;
  uint64_t payload = 0;

  static Operation of(Op op, Type type = {}, Flags flags = {}) { return {op, 0, flags, type}; }
  static Operation icmp(IntPredicate p, Type operands) {
    return {Op::ICmp, static_cast<uint8_t>(p), {}, operands.withScalar(Type::boolean())};
  }
  static Operation fcmp(FloatPredicate p, Type operands, Flags flags = {}) {
    return {Op::FCmp, static_cast<uint8_t>(p), flags, operands.withScalar(Type::boolean())};
  }
  static Operation ptrAdd(Type pointer, uint64_t scale, Flags flags = {}) {
    return {Op::PtrAdd, 0, flags, pointer, scale};
  }
  /// An `ExtractValue` or an `InsertValue`.
  static Operation onMember(Op op, Type result, uint64_t member) { return {op, 0, {}, result, member}; }
  static Operation accessing(Op op, Type type, Access access) {
    return {op, 0, {}, type, std::bit_cast<uint64_t>(access)};
  }
  static Operation allocating(Type pointer, Allocation allocation) {
    return {Op::Alloca, 0, {}, pointer, std::bit_cast<uint64_t>(allocation)};
  }

  IntPredicate intPredicate() const { return static_cast<IntPredicate>(detail); }
  FloatPredicate floatPredicate() const { return static_cast<FloatPredicate>(detail); }
  TailKind tailKind() const { return static_cast<TailKind>(detail); }
  uint64_t scale() const { return payload; }
  uint64_t member() const { return payload; }
  Access access() const { return std::bit_cast<Access>(payload); }
  Allocation allocation() const { return std::bit_cast<Allocation>(payload); }
  GlobalAddress globalAddress() const { return std::bit_cast<GlobalAddress>(payload); }
  CallSiteId callSite() const { return CallSiteId(payload); }
  CarriedId carried() const { return CarriedId(payload); }

  /// Whether it is a constant whose bits do not fit the payload, and lie in a table of its function.
  bool hasWideBits() const { return (op == Op::Int || op == Op::Float) && type.width() > 64; }

  bool operator==(const Operation &) const = default;
  /// Whether the two differ at most in their flags.
  bool sameWork(const Operation &other) const {
    return op == other.op && detail == other.detail && type == other.type && payload == other.payload;
  }
  /// A hash of what `sameWork` compares, and of `operands`.
  uint64_t hash(ArrayRef<Value> operands) const {
    uint64_t result = mixHash(uint64_t{type.raw()} << 16 | static_cast<unsigned>(op) << 8 | detail, 0);
    result = mixHash(result, payload);
    for (Value operand : operands)
      result = mixHash(result, operand.index);
    return result;
  }
};
static_assert(sizeof(Operation) == 16);

} // namespace hone
