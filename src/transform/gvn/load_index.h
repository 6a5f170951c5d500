// The loads of a function by address, for finding an earlier one that read the same bytes.
//
// Places are numbered along the dominator tree in preorder. If a state and a load both dominate a place and
// the load has the higher number, it lies between the two, so it read what the place would read.
#pragma once

#include "transform/gvn/forward.h"

#include "llvm/ADT/DenseMap.h"

namespace hone {

/// Just before an instruction; without one, after the terminator of the block.
struct Place {
  Block block;
  Value before;
};

class LoadIndex {
public:
  void build(Function &fn, const Dominators &tree, AliasAnalysis &aliases);

  /// The loads that there were at first, each after those that dominate it.
  ArrayRef<Value> loads() const { return original; }
  /// Enters a load that was put just before a terminator, or an access whose address has new parts.
  void add(Value access);
  bool contains(Value load) const { return positions.get(load) != 0; }
  /// Says what an erased instruction was replaced by.
  void noteReplacement(Value erased, Value replacement) { replacements[erased] = replacement; }
  Value current(Value v) const;

  /// Whether `state`, which dominates something that `b` dominates, begins after the start of `b`.
  bool isAfterStart(MemoryState state, Block b) const { return position(state) > starts.get(b); }
  /// For an instruction and a state that dominate one place.
  bool isAfter(Value inst, MemoryState state) const { return position(inst) > position(state); }
  /// From a load that lies between `state` and `place`.
  Forwarding find(const Read &read, Place place, MemoryState state) const;
  /// False only if no instruction before `load` is known to read or write the first byte at the address.
  /// Without `load`, all count.
  bool isAccessedBefore(const LinearAddress &address, Value load) const;
  /// Whether a load of the address may lie on a path from the immediate dominator of `merge` to `merge`.
  bool mayBeLoadedOnWayTo(const LinearAddress &address, Block merge) const;

private:
  struct Entry {
    LinearAddress address;
    Value load;
    Block block;
    bool isAtomic;
  };
  struct Reference {
    uint32_t position, entry;
  };

  void addLoad(Value load);
  void noteWrite(Value write);
  uint32_t position(Value inst) const;
  uint32_t position(MemoryState state) const;
  /// The loads that touch the same few bytes as the address, and start before `limit`.
  ArrayRef<Reference> candidates(const LinearAddress &address, uint32_t limit) const;

  Function *fn = nullptr;
  const Dominators *tree = nullptr;
  AliasAnalysis *aliases = nullptr;
  SideTable<Value, uint32_t> positions;
  SideTable<Block, uint32_t> starts;
  SideTable<Block, bool> headers; ///< The targets of back edges.
  SideTable<Value, Value> replacements;
  SmallVector<Value, 0> original;
  SmallVector<Entry, 0> entries;
  SmallVector<uint32_t, 0> firstWrites; ///< Their positions, by hashed chunk: so some are too early.
  llvm::DenseMap<uint32_t, SmallVector<Reference, 2>> buckets; ///< Each sorted by position.
};

} // namespace hone
