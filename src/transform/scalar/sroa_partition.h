// Decides where a stack slot is cut, and which type each part gets.
//
// Integer accesses, copies and fills can be cut anywhere, and are cut wherever any access begins or ends. So
// no integer is ever partly overwritten, and poison in one byte cannot spread to its neighbours. Accesses of
// other types stay whole, and those that overlap share a partition: a pointer that was cut would lose its
// provenance.
#pragma once

#include "transform/scalar/sroa_survey.h"

namespace hone {

struct Partition {
  uint64_t begin, end;
  Type type; ///< Void if it stays in memory.
  bool isWritten = false;
  bool isUndecided = false; ///< It stays in memory only because nothing tells its type.
  Value piece;              ///< Its own alloca, once there is one.

  uint64_t size() const { return end - begin; }
  bool inMemory() const { return type.isVoid(); }
};

/// What becomes of a few bytes that are only copied, if the slot's own type says nothing of them.
enum class Untyped : bool { Wait, Guess };

/// Finds the partitions that are read, by rising offset. Returns false if the accesses would be cut into too
/// many parts.
bool partitionSlot(const Function &fn, const SlotSurvey &survey, Untyped untyped,
                   SmallVectorImpl<Partition> &partitions);

/// Those of `partitions` that `access` touches.
template <typename Part> ArrayRef<Part> overlapping(ArrayRef<Part> partitions, const SlotAccess &access) {
  const Part *first = llvm::partition_point(partitions, [&](const Part &p) { return p.end <= access.begin; });
  return ArrayRef(first, partitions.end()).take_while([&](const Part &p) { return p.begin < access.end; });
}

} // namespace hone
