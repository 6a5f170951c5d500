// Optimistic value numbering, after Simpson, "Value-Driven Redundancy Elimination" (1996), with the
// unreachable edges and predicates of Gargi, "A Sparse Algorithm for Predicated Global Value Numbering"
// (2002).
//
// Blocks are visited down the dominator tree. The number of a value is its *leader*: a constant, or an equal
// value that dominates it once the dead edges are gone. So a leader really is what its operands make it,
// whatever facts held where it was found, and elimination is plain replacement.
//
// Code outside cycles is visited once. An outermost cycle is visited in rounds. A round ignores back edges:
// it assumes that the phis of a header keep their first values, or else stay equal to the phis that start as
// they do. If the back edges then bear that out, it holds by induction. If not, the assumptions that failed
// are given up for good, so the rounds end; and after a fixed number of them all assumptions are given up.
//
// Nothing is changed here, except that constants are made.
#pragma once

#include "analysis/memory_oracle.h"
#include "analysis/predicates.h"
#include "transform/gvn/expression_table.h"

namespace hone {

/// The edits that a numbering has justified. Together they are right; one alone may not be.
struct Findings {
  struct Replacement {
    Value inst, leader;
    bool isDuplicate; ///< The leader does the same work, and may promise more.
  };
  struct Substitution {
    Use use;
    Value equal;
  };

  SmallVector<Replacement, 0> replacements;
  SmallVector<Substitution, 0> substitutions;
  SmallVector<Value, 0> idle;      ///< Stores and assumes that have no effect.
  SmallVector<Value, 0> unreached; ///< Assumes of what is false.
  SmallVector<Block, 0> decided;   ///< Blocks whose terminator has no choice.
};

class Numbering {
public:
  struct Options {
    /// Without it only constants and identities are found, as in sparse conditional constant propagation.
    bool findsDuplicates = true;
    /// Without one, only the loads of constants are numbered. With one, a load is compared with the accesses
    /// whose address is another value with the same number: `eliminateLoads` sees the rest.
    MemoryOracle *memory = nullptr;
    /// Whether even a counter is first taken to keep its first value, as it does in a loop that runs once.
    bool findsSingleTrips = true;
  };

  const Findings &run(Function &function, Context &context, const Options &settings);

private:
  struct BlockState {
    Block cycle;       ///< The first block of the outermost cycle that holds it.
    Block nextInCycle; ///< In preorder.
    bool isHeader = false;
    bool isIrreducible = false; ///< A back edge comes from a block that it does not dominate.
    bool isLive = false;
  };
  /// What a phi gets by one edge: `value`, which is known to equal `alias` there.
  struct Incoming {
    Value value, alias;
    bool is(Value v) const { return v == value || v == alias; }
  };
  struct PhiState {
    uint32_t firstIncoming = 0;
    // The assumptions about the phi of a header.
    bool varies = false; ///< It does not keep its first value.
    Value guess;         ///< What to take for that value, if it is undef.
    ExpressionId group;  ///< Only phis of one group may be equal.
    bool wasMerged = false;
  };
  /// How far the findings and the expression table had grown.
  struct Checkpoint {
    size_t replacements, substitutions, idle, unreached, decided, entered;
  };

  // The walk (numbering.cpp).
  Value leaderOf(Value v) const {
    Value leader = leaders.get(v);
    return leader ? leader : v;
  }
  Value equalFor(Value leader, Use use) const;
  Value resolve(Use use);
  void assumeEdge(Edge e);
  void assume(Value inst);
  void foldEarlierValues(unsigned mark, Value at);
  void openScope(Block b);
  void visit(Block b);
  void revisit(Block b);
  void visitTerminator(Block b);
  bool visitAssume(Value inst);
  void visitStore(Value store);
  Value decide(Value compare);
  void visitPure(Value inst);
  bool isIntact(Value earlier, Value access);
  Value contentsAfter(Value access) const;
  Value constantAddress(Value pointer);
  void visitLoad(Value load);
  void visitCall(Value call);
  void resolveOperands(Value inst);
  Value findDominating(ExpressionId id, Value inst);
  void enter(ExpressionId id, Value inst);
  void numberAs(ExpressionId id, Value inst);
  void setLeader(Value inst, Value leader, bool isDuplicate = false);

  // Phis and cycles (numbering_cycles.cpp).
  PhiState &stateOf(Value phi);
  Incoming &incoming(Value phi, unsigned index) { return incomingPool[stateOf(phi).firstIncoming + index]; }
  bool isLive(Edge e) const { return liveEdges.get(e); }
  bool isAvailableAbove(Value v, Block b) const;
  bool canStandFor(Value v, const Incoming &given, Block b) const;
  void passToPhis(Edge e);
  Value commonValue(Value phi);
  void visitPhi(Value phi);
  void findCycles();
  void giveUpOnCounters(Block header);
  void visitCycle(Block first);
  bool confirmAssumptions(Block header);
  bool confirmFirstValue(Value phi, ArrayRef<unsigned> backEdges);
  bool isFixedPoint(Block first);
  Checkpoint checkpoint() const;
  void rollBack(const Checkpoint &to);

  Function *fn = nullptr;
  const Dominators *tree = nullptr;
  Options options;
  bool isOptimistic = true;
  Findings findings;

  SideTable<Value, Value> leaders;
  SideTable<Block, BlockState> blocks;
  SideTable<Edge, bool> liveEdges;
  Predicates predicates;
  SmallVector<unsigned, 16> scopes; ///< The mark of the predicates above each dominator of the current block.

  ExpressionTable table;                  ///< Holds the newest instruction of each expression,
  SideTable<Value, Value> olderDuplicate; ///< and this links the older ones.

  SmallVector<ExpressionId, 0> entered;          ///< The undo log of both.
  SideTable<Value, ExpressionId> lastExpression; ///< What a pure instruction was in an earlier round.

  SideTable<Value, uint32_t> phiIndex;
  SmallVector<PhiState, 0> phiStates;
  SmallVector<Incoming, 0> incomingPool;
  SmallVector<Value, 8> operands; ///< Of the current instruction, resolved.
};

} // namespace hone
