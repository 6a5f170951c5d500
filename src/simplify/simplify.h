// Every identity whose result is a constant or a value that already exists.
#pragma once

#include "ir/function.h"

namespace hone {

/// What `simplify` may rely on.
enum class Trust : uint8_t {
  /// The operands are what they seem.
  Full,
  /// The operands stand for classes of values that are assumed equal. Nothing is read from the flags,
  /// metadata or use counts of any instruction, and no value is picked for undef.
  Optimistic,
};

/// A value that can replace the pure `operation` on `operands`, or none. The result is a constant, an
/// operand, or something that an operand is computed from, so it is available wherever the operands are.
Value simplify(Function &fn, const Operation &operation, ArrayRef<Value> operands, Trust trust = Trust::Full);

/// The one value that a phi's operands are, apart from the phi itself, or none. Undef and poison operands are
/// ignored only beside a constant or an argument, which is available everywhere.
Value simplifyPhi(Function &fn, Value phi);

/// The constant that a load of `type` from `pointer` gives if that lies in a constant global, or none.
Value foldConstantLoad(Function &fn, Type type, Value pointer);
Value foldConstantLoad(Function &fn, Type type, GlobalId global, int64_t offset);

} // namespace hone
