// An address as a linear form: base + offset + scale1 * index1 + ..., in bytes, modulo the index width.
//
// Two addresses with the same base and terms lie a known distance apart, however they were spelled. Constants
// are pulled out of indices, and out of extended indices where `nsw` or `nuw` allows, so the form holds
// whenever the address is not poison.
#pragma once

#include "ir/function.h"

namespace hone {

struct LinearAddress {
  static constexpr unsigned MaxTerms = 3;

  struct Term {
    Value index;
    Op extension = Op::None; ///< `SExt` or `ZExt` if the index is narrower than the address.
    int64_t scale = 0;
    bool operator==(const Term &) const = default;
  };

  static LinearAddress of(const Function &fn, Value pointer);

  ArrayRef<Term> terms() const { return {storage.data(), termCount}; }
  bool hasSameBase(const LinearAddress &other) const {
    return global ? global == other.global : base == other.base;
  }
  /// Whether the two differ at most in `offset`.
  bool isParallelTo(const LinearAddress &other) const {
    return hasSameBase(other) && terms() == other.terms();
  }
  bool operator==(const LinearAddress &other) const { return offset == other.offset && isParallelTo(other); }
  /// How many bytes this lies after the parallel address `other`.
  int64_t distanceFrom(const LinearAddress &other) const { return wrap(uint64_t(offset) - other.offset); }
  /// A hash of what `isParallelTo` compares.
  uint64_t hashWithoutOffset() const;
  int64_t wrap(uint64_t bytes) const { return llvm::SignExtend64(bytes, width); }
  void advance(uint64_t bytes) { offset = wrap(offset + bytes); }

  /// The base and the indices.
  SmallVector<Value, MaxTerms + 1> parts() const;
  /// The address with `replace(part)` in the place of each part; nothing if that takes too many terms.
  std::optional<LinearAddress> substitute(const Function &fn, llvm::function_ref<Value(Value)> replace) const;

  /// For an address inside a global, `global` is set and `offset` counts from the global's start.
  Value base;
  GlobalId global;
  int64_t offset = 0;
  uint8_t width = 64;
  /// Whether the sum is also right in unbounded integers.
  bool neverWraps = true;

private:
  bool addIndex(const Function &fn, Term term);
  bool addTerm(Term term);

  uint8_t termCount = 0;
  std::array<Term, MaxTerms> storage; ///< Sorted by index.
};

} // namespace hone
