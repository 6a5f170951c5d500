// The one interface for "what may have written this location last?".
//
// The answer is a memory state that dominates the place asked about, such that the location holds there what
// it held at the state's latest occurrence. So two reads of one address with the same state, of which one
// dominates the other, read the same. Searches are budgeted: a state's instruction need not really write the
// location.
//
// Memory SSA (memory_ssa.h) and the plain backward scan (memdep.h) give the same answers within their
// budgets. An oracle stays right while instructions are erased, and while those that write nothing are added.
// After any other edit, get a new one.
#pragma once

#include "analysis/alias.h"
#include "analysis/dominators.h"

namespace hone {

/// Memory as it is at the function's entry, after an instruction, or where paths merge into a block.
class MemoryState {
public:
  /// The entry.
  MemoryState() = default;
  static MemoryState after(Value inst) { return MemoryState(inst.index << 1); }
  static MemoryState mergeAt(Block b) { return MemoryState(b.index << 1 | 1); }

  bool isEntry() const { return bits == 0; }
  /// Each is none for a state of another kind.
  Value instruction() const { return bits & 1 ? Value() : Value(bits >> 1); }
  Block merge() const { return bits & 1 ? Block(bits >> 1) : Block(); }
  /// Differs between the states of a function.
  uint32_t id() const { return bits; }
  bool operator==(const MemoryState &) const = default;

private:
  explicit MemoryState(uint32_t bits) : bits(bits) {}
  uint32_t bits = 0;
};

class MemoryOracle {
public:
  /// The state that a load or a read-only call reads. Not for volatile or ordered loads.
  virtual MemoryState clobber(Value reader);
  /// The state of the location just before `inst`, which is no phi.
  MemoryState clobberBefore(Value inst, const Footprint &location) {
    return search(fn->block(inst), inst, {&location});
  }
  MemoryState clobberBefore(Value inst, const Location &location) {
    return clobberBefore(inst, aliases->footprint(location));
  }
  /// The state of the location after the terminator of `b`.
  MemoryState clobberAtEnd(Block b, const Footprint &location) { return search(b, {}, {&location}); }
  MemoryState clobberAtEnd(Block b, const Location &location) {
    return clobberAtEnd(b, aliases->footprint(location));
  }

protected:
  /// What is read: a location, or else the inputs of a call.
  struct Query {
    const Footprint *location = nullptr;
    Value call;
  };

  ~MemoryOracle() = default;
  void attach(const Function &fn, const Dominators &tree, AliasAnalysis &aliases);
  /// Starts just before `inst` in `b`; without one, at the end of `b`.
  virtual MemoryState search(Block b, Value inst, Query query) = 0;

  /// Whether the instruction makes a new state.
  bool isWrite(Value inst) const;
  bool clobbers(Value write, Query query, Repetition repetition = {}) {
    return query.location ? aliases->mayWrite(write, *query.location, repetition)
                          : aliases->mayWriteInputOf(write, query.call, repetition);
  }

  const Function *fn = nullptr;
  const Dominators *tree = nullptr;
  AliasAnalysis *aliases = nullptr;
};

enum class OracleKind : uint8_t { MemorySsa, MemDep };

/// This thread's oracle of that kind, set up for `fn`. `aliases` must have been reset for `fn`.
MemoryOracle &memoryOracle(OracleKind kind, const Function &fn, Context &context, AliasAnalysis &aliases);

} // namespace hone
