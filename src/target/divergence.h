// Where the threads of a GPU's warp (or wavefront) begin to hold different values. What is not listed here is
// taken to differ.
#pragma once

#include "ir/function.h"

namespace hone {

enum class Divergence : uint8_t {
  Never,      ///< The threads that run it together get one result, whatever its operands.
  ByOperands, ///< They do if they agree on the operands.
  Always,
};

/// For an argument or an instruction. For a terminator it speaks of the edge that is taken.
Divergence divergenceOf(const Function &fn, Value v);

} // namespace hone
