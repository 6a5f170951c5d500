// The hash table at the heart of value numbering: from an operation on operands, in some state of memory, to
// a value that computes it. It knows nothing of dominance. Keep it in `context.scratch`.
#pragma once

#include "ir/function.h"

namespace hone {

using ExpressionId = Id<struct ExpressionTag>;

/// Makes `operation` give its result from its two operands in the other order. Returns false if none does.
inline bool commute(Operation &operation) {
  if (operation.op != Op::ICmp && operation.op != Op::FCmp)
    return isCommutative(operation.op);
  operation.detail = static_cast<uint8_t>(swapped(operation.floatPredicate())); // Both kinds swap alike.
  return true;
}

class ExpressionTable {
public:
  /// Forgets all expressions, in time proportional to the function.
  void reset(const Function &function);

  /// These are one expression: operations that differ in flags; commuted operands and swapped compares; loads
  /// that differ in their `Access`, so enter no ordered ones; calls that differ in promises and tail kind.
  /// `memory` tells apart what reads memory, and phis of different blocks.
  ExpressionId intern(const Operation &operation, ArrayRef<Value> operands, uint32_t memory = 0) {
    return lookUp(operation, operands, memory, true);
  }
  /// None if it was never interned.
  ExpressionId find(const Operation &operation, ArrayRef<Value> operands, uint32_t memory = 0) {
    return lookUp(operation, operands, memory, false);
  }

  /// In the table's order.
  ArrayRef<Value> operands(ExpressionId id) const {
    return {operandPool.data() + entries[id.index].firstOperand, entries[id.index].operandCount};
  }

  /// None at first. The reference lasts until the next expression is interned.
  Value &operator[](ExpressionId id) { return entries[id.index].value; }
  Value &slot(const Operation &operation, ArrayRef<Value> operands, uint32_t memory = 0) {
    return (*this)[intern(operation, operands, memory)];
  }

private:
  struct Entry {
    Operation operation;
    uint32_t memory = 0, firstOperand = 0, operandCount = 0;
    Value value;
  };
  struct Bucket {
    uint32_t hash = 0;
    ExpressionId id;
  };

  ExpressionId lookUp(Operation operation, ArrayRef<Value> operands, uint32_t memory, bool add);
  void grow();

  const Function *fn = nullptr;
  SmallVector<Entry, 0> entries;
  SmallVector<Value, 0> operandPool;
  SmallVector<Bucket, 0> buckets;
};

} // namespace hone
