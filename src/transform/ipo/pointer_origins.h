// Where each pointer of a function comes from, and what each instruction does with its pointers. Together
// they say what a function does with its arguments, which both attribute inference and the inliner ask.
#pragma once

#include "ir/function.h"

namespace hone {

/// A set of things that a pointer may be computed from: a bit for each of the first arguments, and three
/// more.
using Origins = uint64_t;
namespace origin {
inline constexpr unsigned MaxArguments = 61;
inline constexpr Origins AnyArgument = (Origins{1} << MaxArguments) - 1;
inline constexpr Origins Stack = Origins{1} << 61, Global = Origins{1} << 62;
/// Loaded, returned by a call or made from an integer: it may be any pointer that has escaped.
inline constexpr Origins Unknown = Origins{1} << 63;
constexpr Origins argument(unsigned position) {
  return position < MaxArguments ? Origins{1} << position : Unknown;
}
} // namespace origin

/// Whether the result is one of the pointer operands, perhaps with an offset.
bool forwardsPointers(const Function &fn, Value inst);

class PointerOrigins {
public:
  void compute(const Function &fn);
  /// Empty for a pointer through which nothing can be accessed.
  Origins operator[](Value pointer) const { return origins[pointer.index]; }

private:
  bool update(const Function &fn, Value inst);

  std::vector<Origins> origins;
};

struct PointerUse {
  unsigned operand;
  ModRefInfo access;
  llvm::CaptureInfo captures;
};

/// What an instruction does with a pointer operand: nothing, if it only `forwardsPointers`.
PointerUse findPointerUse(const Function &fn, Use use);
/// Fills `uses` with the same for each of its pointer operands, apart from a constant callee.
void findPointerUses(const Function &fn, Value inst, SmallVectorImpl<PointerUse> &uses);

} // namespace hone
