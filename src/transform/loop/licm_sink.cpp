// Sinks what is used only after the loop: each exit that needs the value computes it for itself.
//
// The loop is closed, so such an instruction is used only by phis in the exits. Its copy takes the place of a
// phi that merges nothing else; any other phi is first made one by splitting the exit. The copy's operands
// leave the loop through new phis, and so may be the next to sink.
#include "ir/effects.h"
#include "transform/loop/licm_summary.h"
#include "transform/utils/copier.h"
#include "transform/utils/edges.h"

namespace hone {

namespace {

/// How many edges may carry an instruction out of the loop, and how many an exit may have if it is to be
/// split.
constexpr unsigned MaxUses = 16, MaxEdgesToSplit = 32;

/// Visits the loop's own instructions that are used only outside it, last first, and erases those without any
/// use.
template <typename Visit> void forEachUsedOutside(Function &fn, const Loops &forest, Loop loop, Visit visit) {
  auto isUsedInside = [&](Value inst) {
    for (Use use : fn.uses(inst))
      if (!forest.isInvariant(loop, use.user))
        return true;
    return false;
  };
  for (Block b : llvm::reverse(forest.blocks(loop))) {
    if (forest.loopOf(b) != loop)
      continue;
    for (Value next = fn.previous(fn.terminator(b)); next;) {
      Value inst = std::exchange(next, fn.previous(next));
      if (!fn.isUsed(inst)) {
        if (!fn.type(inst).isVoid() && isDead(fn, inst))
          fn.erase(inst);
      } else if (!isUsedInside(inst)) {
        visit(inst);
      }
    }
    for (Value phi : fn.phis(b))
      if (!fn.isUsed(phi))
        fn.erase(phi);
  }
}

class Sinker {
public:
  explicit Sinker(LoopSummary &summary) : summary(summary), fn(summary.fn), forest(summary.forest) {}

  void run() {
    forEachUsedOutside(fn, forest, summary.loop, [&](Value inst) {
      if (canSink(inst))
        sink(inst);
    });
  }

private:
  bool mergesNothing(Value phi) const { return llvm::all_equal(fn.operands(phi)); }

  bool canSink(Value inst) {
    if (fn.useCount(inst) > MaxUses)
      return false;
    for (Use use : fn.uses(inst)) {
      ArrayRef<Edge> edges = fn.incoming(fn.block(use.user));
      if (!mergesNothing(use.user) && (edges.size() > MaxEdgesToSplit || !canSplitIncoming(fn, edges)))
        return false;
    }
    if (llvm::any_of(fn.operands(inst), [&](Value operand) { return fn.type(operand).isOpaque(); }))
      return false;
    if (!isPure(fn.op(inst)) && !fn.is(inst, Op::Load) && !(fn.is(inst, Op::Call) && isDuplicable(fn, inst)))
      return false;
    Effects does = effects(fn, inst);
    return does.isRemovable() && !does.convergent &&
           (!does.reads || summary.readsTheSame(inst, /*fromThereOn=*/true));
  }

  void sink(Value inst) {
    summary.report("licm.sunk", "InstSunk", "sunk into the exits", inst);
    summary.dropInnerScopes(inst);
    // All splits come first, so that no path runs two copies: those of a freeze might differ.
    while (Value phi = mergingUser(inst))
      giveOwnExit(phi, inst);
    while (fn.isUsed(inst))
      copyInto(fn.block(fn.firstUser(inst)), inst);
    fn.erase(inst);
  }

  Value mergingUser(Value inst) const {
    for (Use use : fn.uses(inst))
      if (!mergesNothing(use.user))
        return use.user;
    return {};
  }

  void copyInto(Block exit, Value inst) {
    Copier copier(fn);
    for (Value operand : llvm::to_vector<4>(fn.operands(inst)))
      if (!summary.isInvariant(operand) && copier[operand] == operand)
        copier.map(operand, closingPhi(exit, operand));
    Value copy = copier.copy(inst, fn.insertionPoint(exit), /*fold=*/false);
    fn.setLoc(copy, fn.loc(copy).withoutLine());
    SmallVector<Value, 2> phis;
    for (Use use : fn.uses(inst))
      if (fn.block(use.user) == exit && !llvm::is_contained(phis, use.user))
        phis.push_back(use.user);
    for (Value phi : phis)
      fn.replaceAndErase(phi, copy);
  }

  Value closingPhi(Block exit, Value v) {
    // An earlier copy may have made one. Uses are listed newest first.
    if (Value user = fn.firstUser(v); fn.is(user, Op::Phi) && fn.block(user) == exit && mergesNothing(user))
      return user;
    return summary.round.addClosingPhi(exit, v);
  }

  /// Splits the exit of `phi` in two: one for the edges that bring `inst`, and one for the rest.
  void giveOwnExit(Value phi, Value inst) {
    Block exit = fn.block(phi);
    SmallVector<Edge, 4> bringing, others;
    for (Edge e : fn.incoming(exit))
      (fn.incomingValue(phi, e) == inst ? bringing : others).push_back(e);
    bool wasPad = fn.isLandingPad(exit);
    splitIncoming(fn, exit, bringing);
    if (!wasPad)
      splitIncoming(fn, exit, others);
    for (Value merge : fn.phis(exit))
      for (Edge e : fn.incoming(exit))
        if (Value v = fn.incomingValue(merge, e); !summary.isInvariant(v))
          fn.setIncomingValue(merge, e, closingPhi(fn.source(e), v));
  }

  LoopSummary &summary;
  Function &fn;
  const Loops &forest;
};

} // namespace

bool maySink(LoopRound &round, Loop loop) {
  bool found = false;
  forEachUsedOutside(round.fn, round.forest, loop,
                     [&](Value inst) { found |= effects(round.fn, inst).isRemovable(); });
  return found;
}

void sinkIntoExits(LoopSummary &summary) { Sinker(summary).run(); }

} // namespace hone
