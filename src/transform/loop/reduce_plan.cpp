#include "transform/loop/reduce_plan.h"

#include "target/addressing.h"

namespace hone {

namespace {

/// Costs, with an instruction that runs in each iteration as 10.
constexpr unsigned Instruction = 10, ConditionalInstruction = 6, InstructionOutside = 1, IndexedAccess = 1;
/// A loop that can be left early is often a short search, beside which the code around it counts for more.
constexpr unsigned InstructionOutsideSearch = 4;
constexpr unsigned FoldedIncrement = 3, Register = 2, RegisterAcrossCalls = 5, Spill = 8;
/// The registers that the rest of a loop is taken to need.
constexpr unsigned Temporaries = 5;
constexpr unsigned MaxCandidates = 64, MaxMoves = 8, MaxSearchSteps = 50000;
/// The most instructions before the loop that a new exit test may take.
constexpr unsigned MaxLimitCost = 8;

using Selection = uint64_t; ///< One bit for each candidate.
using Kind = UseGroup::Kind;

class Planner {
public:
  Planner(const Function &fn, ScalarEvolution &evolution, const Expander &expander, const LoopUses &uses)
      : evolution(evolution), expander(expander), uses(uses), target(fn.module()),
        outsideCost(uses.hasSeveralExits ? InstructionOutsideSearch : InstructionOutside) {}

  CounterPlan run() {
    Selection own = 0;
    for (const UseGroup &group : uses.groups)
      own |= propose(ownCounter(group));
    Selection existing = 0;
    for (const auto &[phi, value] : uses.counters)
      existing |= propose(value);
    for (const UseGroup &group : uses.groups)
      proposeIndices(group);
    for (const UseGroup &group : uses.groups)
      proposeEndingAtZero(group);

    for (const UseGroup &group : uses.groups)
      for (unsigned index = 0; index < candidates.size(); ++index)
        table.emplace_back(serve(group, candidates[index])).counter = index;
    for (const Progression &candidate : candidates)
      counterCosts.push_back(costOf(candidate));

    Selection best = improve(existing);
    if (Selection other = own == existing ? best : improve(own); costOf(other) < costOf(best))
      best = other;
    CounterPlan plan = {candidates, {}};
    if (costOf(best) < Formula::Impossible)
      for (unsigned group = 0; group < uses.groups.size(); ++group)
        plan.formulas.push_back(cheapest(group, best));
    return plan;
  }

private:
  //===--- Candidates ---===//

  Selection propose(const Progression &counter) {
    size_t index = llvm::find(candidates, counter) - candidates.begin();
    if (!counter.start || !counter.step || index == MaxCandidates)
      return 0;
    if (index == candidates.size())
      candidates.push_back(counter);
    return Selection{1} << index;
  }

  /// The counter that is the first use's value.
  Progression ownCounter(const UseGroup &group) {
    auto [base, start, step] = group.value;
    return {base,
            evolution.add(group.isLate ? evolution.subtract(start, step) : start, group.members[0].offset),
            step};
  }

  /// Indices that several arrays can share.
  void proposeIndices(const UseGroup &group) {
    if (group.kind != Kind::Address)
      return;
    if (Expr step = group.value.step; target.folds({.scale = 1}, group.members[0].accessSize))
      propose({{}, evolution.constant(evolution.width(step), 0), step});
  }

  void proposeEndingAtZero(const UseGroup &group) {
    if (!group.isLate || !target.testsZeroForFree())
      return;
    Expr step = group.value.step;
    if (group.gap)
      for (int64_t sign : {-1, 1})
        propose(
            {{}, evolution.scale(evolution.subtract(group.gap, step), sign), evolution.scale(step, sign)});
    if (!group.lastIteration)
      return;
    auto endAtZero = [&](Expr by) {
      Expr trips = evolution.add(evolution.resize(group.lastIteration, evolution.width(by)), 1);
      propose({{}, evolution.scale(evolution.multiply(trips, by), -1), by});
    };
    endAtZero(evolution.constant(evolution.width(step), -1));
    for (const UseGroup &other : uses.groups)
      if (other.kind == Kind::Address && evolution.asConstant(other.value.step))
        endAtZero(other.value.step);
  }

  //===--- Prices ---===//

  bool needsRegister(Expr e) const { return !evolution.asConstant(e); }

  unsigned costOf(const Progression &counter) const {
    std::optional<int64_t> step = evolution.asConstant(counter.step);
    bool isFolded =
        counter.base && step && target.advancesBase(*step) &&
        llvm::any_of(uses.groups, [&](const UseGroup &group) {
          return group.kind == Kind::Address && !group.isConditional && group.value.base == counter.base;
        });
    return (isFolded ? FoldedIncrement : Instruction) +
           (expander.cost(counter.start) + expander.cost(counter.step)) * outsideCost;
  }

  /// What `by` must be multiplied with to give `step`, or none.
  Expr ratioOf(Expr step, Expr by) {
    auto [entry, isNew] = ratios.try_emplace({step, by});
    return isNew ? entry->second = divideExactly(step, by) : entry->second;
  }

  Expr divideExactly(Expr step, Expr by) {
    if (std::optional<int64_t> unit = evolution.asConstant(by); unit == 1 || unit == -1)
      return evolution.scale(step, *unit);
    auto leadingFactor = [&](Expr e) {
      const Polynomials::Node &node = evolution[e];
      return node.kind != Polynomials::Kind::Sum ? 1
             : node.terms.empty()                ? node.constant
                                                 : node.terms[0].factor;
    };
    int64_t dividend = leadingFactor(step), divisor = leadingFactor(by);
    if (divisor == 0 || dividend == INT64_MIN || evolution.scale(by, dividend / divisor) != step)
      return {};
    return evolution.constant(evolution.width(step), dividend / divisor);
  }

  Formula serve(const UseGroup &group, Progression counter) {
    if (counter.base && counter.base != group.value.base && !group.gap && !group.lastIteration)
      return {};
    if (group.isLate)
      counter.start = evolution.add(counter.start, counter.step);
    if (!counter.start)
      return {};
    Formula best = asLastValue(group, counter);
    unsigned width = evolution.width(group.value.step), available = evolution.width(counter.step);
    if (available < width || (counter.base && available != width))
      return best;
    counter = {counter.base, evolution.resize(counter.start, width), evolution.resize(counter.step, width)};
    Expr ratio = counter.step ? ratioOf(group.value.step, counter.step) : Expr();
    if (ratio)
      for (const Formula &other : {asEquality(group, counter, ratio), asSum(group, counter, ratio)})
        if (other.cost <= best.cost)
          best = other;
    return best;
  }

  Formula comparing(Formula::Kind kind, const UseGroup &group, const Progression &counter, Expr limit) const {
    if (!limit)
      return {};
    bool isFree = group.isLate && !counter.base && evolution.isZero(limit) && target.testsZeroForFree();
    unsigned setup = expander.cost(limit) + (counter.base && !evolution.isZero(limit));
    if (setup > MaxLimitCost)
      return {};
    return {.kind = kind,
            .rest = limit,
            .cost = (isFree ? 0 : Instruction) + setup * outsideCost,
            .registers = counter.base || needsRegister(limit)};
  }

  Formula asLastValue(const UseGroup &group, const Progression &counter) {
    std::optional<int64_t> step = evolution.asConstant(counter.step);
    if (!group.lastIteration || step.value_or(0) == 0)
      return {};
    // The counter must not come to its last value early by going round.
    unsigned width = evolution.width(counter.step);
    if (group.mostIterations > llvm::maxUIntN(width - llvm::countr_zero<uint64_t>(*step)))
      return {};
    Expr limit = evolution.add(counter.start, evolution.resize(group.lastIteration, width), *step);
    return comparing(Formula::Kind::LastValue, group, counter, limit);
  }

  Formula asEquality(const UseGroup &group, const Progression &counter, Expr ratio) {
    int64_t sign = evolution.asConstant(ratio).value_or(0);
    if (!group.gap || (sign != 1 && sign != -1))
      return {};
    if (counter.base && counter.base == group.value.base && sign == 1) {
      Expr lead =
          evolution.subtract(counter.start, evolution.add(group.value.start, group.members[0].offset));
      return comparing(Formula::Kind::MovedLimit, group, counter, lead);
    }
    return comparing(Formula::Kind::Equality, group, counter, evolution.add(counter.start, group.gap, -sign));
  }

  Formula asSum(const UseGroup &group, const Progression &counter, Expr ratio) {
    std::optional<int64_t> scale = evolution.asConstant(ratio);
    if (counter.base && (counter.base != group.value.base || scale != 1))
      return {};
    Expr whole = scale ? evolution.add(group.value.start, counter.start, -static_cast<uint64_t>(*scale))
                       : evolution.subtract(group.value.start, evolution.multiply(ratio, counter.start));
    if (!whole)
      return {};
    Formula formula = {.ratio = ratio, .shift = evolution[whole].constant};
    formula.rest = formula.shift == 0 ? whole : evolution.add(whole, -static_cast<uint64_t>(formula.shift));
    bool addsBase = group.value.base && !counter.base, addsRegister = addsBase || needsRegister(formula.rest);
    auto offsetOf = [&](const UseGroup::Member &member) {
      return static_cast<int64_t>(static_cast<uint64_t>(member.offset) + formula.shift);
    };
    auto allFold = [&](int64_t index) {
      return group.kind == Kind::Address && llvm::all_of(group.members, [&](const UseGroup::Member &member) {
               return target.folds({index, offsetOf(member)}, member.accessSize);
             });
    };
    int64_t index = addsRegister ? scale.value_or(-1) : 0;
    // A register that is added anyway can hold the first offset too.
    if (addsRegister && !allFold(index)) {
      formula.rest = evolution.add(whole, group.members[0].offset);
      formula.shift = -static_cast<uint64_t>(group.members[0].offset);
    }
    if (!formula.rest)
      return {};

    unsigned instructions = 0;
    formula.cost =
        (expander.cost(formula.rest) + (addsBase && !evolution.isZero(formula.rest))) * outsideCost;
    if (allFold(index)) {
      formula.cost += index != 0 ? IndexedAccess * std::min<size_t>(group.members.size(), 4) : 0;
    } else {
      bool isFused = scale && (*scale == 1 || (addsRegister && (*scale == -1 || target.addsScaled(*scale))));
      instructions = addsRegister + (isFused ? 0 : scale && llvm::isPowerOf2_64(*scale) ? 1 : 2);
      // An index that has been scaled can still be added by the access.
      instructions -= addsRegister && !isFused && allFold(1);
      int64_t previous = 0;
      for (const UseGroup::Member &member : group.members) {
        int64_t offset = offsetOf(member);
        bool folds = group.kind == Kind::Address && target.folds({0, offset}, member.accessSize);
        instructions += !folds && offset != 0 && offset != std::exchange(previous, offset);
      }
    }
    formula.cost += instructions * (group.kind == Kind::Exit ? outsideCost
                                    : group.isConditional    ? ConditionalInstruction
                                                             : Instruction);
    if (group.gap || group.lastIteration)
      formula.cost += Instruction;
    formula.registers = addsRegister + !scale + (group.gap || group.lastIteration);
    return formula;
  }

  //===--- The search ---===//

  unsigned registerCost() const { return uses.hasCalls ? RegisterAcrossCalls : Register; }

  const Formula &cheapest(unsigned group, Selection chosen) const {
    auto price = [&](const Formula *formula) { return formula->cost + formula->registers * registerCost(); };
    const Formula *row = &table[group * candidates.size()], *best = row + llvm::countr_zero(chosen);
    for (; chosen != 0; chosen &= chosen - 1)
      if (const Formula *other = row + llvm::countr_zero(chosen); price(other) < price(best))
        best = other;
    return *best;
  }

  unsigned costOf(Selection chosen) const {
    if (chosen == 0)
      return UINT_MAX;
    unsigned cost = 0, registers = 0;
    for (Selection rest = chosen; rest != 0; rest &= rest - 1) {
      unsigned index = llvm::countr_zero(rest);
      cost += counterCosts[index];
      registers += 1 + needsRegister(candidates[index].step);
    }
    for (unsigned group = 0; group < uses.groups.size(); ++group) {
      const Formula &formula = cheapest(group, chosen);
      cost += formula.cost;
      registers += formula.registers;
    }
    unsigned pressure = registers + uses.otherPhis + Temporaries;
    return cost + registers * registerCost() +
           (pressure - std::min(pressure, target.registerCount())) * Spill;
  }

  /// The chosen counters that serve some group.
  Selection needed(Selection chosen) const {
    Selection result = 0;
    for (unsigned group = 0; group < uses.groups.size() && chosen != 0; ++group)
      result |= Selection{1} << cheapest(group, chosen).counter;
    return result;
  }

  /// Drops counters for as long as that pays.
  Selection prune(Selection chosen, Selection kept) const {
    chosen = needed(chosen);
    unsigned cost = costOf(chosen);
    for (Selection rest = chosen & ~kept; rest != 0; rest &= rest - 1) {
      Selection fewer = chosen & ~(rest & -rest);
      if (unsigned other = costOf(fewer); other < cost)
        std::tie(chosen, cost) = std::pair(fewer, other);
    }
    return chosen;
  }

  /// A move adds one counter, and drops those that it makes dispensable.
  Selection improve(Selection chosen) {
    chosen = prune(chosen, 0);
    for (unsigned moves = 0; moves < MaxMoves; ++moves) {
      Selection best = chosen;
      unsigned leastCost = costOf(best);
      for (unsigned index = 0; index < candidates.size(); ++index) {
        Selection added = Selection{1} << index;
        // Each trial prices every group against every chosen counter, once for each of those.
        stepsLeft -=
            static_cast<int64_t>(uses.groups.size()) * llvm::popcount(chosen) * llvm::popcount(chosen);
        if ((chosen & added) != 0 || stepsLeft < 0)
          continue;
        Selection trial = prune(chosen | added, added);
        if (unsigned cost = costOf(trial); cost < leastCost)
          std::tie(best, leastCost) = std::pair(trial, cost);
      }
      if (std::exchange(chosen, best) == best)
        break;
    }
    return chosen;
  }

  ScalarEvolution &evolution;
  const Expander &expander;
  const LoopUses &uses;
  Addressing target;
  unsigned outsideCost;
  SmallVector<Progression, 16> candidates;
  SmallVector<unsigned, 16> counterCosts;
  SmallVector<Formula, 0> table; ///< A row for each group, and a column for each candidate.
  llvm::SmallDenseMap<std::pair<Expr, Expr>, Expr, 16> ratios;
  int64_t stepsLeft = MaxSearchSteps;
};

} // namespace

CounterPlan planCounters(const Function &fn, ScalarEvolution &evolution, const Expander &expander,
                         const LoopUses &uses) {
  return Planner(fn, evolution, expander, uses).run();
}

} // namespace hone
