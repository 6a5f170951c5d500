// What instructions cost the vectorizers, as scalars and as vectors. A cost is a rough reciprocal throughput,
// in which a simple instruction is 1. A vector that is wider than a register costs as much as its pieces.
#pragma once

#include "ir/function.h"

namespace hone {

/// The strings are a function's attributes "target-features", "tune-cpu" and "prefer-vector-width".
VectorUnit vectorUnitOf(const llvm::Triple &triple, const Subtarget &subtarget, StringRef features,
                        StringRef tune, StringRef preferredWidth);

/// What is known of the second operand, on which the cost of a shift, a product or a quotient depends.
enum class OperandKind : uint8_t { Varying, Uniform, Constant, PowerOfTwo };

class Costs {
public:
  explicit Costs(const Function &fn);

  /// False where vector code would be wrong or unwelcome even on request: on a GPU, with `noimplicitfloat`
  /// and under `strictfp`.
  bool allowsVectors() const { return isAllowed; }
  /// Whether to vectorize without being asked to: there is a vector unit, and speed matters more than size.
  bool favoursVectors() const { return isFavoured; }

  unsigned registerBits() const { return unit.bits; }
  unsigned registerCount() const { return unit.isa >= VectorIsa::Avx512 ? 32 : 16; }
  /// How many independent vector operations are worth having under way.
  unsigned maxInterleave() const {
    return unit.isa == VectorIsa::Avx2 || unit.isa == VectorIsa::Avx512 ? 4 : 2;
  }
  unsigned registersFor(Type vector) const;
  /// Whether there are masked loads and stores of such elements.
  bool canMask(Type element) const;

  /// Of a scalar instruction as it stands. What folds into its neighbours is free.
  unsigned ofScalar(Value inst) const;
  /// Of an operation on each lane that is no cast, given the type of its last operand.
  unsigned lanewise(Op op, Type vector, OperandKind second = OperandKind::Varying) const;
  unsigned cast(Op op, Type from, Type to) const;
  /// Of a product of extended 16-bit numbers, the extensions included.
  unsigned wideningMultiply(Type product) const;

  unsigned access(Type vector) const;
  unsigned maskedAccess(Type vector, bool isStore) const;
  /// Of taking one vector out of `factor` interleaved ones, or putting it in.
  unsigned interleave(Type vector, unsigned factor, bool isStore) const;
  /// Of any rearrangement of the lanes of one or two vectors.
  unsigned shuffle(Type vector) const;
  /// Of inserting all lanes, or extracting them.
  unsigned eachLane(Type vector) const;
  /// Of combining all lanes with `op`.
  unsigned reduce(Op op, Type vector) const;

private:
  unsigned laneBits(Type type) const;
  unsigned divide(Op op, Type vector, OperandKind divisor) const;
  unsigned resize(Op op, Type from, Type to) const;

  const Function &fn;
  VectorUnit unit;
  bool isAllowed, isFavoured;
};

/// What a constant says about itself as a second operand; `Varying` for any other value.
OperandKind kindOfConstant(const Function &fn, Value v);

} // namespace hone
