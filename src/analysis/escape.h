// Whether, and from where on, a local object can be reached through pointers that are not computed from it.
//
// An object's captures are the instructions that may leak its provenance; comparing its address does not.
// Whether a capture may run before an instruction is decided in constant time from reverse post-order:
// control gets to an earlier block only by back edges, so overlapping back edges are fused into spans, and
// nothing before a block's span can follow the block.
#pragma once

#include "ir/function.h"

namespace hone {

/// The reverse post-order at the time of `reset`. It stays usable while edges are removed or split and blocks
/// merged; a block that was made later has rank 0.
class BlockRanks {
public:
  void reset(const Function &fn);

  uint32_t rank(Block b) const { return ranks.get(b); }
  ArrayRef<Block> blocks() const { return order; }
  /// False only if `later` cannot run after `earlier` has.
  bool mayFollow(const Function &fn, Value earlier, Value later) const;

private:
  SideTable<Block, uint32_t> ranks;
  SmallVector<Block, 0> order;
  /// By rank: the rank at which its span starts, or 0 outside all spans. Empty without cycles.
  SmallVector<uint32_t, 0> spanStarts;
};

class Escapes {
public:
  void reset(const Function &fn, const BlockRanks &ranks);

  /// `object` is an alloca, a call or an argument.
  bool everEscapes(Value object);
  /// What the captures that may have run when `inst` starts, or with `orAt` when it ends, let others do.
  ModRefInfo exposureBefore(Value object, Value inst, bool orAt = false);
  bool escapesBefore(Value object, Value inst, bool orAt = false) {
    return isModOrRefSet(exposureBefore(object, inst, orAt));
  }

private:
  struct Capture {
    Value inst;
    bool onlyForReading;
  };
  /// A part of `captures`.
  struct Summary {
    uint32_t first = 0, count = 0;
    bool isKnown = false;
    bool isUntracked = false; ///< It counts as captured from the start, as when it has too many uses.
  };

  Summary summary(Value object);

  const Function *fn = nullptr;
  const BlockRanks *ranks = nullptr;
  SideTable<Value, Summary> summaries;
  SmallVector<Capture, 0> captures;
  std::optional<bool> mayJumpBack; ///< Whether the function calls `setjmp`; found when first needed.
};

} // namespace hone
