#include "transform/loop/unroll_copies.h"

#include "ir/effects.h"
#include "simplify/builder.h"
#include "transform/utils/clone_region.h"
#include "transform/utils/edges.h"
#include "transform/utils/replace.h"
#include "transform/utils/reweigh.h"

#include "llvm/ADT/SmallVectorExtras.h"

namespace hone {

namespace {

class Unroller {
public:
  Unroller(Function &fn, const Loops &forest, const UnrollPlan &plan)
      : fn(fn), plan(plan), blocks(forest.blocks(plan.loop)), header(blocks[0]),
        back(forest.backEdge(plan.loop)), entry(forest.entryEdge(plan.loop)) {
    for (Value phi : fn.phis(header))
      phis.push_back(phi);
  }

  void run() {
    switch (plan.kind) {
    case UnrollPlan::Full:
      peelAll();
      removeUntakenEdge(fn, entry);
      break;
    case UnrollPlan::Peel:
      peelAll();
      weighAfterPeeling();
      for (auto [v, invariant] : plan.settled)
        fn.replaceAllUses(v, invariant);
      for (Block b : blocks)
        foldTerminator(fn, b);
      break;
    case UnrollPlan::KeepingTests:
      startNewLoop();
      peelAll();
      finishNewLoop(entry);
      break;
    case UnrollPlan::Counted:
      unrollCounted();
      break;
    }
  }

private:
  using Values = SmallVector<Value, 8>;

  Values valuesOn(Edge e) const {
    return llvm::map_to_vector<8>(phis, [&](Value phi) { return fn.incomingValue(phi, e); });
  }
  void setValues(ArrayRef<Value> targets, Edge e, ArrayRef<Value> values) {
    for (auto [phi, value] : llvm::zip_equal(targets, values))
      fn.setIncomingValue(phi, e, value);
  }

  void peelInto(RegionClone &copy) {
    for (Value phi : phis)
      copy.substitute(phi, fn.incomingValue(phi, entry));
    copy.clone(blocks, /*fold=*/true);
    fn.setLoopHints(copy[header], {});
    fn.redirect(entry, copy[header]);
    entry = copy[back];
    fn.redirect(entry, header);
    for (Value phi : phis)
      fn.setIncomingValue(phi, entry, copy[fn.incomingValue(phi, back)]);
  }

  /// Leaves the branch to be folded when all copies are made: `simplify` must not meet code that is cut off.
  void decide(Edge taken) {
    fn.setOperand(fn.terminator(fn.source(taken)), 0, fn.constBool(fn.outgoingIndex(taken) == 0));
  }

  void peelAll() {
    for (unsigned iteration = 0; iteration < plan.copies; ++iteration) {
      RegionClone copy(fn);
      peelInto(copy);
      if (plan.kind == UnrollPlan::Counted)
        decide(entry);
      else if (plan.kind != UnrollPlan::KeepingTests)
        for (auto [exit, count] : plan.knownExits)
          decide(count == iteration ? copy[exit] : otherEdge(fn, copy[exit]));
      if (plan.kind == UnrollPlan::Counted && iteration + 1 == plan.copies)
        lastExit = otherEdge(fn, entry);
    }
  }

  /// A copy of the latch that keeps its test takes its share of the exits. One that is decided takes none.
  void weighAfterPeeling() {
    Edge exit = otherEdge(fn, back);
    if (hasProfile(fn) && llvm::is_contained(llvm::make_first_range(plan.knownExits), exit))
      if (std::optional<double> trips = expectedTrips(fn, exit))
        weighLoop(fn, back, *trips - plan.copies);
  }

  /// Puts the header of a new loop on the entry edge.
  void startNewLoop() {
    Values starts = valuesOn(entry);
    newHeader = fn.splitEdge(entry);
    entry = fn.outgoing(newHeader)[0];
    for (auto [phi, start] : llvm::zip_equal(phis, starts)) {
      newPhis.push_back(fn.addPhi(newHeader, fn.type(phi), start));
      fn.setName(newPhis.back(), fn.name(phi));
    }
    setValues(phis, entry, newPhis);
    fn.setName(newHeader, fn.name(header));
    fn.addLoopHint(header, AddedHint::UnrollDisable);
    fn.setLoopHints(newHeader, fn.loopHints(header));
    // The phis lack the operands of their back edge for now, so nothing may be concluded from them.
    placeholder = fn.addEdge(fn.addBlock(), newHeader);
    for (Value phi : newPhis)
      fn.setIncomingValue(phi, placeholder,
                          fn.insert(Operation::of(Op::Freeze, fn.type(phi)), fn.poison(fn.type(phi)),
                                    fn.terminator(fn.source(placeholder))));
  }

  /// Makes an edge into the old header the back edge of the new loop.
  void finishNewLoop(Edge e) {
    Values next = valuesOn(e);
    fn.eraseBlock(fn.source(placeholder));
    fn.redirect(e, newHeader);
    setValues(newPhis, e, next);
  }

  /// Makes the jump `e` the false edge of a branch, and returns the true one, whose phi operands are unset.
  Edge branchOff(Edge &e, Value condition, Block ifTrue) {
    Block from = fn.source(e), onward = fn.splitEdge(e);
    e = fn.outgoing(onward)[0];
    fn.setBranch(from, condition, ifTrue, onward);
    return fn.outgoing(from)[0];
  }

  //   if (backEdges < factor - 1) goto rest;
  //   do { copies } while ((done += factor) != trips - left);
  //   if (left == 0) goto exit;
  // rest:
  //   the original loop
  void unrollCounted() {
    Edge exit = otherEdge(fn, back);
    std::optional<double> trips = expectedTrips(fn, exit);
    unsigned factor = plan.copies;
    Block preheader = fn.source(entry);
    Builder before(fn, fn.terminator(preheader));
    Type type = fn.type(plan.backEdges);
    // The number of trips may wrap to 0, which a power of two divides as it should.
    Value total = before.binary(Op::Add, plan.backEdges, 1);
    Value left =
        llvm::isPowerOf2_32(factor)
            ? before.binary(Op::And, total, factor - 1)
            : before.binary(Op::URem,
                            before.binary(Op::Add, before.binary(Op::URem, plan.backEdges, factor), 1),
                            factor);
    Value whole = before.binary(Op::Sub, total, left);
    Values starts = valuesOn(entry);
    setValues(phis,
              branchOff(entry, before.icmp(IntPredicate::Ult, plan.backEdges, fn.constInt(type, factor - 1)),
                        header),
              starts);

    startNewLoop();
    peelAll();
    Values next = valuesOn(entry);
    Block latch = fn.splitEdge(entry);
    Edge onward = fn.outgoing(latch)[0];
    Builder atEnd(fn, fn.terminator(latch));
    Value done = fn.addPhi(newHeader, type, {fn.zero(type), fn.zero(type)});
    Value doneNext =
        fn.insert(Operation::of(Op::Add, type), {done, fn.constInt(type, factor)}, atEnd.before, atEnd.loc);
    Value goesOn =
        fn.insert(Operation::icmp(IntPredicate::Ne, type), {doneNext, whole}, atEnd.before, atEnd.loc);
    Edge again = branchOff(onward, goesOn, header);
    setValues(phis, again, next);
    finishNewLoop(again);
    fn.setIncomingValue(done, again, doneNext);

    Block after = fn.source(onward);
    Value isDone = Builder(fn, fn.terminator(after)).icmp(IntPredicate::Eq, left, fn.zero(type));
    Edge leave = branchOff(onward, isDone, fn.target(exit));
    for (Value phi : fn.phis(fn.target(exit)))
      fn.setIncomingValue(phi, leave, fn.incomingValue(phi, lastExit));
    if (trips) {
      std::optional<int64_t> known = fn.smallInt(left);
      double skips = known ? 0 : std::min(0.5, factor / (4 * *trips));
      double rest = known ? static_cast<double>(*known) : (factor - 1) / 2.0;
      setBranchProbability(fn, preheader, skips);
      weighLoop(fn, again, (*trips - rest) / factor / (1 - skips));
      setBranchProbability(fn, after, known ? rest == 0 : 1.0 / factor);
      weighLoop(fn, back, known ? rest : factor / 2.0);
    }
    foldTerminator(fn, preheader);
    if (factor == 2 || fn.isOne(left)) {
      fn.setLoopHints(header, {});
      fn.foldToJump(exit);
    }
  }

  Function &fn;
  const UnrollPlan &plan;
  ArrayRef<Block> blocks;
  Block header, newHeader;
  Edge back;
  Edge entry; ///< Where the next copy goes.
  Edge lastExit, placeholder;
  Values phis, newPhis;
};

/// Folds the decided branches of the blocks from `first` on, joins the blocks, and erases what is unused.
void tidyUp(Function &fn, Block first) {
  for (Block b = first; b.index < fn.blockLimit(); ++b.index)
    if (fn.isLive(b))
      foldTerminator(fn, b);
  fn.removeUnreachableBlocks();
  for (Block b = first; b.index < fn.blockLimit(); ++b.index) {
    if (!fn.isLive(b))
      continue;
    eraseDeadIn(fn, b);
    if (canMergeIntoPredecessor(fn, b))
      fn.mergeIntoPredecessor(b);
  }
}

} // namespace

void carryOut(Function &fn, const Loops &forest, ArrayRef<UnrollPlan> plans) {
  Block firstNew(fn.blockLimit());
  // From the last to the first, so that no copy is made of code that is cut off.
  for (const UnrollPlan &plan : llvm::reverse(plans))
    Unroller(fn, forest, plan).run();
  tidyUp(fn, firstNew);
  fn.hasUntidyCopies = true;
}

} // namespace hone
