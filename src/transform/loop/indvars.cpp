#include "transform/loop/indvars.h"

#include "ir/effects.h"
#include "simplify/compare.h"
#include "transform/loop/checks.h"
#include "transform/loop/copying.h"
#include "transform/loop/indvars_exits.h"
#include "transform/loop/widen.h"
#include "transform/utils/algebra.h"
#include "transform/utils/edges.h"
#include "transform/utils/motion.h"
#include "transform/utils/replace.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/DenseSet.h"

namespace hone {

namespace {

/// With more phis than this, a loop's counters are not compared with each other.
constexpr unsigned MaxMergedCounters = 32;
/// How many blocks up a branch is looked for that decides a compare.
constexpr unsigned MaxBranchDistance = 3;

class CounterSimplifier {
public:
  CounterSimplifier(LoopRound &round, ScalarEvolution &evolution, Loop loop)
      : round(round), fn(round.fn), forest(round.forest), evolution(evolution), loop(loop),
        header(forest.header(loop)) {}

  /// Visits what is computed from the recurrences.
  void simplifyUsers() {
    evolution.tripCount(loop);
    llvm::SmallDenseSet<Value, 16> derived;
    for (Value phi : fn.phis(header))
      if (Expr e = evolution.of(phi); e && evolution[e].value != phi)
        derived.insert(phi);
    if (derived.empty())
      return;
    forest.forEachOwnBlock(loop, [&](Block b) {
      here = b;
      for (Value inst : fn.body(b)) {
        if (!fn.isUsed(inst) && eraseIfDead(fn, inst))
          continue;
        if (fn.is(inst, Op::FPToSI) || fn.is(inst, Op::FPToUI)) {
          skipFloat({fn, inst});
          continue;
        }
        if (!isPure(fn.op(inst)) ||
            llvm::none_of(fn.operands(inst), [&](Value operand) { return derived.contains(operand); }) ||
            evolution.widthOf(fn.type(inst)) == 0 || evolution.widthOf(fn.type(fn.operand(inst, 0))) == 0)
          continue;
        if (Value simpler = simplifyUser({fn, inst})) {
          fn.replaceAllUses(inst, simpler);
          eraseIfDead(fn, inst);
          round.context.count("indvars.users-folded");
        } else if (!fn.type(inst).isBoolean()) {
          derived.insert(inst);
        }
      }
    });
  }

  /// Of counters with one start and one step, the widest stays.
  void mergeCounters() {
    SmallVector<Counter, 8> counters;
    for (Value phi : fn.phis(header)) {
      Term next(fn, fn.incomingValue(phi, forest.backEdge(loop)));
      if ((next.is(Op::Add) || next.is(Op::PtrAdd)) && next[0] == phi && counters.size() < MaxMergedCounters)
        counters.push_back({phi, {fn, fn.incomingValue(phi, forest.entryEdge(loop))}, next});
    }
    llvm::sort(counters, [&](const Counter &a, const Counter &b) {
      return std::pair(evolution.widthOf(b.next.type()), a.phi) <
             std::pair(evolution.widthOf(a.next.type()), b.phi);
    });
    for (Counter *duplicate = counters.begin(); duplicate != counters.end(); ++duplicate) {
      Counter *kept =
          std::find_if(counters.begin(), duplicate, [&](const Counter &c) { return covers(c, *duplicate); });
      if (kept != duplicate)
        merge(*kept, *duplicate);
    }
    for (const Counter &counter : counters)
      if (fn.is(counter.phi, Op::Phi))
        shareIncrement(counter);
  }

  /// Erases the phis that serve only to compute themselves.
  void eraseDeadCounters() {
    SmallVector<Value, 8> phis;
    for (Value phi : fn.phis(header))
      phis.push_back(phi);
    for (Value phi : phis) {
      if (!fn.is(phi, Op::Phi) || hasLastingUse(fn, forest, Loop(), phi))
        continue;
      Value next = fn.incomingValue(phi, forest.backEdge(loop));
      SmallVector<Value, 8> dead = {phi};
      for (unsigned index = 0; index < dead.size(); ++index) {
        for (Use use : fn.uses(dead[index]))
          dead.push_back(use.user);
        if (fn.isUsed(dead[index]))
          fn.replaceAllUses(dead[index], fn.poison(fn.type(dead[index])));
      }
      dead.push_back(next);
      for (Value inst : dead)
        eraseIfDead(fn, inst);
    }
  }

private:
  struct Counter {
    Value phi;
    Term start, next;
  };

  ConstantRange rangeOfOperand(Value v) { return evolution.range(evolution.of(v, loop), loop); }

  /// An integer that a float holds exactly comes back from it unchanged.
  void skipFloat(Term back) {
    Term converted = back[0];
    if ((!converted.is(Op::SIToFP) && !converted.is(Op::UIToFP)) ||
        evolution.widthOf(converted[0].type()) == 0)
      return;
    bool sign = converted.is(Op::SIToFP);
    ConstantRange values = rangeOfOperand(converted[0]);
    if ((sign ? values.getMinSignedBits() - 1 : values.getActiveBits()) >
        llvm::APFloat::semanticsPrecision(converted.type().floatSemantics()))
      return;
    fn.replaceAllUses(back, Builder(fn, back).resize(converted[0], back.type(), sign ? Op::SExt : Op::ZExt));
    eraseIfDead(fn, back);
  }

  /// Whether `a p b` in every iteration, judging by where `a` starts and ends.
  bool holdsAtBothEnds(IntPredicate p, Value a, Value b) {
    Expr moving = evolution.of(a, loop), fixed = evolution.of(b, loop);
    Polynomials::Affine motion = !isEquality(p) && evolution.isInvariant(fixed, loop)
                                     ? evolution.asAffine(moving, loop)
                                     : Polynomials::Affine();
    if (!motion)
      return false;
    if (evolution.isKnown(p, motion.start, fixed, loop) &&
        (staysTrue(evolution, loop, p, a) || isTestedByLatch(p, evolution.add(moving, motion.step), fixed)))
      return true;
    return holdsInIterationsOf(round, evolution, loop, here, [&] {
      ScalarEvolution::Extremes ends = evolution.extremes(moving, loop, isSigned(p));
      return ends && evolution.isKnown(p, holdsFor(p, Less) ? ends.greatest : ends.least, fixed, loop);
    });
  }

  /// Whether the back edge is taken only if `next p fixed`.
  bool isTestedByLatch(IntPredicate p, Expr next, Expr fixed) {
    Value branch = fn.terminator(forest.latch(loop));
    Term test(fn, fn.is(branch, Op::Branch) ? fn.operand(branch, 0) : Value());
    if (!next || !test.is(Op::ICmp))
      return false;
    IntPredicate known =
        fn.outgoingIndex(forest.backEdge(loop)) == 0 ? test.predicate() : inverse(test.predicate());
    unsigned side = evolution.of(test[0], loop) != next;
    return evolution.of(test[side], loop) == next && implies(side == 0 ? known : swapped(known), p) == true &&
           evolution.isInvariant(evolution.of(test[1 - side], loop), loop) &&
           evolution.isKnown(predicateOf(outcomes(p) | Equal, isSigned(p)),
                             evolution.of(test[1 - side], loop), fixed, loop);
  }

  bool alwaysHolds(IntPredicate p, Value a, Value b) {
    if (evolution.isKnown(p, evolution.of(a, loop), evolution.of(b, loop), loop))
      return true;
    if (p == IntPredicate::Ne)
      p = IntPredicate::Ult;
    return holdsAtBothEnds(p, a, b) || holdsAtBothEnds(swapped(p), b, a);
  }

  /// What the branches that lead straight to `here` say.
  std::optional<bool> outcomeByBranches(Term compare) const {
    Block b = here;
    for (unsigned steps = 0; steps < MaxBranchDistance && fn.onlyPredecessor(b); ++steps) {
      Edge e = fn.incoming(b)[0];
      b = fn.source(e);
      if (Term branch(fn, fn.terminator(b)); branch.is(Op::Branch))
        if (std::optional<bool> outcome = impliedBy(branch[0], fn.outgoingIndex(e) == 0, compare))
          return outcome;
    }
    return std::nullopt;
  }

  /// Compares an extended counter in its own type, if the limit fits that. The counter may wrap.
  void narrow(Term compare) {
    Term extended = compare[0];
    if (!extended.isExtension() || !extended.once() || !forest.isInvariant(loop, compare[1]) ||
        evolution.asAffine(evolution.of(extended, loop), loop))
      return;
    ConstantRange limits = rangeOfOperand(compare[1]);
    bool sign = extended.is(Op::SExt);
    if ((sign ? limits.getMinSignedBits() : limits.getActiveBits()) > extended[0].width())
      return;
    Value limit = Builder(fn, fn.terminator(forest.preheader(loop))).resize(compare[1], extended[0].type());
    IntPredicate p = sign ? compare.predicate() : withSign(compare.predicate(), false);
    fn.reshape(compare, Operation::icmp(p, fn.type(limit)), {extended[0], limit});
    eraseIfDead(fn, extended);
  }

  std::optional<bool> outcomeOf(IntPredicate p, Value a, Value b) {
    if (alwaysHolds(p, a, b))
      return true;
    return alwaysHolds(inverse(p), a, b) ? std::optional(false) : std::nullopt;
  }

  /// The test that gives a loop its count comes out both ways, so no time is spent on it.
  bool givesTheCount(Value compare) {
    const TripCount &trips = evolution.tripCount(loop);
    return trips.exits.size() == 1 && trips.exact &&
           fn.firstUser(compare) == fn.terminator(fn.source(trips.exits[0].edge));
  }

  /// Improves the instruction in place, or returns what replaces it.
  Value simplifyUser(Term inst) {
    switch (inst.op()) {
    case Op::And:
      if (inst[1].isInt() &&
          inst.rightBits().getActiveBits() <= evolution.trailingZeros(evolution.of(inst[0], loop)))
        return fn.zero(inst.type());
      break;
    case Op::ICmp:
      if (std::optional<bool> outcome = outcomeByBranches(inst))
        return fn.constBool(*outcome);
      narrow(inst);
      if (!givesTheCount(inst))
        if (std::optional<bool> outcome = outcomeOf(inst.predicate(), inst[0], inst[1]))
          return fn.constBool(*outcome);
      break;
    case Op::SMin:
    case Op::SMax:
    case Op::UMin:
    case Op::UMax:
      for (unsigned side : {0, 1})
        if (alwaysHolds(pickingPredicate(inst.op()), inst[side], inst[1 - side]))
          return inst[side];
      break;
    case Op::SDiv:
    case Op::SRem:
      if (!rangeOfOperand(inst[0]).isAllNonNegative() || !rangeOfOperand(inst[1]).isAllNonNegative())
        break;
      fn.reshape(inst, Operation::of(inst.is(Op::SDiv) ? Op::UDiv : Op::URem, inst.type(), inst.flags()),
                 {inst[0], inst[1]});
      [[fallthrough]];
    case Op::URem:
      if (inst.is(Op::URem) && alwaysHolds(IntPredicate::Ult, inst[0], inst[1]))
        return inst[0];
      break;
    case Op::Add:
    case Op::Sub:
    case Op::Mul:
      fn.setFlags(inst, inst.flags() | provenFlags(inst, NoWrapFlags.without(inst.flags())));
      break;
    default:
      break;
    }
    return {};
  }

  /// Those of the `wanted` wrap flags that never make the arithmetic poison.
  Flags provenFlags(Term inst, Flags wanted) {
    if (wanted.empty() || evolution.widthOf(inst.type()) == 0)
      return {};
    ConstantRange a = rangeOfOperand(inst[0]), b = rangeOfOperand(inst[1]);
    return provenNoWrap(inst.op(), wanted, a, b);
  }

  /// Whether `narrow` is the low bits of `wide`, and no less poisonous.
  static bool isLowPartOf(Term narrow, Term wide) {
    return wide.isInt() ? narrow.isInt() && wide.bits().trunc(narrow.width()) == narrow.bits()
                        : wide.isExtension() && wide[0] == narrow && !wide.has(Flag::NonNegative);
  }

  /// Widening extends the start of each counter anew.
  static bool isSameStart(Term a, Term b) {
    return a == b || (a.isExtension() && a.operation() == b.operation() && a[0] == b[0]);
  }

  bool covers(const Counter &kept, const Counter &other) const {
    if (!fn.is(kept.phi, Op::Phi))
      return false;
    if (kept.next.operation().sameWork(other.next.operation()))
      return isSameStart(kept.start, other.start) && kept.next[1] == other.next[1];
    return kept.next.type().isInteger() && other.next.type().isInteger() &&
           kept.next.width() > other.next.width() && fn.types().isLegalInteger(kept.next.width()) &&
           !fn.module().isGpu() && isLowPartOf(other.start, kept.start) &&
           isLowPartOf(other.next[1], kept.next[1]);
  }

  /// Makes the increment available at `place`, if need be by moving it up. Returns whether it is.
  bool provideIncrement(const Counter &counter, Value place) {
    if (round.tree.isAvailableAt(counter.next, place))
      return true;
    if (!counter.next[1].isConstant() || forest.loopOf(fn.block(place)) != loop ||
        !round.tree.isAvailableAt(place, counter.next))
      return false;
    hoist(fn, counter.next, place, Execution::Speculative);
    return true;
  }

  /// Widening and merging leave copies of the increment behind.
  void shareIncrement(const Counter &counter) {
    for (Use use : fn.uses(counter.phi))
      if (Term copy(fn, use.user);
          copy != counter.next && use.index == 0 && copy.operation().sameWork(counter.next.operation()) &&
          copy[1] == counter.next[1] && copy[1] != counter.phi && provideIncrement(counter, copy))
        replaceDuplicate(fn, copy, counter.next);
  }

  void merge(const Counter &kept, const Counter &duplicate) {
    Type type = duplicate.next.type();
    if (type == kept.next.type()) {
      weakenToMatch(fn, kept.next, duplicate.next);
      fn.replaceAndErase(duplicate.phi, kept.phi);
    } else {
      fn.setFlags(kept.next, provenFlags(kept.next, kept.next.flags()));
      if (provideIncrement(kept, duplicate.next))
        fn.replaceAndErase(duplicate.next, Builder(fn, duplicate.next).resize(kept.next, type));
      fn.replaceAndErase(duplicate.phi, Builder(fn, kept.phi).resize(kept.phi, type));
    }
    round.context.count("indvars.counters-merged");
  }

  LoopRound &round;
  Function &fn;
  const Loops &forest;
  ScalarEvolution &evolution;
  Loop loop;
  Block header;
  Block here; ///< The block that `simplifyUsers` is in.
};

bool callsInEveryIteration(LoopRound &round, Loop loop) {
  const Dominators &tree = round.currentTree();
  for (Block b = round.forest.latch(loop); round.forest.contains(loop, b); b = tree.parent(b))
    for (Value inst : round.fn.body(b))
      if (isRealCall(round.fn, inst))
        return true;
  return false;
}

} // namespace

void simplifyCounters(LoopRound &round, CounterOptions options) {
  removeLoopChecks(round);
  Function &fn = round.fn;
  SmallVector<Loop, 8> counting = round.closeMembers([&](Loop loop) {
    return fn.firstPhi(round.forest.header(loop)) &&
           (options.callingLoops || !callsInEveryIteration(round, loop));
  });
  for (ScalarEvolution &evolution = round.evolution(); Loop loop : counting) {
    CounterSimplifier counters(round, evolution, loop);
    ExitRewriter exits(round, evolution, loop);
    counters.simplifyUsers();
    exits.rewriteValues();
    exits.simplifyTests();
    widenCounters(round, evolution, loop);
    counters.mergeCounters();
    exits.testForEquality();
    counters.eraseDeadCounters();
  }
  // Only now, since scalar evolution reads the graph.
  for (Loop loop : round.members())
    round.forest.forEachOwnBlock(loop, [&](Block b) {
      if (fn.is(fn.terminator(b), Op::Branch))
        foldTerminator(fn, b);
    });
}

} // namespace hone
