// Scalar evolution: each integer and pointer as a polynomial in the iteration counts of the loops around it.
// This is the closed form of a chain of recurrences (Bachmann, Wang and Zima, "Chains of Recurrences", 1994),
// so `{a,+,b}` is just `a + b k`, and sums, products and nests need no rules of their own.
//
// The one promise: a value equals its expression whenever the value is not poison. Wrap flags are read from
// the very instructions that compute the value and are never stored, so no flag can be used where it does not
// hold. Hence of two values with one expression, either may be poison where the other is not.
//
// Everything is computed on demand. Answers stay true while values are replaced by equal ones or erased,
// though an atom may then be gone (`Op::None`). Ask nothing new after an edit of the control-flow graph.
#pragma once

#include "analysis/polynomials.h"

#include "llvm/IR/ConstantRange.h"

#include <map>

namespace hone {

/// How often a loop's back edge is taken: one less than its body runs. A count is an unsigned number, and has
/// a meaning only where the loop is certain to be entered. It may be poison if the exit's test is never
/// reached.
struct TripCount {
  struct Exit {
    Edge edge;
    Expr count; ///< The iteration in which the exit is taken, unless the loop ends before. May be none.
  };
  SmallVector<Exit, 2> exits;
  /// None unless all exits have counts. A call that does not return may still end the loop sooner.
  Expr exact;
  Expr bound; ///< The least of the bounds that are known, or none.
  /// For each of `exits`, an iteration by which it is taken. A part of its condition may give one.
  SmallVector<Expr, 2> exitBounds;
  uint64_t maximum = UINT64_MAX; ///< A constant bound; `UINT64_MAX` if there is none.

  Expr countOf(Edge exit) const;
};

class ScalarEvolution : public Polynomials {
public:
  /// Takes constant time, apart from freeing. Only loops with one entry edge and one back edge have
  /// recurrences.
  void reset(const Function &fn, const Loops &loops, const Dominators &tree);

  /// Called right after `reset`. What is computed outside the loop is then an atom plus a constant, so
  /// expanding reuses those values, and does not compute them again.
  void focusOn(Loop loop) { focus = loop; }

  /// The bits of a type's expressions; 0 if it has none.
  unsigned widthOf(Type type) const { return fn->types().smallWidth(type); }
  /// None only for a type without expressions.
  Expr of(Value v);
  /// The expression of `v` for a use in `loop`: after a loop inside that, it is the value on leaving.
  Expr of(Value v, Loop loop);
  /// The pointer from which `pointer` is computed by the additions that its expression describes.
  Value baseOf(Value pointer);
  /// The expression of `v` extended to `width`, with the extension moved as far inwards as it can be.
  Expr extend(Value v, unsigned width, bool isSigned);
  /// The same for an expression that is used in `loop`.
  Expr extend(Expr e, unsigned width, bool isSigned, Loop loop);
  /// Whether `v` moves by a fixed step in each iteration of `loop`, and is poison from the first that wraps.
  bool neverWraps(Value v, Loop loop, bool isSigned);

  // trip_count.cpp

  /// The reference lasts until `reset`.
  const TripCount &tripCount(Loop loop);
  /// Whether it is undefined for the loop to go on for ever, as long as it does nothing observable.
  bool mustProgress(Loop loop) const;
  /// What `v` is when the loop is left by `exit`, or none.
  Expr valueOnExit(Value v, Loop loop, Edge exit);

  // evolution_ranges.cpp

  /// The values that `e` can have inside `loop`, given the branches that guard the loop.
  llvm::ConstantRange range(Expr e, Loop loop);
  /// Whether `a p b` is certain inside `loop`, by ranges or by a guard.
  bool isKnown(IntPredicate p, Expr a, Expr b, Loop loop);
  /// The least and the greatest value of `e` in `loop`, if `e` moves by a constant step and is known to reach
  /// the last iteration without wrapping.
  struct Extremes {
    Expr least, greatest;
    explicit operator bool() const { return least && greatest; }
  };
  Extremes extremes(Expr e, Loop loop, bool isSigned);
  /// Runs `ask` as for a place that is reached only in the iterations before `limit`. It may ask for ranges,
  /// `isKnown` and `extremes`, of expressions that it has already.
  bool beforeIteration(Loop loop, Expr limit, llvm::function_ref<bool()> ask);

private:
  /// One of the additions that lead from a header's phi to its next value.
  struct Increment {
    Value inst, amount;
    int64_t factor;
  };
  struct Guard {
    IntPredicate predicate;
    Expr a, b;
    Value left = {}, right = {};
    mutable Expr gap = {}; ///< `a - b`, once that was needed.
  };
  /// Counts the calls that are under way. Past a fixed depth, a value is its own atom.
  class Nesting {
  public:
    static constexpr unsigned MaxDepth = 24;
    explicit Nesting(ScalarEvolution &owner) : depth(++owner.depth) {}
    ~Nesting() { --depth; }
    bool isTooDeep() const { return depth > MaxDepth; }

  private:
    unsigned &depth;
  };

  bool isInFocus(Value v) const;
  Expr analyze(Value v, unsigned width);
  Expr analyzePhi(Value phi);
  /// The loop that `phi` heads, if that has one entry edge and one back edge.
  Loop loopHeadedBy(Value phi) const;
  bool findIncrements(Value from, Value phi, SmallVectorImpl<Increment> &found, unsigned &stepsLeft) const;
  SmallVector<Increment, 2> incrementsOf(Value phi) const;
  Expr extendByFlags(Value v, unsigned width, bool isSigned, unsigned &stepsLeft);
  Expr extendOperand(Value user, Value v, unsigned width, bool isSigned, unsigned &stepsLeft);

  friend class ExitCounter;

  ArrayRef<Guard> guards(Loop loop);
  llvm::ConstantRange rangeFromParts(Expr e, Loop loop);
  llvm::ConstantRange rangeFromExtremes(Expr e, Loop loop);
  bool followsFromGuards(IntPredicate p, Expr a, Expr b, Loop loop);
  bool followsFromOperands(IntPredicate p, Expr a, Expr b, Loop loop);
  bool followsFromGuard(const Guard &guard, IntPredicate p, Expr a, Expr b, Loop loop);

  const Dominators *tree = nullptr;
  Loop focus;
  unsigned depth = 0;
  unsigned searchesUnderWay = 0; ///< For `extremes`, and among the operands of minima and maxima.
  llvm::DenseMap<std::pair<Expr, Loop>, llvm::ConstantRange> ranges;
  SideTable<Value, Expr> expressions;
  SmallVector<Value, 0> analyzed; ///< Those that are set in `expressions`.
  std::map<Loop, TripCount> tripCounts;
  std::map<Loop, SmallVector<Guard, 4>> guardLists;
};

/// This thread's analysis, reset for the function as it is.
ScalarEvolution &scalarEvolution(const Function &fn, const Loops &loops, const Dominators &tree,
                                 Context &context);

/// The pass `print<scalar-evolution>`.
void printScalarEvolution(Function &fn, Context &context);

} // namespace hone
