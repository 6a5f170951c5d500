// The walk's view of memory: what was last loaded or stored through each pointer, and the writes since.
//
// Writes are logged in the order of the walk and linked along the dominator tree. The walk reaches a join
// after all the blocks on the way to it, so the writes that may precede it are one stretch of the log. A
// loop's are not known yet, so its header hides all that came before. It needs no set-up; memory SSA sees
// further.
#pragma once

#include "analysis/dominators.h"
#include "ir/effects.h"
#include "transform/utils/accesses.h"

namespace hone {

class RecentAccesses {
public:
  void reset(const Function &fn, const Dominators &tree, Context &context);
  /// Blocks come in the tree's preorder.
  void enter(Block b);
  void leave(Block b) { ends[b] = {current, static_cast<uint32_t>(log.size())}; }

  /// Notes an instruction that has just been visited.
  void record(Value inst, Effects does);
  /// For a simple load, an earlier load or store whose value it reads, perhaps as another type; or none.
  Value source(Value load);
  /// Whether a simple store writes the value that is there.
  bool changesNothing(Value store);

private:
  /// A write; or else the entries from `first` up to this one; or, with neither, anything.
  struct Entry {
    Value write;
    uint32_t first = 0;
    uint32_t previous = 0;
  };
  struct Latest {
    Value access;
    uint32_t state = 0;
  };
  struct BlockEnd {
    uint32_t state = 0, logSize = 0;
  };

  void push(Entry entry) {
    current = log.size();
    log.push_back(entry);
  }
  Latest latestBefore(Value access) const;
  bool isUnchangedSince(uint32_t state, const Location &location);

  const Function *fn = nullptr;
  const Dominators *tree = nullptr;
  std::optional<LazyAliases> aliases;
  SmallVector<Entry, 0> log;
  uint32_t current = 0;
  SideTable<Value, Latest> latest; ///< By pointer.
  SideTable<Block, BlockEnd> ends;
};

} // namespace hone
