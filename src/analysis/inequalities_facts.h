// What the prover of inequalities knows at one place: values as linear forms, and facts `form >= 0`.
//
// Arithmetic that cannot wrap is expanded. Any other value is a variable, which facts tie to its operands.
// Arithmetic that may wrap is congruent to its ideal result, so it is at most that result unless that lies
// below the type's range, and at least that result unless that lies above. Such a fact carries a proviso,
// which is proved only if the fact turns out to help. `a != b` is two facts with provisos, too.
//
// Flags and ranges hold only for values that are not poison. So a value is read only if the goal or a branch
// that was taken would be poison with it.
#pragma once

#include "analysis/inequalities.h"
#include "analysis/inequalities_linear.h"
#include "simplify/term.h"

namespace hone {

struct Interval {
  Wide least = 0, greatest = 0;
  static Interval ofType(unsigned width, bool isSigned) {
    Wide least = isSigned ? -(Wide{1} << (width - 1)) : 0;
    return {least, least + (Wide{1} << width) - 1};
  }
};

/// The variables of one proof. At a place, each stands for the last value that it got.
class Variables {
public:
  enum class Kind : uint8_t {
    Iterations, ///< How often the back edge was taken since the loop was entered. `value` is its first phi.
    Unsigned,
    Signed,
    Quotient, ///< Of the unsigned value and `divisor`.
  };
  struct Meaning {
    Value value;
    Kind kind = Kind::Unsigned;
    uint32_t divisor = 1;
    bool operator==(const Meaning &) const = default;
  };

  Variables(const Function &fn, const Dominators &tree, Untaken untaken)
      : fn(fn), tree(tree), untaken(untaken) {}

  Variable intern(Meaning meaning);
  Meaning operator[](Variable v) const { return entries[v.index].meaning; }
  Interval range(Variable v);
  Interval range(const Linear &form);
  /// Whether it gets its value on entering its block.
  bool isMerged(Variable v) const {
    return fn.is((*this)[v].value, Op::Phi) && (*this)[v].kind != Kind::Quotient;
  }
  /// For two variables that are both available at some place.
  bool comesBefore(Variable a, Variable b) const;

  /// The bits of an integer or an address; 0 if the prover cannot read the type.
  unsigned widthOf(Type type) const { return fn.types().smallWidth(type); }
  bool isPossible(Edge e) const {
    return !untaken.edge || (e != untaken.edge && !tree.dominates(untaken.edge, fn.source(e)));
  }
  bool isBackEdge(Edge e) const { return tree.dominates(fn.target(e), fn.source(e)); }

  const Function &fn;
  const Dominators &tree;
  const Untaken untaken;

private:
  struct Entry {
    Meaning meaning;
    std::optional<Interval> range;
  };
  SmallVector<Entry, 24> entries = {Entry()};
};

class Facts {
public:
  using Set = uint64_t; ///< One bit for each fact. Those that get none are not recorded.
  struct Fact {
    Linear form;
    Linear proviso; ///< If it is set, the fact holds only if this is not negative.
    Set family;     ///< The facts that would merely undo this one, and itself.
  };

  explicit Facts(Variables &variables) : variables(variables), fn(variables.fn) {}

  /// The number that `v` is, given that it is not poison.
  Linear read(Value v, bool isSigned);
  /// The result of a `with.overflow` intrinsic in true integers.
  Linear readIdeal(Term checked);
  /// Adds the facts that define the variable, given that it is not poison.
  Linear introduce(Variable v);
  /// Whether all its variables were introduced.
  bool covers(const Linear &form) const;
  /// What is not negative if `a p b`, for an order `p`.
  Linear slack(IntPredicate p, Value a, Value b);

  void assume(const Linear &form) { assumeFamily({{form, {}, 0}}); }
  void assumeEqual(const Linear &a, const Linear &b) { assumeFamily({{a - b, {}, 0}, {b - a, {}, 0}}); }
  void assumeCondition(Term condition, bool holds);
  bool wasAssumed(Value condition, bool holds) const {
    return llvm::is_contained(outcomes, std::pair(condition, holds));
  }
  void assumeEdge(Edge e);
  /// Assumes the nearest branches and assumes on the way to the instruction.
  void assumePathTo(Value inst);

  Fact &operator[](unsigned index) { return facts[index]; }
  /// The facts that limit the variable from below, or else from above.
  Set bounding(Variable v, bool fromBelow) const {
    return v.index < states.size() ? states[v.index].bounds[fromBelow] : 0;
  }

private:
  struct State {
    bool isIntroduced = false;
    std::array<Set, 2> bounds = {};
  };
  /// A variable and what it would be without wrapping.
  struct Congruence {
    Variable variable;
    unsigned width;
    Linear ideal;
  };
  /// By how much a phi changes in one iteration.
  struct Steps {
    Interval range;
    bool isExact = true; ///< No addition wraps, unless it gives poison.
  };

  void assumeFamily(ArrayRef<Fact> family);
  void assumeCompare(IntPredicate p, Term a, Term b);
  void assumeOrder(IntPredicate p, Term a, Term b);
  bool isRead(Value v) const;
  void assumeDifferent(const Linear &difference);
  Linear unwrapped(Linear form, unsigned width) const;
  bool isIntroduced(Variable v) const { return v.index < states.size() && states[v.index].isIntroduced; }

  Linear expand(Term v, bool isSigned);
  Linear arithmetic(Op op, Term a, Term b, bool isSigned, bool isExact);
  Linear quotient(Term dividend, const APInt &divisor, bool isExact);
  void define(Variable v, Term inst, bool isSigned);
  void defineBounds(const Linear &self, Term inst, bool isSigned);
  void defineShift(Variable v, Term inst);
  void defineWrapping(Variable v, const Linear &least, const Linear &greatest, bool isExact = false);

  // inequalities_counters.cpp
  Value skipIdlePhis(Value v, unsigned level = 0) const;
  Value startOf(Value phi) const;
  Value nextOf(Value phi) const;
  std::optional<Steps> stepsFrom(Value phi, Term v, bool isSigned, unsigned &stepsLeft) const;
  std::optional<Steps> stepsOf(Value phi, bool isSigned) const;
  std::optional<Steps> stepsOfFollower(Term phi) const;
  Linear afterIterations(Value phi, Wide step, bool isSigned);
  void defineCounter(Variable v, Term phi, bool isSigned);

  Variables &variables;
  const Function &fn;
  SmallVector<Fact, 16> facts;
  SmallVector<State, 24> states;
  SmallVector<Congruence, 4> congruences;
  SmallVector<std::pair<Value, bool>, 12> outcomes;
  SmallVector<std::tuple<IntPredicate, Value, Value>, 8> postponed; ///< Compares that may yet matter.
  unsigned depth = 0, readsLeft = 192;
};

inline Wide toWide(const APInt &bits, bool isSigned) {
  return isSigned ? Wide{bits.getSExtValue()} : Wide{bits.getZExtValue()};
}

/// The `with.overflow` intrinsic of which `v` is that member.
inline Term checkWithMember(Term v, unsigned member) {
  return v.is(Op::ExtractValue) && v.operation().member() == member && isOverflowCheck(v[0].op()) ? v[0]
                                                                                                  : v.none();
}

} // namespace hone
