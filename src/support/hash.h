// The hash function of the constant and expression tables.
#pragma once

#include <cstdint>

namespace hone {

/// Folds `word` into `hash`: one multiplication, whose well-mixed upper half is rotated down.
constexpr uint64_t mixHash(uint64_t hash, uint64_t word) {
  uint64_t product = (hash ^ word) * 0x9E3779B97F4A7C15ULL;
  return product >> 32 | product << 32;
}

} // namespace hone
