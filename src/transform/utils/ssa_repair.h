// Finds the value of one variable that several blocks define, and places the phis that this takes.
//
// A query walks backwards until it meets definitions or earlier answers, so it costs only the blocks between
// (Braun et al., "Simple and Efficient Construction of Static Single Assignment Form", 2013). Each block on
// the way gets a candidate phi. Those that merge only one value are resolved before any enters the function.
#pragma once

#include "ir/function.h"

#include "llvm/ADT/DenseMap.h"

namespace hone {

/// All definitions come before the first query. Answers are remembered, so from then on the edges must stay
/// as they are, and no definition may be erased. Where nothing is defined, the variable is undef.
class SsaRepair {
public:
  SsaRepair(Function &fn, Type type) : fn(fn), type(type) {}

  /// Says that the variable is `v` at the end of `b`.
  void define(Block b, Value v) { known[b].definition = v; }
  Value atEnd(Block b);
  /// The value that enters `b`, whatever `b` itself defines.
  Value atStart(Block b);
  /// Makes `use` read the variable. It sees the definition of its own block only if that is an instruction
  /// which stands before it there.
  void rewrite(Use use);
  ArrayRef<Value> newPhis() const { return phis; }

private:
  /// A value, or else the candidate of that index.
  struct Source {
    Value value;
    uint32_t candidate = 0;
    bool operator==(const Source &) const = default;
  };
  struct BlockState {
    Value definition, entering;
    uint32_t candidate = 0;
  };
  struct Candidate {
    Block block;
    Source standsFor; ///< Itself, unless it is found to merge only one value.
    /// The operands below `cursor` are known to be `agreed` or the candidate itself.
    uint32_t cursor = 0, end = 0;
    Source agreed;
    SmallVector<uint32_t, 2> watchers; ///< Those to examine again if this one is resolved.
  };

  Source entering(Block b);
  void gatherCandidates();
  Source resolve(Source source);
  void examine(uint32_t index, SmallVectorImpl<uint32_t> &pending);
  void materialize();

  Function &fn;
  Type type;
  llvm::SmallDenseMap<Block, BlockState, 16> known;
  SmallVector<Value, 4> phis;
  // Of the current query. Candidate 0 means "none".
  SmallVector<Candidate, 8> candidates;
  SmallVector<Source, 16> operands;
};

} // namespace hone
