// What both vectorizers need to know about lanes: which operations have a vector form, and how to build it.
#pragma once

#include "simplify/builder.h"

namespace hone {

/// Whether vectors of this type are worth making: i1, and what fits a lane of a vector register.
bool isLaneType(Type type);
/// The same, without i1, which is packed in vectors but not in arrays.
inline bool isStorableLaneType(Type type) { return isLaneType(type) && !type.isBoolean(); }

/// Whether the scalar instruction works lane by lane when its type and operands become vectors.
bool hasVectorForm(const Function &fn, Value inst);
/// Whether the operand stays a scalar constant in that form.
inline bool staysScalar(Op op, unsigned operand) {
  return operand == 1 && (op == Op::Abs || op == Op::Ctlz || op == Op::Cttz);
}

/// The opcode that combines all lanes with `op`; `Op::None` if `op` cannot be regrouped.
Op reductionBy(Op op);
/// The fast-math flags that let `op` be regrouped.
Flags flagsToRegroup(Op op);

Value splat(Builder &builder, Value scalar, unsigned lanes);
Value extractLane(Builder &builder, Value vector, unsigned lane);
Value insertLane(Builder &builder, Value vector, Value scalar, unsigned lane);
Value buildVector(Builder &builder, ArrayRef<Value> scalars);
/// Picks lanes of `a`, and counting on from there of `b`, which may be none. A negative number gives poison.
Value shuffle(Builder &builder, Value a, Value b, ArrayRef<int> picks);
/// Picks the `count` lanes `first`, `first + step` and so on.
Value shuffleEvenly(Builder &builder, Value a, Value b, unsigned count, int first, int step);
/// Combines all lanes with `op`, in any order.
Value reduceLanes(Builder &builder, Op op, Value vector, Flags flags);

} // namespace hone
