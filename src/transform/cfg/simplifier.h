// The state that the rules of `simplifyCfg` share. The rules are in a file for each theme.
//
// One sweep in reverse post-order applies rules to each block until none fits. A rule calls `touch` on the
// other blocks that it affects, and these are visited again at once. Blocks with many edges wait for another
// round instead, so that no block is rescanned once for each of its neighbours.
//
// A block that loses its last incoming edge is erased at once, but a dead cycle lasts until the round ends.
// Within a round no rule merges or bypasses a loop header, or folds its phis, so that no instruction in such
// a cycle comes to use itself.
#pragma once

#include "analysis/profile.h"
#include "transform/cfg/simplify_cfg.h"

namespace hone {

/// Each rule returns whether it changed anything.
class CfgSimplifier {
public:
  CfgSimplifier(Function &fn, Context &context, const CfgOptions &options)
      : fn(fn), context(context), options(options), scratch(context.scratch<Scratch>()), profile(fn) {}
  void run();

private:
  struct BlockState {
    bool isPending = false;
    bool isHeader = false; ///< The target of a back edge when the round began.
    uint32_t absorbed = 0; ///< How many blocks were merged into it in this round.
  };
  struct Scratch {
    SideTable<Block, BlockState> states;
    SmallVector<Block, 0> order, stack, touched, postponed;
  };

  // simplify_cfg.cpp
  void startRound();
  void removeDeadCycles();
  void drain();
  void enqueue(Block b);
  void enqueueOnlyPredecessor(Block b);
  void visit(Block b);
  bool simplifyJoin(Block b);
  bool simplifyTerminator(Block b);
  /// Notes that the block, or its set of incoming edges, changes in the current step.
  void touch(Block b) { scratch.touched.push_back(b); }
  void touchSuccessors(Block b);
  bool isHeader(Block b) const { return scratch.states.get(b).isHeader; }
  /// Whether `b` has one incoming edge and may become part of that edge's source.
  bool isExtension(Block b) const { return fn.incoming(b).size() == 1 && !isHeader(b) && !fn.label(b); }
  /// Makes a branch, switch or invoke a jump along `kept`, and erases the condition if it is then dead.
  void jumpAlong(Edge kept);
  /// Counts a success of a rule, and returns true.
  bool applied(StringRef counter);

  // blocks.cpp
  void unifyExits(Op exit);
  bool foldPhis(Block b);
  bool absorbSuccessor(Block b);
  bool canBypass(Block b) const;
  bool bypassEmptyBlocks(Block b);
  bool bypassDecidedBranch(Block b);

  // unreachable.cpp
  void cutAtDeadEnd(Block b);
  bool propagateUnreachable(Block b);
  void removeUndefinedEdge(Edge e);
  bool removeUndefinedIncoming(Block b);

  // landing_pads.cpp
  bool removeEmptyCleanup(Block pad);
  bool mergeLandingPads(Block join);
  void stopUnwindingTo(Block pad);

  // branches.cpp
  bool simplifyBranch(Block b);
  bool convertToSelects(Block b);
  bool foldIntoCommonDestination(Block b, unsigned side);

  // switches.cpp
  bool simplifySwitch(Block b);
  bool formSwitchFromCondition(Block b);
  bool absorbCompareChain(Block b);
  bool removeNeedlessCases(Block b);
  bool branchOnSelect(Block b);
  bool branchOnRange(Block b);
  void becomeBranch(Block b, Value condition, Edge ifTrue, Edge ifFalse);

  // switch_values.cpp
  bool switchToSelects(Block b);
  bool switchToArithmetic(Block b);

  // common_code.cpp
  bool hoistCommonCode(Block b);
  bool sinkCommonCode(Block join);

  Function &fn;
  Context &context;
  const CfgOptions &options;
  Scratch &scratch;
  Profile profile;
  bool needsAnotherRound = false;
};

inline bool isUnpredictable(const Function &fn, Block b) { return fn.notes(fn.terminator(b)).unpredictable; }

} // namespace hone
