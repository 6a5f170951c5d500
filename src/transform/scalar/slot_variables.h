// The source variables that live in stack slots. Their debug records follow a slot as it is split and
// promoted.
#pragma once

#include "ir/function.h"

#include "llvm/ADT/DenseMap.h"

namespace hone {

class SlotVariables {
public:
  explicit SlotVariables(Function &fn) : fn(fn) {
    if (fn.hasRecords())
      findDeclarations();
  }

  bool anyIn(Value slot) const { return declarations.contains(slot); }
  /// Says that the variables of `slot` are `contents`, from just before `before` on.
  void assign(Value slot, Value contents, Value before);
  /// Says that `size` bytes at `offset` in `slot` live in the alloca `piece` now.
  void declarePiece(Value slot, uint64_t offset, uint64_t size, Value piece);
  /// Drops the records that say that anything lives in `slot`.
  void forget(Value slot);

private:
  void findDeclarations();
  SmallVector<RecordId, 1> followedIn(Value slot) const;

  Function &fn;
  llvm::DenseMap<Value, SmallVector<RecordId, 1>> declarations;
};

} // namespace hone
