// Linear forms over the true integers, which never wrap.
#pragma once

#include "support/hash.h"
#include "support/id.h"

#include <array>
#include <numeric>

namespace hone {

__extension__ using Wide = __int128;
using Variable = Id<struct LinearVariableTag>;

/// A constant plus a few multiples of variables. A result that is too large to hold tests false, as does all
/// that is computed from it.
class Linear {
public:
  struct Term {
    Variable variable;
    int32_t factor = 0;
    bool operator==(const Term &) const = default;
  };

  Linear() = default;
  Linear(Wide number) : offset(number), isValid(true) {}
  Linear(Variable variable) : parts{{{variable, 1}}}, size(1), isValid(true) {}

  explicit operator bool() const { return isValid; }
  bool operator==(const Linear &) const = default;
  Wide constant() const { return offset; }
  ArrayRef<Term> terms() const { return {parts.data(), size}; }
  int32_t factorOf(Variable variable) const {
    for (const Term &term : terms())
      if (term.variable == variable)
        return term.factor;
    return 0;
  }

  uint64_t hash() const {
    uint64_t result = mixHash(mixHash(0, static_cast<uint64_t>(offset)), static_cast<uint64_t>(offset >> 64));
    for (auto [variable, factor] : terms())
      result = mixHash(mixHash(result, variable.index), factor);
    return result;
  }

  /// `*this + factor * other`.
  Linear plus(const Linear &other, Wide factor) const;
  Linear replacing(Variable variable, const Linear &by) const {
    return plus(variable, -factorOf(variable)).plus(by, factorOf(variable));
  }
  /// The form with the smallest factors that is negative exactly when this one is.
  Linear tightened() const;

  friend Linear operator+(const Linear &a, const Linear &b) { return a.plus(b, 1); }
  friend Linear operator-(const Linear &a, const Linear &b) { return a.plus(b, -1); }
  friend Linear operator+(const Linear &a, Wide b) { return a.plus(b, 1); }
  friend Linear operator-(const Linear &a, Wide b) { return a.plus(b, -1); }
  friend Linear operator*(const Linear &a, Wide factor) { return Linear(0).plus(a, factor); }

  /// With these limits, no sum of products with 64-bit numbers overflows.
  static constexpr Wide MaxFactor = 1 << 24, MaxConstant = Wide{1} << 96;

private:
  Wide offset = 0;
  std::array<Term, 6> parts = {}; ///< Sorted by variable.
  uint8_t size = 0;
  bool isValid = false;
};

inline Linear Linear::plus(const Linear &other, Wide factor) const {
  auto exceeds = [](Wide number, Wide limit) { return number > limit || number < -limit; };
  if (!isValid || !other.isValid || exceeds(factor, MaxFactor))
    return {};
  Linear sum(offset + other.offset * factor);
  for (unsigned mine = 0, theirs = 0; mine < size || theirs < other.size;) {
    bool isMine =
        theirs == other.size || (mine < size && parts[mine].variable < other.parts[theirs].variable);
    Variable variable = isMine ? parts[mine].variable : other.parts[theirs].variable;
    int64_t total = isMine ? 0 : other.parts[theirs++].factor * static_cast<int64_t>(factor);
    if (mine < size && parts[mine].variable == variable)
      total += parts[mine++].factor;
    if (total == 0)
      continue;
    if (sum.size == parts.size() || exceeds(total, MaxFactor))
      return {};
    sum.parts[sum.size++] = {variable, static_cast<int32_t>(total)};
  }
  return exceeds(sum.offset, MaxConstant) ? Linear() : sum;
}

inline Linear Linear::tightened() const {
  int32_t divisor = 0;
  for (const Term &term : terms())
    divisor = std::gcd(divisor, term.factor);
  Linear result = *this;
  if (divisor > 1) {
    result.offset = offset / divisor - (offset % divisor < 0);
    for (Term &term : result.parts)
      term.factor /= divisor;
  }
  return result;
}

} // namespace hone
