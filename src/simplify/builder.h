// Makes instructions at one place, and folds each before it is made.
#pragma once

#include "simplify/simplify.h"

namespace hone {

class Builder {
public:
  /// Inserts before `before`, or after the phis if that is a phi, with the location of `before`.
  Builder(Function &fn, Value before)
      : fn(fn), before(fn.is(before, Op::Phi) ? fn.insertionPoint(fn.block(before)) : before),
        loc(fn.loc(before)) {}

  Value build(const Operation &operation, ArrayRef<Value> operands) {
    Value folded = isPure(operation.op) ? simplify(fn, operation, operands) : Value();
    return folded ? folded : fn.insert(operation, operands, before, loc);
  }

  /// An operation whose result has the type of its first operand.
  Value unary(Op op, Value a, Flags flags = {}) { return build(Operation::of(op, fn.type(a), flags), {a}); }
  Value binary(Op op, Value a, Value b, Flags flags = {}) {
    return build(Operation::of(op, fn.type(a), flags), {a, b});
  }
  Value binary(Op op, Value a, int64_t b, Flags flags = {}) {
    return binary(op, a, fn.constInt(fn.type(a), b), flags);
  }
  Value bitwiseNot(Value a) { return binary(Op::Xor, a, -1); }
  Value icmp(IntPredicate p, Value a, Value b) { return build(Operation::icmp(p, fn.type(a)), {a, b}); }
  Value select(Value condition, Value ifTrue, Value ifFalse) {
    return build(Operation::of(Op::Select, fn.type(ifTrue)), {condition, ifTrue, ifFalse});
  }
  Value freeze(Value a) { return unary(Op::Freeze, a); }

  /// `a` itself if it has that type already.
  Value cast(Op op, Value a, Type to, Flags flags = {}) {
    return fn.type(a) == to ? a : build(Operation::of(op, to, flags), {a});
  }
  /// Truncates an integer, or extends it with `extension`.
  Value resize(Value a, Type to, Op extension = Op::ZExt) {
    return cast(to.width() < fn.type(a).width() ? Op::Trunc : extension, a, to);
  }

  Value ptrAdd(Value base, Value index, uint64_t scale, Flags flags = {}) {
    return build(Operation::ptrAdd(fn.type(base), scale, flags), {base, index});
  }
  Value ptrAdd(Value base, int64_t bytes, Flags flags = {}) {
    return bytes == 0 ? base
                      : ptrAdd(base, fn.constInt(fn.types().indexType(fn.type(base)), bytes), 1, flags);
  }
  Value extractValue(Value aggregate, uint64_t member) {
    Type type = fn.types().member(fn.type(aggregate), member).type;
    return build(Operation::onMember(Op::ExtractValue, type, member), {aggregate});
  }
  Value insertValue(Value aggregate, Value element, uint64_t member) {
    return build(Operation::onMember(Op::InsertValue, fn.type(aggregate), member), {aggregate, element});
  }

  Value load(Type type, Value address, Access access) {
    return build(Operation::accessing(Op::Load, type, access), {address});
  }
  Value store(Value address, Value value, Access access) {
    return build(Operation::accessing(Op::Store, {}, access), {address, value});
  }

  Function &fn;
  Value before;
  DebugLoc loc;
};

/// Adds an alloca to the top of the entry block.
inline Value addStackSlot(Function &fn, Type contents, Align align) {
  Operation slot = Operation::allocating(Type::pointer(fn.types().allocaAddressSpace), {contents, align});
  return fn.insert(slot, fn.constInt(Type::integer(32), 1), fn.first(fn.entry()));
}

} // namespace hone
