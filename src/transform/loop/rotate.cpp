#include "transform/loop/rotate.h"

#include "transform/loop/copying.h"
#include "transform/utils/copier.h"
#include "transform/utils/edges.h"
#include "transform/utils/motion.h"
#include "transform/utils/replace.h"
#include "transform/utils/reweigh.h"

namespace hone {

namespace {

class Rotator {
public:
  Rotator(LoopRound &round, RotateOptions options)
      : round(round), fn(round.fn), forest(round.forest), options(options), profile(fn) {}

  void run() {
    SmallVector<Loop, 8> toFold, toRotate;
    for (Loop member : round.members()) {
      turnTo(member);
      Block latch = forest.latch(loop);
      if (exitOf(latch))
        continue;
      if (canFoldLatch(latch))
        toFold.push_back(loop);
      else if (latch != header && exitOf(header) && canCopyHeader() && round.close(loop, header))
        toRotate.push_back(loop);
    }
    for (Loop member : toFold) {
      turnTo(member);
      foldLatch(forest.latch(loop));
    }
    for (Loop member : toRotate) {
      turnTo(member);
      rotate(exitOf(header));
    }
  }

private:
  /// Where the accesses that name a noalias scope lie, as positions in the forest.
  struct Extent {
    uint32_t first = ~0U, last = 0;
  };

  void turnTo(Loop member) {
    loop = member;
    header = forest.header(loop);
  }

  /// The edge by which the block's branch leaves the loop, if any.
  Edge exitOf(Block b) const {
    if (fn.is(fn.terminator(b), Op::Branch))
      for (Edge e : fn.outgoing(b))
        if (!forest.contains(loop, fn.target(e)))
          return e;
    return {};
  }

  /// A latch that only steps a counter after an exit test is rotated enough once the step comes first.
  bool canFoldLatch(Block latch) const {
    Block test = fn.onlyPredecessor(latch);
    Value jump = fn.terminator(latch);
    if (!test || !fn.is(jump, Op::Jump) || fn.label(latch) || forest.loopOf(test) != loop || !exitOf(test))
      return false;
    unsigned size = 0;
    for (Value inst : fn.body(latch))
      if (inst != jump && (++size > 1 || !isPure(fn.op(inst)) || !canSpeculate(fn, inst) || !isStep(inst)))
        return false;
    return true;
  }

  void foldLatch(Block latch) {
    for (Value phi : fn.phis(latch))
      fn.replaceAndErase(phi, fn.operand(phi, 0));
    if (fn.first(latch) != fn.terminator(latch))
      hoist(fn, fn.first(latch), fn.terminator(fn.onlyPredecessor(latch)), Execution::Speculative);
    fn.redirect(fn.incoming(latch)[0], header, fn.outgoing(latch)[0]);
    fn.eraseBlock(latch);
    round.context.count("loop-rotate.latches-folded");
  }

  /// Whether it is cheap, and need not keep its operand alive beside its result on the way out of the loop.
  bool isStep(Value inst) const {
    Op op = fn.op(inst);
    if ((op != Op::Add && op != Op::Sub && op != Op::PtrAdd && !isShift(op)) ||
        !fn.isConstant(fn.operand(inst, 1)))
      return false;
    Value counter = fn.operand(inst, 0);
    if (forest.isInvariant(loop, counter))
      return true;
    for (Use use : fn.uses(counter))
      if (!forest.contains(loop, fn.block(use.user)))
        return false;
    return true;
  }

  bool canCopyHeader() {
    bool isWanted = options.duplicateHeader || round.hint(loop, "vectorize.enable").value_or(0) != 0;
    std::optional<unsigned> size = copyCost(fn, header);
    if (!isWanted || !size || *size > options.maxHeaderSize)
      return false;
    // After the last test, the code beyond the exit would seem to share a scope with the last iteration.
    if (fn.count(Op::ScopeDecl) != 0)
      for (Value inst : fn.body(header))
        if (fn.is(inst, Op::ScopeDecl) &&
            !llvm::all_of(fn.scopes(inst).in, [&](Scope scope) { return staysInLoop(scope); }))
          return false;
    return true;
  }

  bool staysInLoop(Scope scope) {
    if (extents.empty())
      findExtents();
    Extent extent = extents.get(scope);
    uint32_t begin = forest.position(header);
    return extent.first >= begin && extent.last < begin + forest.blocks(loop).size();
  }

  void findExtents() {
    for (Value inst : IdRange<Value>{fn.valueLimit()}) {
      if (!fn.isInstruction(inst) || !fn.scopesId(inst))
        continue;
      uint32_t position = forest.position(fn.block(inst));
      for (Scope scope : llvm::concat<const Scope>(fn.scopes(inst).in, fn.scopes(inst).notIn)) {
        Extent &extent = extents[scope];
        extent = {std::min(extent.first, position), std::max(extent.last, position)};
      }
    }
  }

  void rotate(Edge exit) {
    Edge onward = otherEdge(fn, exit);
    Block exitBlock = fn.target(exit), preheader = forest.preheader(loop), latch = forest.latch(loop);
    Edge entry = forest.entryEdge(loop), back = forest.backEdge(loop);
    if (!fn.is(fn.terminator(latch), Op::Jump)) {
      if (!fn.canSplit(back))
        return;
      latch = fn.splitEdge(back);
      back = fn.outgoing(latch)[0];
    }
    for (Value inst : fn.body(header))
      if (isPure(fn.op(inst)) && canSpeculate(fn, inst) && forest.hasInvariantOperands(loop, inst))
        hoist(fn, inst, fn.terminator(preheader), Execution::Certain);
    postponeSteps(fn.target(onward));

    Copier first(fn), later(fn);
    copyHeader(first, entry, exit);
    copyHeader(later, back, exit);
    Value condition = fn.operand(fn.terminator(preheader), 0);
    Edge enter = fn.outgoing(preheader)[fn.outgoingIndex(onward)];
    bool alwaysEnters = edgeTakenFor(fn, preheader, condition) == enter;
    if (profile && hasWeights(fn, header)) {
      unsigned side = fn.outgoingIndex(exit);
      splitFirstTest(fn, profile, exit, fn.outgoing(preheader)[side], fn.outgoing(latch)[side], alwaysEnters);
    } else if (alwaysEnters && hasWeights(fn, header)) {
      // The first test, which always passed, no longer counts among those of the latch.
      uint32_t passed = fn.weight(onward), failed = fn.weight(exit);
      fn.setWeight(fn.outgoing(latch)[fn.outgoingIndex(onward)], passed - std::min(passed, failed));
    }
    fn.foldToJump(onward);
    replaceHeaderByPhis(first, later, preheader);

    if (alwaysEnters) {
      fn.foldToJump(enter);
    } else {
      SmallVector<Edge, 4> fromLoop(fn.incoming(exitBlock));
      llvm::erase_if(fromLoop, [&](Edge e) { return fn.source(e) == preheader; });
      if (canSplitIncoming(fn, fromLoop))
        splitIncoming(fn, exitBlock, fromLoop);
      fn.splitEdge(enter);
    }
    if (Block body = fn.target(onward); canMergeIntoPredecessor(fn, body))
      fn.mergeIntoPredecessor(body);
    round.context.count("loop-rotate.loops-rotated");
  }

  /// A step that the header takes only for the body would become a second counter, one step ahead.
  void postponeSteps(Block body) {
    if (!fn.onlyPredecessor(body))
      return;
    for (Value inst : fn.body(header)) {
      if ((!fn.is(inst, Op::Add) && !fn.is(inst, Op::PtrAdd)) || !fn.is(fn.operand(inst, 0), Op::Phi) ||
          !fn.isConstant(fn.operand(inst, 1)))
        continue;
      bool isNeeded = false;
      for (Use use : fn.uses(inst))
        isNeeded |= fn.blockOfUse(use) == header;
      if (!isNeeded)
        fn.moveBefore(inst, fn.insertionPoint(body));
    }
  }

  /// Runs a copy of the header at the end of the jump `into`, with its own edges to the header and the exit.
  void copyHeader(Copier &copier, Edge into, Edge exit) {
    Block b = fn.source(into);
    for (Value phi : fn.phis(header))
      copier.map(phi, fn.incomingValue(phi, into));
    for (Value inst : fn.body(header))
      if (fn.is(inst, Op::ScopeDecl))
        copier.renewScopes(inst);
    for (Value inst : fn.body(header))
      if (inst != fn.terminator(header))
        copier.copy(inst, fn.terminator(b), /*fold=*/true);
    copier.copyTerminator(fn.terminator(header), b);
    for (unsigned index : {0, 1}) {
      Edge original = fn.outgoing(header)[index];
      Block to = original == exit ? fn.target(exit) : header;
      Edge copy = fn.addEdge(b, to);
      fn.setWeight(copy, fn.weight(original));
      for (Value phi : fn.phis(to))
        fn.setIncomingValue(phi, copy, copier[original == exit ? fn.incomingValue(phi, exit) : phi]);
    }
  }

  /// The declarations of scopes stay, since the body's accesses name them.
  void replaceHeaderByPhis(Copier &first, Copier &later, Block preheader) {
    SmallVector<std::pair<Value, Value>, 16> replacements;
    for (Value inst : fn.body(header)) {
      if (inst == fn.terminator(header) || fn.is(inst, Op::ScopeDecl))
        continue;
      Value phi;
      if (!fn.type(inst).isVoid()) {
        phi = fn.addPhi(header, fn.type(inst));
        fn.setName(phi, fn.name(inst));
        for (Edge e : fn.incoming(header))
          fn.setIncomingValue(phi, e, fn.source(e) == preheader ? first[inst] : later[inst]);
      }
      replacements.emplace_back(inst, phi);
    }
    for (auto [inst, phi] : replacements)
      phi ? fn.replaceAndErase(inst, phi) : fn.erase(inst);
    SmallVector<Value, 16> phis;
    for (Value phi : fn.phis(header))
      phis.push_back(phi);
    for (Value phi : phis)
      eraseIfDead(fn, phi);
  }

  LoopRound &round;
  Function &fn;
  const Loops &forest;
  RotateOptions options;
  Profile profile;
  SideTable<Scope, Extent> extents;
  Loop loop;
  Block header;
};

} // namespace

void rotateLoops(LoopRound &round, RotateOptions options) { Rotator(round, options).run(); }

} // namespace hone
