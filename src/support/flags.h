// A set of enumerators, held as bits.
#pragma once

#include <cstdint>
#include <initializer_list>

namespace hone {

template <typename Enum, typename Bits = uint32_t> class FlagSet {
public:
  constexpr FlagSet() = default;
  constexpr FlagSet(Enum flag) : bits(Bits{1} << static_cast<unsigned>(flag)) {}
  constexpr FlagSet(std::initializer_list<Enum> flags) {
    for (Enum flag : flags)
      *this |= flag;
  }

  /// Whether all of `flags` are in the set.
  constexpr bool has(FlagSet flags) const { return (bits & flags.bits) == flags.bits; }
  constexpr bool hasAny(FlagSet flags) const { return (bits & flags.bits) != 0; }
  constexpr bool empty() const { return bits == 0; }
  constexpr void set(FlagSet flags, bool on = true) { *this = on ? *this | flags : without(flags); }
  constexpr FlagSet without(FlagSet flags) const { return fromBits(bits & ~flags.bits); }

  constexpr FlagSet operator|(FlagSet other) const { return fromBits(bits | other.bits); }
  constexpr FlagSet operator&(FlagSet other) const { return fromBits(bits & other.bits); }
  constexpr FlagSet &operator|=(FlagSet other) { return *this = *this | other; }
  constexpr FlagSet &operator&=(FlagSet other) { return *this = *this & other; }
  constexpr bool operator==(const FlagSet &) const = default;

private:
  static constexpr FlagSet fromBits(Bits bits) {
    FlagSet result;
    result.bits = bits;
    return result;
  }

  Bits bits = 0;
};

} // namespace hone
