// Follows a stack slot's address to all that uses it, and gives up at the first use that rules splitting out.
#pragma once

#include "ir/function.h"

#include "llvm/ADT/DenseMap.h"

namespace hone {

/// An access of the bytes from `begin` up to `end`.
struct SlotAccess {
  enum class Kind : uint8_t { Load, Store, Fill, CopyIn, CopyOut };

  uint64_t begin, end;
  Value user;
  Type type; ///< Of a load or a store.
  Kind kind;
  bool needsMemory; ///< It must stay one access of memory, as a volatile one must.

  bool reads() const { return kind == Kind::Load || kind == Kind::CopyOut; }
  /// Which operand of `user` is the slot's address.
  unsigned addressIndex() const { return kind == Kind::CopyOut ? 1 : 0; }
};

class SlotSurvey {
public:
  /// Returns whether all uses are understood. If not, only `obstacle` means anything.
  bool run(const Function &function, Value alloca);

  Value slot;
  uint64_t size = 0;
  /// After a failure, an instruction without which it might succeed, or none.
  Value obstacle;
  SmallVector<SlotAccess, 32> accesses;
  SmallVector<Value, 8> markers;
  /// What is computed from the slot's address, each after its operand.
  SmallVector<Value, 32> addresses;
  /// Uses that can go: they do nothing, lie outside the slot, or write what is never read.
  SmallVector<Value, 8> needless;

  /// Accesses through a select or a phi, and unused addresses that come from one.
  SmallVector<Value, 4> indirect;
  SmallVector<Value, 4> aggregates;  ///< Loads and stores of small structs and arrays.
  SmallVector<Value, 4> innerCopies; ///< Small copies from one part of the slot to another.

private:
  /// None if it is not constant.
  using Offset = std::optional<int64_t>;

  bool visit(Use use, Offset offset);
  Offset offsetAfter(Value ptrAdd, Offset offset);
  bool visitLoadOrStore(Value inst, Offset offset);
  bool visitMemIntrinsic(Use use, Offset offset);
  bool visitMerge(Value address, unsigned depth);
  bool place(SlotAccess access, Offset offset, std::optional<uint64_t> length);
  void findInnerCopies();

  const Function *fn = nullptr;
  SmallVector<std::pair<Value, Offset>, 16> pending;
  SmallVector<Value, 4> unplacedWrites;
  llvm::SmallDenseMap<Value, unsigned, 8> copies; ///< The index in `accesses` of a copy's first end.
  bool isRead = false;
  unsigned mergeSteps = 0;
};

} // namespace hone
