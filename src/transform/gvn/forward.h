// Gets the value of a load from what wrote or read its bytes earlier.
//
// Finding out whether that is possible changes no instruction and gives a `Forwarding`; `build` then makes
// the value. So a pass can check all paths before it edits any. The caller shows that nothing clobbers the
// bytes in between, and that the earlier instruction dominates the place of the load.
#pragma once

#include "analysis/memory_oracle.h"
#include "simplify/builder.h"

namespace hone {

/// What a load reads. The address may be changed, to ask what it would read elsewhere.
struct Read {
  Footprint location;
  Type type;
  bool isAtomic = false;
  Align align;
};

/// Whether `inst` is a load that is neither volatile nor ordered. Only those may be replaced.
bool isPlainLoad(const Function &fn, Value inst);
Read readOf(const Function &fn, AliasAnalysis &aliases, Value load);

/// How to make the value of a load. False if there is no way.
struct Forwarding {
  /// `size` bytes, which lie at `from` in `source` and at `to` in the result.
  struct Piece {
    Value source;
    uint64_t from = 0, to = 0, size = 0;
    bool isRepeatedByte = false; ///< `source` is an i8 that fills them all.
    bool isLoaded = false;       ///< `source` is what an earlier load gave.
  };

  static Forwarding of(Value whole, bool isLoaded = false) {
    return {{{.source = whole, .isLoaded = isLoaded}}};
  }
  explicit operator bool() const { return !pieces.empty(); }
  /// The result, if that exists already and has the type.
  Value existing(const Function &fn, Type type) const;
  /// Makes the result. An earlier load loses the promises that could make it poison, unless `replaced` is
  /// given and has them too: that is the load which the result itself replaces.
  Value build(Builder &builder, Type type, Value replaced = {}) const;

  /// A single piece is the whole result. Otherwise the latest comes first, and hides the others.
  SmallVector<Piece, 1> pieces;
};

/// From one instruction: a store, a load, a memset, a copy of a constant, an alloca, the start of a lifetime,
/// or an allocation. Any other gives nothing.
Forwarding forwardFrom(Function &fn, AliasAnalysis &aliases, const Read &read, Value earlier);

/// From the state that `oracle` gave for the read. It also looks through copies, and puts narrow stores
/// together.
Forwarding forwardFrom(Function &fn, AliasAnalysis &aliases, const Read &read, MemoryState state,
                       MemoryOracle &oracle);

/// Whether the bytes of a load can be had from its result. One poison byte spoils a whole scalar, and neither
/// a pointer nor an integer need survive being loaded as the other.
bool keepsBytesApart(const Function &fn, Value load, uint64_t offset, Type part);

} // namespace hone
