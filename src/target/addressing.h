// What a load or a store computes for free, and what else decides how a loop should count.
#pragma once

#include "ir/module.h"

namespace hone {

/// A base register, plus `scale` times an index register (none for 0), plus `offset`.
struct AddressMode {
  int64_t scale = 0, offset = 0;
};

class Addressing {
public:
  explicit Addressing(const Module &module);

  /// Whether an access of `size` bytes has the mode.
  bool folds(AddressMode mode, uint64_t size) const;
  /// Whether `a + scale * b` is one instruction.
  bool addsScaled(int64_t scale) const;
  /// Whether an access can also move its base register by `step`.
  bool advancesBase(int64_t step) const { return family == Family::AArch64 && step >= -256 && step < 256; }
  /// Whether an addition also tells if its result is zero.
  bool testsZeroForFree() const { return family != Family::Gpu; }
  /// The integer registers that a loop can have.
  unsigned registerCount() const { return family == Family::X86 ? 15 : family == Family::Gpu ? 64 : 28; }

private:
  enum class Family : uint8_t { X86, AArch64, Gpu, Other };
  Family family;
};

} // namespace hone
