// Types. Scalars, fixed vectors and byte arrays describe themselves in 32 bits, so any thread can make one
// without a table or a lock. Aggregates and types that hone does not model index the module's `TypeTable`.
#pragma once

#include "support/id.h"

#include "llvm/Support/Alignment.h"

namespace llvm {
struct fltSemantics;
} // namespace llvm

namespace hone {

using llvm::Align;

enum class FloatFormat : uint8_t { Half, BFloat, Single, Double, X87, Quad, DoubleDouble };

class Type {
public:
  enum class Kind : uint8_t { Void, Integer, Float, Pointer, Bytes, Struct, Array, Opaque };
  /// Types past these limits are imported as `Opaque`.
  static constexpr unsigned MaxWidth = 0xFFFF, MaxAddressSpace = 0xFFFF, MaxLanes = 0xFFF;
  static constexpr unsigned MaxBytes = (1U << 28) - 1;

  /// The void type.
  constexpr Type() = default;
  static constexpr Type integer(unsigned width) { return {Kind::Integer, width}; }
  static constexpr Type boolean() { return integer(1); }
  static constexpr Type floating(FloatFormat format) { return {Kind::Float, static_cast<unsigned>(format)}; }
  static constexpr Type pointer(unsigned addressSpace = 0) { return {Kind::Pointer, addressSpace}; }
  /// `[count x i8]`, as the contents of an alloca. No value has this type.
  static constexpr Type bytes(unsigned count) { return {Kind::Bytes, count}; }
  static constexpr Type vector(Type element, unsigned lanes) {
    return {element.kind(), lanes << 16 | element.detail()};
  }
  static constexpr Type inTable(Kind kind, unsigned index) { return {kind, index}; }

  /// For a vector, the kind of its elements.
  constexpr Kind kind() const { return static_cast<Kind>(bits >> 28); }
  constexpr bool isVoid() const { return bits == 0; }
  constexpr bool isInteger() const { return bits >> 16 == integer(0).bits >> 16; }
  constexpr bool isFloat() const { return isFloatOrVector() && !isVector(); }
  constexpr bool isPointer() const { return isPointerOrVector() && !isVector(); }
  constexpr bool isBoolean() const { return *this == boolean(); }
  constexpr bool isIntegerOrVector() const { return kind() == Kind::Integer; }
  constexpr bool isFloatOrVector() const { return kind() == Kind::Float; }
  constexpr bool isPointerOrVector() const { return kind() == Kind::Pointer; }
  /// An integer, a float, a pointer, or a vector of them.
  constexpr bool isPrimitive() const { return kind() >= Kind::Integer && kind() <= Kind::Pointer; }
  constexpr bool isVector() const { return lanes() != 0; }
  constexpr bool isAggregate() const { return kind() == Kind::Struct || kind() == Kind::Array; }
  constexpr bool isOpaque() const { return kind() == Kind::Opaque; }

  /// The number of elements of a vector; 0 for any other type.
  constexpr unsigned lanes() const { return isPrimitive() ? payload() >> 16 : 0; }
  /// The element type of a vector; any other type itself.
  constexpr Type scalar() const { return isPrimitive() ? Type(kind(), detail()) : *this; }
  /// `element`, in as many lanes as this type has.
  constexpr Type withScalar(Type element) const { return vector(element, lanes()); }
  /// The bits of an integer or a float, or of one lane.
  constexpr unsigned width() const {
    assert(isIntegerOrVector() || isFloatOrVector());
    constexpr unsigned FloatWidths[] = {16, 16, 32, 64, 80, 128, 128};
    return isIntegerOrVector() ? detail() : FloatWidths[detail()];
  }
  constexpr unsigned addressSpace() const { return detail(); }
  constexpr FloatFormat floatFormat() const { return static_cast<FloatFormat>(detail()); }
  const llvm::fltSemantics &floatSemantics() const;

  /// The count of `bytes`, or the index in the `TypeTable`.
  constexpr unsigned payload() const { return bits & MaxBytes; }
  constexpr uint32_t raw() const { return bits; }
  constexpr bool operator==(const Type &) const = default;

private:
  constexpr Type(Kind kind, unsigned payload) : bits(static_cast<uint32_t>(kind) << 28 | payload) {}
  constexpr unsigned detail() const { return bits & 0xFFFF; }

  uint32_t bits = 0;
};

/// The data layout, and the types that do not describe themselves.
class TypeTable {
public:
  /// The size of a type that has none, or whose size is known only at run time.
  static constexpr uint64_t UnknownSize = ~uint64_t{0};

  struct Member {
    Type type;
    uint64_t offset;
  };
  struct Entry {
    uint64_t size = UnknownSize;
    uint64_t count = 0;
    /// The fields of a struct. An array has its element, with the stride as the offset.
    SmallVector<Member, 2> members;
  };
  struct PointerLayout {
    unsigned addressSpace = 0, width = 64, indexWidth = 64;
    /// Whether its bits are just an address, so that it may be stored as a pointer and read as an integer.
    bool integral = true;
  };

  Type add(Type::Kind kind, Entry entry);
  void addPointerLayout(PointerLayout layout) { pointers.push_back(layout); }

  /// The bits of a primitive type, all lanes together.
  uint64_t bitSize(Type type) const {
    unsigned lane = type.isPointerOrVector() ? pointerLayout(type).width : type.width();
    return uint64_t{lane} * std::max(type.lanes(), 1U);
  }
  /// The bytes that a load or a store of the type covers, or `UnknownSize`.
  uint64_t size(Type type) const {
    if (type.isPrimitive())
      return (bitSize(type) + 7) / 8;
    return type.kind() >= Type::Kind::Struct ? entries[type.payload()].size : type.payload();
  }
  uint64_t memberCount(Type aggregate) const { return entries[aggregate.payload()].count; }
  Member member(Type aggregate, uint64_t index) const;

  const PointerLayout &pointerLayout(Type pointer) const {
    for (const PointerLayout &layout : pointers)
      if (layout.addressSpace == pointer.addressSpace())
        return layout;
    return pointers.front();
  }
  /// The type of the index of a `PtrAdd` on `pointer`.
  Type indexType(Type pointer) const { return Type::integer(pointerLayout(pointer).indexWidth); }
  /// The bits of an integer, or of a pointer that is nothing but its address, if they are at most 64; else 0.
  unsigned smallWidth(Type type) const {
    if (type.isInteger())
      return type.width() <= 64 ? type.width() : 0;
    if (!type.isPointer())
      return 0;
    const PointerLayout &layout = pointerLayout(type);
    return layout.integral && layout.width == layout.indexWidth && layout.width <= 64 ? layout.width : 0;
  }
  /// Whether the target has registers of this width.
  bool isLegalInteger(unsigned width) const { return llvm::is_contained(legalIntegers, width); }

  bool bigEndian = false;
  unsigned allocaAddressSpace = 0;
  SmallVector<unsigned, 4> legalIntegers;

private:
  std::vector<Entry> entries;
  SmallVector<PointerLayout, 2> pointers; ///< Address space 0 comes first.
};

} // namespace hone
