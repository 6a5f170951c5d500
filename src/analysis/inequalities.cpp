#include "analysis/inequalities.h"

#include "analysis/inequalities_facts.h"
#include "simplify/compare.h"

#include "llvm/ADT/DenseSet.h"

namespace hone {

namespace {

using Kind = Variables::Kind;

/// The budget of one question. Gathering the facts of a place counts as several steps.
constexpr int MaxSteps = 400, StepsPerPlace = 12;
/// The most facts in one chain, splits into cases inside each other, and edges into a phi that is split.
constexpr unsigned MaxChain = 8, MaxNesting = 5, MaxEdges = 4;
/// A goal this far short has had a limit of a type put into it, which no fact is going to make up for.
constexpr Wide HopelessConstant = -(Wide{1} << 30);
constexpr unsigned MaxConditionDepth = 4;

class Prover {
public:
  Prover(const Function &fn, const Dominators &tree, Untaken untaken = {})
      : fn(fn), variables(fn, tree, untaken) {}

  bool proveCondition(Term condition, bool truth, Value at, unsigned depth = 0) {
    if (depth > MaxConditionDepth)
      return false;
    auto part = [&](Term operand, bool wanted) { return proveCondition(operand, wanted, at, depth + 1); };
    if (condition.is(Op::ICmp))
      return proveCompare(truth ? condition.predicate() : inverse(condition.predicate()), condition[0],
                          condition[1], at);
    if (Term opposite = condition.notOf())
      return part(opposite, !truth);
    if (auto both = logicalOperands(condition, truth))
      return part(both->first, truth) && part(both->second, truth);
    if (auto either = logicalOperands(condition, !truth))
      return part(either->first, truth) || part(either->second, truth);
    return false;
  }

  bool proveNoOverflow(Term checked) {
    Facts facts(variables);
    Linear ideal = facts.readIdeal(checked);
    if (!ideal)
      return false;
    Interval type = Interval::ofType(checked[0].width(), isSignedOverflowCheck(checked.op()));
    gather(facts, checked);
    return prove(facts, Linear(type.greatest) - ideal) && prove(facts, ideal - type.least);
  }

private:
  /// The state of one chain of eliminations.
  struct Chain {
    Facts::Set used = 0;
    Facts::Set pending = 0; ///< The facts whose provisos are being proved.
    unsigned length = 0;
    bool maySplit = false;
    unsigned search = 0; ///< Tells apart the searches in `visited`.
  };
  /// `form >= 0` whenever the block is entered, unless one of the variables is poison.
  struct Lemma {
    Block block;
    Linear form;
  };

  bool proveCompare(IntPredicate p, Value a, Value b, Value at) {
    using enum IntPredicate;
    if (p == Eq)
      return false;
    Facts facts(variables);
    Linear goal = facts.slack(p == Ne ? Ult : p, a, b);
    if (!goal)
      return false;
    gather(facts, at);
    return prove(facts, goal) || (p == Ne && prove(facts, facts.slack(Ugt, a, b)));
  }

  void gather(Facts &facts, Value at) {
    stepsLeft -= StepsPerPlace;
    facts.assumePathTo(at);
    assumeLemmas(facts, fn.block(at));
  }

  void assumeLemmas(Facts &facts, Block b) {
    for (const Lemma &lemma : lemmas)
      if (facts.covers(lemma.form) && variables.tree.dominates(lemma.block, b))
        facts.assume(lemma.form);
  }

  /// Splitting costs much more than eliminating, so it is the second try.
  bool prove(Facts &facts, const Linear &goal, Facts::Set pending = 0, bool maySplit = true) {
    auto attempt = [&](bool splits) {
      return search(facts, goal, {pending, pending, 0, splits, ++searches});
    };
    return attempt(false) || (maySplit && nesting < MaxNesting && attempt(true));
  }

  bool search(Facts &facts, const Linear &loose, Chain chain) {
    --stepsLeft;
    if (!loose || stepsLeft < 0)
      return false;
    Linear goal = loose.tightened();
    Interval range = variables.range(goal);
    if (range.least >= 0 || range.greatest < 0)
      return range.least >= 0;
    uint64_t key = mixHash(goal.hash(), chain.search) >> 2;
    if (goal.constant() < HopelessConstant || !visited.insert(key).second)
      return false;
    if (!eliminateLast(facts, goal, chain))
      return false;
    visited.erase(key);
    return true;
  }

  bool eliminateLast(Facts &facts, const Linear &goal, Chain chain) {
    Linear::Term last = goal.terms()[0];
    for (Linear::Term term : goal.terms().drop_front())
      if (variables.comesBefore(last.variable, term.variable))
        last = term;
    if (chain.maySplit) {
      ++nesting;
      bool isProved = variables.isMerged(last.variable)
                          ? proveOnEntry(goal, fn.block(variables[last.variable].value))
                          : proveByCases(facts, goal, last);
      --nesting;
      if (isProved)
        return true;
    }
    Facts::Set bounds =
        chain.length < MaxChain ? facts.bounding(last.variable, last.factor > 0) & ~chain.used : 0;
    for (; bounds != 0; bounds &= bounds - 1)
      if (eliminate(facts, goal, last, llvm::countr_zero(bounds), chain))
        return true;
    Interval ends = variables.range(last.variable);
    return search(facts, goal.replacing(last.variable, last.factor > 0 ? ends.least : ends.greatest), chain);
  }

  bool eliminate(Facts &facts, const Linear &goal, Linear::Term term, unsigned index, Chain chain) {
    Facts::Fact fact = facts[index];
    if (fact.proviso && variables.range(fact.proviso).greatest < 0)
      return false;
    // An integer is not negative if it is above -1, so a multiple of the goal may be rounded up.
    Wide multiple = std::abs(fact.form.factorOf(term.variable));
    Linear rest = (goal * multiple + (multiple - 1)).plus(fact.form, -std::abs(term.factor));
    chain.used |= fact.family;
    ++chain.length;
    if (!search(facts, rest, chain) ||
        (facts[index].proviso && !prove(facts, fact.proviso, chain.pending | fact.family, chain.maySplit)))
      return false;
    facts[index].proviso = {};
    return true;
  }

  /// Splits on a select, a truth value, a minimum or a maximum.
  bool proveByCases(const Facts &facts, const Linear &goal, Linear::Term term) {
    auto [value, kind, divisor] = variables[term.variable];
    Term inst(fn, value);
    bool isSigned = kind == Kind::Signed, isTruthValue = inst.is(Op::ICmp) && !isSigned;
    // The facts that define a minimum give its upper bounds.
    bool isExtreme = isMinMax(inst.op()) && holdsFor(pickingPredicate(inst.op()), Less) == (term.factor > 0);
    bool saturates = inst.is(Op::USubSat) && !isSigned;
    if (kind == Kind::Quotient || !(inst.is(Op::Select) || isTruthValue || isExtreme || saturates))
      return false;
    for (bool isFirst : {true, false}) {
      if (inst.is(Op::Select) && facts.wasAssumed(inst[0], !isFirst))
        continue;
      stepsLeft -= StepsPerPlace / 2;
      Facts narrowed = facts;
      Linear chosen = Wide{isFirst};
      if (isExtreme || saturates) {
        IntPredicate p = saturates ? IntPredicate::Uge : pickingPredicate(inst.op());
        Linear slack = narrowed.slack(isFirst ? p : inverse(p), inst[0], inst[1]);
        narrowed.assume(slack);
        chosen = isExtreme ? narrowed.read(inst[!isFirst], isSigned) : isFirst ? slack : Linear(0);
      } else {
        if (!isTruthValue)
          chosen = narrowed.read(inst[isFirst ? 1 : 2], isSigned);
        narrowed.assumeCondition(isTruthValue ? inst : inst[0], isFirst);
      }
      narrowed.assumeEqual(term.variable, chosen);
      assumeLemmas(narrowed, fn.block(inst));
      if (!prove(narrowed, goal.replacing(term.variable, chosen)))
        return false;
    }
    return true;
  }

  /// Proves a goal about the phis of `b` and earlier values for each edge into `b`. This is induction over
  /// time: all that is asked from here on is about earlier moments, at which the goal held.
  bool proveOnEntry(const Linear &goal, Block b) {
    if (llvm::any_of(lemmas, [&](const Lemma &lemma) { return lemma.form == goal; }))
      return true;
    if (fn.incoming(b).size() > MaxEdges || llvm::any_of(failures, [&](const auto &failure) {
          return failure.first == goal && failure.second <= nesting;
        }))
      return false;
    size_t older = lemmas.size();
    lemmas.push_back({b, goal});
    for (bool isBackEdge : {false, true}) {
      for (Edge e : fn.incoming(b)) {
        if (variables.isBackEdge(e) == isBackEdge && variables.isPossible(e) && !proveOnEdge(goal, e)) {
          lemmas.truncate(older);
          failures.emplace_back(goal, nesting);
          return false;
        }
      }
    }
    return true;
  }

  bool proveOnEdge(const Linear &goal, Edge e) {
    if (stepsLeft < StepsPerPlace)
      return false;
    Facts facts(variables);
    Linear arriving = goal.constant();
    for (auto [variable, factor] : goal.terms()) {
      auto [value, kind, divisor] = variables[variable];
      if (fn.block(value) != fn.target(e))
        arriving = arriving.plus(facts.introduce(variable), factor);
      else if (kind != Kind::Iterations)
        arriving = arriving.plus(facts.read(fn.incomingValue(value, e), kind == Kind::Signed), factor);
      else if (variables.isBackEdge(e))
        arriving = arriving.plus(facts.introduce(variable) + 1, factor);
    }
    if (!arriving)
      return false;
    if (Interval range = variables.range(arriving); range.least >= 0 || range.greatest < 0)
      return range.least >= 0;
    facts.assumeEdge(e);
    gather(facts, fn.terminator(fn.source(e)));
    return prove(facts, arriving);
  }

  const Function &fn;
  Variables variables;
  SmallVector<Lemma, 4> lemmas; ///< Proved or being proved. Each may rest on those before it.
  SmallVector<std::pair<Linear, unsigned>, 4> failures; ///< Of `proveOnEntry`, with the nesting at the time.
  /// Hashes of goals that are open or failed. A collision only loses a proof.
  llvm::SmallDenseSet<uint64_t, 64> visited;
  int stepsLeft = MaxSteps;
  unsigned nesting = 0, searches = 0;
};

} // namespace

bool proveCondition(const Function &fn, const Dominators &tree, Value condition, bool truth, Value at) {
  return Prover(fn, tree).proveCondition({fn, condition}, truth, at);
}

bool proveNeverTaken(const Function &fn, const Dominators &tree, Untaken untaken) {
  Term branch(fn, fn.terminator(fn.source(untaken.edge)));
  // What an edge dominates is quick to tell only if its target has no other.
  Prover prover(fn, tree, fn.onlyPredecessor(fn.target(untaken.edge)) ? untaken : Untaken());
  return prover.proveCondition(branch[0], fn.outgoingIndex(untaken.edge) != 0, branch);
}

bool proveNoOverflow(const Function &fn, const Dominators &tree, Value checked) {
  return Prover(fn, tree).proveNoOverflow({fn, checked});
}

} // namespace hone
